"""Pass or fail: each criterion against its metric, and how many more cases an unmet one would take."""

import math
import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import cast

from engine.base.number_format import Number
from engine.base.problems import Problem
from engine.base.text import Text
from engine.evaluation.metrics import METRICS, Metric
from engine.evaluation.model_result import ModelResult
from engine.evaluation.statistic import Estimate, OnLogScale, Proportion, RatioOfProportions, TotalCost
from engine.settings.criteria import Bound, Criterion, Relation

_RELATIONS = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt}
_WRITTEN = re.compile(r"(\w+?)(?:\.(low|high|value))?(>=|<=|>|<)([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?)(%?)")
_SPELLINGS = str.maketrans({"≥": ">=", "≤": "<=", ",": ".", "−": "-", " ": ""})
_OTHER_NAMES = {"ppv": "precision", "recall": "sensitivity"}
_MOST_CASES = 1e15


@dataclass(frozen=True, eq=False)
class Judgement:
    """Whether one model meets one criterion."""

    criterion: Criterion
    estimate: Estimate
    observed: float | None  # the value or the bound. Without it, the criterion is not met.
    met: bool
    more_needed: int | None  # 0 once met; None when no number will do

    @property
    def metric(self) -> Metric:
        return METRICS[self.criterion.metric]


def parse_criterion(typed: str) -> Criterion:
    """Read a criterion such as `sensitivity.low>=0.9`, or raise a Problem."""
    match = _WRITTEN.fullmatch(typed.lower().translate(_SPELLINGS))
    if match is None:
        example = "sensitivity.low>=0.9"
        raise Problem(Text("{typed:q} is not a criterion. Write one like {example:q}.", typed=typed, example=example))
    key, bound, relation, number, percent = match.groups()
    target = float(Decimal(number) / (100 if percent else 1))
    return checked(
        Criterion(_OTHER_NAMES.get(key, key), cast(Bound, bound or "value"), cast(Relation, relation), target)
    )


def checked(criterion: Criterion) -> Criterion:
    """Return a criterion, or raise a Problem if its metric is unknown or can never have its target's value."""
    metric = METRICS.get(criterion.metric)
    if metric is None:
        raise Problem(
            Text("{name:q} is not a metric. They are: {known}.", name=criterion.metric, known=", ".join(METRICS))
        )
    low, high = metric.limits
    if not math.isfinite(criterion.target) or not low <= criterion.target <= high:
        text = Text(
            "{metric} can never be {target:exact}: it runs from {low} to {high}.",
            metric=metric.name,
            target=criterion.target,
            low=Number(low),
            high=Number(high),
        )
        raise Problem(text)
    return criterion


def judge(model_result: ModelResult, criteria: Sequence[Criterion]) -> list[Judgement]:
    """Judge a model by each criterion."""
    return [judge_estimate(model_result, criterion, model_result.metric(criterion.metric)) for criterion in criteria]


def judge_estimate(model_result: ModelResult, criterion: Criterion, estimate: Estimate) -> Judgement:
    observed = getattr(estimate, criterion.bound)
    met = observed is not None and _holds(criterion, observed)
    return Judgement(criterion, estimate, observed, met, 0 if met else _more_needed(model_result, criterion, estimate))


def _holds(criterion: Criterion, observed: float) -> bool:
    """Tell whether a number meets a criterion. A Gini of 2 × 0.7 − 1 is 0.4, whatever its last bit says."""
    equal = math.isclose(observed, criterion.target, rel_tol=1e-12)
    return bool(_RELATIONS[criterion.relation](criterion.target if equal else observed, criterion.target))


def _more_needed(model_result: ModelResult, criterion: Criterion, estimate: Estimate) -> int | None:
    """Return how many more cases like these would meet a criterion, or None if no number would.

    More cases draw a bound towards the value, so they help only where the value itself is beyond the target.
    """
    value = estimate.value
    bound = getattr(estimate, criterion.bound)
    target = criterion.target
    statistic = METRICS[criterion.metric].statistic
    if value is None or bound is None or isinstance(statistic, TotalCost):
        return None
    if not _holds(criterion, value) or math.isclose(value, target, rel_tol=1e-12):
        return None
    if isinstance(statistic, Proportion):
        _, cases = statistic.counts(model_result.one_vs_rest)
        end = int(criterion.bound == "high")

        def reach(size: float) -> float:
            return abs(model_result.uncertainty.proportion_interval(value * size, size)[end] - value)

        # With subjects, the cases are worth fewer independent ones, and further cases are taken to be like them.
        growth = _size_within(reach, abs(target - value)) / _size_within(reach, abs(bound - value))
    else:  # any other interval narrows about as the square root of all the cases
        cases = model_result.matrix.cases
        scale = math.log if isinstance(statistic, RatioOfProportions | OnLogScale) else float
        present_reach = scale(bound) - scale(value)
        allowed_reach = scale(target or 1e-300) - scale(value)
        growth = (present_reach / allowed_reach) ** 2
    return max(1, math.ceil(cases * growth * (1 - 1e-11)) - cases)


def _size_within(reach: Callable[[float], float], distance: float) -> float:
    """Return the number of cases, not necessarily whole, from which a bound lies within a distance of the value."""
    few = 1e-3
    enough = _MOST_CASES
    for _ in range(55):  # bisection on the log scale
        middle = math.sqrt(few * enough)
        if reach(middle) <= distance:
            enough = middle
        else:
            few = middle
    return enough
