"""This makes the classes on a drawn tree's leaves agree with the confusion matrix and the other results.

By default a leaf answers its likeliest or cheapest class. If the user sets a cut-off, a leaf answers the positive class
when its probability reaches that cut-off. The tree is the first model of the evaluation, whose `rule` says which holds.
"""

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
    """Return the positive class's index among the tree's classes, and the cut-off. Either may be None.

    A rule that flags no one is given as an infinite cut-off.
    """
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
    # A cut-off that was tuned in validation has its own value in each fold.
    learnt = analysis.evaluation.model_results[0].rule.learnt if analysis.evaluation else None
    return analysis.tree.deciding(*decision_of(analysis), learnt.by_fold if learnt else None)


def cutoff_note(model_result: ModelResult) -> Finding:
    """Tell the user that the leaves follow a cut-off, and offer to drop it."""
    text = Text("The leaves answer as the other tabs decide: by {rule}.", rule=describe_rule(model_result))
    identity = model_result.identity
    remedy = Remedy(Text("Drop the cut-off"), lambda settings: settings.deciding(identity, Decision()))
    return Finding("leaves_follow_cutoff", Severity.NOTE, text, remedy)
