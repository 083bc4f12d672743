"""Intervals of a mean cost, and of a mean difference in cost.

Fixed costs take a few values, and are drawn from their posterior. Shares of amounts take as many as there are
rows, so their interval is read from three moments. Either way the cases count for `1 / effect` of their number.
"""

import math

import numpy as np

from engine.base.array_types import Floats
from engine.evaluation.counts.confusion_matrix import ConfusionMatrix
from engine.evaluation.counts.rows import JointCounts
from engine.evaluation.statistic import Interval
from engine.evaluation.uncertainty import dirichlet
from engine.evaluation.uncertainty.intervals import Z


def mean_cost_interval(matrix: ConfusionMatrix, effect: float = 1) -> Interval:
    """Return the interval of a matrix's cost per case, given its design effect."""
    if matrix.shares is None:
        return dirichlet.mean_interval(matrix.costs.ravel(), matrix.counts.ravel() / effect, matrix.possible)
    return _skewed_interval(cost_moments(matrix), matrix.cases / effect, matrix.possible)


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
    return _skewed_interval(moments / rows.design.total, rows.design.total / effect, possible)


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


def error_and_skewness(moments: Floats, cases: float, possible: Floats) -> tuple[float, float]:
    """Return the standard error and the skewness of a mean, from the first three moments of a case.

    They are σ / √n and γ / √(n + 1), where σ and γ are a case's deviation and skewness, and both are 0 if σ is. As in
    the posterior, one case more is spread over what was `possible`.
    """
    prior = np.array([np.mean(possible**power) for power in (1, 2, 3)])
    first, second, third = ((moments * cases + prior) / (cases + 1)).tolist()
    if (variance := second - first**2) <= 1e-12 * second:
        return 0.0, 0.0
    skewness = (third - 3 * first * second + 2 * first**3) / variance**1.5
    return math.sqrt(variance / cases), skewness / math.sqrt(cases + 1)


def _skewed_interval(moments: Floats, cases: float, possible: Floats) -> Interval:
    """Return the normal interval of a mean, stretched on the side of the long tail.

    That side gains (2 z² + 1) / 6 × the mean's skewness, which is capped at 1, in standard errors. The term is the
    Cornish-Fisher one used by Johnson, JASA 73 (1978).
    """
    mean = float(moments[0])
    error, skewness = error_and_skewness(moments, cases, possible)
    stretch = max(-1, min(skewness, 1)) * (2 * Z * Z + 1) / 6
    return mean - (Z + max(-stretch, 0)) * error, mean + (Z + max(stretch, 0)) * error
