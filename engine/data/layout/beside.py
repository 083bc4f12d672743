"""Remove summaries that were typed beside a sheet's rows, such as a pivot table or a list of metrics.

Left in, they would be read as more columns of data:

    actual  predicted
    yes     yes           Accuracy  0.75
    no      yes           Recall    1.00
    no      no
    yes     yes

The columns are split into blocks. The main block has the most filled rows times named columns, and each other block is
tested for being a summary. A note tells the user, who can have those cells read after all.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
import pyarrow as pa

from engine.base.array_types import Flags
from engine.base.findings import Finding, Remedy, Severity
from engine.base.text import Text
from engine.data.layout.column_profile import has_letter
from engine.data.layout.row_filter import is_blank
from engine.data.notation import looks_like_number
from engine.data.table import Column, Table
from engine.settings import Settings

_LONGEST_SUMMARY = 120  # rows


@dataclass(frozen=True)
class _Block:
    """Neighbouring columns, and which of the rows have anything in them."""

    places: list[int]
    columns: list[Column]
    filled: Flags

    @property
    def height(self) -> int:
        """The number of rows that have anything in these columns."""
        return int(self.filled.sum())

    @property
    def names(self) -> int:
        """The number of these columns that have a name."""
        return sum(bool(column.name) for column in self.columns)


def without_summaries(table: Table) -> Table:
    """Blank the columns of each summary, and drop the rows that held nothing else.

    The columns still have the file's own names, which are empty where it gives none.
    """
    if all(column.name for column in table.columns[1:]):
        return table
    blocks = _blocks(table)
    if len(blocks) < 2:
        return table
    main = max(blocks, key=lambda block: (block.height * block.names, block.height))
    summaries = [block for block in blocks if block is not main and _is_summary(block, main)]
    if not summaries:
        return table
    places = sorted(index for block in summaries for index in block.places)
    blank = Column("", pa.chunked_array([pa.repeat("", len(table))]))
    columns = tuple(blank if index in places else column for index, column in enumerate(table.columns))
    table = replace(table, columns=columns, findings=(*table.findings, _finding(places)))
    kept = np.logical_or.reduce([block.filled for block in blocks if block.places[0] not in places])
    return table if kept.all() else table.take(np.flatnonzero(kept))


def _blocks(table: Table) -> list[_Block]:
    """Split the columns at the empty ones, and where two or more with no name end the header."""
    filled = [_filled(column) for column in table.columns]
    used = [bool(column.name) or bool(cells.any()) for column, cells in zip(table.columns, filled, strict=True)]
    runs = []
    for is_used, run in groupby(range(len(used)), used.__getitem__):
        if is_used:
            places = list(run)
            # Up to and including the last column that has a name.
            named = max((index + 1 for index, place in enumerate(places) if table.columns[place].name), default=0)
            runs += [places[:named], places[named:]] if 0 < named < len(places) - 1 else [places]
    return [
        _Block(run, [table.columns[index] for index in run], np.logical_or.reduce([filled[index] for index in run]))
        for run in runs
    ]


def _filled(column: Column) -> Flags:
    return ~np.concatenate([is_blank(part.cast(pa.string())) for part in column.cells.chunks])


def _is_summary(block: _Block, main: _Block) -> bool:
    """Return whether a block beside the main one is a summary.

    A summary is short, and does not fill the very rows that the main block fills.

    - If some of its columns have no name, it must be at most half as tall as the main block, or repeat no labels.
    - If all are named, it needs two columns, must stand near the top and must repeat no labels. Its first column must
      hold words, or numbers if it is at most half as tall as the main block.
    """
    if not 0 < block.height <= _LONGEST_SUMMARY or np.array_equal(block.filled, main.filled):
        return False
    rows = np.flatnonzero(block.filled)
    cells = [[text for row in rows.tolist() if (text := column.text(row).strip())] for column in block.columns]
    if block.names < len(block.columns):
        return 2 * block.height <= main.height or not any(map(_repeats_labels, cells))
    is_near_the_top = rows[-1] < 2 * block.height
    if len(cells) < 2 or not is_near_the_top or any(map(_repeats_labels, cells)):
        return False
    lists_names = all(map(has_letter, cells[0]))
    return lists_names or (2 * block.height <= main.height and all(map(looks_like_number, cells[0])))


def _repeats_labels(cells: Sequence[str]) -> bool:
    """Return whether the cells are a few values that come again and again, as classes do."""
    return len(cells) > 3 and 2 * len(set(cells)) <= len(cells)


def _finding(places: Sequence[int]) -> Finding:
    text = Text(
        "The cells beside the rows, from column {first:plain} on, look like a summary and were not read.",
        first=places[0] + 1,
    )
    return Finding("summary_beside", Severity.NOTE, text, Remedy(Text("Read them as columns"), _reading_all))


def _reading_all(settings: Settings) -> Settings:
    return settings.but(reading=settings.reading.but(with_summaries=True))
