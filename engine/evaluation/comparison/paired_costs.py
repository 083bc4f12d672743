"""Two models' total costs on the same cases, at the prevalence of real use if one was given."""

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
    """Compare two models' costs, given the joint counts of their answers."""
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
    below = above = 0.0
    for members, share in ((is_positive, weights.prevalence), (~is_positive, 1 - weights.prevalence)):
        places = np.flatnonzero(members[first.rows.truth])
        if not len(places):
            return PairedCosts((math.nan, math.nan), None)
        rows = first.rows.take(places)
        joint = rows.joint_counts(first.decided[places], second.decided[places], len(members))
        possible = _possible_differences(matrix.typical_costs[members & matrix.margins.occurs])
        low, high = first.result.uncertainty.mean_cost_difference(joint, matrix.costs, possible, matrix.shares)
        means = np.array([side.matrix.cell_costs[members].sum() for side in (first, second)]) / rows.design.total
        totals += population * share * means
        below = math.hypot(below, population * share * (means[0] - means[1] - low))
        above = math.hypot(above, population * share * (high - means[0] + means[1]))
    of_first, of_second = totals.tolist()
    return PairedCosts((of_first, of_second), (of_first - of_second - below, of_first - of_second + above))


def _possible_differences(costs: Floats) -> Floats:
    """Return the difference in cost between any two answers to a case of any true class.

    With very many classes, evenly spaced ones stand for the rest.
    """
    stride = -(-costs.shape[1] // _MOST_CLASSES_PAIRED)
    some = costs[::stride, ::stride]
    return np.asarray(some[:, :, None] - some[:, None, :])
