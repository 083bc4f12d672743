"""A look at the top of a file, for choosing how to read it."""

from contextlib import suppress
from dataclasses import dataclass

from engine.data.formats.detection import open_raw_rows
from engine.data.layout.assembly import UNSET
from engine.data.layout.raw_rows import RawRows
from engine.data.layout.table_layout import find_layout
from engine.data.source import Source
from engine.problems import Problem
from engine.settings import ReadOptions
from engine.text import shorten

_LINES = 30
_MOST_LINES = 1000
_MOST_CELLS = 200
_LONGEST_CELL = 200


@dataclass(frozen=True)
class Preview:
    reading: ReadOptions  # what the reader would settle on; a workbook has no encoding or separator
    sheets: tuple[str, ...]
    rows: tuple[tuple[int, tuple[str, ...]], ...]  # (line, cells), titles and empty lines included


def preview(source: Source, options: ReadOptions = UNSET) -> Preview:
    """Refuses only a file that no option could make readable, such as a picture."""
    grid = _open_anyhow(source, options)
    reading = grid.reading
    with suppress(Problem):
        if head := grid.head():
            reading = reading.but(header_line=find_layout(head, reading).header_line)
    count = min(_MOST_LINES, max(_LINES, (reading.header_line or 0) + _LINES // 2))
    rows = tuple(
        (row.line, tuple(shorten(cell, _LONGEST_CELL) for cell in row.cells[:_MOST_CELLS]))
        for row in grid.first_rows(count)
    )
    return Preview(reading, grid.sheets, rows)


def _open_anyhow(source: Source, options: ReadOptions) -> RawRows:
    """An option that cannot be used, such as a sheet that is gone, is left to the reader."""
    usable = ReadOptions(decimal=options.decimal, header_line=options.header_line)
    for attempt in dict.fromkeys((options, usable)):
        try:
            return open_raw_rows(source, attempt)
        except Problem as problem:
            if problem.place != "reading":
                raise
    return open_raw_rows(source, usable.but(encoding="cp1252"))
