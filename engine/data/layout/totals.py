"""Rows at the end of a table that sum up the others."""

import re
from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.data.layout.column_profile import MOST_PROFILED_COLUMNS, PROFILED_ROWS, TableProfile
from engine.data.layout.raw_rows import Row
from engine.data.missing import is_missing
from engine.data.notation import looks_like_number
from engine.data.numbers import read_numbers
from engine.data.table import Table, name_key

TAIL_ROWS = 60
_MANY_ROWS = 20  # past so many, a class is unlikely to show up only in the very last row
_SUMMARY = re.compile(
    r"(?:(?:grand |sub-?)?(?:totals?|totais|totales)(?: geral| gerais| general)?|sum|soma|suma|somatório"
    r"|mean|average|m[ée]dia|promedio)\s*(?::|\(.*\))?|total:? .*\d.*"
)


def names_a_summary(cell: str) -> bool:
    return _SUMMARY.fullmatch(name_key(cell)) is not None


def find_totals(table: Table) -> tuple[int, ...]:
    start = max(1, len(table) - TAIL_ROWS)
    tail = enumerate(rows_of(table, start, len(table)), start)
    named = {index: row for index, row in tail if _summary_column(row) is not None}
    if not named:
        return ()
    profile = TableProfile([row for index, row in enumerate(rows_of(table, 0, PROFILED_ROWS)) if index not in named])
    return tuple(index for index in named if _sums_up(table, index, named, profile))


def _summary_column(row: Row) -> int | None:
    """Where the row says "Total", if it holds nothing else but numbers."""
    cells = (cell.strip(" -–—") for cell in row.cells)
    words = [at for at, cell in enumerate(cells) if not is_missing(cell) and not looks_like_number(cell)]
    return words[0] if len(words) == 1 and names_a_summary(row.cells[words[0]]) else None


def _sums_up(table: Table, index: int, named: Mapping[int, Row], profile: TableProfile) -> bool:
    """Total may also be a class, as in a total or a partial loss."""
    row = named[index]
    at = _summary_column(row) or 0
    word = row.cells[at].strip()
    if profile.columns[at].numbers or word.casefold().startswith("sub"):
        return True
    heads_a_column = table.find(word) not in (None, table.columns[at])  # as in a cost matrix
    if heads_a_column or _recurs(table, at, word, named):
        return False
    others = (pair for place, pair in enumerate(zip(row.cells, profile.columns, strict=True)) if place != at)
    lacks_labels = any(holds.labels and not holds.has(cell) for cell, holds in others)
    among_identifiers = not profile.columns[at].labels and len(profile.columns[at].values) >= 5
    closes = index >= _MANY_ROWS and all(later in named for later in range(index, len(table)))
    numbers = [place for place in row.filled if looks_like_number(row.cells[place])]
    if lacks_labels or among_identifiers or closes or not numbers:
        return True
    return any(_adds_up(table, column, index, min(named)) for column in numbers[:3])


def _recurs(table: Table, at: int, word: str, named: Mapping[int, Row]) -> bool:
    if sum(name_key(row.cells[at]) == name_key(word) for row in named.values()) > 1:
        return True
    cells = table.columns[at].cells.cast(pa.string())
    same = pc.match_substring_regex(cells, rf"^\s*{re.escape(word)}\s*$", ignore_case=True)
    return bool(pc.sum(same).as_py() > 1)


def _adds_up(table: Table, column: int, index: int, rows_above: int) -> bool:
    values = read_numbers(table, table.columns[column]).values
    above = values[:rows_above][np.isfinite(values[:rows_above])]
    with np.errstate(all="ignore"):
        summaries = [above.sum(), above.mean(), len(above)] if len(above) > 1 else []
        return bool(np.isclose(summaries, values[index], rtol=0.005, atol=0).any())


def rows_of(table: Table, start: int, stop: int) -> list[Row]:
    columns = [column.cells[start:stop].to_pylist() for column in table.columns[:MOST_PROFILED_COLUMNS]]
    lines = map(int, table.lines[start:stop])
    return [Row(line, list(cells), line) for line, *cells in zip(lines, *columns, strict=True)]
