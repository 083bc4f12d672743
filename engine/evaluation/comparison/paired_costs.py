"""Two models' total costs on the same cases, at the prevalence of real use if one was given.

The interval of their difference tells whether one model is really cheaper. A `Side` is one model's answers and
confusion matrix on those cases, and `JointCounts` counts the cases by (true class, first answer, second answer). The
*prevalence of real use* is the share of positives that the user expects, where the sample's differs.
"""

import math
from dataclasses import dataclass

import numpy as np

from engine.base.array_types import Floats
from engine.data.class_weights import ClassWeights
from engine.evaluation.comparison.shared_rows import Side
from engine.evaluation.counts.rows import JointCounts
from engine.evaluation.statistic import Interval

_MOST_CLASSES_PAIRED = 100  # the pairs of answers to a row grow with the cube of the classes


@dataclass(frozen=True)
class PairedCosts:
    """Two total costs, with the interval of the first less the second."""

    totals: tuple[float, float]
    interval: Interval | None  # None if the cases lack one of the classes that a prevalence weighs


def paired_costs(first: Side, second: Side, joint: JointCounts) -> PairedCosts:
    """Compare two models' costs, given the joint counts of their answers.

    The interval is that of the mean difference in a case's cost, times the number of cases. It is also given every
    difference that a case could have had, so that it can allow for a costly mistake that the sample happens to lack.
    """
    matrix = first.matrix
    totals = (matrix.total_cost, second.matrix.total_cost)
    possible = _possible_differences(matrix.possible)
    if weights := first.result.weights:
        return _at_prevalence(first, second, weights)
    low, high = first.result.uncertainty.mean_cost_difference(joint, matrix.costs, possible, matrix.shares)
    return PairedCosts(totals, (low * matrix.cases, high * matrix.cases))


def _at_prevalence(first: Side, second: Side, weights: ClassWeights) -> PairedCosts:
    """Compare the costs among the positives and among the negatives, and weigh those by the prevalence.

    The two are independent samples, so the distances from each estimate to its interval's ends add in quadrature.
    """
    matrix = first.matrix
    is_positive = np.arange(len(matrix.names)) == weights.place
    population = weights.population or matrix.cases
    totals = np.zeros(2)
    margin_below = margin_above = 0.0
    for in_stratum, stratum_share in ((is_positive, weights.prevalence), (~is_positive, 1 - weights.prevalence)):
        places = np.flatnonzero(in_stratum[first.rows.truth])
        if not len(places):
            return PairedCosts((math.nan, math.nan), None)
        rows = first.rows.take(places)
        joint = rows.joint_counts(first.decided[places], second.decided[places], len(in_stratum))
        possible = _possible_differences(matrix.typical_costs[in_stratum & matrix.margins.occurs])
        low, high = first.result.uncertainty.mean_cost_difference(joint, matrix.costs, possible, matrix.shares)
        means = np.array([side.matrix.cell_costs[in_stratum].sum() for side in (first, second)]) / rows.design.total
        totals += population * stratum_share * means
        margin_below = math.hypot(margin_below, population * stratum_share * (means[0] - means[1] - low))
        margin_above = math.hypot(margin_above, population * stratum_share * (high - means[0] + means[1]))
    of_first, of_second = totals.tolist()
    return PairedCosts(
        (of_first, of_second), (of_first - of_second - margin_below, of_first - of_second + margin_above)
    )


def _possible_differences(costs: Floats) -> Floats:
    """Return the difference in cost between any two answers to a case of any true class.

    With very many classes, evenly spaced ones stand for the rest.
    """
    stride = -(-costs.shape[1] // _MOST_CLASSES_PAIRED)  # division, rounded up
    thinned = costs[::stride, ::stride]
    return np.asarray(thinned[:, :, None] - thinned[:, None, :])
