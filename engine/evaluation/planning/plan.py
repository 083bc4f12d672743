"""The sample size of a validation study, from the value that the user expects of a metric and what they want to show.

The aim is either a *pass mark*, which the cautious end of the metric's 95% interval must reach, or a *half-width* that
the interval must not exceed. The *power* is the chance of reaching the mark if the expected value is the true one. The
cases are taken to be independent.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from engine.base.number_format import Number
from engine.base.problems import Problem
from engine.base.text import Text
from engine.evaluation.criteria import REQUIRABLE
from engine.evaluation.metrics import Metric
from engine.evaluation.planning import auc, proportions
from engine.evaluation.planning.search import USUAL_POWER, fewest_cases, total_for

CountedOn = Literal["positives", "negatives", "flagged", "not_flagged", "all", "both_classes"]
# The metrics that can be planned, with the cases that each is counted on. All but "both_classes" are proportions.
COUNTED_ON: dict[str, CountedOn] = {
    "sensitivity": "positives",
    "specificity": "negatives",
    "auc": "both_classes",
    "precision": "flagged",
    "npv": "not_flagged",
    "accuracy": "all",
    "error_rate": "all",
    "false_negative_rate": "positives",
    "false_positive_rate": "negatives",
    "no_result": "all",
    "gini": "both_classes",
    "bad_rate": "all",
    "approval_rate": "all",
    "bad_rate_approved": "not_flagged",
}
_EQUAL_CLASSES = 0.5  # the prevalence of an AUC's study, unless one is given
_LEAST_PREVALENCE = 1e-9  # of either class. A rarer one could not be found among all the people alive.
_MOST_POINTS = 600  # of a proportion's curve: enough to show the sawtooth of power in an ordinary study
_MOST_AUC_POINTS = 60  # its curve is smooth, and each point is dearer


@dataclass(frozen=True)
class Aim:
    """What a study is to show. It has a `mark` or a `half_width`, and every number is on the metric's own scale."""

    key: str  # the metric's
    expected: float
    mark: float | None = None
    half_width: float | None = None
    power: float = USUAL_POWER
    prevalence: float | None = None  # the share of positives among the study's cases
    exact: bool = False  # a proportion's interval is Clopper and Pearson's, and not Wilson's

    @property
    def metric(self) -> Metric:
        return REQUIRABLE[self.key]

    @property
    def counted_on(self) -> CountedOn:
        return COUNTED_ON[self.key]

    @property
    def is_of_ranking(self) -> bool:
        """Whether the metric is the AUC or Gini's coefficient, and so no proportion."""
        return self.counted_on == "both_classes"


@dataclass(frozen=True)
class StudyPlan:
    """The size of a study that meets an aim."""

    aim: Aim
    cases: int  # a proportion's denominator, or all the cases of an AUC
    total: int | None  # the cases of every kind, where the aim tells what share `cases` are
    power: float | None  # at this size, and so at least the aim's. None without a mark.
    most_errors: int | None = None  # among a proportion's `cases`, in a study that still passes
    positives: int | None = None  # this and `negatives` divide the cases of an AUC
    negatives: int | None = None


def plan_study(aim: Aim) -> StudyPlan:
    """Return the smallest study that meets an aim, or raise a Problem that says why there is none."""
    _check(aim)
    return _plan_ranking(aim) if aim.is_of_ranking else _plan_proportion(aim)


def curve(plan: StudyPlan) -> tuple[Sequence[int], Sequence[float]]:
    """Return sizes up to twice the plan's, and at each the power or, for an aim with no mark, the half-width."""
    aim = plan.aim
    if plan.positives and plan.negatives:
        rarer = min(plan.positives, plan.negatives)
        steps = _sizes_around(rarer, auc.FEWEST_OF_A_CLASS, _MOST_AUC_POINTS)
        return [sum(_class_sizes(aim, step)) for step in steps], [_of_ranking(aim, step) for step in steps]
    sizes = _sizes_around(plan.cases, 1, _MOST_POINTS)
    return sizes, _of_proportion(aim, sizes)


def _plan_proportion(aim: Aim) -> StudyPlan:
    if aim.mark is None:
        cases = _found(fewest_cases(lambda size: _is_narrow_enough(aim, _of_proportion(aim, [size])[0])))
        return StudyPlan(aim, cases, _total(aim, cases), power=None)
    expected = _rescaled(aim, aim.expected)
    mark = _rescaled(aim, aim.mark)
    cases = _found(proportions.cases_to_pass(expected, mark, aim.power, exact=aim.exact))
    errors = proportions.most_errors(cases, mark, exact=aim.exact)
    return StudyPlan(aim, cases, _total(aim, cases), _of_proportion(aim, [cases])[0], errors)


def _plan_ranking(aim: Aim) -> StudyPlan:
    prevalence = aim.prevalence or _EQUAL_CLASSES
    if aim.mark is None:
        found = fewest_cases(lambda size: _is_narrow_enough(aim, _of_ranking(aim, size)), auc.FEWEST_OF_A_CLASS)
    else:
        found = auc.rarer_to_pass(_rescaled(aim, aim.expected), _rescaled(aim, aim.mark), prevalence, aim.power)
    rarer, commoner = _class_sizes(aim, _found(found))
    cases = rarer + commoner
    positives = rarer if prevalence <= _EQUAL_CLASSES else commoner
    power = None if aim.mark is None else _of_ranking(aim, rarer)
    return StudyPlan(aim, cases, cases, power, positives=positives, negatives=cases - positives)


def _of_proportion(aim: Aim, sizes: Sequence[int]) -> list[float]:
    """Return the power at each number of cases or, for an aim with no mark, the half-width."""
    cases = np.array(sizes, np.float64)
    expected = _rescaled(aim, aim.expected)
    if aim.mark is None:
        return list(map(float, proportions.half_width_at(cases, expected, exact=aim.exact)))
    return list(map(float, proportions.power_at(cases, expected, _rescaled(aim, aim.mark), exact=aim.exact)))


def _of_ranking(aim: Aim, rarer: int) -> float:
    """Return the power with so many cases of the rarer class or, for an aim with no mark, the half-width."""
    sizes = _class_sizes(aim, rarer)
    expected = _rescaled(aim, aim.expected)
    if aim.mark is not None:
        return auc.power_at(*sizes, expected, _rescaled(aim, aim.mark))
    half_width = auc.half_width_at(*sizes, expected)
    return 2 * half_width if aim.key == "gini" else half_width


def _rescaled(aim: Aim, value: float) -> float:
    """Return a value of the aim's metric as an AUC, or as a share of right answers, so that higher is better."""
    if aim.key == "gini":
        return (value + 1) / 2
    return value if aim.metric.higher_is_better else 1 - value


def _class_sizes(aim: Aim, rarer: int) -> tuple[int, int]:
    return auc.class_sizes(rarer, aim.prevalence or _EQUAL_CLASSES)


def _is_narrow_enough(aim: Aim, half_width: float) -> bool:
    assert aim.half_width
    return half_width <= aim.half_width


def _total(aim: Aim, cases: int) -> int | None:
    """Return the cases of every kind among which a proportion's denominator is expected.

    The share that a model flags does not follow from the prevalence, so a predictive value has no total.
    """
    if aim.counted_on == "all":
        return cases
    if aim.prevalence is None or aim.counted_on in ("flagged", "not_flagged"):
        return None
    return total_for(cases, aim.prevalence if aim.counted_on == "positives" else 1 - aim.prevalence)


def _sizes_around(planned: int, least: int, most_points: int) -> list[int]:
    """Return evenly spaced sizes from the least to twice the planned one, and that one itself."""
    spaced = np.linspace(least, 2 * planned, most_points).round()
    return sorted({planned, *map(int, spaced)})


def _found(cases: int | None) -> int:
    if cases is None:
        raise Problem(Text("No study is large enough for that. Choose an easier pass mark, or a wider interval."))
    return cases


def _check(aim: Aim) -> None:
    """Refuse an aim that is incomplete, out of range or beyond any study."""
    if aim.key not in COUNTED_ON:
        known = ", ".join(COUNTED_ON)
        raise Problem(Text("A study cannot be planned for {name:q}. Choose from {known}.", name=aim.key, known=known))
    if aim.mark is None and aim.half_width is None:
        raise Problem(Text("Say what the study must reach: a pass mark with --mark, or a width with --half-width."))
    if aim.mark is not None and aim.half_width is not None:
        raise Problem(Text("Give either --mark or --half-width, not both."))
    lowest = 0.5 if aim.key == "auc" else 0  # a score that ranks worse than chance runs backwards
    if not lowest <= aim.expected <= 1:
        raise Problem(Text("The expected value must be from {low} to {high}.", **_shown(aim, low=lowest, high=1)))
    if aim.half_width is not None and not 0 < aim.half_width < 0.5:
        raise Problem(Text("The half-width must be above 0 and under {high}.", **_shown(aim, high=0.5)))
    if aim.prevalence is not None and not _LEAST_PREVALENCE <= aim.prevalence <= 1 - _LEAST_PREVALENCE:
        raise Problem(Text("The prevalence must be above 0 and under 100%."))
    if aim.mark is not None:
        _check_mark(aim, aim.mark)


def _check_mark(aim: Aim, mark: float) -> None:
    if not 0.5 <= aim.power < 1:
        raise Problem(Text("The power must be at least 50% and under 100%."))
    if aim.is_of_ranking and not _rescaled(aim, mark) >= 0.5:
        raise Problem(Text("The pass mark must be at least what chance gives: an AUC of 0.5, or a Gini of 0."))
    if not aim.is_of_ranking and not 0 < mark < 1:
        raise Problem(Text("The pass mark must be above 0 and under 100%."))
    if _rescaled(aim, aim.expected) <= _rescaled(aim, mark):
        text = Text(
            "The expected value, {expected}, is no better than the pass mark, {mark}, so more cases would not make "
            "the study likely to pass.",
            **_shown(aim, expected=aim.expected, mark=mark),
        )
        raise Problem(text)


def as_typed(metric: Metric, value: float) -> Number:
    """Return a value of a metric with every digit that was typed, as a percentage where the metric is one."""
    return Number(value, "share" if metric.style == "percent" else "exact")


def _shown(aim: Aim, **values: float) -> dict[str, Number]:
    return {name: as_typed(aim.metric, value) for name, value in values.items()}
