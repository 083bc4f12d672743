"""Find the rows at the end of a table that sum up the others, so that they are not counted as cases.

    id      actual   amount
    1       yes      10
    2       no       30
    Total            40

A candidate holds one word such as "Total" or "Mean", and otherwise only numbers and empty cells. It is then tested
against a `TableProfile`, which says whether each column holds numbers, repeated labels (is categorical) or neither.
"""

import re
from collections.abc import Mapping
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.data.layout.column_profile import MOST_PROFILED_COLUMNS, PROFILED_ROWS, TableProfile
from engine.data.layout.raw_rows import Row
from engine.data.missing import is_missing
from engine.data.notation import looks_like_number
from engine.data.numbers import read_numbers
from engine.data.table import Table, name_key

TAIL_ROWS = 60  # totals and notes are looked for among this many last rows
_MANY_ROWS = 20  # past so many, a class is unlikely to show up only in the very last row
_FEWEST_IDS = 5  # different values, for a column whose words seldom repeat to be one of ids
_MOST_NUMBERS_CHECKED = 3
_SUMMARY = re.compile(
    r"(?:(?:grand |sub-?)?(?:totals?|totais|totales)(?: geral| gerais| general)?|sum|soma|suma|somatório"
    r"|mean|average|m[ée]dia|promedio)\s*(?::|\(.*\))?|total:? .*\d.*"
)
_SUMMARY_STEMS = ("tota", "sum", "soma", "mean", "average", "medi", "médi")  # each of those words holds one


def names_a_summary(cell: str) -> bool:
    """Return whether a cell is a word such as "Total" or "Mean"."""
    return _SUMMARY.fullmatch(name_key(cell)) is not None


def mentions_a_summary(lines: str) -> bool:
    """Return quickly whether such a word may be in some lines of text. If not, none of them is a row of totals."""
    folded = name_key(lines)
    return any(stem in folded for stem in _SUMMARY_STEMS)


def find_totals(table: Table) -> tuple[int, ...]:
    """Return the positions of the rows near the end that sum up the others."""
    start = max(1, len(table) - TAIL_ROWS)
    tail = enumerate(rows_of(table, start, len(table)), start)
    candidates = {index: row for index, row in tail if _summary_column(row) is not None}
    if not candidates:
        return ()
    profile = TableProfile(
        [row for index, row in enumerate(rows_of(table, 0, PROFILED_ROWS)) if index not in candidates]
    )
    return tuple(index for index in candidates if _sums_up(table, index, candidates, profile))


def _summary_column(row: Row) -> int | None:
    """Return the column in which a row says "Total", if it holds nothing else but numbers."""
    cells = (cell.strip(" -–—") for cell in row.cells)
    places = (index for index, cell in enumerate(cells) if not is_missing(cell) and not looks_like_number(cell))
    words = list(islice(places, 2))
    return words[0] if len(words) == 1 and names_a_summary(row.cells[words[0]]) else None


def _sums_up(table: Table, index: int, candidates: Mapping[int, Row], profile: TableProfile) -> bool:
    """Return whether the candidate at `index` is a row of totals. `candidates` is keyed by row position.

    "Total" may also be a class, as in a total or a partial loss. The first of these rules that applies decides:

    1. Yes, if the word stands in a column of numbers or is "Subtotal".
    2. No, if the word heads another column or recurs in its own.
    3. Yes, if the row lacks the labels that other rows have, stands among ids, ends a long table or has no numbers.
    4. Otherwise one of its first numbers must be the sum, the mean or the count of those above.
    """
    row = candidates[index]
    position = _summary_column(row) or 0
    word = row.cells[position].strip()
    if profile.columns[position].is_numeric or word.casefold().startswith("sub"):
        return True
    heads_a_column = table.find(word) not in (None, table.columns[position])  # as in a cost matrix
    if heads_a_column or _recurs(table, position, word, candidates):
        return False
    others = (pair for place, pair in enumerate(zip(row.cells, profile.columns, strict=True)) if place != position)
    lacks_labels = any(column.is_categorical and not column.has(cell) for cell, column in others)
    among_identifiers = (
        not profile.columns[position].is_categorical and len(profile.columns[position].values) >= _FEWEST_IDS
    )
    ends_a_long_table = index >= _MANY_ROWS and all(later in candidates for later in range(index, len(table)))
    numbers = [place for place in row.filled if looks_like_number(row.cells[place])]
    if lacks_labels or among_identifiers or ends_a_long_table or not numbers:
        return True
    return any(_adds_up(table, column, index, min(candidates)) for column in numbers[:_MOST_NUMBERS_CHECKED])


def _recurs(table: Table, index: int, word: str, candidates: Mapping[int, Row]) -> bool:
    """Return whether the word comes more than once in its column, as a class would."""
    if sum(name_key(row.cells[index]) == name_key(word) for row in candidates.values()) > 1:
        return True
    cells = table.columns[index].cells.cast(pa.string())
    same = pc.match_substring_regex(cells, rf"^\s*{re.escape(word)}\s*$", ignore_case=True)
    return bool(pc.sum(same).as_py() > 1)


def _adds_up(table: Table, column: int, index: int, rows_above: int) -> bool:
    """Return whether a row's number is the sum, the mean or the count of those in the first `rows_above` rows."""
    values = read_numbers(table, table.columns[column]).values
    above = values[:rows_above][np.isfinite(values[:rows_above])]
    with np.errstate(all="ignore"):
        summaries = [above.sum(), above.mean(), len(above)] if len(above) > 1 else []
        return bool(np.isclose(summaries, values[index], rtol=0.005, atol=0).any())


def rows_of(table: Table, start: int, stop: int) -> list[Row]:
    """Return some of a table's rows as cells, with only as many columns as a profile uses."""
    columns = [_texts(column.cells[start:stop]) for column in table.columns[:MOST_PROFILED_COLUMNS]]
    lines = map(int, table.lines[start:stop])
    return [Row(line, list(cells), line) for line, *cells in zip(lines, *columns, strict=True)]


def _texts(cells: pa.ChunkedArray) -> list[str]:
    """List the cells. Dictionary-encoded ones are decoded at once, which is far quicker than one by one."""
    return list((cells.cast(pa.string()) if pa.types.is_dictionary(cells.type) else cells).to_pylist())
