"""Findings about the cut-off in force: one that these rows chose, a kept one, or one beyond a measuring limit.

A *finding* is a note or warning shown with the results, and its *remedy* is a button. A *goal* is a rule for choosing a
cut-off, such as "sensitivity of at least 90%" or "flag at most 500", where to *flag* is to predict positive. A cut-off
is *tuned* if a goal chose it on the rows being judged, *kept* if a goal chose it earlier and it is now a fixed number,
and *learnt* if a goal chose it on a fitted model's training rows.
"""

from functools import partial

from engine.base.findings import Finding, Remedy, Severity
from engine.base.number_format import Number
from engine.base.text import Plural, Text
from engine.evaluation.conclusions import obstacles
from engine.evaluation.conclusions.conclusion import Verdict, conclude
from engine.evaluation.cutoffs.cheapest import TIE
from engine.evaluation.cutoffs.goals import VOLUME_GOALS
from engine.evaluation.model_result import ModelResult
from engine.evaluation.wording import describe_goal, is_stated_by_complement, shown_cutoff
from engine.settings import Decision, Goal, Settings


def tuned_cutoff(model_result: ModelResult) -> Finding | None:
    """Return a note if any of these rows had a say in the cut-off."""
    rule = model_result.rule
    if rule.goal:
        text = Text("The cut-off was chosen on these same rows, so its numbers are optimistic.")
        return Finding("cutoff_tuned", Severity.NOTE, text, Remedy(Text("See by how much"), "cutoff"))
    if rule.is_tuned:
        text = Text("Rows that chose the cut-off are among these, so only other rows can verify it.")
        return Finding("cutoff_tuned", Severity.NOTE, text)
    return None


def kept_cutoff(model_result: ModelResult) -> Finding | None:
    """Return a finding for a cut-off that a goal chose earlier, which warns if it misses the goal here."""
    goal = model_result.rule.kept_from
    cutoff = model_result.rule.cutoff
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


def learnt_cutoff(model_result: ModelResult) -> Finding | None:
    """Return a finding if a fitted model's cut-off, chosen in training, flags everyone or misses its goal."""
    goal = model_result.rule.learnt_for
    learnt = model_result.rule.learnt
    if goal is None or learnt is None:
        return None
    remedy = Remedy(Text("Change the goal"), "cutoff")
    if learnt.flags_everyone:
        text = Text(
            "For the goal “{goal}”, the final model flags everyone, and so is of no use.", goal=describe_goal(goal)
        )
        return Finding("flags_everyone", Severity.ALARM, text, remedy)
    reached = _short_of(goal, model_result)
    is_limit = goal.kind in VOLUME_GOALS  # the number flagged is a fact of these rows, and needs no test
    if reached is None or not (is_limit or _is_clearly_missed(goal, model_result)):
        return None
    text = Text(
        "The cut-off meets the goal “{goal}” on the training rows, but not on new ones: there it gives {reached}.",
        goal=describe_goal(goal),
        reached=reached,
    )
    return Finding("target_missed", Severity.NOTE if is_limit else Severity.WARNING, text, remedy)


def _is_clearly_missed(goal: Goal, model_result: ModelResult) -> bool:
    """Tell whether the whole interval of the goal's metric lies below its target."""
    if goal.kind not in ("sensitivity", "specificity", "precision"):
        return False
    estimate = model_result.metric(goal.kind)
    falls_short = estimate.high is not None and estimate.high < goal.target
    flaws = obstacles.of_decisions(model_result)
    return conclude("passes", estimate, flaws, supports=False, contradicts=falls_short).verdict is Verdict.CONTRADICTED


def _short_of(goal: Goal, model_result: ModelResult) -> object:
    """Return the figure that the cut-off reaches, ready to be shown, if it misses the goal's target, and else None.

    A limit on the number or the share flagged is missed by flagging more (`TIE` allows for rounding). The goal
    `as_today` limits the share to that of the current policy. A target for a metric is missed if the estimate is below
    it. Other goals, such as the cheapest, have no target to miss.
    """
    matrix = model_result.matrix
    flagged = float(matrix.weighted_counts[:, 0].sum())
    if goal.kind == "flag_at_most":
        return Number(flagged, "count") if flagged > goal.target * (1 + TIE) else None
    if goal.kind in ("flag_share", "as_today"):
        share = flagged / matrix.weighted_cases
        if share <= goal.target * (1 + TIE):
            return None
        if goal.kind == "flag_share":
            return _as_stated(goal, share)
        # Today's share varies from month to month too, so only a gap beyond the approval rate's interval is a miss.
        if (model_result.metric("approval_rate").high or 0) >= 1 - goal.target:
            return None
        return Text(
            "{share}, against {today} today", share=_as_stated(goal, share), today=_as_stated(goal, goal.target)
        )
    if goal.kind not in ("sensitivity", "specificity", "precision", "npv"):
        return None
    estimate = model_result.metric(goal.kind)
    if estimate.value is None or estimate.value >= goal.target - 1e-12:
        return None
    if estimate.low is None or is_stated_by_complement(goal):
        return _as_stated(goal, estimate.value)
    return Text(
        "{value:percent} (95% interval {low:percent} to {high:percent})",
        value=estimate.value,
        low=estimate.low,
        high=estimate.high,
    )


def _as_stated(goal: Goal, share: float) -> Number:
    """Return a share in the terms in which the field states the goal, such as the approved and not the flagged."""
    return Number(1 - share if is_stated_by_complement(goal) else share, "percent")


def _tuning(model: str, goal: Goal, settings: Settings) -> Settings:
    """Return the settings with a model's cut-off chosen by this goal again."""
    return settings.deciding(model, Decision("goal", goal=goal))


def cutoff_beyond_limit(model_result: ModelResult) -> Finding | None:
    """Return a warning if cases reported only as a limit, such as <0.1, could lie on either side of the cut-off."""
    sweep = model_result.cutoff_sweep
    cutoff = model_result.rule.cutoff
    if sweep is None or sweep.scale is None or cutoff is None:
        return None
    limits = [limit for limit in sweep.scale.limits if limit.leaves_open(cutoff)]
    cases = 0
    for limit in limits:
        step = sweep.step_at(limit.value)
        if sweep.cutoff(step) == limit.value:
            cases += sum(int(flagged[step] - flagged[step - 1]) for flagged in (sweep.tp, sweep.fp))
    if not cases:
        return None
    text = Plural(
        "The cut-off lies beyond a measuring limit: {n} case reported as {limits:q} could be on either side of it.",
        "The cut-off lies beyond a measuring limit: {n} cases reported as {limits:q} could be on either side of it.",
        cases,
        limits=[limit.words for limit in limits],
    )
    return Finding("cutoff_beyond_limit", Severity.WARNING, text, Remedy(Text("Choose another cut-off"), "cutoff"))
