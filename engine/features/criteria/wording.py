"""The criteria are put into words here: the verdict, and each criterion with what an unmet one would take."""

from collections.abc import Sequence

from engine.base.number_format import Number
from engine.base.problems import Problem
from engine.base.text import Joined, Plural, Text
from engine.base.vocabulary import current_vocabulary
from engine.data.numbers import TwoReadings, parse_typed
from engine.evaluation.criteria import Judgement, checked, judge, judge_estimate
from engine.evaluation.metrics import METRICS, Metric, shown_in
from engine.evaluation.model_result import ModelResult
from engine.evaluation.no_result import no_result
from engine.evaluation.result import Evaluation
from engine.evaluation.statistic import Proportion, TotalCost
from engine.evaluation.uncertainty.independent import Uncertainty
from engine.evaluation.wording import class_title, describe_rule
from engine.features.blocks import Grid
from engine.settings.criteria import Bound, Criterion, Relation

TITLE = Text("Pass or fail")
BOUNDS: dict[Bound, Text] = {"low": Text("lower 95% bound"), "value": Text("value"), "high": Text("upper 95% bound")}
RELATIONS: dict[Relation, Text] = {
    ">=": Text("at least"),
    "<=": Text("at most"),
    ">": Text("above"),
    "<": Text("below"),
}
_USUAL = ("sensitivity", "specificity")
_COUNTED_ON = {"sensitivity": 0, "false_negative_rate": 0, "specificity": 1, "false_positive_rate": 1}  # which class


def criteria_verdict(model_result: ModelResult, judgements: Sequence[Judgement]) -> Text:
    """Say whether the model passes, and at which cut-off."""
    met = sum(judged.met for judged in judgements)
    total = len(judgements)
    if met == total == 2:
        verdict: Text = Text("Passes: both criteria are met.")
    elif met == total:
        verdict = Plural("Passes: the criterion is met.", "Passes: all {n} criteria are met.", total)
    elif all(judged.met or judged.observed is None for judged in judgements):
        verdict = Plural(
            "No verdict: {n} criterion cannot be judged.", "No verdict: {n} criteria cannot be judged.", total - met
        )
    elif total == 1:
        verdict = Text("Does not pass: the criterion is not met.")
    else:
        verdict = Plural(
            "Does not pass: {n} of {total} criteria is met.",
            "Does not pass: {n} of {total} criteria are met.",
            met,
            total=total,
        )
    return Joined(verdict, _under_what(model_result, judgements))


def criterion_line(model_result: ModelResult, judged: Judgement) -> Text:
    """Say whether one criterion is met and, if it is not, how many more cases it would take."""
    wanted = describe_criterion(judged.criterion)
    if judged.observed is None:
        return Text("{criterion}: cannot be judged, since {reason}.", criterion=wanted, reason=_why_not(judged))
    if judged.met:
        met = Text("{criterion}: met, at {observed}.", criterion=wanted, observed=_observed(judged))
        return Joined(met, _in_the_worst_case(model_result, judged.criterion))
    unmet = Text("{criterion}: not met, at {observed}.", criterion=wanted, observed=_observed(judged))
    return Joined(unmet, _what_it_would_take(model_result, judged))


def describe_criterion(criterion: Criterion) -> Text:
    """Write a criterion as the user would say it, such as “Sensitivity, lower 95% bound at least 90%”."""
    metric = METRICS[criterion.metric]
    target = target_text(criterion)
    name = metric.short_name or metric.name
    subject = name if criterion.bound == "value" else Joined(name, BOUNDS[criterion.bound], between=", ")
    return Joined(subject, RELATIONS[criterion.relation], target)


def metrics_to_require(model_result: ModelResult, criteria: Sequence[Criterion]) -> list[Metric]:
    """List the metrics to offer, the likeliest first. One already required stays, even if it no longer applies."""
    main = model_result.shown("main_classes" if model_result.one_vs_rest.positive is None else "main")
    usual_keys = () if current_vocabulary() == "credit" else _USUAL
    usual = (METRICS[key] for key in usual_keys if model_result.applies(key))
    others = (metric for metric in shown_in("all") if model_result.applies(metric.key))
    required = (METRICS[criterion.metric] for criterion in criteria)
    return list(dict.fromkeys([*usual, *main, *others, *required]))


def usual_bound(metric: Metric) -> Bound:
    """Return the cautious end of a metric's interval, or its value if it has no such end."""
    if metric.ideal is not None or type(metric.statistic) not in Uncertainty().methods:
        return "value"
    return "low" if metric.higher_is_better else "high"


def target_text(criterion: Criterion) -> str:
    """Write a criterion's target with every digit that the user typed."""
    return _in_full(criterion.target, METRICS[criterion.metric], 12)


def typed_criterion(key: str, bound: Bound, relation: Relation, typed: str, reading: int | None = None) -> Criterion:
    """Read a typed criterion. For a metric shown as a percentage the target is one, with or without its sign."""
    in_percent = METRICS[key].style == "percent" or typed.rstrip().endswith("%")
    try:
        target = parse_typed(typed.rstrip("% "))
    except TwoReadings as doubt:
        if reading is None:
            raise
        target = doubt.readings[reading]
    if in_percent and 0 < target <= 1 and "%" not in typed:
        text = Text("Is that {whole}% or {typed:exact}%? Type it with the % sign.", whole=100 * target, typed=target)
        raise Problem(text)
    return checked(Criterion(key, bound, relation, float(f"{target / 100:.12g}") if in_percent else target))


def _in_full(value: float, metric: Metric, digits: int) -> str:
    percent = metric.style == "percent"
    return str(Number(float(f"{value * (100 if percent else 1):.{digits}g}"), "exact")) + "%" * percent


def _observed(judged: Judgement) -> str:
    """Write the observed value with enough digits that 89.96% does not read 90.0% beside a pass mark of 90%."""
    assert judged.observed is not None
    metric = judged.metric
    both = (judged.observed, judged.criterion.target)
    observed, target = (str(Number(value, metric.style)) for value in both)
    if observed == target:
        for digits in range(4, 12):
            longer, target = (_in_full(value, metric, digits) for value in both)
            if longer != target:
                return longer
    return observed


def _why_not(judged: Judgement) -> Text | str:
    return judged.estimate.working if judged.estimate.value is None else Text("it has no interval here")


def _in_the_worst_case(model_result: ModelResult, criterion: Criterion) -> Text | None:
    found = no_result(model_result)
    if found is None or criterion.metric not in found.worst_case:
        return None
    worst = judge_estimate(model_result, criterion, found.worst_case[criterion.metric])
    if worst.met or worst.observed is None:
        return None
    return Text("With each case that has no result counted as wrong, it is not: {observed}.", observed=_observed(worst))


def _under_what(model_result: ModelResult, judgements: Sequence[Judgement]) -> Text | None:
    rule = model_result.rule
    if rule.by != "cutoff" or all(judged.metric.needs not in ("matrix", "positive") for judged in judgements):
        return None
    if rule.goal:
        return Text("The cut-off was chosen on these same rows, so this is no independent verification.")
    if rule.is_default:
        return Text("That is at the default cut-off, {rule}; set your own.", rule=describe_rule(model_result))
    return Text("That is at the cut-off {rule}.", rule=describe_rule(model_result))


def _what_it_would_take(model_result: ModelResult, judged: Judgement) -> Text | None:
    statistic = judged.metric.statistic
    more = judged.more_needed
    value = judged.estimate.value
    if judged.criterion.bound == "value" or isinstance(statistic, TotalCost):
        return Text("No number of further cases like these will do.")
    if more is None:
        shown = Number(value, judged.metric.style)
        return Text("No number of further cases will do while the value stays at {value}.", value=shown)
    if not isinstance(statistic, Proportion):
        return Plural(
            "It would take about {n} more case like these.", "It would take about {n} more cases like these.", more
        )
    if judged.metric.key in _COUNTED_ON and model_result.sample.classes.two_way:
        return Plural(
            "If the value stays at {value:percent}, it would take {n} more case that is truly {label:q}.",
            "If the value stays at {value:percent}, it would take {n} more cases that are truly {label:q}.",
            more,
            value=value,
            label=class_title(model_result, _COUNTED_ON[judged.metric.key]),
        )
    return Plural(
        "If the value stays at {value:percent}, it would take {n} more case like the {whole} that it is counted on.",
        "If the value stays at {value:percent}, it would take {n} more cases like the {whole} that it is counted on.",
        more,
        value=value,
        whole=statistic.counts(model_result.one_vs_rest)[1],
    )


def criteria_grid(evaluation: Evaluation) -> Grid:
    """Return one line for each criterion of each model."""
    rows = [
        (
            result.name,
            describe_criterion(judged.criterion),
            Number(judged.observed, judged.metric.style),
            _outcome(judged),
            "" if judged.met else Number(judged.more_needed, "count"),
        )
        for result in evaluation.model_results
        for judged in judge(result, evaluation.settings.criteria)
    ]
    header = (Text("Model"), Text("Criterion"), Text("Observed"), Text("Result"), Text("More cases needed"))
    return Grid("criteria", TITLE, header, rows)


def _outcome(judged: Judgement) -> Text:
    if judged.met:
        return Text("met")
    return Text("cannot be judged") if judged.observed is None else Text("not met")
