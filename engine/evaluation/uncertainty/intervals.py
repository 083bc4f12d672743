"""95% intervals in closed form. docs/numbers.md gives each method's source, and docs/conclusions.md its coverage."""

from statistics import NormalDist
from typing import Any, TypeVar

import numpy as np

from engine.base.array_types import Floats

Z = NormalDist().inv_cdf(0.975)
Cases = TypeVar("Cases", float, Floats)  # of one interval, or of many at once


def wilson(part: Cases, whole: Cases) -> tuple[Cases, Cases]:
    """Return Wilson's score interval of the proportion p = part / whole, where whole is above 0.

    With n = whole, it is (p + z²/2n ± z √(p (1 − p) / n + z²/4n²)) / (1 + z²/n). Source: Wilson, JASA 22 (1927).
    """
    share = part / whole
    z2 = Z * Z / whole
    centre = (share + z2 / 2) / (1 + z2)
    half = np.sqrt(z2 * share * (1 - share) + z2 * z2 / 4) / (1 + z2)
    return _plain(np.where(part == 0, 0.0, centre - half)), _plain(np.where(part == whole, 1.0, centre + half))


def wilson_corrected(part: Cases, whole: Cases) -> tuple[Cases, Cases]:
    """Return Wilson's interval with a continuity correction of half a case, which holds for a count of 1 or 2 too."""
    low, _ = wilson(_plain(np.maximum(part - 0.5, 0)), whole)
    _, high = wilson(_plain(np.minimum(part + 0.5, whole)), whole)
    return low, high


def clopper_pearson(part: Cases, whole: Cases) -> tuple[Cases, Cases]:
    """Return the exact interval of the proportion x / n, where x = part and n = whole.

    It runs from the 2.5% point of Beta(x, n − x + 1), or 0 if x = 0, to the 97.5% point of Beta(x + 1, n − x), or 1 if
    x = n. Source: Clopper and Pearson, Biometrika 26 (1934).
    """
    from scipy.special import betaincinv

    rest = whole - part
    return (
        _plain(np.where(part > 0, betaincinv(part, rest + 1, 0.025), 0.0)),
        _plain(np.where(rest > 0, betaincinv(part + 1, rest, 0.975), 1.0)),
    )


def risk_ratio_interval(part: Cases, whole: Cases, other_part: Cases, other_whole: Cases) -> tuple[Cases, Cases]:
    """Return the interval of a ratio of two proportions, (a / m) / (b / n), by the log method.

    It is ratio × exp(± z √(1/a − 1/m + 1/b − 1/n)), and is undefined if a or b is 0. Source: Simel, Samsa and Matchar,
    Journal of Clinical Epidemiology 44 (1991).
    """
    ratio = (part / whole) / (other_part / other_whole)
    spread = _plain(np.exp(Z * np.sqrt(np.maximum(0.0, 1 / part - 1 / whole + 1 / other_part - 1 / other_whole))))
    return ratio / spread, ratio * spread


def _plain(values: Any) -> Any:
    """Return an array of no dimensions as a float, and any other as it is."""
    return values if values.ndim else float(values)
