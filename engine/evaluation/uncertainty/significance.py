"""The p-values behind comparisons of models and groups: normal, McNemar's, Fisher's, and Holm's correction."""

import math
from collections.abc import Sequence

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.evaluation.uncertainty.intervals import Z

SIGNIFICANT = 0.05
# Above this variance Fisher's test is approximated, since listing every table would take seconds.
_NEARLY_NORMAL = 1e6


def normal_p(z: float) -> float:
    """Return the two-sided p-value of a standard normal statistic: 2 Φ(−|z|)."""
    return math.erfc(abs(z) / math.sqrt(2))


def p_from_interval(value: float, interval: tuple[float, float], null: float = 0.0) -> float:
    """Return the two-sided p-value against `null` that a 95% interval implies.

    The standard error is taken as the distance from the value to the interval's end on the side of `null`, over 1.96
    (`Z`). So p is under 0.05 just when the interval leaves `null` out.
    """
    reach = value - interval[0] if value >= null else interval[1] - value
    return normal_p(Z * (value - null) / reach) if reach > 0 else float(value == null)


def mcnemar_p(only_first: float, only_second: float) -> float:
    """Return the two-sided p-value of the exact McNemar test, from the cases that only one model gets right.

    It is 2 P(X ≤ the smaller count), where X is Binomial(both counts, ½), and 1 if the counts are equal. They need not
    be whole. Source: McNemar, Psychometrika 12 (1947).
    """
    from scipy.special import betainc

    fewer, more = sorted((only_first, only_second))
    return 1.0 if fewer == more else min(1.0, 2 * float(betainc(more, fewer + 1, 0.5)))


def fisher_p(part: int, whole: int, all_parts: int, all_wholes: int) -> float:
    """Return the two-sided p-value of Fisher's exact test, as twice the smaller hypergeometric tail.

    It asks whether `part` of `whole` could be a random draw from `all_parts` of `all_wholes`. Among millions of cases
    it uses the normal curve, with a continuity correction.
    """
    from scipy.special import gammaln

    def log_ways(total: int, chosen: Ints) -> Floats:
        return np.asarray(-gammaln(chosen + 1.0) - gammaln(total - chosen + 1.0))

    share = all_parts / all_wholes
    variance = whole * share * (1 - share) * (1 - whole / all_wholes)
    if variance > _NEARLY_NORMAL:
        return normal_p(max(0.0, abs(part - whole * share) - 0.5) / math.sqrt(variance))
    # Beyond this reach (40 standard deviations) the chances are below what a float can hold.
    mean = whole * all_parts // all_wholes
    reach = 40 * math.isqrt(int(variance) + 1) + 200
    lowest = max(0, whole - (all_wholes - all_parts), mean - reach)
    highest = min(whole, all_parts, mean + reach)
    parts = np.arange(lowest, highest + 1)
    logs = log_ways(all_parts, parts) + log_ways(all_wholes - all_parts, whole - parts)
    chances = np.exp(logs - logs.max())
    return min(1.0, 2 * float(min(chances[parts <= part].sum(), chances[parts >= part].sum()) / chances.sum()))


def holm_in_families(ps: Sequence[float | None], families: Sequence[str]) -> list[float | None]:
    """Return p-values with Holm's correction made in each family of tests apart, given each test's family."""
    corrected = {
        family: holm([p if its_family == family else None for p, its_family in zip(ps, families, strict=True)])
        for family in set(families)
    }
    return [corrected[family][place] for place, family in enumerate(families)]


def holm(ps: Sequence[float | None]) -> list[float | None]:
    """Return p-values with Holm's step-down correction. A test that could not be made is None, and is not counted.

    The i-th smallest of k is multiplied by k − i + 1, and raised to the largest before it. Source: Holm, Scandinavian
    Journal of Statistics 6 (1979).
    """
    ascending = sorted((p, place) for place, p in enumerate(ps) if p is not None)
    corrected: list[float | None] = [None] * len(ps)
    highest = 0.0
    for earlier, (p, place) in enumerate(ascending):
        corrected[place] = highest = max(highest, min(1.0, p * (len(ascending) - earlier)))
    return corrected
