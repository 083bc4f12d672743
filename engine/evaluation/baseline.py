"""Findings that a model does no better than giving every case the same answer.

With 2% of cases positive, always answering "negative" is 98% accurate, so the user is warned when a model does no
better. Where the user gave the costs of errors (`has_own_costs`), total cost is compared in place of accuracy.

`model_result.rule` says how cases are classified. Its cut-off `is_default` if neither the user nor the file chose it,
and it has a `goal` if it was tuned for a target such as a sensitivity. Poor figures at a default cut-off never raise an
alarm. The score itself is then judged, by its AUC and, where costs were given, by its cheapest cut-off. *Weighted*
counts are reweighted to the prevalence that the user gave, if any.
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
    # Other flaws of a sample only flatter a model. Unevenly missing true classes can make a good one look useless.
    if any(obstacle.flaw is Flaw.TRUTH_MISSING_UNEVENLY for obstacle in obstacles.of_scores(model_result)):
        return None
    if model_result.matrix.has_own_costs:
        if model_result.rule.is_default:
            return _no_cutoff_saves(model_result) or _like_a_coin_toss(model_result)
        return _saves_nothing(model_result)
    return _at_a_default(model_result) if model_result.rule.is_default else _no_more_accurate(model_result)


def accuracy_flatters(model_result: ModelResult) -> bool:
    """Tell whether always answering the commonest class is as accurate, unless accuracy was given up on purpose.

    It was if the user gave costs, or chose a cut-off that gets some of each class right, or if the model `_screens`.
    """
    matrix = model_result.matrix
    rule = model_result.rule
    if matrix.has_own_costs:
        return False
    commonest_class_cases = matrix.weighted_margins.true.max()
    if _is_under(commonest_class_cases, model_result.one_vs_rest.weighted.right):
        return False
    if rule.by == "cutoff" and (rule.goal or not rule.is_default):
        return not (model_result.one_vs_rest.tp and model_result.one_vs_rest.tn)
    return not _screens(model_result)


def _screens(model_result: ModelResult) -> bool:
    """Tell whether a model catches most of the positives, and clearly not by flagging at random.

    At random, sensitivity and specificity sum to 1, so the lower ends of their intervals must sum to more.
    """
    if not model_result.sample.classes.two_way:
        return False
    sensitivity = model_result.metric("sensitivity")
    specificity = model_result.metric("specificity")
    return (sensitivity.value or 0) >= _SCREENS and (sensitivity.low or 0) + (specificity.low or 0) > 1


def _no_more_accurate(model_result: ModelResult) -> Finding | None:
    """Return an alarm if the commonest class is as accurate as the model, unless the cut-off was tuned for a goal."""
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
    """Return a note if the AUC's interval holds 0.5."""
    interval = model_result.metric("auc").interval
    if interval is None or not interval[0] <= 0.5 <= interval[1]:
        return None
    text = Text("These rows cannot tell this score from a coin toss: the AUC's interval holds 0.5.")
    return Finding("no_better_than_chance", Severity.NOTE, text)


def _at_a_default(model_result: ModelResult) -> Finding | None:
    """Return a note that blames the score if its AUC may be chance, and else the cut-off if accuracy is poor."""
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
    """Return an alarm unless the model costs less than any fixed answer. A tuned cut-off's cost is cross-validated."""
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
    """Return an alarm if even the cheapest of all cut-offs costs no less than the cheapest fixed answer."""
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
