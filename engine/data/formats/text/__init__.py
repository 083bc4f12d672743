"""Reads a delimited text file, such as CSV or TSV, as a table.

It also repairs a common accident. A spreadsheet that opens a CSV file with the wrong separator puts each whole line,
such as `7,yes,0.83`, in a single cell, and saves it so. Such cells are taken as the lines of a text file and read
again. The workbook reader shares this repair.
"""

import re
from collections.abc import Callable
from dataclasses import replace

from engine.base.progress import Checkpoint
from engine.data.formats.text.delimited import TextFile
from engine.data.formats.weka_classes import with_whole_classes
from engine.data.layout.assembly import assemble_table
from engine.data.layout.raw_rows import RawRows
from engine.data.source import Source
from engine.data.table import Table
from engine.settings import ReadOptions

# A separator with letters on both sides: "70,5" is a number, and "weight, kg" is one name.
_NAMES_RUN_TOGETHER = re.compile(r'[^\W\d]"?[,;\t|]"?[^\W\d]')
_LINES_LOOKED_AT = 5


def recognises(source: Source) -> bool:
    """Accept any file.

    Text has no signature: it is whatever no other format claims.
    """
    return True


def read(source: Source, options: ReadOptions, checkpoint: Checkpoint) -> Table:
    """Read the table in a text file. Rows that stand in one cell are split again, unless a separator was chosen."""
    if options.separator:
        return _table_in(source, TextFile(source, options), checkpoint)
    return read_splitting_cells(TextFile, source, options, checkpoint)


def read_splitting_cells(
    open_rows: Callable[[Source, ReadOptions], RawRows], source: Source, options: ReadOptions, checkpoint: Checkpoint
) -> Table:
    """Read the table in a file's rows. Where each row stands in one cell, read the cells as lines of text."""
    table = _table_in(source, open_rows(source, options), checkpoint)
    if not is_single_column(table):
        return table
    # Header line 0 means no header, so that the line of names comes out as a cell too.
    lines = as_text_file(_table_in(source, open_rows(source, options.but(header_line=0)), checkpoint))
    split = _table_in(source, TextFile(lines, options.but(encoding="utf-8")), checkpoint)
    # No one separator reads such a file, so none is settled on.
    reading = table.reading.but(header_line=split.reading.header_line, separator=options.separator)
    about_the_file = [finding for finding in table.findings if finding.code == "sheet_chosen"]
    return replace(split, reading=reading, sheets=table.sheets, findings=(*split.findings, *about_the_file))


def _table_in(source: Source, rows: RawRows, checkpoint: Checkpoint) -> Table:
    """Find the header and build the table. If it holds Weka's predictions, restore the class names that Weka cut."""
    return with_whole_classes(assemble_table(source.name, rows, checkpoint))


def is_single_column(table: Table) -> bool:
    """Return whether each row stands in one cell, as when a spreadsheet saves a CSV file that it did not split."""
    if len(table.columns) != 1:
        return False
    (column,) = table.columns
    return any(map(_NAMES_RUN_TOGETHER.search, (column.name, *column.cells.slice(0, _LINES_LOOKED_AT).to_pylist())))


def as_text_file(table: Table) -> Source:
    """Return the cells of a table's one column as a text file, each on the line where it stood."""
    lines = [""] * int(table.lines[-1])
    for line, cell in zip(table.lines, table.columns[0].cells.to_pylist(), strict=True):
        lines[line - 1] = " ".join(cell.splitlines())
    return Source(table.name, "\n".join(lines).encode())
