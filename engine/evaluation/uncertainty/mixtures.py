"""Intervals of a mean over two classes that were sampled apart, and are mixed at a given prevalence.

A case-control study fixes how many positives it takes, so accuracy or precision in real use must be rebuilt from each
class's own rate: accuracy = prevalence × sensitivity + (1 − prevalence) × specificity.

Each part has its usual interval. These are combined by the method of variance estimates recovery (MOVER), which keeps
their asymmetry: Zou and Donner, Statistics in Medicine 27 (2008). Every function takes numbers or arrays.
"""

from typing import Any, NamedTuple

import numpy as np


class Bounded(NamedTuple):
    """A value with the ends of its interval."""

    value: Any
    low: Any
    high: Any

    @classmethod
    def exactly(cls, value: Any) -> "Bounded":
        """Return a value that has no uncertainty."""
        return cls(value, value, value)


def mixture(share: Bounded, of_positives: Bounded, of_negatives: Bounded) -> Bounded:
    """Return share × the positives' mean + (1 − share) × the negatives' mean, for three independent estimates."""
    rest = 1 - share.value
    value = share.value * of_positives.value + rest * of_negatives.value
    gap = of_positives.value - of_negatives.value
    by_share = ((share.low - share.value) * gap, (share.high - share.value) * gap)

    def reach(positives_end: Any, negatives_end: Any, moved: Any) -> Any:
        """Return the distance from the value to one limit: the three parts' distances, added in quadrature."""
        by_means = np.hypot(
            share.value * (positives_end - of_positives.value), rest * (negatives_end - of_negatives.value)
        )
        return np.hypot(by_means, moved)

    below = reach(of_positives.low, of_negatives.low, np.minimum(*by_share))
    above = reach(of_positives.high, of_negatives.high, np.maximum(*by_share))
    return Bounded(value, value - below, value + above)


def share_of_positives(prevalence: float, of_positives: Bounded, of_negatives: Bounded) -> Bounded:
    """Return the share of positives in a set of cases, from the share of each class that falls in the set.

    This is Bayes' rule: for the flagged cases, the two shares are the sensitivity and the false positive rate, and
    the result is the precision. It is NaN for an empty set.
    """
    own = Bounded(*(prevalence * np.asarray(end) for end in of_positives))
    others = Bounded(*((1 - prevalence) * np.asarray(end) for end in of_negatives))
    with np.errstate(invalid="ignore"):
        return Bounded(own.value / (own.value + others.value), _lowest(own, others), 1 - _lowest(others, own))


def _lowest(top: Bounded, bottom: Bounded) -> Any:
    """Return the lower limit of top / (top + bottom), from the MOVER limit of their ratio, which allows either to be 0.

    Source: Donner and Zou, Statistical Methods in Medical Research 21 (2012).
    """
    product = top.value * bottom.value
    of_top = top.low * (2 * top.value - top.low)
    of_bottom = bottom.high * (2 * bottom.value - bottom.high)
    divisor = product + np.sqrt(np.maximum(product**2 - of_top * of_bottom, 0))
    return np.where(of_top > 0, of_top / (of_top + divisor), 0.0)
