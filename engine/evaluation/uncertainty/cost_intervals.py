"""Intervals of a mean cost, and of a mean difference in cost.

A case costs `costs[true class, answer]`, plus `shares[true class, answer]` × its amount, such as 60% of a bad loan.
With no shares, the cost takes only a few values, and the interval is drawn from the Dirichlet posterior of their
counts. With shares, every row may cost something else, so a normal interval is corrected for skewness instead.

`effect` is the design effect, by which the number of cases is divided where they are not independent. `JointCounts`
counts the cases by their true class and by the answers of both of two models.
"""

import math

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.base.remembered import remembered
from engine.evaluation.counts.confusion_matrix import ConfusionMatrix
from engine.evaluation.counts.rows import JointCounts, Rows
from engine.evaluation.statistic import Interval
from engine.evaluation.uncertainty import dirichlet
from engine.evaluation.uncertainty.intervals import Z


def mean_cost_interval(matrix: ConfusionMatrix, effect: float = 1) -> Interval:
    """Return the interval of a matrix's cost per case, given its design effect."""
    if matrix.shares is None:
        return dirichlet.mean_interval(matrix.costs.ravel(), matrix.counts.ravel() / effect, matrix.possible)
    assert matrix.rows
    amounts = _extreme_amounts(matrix.rows, len(matrix.names))
    possible = (matrix.costs + matrix.shares * amounts[:, :, None])[:, matrix.margins.occurs]
    return _skewed_interval(cost_moments(matrix), matrix.cases / effect, float(possible.min()), float(possible.max()))


def mean_difference_interval(
    joint: JointCounts, costs: Floats, shares: Floats | None, possible: Floats, effect: float = 1
) -> Interval:
    """Return the interval of the first model's cost per case less the second's.

    `possible` holds the differences that a case could have made.
    """
    if shares is None:
        return dirichlet.mean_interval(joint.cost_differences(costs), joint.cases / effect, possible)
    rows = joint.rows
    differences = joint.row_differences(costs, shares)
    squares = differences * differences
    moments = np.array([rows.design.weighted(values).sum() for values in (differences, squares, squares * differences)])
    # The extreme difference is taken at a size-weighted mean amount. The largest amount would widen the interval for
    # nothing, since most large cases get the same answer from both models.
    classes, amounts = _size_weighted_amounts(rows)
    widest = float(np.ptp(costs[classes] + shares[classes] * amounts[:, None], axis=1).max())
    return _skewed_interval(moments / rows.design.total, rows.design.total / effect, -widest, widest)


def cost_moments(matrix: ConfusionMatrix) -> Floats:
    """Return the means of a case's cost, of its square and of its cube.

    Each power of (fixed cost + share × amount) is expanded by the binomial theorem, so the cells' sums suffice.
    """
    assert matrix.shares is not None
    sums = [matrix.counts, matrix.amounts, *matrix.amount_powers]
    terms = [
        sum(math.comb(n, k) * matrix.costs ** (n - k) * matrix.shares**k * sums[k] for k in range(n + 1))
        for n in (1, 2, 3)
    ]
    return np.array([np.sum(term) / matrix.cases for term in terms])


@remembered
def _size_weighted_amounts(rows: Rows) -> tuple[Ints, Floats]:
    """Return the true classes that occur, with each one's mean amount, in which a case weighs as much as its amount."""
    amounts = rows.design.amounts
    sizes = rows.design.weighted(np.abs(amounts))
    classes = np.flatnonzero(np.bincount(rows.truth))
    totals = np.bincount(rows.truth, sizes)[classes]
    return classes, np.bincount(rows.truth, sizes * amounts)[classes] / np.where(totals > 0, totals, 1)


@remembered
def _extreme_amounts(rows: Rows, classes: int) -> Floats:
    """Return a line of each true class's least amount, and a line of its greatest. A class with no case has NaN."""
    least = np.full(classes, np.inf)
    greatest = np.full(classes, -np.inf)
    np.minimum.at(least, rows.truth, rows.design.amounts)
    np.maximum.at(greatest, rows.truth, rows.design.amounts)
    return np.where(least <= greatest, [least, greatest], np.nan)


def _skewed_interval(moments: Floats, cases: float, lowest: float, highest: float) -> Interval:
    """Return the interval of a mean, from the first three moments of a case and the extremes that one could have.

    Where amounts are very uneven, a sample that happens to get its largest cases right looks both cheap and certain.
    So each end is worked out with half a case more at that side's extreme, much as in the interval of a weighted
    count by Fay and Feuer, Statistics in Medicine 16 (1997).
    """
    mean = float(moments[0])
    return min(mean, _end(moments, cases, lowest, -1)), max(mean, _end(moments, cases, highest, 1))


def _end(moments: Floats, cases: float, extreme: float, side: int) -> float:
    """Return the lower (`side` is −1) or the upper (1) end of a normal interval, stretched if the long tail is there.

    It gains (2 z² + 1) / 6 × the mean's skewness, which is capped at 1, in standard errors. The term is the
    Cornish-Fisher one used by Johnson, JASA 73 (1978).
    """
    unseen = dirichlet.UNSEEN_CASES
    sums = moments * cases + unseen * extreme ** np.arange(1.0, 4.0)
    first, second, third = map(float, sums / (cases + unseen))
    variance = second - first**2
    if variance <= 1e-12 * second:
        return first
    skewness = (third - 3 * first * second + 2 * first**3) / variance**1.5 / math.sqrt(cases)
    stretch = max(0, min(side * skewness, 1)) * (2 * Z * Z + 1) / 6
    return float(first + side * (Z + stretch) * math.sqrt(variance / cases))
