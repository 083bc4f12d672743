"""Intervals of a ranking that need no estimate of its variance: an AUC's where DeLong's fails, and that of KS.

KS is the Kolmogorov-Smirnov statistic: the widest gap between the two classes' cumulative distributions of the score.
Each function takes the numbers of independent cases, which need not be whole.
"""

import math

from engine.evaluation.statistic import Interval
from engine.evaluation.uncertainty.intervals import Z, wilson_corrected

_KOLMOGOROV = 1.3581  # the 95% point of Kolmogorov's distribution
# The steps of the bisection that finds each end of Newcombe's interval.
_HALVINGS = 45


def delong_fails(auc: float, variance: float, rarer_cases: float) -> bool:
    """Tell whether too few cases are ranked out of order, or are of the rarer class, to estimate the AUC's variance.

    DeLong's needs 10 cases of the rarer class, and the equivalent of 3 of them ranked wholly out of order. An AUC under
    0.5 is read only as a sign that the score runs backwards, so there the limits are a looser 6 and 1.
    """
    if variance == 0:
        return True
    if auc < 0.5:
        return rarer_cases < 6 or auc * rarer_cases < 1
    return rarer_cases < 10 or (1 - auc) * rarer_cases < 3


def newcombe_interval(auc: float, variance: float, positives: float, negatives: float) -> Interval:
    """Return the score interval of an AUC: every θ with (AUC − θ)² ≤ z² V(θ).

    For m positives and n negatives, V(θ) = θ (1 − θ) (1 + k (1 − θ) / (2 − θ) + k θ / (1 + θ)) / (m n), where
    k = (m + n) / 2 − 1. Source: Newcombe, Statistics in Medicine 25 (2006). Where the sample's own `variance` is
    greater than V(AUC), V is scaled up to it.
    """
    k = (positives + negatives) / 2 - 1

    def expected_variance(theta: float) -> float:
        pairs = 1 + k * (1 - theta) / (2 - theta) + k * theta / (1 + theta)
        return theta * (1 - theta) * pairs / (positives * negatives)

    scale = max(1.0, variance / expected_variance(auc)) if 0 < auc < 1 else 1.0

    def end_towards(outside: float) -> float:
        inside = auc
        for _ in range(_HALVINGS):
            middle = (inside + outside) / 2
            if (auc - middle) ** 2 <= Z * Z * scale * expected_variance(middle):
                inside = middle
            else:
                outside = middle
        return inside

    return end_towards(0.0), end_towards(1.0)


def ks_interval(larger_share: float, larger_of: float, smaller_share: float, smaller_of: float) -> Interval:
    """Return the interval of KS, given the two classes' cumulative shares at the widest gap, and their cases.

    The widest of many gaps runs high, so the lower end takes off the most that chance adds to any of them:
    1.358 √(1/m + 1/n), the critical value of the Kolmogorov-Smirnov test. The upper end is that of the difference
    between the two shares, by Newcombe, Statistics in Medicine 17 (1998).
    """
    ks = larger_share - smaller_share
    by_chance = _KOLMOGOROV * math.sqrt(1 / larger_of + 1 / smaller_of)
    _, highest = wilson_corrected(larger_share * larger_of, larger_of)
    lowest, _ = wilson_corrected(smaller_share * smaller_of, smaller_of)
    return max(0.0, ks - by_chance), min(1.0, ks + math.hypot(highest - larger_share, smaller_share - lowest))
