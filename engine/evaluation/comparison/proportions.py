"""Two models' accuracy, sensitivity and specificity, compared on the same cases.

Each is a share of right answers among some true classes, and gets McNemar's test and Newcombe's interval. The input,
`JointCounts`, has parallel arrays with one entry for each combination that occurs:

    truth  first  second  cases
    0      0      1       12     (12 cases of class 0, which only the first model gets right)

To *flag* a case is to predict it positive, and to *clear* it is to predict it negative.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from engine.base.array_types import Flags, Floats, Ints
from engine.data.classes import Classes
from engine.evaluation.counts.rows import JointCounts
from engine.evaluation.statistic import Interval
from engine.evaluation.uncertainty.independent import Uncertainty
from engine.evaluation.uncertainty.intervals import wilson
from engine.evaluation.uncertainty.significance import mcnemar_p

# A model's own share recurs in each of its pairs. There is room for three shares of each of a thousand models.
_wilson = lru_cache(3000)(wilson)
_mcnemar_p = lru_cache(20_000)(mcnemar_p)  # many pairs disagree on the same numbers of cases


class McNemar(NamedTuple):
    """The paired test of two shares of right answers, from the cases that only one of the models gets right."""

    values: tuple[float, float]
    only_first: int  # cases that only the first model gets right
    only_second: int
    difference: float
    interval: Interval
    p: float
    p_holm: float | None = None


@dataclass(frozen=True)
class Flagged:
    """The cases that one model flags and the other does not."""

    cases: int
    positives: int


def paired_accuracy(joint: JointCounts, uncertainty: Uncertainty) -> McNemar | None:
    """Compare the shares of all the cases that are answered rightly."""
    return _paired(joint, uncertainty, lambda truth: truth >= 0, np.equal)


def paired_sensitivity(joint: JointCounts, uncertainty: Uncertainty, classes: Classes) -> McNemar | None:
    """Compare the shares of the positives that are caught, or return None if there are no positives."""
    if classes.positive is None:
        return None
    return _paired(joint, uncertainty, lambda truth: truth == classes.positive, np.equal)


def paired_specificity(joint: JointCounts, uncertainty: Uncertainty, classes: Classes) -> McNemar | None:
    """Compare the shares of the negatives that are cleared, or return None if there are no negatives."""
    if classes.positive is None:
        return None

    def is_cleared(truth: Ints, decided: Ints) -> Flags:
        return np.asarray(decided == truth if classes.two_way else decided != classes.positive)

    return _paired(joint, uncertainty, lambda truth: truth != classes.positive, is_cleared)


def swaps(joint: JointCounts, positive: int | None) -> tuple[Flagged, Flagged] | None:
    """Return the cases that only the first model flags and those that only the second does, given a class to flag."""
    if positive is None:
        return None
    who_flags = 2 * (joint.first == positive) + (joint.second == positive)  # 1 is only the second, 2 only the first
    cases = np.bincount(who_flags, joint.cases, minlength=3).tolist()
    positives = np.bincount(who_flags, joint.cases * (joint.truth == positive), minlength=3).tolist()
    return Flagged(int(cases[2]), int(positives[2])), Flagged(int(cases[1]), int(positives[1]))


def newcombe_interval(both: float, only_first: float, only_second: float, neither: float) -> Interval:
    """Return the interval of the difference of two paired proportions, from the cases that each model gets right.

    It joins the two Wilson intervals through the correlation φ, which has a continuity correction where it is positive.
    Source: method 10 of Newcombe, Statistics in Medicine 17 (1998), 2635.
    """
    cases = both + only_first + only_second + neither
    first = both + only_first
    second = both + only_second
    margins = first * (only_second + neither) * second * (only_first + neither)
    excess = both * neither - only_first * only_second
    if excess > 0:
        excess = max(excess - cases / 2, 0)
    phi = excess / math.sqrt(margins) if margins else 0.0

    def reach(one: float, other: float) -> float:
        return math.sqrt(max(0.0, one**2 - 2 * phi * one * other + other**2))

    first_low, first_high = _wilson(first, cases)
    second_low, second_high = _wilson(second, cases)
    difference = (only_first - only_second) / cases
    below = reach(first / cases - float(first_low), float(second_high) - second / cases)
    above = reach(float(first_high) - first / cases, second / cases - float(second_low))
    return difference - below, difference + above


def _paired(
    joint: JointCounts,
    uncertainty: Uncertainty,
    is_member: Callable[[Ints], Flags],
    is_right: Callable[[Ints, Ints], Flags],
) -> McNemar | None:
    """Compare the shares of right answers among the cases of some true classes, or return None if there are none.

    `is_member` picks the true classes, and `is_right` judges an answer against the truth. The test and the interval use
    the counts divided by a design effect, which allows for clustered rows and for refitted models.
    """
    # A code for each combination: 0 is neither model, 1 only the second, 2 only the first, and 3 both.
    who_is_right = 2 * is_right(joint.truth, joint.first) + is_right(joint.truth, joint.second)
    cases_by_code = np.bincount(who_is_right, joint.cases * is_member(joint.truth), minlength=4)
    neither, only_second, only_first, both = map(int, cases_by_code.tolist())
    cases = both + only_first + only_second + neither
    if not cases:
        return None

    def differences() -> Floats:
        truth = joint.rows.truth
        of_first, of_second = (is_right(truth, decided) for decided in joint.decided)
        return np.asarray(is_member(truth) * (1.0 * of_first - of_second))

    design_effect = uncertainty.discordance_effect(joint.rows, differences)
    return McNemar(
        ((both + only_first) / cases, (both + only_second) / cases),
        only_first,
        only_second,
        (only_first - only_second) / cases,
        newcombe_interval(
            both / design_effect, only_first / design_effect, only_second / design_effect, neither / design_effect
        ),
        _mcnemar_p(only_first / design_effect, only_second / design_effect),
    )
