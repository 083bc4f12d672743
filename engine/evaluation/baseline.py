"""Findings that a model does no better than giving every case the same answer.

A default cut-off is nobody's choice, so poor figures at one never raise the alarm. The score itself is then judged, by
its AUC and, where costs were given, by its cheapest cut-off.
"""

import numpy as np

from engine.base.finding_codes import FindingCode
from engine.base.findings import Finding, Remedy, Severity
from engine.base.text import Text
from engine.evaluation.conclusions import obstacles
from engine.evaluation.conclusions.conclusion import Flaw
from engine.evaluation.cutoffs.cheapest import cost_at
from engine.evaluation.model_result import ModelResult
from engine.evaluation.tuning import held_out
from engine.evaluation.wording import costs, describe_fixed_answer, positive_title

_CODE: FindingCode = "no_better_than_majority"
_SCREENS = 0.8  # answers that catch this share of the positives give up accuracy on purpose


def against_no_model(model_result: ModelResult) -> Finding | None:
    """Return a finding if a model does no better than always giving the same answer."""
    # Other flaws only flatter a model. This one can also make a good one look useless.
    if any(found.flaw is Flaw.TRUTH_MISSING_UNEVENLY for found in obstacles.of_scores(model_result)):
        return None
    if model_result.matrix.has_own_costs:
        if model_result.rule.is_default:
            return _no_cutoff_saves(model_result) or _like_a_coin_toss(model_result)
        return _saves_nothing(model_result)
    return _at_a_default(model_result) if model_result.rule.is_default else _no_more_accurate(model_result)


def accuracy_flatters(model_result: ModelResult) -> bool:
    """Tell whether always answering the commonest class is as accurate, unless accuracy was given up on purpose."""
    matrix = model_result.matrix
    rule = model_result.rule
    if matrix.has_own_costs or _is_under(matrix.weighted_margins.true.max(), model_result.one_vs_rest.weighted.right):
        return False
    if rule.by == "cutoff" and (rule.goal or not rule.is_default):
        return not (model_result.one_vs_rest.tp and model_result.one_vs_rest.tn)
    return not _screens(model_result)


def _screens(model_result: ModelResult) -> bool:
    """Tell whether a model catches most of the positives, and clearly not by flagging at random."""
    if not model_result.sample.classes.two_way:
        return False
    caught = model_result.metric("sensitivity")
    cleared = model_result.metric("specificity")
    return (caught.value or 0) >= _SCREENS and (caught.low or 0) + (cleared.low or 0) > 1


def _no_more_accurate(model_result: ModelResult) -> Finding | None:
    if not accuracy_flatters(model_result) or model_result.rule.goal:
        return None
    margins = model_result.matrix.weighted_margins
    commonest = int(np.argmax(margins.true))
    text = Text(
        "An accuracy of {accuracy:percent} is no achievement here: {answer} gives {share:percent}.",
        accuracy=float(margins.accuracy()),
        answer=describe_fixed_answer(model_result, commonest),
        share=float(margins.true[commonest] / margins.cases),
    )
    return Finding(_CODE, Severity.ALARM, text)


def _like_a_coin_toss(model_result: ModelResult) -> Finding | None:
    interval = model_result.metric("auc").interval
    if interval is None or interval[0] > 0.5:
        return None
    text = Text("These rows cannot tell this score from a coin toss: the AUC's interval holds 0.5.")
    return Finding("no_better_than_chance", Severity.NOTE, text)


def _at_a_default(model_result: ModelResult) -> Finding | None:
    if finding := _like_a_coin_toss(model_result):
        return finding
    if model_result.rule.goal or not accuracy_flatters(model_result) or model_result.metric("auc").value is None:
        return None
    text = Text(
        "The cut-off of {cutoff:exact} is only a default, and does not suit {label:q} here.",
        cutoff=model_result.rule.cutoff,
        label=positive_title(model_result),
    )
    return Finding("cutoff_is_default", Severity.NOTE, text, Remedy(Text("Choose a cut-off"), "cutoff"))


def _saves_nothing(model_result: ModelResult) -> Finding | None:
    answer, fixed = _cheapest_fixed_answer(model_result)
    cost = (held_out(model_result) or model_result).matrix.total_cost
    if _is_under(cost, fixed):
        return None
    text = Text(
        "The model saves nothing: it {costs}, and {answer} {fixed}.",
        costs=costs(cost),
        answer=answer,
        fixed=costs(fixed),
    )
    return Finding(_CODE, Severity.ALARM, text)


def _no_cutoff_saves(model_result: ModelResult) -> Finding | None:
    sweep = model_result.cutoff_sweep
    step = model_result.cheapest_step
    answer, fixed = _cheapest_fixed_answer(model_result)
    if sweep is None or step is None or _is_under(float(cost_at(sweep, model_result.binary_costs, step)), fixed):
        return None
    text = Text("By your costs, no cut-off does better than {answer}.", answer=answer)
    return Finding(_CODE, Severity.ALARM, text)


def _cheapest_fixed_answer(model_result: ModelResult) -> tuple[Text, float]:
    fixed = model_result.matrix.fixed_answer_costs
    return describe_fixed_answer(model_result, fixed.index(min(fixed))), min(fixed)


def _is_under(cost: float, fixed: float) -> bool:
    """Tell whether the first number is below the second by more than rounding error."""
    return cost < fixed - 1e-12 * abs(fixed)
