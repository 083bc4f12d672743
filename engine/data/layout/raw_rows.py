"""What a text file and a workbook's sheet have in common: rows of cells, each on a line.

Each format's reader implements `RawRows`, so that one piece of code can find the table in any of them. That code looks
at `head()` to find the header, describes the table in a `Shape`, and then reads all rows in batches from `blocks()`.
"""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple, Protocol

import numpy as np
import pyarrow as pa

from engine.base.array_types import Ints
from engine.base.findings import Finding
from engine.data.arrays import from_texts
from engine.settings import ReadOptions

HEAD_ROWS = 400  # the header is looked for among so many rows


class Row(NamedTuple):
    """The cells of one row as the file has them, and the line on which it starts."""

    line: int
    cells: list[str]
    last_line: int  # a later one where a cell holds line breaks
    quoted: bool = False  # it starts with a quote
    stray_quote: bool = False  # it has text after a closing quote
    spaced: bool = False  # a space follows a separator, and is not in the cell

    @property
    def filled(self) -> list[int]:
        """The positions of the cells that are not blank."""
        return [index for index, cell in enumerate(self.cells) if cell.strip()]


@dataclass(frozen=True)
class Shape:
    """Where the rows are, and what to expect of them."""

    first_line: int
    width: int  # the table's columns
    usual_cells: int  # the cells on most lines, which trailing separators make more or fewer
    named_width: int  # up to the last column that has a name
    few_valued: frozenset[int]  # the columns whose values repeat enough to be dictionary-encoded


@dataclass(frozen=True)
class RowBatch:
    """Some consecutive rows, by column."""

    columns: list[pa.Array]
    lines: range | Ints
    done: float  # the share of the file that has been read
    overfull: tuple[Row, ...] = ()  # rows that had more cells than the table has columns

    @classmethod
    def of(cls, rows: Sequence[Row], shape: Shape, done: float) -> "RowBatch":
        """Turn rows into columns of the table's width. Short rows are filled with empty cells."""
        cells = list(zip_longest(*(row.cells[: shape.width] for row in rows), fillvalue=""))
        cells += [("",) * len(rows)] * (shape.width - len(cells))
        columns = [
            from_texts(texts).dictionary_encode() if index in shape.few_valued else from_texts(texts)
            for index, texts in enumerate(cells)
        ]
        overfull = tuple(row for row in rows if len(row.cells) > shape.width and _spills(row, shape))
        return cls(columns, np.array([row.line for row in rows], np.int64), done, overfull)


def _spills(row: Row, shape: Shape) -> bool:
    """Return whether cutting a long row to the table's width would lose or misplace a value.

    Extra cells are harmless when they are empty and have pushed nothing past the named columns.
    """
    start = shape.named_width if len(row.cells) > shape.usual_cells else shape.width
    return any(cell.strip() for cell in row.cells[start:])


class RawRows(Protocol):
    """A file's rows of cells, before the table has been found in them."""

    reading: ReadOptions  # settled, but for the header's line
    sheets: tuple[str, ...]
    number_columns: set[int]  # where a workbook stored numbers; known once the blocks are read
    findings: list[Finding]

    def first_rows(self, count: int) -> list[Row]:
        """Return the first rows as they stand, empty ones included. This never refuses a file."""

    def head(self) -> list[Row]:
        """Return the first rows that are not empty, from the header's line on if that is known."""

    def blocks(self, shape: Shape) -> Generator[RowBatch, None, None]:
        """Yield all the rows from `shape.first_line` on, in batches."""
