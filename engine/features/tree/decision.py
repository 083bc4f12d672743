"""A tree is shown as the rest of the analysis decides with it: by its leaves, or by the cut-off in force."""

import math

from engine.analysis import Analysis
from engine.base.findings import Finding, Remedy, Severity
from engine.base.text import Text
from engine.data.labels import LabelFinder
from engine.evaluation.model_result import ModelResult
from engine.evaluation.wording import describe_rule
from engine.models.tree.fitted import FittedTree
from engine.settings import Decision


def decision_of(analysis: Analysis) -> tuple[int | None, float | None]:
    """Return the positive class among the tree's, and any cut-off. With none, each leaf decides for itself."""
    fitted = analysis.tree
    evaluation = analysis.evaluation
    if fitted is None or evaluation is None or evaluation.positive is None:
        return None, None
    positive = LabelFinder(fitted.tree.classes, fitted.data.setup.labels)(evaluation.positive)
    rule = evaluation.model_results[0].rule
    if rule.by != "cutoff":
        return positive, None
    return positive, math.inf if rule.cutoff is None else rule.cutoff


def decided(analysis: Analysis) -> FittedTree:
    """Return the analysis's tree with its leaves answering by the decision in force."""
    assert analysis.tree
    learnt = analysis.evaluation.model_results[0].rule.learnt if analysis.evaluation else None
    return analysis.tree.deciding(*decision_of(analysis), learnt.by_fold if learnt else None)


def cutoff_note(model_result: ModelResult) -> Finding:
    """Tell the user that the leaves follow a cut-off, and offer to drop it."""
    text = Text("The leaves answer as the other tabs decide: by {rule}.", rule=describe_rule(model_result))
    identity = model_result.identity
    remedy = Remedy(Text("Drop the cut-off"), lambda settings: settings.deciding(identity, Decision()))
    return Finding("leaves_follow_cutoff", Severity.NOTE, text, remedy)
