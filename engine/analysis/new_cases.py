"""An analysis's file of new cases, decided by the model on show.

They are decided only when something asks, so that a file which no longer fits the model never blocks a change.

New cases are rows with no true class yet, such as this month's applicants. To decide them is to give each the answer of
the model that the user has selected, at the cut-off with which it was judged on the rows of known class.
"""

from dataclasses import replace

from engine.analysis.record import Analysis
from engine.analysis.tables import written_like
from engine.base.findings import Finding, Severity
from engine.base.problems import Problem
from engine.base.progress import Checkpoint, unwatched
from engine.base.remembered import remembered
from engine.base.text import Joined, Text
from engine.data.formats import read_table
from engine.data.missing_codes import new_codes, without_codes
from engine.data.preparing.mismatches import other_scale
from engine.data.source import Source
from engine.data.table import Table
from engine.evaluation.model_result import ModelResult
from engine.models.decisions import Decisions
from engine.models.judged_decisions import decide_as_judged


class OnAnotherScale(Problem):
    """A column of the new cases seems to be in other units, which only the user can deny."""


class RunsBackwards(Problem):
    """The file fits, but the model's cut-off would flag the wrong end of its score."""


def with_new_cases(analysis: Analysis, source: Source | None, *, as_written: bool = False) -> Analysis:
    """Return the analysis with this file to decide, or with none. No figure depends on it."""
    settings = analysis.settings.but(new_cases=analysis.settings.new_cases.but(as_written=as_written))
    return replace(analysis, inputs=replace(analysis.inputs, new_cases=source), settings=settings)


@remembered
def decisions_of(analysis: Analysis, /, *, checkpoint: Checkpoint = unwatched) -> Decisions:
    """Decide the analysis's new cases, or raise a Problem that says why their file does not fit the model.

    The file is refused if the cut-off is on a score whose AUC is clearly below 0.5, or if a column that the model needs
    seems to be in other units. A number that looks like a code for a missing value, and that the judged rows never
    held, is taken as missing. With `as_written`, other units only bring a warning, and such numbers stay.
    """
    assert analysis.inputs.new_cases and analysis.evaluation
    if analysis.prepared is None or analysis.table is None:
        raise Problem(Text("A confusion matrix holds no model, so it cannot decide new cases."))
    table = _read(analysis.inputs.new_cases, like=analysis.prepared.files[0], checkpoint=checkpoint)
    checkpoint(Text("Deciding the new cases"))
    settings = analysis.settings
    result = analysis.evaluation.shown
    fitted_models = (analysis.fitted, *analysis.fitted.kept) if analysis.fitted else ()
    identities = [model.identity for model in analysis.evaluation.model_results]
    fitted = dict(zip(identities, fitted_models, strict=False)).get(result.identity)
    without_known_codes = without_codes(table, settings.preparation.missing_codes)
    decisions = decide_as_judged(table, without_known_codes, result, fitted, as_written=settings.new_cases.as_written)
    # `decisions.zone` is a grey zone between two cut-offs. The parents are the models that a derived one is made from.
    decided_by_cutoff = [
        model_result for model_result in (result, *result.parents) if decisions.zone or model_result.rule.by == "cutoff"
    ]
    if not fitted and (backwards := next(filter(_runs_backwards, decided_by_cutoff), None)):
        text = Text(
            "In the judged rows {score:q} runs the other way, so its cut-off would decide wrongly. "
            "Reverse the score, and apply it again.",
            score=backwards.model.score_name,
        )
        raise RunsBackwards(text)
    findings = []
    for name in decisions.answers.gaps:  # its keys are the columns that the model needs
        if doubt := _doubt_about_scale(name, analysis, without_known_codes):
            if not settings.new_cases.as_written:
                raise OnAnotherScale(Joined(doubt, Text("Bring it to the same scale, or the answers will be wrong.")))
            findings.append(Finding("files_differ", Severity.WARNING, doubt))
    codes, sentences = new_codes(without_known_codes, analysis.table, decisions.answers.gaps)
    if codes and not settings.new_cases.as_written:  # a 999 for "no score" must not approve a loan
        decisions = decide_as_judged(table, without_codes(without_known_codes, codes), result, fitted, as_written=False)
        text = Joined(*sentences, Text("It was taken as a code for a missing result."))
        findings.append(Finding("missing_code", Severity.WARNING, text))
    if result.rule.is_default and not decisions.zone:
        text = Text("Nobody has chosen this cut-off. Choose one before you act on these answers.")
        findings.append(Finding("cutoff_is_default", Severity.WARNING, text))
    return replace(decisions, findings=(*findings, *decisions.findings))


@remembered
def _read(source: Source, /, *, like: Table, checkpoint: Checkpoint) -> Table:
    return read_table(written_like(like, source), checkpoint=checkpoint)


def _runs_backwards(result: ModelResult) -> bool:
    """Tell whether the whole confidence interval of the AUC lies below 0.5."""
    interval = result.metric("auc").interval
    return interval is not None and interval[1] < 0.5


def _doubt_about_scale(name: str, analysis: Analysis, table: Table) -> Text | None:
    """Describe the two ranges if the new cases seem to have this column in other units than the judged rows."""
    assert analysis.table is not None
    if not analysis.table.find(name):
        return None
    mismatch = other_scale(0, name, analysis.table, table, analysis.settings.setup.labels)
    if mismatch is None:
        return None
    return Text(
        "In {file}, {column:q} runs from {their_lowest} to {their_highest}, but in the judged rows from {lowest} to "
        "{highest}. It seems to be on another scale.",
        file=table.name,
        column=mismatch.column,
        their_lowest=mismatch.theirs[0],
        their_highest=mismatch.theirs[1],
        lowest=mismatch.ours[0],
        highest=mismatch.ours[1],
    )
