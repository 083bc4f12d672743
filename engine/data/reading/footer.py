"""The end of a table: notes below it, and rows that sum it up."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.data.notation import looks_like_number
from engine.data.numbers import read_numbers
from engine.data.reading.grid import Row
from engine.data.reading.profile import MOST_COLUMNS, SAMPLE_ROWS, Holds, Profile, has_letter
from engine.data.table import Table, name_key
from engine.findings import Finding, Remedy, Severity
from engine.text import Text

TAIL_ROWS = 60
_SUMMARY = re.compile(
    r"(?:(?:grand |sub-?)?(?:totals?|totais|totales)(?: geral| gerais| general)?|sum|soma|suma|somatório"
    r"|mean|average|m[ée]dia|promedio)\s*(?::|\(.*\))?|total:? .*\d.*"
)
_REMARK = re.compile(r".*:(?:\s|$)|[#*] |```")


def count_notes(table: Table, sample: Sequence[Row]) -> int:
    """How many of the last rows are remarks rather than rows."""
    tail = _rows(table, max(0, len(table) - TAIL_ROWS), len(table))
    filled = [len(row.filled) for row in tail]
    profile = _profile_above(tail, sample)
    start = len(tail)
    for at in range(len(tail) - 1, 0, -1):
        row = tail[at]
        if not row.filled:
            break
        first = row.cells[row.filled[0]].strip()
        if _SUMMARY.fullmatch(name_key(first)) and filled[at] > 1:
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


def _profile_above(tail: Sequence[Row], sample: Sequence[Row]) -> Profile:
    """In a short table the first rows are also the last, and the notes must not vouch for themselves."""
    return Profile([row for row in sample if row.line <= tail[(len(tail) - 1) // 2].line])


def _is_foreign(cell: str, holds: Holds) -> bool:
    """A new label is not: a class may first appear in the last rows."""
    if holds.fits(cell):
        return False
    if holds.numbers:
        return True
    longest = max((len(value.split()) for value in holds.values), default=0)
    remarks = any(_REMARK.match(value) for value in holds.values)
    return len(cell.split()) > longest + 2 or (bool(_REMARK.match(cell)) and not remarks)


def notes_finding(line: int) -> Finding:
    text = Text("The text from line {line:plain} on is not part of the table, and was not read.", line=line)
    return Finding("notes_below", Severity.NOTE, text, Remedy(Text("See how it was read"), "reading"))


def find_totals(table: Table) -> tuple[int, ...]:
    start = max(0, len(table) - TAIL_ROWS)
    named = {
        start + at: row
        for at, row in enumerate(_rows(table, start, len(table)))
        if start + at and _summary_column(row) is not None
    }
    if not named:
        return ()
    first_rows = _rows(table, 0, min(len(table), SAMPLE_ROWS))
    profile = Profile([row for at, row in enumerate(first_rows) if at not in named])
    return tuple(at for at, row in named.items() if _sums_up(table, at, row, profile))


def _summary_column(row: Row) -> int | None:
    """Where the row says "Total", if it holds nothing else but numbers."""
    words = [at for at in row.filled if row.cells[at].strip(" -–—") and not looks_like_number(row.cells[at])]
    return words[0] if len(words) == 1 and _SUMMARY.fullmatch(name_key(row.cells[words[0]])) else None


def _sums_up(table: Table, index: int, row: Row, profile: Profile) -> bool:
    """Total may also be a class, as in a total or a partial loss."""
    at = _summary_column(row) or 0
    word = row.cells[at].strip()
    if profile.columns[at].numbers:
        return True
    if table.find(word) not in (None, table.columns[at]):
        return False  # a class of a cost matrix
    same = pc.match_substring_regex(
        table.columns[at].cells.cast(pa.string()), rf"^\s*{re.escape(word)}\s*$", ignore_case=True
    )
    lacks_labels = any(
        holds.labels and not holds.has(cell) and place != at
        for place, (cell, holds) in enumerate(zip(row.cells, profile.columns, strict=True))
    )
    if pc.sum(same).as_py() > 1:
        return lacks_labels and word.casefold().startswith("sub")
    numbers = [place for place in row.filled if looks_like_number(row.cells[place])]
    is_identifier = not profile.columns[at].labels and index >= 5
    return lacks_labels or is_identifier or not numbers or any(_adds_up(table, n, index) for n in numbers)


def _adds_up(table: Table, column: int, index: int) -> bool:
    values = read_numbers(table, table.columns[column]).values
    above = values[:index][np.isfinite(values[:index])]
    with np.errstate(all="ignore"):
        summaries = [above.sum(), above.mean(), len(above)] if len(above) > 1 else []
        return bool(np.isclose(summaries, values[index], rtol=0.005, atol=0).any())


def _rows(table: Table, start: int, stop: int) -> list[Row]:
    columns = [column.cells[start:stop].to_pylist() for column in table.columns[:MOST_COLUMNS]]
    lines = map(int, table.lines[start:stop])
    return [Row(line, list(cells), line) for line, *cells in zip(lines, *columns, strict=True)]
