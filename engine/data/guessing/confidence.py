"""Telling the confidence in the predicted class from a score for one class."""

import numpy as np

from engine.data.table import Floats, Ints

_ROUNDING = 0.005  # a third, written with two decimals
_MOST_ROWS = 200_000
_FEWEST_ROWS = 4


def looks_like_confidence(score: Floats, predicted: Ints, classes: int) -> bool:
    """Whether the score is the probability of whichever class was predicted. Rows must be complete."""
    if len(score) < _FEWEST_ROWS or classes < 2:
        return False
    lowest, highest = float(score.min()), float(score.max())
    if lowest < 1 / classes - _ROUNDING or highest > 1 or lowest == highest:
        return False
    if classes > 2:
        return True
    is_first = predicted == predicted[0]
    if is_first.all():
        return False
    first, second = score[is_first], score[~is_first]
    return bool(np.minimum(first.max(), second.max()) > np.maximum(first.min(), second.min()))
