"""Notes below a table."""

import re
from collections.abc import Sequence

from engine.base.findings import Finding, Remedy, Severity
from engine.base.text import Text
from engine.data.layout.blocks import find_matrix
from engine.data.layout.column_profile import ColumnProfile, TableProfile, has_letter
from engine.data.layout.raw_rows import Row
from engine.data.layout.totals import TAIL_ROWS, names_a_summary, rows_of
from engine.data.positive import plain
from engine.data.table import Table

_REMARK = re.compile(r".*:(?:\s|$)|[#*] |```")

_METRIC = re.compile(
    r"(?:accura|acurac|exactitud|sensi[bt]i|e?specifici|precis|recall|revoca|kappa|error rate|taxa de erro)\w*"
    r"|auc|f1(?:.score)?|[tfv][pn]|ppv|npv|vp[pn]|mcc|n",
    re.IGNORECASE,
)


def count_notes(table: Table, sample: Sequence[Row]) -> int:
    """How many of the last rows are remarks rather than rows."""
    tail = rows_of(table, max(0, len(table) - TAIL_ROWS), len(table))
    filled = [len(row.filled) for row in tail]
    profile = _profile_above(tail, sample)
    start = len(tail)
    for at in range(len(tail) - 1, 0, -1):
        row = tail[at]
        if not row.filled:
            break
        first = row.cells[row.filled[0]].strip()
        if names_a_summary(first):
            break
        foreign = any(_is_foreign(cell, holds) for cell, holds in profile.beside(row))
        remark = foreign and bool(_REMARK.match(first))
        alone = filled[at] == 1 < max(filled) and (has_letter(first) or remark)
        if (profile.fitting(row) and not remark) or not (foreign or alone):
            break
        set_apart = row.line > tail[at - 1].line + 1
        if set_apart or (filled[at] < max(filled) and remark) or (alone and " " in first) or first == "```":
            start = at
    return len(tail) - start


def count_summary_rows(table: Table, sample: Sequence[Row]) -> int:
    """How many of the last rows, below an empty line, hold a confusion matrix or a list of metrics."""
    tail = rows_of(table, max(0, len(table) - TAIL_ROWS), len(table))
    starts = [at for at in range(1, len(tail)) if tail[at].line > tail[at - 1].line + 1]
    start = len(tail)
    for at in reversed(starts):
        block = tail[at:start]
        profile = TableProfile([row for row in sample if row.line < block[0].line])
        is_foreign = not all(_has_known_labels(row, profile) for row in block)
        if not (is_foreign and (all(map(_states_a_metric, block)) or find_matrix(block))):
            break
        start = at
    return len(tail) - start


def _has_known_labels(row: Row, profile: TableProfile) -> bool:
    return all(holds.has(cell) for cell, holds in zip(row.cells, profile.columns, strict=False) if holds.labels)


def _states_a_metric(row: Row) -> bool:
    words = [cell for cell in row.cells if has_letter(cell)]
    return len(words) == 1 < len(row.filled) and _METRIC.fullmatch(plain(words[0]).strip(" :")) is not None


def _profile_above(tail: Sequence[Row], sample: Sequence[Row]) -> TableProfile:
    """In a short table the first rows are also the last, and the notes must not vouch for themselves."""
    return TableProfile([row for row in sample if row.line <= tail[(len(tail) - 1) // 2].line])


def _is_foreign(cell: str, holds: ColumnProfile) -> bool:
    """A new label is not: a class may first appear in the last rows."""
    if holds.fits(cell):
        return False
    if holds.measures:
        return True
    longest = max((len(value.split()) for value in holds.values), default=0)
    remarks = any(_REMARK.match(value) for value in holds.values)
    return len(cell.split()) > longest + 2 or (bool(_REMARK.match(cell)) and not remarks)


def notes_finding(line: int) -> Finding:
    text = Text("The text from line {line:plain} on is not part of the table, and was not read.", line=line)
    return Finding("notes_below", Severity.NOTE, text, Remedy(Text("See how it was read"), "reading"))
