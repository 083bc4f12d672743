"""The tree as the rest of the analysis decides with it: by its leaves, or by the cut-off in force."""

import math

from engine.analysis import Analysis
from engine.data.labels import LabelFinder
from engine.evaluation.model_result import ModelResult
from engine.evaluation.wording import describe_rule
from engine.findings import Finding, Remedy, Severity
from engine.models.tree.fitted import FittedTree
from engine.settings import Decision
from engine.text import Text


def decision_of(analysis: Analysis) -> tuple[int | None, float | None]:
    """The class being looked for, among the tree's, and any cut-off. The least expected cost is the leaves' own way."""
    fitted, evaluation = analysis.tree, analysis.evaluation
    if fitted is None or evaluation is None or evaluation.positive is None:
        return None, None
    positive = LabelFinder(fitted.tree.classes, fitted.data.setup.labels)(evaluation.positive)
    rule = evaluation.model_results[0].rule
    return positive, None if rule.by != "cutoff" else math.inf if rule.cutoff is None else rule.cutoff


def decided(analysis: Analysis) -> FittedTree:
    assert analysis.tree
    return analysis.tree.deciding(*decision_of(analysis))


def cutoff_note(model_result: ModelResult) -> Finding:
    text = Text("The leaves answer as the other tabs decide: by {rule}.", rule=describe_rule(model_result))
    identity = model_result.identity
    remedy = Remedy(Text("Drop the cut-off"), lambda settings: settings.deciding(identity, Decision()))
    return Finding("leaves_follow_cutoff", Severity.NOTE, text, remedy)
