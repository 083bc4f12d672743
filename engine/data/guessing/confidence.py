"""Tell whether a column of numbers is a model's confidence or its score for one fixed class.

A confidence is the probability of whichever class was predicted, so with k classes it is at least 1/k. Mistaking it for
a score would give a wrong ROC curve, so the guess of a table's columns uses these tests. For example:

    predicted   confidence   score for "yes"
    yes         0.9          0.9
    no          0.8          0.2

Throughout, `predicted` holds each row's predicted class as an integer, and `classes` is the number of classes.
"""

import numpy as np

from engine.base.array_types import Floats, Ints

ROUNDING = 0.005  # the error of two decimals, by which 0.33 still counts as a third
_MOST_ROWS = 100_000  # a larger class is thinned before it is sorted
_ROWS_PER_OUTLIER = 20  # one row in this many may be out of range without changing a verdict
_FEWEST_ROWS = 4
# A model is about as often unsure on either side of its boundary, so no cut-off on a confidence
# recovers much of the rarer predicted class. On a real score one recovers all of it, or nearly.
_REAL_SCORE = 0.75  # the least `separation` of a score for one class


def looks_like_confidence(score: Floats, predicted: Ints, classes: int) -> bool:
    """Return whether the score is the probability of whichever class was predicted. Rows must be complete.

    It must vary and lie between 1/k and 1. With two classes, both must also be predicted, and no cut-off on the score
    may separate them well.
    """
    if len(score) < _FEWEST_ROWS or classes < 2:
        return False
    lowest = float(score.min())
    highest = float(score.max())
    if lowest < 1 / classes - ROUNDING or highest > 1 or lowest == highest:
        return False
    if classes > 2:
        return True
    return bool((predicted != predicted[0]).any()) and separation(score, predicted) < _REAL_SCORE


def as_shares(values: Floats) -> Floats:
    """Return percentages as fractions, and fractions as they are.

    They are percentages if at least two values, and more than one in twenty, are above 1 and at most 100.
    """
    above_one = np.count_nonzero((values > 1) & (values <= 100))
    are_percentages = above_one > 1 and _ROWS_PER_OUTLIER * above_one > len(values)
    return values / 100 if are_percentages else values


def resembles_confidence(score: Floats, predicted: Ints, classes: int) -> bool:
    """Return whether it looks like a confidence once percentages are converted and a few odd rows are passed over."""
    shares = as_shares(score)
    in_range = (shares >= 1 / max(classes, 2) - ROUNDING) & (shares <= 1)
    if _ROWS_PER_OUTLIER * np.count_nonzero(~in_range) > len(shares):
        return False
    return looks_like_confidence(shares[in_range], predicted[in_range], classes)


def stray_value(values: Floats) -> float | None:
    """Return the one value, such as inf or -999, that keeps a few rows from being probabilities, or None."""
    outside = (values < 0) | (values > 1)
    if not 0 < _ROWS_PER_OUTLIER * np.count_nonzero(outside) <= len(values):
        return None
    strays = values[outside]
    return float(strays[0]) if (strays == strays[0]).all() else None


def separation(score: Floats, predicted: Ints) -> float:
    """Return how well one cut-off, either way round, gives two predicted classes: 1 exactly, and 0 not at all.

    It is 1 − (the fewest rows on the wrong side of any cut-off) / (the rows of the rarer class), and at least 0.
    """
    is_first = predicted == predicted[:1]
    groups = score[is_first], score[~is_first]
    rarer = min(map(len, groups))
    if rarer == 0:
        return 0.0
    thinned = [np.sort(group[:: len(group) // _MOST_ROWS + 1]) for group in groups]
    cuts = np.concatenate(thinned)
    # For each class, count its rows below each cut-off, scaled back up to the size that it had before thinning.
    first_below, second_below = (
        np.searchsorted(kept, cuts) * (len(group) / len(kept)) for kept, group in zip(thinned, groups, strict=True)
    )
    # The errors at each cut-off if the first class is the high one. The other way round, they are the remaining rows.
    wrong = first_below + len(groups[1]) - second_below
    return max(0.0, 1 - float(min(wrong.min(), len(score) - wrong.max())) / rarer)
