"""A table whose rows each stand in one cell, as a spreadsheet saves a CSV file that it did not split."""

import re

from engine.data.source import Source
from engine.data.table import Table

# Letters on both sides: "70,5" is a number, and "weight, kg" is one name.
_NAMES_RUN_TOGETHER = re.compile(r'[^\W\d]"?[,;\t|]"?[^\W\d]')
_LINES_LOOKED_AT = 5


def is_single_column(table: Table) -> bool:
    if len(table.columns) != 1:
        return False
    (column,) = table.columns
    return any(map(_NAMES_RUN_TOGETHER.search, (column.name, *column.cells.slice(0, _LINES_LOOKED_AT).to_pylist())))


def as_text_file(table: Table) -> Source:
    """The cells of its one column, each on the line where it stood."""
    lines = [""] * int(table.lines[-1])
    for line, cell in zip(table.lines, table.columns[0].cells.to_pylist(), strict=True):
        lines[line - 1] = " ".join(cell.splitlines())
    return Source(table.name, "\n".join(lines).encode())
