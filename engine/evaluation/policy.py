"""Today's policy, and the goal of approving as many cases as it does.

Today's policy is the decisions that a lender already takes, which the file holds beside a score. To refuse a case is to
flag it, that is, to predict it positive. The goal `as_today` has no number of its own: its target, the share that the
policy refuses, is worked out here for each evaluation, so that it follows filters, added rows and the prevalence.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.base.problems import Problem
from engine.base.text import Text
from engine.evaluation.conclusions import obstacles
from engine.evaluation.conclusions.conclusion import Obstacle, first_obstacle
from engine.evaluation.model_result import ModelResult
from engine.settings import Decision, Goal


def todays_policy(results: Sequence[ModelResult]) -> ModelResult | None:
    """Return the model that stands for today's policy, or None if none does.

    Only the file's own models count. It is the first that has a column of predicted classes or, failing that and among
    several models, the first whose cut-off was given: neither a default nor tuned on these rows.
    """
    sample = results[0].sample
    if sample.cases is None or not sample.classes.two_way:
        return None
    from_file = [result for result in results if not (result.model.is_fitted or result.model.derivation)]
    for result in from_file:
        if result.model.predictions and result.model.predictions.columns.predicted is not None:
            return result if result.rule.by == "answers" else result.deciding(Decision())
    given = (result for result in from_file if not (result.rule.is_default or result.rule.is_tuned))
    return next(given, None) if len(results) > 1 else None


def hidden_refusals(today: ModelResult) -> Obstacle | None:
    """Return why these rows do not show what today's policy does, as when the refused have no outcome."""
    return first_obstacle("better", obstacles.of_held_out_decisions(today))


def is_as_today(decision: Decision) -> bool:
    """Tell whether a decision aims at approving as many as today, or keeps a cut-off that did."""
    return decision.goal is not None and decision.goal.kind == "as_today"


def as_many_as_today(results: Sequence[ModelResult], scored: ModelResult) -> Decision:
    """Return the decision that aims `scored` at today's share, or raise a Problem that says why it is not known."""
    others = [result.deciding(Decision()) if result is scored else result for result in results]
    _share_refused_today(others, scored)  # called only for the Problem that it may raise
    return Decision.aiming("as_today")


def matching_today(results: Sequence[ModelResult], scored: ModelResult, decision: Decision) -> ModelResult:
    """Return `scored`, one of the results, under a decision that `is_as_today`, with today's share as its target.

    Where that share is not known, a cut-off that the goal fixed earlier stays in force, and else the goal is unmet.
    """
    try:
        share = _share_refused_today(results, scored)
    except Problem:
        if decision.by == "cutoff":
            return scored.deciding(decision)
        return replace(scored, rule=replace(scored.rule, unmet=decision.goal))
    return scored.deciding(decision.but(goal=Goal("as_today", share)))


def _share_refused_today(results: Sequence[ModelResult], scored: ModelResult) -> float:
    """Return the share that today's policy refuses among the cases that the score has too, at any real prevalence."""
    today = todays_policy(results)
    share = _share_flagged(today, among=scored) if today else None
    if today is None or share is None:
        raise Problem(Text("“As many as today” needs today's decisions, as a predicted column beside the score."))
    if obstacle := hidden_refusals(today):
        raise Problem(
            Text(
                "These rows do not show the share that {name:q} approves, since {reason}. Type that share as the goal.",
                name=today.name,
                reason=obstacle.reason,
            )
        )
    return share


def _share_flagged(result: ModelResult, among: ModelResult) -> float | None:
    """Return the share that a model flags of the cases that another has too, or None if they share no case."""
    rows = result.sample.rows
    if rows is among.sample.rows:
        return float(result.matrix.weighted_counts[:, 0].sum()) / result.matrix.weighted_cases
    assert rows and result.sample.cases and among.sample.cases
    is_shared = np.isin(result.sample.cases.left_out.used_rows(), among.sample.cases.left_out.used_rows())
    cases = rows.design.weighted(is_shared.astype(np.float64))
    if among.weights:
        cases = cases * among.weights.of(rows.truth)
    return float(cases[result.decided() == 0].sum() / cases.sum()) if cases.any() else None
