"""95% intervals in closed form. docs/numbers.md gives each method's source and its measured coverage."""

import math
from statistics import NormalDist

from engine.evaluation.statistic import Interval

Z = NormalDist().inv_cdf(0.975)


def wilson(part: float, whole: float) -> Interval:
    share, z2 = part / whole, Z * Z / whole
    centre = (share + z2 / 2) / (1 + z2)
    half = math.sqrt(z2 * share * (1 - share) + z2 * z2 / 4) / (1 + z2)
    return (0.0 if part == 0 else centre - half, 1.0 if part == whole else centre + half)


def clopper_pearson(part: float, whole: float) -> Interval:
    from scipy.special import betaincinv

    rest = whole - part
    return (
        float(betaincinv(part, rest + 1, 0.025)) if part > 0 else 0.0,
        float(betaincinv(part + 1, rest, 0.975)) if rest > 0 else 1.0,
    )


def risk_ratio_interval(part: int, whole: int, other_part: int, other_whole: int) -> Interval:
    """The log method, for (part / whole) / (other_part / other_whole). Both parts must exceed 0."""
    ratio = (part / whole) / (other_part / other_whole)
    spread = math.exp(Z * math.sqrt(max(0.0, 1 / part - 1 / whole + 1 / other_part - 1 / other_whole)))
    return ratio / spread, ratio * spread
