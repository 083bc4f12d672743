"""A cut-off that a goal found on other rows, and that was kept as a number."""

from functools import partial

from engine.base.findings import Finding, Remedy, Severity
from engine.base.number_format import Number
from engine.base.text import Text
from engine.evaluation.model_result import ModelResult
from engine.evaluation.wording import describe_goal, shown_cutoff
from engine.settings import Decision, Goal, Settings


def kept_cutoff(model_result: ModelResult) -> Finding | None:
    goal, cutoff = model_result.rule.kept_from, model_result.rule.cutoff
    if goal is None:
        return None
    remedy = Remedy(Text("Tune again on these rows"), partial(_tuning, model_result.identity, goal))
    kept = {"cutoff": shown_cutoff(model_result, cutoff), "goal": describe_goal(goal)}
    if (reached := _short_of(goal, model_result)) is not None:
        text = Text(
            "The cut-off {cutoff}, chosen earlier for the goal “{goal}”, misses it on these rows: it gives {reached}.",
            reached=reached,
            **kept,
        )
        return Finding("target_missed", Severity.WARNING, text, remedy)
    text = Text("The cut-off {cutoff}, chosen earlier for the goal “{goal}”, was kept as it was.", **kept)
    return Finding("cutoff_kept", Severity.NOTE, text, remedy)


def _short_of(goal: Goal, model_result: ModelResult) -> object:
    if goal.kind == "flag_at_most":
        flagged = int(model_result.matrix.counts[:, 0].sum())
        return Number(flagged, "count") if flagged > goal.target else None
    if goal.kind not in ("sensitivity", "specificity", "precision"):
        return None
    estimate = model_result.metric(goal.kind)
    if estimate.value is None or estimate.value >= goal.target - 1e-12:
        return None
    if estimate.low is None:
        return Number(estimate.value, "percent")
    return Text(
        "{value:percent} (95% interval {low:percent} to {high:percent})",
        value=estimate.value,
        low=estimate.low,
        high=estimate.high,
    )


def _tuning(model: str, goal: Goal, settings: Settings) -> Settings:
    return settings.deciding(model, Decision("goal", goal=goal))
