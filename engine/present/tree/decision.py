"""What to say when the other tabs judge the tree by a cut-off or by least cost, and not by its leaves."""

from engine.evaluation.model_result import ModelResult
from engine.evaluation.result import Evaluation
from engine.evaluation.wording import describe_rule
from engine.findings import Finding, Remedy, Severity
from engine.settings import Decision
from engine.text import Text


def overruled(evaluation: Evaluation | None) -> ModelResult | None:
    """The tree's outcome, if its leaves do not decide it."""
    model_results = evaluation.model_results if evaluation else ()
    return next(
        (
            model_result
            for model_result in model_results
            if model_result.model.is_tree and model_result.rule.by != "answers"
        ),
        None,
    )


def scores_warning(model_result: ModelResult) -> Finding:
    text = Text(
        "This tab shows the leaves' answers. The other tabs decide by {rule}.", rule=describe_rule(model_result)
    )
    return _with_way_back(text, model_result)


def predictions_warning(model_result: ModelResult) -> Finding:
    text = Text("These answers come from the leaves, not from {rule}.", rule=describe_rule(model_result))
    return _with_way_back(text, model_result)


def _with_way_back(text: Text, model_result: ModelResult) -> Finding:
    identity = model_result.identity
    remedy = Remedy(Text("Use the leaves"), lambda settings: settings.deciding(identity, Decision()))
    return Finding("leaves_do_not_decide", Severity.WARNING, text, remedy)
