"""Spreadsheet files: .xlsx, .xlsb, .xls and .ods."""

from functools import cache

from engine.base.progress import Checkpoint
from engine.data.formats.text import read_splitting_cells
from engine.data.formats.workbook.sheet import Sheet
from engine.data.formats.workbook.unseen import with_column_markup, with_formulas_checked, with_hidden_rows
from engine.data.source import Source
from engine.data.table import Table
from engine.settings import ReadOptions


def recognises(source: Source) -> bool:
    """Return whether a file is a zip archive or an old Office document."""
    return source.content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read(source: Source, options: ReadOptions, checkpoint: Checkpoint) -> Table:
    """Read one sheet's table, and tell of what the sheet hides or never calculated."""
    open_sheet = cache(Sheet)  # opening is slow, and the same sheet is needed again below
    # If each row stands in a single cell, as in a CSV file that was never split, this splits the cells too.
    table = read_splitting_cells(open_sheet, source, options, checkpoint)
    sheet = open_sheet(source, options)
    table = with_column_markup(table, sheet)
    return with_formulas_checked(with_hidden_rows(table, sheet.markup.hidden, skip=options.skip_hidden), sheet)
