"""Notes below a table."""

import re
from collections.abc import Sequence

from engine.base.findings import Finding, Remedy, Severity
from engine.base.text import Text
from engine.data.layout.blocks import find_matrix
from engine.data.layout.column_profile import ColumnProfile, TableProfile, has_letter
from engine.data.layout.raw_rows import Row
from engine.data.layout.totals import TAIL_ROWS, names_a_summary, rows_of
from engine.data.positive import fold_text
from engine.data.table import Table

_REMARK = re.compile(r".*:(?:\s|$)|[#*] |```")

_METRIC = re.compile(
    r"(?:accura|acurac|exactitud|sensi[bt]i|e?specifici|precis|recall|revoca|kappa|error rate|taxa de erro)\w*"
    r"|auc|f1(?:.score)?|[tfv][pn]|ppv|npv|vp[pn]|mcc|n",
    re.IGNORECASE,
)


def count_notes(table: Table, sample: Sequence[Row]) -> int:
    """Count the last rows that are remarks rather than rows."""
    tail = rows_of(table, max(0, len(table) - TAIL_ROWS), len(table))
    filled = [len(row.filled) for row in tail]
    profile = _profile_above(tail, sample)
    start = len(tail)
    for index in range(len(tail) - 1, 0, -1):
        row = tail[index]
        if not row.filled:
            break
        first = row.cells[row.filled[0]].strip()
        if names_a_summary(first):
            break
        foreign = any(_is_foreign(cell, column) for cell, column in profile.beside(row))
        remark = foreign and bool(_REMARK.match(first))
        alone = filled[index] == 1 < max(filled) and (has_letter(first) or remark)
        if (profile.fitting(row) and not remark) or not (foreign or alone):
            break
        set_apart = row.line > tail[index - 1].line + 1
        if set_apart or (filled[index] < max(filled) and remark) or (alone and " " in first) or first == "```":
            start = index
    return len(tail) - start


def count_summary_rows(table: Table, sample: Sequence[Row]) -> int:
    """Count the last rows that stand below an empty line and hold a confusion matrix or a list of metrics."""
    tail = rows_of(table, max(0, len(table) - TAIL_ROWS), len(table))
    starts = [index for index in range(1, len(tail)) if tail[index].line > tail[index - 1].line + 1]
    start = len(tail)
    for index in reversed(starts):
        block = tail[index:start]
        profile = TableProfile([row for row in sample if row.line < block[0].line])
        is_foreign = not all(_has_known_labels(row, profile) for row in block)
        if not (is_foreign and (all(map(_states_a_metric, block)) or find_matrix(block))):
            break
        start = index
    return len(tail) - start


def _has_known_labels(row: Row, profile: TableProfile) -> bool:
    """Return whether each of a row's cells under a column of labels is one of those labels."""
    return all(
        column.has(cell) for cell, column in zip(row.cells, profile.columns, strict=False) if column.is_categorical
    )


def _states_a_metric(row: Row) -> bool:
    """Return whether a row is the name of a metric with its numbers."""
    words = [cell for cell in row.cells if has_letter(cell)]
    return len(words) == 1 < len(row.filled) and _METRIC.fullmatch(fold_text(words[0]).strip(" :")) is not None


def _profile_above(tail: Sequence[Row], sample: Sequence[Row]) -> TableProfile:
    """Profile the rows above the middle of the tail.

    In a short table the first rows are also the last, and the notes must not vouch for themselves.
    """
    return TableProfile([row for row in sample if row.line <= tail[(len(tail) - 1) // 2].line])


def _is_foreign(cell: str, profiled: ColumnProfile) -> bool:
    """Return whether a cell cannot belong to its column. A new label can, since a class may first appear last."""
    if profiled.fits(cell):
        return False
    if profiled.is_measurement:
        return True
    longest = max((len(value.split()) for value in profiled.values), default=0)
    remarks = any(_REMARK.match(value) for value in profiled.values)
    return len(cell.split()) > longest + 2 or (bool(_REMARK.match(cell)) and not remarks)


def notes_finding(line: int) -> Finding:
    """Return the note that the text from this line on was not read."""
    text = Text("The text from line {line:plain} on is not part of the table, and was not read.", line=line)
    return Finding("notes_below", Severity.NOTE, text, Remedy(Text("See how it was read"), "reading"))
