"""What the window would ask, as a refusal that names the options which answer it."""

from engine.analysis import Analysis
from engine.base.findings import Doubt, Severity
from engine.base.problems import Problem, Question
from engine.base.text import Joined, Text
from engine.evaluation.result import Evaluation
from engine.settings import Settings

# By the place in the window that a question leads to.
_HINTS = {
    "labels": Text("Use --map OLD=NEW to rename a label, or --keep-label to take a marker as a class."),
    "columns": Text("Name them with --truth, --predicted, --score and --positive."),
    "grades": Text("List them from the lowest with --grades COL=A,B,C."),
    "tree": Text("Use --predicted or --score, rank every marker with --all-markers, or run “gabarito learn”."),
}


def require_evaluation(analysis: Analysis) -> Evaluation:
    """Return the analysis's evaluation, or raise the question that it asks in place of one."""
    if question := analysis.question:
        # The cause may lie in how the file was read.
        findings = analysis.table.findings if analysis.table else ()
        warnings = [finding.text for finding in findings if finding.severity != Severity.NOTE]
        raise Problem(Joined(*warnings, question.text, _how_to_answer(question, analysis.settings)))
    assert analysis.evaluation
    return analysis.evaluation


def _how_to_answer(question: Question, settings: Settings) -> Text | None:
    if isinstance(question, Doubt):
        choices = (Joined(answer.option, answer.label, between=": ") for answer in question.answers)
        return Joined(Text("Answer with one of these options."), *choices, between="\n  ")
    if settings.truth is None and settings.setup.models:
        return Joined(_HINTS["columns"], Text("To decide new cases, give the judged file, and this one with --apply."))
    return None if settings.learning else _HINTS.get(question.place or "")
