"""Exact tests, and the correction for making several of them."""

import math
from collections.abc import Sequence

import numpy as np

from engine.base.array_types import Floats, Ints

_NEARLY_NORMAL = 1e6  # a variance. Listing every table would take seconds among billions of cases.


def normal_p(z: float) -> float:
    return math.erfc(abs(z) / math.sqrt(2))


def mcnemar_p(only_first: float, only_second: float) -> float:
    """Two-sided, from the rows that only one of two models gets right."""
    from scipy.special import betainc

    fewer, more = sorted((only_first, only_second))
    return 1.0 if fewer == more else min(1.0, 2 * float(betainc(more, fewer + 1, 0.5)))


def fisher_p(part: int, whole: int, all_parts: int, all_wholes: int) -> float:
    """Twice the smaller hypergeometric tail: could `part` of `whole` be a random draw from all the rows?"""
    from scipy.special import gammaln

    def log_ways(total: int, chosen: Ints) -> Floats:
        return np.asarray(-gammaln(chosen + 1.0) - gammaln(total - chosen + 1.0))

    share = all_parts / all_wholes
    variance = whole * share * (1 - share) * (1 - whole / all_wholes)
    if variance > _NEARLY_NORMAL:
        return normal_p(max(0.0, abs(part - whole * share) - 0.5) / math.sqrt(variance))
    # Beyond this reach (40 standard deviations) the chances are below what a float can hold.
    mean, reach = whole * all_parts // all_wholes, 40 * math.isqrt(int(variance) + 1) + 200
    lowest, highest = max(0, whole - (all_wholes - all_parts), mean - reach), min(whole, all_parts, mean + reach)
    parts = np.arange(lowest, highest + 1)
    logs = log_ways(all_parts, parts) + log_ways(all_wholes - all_parts, whole - parts)
    chances = np.exp(logs - logs.max())
    return min(1.0, 2 * float(min(chances[parts <= part].sum(), chances[parts >= part].sum()) / chances.sum()))


def holm(ps: Sequence[float | None]) -> list[float | None]:
    """Holm's step-down correction. A test that could not be made is not counted."""
    made = sorted((p, place) for place, p in enumerate(ps) if p is not None)
    corrected: list[float | None] = [None] * len(ps)
    highest = 0.0
    for earlier, (p, place) in enumerate(made):
        corrected[place] = highest = max(highest, min(1.0, p * (len(made) - earlier)))
    return corrected
