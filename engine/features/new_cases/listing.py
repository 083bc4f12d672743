"""The table of decisions for a file of new cases, in full for export and as a preview for the window.

Each row has the added columns (answer, score band, probability, a tree's rule, why undecided), and then the file's own.
A "place" is an index into the arrays of `Decisions`, and `answers.rows` maps it to a row of the file. An undecided row
is one that the model could not answer.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from engine.base.array_types import Ints
from engine.base.date_format import shown_date
from engine.base.number_format import Number, Style, decimal_mark
from engine.base.text import Text, withholding
from engine.data.arrays import as_batch, from_numpy, from_texts
from engine.data.table import Column, name_key
from engine.features.blocks import Cell, Grid, Listing
from engine.features.curves.names import band_name
from engine.features.new_cases.wording import outcome_names, outcome_title
from engine.models.decisions import Decisions
from engine.models.interface import UNDECIDED
from engine.models.validated_table import free_name

_DECIMAL = re.compile(r"-?\d+\.\d+")
_BATCH = 100_000
_DECIMALS = 6  # of a probability that Gabarito worked out


class _Added(NamedTuple):
    """This is one column that the decisions add to the file's."""

    title: Text
    cells: Callable[[Ints], object]  # returns the column's values at the given places
    style: Style | None = None  # how its numbers are formatted; None for text


def decisions_listing(decisions: Decisions, *, ranked: bool) -> Listing:
    """List every row with its answer, band and probability, and with the reason where it has none."""
    table = decisions.table
    added = _added_columns(decisions)

    def batches() -> Iterator[pa.Table]:
        order = decisions.order(ranked=ranked)
        # Taking from a column of many chunks would join them again for every batch.
        columns = [column.cells.cast(pa.string()).combine_chunks() for column in table.columns]
        for start in range(0, len(order), _BATCH):
            places = order[start : start + _BATCH]
            rows = from_numpy(decisions.answers.rows[places])
            yield as_batch([*(column.cells(places) for column in added), *(cells.take(rows) for cells in columns)])

    return Listing("decisions", Text("Decisions"), _header(decisions, added), len(decisions), batches, table)


def decisions_preview(decisions: Decisions, most: int, *, ranked: bool) -> Grid:
    """Return the first rows of the listing, for the window."""
    added = _added_columns(decisions)
    places = decisions.order(ranked=ranked)[:most]
    own = decisions.table.take(decisions.answers.rows[places]).columns
    batch = as_batch([column.cells(places) for column in added])

    def shown(cell: str | float | None, style: Style | None) -> Cell:
        return Number(cell, style) if style and not isinstance(cell, str) else str(cell)

    columns = [
        [shown(cell, column.style) for cell in cells.to_pylist()]
        for column, cells in zip(added, batch.columns, strict=True)
    ]
    columns += (_as_seen(column, is_of_sheet=bool(decisions.table.sheets)) for column in own)
    rows = list(map(list, zip(*columns, strict=True)))
    note = Text("The first {shown} of {all} rows", shown=most, all=len(decisions)) if len(decisions) > most else None
    return Grid("decisions", Text("Decisions"), _header(decisions, added), rows, note)


def _as_seen(column: Column, *, is_of_sheet: bool) -> list[Cell]:
    """Return a column of the user's file as they see it there.

    A text file's cells are shown as written. A sheet stores its dates and decimals in no language, so they are shown
    in the reader's.
    """
    cells: list[str] = column.cells.cast(pa.string()).to_pylist()
    if not is_of_sheet:
        return list(cells)
    mark = decimal_mark()
    return [
        cell.replace(".", mark) if column.has_decimal_point and _DECIMAL.fullmatch(cell) else shown_date(cell)
        for cell in cells
    ]


def _header(decisions: Decisions, added: Sequence[_Added]) -> tuple[str, ...]:
    """Return the columns' titles. An added column is renamed if the file already has one of its name."""
    taken = set(map(name_key, decisions.table.names))
    return (*(free_name(str(column.title), taken) for column in added), *decisions.table.names)


def _added_columns(decisions: Decisions) -> list[_Added]:
    added = [_Added(outcome_title(decisions), _coded(outcome_names(decisions), decisions.outcome))]
    if decisions.band is not None:
        added.append(_Added(Text("Band"), _coded(list(map(band_name, decisions.bands)), decisions.band)))
    if (probability := decisions.probability) is not None:
        title = Text("Probability of the answer")
        if decisions.positive is not None:
            title = Text("Probability of {label}", label=decisions.answers.classes[decisions.positive])
        # A probability that was read from the file keeps all its digits.
        judged = decisions.judged
        is_the_files = judged and not (judged.model.is_fitted or judged.parents or decisions.is_probability_of_band)
        added.append(_Added(title, (probability if is_the_files else probability.round(_DECIMALS)).take, "percent"))
    added += _explanations(decisions)
    if len(decisions.undecided):
        added.append(_Added(Text("Why undecided"), _coded(*_reasons(decisions))))
    return added


def _explanations(decisions: Decisions) -> list[_Added]:
    """Return the columns in which a tree gives the rule behind each answer. Other models have none."""
    answers = decisions.answers.origin or decisions.answers
    if answers.reached is None:
        return []
    from engine.features.tree.predictions import rules_by_node

    with withholding(withheld=False):
        numbers, conditions = rules_by_node(answers)
    reached = np.where(decisions.outcome == UNDECIDED, UNDECIDED, answers.reached)
    number = np.array([*numbers, np.nan])[reached]  # UNDECIDED is -1, so it picks the NaN
    return [_Added(Text("Rule"), number.take, "plain"), _Added(Text("Because"), _coded(conditions, reached))]


def _reasons(decisions: Decisions) -> tuple[list[Text], Ints]:
    """Return the distinct reasons for leaving a row undecided, and each row's index into them (UNDECIDED for none).

    A reason may quote the cell at fault, so one is written for each distinct cell, and not for each row.
    """
    reasons: list[Text] = []
    codes = np.full(len(decisions), UNDECIDED)
    for exclusion in decisions.undecided.exclusions:
        rows = exclusion.rows
        cells = exclusion.column.take(rows).spellings.codes if exclusion.column else np.zeros(len(rows), np.int64)
        _, firsts, places = np.unique(cells, return_index=True, return_inverse=True)
        codes[np.searchsorted(decisions.answers.rows, rows)] = len(reasons) + places
        reasons += map(exclusion.reason, rows[firsts].tolist())
    return reasons, codes


def _coded(names: Sequence[Cell], codes: Ints) -> Callable[[Ints], pa.Array]:
    """Return a function from places to text, where `codes` holds each row's index into `names`."""
    with withholding(withheld=False):  # private values are not masked, since the user's rows are beside them
        texts = from_texts([*map(str, names), ""])
    # UNDECIDED is -1, which Arrow's `take` refuses. The modulo turns it into the last text, the empty one.
    return lambda places: texts.take(from_numpy(codes[places] % len(texts)))
