"""The first lines of a file, shown while the user chooses its encoding, separator, sheet and header line.

A text file or a sheet is opened as `RawRows`, its cells as they stand, since its header has yet to be found. Formats
that declare their columns, such as Parquet, are opened as a finished `Table`.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from engine.base.problems import Problem
from engine.base.text import shorten
from engine.data.formats.workbook.sheet import Sheet
from engine.data.layout.blocks import find_matrix
from engine.data.layout.raw_rows import RawRows
from engine.data.layout.table_layout import find_layout
from engine.data.table import Table
from engine.settings import ReadOptions

_LINES = 30
_MOST_LINES = 1000
_MOST_CELLS = 200
_LONGEST_CELL = 200

Lines = tuple[tuple[int, tuple[str, ...]], ...]


@dataclass(frozen=True)
class Preview:
    """The first lines of a file, and the options that the reader would settle on."""

    reading: ReadOptions  # what the reader would settle on; `None` where the format has no such option
    sheets: tuple[str, ...]
    rows: Lines  # (line, cells), titles and empty lines included
    declared: bool = False  # the format itself says where the names and cells are; the first row holds the names
    hidden: Sequence[range] = ()  # the lines that a sheet hides
    holds_square: bool = False  # it could be read as a confusion matrix


def first_lines(open_with: Callable[[ReadOptions], RawRows | Table], options: ReadOptions) -> Preview:
    """Open a file with `open_with`, and return its preview."""
    opened = _open_anyhow(open_with, options)
    return _of_table(opened) if isinstance(opened, Table) else _of_rows(opened)


def _open_anyhow(open_with: Callable[[ReadOptions], RawRows | Table], options: ReadOptions) -> RawRows | Table:
    """Open the file. If a reading option fails, such as a sheet that is gone, try again with the options detected.

    Only the decimal mark and the header line are kept. The user thus still sees the file, and can mend the option.
    """
    try:
        return open_with(options)
    except Problem as problem:
        if problem.place != "reading":
            raise
    return open_with(ReadOptions(decimal=options.decimal, header_line=options.header_line))


def _of_rows(grid: RawRows) -> Preview:
    """Preview a text file or a sheet as it stands, down to some lines below its header."""
    reading = grid.reading
    holds_square = False
    with suppress(Problem):
        if head := grid.head():
            holds_square = find_matrix(head, is_declared=True) is not None
            reading = reading.but(header_line=find_layout(head, reading).header_line)
    count = min(_MOST_LINES, max(_LINES, (reading.header_line or 0) + _LINES // 2))
    rows = _shortened((row.line, row.cells) for row in grid.first_rows(count))
    hidden = grid.markup.hidden if isinstance(grid, Sheet) else ()
    return Preview(reading, grid.sheets, rows, hidden=hidden, holds_square=holds_square)


def _of_table(table: Table) -> Preview:
    """Preview a file whose format declares its table."""
    rows = [
        (int(line), [column.text(row) for column in table.columns[:_MOST_CELLS]])
        for row, line in enumerate(table.lines[:_LINES])
    ]
    return Preview(table.reading, (), _shortened([(0, table.names), *rows]), declared=True)


def _shortened(rows: Iterable[tuple[int, Sequence[str]]]) -> Lines:
    return tuple((line, tuple(shorten(cell, _LONGEST_CELL) for cell in cells[:_MOST_CELLS])) for line, cells in rows)
