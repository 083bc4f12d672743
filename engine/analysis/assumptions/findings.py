"""These findings say what was assumed about the rows, and which rows are still pooled though they should not be."""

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
    for made in settings.setup.assumed:
        if not is_in_force(made, settings):
            continue
        if made.kind == "subject":
            text = Text(
                "Some rows share a value of {column:q}, so it is taken as the subject. "
                "Intervals and tests allow for several rows from one subject.",
                column=made.column,
            )
            label = Text("Take every row as independent")
        elif made.kind == "test_rows":
            text = Text(
                "Rows with {training:q} in {column:q} are left out: a model does better on the rows that it "
                "was trained or tuned on.",
                column=made.column,
                training=made.left_out,
            )
            label = Text("Judge them too")
        else:
            text = Text(
                "Column {column:q} names several models. They are compared, with their rows paired by {id:q}.",
                column=made.column,
                id=made.id,
            )
            label = Text("Pool their rows")
        code: FindingCode = "subjects_repeat" if made.kind == "subject" else "rows_mixed"
        yield Finding(code, Severity.NOTE, text, Remedy(label, partial(undoing, made)))


def pooling_warnings(table: Table, settings: Settings) -> Iterator[Finding]:
    """Yield a warning for each kind of rows that is still pooled, with the click that sets them apart."""
    for found in mixed_rows(table, judged_setup(settings), settings.groupings):
        if isinstance(found, StackedModels):
            text = Text(
                "Column {column:q} names several models ({names:q}), whose rows are pooled here as if they were one "
                "model's.",
                column=found.column,
                names=found.models,
            )
            answer = ways_to_unpool(found)[0]
            remedy = Remedy(answer.label, answer.does)
        elif is_tested_by(found, settings):
            text = Text(
                "Column {column:q} marks training rows and test rows, so the model learns from the first and is "
                "tested on the second.",
                column=found.column,
            )
            yield Finding(
                "rows_mixed", Severity.NOTE, text, Remedy(Text("Cross-validate on all rows"), _cross_validating)
            )
            continue
        elif settings.learning and not settings.setup.models:
            text = Text(
                "Column {column:q} marks training rows ({training:q}) and test rows ({test:q}). The model learns from "
                "both, so those test rows are no longer new to it.",
                column=found.column,
                training=found.training,
                test=found.held_out,
            )
            remedy = Remedy(Text("Test on those rows"), partial(testing_on, held_out_conditions(found)))
        else:
            text = Text(
                "Column {column:q} shows training rows ({training:q}) pooled with test rows ({test:q}). "
                "A model does better on the rows that it learned from, so these numbers are optimistic.",
                column=found.column,
                training=found.training,
                test=found.held_out,
            )
            remedy = Remedy(Text("Leave out the training rows"), partial(assuming, assumption_about(found)))
        yield Finding("rows_mixed", Severity.WARNING, text, remedy)


def _cross_validating(settings: Settings) -> Settings:
    return settings.with_learning(settings.learning and settings.learning.validating_by("cv"))
