"""What to say when the other tabs judge the tree by a cut-off or by least cost, and not by its leaves."""

from engine.evaluation.outcome import Outcome
from engine.evaluation.result import Evaluation
from engine.evaluation.wording import describe_rule
from engine.findings import Finding, Remedy, Severity
from engine.settings import Decision
from engine.text import Text


def overruled(evaluation: Evaluation | None) -> Outcome | None:
    """The tree's outcome, if its leaves do not decide it."""
    outcomes = evaluation.outcomes if evaluation else ()
    return next((outcome for outcome in outcomes if outcome.model.is_tree and outcome.rule.by != "answers"), None)


def scores_warning(outcome: Outcome) -> Finding:
    text = Text("This tab shows the leaves' answers. The other tabs decide by {rule}.", rule=describe_rule(outcome))
    return _with_way_back(text, outcome)


def predictions_warning(outcome: Outcome) -> Finding:
    text = Text("These answers come from the leaves, not from {rule}.", rule=describe_rule(outcome))
    return _with_way_back(text, outcome)


def _with_way_back(text: Text, outcome: Outcome) -> Finding:
    name = outcome.name
    remedy = Remedy(Text("Use the leaves"), lambda settings: settings.deciding(name, Decision()))
    return Finding("leaves_do_not_decide", Severity.WARNING, text, remedy)
