"""Notes and summaries that were typed below a table are found here, so that they are not read as its rows.

The last rows are judged against a `sample` of the first ones, which shows what each column holds.

A cell "fits" its column if it is a number among numbers, or a value that the sample has. It is "foreign" if it cannot
belong there. The "tail" is the table's last rows. Empty lines are not rows, and show only as gaps in `Row.line`.
`Row.filled` holds the positions of the cells that are not blank.
"""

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

# A remark reads like "Source: ...", "# ..." or "* ...", or is the fence of a block of code.
_REMARK = re.compile(r".*:(?:\s|$)|[#*] |```")

_METRIC = re.compile(
    r"(?:accura|acurac|exactitud|sensi[bt]i|e?specifici|precis|recall|revoca|kappa|error rate|taxa de erro)\w*"
    r"|auc|f1(?:.score)?|[tfv][pn]|ppv|npv|vp[pn]|mcc|n",
    re.IGNORECASE,
)


def reads_like_a_remark(cell: str) -> bool:
    """Return whether a cell starts as a note does, such as "Source: ..."."""
    return _REMARK.match(cell.strip()) is not None


def count_notes(table: Table, sample: Sequence[Row]) -> int:
    """Count the last rows that are remarks rather than rows.

    Going up from the end, it stops at the first row that could be data: an empty row, a row of totals, a row with a
    cell that fits (unless it is a remark with a foreign cell), or a row with neither a foreign cell nor a lone text.

    The notes start at the highest row passed that is plainly one: it follows an empty line, or is a remark that leaves
    cells empty, a lone phrase or the fence of a block of code.
    """
    tail = rows_of(table, max(0, len(table) - TAIL_ROWS), len(table))
    profile = _profile_above(tail, sample)
    start = len(tail)
    for index in range(len(tail) - 1, 0, -1):
        row = tail[index]
        if not row.filled:
            break
        first_cell = row.cells[row.filled[0]].strip()
        if names_a_summary(first_cell):
            break
        if not _REMARK.match(first_cell) and any(column.fits(cell) for cell, column in profile.beside(row)):
            break
        has_foreign_cell = any(_is_foreign(cell, column) for cell, column in profile.beside(row))
        is_remark = has_foreign_cell and bool(_REMARK.match(first_cell))
        is_short = any(len(other.filled) > len(row.filled) for other in tail)
        is_lone_text = is_short and len(row.filled) == 1 and (has_letter(first_cell) or is_remark)
        has_fitting_cell = profile.fitting(row) > 0
        if (has_fitting_cell and not is_remark) or not (has_foreign_cell or is_lone_text):
            break
        follows_a_gap = row.line > tail[index - 1].line + 1
        if follows_a_gap or (is_short and is_remark) or (is_lone_text and " " in first_cell) or first_cell == "```":
            start = index
    return len(tail) - start


def count_summary_rows(table: Table, sample: Sequence[Row]) -> int:
    """Count the last rows that stand below an empty line and hold a confusion matrix or a list of metrics."""
    if isinstance(table.lines, range):  # no line was passed over
        return 0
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
    if len(words) != 1 or len(row.filled) < 2:
        return False
    return _METRIC.fullmatch(fold_text(words[0]).strip(" :")) is not None


def _profile_above(tail: Sequence[Row], sample: Sequence[Row]) -> TableProfile:
    """Profile the rows above the middle of the tail.

    In a short table the first rows are also the last, and the notes must not vouch for themselves.
    """
    return TableProfile([row for row in sample if row.line <= tail[(len(tail) - 1) // 2].line])


def _is_foreign(cell: str, profiled: ColumnProfile) -> bool:
    """Return whether a cell cannot belong to its column. A new label can, since a class may first appear last.

    A cell that does not fit is foreign if the column holds measurements, if it is more than two words longer than any
    of the column's values, or if it reads like a remark and none of them does.
    """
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
