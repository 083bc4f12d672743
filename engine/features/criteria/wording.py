"""Writes the sentences and tables on the user's pass-or-fail criteria, and reads a criterion that the user types.

A `Criterion` sets a metric's value, or a bound of its 95% interval, against a target (the "mark"): "sensitivity, lower
95% bound at least 90%". A `Judgement` is its verdict. That is "undecided" where the rows cannot tell either way, and
`more_needed` then estimates how many more cases would. It is "not verified" where a flaw bars the claim, such as a
cut-off tuned on these same rows. The "worst case" counts each case that got no result as wrong.
"""

from collections.abc import Sequence

from engine.base.number_format import Number
from engine.base.problems import Problem
from engine.base.text import Joined, Plural, Text
from engine.base.vocabulary import current_vocabulary
from engine.data.numbers import TwoReadings, parse_typed
from engine.evaluation.conclusions.conclusion import Flaw, Verdict
from engine.evaluation.criteria import (
    REQUIRABLE,
    Judgement,
    cases_counted,
    checked,
    in_the_worst_case,
    is_of_decisions,
    is_share_as_counted,
    judge,
    overall_verdict,
)
from engine.evaluation.groups.criteria import GroupJudgements
from engine.evaluation.metrics import METRICS, Metric, shown_in
from engine.evaluation.model_result import ModelResult
from engine.evaluation.no_result import NO_RESULT
from engine.evaluation.result import Evaluation
from engine.evaluation.tuning import held_out_estimate
from engine.evaluation.uncertainty.independent import Uncertainty
from engine.evaluation.wording import class_title, describe_cutoff, describe_rule
from engine.features.blocks import Grid, interval_text
from engine.features.groups.wording import part_title
from engine.features.overview.metrics import metric_cell
from engine.settings.criteria import Bound, Criterion, Relation

TITLE = Text("Pass or fail")
BOUNDS: dict[Bound, Text] = {"low": Text("lower 95% bound"), "value": Text("value"), "high": Text("upper 95% bound")}
RELATIONS: dict[Relation, Text] = {
    ">=": Text("at least"),
    "<=": Text("at most"),
    ">": Text("above"),
    "<": Text("below"),
}
VERDICTS = {
    Verdict.SUPPORTED: Text("met"),
    Verdict.CONTRADICTED: Text("not met"),
    Verdict.UNDECIDED: Text("undecided"),
    Verdict.NOT_VERIFIABLE: Text("not verified"),
}
_IN_GROUPS = {
    Verdict.CONTRADICTED: Text("does not pass"),
    Verdict.SUPPORTED: Text("passes"),
    Verdict.UNDECIDED: Text("undecided"),
    Verdict.NOT_VERIFIABLE: Text("not verified"),
}
_COLUMNS = (Text("Criterion"), Text("Observed"), Text("Result"))
_USUAL = ("sensitivity", "specificity")  # the metrics offered first
# The class that is each rate's denominator: 0 is the positive one, and 1 the negative.
_COUNTED_ON = {"sensitivity": 0, "false_negative_rate": 0, "specificity": 1, "false_positive_rate": 1}


def criteria_verdict(model_result: ModelResult, judgements: Sequence[Judgement]) -> Text:
    """Say whether the model passes, and at which cut-off."""
    overall = overall_verdict(judgements)
    deciding = [judged for judged in judgements if judged.verdict is overall]
    total = len(judgements)
    if overall is Verdict.NOT_VERIFIABLE:
        verdict = Text("Not verified on these rows.")
    elif overall is Verdict.UNDECIDED:
        verdict = Plural(
            "Undecided: these rows cannot tell whether {n} criterion is met.",
            "Undecided: these rows cannot tell whether {n} criteria are met.",
            len(deciding),
        )
    elif overall is Verdict.SUPPORTED and total == 2:
        verdict = Text("Passes: both criteria are met.")
    elif overall is Verdict.SUPPORTED:
        verdict = Plural("Passes: the criterion is met.", "Passes: all {n} criteria are met.", total)
    elif total == 1:
        verdict = Text("Does not pass: the criterion is not met.")
    else:
        verdict = Plural(
            "Does not pass: {n} of {total} criteria is not met.",
            "Does not pass: {n} of {total} criteria are not met.",
            len(deciding),
            total=total,
        )
    return Joined(verdict, _under_what(model_result, judgements))


def criterion_line(model_result: ModelResult, judged: Judgement) -> Text:
    """Give one criterion's verdict and, if it is undecided, what would decide it."""
    wanted = describe_criterion(judged.criterion)
    if reason := judged.conclusion.reason:
        unverified = Text("{criterion}: not verified, since {reason}.", criterion=wanted, reason=reason)
        return Joined(unverified, _what_to_expect(model_result, judged))
    if judged.observed is None:
        return Text("{criterion}: undecided, since it has no interval here.", criterion=wanted)
    line = Text(
        "{criterion}: {verdict}, at {observed}.",
        criterion=wanted,
        verdict=VERDICTS[judged.verdict],
        observed=_observed(judged),
    )
    if judged.verdict is Verdict.UNDECIDED:
        return Joined(line, _what_it_would_take(model_result, judged))
    return Joined(line, _in_the_worst_case(model_result, judged.criterion) if judged.met else None)


def groups_sentence(column: str, groups: Sequence[GroupJudgements]) -> Text:
    """Name the groups that pass, those that do not, and those whose rows cannot tell."""
    names: dict[Verdict, list[object]] = {verdict: [] for verdict in _IN_GROUPS}
    for group in groups:
        names[overall_verdict(group.judgements)].append(part_title(group.part))
    clauses = [
        Text("{verdict} in {groups:q}", verdict=_IN_GROUPS[verdict], groups=group_names)
        for verdict, group_names in names.items()
        if group_names
    ]
    if len(groups) > 2 and len(clauses) == 1:
        clauses = [Text("in every group, {verdict}", verdict=_IN_GROUPS[overall_verdict(groups[0].judgements)])]
    return Text("By {column:q}: {verdicts}.", column=column, verdicts=Joined(*clauses, between="; "))


def describe_criterion(criterion: Criterion) -> Text:
    """Write a criterion as the user would say it, such as “Sensitivity, lower 95% bound at least 90%”."""
    metric = REQUIRABLE[criterion.metric]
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
    required = (REQUIRABLE[criterion.metric] for criterion in criteria)
    return list(dict.fromkeys([*usual, *main, *others, NO_RESULT, *required]))


def usual_bound(metric: Metric) -> Bound:
    """Return the cautious end of a metric's interval, or its value if it has no such end."""
    if metric.ideal is not None or type(metric.statistic) not in Uncertainty().methods:
        return "value"
    return "low" if metric.higher_is_better else "high"


def target_text(criterion: Criterion) -> str:
    """Write a criterion's target with every digit that the user typed."""
    return _in_full(criterion.target, REQUIRABLE[criterion.metric], 12)


def typed_criterion(key: str, bound: Bound, relation: Relation, typed: str, reading: int | None = None) -> Criterion:
    """Read a typed criterion. For a metric shown as a percentage the target is one, with or without its sign.

    A number such as "1,234" has two readings. `reading` is the index of the one that the user picked, and without it
    `TwoReadings` is raised so that the user can be asked. A bare "0.9" for a percentage is refused as ambiguous.
    """
    in_percent = REQUIRABLE[key].style == "percent" or typed.rstrip().endswith("%")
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
    """Write a value to some significant digits, as a percentage if its metric is shown as one."""
    percent = metric.style == "percent"
    scale, unit = (100, "%") if percent else (1, "")
    return str(Number(float(f"{value * scale:.{digits}g}"), "exact")) + unit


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


def _is_stopped_by_tuning(judged: Judgement) -> bool:
    obstacle = judged.conclusion.obstacle
    return obstacle is not None and obstacle.flaw is Flaw.TUNED_HERE


def _what_to_expect(model_result: ModelResult, judged: Judgement) -> Text | None:
    """Give the cross-validated figure where only the tuning stands in the way."""
    if not _is_stopped_by_tuning(judged):
        return None
    estimate = held_out_estimate(model_result, judged.metric.key)
    if estimate is None or estimate.value is None:
        return None
    return Text("Cross-validated, it is {value}.", value=metric_cell(judged.metric, estimate))


def _in_the_worst_case(model_result: ModelResult, criterion: Criterion) -> Text | None:
    """Say whether a criterion is still met once the cases with no result count as wrong, if there are any."""
    worst = in_the_worst_case(model_result, criterion)
    if worst is None or worst.observed is None:
        return None
    observed = _observed(worst)
    if worst.met:
        return Text("With each case that has no result counted as wrong, it still is: {observed}.", observed=observed)
    return Text("With each case that has no result counted as wrong, it is not: {observed}.", observed=observed)


def _under_what(model_result: ModelResult, judgements: Sequence[Judgement]) -> Text | None:
    """Name the cut-off that the verdict holds at, or return None if no criterion depends on one."""
    rule = model_result.rule
    if rule.by != "cutoff" or not any(is_of_decisions(judged.criterion) for judged in judgements):
        return None
    if any(map(_is_stopped_by_tuning, judgements)):
        return Text("To verify {rule}, open other rows.", rule=describe_cutoff(model_result, rule.cutoff))
    if rule.is_default and not rule.is_tuned:
        return Text("That is at the default cut-off, {rule}; set your own.", rule=describe_rule(model_result))
    return Text("That is at the cut-off {rule}.", rule=describe_rule(model_result))


def _what_it_would_take(model_result: ModelResult, judged: Judgement) -> Text | None:
    """Say how many more cases an undecided criterion needs, and of which class if its metric counts only one."""
    metric = judged.metric
    more = judged.more_needed
    value = Number(judged.estimate.value, metric.style)
    if more is None:
        assert judged.estimate.interval
        interval = interval_text(judged.estimate.interval, metric.style)
        return Text("Its interval, {interval}, holds the mark, so more cases could go either way.", interval=interval)
    if not is_share_as_counted(model_result, metric):
        further = Plural("about {n} more case like these", "about {n} more cases like these", more)
    elif metric.key in _COUNTED_ON and model_result.sample.classes.two_way:
        label = class_title(model_result, _COUNTED_ON[metric.key])
        further = Plural(
            "{n} more case that is truly {label:q}", "{n} more cases that are truly {label:q}", more, label=label
        )
    else:
        further = Plural(
            "{n} more case like the {whole} that it is counted on",
            "{n} more cases like the {whole} that it is counted on",
            more,
            whole=cases_counted(model_result, metric),
        )
    return Text(
        "If the true value is {value}, an 80% chance of meeting it takes {further}.", value=value, further=further
    )


def criteria_grid(evaluation: Evaluation) -> Grid:
    """Return one line for each criterion of each model."""
    rows = [
        (result.name, *_cells(judged), "" if judged.met else Number(judged.more_needed, "count"))
        for result in evaluation.model_results
        for judged in judge(result, evaluation.settings.criteria)
    ]
    return Grid("criteria", TITLE, (Text("Model"), *_COLUMNS, Text("More cases needed")), rows)


def groups_grid(column: str, groups: Sequence[GroupJudgements]) -> Grid:
    """Return one line for each criterion in each group."""
    rows = [(part_title(group.part), *_cells(judged)) for group in groups for judged in group.judgements]
    note = Text("A group fails only where the number of groups cannot explain it (Bonferroni's correction).")
    return Grid("criteria_by_group", Text("Pass or fail in each group"), (column, *_COLUMNS), rows, note)


def _cells(judged: Judgement) -> tuple[Text, Number, Text]:
    return describe_criterion(judged.criterion), Number(judged.observed, judged.metric.style), VERDICTS[judged.verdict]
