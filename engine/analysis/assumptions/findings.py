"""These findings say what was assumed about the rows, and which rows are still pooled though they should not be.

A finding is a message shown beside the figures, and its remedy is a button that changes the settings. Gabarito may
assume that a repeated id names a subject, that rows marked as training rows are to be left out, or that a column names
several models. Rows are pooled when training and test rows, or several models' rows, are judged as one sample.
"""

from collections.abc import Iterator
from functools import partial

from engine.analysis.assumptions.doubts import ways_to_unpool
from engine.analysis.assumptions.edits import (
    assuming,
    assumption_about,
    held_out_conditions,
    is_in_force,
    is_tested_by,
    judged_setup,
    testing_on,
    undoing,
)
from engine.base.finding_codes import FindingCode
from engine.base.findings import Finding, Remedy, Severity
from engine.base.text import Text
from engine.data.preparing.mixed import StackedModels, mixed_rows
from engine.data.table import Table
from engine.settings import Settings


def assumption_notes(settings: Settings) -> Iterator[Finding]:
    """Yield a note for each assumption in force, with the click that undoes it."""
    for assumption in settings.setup.assumed:
        if not is_in_force(assumption, settings):
            continue
        if assumption.kind == "subject":
            text = Text(
                "Some rows share a value of {column:q}, so it is taken as the subject. "
                "Intervals and tests allow for several rows from one subject.",
                column=assumption.column,
            )
            label = Text("Take every row as independent")
        elif assumption.kind == "test_rows":
            text = Text(
                "Rows with {training:q} in {column:q} are left out: a model does better on the rows that it "
                "was trained or tuned on.",
                column=assumption.column,
                training=assumption.left_out,
            )
            label = Text("Judge them too")
        else:
            text = Text(
                "Column {column:q} names several models. They are compared, with their rows paired by {id:q}.",
                column=assumption.column,
                id=assumption.id,
            )
            label = Text("Pool their rows")
        code: FindingCode = "subjects_repeat" if assumption.kind == "subject" else "rows_mixed"
        yield Finding(code, Severity.NOTE, text, Remedy(label, partial(undoing, assumption)))


def pooling_warnings(table: Table, settings: Settings) -> Iterator[Finding]:
    """Yield a warning for each kind of rows that is still pooled, with the click that sets them apart.

    Where a model fitted here already follows the table's own split into training and test rows, only a note is due.
    """
    for mixture in mixed_rows(table, judged_setup(settings), settings.groupings):
        if isinstance(mixture, StackedModels):
            text = Text(
                "Column {column:q} names several models ({names:q}), whose rows are pooled here as if they were one "
                "model's.",
                column=mixture.column,
                names=mixture.models,
            )
            answer = ways_to_unpool(mixture)[0]
            remedy = Remedy(answer.label, answer.does)
        elif is_tested_by(mixture, settings):
            text = Text(
                "Column {column:q} marks training rows and test rows, so the model learns from the first and is "
                "tested on the second.",
                column=mixture.column,
            )
            yield Finding(
                "rows_mixed", Severity.NOTE, text, Remedy(Text("Cross-validate on all rows"), _cross_validating)
            )
            continue
        elif settings.learning and not settings.setup.models:
            text = Text(
                "Column {column:q} marks training rows ({training:q}) and test rows ({test:q}). The model learns from "
                "both, so those test rows are no longer new to it.",
                column=mixture.column,
                training=mixture.training,
                test=mixture.held_out,
            )
            remedy = Remedy(Text("Test on those rows"), partial(testing_on, held_out_conditions(mixture)))
        else:
            text = Text(
                "Column {column:q} shows training rows ({training:q}) pooled with test rows ({test:q}). "
                "A model does better on the rows that it learned from, so these numbers are optimistic.",
                column=mixture.column,
                training=mixture.training,
                test=mixture.held_out,
            )
            remedy = Remedy(Text("Leave out the training rows"), partial(assuming, assumption_about(mixture)))
        yield Finding("rows_mixed", Severity.WARNING, text, remedy)


def _cross_validating(settings: Settings) -> Settings:
    return settings.with_learning(settings.learning and settings.learning.validating_by("cv"))
