"""The table's rows are given with their outcomes: cell by cell for the window, and in batches for export.

    Line  Outcome     Answer  | the file's own columns...
    2     wrong (FN)  healthy | sick, 0.31

An answer is the class that the model gave. `RowOutcomes` holds a class code for every row of the table: the `truth`,
the model's answer (`decided`) and, in a comparison, a second model's (`rival`). An unused row has the code LEFT_OUT.
The module also lists the points of the ROC curve, which are exported in batches likewise.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from engine.base.array_types import Ints
from engine.base.number_format import Number, decimal_mark
from engine.base.text import Joined, Plural, Text
from engine.data.arrays import as_batch, from_numpy, from_texts, text_scalar
from engine.data.preparing import Prepared
from engine.data.preparing.conditions import rows_failing
from engine.data.scale import Scale
from engine.data.table import Column, Table
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.model_result import ModelResult
from engine.evaluation.result import Evaluation
from engine.evaluation.row_outcomes import LEFT_OUT, RowFilter, RowOutcomes, row_outcomes
from engine.features.blocks import Cell, Listing
from engine.features.overview.matrix import TAGS

_BATCH = 100_000  # rows exported at a time
_FRACTION = re.compile(r"-?\d+\.\d+(e[-+]?\d+)?")
_LINE = Text("Line")


@dataclass(frozen=True, eq=False)
class RowsView:
    """A view picks rows of the table and copies nothing: each cell is fetched when it is asked for."""

    table: Table
    evaluation: Evaluation | None = None
    outcomes: RowOutcomes | None = None
    rivals: tuple[str, ...] = ()  # two models, when these are the rows on which they disagree
    cases: int | None = None  # that these rows stand for, where they have counts

    @classmethod
    def of(cls, evaluation: Evaluation, wanted: RowFilter) -> "RowsView":
        """Return the rows that a filter picks, with the shown model's answers."""
        assert evaluation.cases
        outcomes = row_outcomes(evaluation, wanted)
        rivals = () if outcomes.rival is None else wanted.names
        return cls(evaluation.cases.table, evaluation, outcomes, rivals, outcomes.cases)

    @property
    def size(self) -> Text:
        """Say how many rows there are and, where they have counts, how many cases."""
        rows = Plural("{n} row", "{n} rows", len(self.picked))
        return Joined(rows, None if self.cases is None else Plural("{n} case", "{n} cases", self.cases), between=", ")

    @property
    def picked(self) -> range | Ints:
        """Return the places in the table of the rows on show."""
        return self.outcomes.picked if self.outcomes else range(len(self.table))

    @property
    def leading(self) -> tuple[Text, ...]:
        """Return the titles of Gabarito's own columns, which stand before the file's."""
        answers = [Text("Answer of {model:q}", model=name) for name in self.rivals] or [Text("Answer")]
        return (_LINE, Text("Outcome"), *answers) if self.evaluation else (_LINE,)

    def cell(self, place: int, column: int) -> Cell:
        """Return one cell, by its place among the rows on show."""
        row = int(self.picked[place])
        if column >= len(self.leading):
            return _as_shown(self.table.columns[column - len(self.leading)], row)
        if column == 0:
            return Number(int(self.table.lines[row]), "plain")
        assert self.evaluation and self.outcomes
        if column == 1:
            return self._outcome(row)
        answer = int(self._answers[column - 2][row])
        return "" if answer == LEFT_OUT else self.evaluation.classes.names[answer]

    def is_wrong(self, place: int) -> bool:
        """Tell whether a row is marked as a mistake."""
        row = self.picked[place]
        return bool(self.outcomes and not self.rivals and self.outcomes.truth[row] != self.outcomes.decided[row])

    def is_left_out(self, place: int) -> bool:
        """Tell whether a row was left out of the evaluation."""
        return bool(self.outcomes and self.outcomes.truth[self.picked[place]] == LEFT_OUT)

    def listing(self) -> Listing:
        """Return the rows on show as a table for a file or the clipboard."""
        header: tuple[Cell, ...] = (*self.leading, *self.table.names)
        title = Text("Rows and their outcomes")
        return Listing("rows", title, header, len(self.picked), self._batches, self.table)

    @property
    def _answers(self) -> list[Ints]:
        assert self.outcomes
        return [answers for answers in (self.outcomes.decided, self.outcomes.rival) if answers is not None]

    def _outcome(self, row: int) -> Text:
        """Say which rival is right, why the row was left out, or whether it is right: of two classes, as TP, FN..."""
        assert self.evaluation and self.evaluation.cases and self.outcomes
        true = int(self.outcomes.truth[row])
        decided = int(self.outcomes.decided[row])
        if self.rivals:
            right = [name for name, answers in zip(self.rivals, self._answers, strict=True) if answers[row] == true]
            return Text("{model:q} is right", model=right[0]) if right else Text("neither is right")
        if true == LEFT_OUT:
            return Text("left out: {reason}", reason=self.evaluation.cases.left_out.reason(row))
        verdict = Text("right") if true == decided else Text("wrong")
        if len(self.evaluation.classes.names) > 2:
            return verdict
        return Text("{verdict} ({tag})", verdict=verdict, tag=TAGS[true][decided])

    def _batches(self) -> Iterator[pa.Table]:
        for start in range(0, len(self.picked), _BATCH):
            rows = np.asarray(self.picked[start : start + _BATCH])
            span = slice(int(rows[0]), int(rows[-1]) + 1)
            taken = [column.cells[span].take(from_numpy(rows - span.start)) for column in self.table.columns]
            file_columns = [cells.cast(pa.string()) if pa.types.is_dictionary(cells.type) else cells for cells in taken]
            yield as_batch([self.table.lines_of(rows), *self._outcome_columns(rows), *file_columns])

    def _outcome_columns(self, rows: Ints) -> list[object]:
        """Return the outcome column and each model's answer column for some rows, as Arrow arrays of text."""
        if not (self.evaluation and self.outcomes):
            return []
        names = self.evaluation.classes.names
        true = self.outcomes.truth[rows]
        answers = [answers[rows] for answers in self._answers]
        # Wording an outcome is slow, so it is done once for each combination of truth and answers, packed in one key.
        # A row left out has a reason of its own, and so gets a negative key that no other row has.
        keys = (true.astype(np.int64) * len(names) + answers[0]) * len(names) + answers[-1]
        keys = np.where(true == LEFT_OUT, -1 - rows, keys)
        _, first_with_key, key_of_row = np.unique(keys, return_index=True, return_inverse=True)
        outcome_of_key = from_texts([str(self._outcome(int(rows[at]))) for at in first_with_key])
        columns: list[object] = [outcome_of_key.take(from_numpy(key_of_row))]
        names_then_blank = from_texts([*names, ""])
        for decided in answers:
            name_places = np.where(decided == LEFT_OUT, len(names), decided.astype(np.int64))
            columns.append(names_then_blank.take(from_numpy(name_places)))
        return columns


def filtered_rows(prepared: Prepared) -> RowsView:
    """Return the rows that fail the user's row filter, each with its reason."""
    rows, places, reasons = rows_failing(prepared.combined, prepared.preparation, prepared.orders)
    table = prepared.combined.take(rows)
    cells = pa.DictionaryArray.from_arrays(from_numpy(places), from_texts([str(reason) for reason in reasons]))
    why = Column(str(Text("Left out because")), pa.chunked_array([cells]))
    return RowsView(replace(table, columns=(why, *table.columns)))


def _as_shown(column: Column, row: int) -> str:
    """Text stays as it was typed, and a workbook's number takes the language's decimal mark.

    A number that Gabarito computed, such as a tree's probability, is rounded. Exported rows keep every digit.
    """
    value = column.cells[row].as_py()
    if isinstance(value, float) and math.isfinite(value):
        return str(Number(value, "ratio" if abs(value) <= 1 else "amount"))
    text = column.text(row)
    return text.replace(".", decimal_mark()) if column.has_decimal_point and _FRACTION.fullmatch(text) else text


def roc_listing(model_result: ModelResult) -> Listing | None:
    """List every point of the ROC curve, or of each class's curve.

    A sweep holds the true and false positives at each cut-off (step), where step 0 flags no one. A score has a `scale`
    if the file gives it as grades ("mild") or limits ("<5"), and a last column then gives the cut-off in those words.
    """
    model = model_result.model
    names = model_result.matrix.names
    sweeps = {model_result.one_vs_rest.place: model.sweep} if model.sweep else model.class_sweeps
    curves = {names[place]: sweep for place, sweep in sweeps.items() if sweep.has_both_classes}
    if not curves:
        return None
    scale = model.sweep and model.sweep.scale

    def batches() -> Iterator[pa.Table]:
        for name, sweep in curves.items():
            for start in range(0, sweep.last_step + 1, _BATCH):
                steps = np.arange(start, min(start + _BATCH, sweep.last_step + 1))
                cutoffs = np.where(steps == 0, np.nan, sweep.cutoffs(np.maximum(steps, 1)))
                yield as_batch(
                    [
                        pa.repeat(text_scalar(name), len(steps)),
                        cutoffs,
                        *sweep.roc(steps),
                        sweep.tp[steps],
                        sweep.fp[steps],
                        *([_as_written(scale, sweep, steps)] if scale else []),
                    ]
                )

    header = (
        Text("Looking for"),
        Text("Cut-off"),
        Text("False positive rate"),
        Text("Sensitivity"),
        Text("TP"),
        Text("FP"),
        *([Text("In the file")] if scale else []),
    )
    length = sum(sweep.last_step + 1 for sweep in curves.values())
    return Listing("roc_points", Text("ROC points"), header, length, batches, counts_only=True)


def _as_written(scale: Scale, sweep: Sweep, steps: Ints) -> pa.Array:
    """Return the grade or the limit that each step's cut-off stands for."""
    cutoffs = sweep.cutoffs(np.maximum(steps, 1))
    words = np.full(len(steps), "", object)
    for value in (*(number for number, _ in scale.grades), *(limit.value for limit in scale.limits)):
        words[(cutoffs == value) & (steps > 0)] = str(scale.words(value))
    return pa.array(words, pa.string())
