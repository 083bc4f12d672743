"""What the user should know about one model's numbers before trusting them."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from engine.data.predictions import changing_model
from engine.evaluation.kept_cutoff import kept_cutoff
from engine.evaluation.model_result import ModelResult
from engine.evaluation.risks.verdict import miscalibrated
from engine.evaluation.uncertainty.interval_warnings import why_unreliable
from engine.evaluation.wording import describe_goal
from engine.findings import Finding, Remedy, Severity
from engine.text import Text


def model_findings(model_result: ModelResult) -> Iterator[Finding]:
    model, rule = model_result.model, model_result.rule
    found = [
        *(model.predictions.findings if model.predictions else ()),
        _reversed(model_result),
        miscalibrated(model_result),
        kept_cutoff(model_result),
        _right_costs_more(model_result),
        _no_cheaper(model_result) if model_result.matrix.has_own_costs else _no_more_accurate(model_result),
    ]
    if rule.unmet:
        text = Text(
            "No cut-off catches any row and meets the goal “{goal}”, so the decision is back at its default.",
            goal=describe_goal(rule.unmet),
        )
        found.append(Finding("goal_unmet", Severity.WARNING, text, Remedy(Text("Change the goal"), "cutoff")))
    if rule.goal:
        text = Text("The cut-off was chosen on these same rows, so its numbers are optimistic.")
        found.append(Finding("cutoff_tuned", Severity.NOTE, text, Remedy(Text("See by how much"), "cutoff")))
    if reason := why_unreliable(model_result):
        text = Text("Take the 95% intervals as rough: {reason}.", reason=reason)
        found.append(Finding("interval_unreliable", Severity.NOTE, text))

    for finding in filter(None, found):
        if len(model_result.sample.models) == 1:
            yield finding
        else:
            named = Text("{model:q}: {finding}", model=model_result.name, finding=finding.text)
            yield Finding(finding.code, finding.severity, named, finding.remedy)


def _no_more_accurate(model_result: ModelResult) -> Finding | None:
    matrix = model_result.matrix
    commonest = int(np.argmax(matrix.true_totals))
    if matrix.right > matrix.true_totals[commonest]:
        return None
    text = Text(
        "An accuracy of {accuracy:percent} is no achievement here: always answering {label:q} gives {share:percent}.",
        accuracy=matrix.right / matrix.cases,
        label=matrix.names[commonest],
        share=matrix.true_totals[commonest] / matrix.cases,
    )
    return Finding("no_better_than_majority", Severity.ALARM, text)


def _no_cheaper(model_result: ModelResult) -> Finding | None:
    matrix = model_result.matrix
    cheapest = int(np.argmin(matrix.fixed_answer_costs))
    fixed = matrix.fixed_answer_costs[cheapest]
    if matrix.total_cost < fixed - 1e-12 * abs(fixed):
        return None
    text = Text(
        "The model saves nothing: it costs {cost}, and always answering {label:q} costs {fixed}.",
        cost=matrix.total_cost,
        label=matrix.names[cheapest],
        fixed=fixed,
    )
    return Finding("no_better_than_majority", Severity.ALARM, text)


def _right_costs_more(model_result: ModelResult) -> Finding | None:
    """Most likely a cost typed into the wrong cell."""
    matrix = model_result.matrix
    odd = np.flatnonzero((matrix.costs.diagonal() > matrix.costs.min(axis=1)) & matrix.margins.occurs)
    if not len(odd):
        return None
    text = Text(
        "A right answer for {label:q} costs more than a wrong one. Check that each cost is in its cell.",
        label=matrix.names[odd[0]],
    )
    return Finding("right_costs_more", Severity.ALARM, text)


def _reversed(model_result: ModelResult) -> Finding | None:
    model = model_result.model
    auc = model_result.metric("auc" if model.ranking else "auc_ovr_macro").value
    if model.is_tree or model.predictions is None or auc is None or auc >= 0.5:
        return None
    columns = model.predictions.columns
    text = Text(
        "The score seems to run the other way, or to belong to another class: "
        "its AUC is {auc:ratio}, worse than a coin toss.",
        auc=auc,
    )
    flip = partial(changing_model, columns, lower_is_positive=not columns.lower_is_positive)
    return Finding("score_reversed", Severity.ALARM, text, Remedy(Text("Reverse the score"), flip))
