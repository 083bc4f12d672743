"""Pass or fail: each criterion against its metric, and how many more cases an undecided one would take.

A criterion such as `sensitivity.low>=0.9` sets a metric's value, or one end of its 95% interval, against a target,
which is also called the *mark*.

Users write criteria as acceptance tests of a model. One is *met* (supported) if the figure that it names satisfies it.
It *fails* (is contradicted) if the whole interval is on the wrong side, and is otherwise *undecided*. It is *not
verifiable* if there is an obstacle, such as a cut-off that was tuned on these rows. A *growth* is the factor by which
the sample would have to be multiplied for an undecided criterion to be met.
"""

import math
import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from statistics import NormalDist
from typing import cast

from engine.base.number_format import Number
from engine.base.problems import Problem
from engine.base.text import Joined, Text
from engine.evaluation.conclusions import obstacles
from engine.evaluation.conclusions.conclusion import Conclusion, Flaw, Obstacle, Verdict, conclude
from engine.evaluation.metrics import METRICS, Metric
from engine.evaluation.model_result import ModelResult
from engine.evaluation.no_result import NO_RESULT, no_result, share_with_no_result
from engine.evaluation.planning.auc import class_sizes, rarer_to_pass
from engine.evaluation.planning.proportions import cases_to_pass
from engine.evaluation.planning.search import USUAL_POWER
from engine.evaluation.statistic import Auc, Estimate, Gini, OnLogScale, Proportion, RatioOfProportions, TotalCost
from engine.evaluation.uncertainty import delong
from engine.evaluation.uncertainty.independent import Uncertainty
from engine.evaluation.uncertainty.intervals import Z
from engine.evaluation.uncertainty.reweighted import depends_on_mix
from engine.settings.criteria import Bound, Criterion, Relation

REQUIRABLE = {**METRICS, NO_RESULT.key: NO_RESULT}  # what a criterion can be about
_RELATIONS = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt}
_WRITTEN = re.compile(r"(\w+?)(?:\.(low|high|value))?(>=|<=|>|<)([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?)(%?)")
_SPELLINGS = str.maketrans({"≥": ">=", "≤": "<=", ",": ".", "−": "-", " ": ""})
OTHER_NAMES = {"ppv": "precision", "recall": "sensitivity"}
_COMPLEMENTS = {"false_negative_rate": "sensitivity", "false_positive_rate": "specificity", "error_rate": "accuracy"}
_OF_NO_DECISION = (NO_RESULT.key, "bad_rate")
_MOST_CASES = 1e15


@dataclass(frozen=True, eq=False)
class Judgement:
    """One criterion's verdict, whose evidence is the metric's estimate."""

    criterion: Criterion
    conclusion: Conclusion[Estimate]
    more_needed: int | None = None  # 0 once met; None unless the value itself is beyond the mark

    @property
    def metric(self) -> Metric:
        return REQUIRABLE[self.criterion.metric]

    @property
    def estimate(self) -> Estimate:
        return self.conclusion.evidence

    @property
    def observed(self) -> float | None:
        """The value or the bound that is set against the mark."""
        return cast(float | None, getattr(self.estimate, self.criterion.bound))

    @property
    def verdict(self) -> Verdict:
        return self.conclusion.verdict

    @property
    def met(self) -> bool:
        return self.conclusion.is_supported


def parse_criterion(typed: str) -> Criterion:
    """Read a criterion such as `sensitivity.low>=0.9`, or raise a Problem."""
    match = _WRITTEN.fullmatch(typed.lower().translate(_SPELLINGS))
    if match is None:
        example = "sensitivity.low>=0.9"
        raise Problem(Text("{typed:q} is not a criterion. Write one like {example:q}.", typed=typed, example=example))
    key, bound, relation, number, percent = match.groups()
    target = float(Decimal(number) / (100 if percent else 1))
    return checked(
        Criterion(OTHER_NAMES.get(key, key), cast(Bound, bound or "value"), cast(Relation, relation), target)
    )


def checked(criterion: Criterion) -> Criterion:
    """Return a criterion, or raise a Problem if its metric is unknown or can never have its target's value."""
    metric = REQUIRABLE.get(criterion.metric)
    if metric is None:
        raise Problem(
            Text("{name:q} is not a metric. They are: {known}.", name=criterion.metric, known=", ".join(REQUIRABLE))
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
    judgements = []
    for criterion in criteria:
        judged = judge_estimate(model_result, criterion, estimate_for(model_result, criterion.metric))
        judgements.append(replace(judged, more_needed=0 if judged.met else _more_needed(model_result, judged)))
    return judgements


def estimate_for(model_result: ModelResult, key: str) -> Estimate:
    """Return the figure that a criterion on this metric is judged by."""
    return share_with_no_result(model_result) if key == NO_RESULT.key else model_result.metric(key)


def judge_estimate(model_result: ModelResult, criterion: Criterion, estimate: Estimate, *, among: int = 1) -> Judgement:
    """Judge one of a model's estimates. It fails only if its whole interval is on the wrong side of the mark.

    Where it is one `among` several, that interval is first widened by Bonferroni's correction.
    """
    flaws = list((obstacles.of_decisions if is_of_decisions(criterion) else obstacles.of_scores)(model_result))
    if model_result.is_recalibrated and REQUIRABLE[criterion.metric].needs == "risks":  # ideal by construction
        flaws.append(Obstacle(Flaw.TRAINED_HERE, Text("the recalibration was fitted to these rows")))
    value = estimate.value
    if value is None:
        flaws.append(Obstacle(Flaw.NO_FIGURE, Joined(estimate.working)))
        return Judgement(criterion, conclude("passes", estimate, flaws, supports=False))
    observed = getattr(estimate, criterion.bound)
    holds = observed is not None and _holds(criterion, observed)
    widening = NormalDist().inv_cdf(1 - 0.025 / among) / Z
    ends = [value + (end - value) * widening for end in estimate.interval or (value,)]
    fails = observed is not None and not any(_holds(criterion, end) for end in ends)
    return Judgement(criterion, conclude("passes", estimate, flaws, supports=holds, contradicts=fails))


def is_of_decisions(criterion: Criterion) -> bool:
    """Tell whether the cut-off bears on a criterion, as it does on sensitivity and does not on the AUC."""
    return REQUIRABLE[criterion.metric].needs in ("matrix", "positive") and criterion.metric not in _OF_NO_DECISION


def in_the_worst_case(model_result: ModelResult, criterion: Criterion) -> Judgement | None:
    """Judge a criterion with each case that has no result counted as wrong, or return None if that does not apply."""
    unanswered = no_result(model_result)
    key = _COMPLEMENTS.get(criterion.metric, criterion.metric)
    if unanswered is None or key not in unanswered.worst_case:
        return None
    worst = unanswered.worst_case[key]
    if key != criterion.metric and worst.value is not None:
        worst = Estimate(1 - worst.value, worst.interval and (1 - worst.interval[1], 1 - worst.interval[0]))
    return judge_estimate(model_result, criterion, worst)


def overall_verdict(judgements: Sequence[Judgement]) -> Verdict:
    """Return a model's verdict by all its criteria. It passes if each is met, and fails if any is not."""
    verdicts = {judged.verdict for judged in judgements}
    gravest_first = (Verdict.CONTRADICTED, Verdict.NOT_VERIFIABLE, Verdict.UNDECIDED)
    return next((verdict for verdict in gravest_first if verdict in verdicts), Verdict.SUPPORTED)


def _holds(criterion: Criterion, observed: float) -> bool:
    """Tell whether a figure meets a criterion. One within rounding error of the target counts as equal to it."""
    equal = math.isclose(observed, criterion.target, rel_tol=1e-12)
    return bool(_RELATIONS[criterion.relation](criterion.target if equal else observed, criterion.target))


def _more_needed(model_result: ModelResult, judged: Judgement) -> int | None:
    """Return the further cases with which the bound would reach the mark four times in five, were the value true.

    More cases draw a bound towards the value, so they can be counted only where the value is beyond the mark. For a
    proportion or an AUC, they are a study planned at that value, less the cases in hand.
    """
    value = judged.estimate.value
    bound = judged.observed
    target = judged.criterion.target
    statistic = judged.metric.statistic
    if judged.verdict is not Verdict.UNDECIDED or value is None or bound is None or isinstance(statistic, TotalCost):
        return None
    if not _holds(judged.criterion, value) or math.isclose(value, target, rel_tol=1e-12):
        return None
    cases = model_result.matrix.cases
    if isinstance(statistic, Proportion):
        if is_share_as_counted(model_result, judged.metric):  # at a given prevalence, it rests on all the cases
            cases = cases_counted(model_result, judged.metric)
        growth = _growth_of_a_proportion(model_result.uncertainty, value, bound, target)
    elif isinstance(statistic, Auc) and 0.5 <= target < value:
        growth = _growth_of_an_auc(model_result, value, target)
    elif isinstance(statistic, Gini) and 0 <= target < value:
        growth = _growth_of_an_auc(model_result, (value + 1) / 2, (target + 1) / 2)
    else:  # any other interval narrows about as the square root of all the cases
        scale = math.log if isinstance(statistic, RatioOfProportions | OnLogScale) else float
        error = (scale(bound) - scale(value)) / Z
        growth = ((Z + NormalDist().inv_cdf(USUAL_POWER)) * error / (scale(target or 1e-300) - scale(value))) ** 2
    # The factor just under 1 keeps a rounding error from adding a case.
    return None if growth is None else max(1, math.ceil(cases * growth * (1 - 1e-11)) - cases)


def is_share_as_counted(model_result: ModelResult, metric: Metric) -> bool:
    """Tell whether a metric is a proportion of the sample's own cases, as one at a given prevalence is not."""
    statistic = metric.statistic
    return isinstance(statistic, Proportion) and (
        metric is NO_RESULT or not depends_on_mix(statistic, model_result.one_vs_rest)
    )


def cases_counted(model_result: ModelResult, metric: Metric) -> int:
    """Return the denominator of a proportion."""
    assert isinstance(metric.statistic, Proportion)
    if metric is NO_RESULT and (found := no_result(model_result)):
        return found.among
    return int(metric.statistic.counts(model_result.one_vs_rest)[1])


def _growth_of_an_auc(model_result: ModelResult, auc: float, target: float) -> float | None:
    """Return the size of a study that would pass, divided by the effective sample size of the cases in hand.

    Further cases are taken to have the same share of positives, and the same design effect: the AUC's variance over
    what it would be with independent cases. None means that no study is large enough.
    """
    ranking = model_result.model.ranking
    assert ranking
    sweep = ranking.sweep
    cases = sweep.positives + sweep.negatives
    prevalence = sweep.positives / cases
    rarer = rarer_to_pass(auc, target, prevalence)
    if rarer is None:
        return None
    uncertainty = model_result.uncertainty
    if if_independent := delong.auc_variance(ranking):
        effect = (uncertainty.auc_variance(ranking) or 0) / if_independent
    else:  # a perfect ranking has no variance, and its interval rests on the number of subjects
        effect = min(sweep.positives, sweep.negatives) / min(uncertainty.independent_sides(ranking))
    return sum(class_sizes(rarer, prevalence)) * max(1.0, effect) / cases


def _growth_of_a_proportion(uncertainty: Uncertainty, value: float, bound: float, target: float) -> float | None:
    """Return the size of a study that would pass, divided by the effective sample size of the cases in hand.

    The effective size is recovered from the interval's width. Subjects and a given prevalence make it differ from the
    count, and further cases are taken to be clustered and mixed alike. None means that no study is large enough.
    """
    if target > value:  # an upper bound on a share is a lower bound on the rest
        return _growth_of_a_proportion(uncertainty, 1 - value, 1 - bound, 1 - target)

    def reach(size: float) -> float:
        return value - uncertainty.proportion_interval(value * size, size)[0]

    enough = cases_to_pass(value, target, exact=uncertainty.exact)
    return None if enough is None else enough / _size_within(reach, value - bound)


def _size_within(reach: Callable[[float], float], distance: float) -> float:
    """Return the number of cases, not necessarily whole, from which a bound lies within a distance of the value.

    `reach` gives the distance from the value to the bound at a number of cases, and falls as they grow.
    """
    too_few = 1e-3
    enough = _MOST_CASES
    for _ in range(55):  # bisection on the log scale
        middle = math.sqrt(too_few * enough)
        if reach(middle) <= distance:
            enough = middle
        else:
            too_few = middle
    return enough
