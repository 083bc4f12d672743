"""The report is written here as one XLSX workbook, with a sheet for each table, real numbers and no formulas.

A table is a `Grid` or a `Listing`. A grid is a small table of results, whose `Number` cells carry a display style such
as "percent". A listing may have millions of rows, and comes in batches. Its last columns may be text copied from the
user's file (`listing.table`), in which numbers, money and dates are turned back into values. A mark is a decimal mark,
"." or ",". A `Checkpoint` reports progress, and raises if the user has cancelled.
"""

import io
import math
import re
import tempfile
import textwrap
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime, time
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from engine.base.number_format import Number
from engine.base.progress import Checkpoint, unwatched
from engine.base.text import Text, shorten
from engine.base.version import VERSION
from engine.base.vocabulary import current_currency
from engine.data.arrays import pick
from engine.data.currency import currency_of
from engine.data.notation import Mark, matches, values_with, written_with
from engine.features.blocks import Cell, Grid, Listing
from engine.features.charts.drawing import printable
from engine.features.charts.theme import LIGHT, blend
from engine.features.outputs.document import Document
from engine.report.listing_cells import batches_of, number_marks, with_mark
from engine.report.listing_dates import dates_in

# Excel has these limits.
MOST_ROWS = 1_048_576
_MOST_COLUMNS = 16_384
_LONGEST_TEXT = 32_767
_LONGEST_NAME = 31

_NARROWEST = 11  # columns, in characters
_WIDEST = 72  # columns, in characters
_TALLEST = 409  # a row, in points
_ROWS_A_STEP = 500  # rows written between two reports of progress
_FORMATS = {"count": "#,##0", "plain": "0", "percent": "0.0%", "ratio": "0.000", "p": "0.000"}
# These are Excel's own formats, which follow the reader's language.
_DAY = 14
_DAY_AND_TIME = 22
# As numbers, codes such as 007 and identifiers of many digits would lose some of them.
_BETTER_AS_TEXT = r"^[-+]?(?:0[0-9]|[0-9]{16,}$|[iI])"


def write_workbook(path: Path, document: Document, checkpoint: Checkpoint) -> list[Text]:
    """Write the workbook, and return a warning for whatever did not fit."""
    properties = {"title": shorten(str(document.title), 250), "comments": document.origin}
    return _write(path, document.tables(), properties, document.file_name, checkpoint)


def write_sheet(path: Path, listing: Listing, checkpoint: Checkpoint) -> None:
    """Write a workbook that holds one listing."""
    _write(path, [listing], {"title": listing.title}, str, checkpoint)


def fits_a_sheet(listing: Listing) -> bool:
    return listing.length < MOST_ROWS and len(listing.header) <= _MOST_COLUMNS


def _write(
    path: Path,
    tables: Sequence[Grid | Listing],
    properties: Mapping[str, object],
    file_name: Callable[[str], str],
    checkpoint: Checkpoint,
) -> list[Text]:
    """Write a sheet for each table, and return the warnings. The workbook is zipped in memory, and then saved."""
    packed = _Packed(checkpoint)
    with tempfile.TemporaryDirectory(dir=path.parent, ignore_cleanup_errors=True) as rows_so_far:
        book = xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": rows_so_far, "use_zip64": True})
        book.set_properties({key: printable(text) for key, text in properties.items()})
        writer = _Sheets(book, file_name, checkpoint)
        try:
            for table in tables:
                writer.add(table)
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
        finally:
            for sheet in book.worksheets():
                sheet.row_data_fh.close()  # XlsxWriter has no way to give a workbook up
    path.write_bytes(packed.getbuffer())
    return list(writer.warnings.values())


class _Packed(io.BytesIO):
    """XlsxWriter packs a workbook in one long call, whose writes are the only chance to cancel it."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        super().__init__()
        self._checkpoint = checkpoint

    def write(self, content: Any) -> int:
        # After a cancel the zip file still writes its ending, and that must not raise again.
        checkpoint = self._checkpoint
        self._checkpoint = unwatched
        checkpoint(Text("Finishing"), 1.0)
        self._checkpoint = checkpoint
        return super().write(content)


class _Sheets:
    """This writes one sheet for each table that it is given, and gathers the warnings."""

    def __init__(self, book: Any, file_name: Callable[[str], str], checkpoint: Checkpoint) -> None:
        self._book = book
        self._file_name = file_name  # of a table's CSV file, given its usual one
        self._checkpoint = checkpoint
        self._styles: dict[tuple[tuple[str, object], ...], Any] = {}
        self.warnings: dict[str, Text] = {}

    def add(self, table: Grid | Listing) -> None:
        """Add a table's sheet, set up for printing. A listing that is too large gets a warning in place of its rows."""
        sheet = self._book.add_worksheet(self._name(table))
        sheet.set_paper(9)  # A4
        sheet.set_landscape()
        sheet.set_footer(f"&L&8Gabarito {VERSION}&C&8&A&R&8&P")  # the version, the sheet's name and the page number
        if len(table.header) < 16:
            sheet.fit_to_pages(1, 0)
        if isinstance(table, Grid):
            self._grid(sheet, table.for_spreadsheets())
        elif fits_a_sheet(table):
            self._listing(sheet, table)
        else:
            # Its first million rows would pass for the whole table.
            self.warnings[table.key] = warning = Text(
                "{table:q} has {rows} rows and {columns} columns, more than a sheet can hold, so the workbook "
                "leaves it out. Export as CSV to get all of it, in {file}.",
                table=table.title,
                rows=table.length,
                columns=len(table.header),
                file=self._file_name(f"{table.key}.csv"),
            )
            sheet.set_column(0, 0, _WIDEST)
            sheet.set_row(0, _height([str(warning)], [_WIDEST]))
            self._text(sheet, 0, 0, str(warning), self._style(text_wrap=True))

    def _grid(self, sheet: Any, grid: Grid) -> None:
        sample = grid.rows[:200]
        widths = self._header(sheet, grid.header, [[str(cell) for cell in row] for row in sample], _numeric(sample))
        sheet.freeze_panes(1, 1)
        side = "left" if grid.key == "about" else "right"
        # Remembered, since a matrix of many classes repeats a few numbers millions of times.
        style_of = lru_cache(lambda number: self._style(num_format=_format(number), align=side))
        for row, cells in enumerate(grid.rows, 1):
            self._checkpoint(grid.title)
            sheet.set_row(row, _height(["" if isinstance(cell, Number) else str(cell) for cell in cells], widths))
            for column, cell in enumerate(cells):
                if not isinstance(cell, Number):
                    self._text(sheet, row, column, str(cell), self._style(text_wrap=True))
                elif cell.value is not None:
                    self._number(sheet, row, column, cell.value, style_of(cell))
        if grid.note:
            self._text(sheet, len(grid.rows) + 2, 0, str(grid.note), self._style(font_color=LIGHT.faint))

    def _listing(self, sheet: Any, listing: Listing) -> None:
        """Write a listing batch by batch, under a header with filters. The first rows set the columns' widths."""
        # Each column gets its decimal mark, dates and currency sign. Only the user's columns, the last, can have any.
        marks = number_marks(listing)
        user_columns = listing.table.columns if listing.table is not None else ()
        dates = [dates_in(column) for column in user_columns]
        dates = [{}] * (len(marks) - len(dates)) + dates
        signs = [currency_of(column) for column in user_columns]
        signs = [""] * (len(marks) - len(signs)) + signs
        styles = [self._style(num_format=_money_format(sign)) if sign else None for sign in signs]
        row = 0
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, listing.length, len(listing.header) - 1)
        for batch in batches_of(listing):
            rows = list(zip(*map(_values, batch, marks, dates, signs), strict=True))
            if not row:
                numeric = [not isinstance(value, str) for value in rows[0]]
                sample = [list(map(_as_shown, values, signs)) for values in rows[:200]]
                self._header(sheet, listing.header, sample, numeric, indent=2)
            for values in rows:
                row += 1
                if row % _ROWS_A_STEP == 1:
                    self._checkpoint(listing.title, row / listing.length)
                for column, value in enumerate(values):
                    if isinstance(value, float) and math.isfinite(value):  # the commonest cell, by the shortest way
                        sheet.write_number(row, column, value, styles[column])
                    elif isinstance(value, str):
                        self._text(sheet, row, column, value, None)
                    elif isinstance(value, datetime):
                        shown = _DAY if value.time() == time() else _DAY_AND_TIME
                        sheet.write_datetime(row, column, value, self._style(num_format=shown))
                    elif value is not None:
                        self._number(sheet, row, column, value, styles[column])
        if not row:
            self._header(sheet, listing.header, [], [False] * len(listing.header))

    def _header(
        self, sheet: Any, header: Sequence[Cell], sample: list[list[str]], numeric: list[bool], indent: int = 0
    ) -> list[int]:
        """Write the header and return the columns' widths. `indent` leaves room for a filter's button.

        A column is as wide as its longest cell in the `sample` rows, or as the first 16 characters of its name, with
        some padding and within limits. The names of `numeric` columns are aligned to the right.
        """
        names = [str(name) for name in header]
        widest = _WIDEST if len(names) <= 3 else 2 * _WIDEST // 3
        widths = [
            min(widest, max([_NARROWEST, min(len(name), 16) + 3 + 2 * indent, *(len(row[at]) + 4 for row in sample)]))
            for at, name in enumerate(names)
        ]
        sheet.repeat_rows(0)
        sheet.set_row(0, _height(names, [width - 2 * indent for width in widths]))
        look = {"bold": True, "text_wrap": True, "bottom": 1, "bg_color": blend(LIGHT.paper, LIGHT.right, 0.12)}
        for column, name in enumerate(names):
            sheet.set_column(column, column, widths[column])
            side = {"align": "right", "indent": indent} if any(numeric[column : column + 1]) else {}
            self._text(sheet, 0, column, name, self._style(**look, **side))
        return widths

    def _text(self, sheet: Any, row: int, column: int, text: str, style: Any) -> None:
        """Write text that is never read as a formula. It is cut to Excel's limit, and invalid Unicode is replaced."""
        if len(text) > _LONGEST_TEXT:
            self.warnings["cut"] = Text(
                "The workbook cuts text at {n} characters, the most that a cell can hold.", n=_LONGEST_TEXT
            )
        text = text[:_LONGEST_TEXT] if text.isascii() else text[:_LONGEST_TEXT].encode(errors="replace").decode()
        if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own markup
            sheet.write_rich_string(row, column, text[0], text[1], text[2:], *filter(None, [style]))
        elif text:
            sheet.write_string(row, column, text, style)

    def _number(self, sheet: Any, row: int, column: int, value: float, style: Any) -> None:
        """Write a number. An infinity is written as text, and NaN leaves the cell empty."""
        if math.isfinite(value):
            sheet.write_number(row, column, value, style)
        elif math.isinf(value):
            sheet.write_string(row, column, str(Number(value)), style)

    def _style(self, **look: object) -> Any:
        key = tuple(look.items())
        if key not in self._styles:
            self._styles[key] = self._book.add_format({"valign": "top", **look})
        return self._styles[key]

    def _name(self, table: Grid | Listing) -> str:
        """Return a name for the table's sheet that Excel accepts, and that no other sheet has."""
        name = " ".join(re.sub(r"[\[\]:*?/\\']", " ", printable(table.title)).split())
        if len(name) > _LONGEST_NAME:
            name = re.split("[,(]", name)[0][:_LONGEST_NAME].strip()
        taken = {sheet.name.casefold() for sheet in self._book.worksheets()}
        return table.key if not name or name.casefold() in taken else name


def _height(texts: Sequence[str], widths: Sequence[int]) -> float:
    """Return a row's height in points, since LibreOffice does not always grow a row to its wrapped text."""
    lines = (
        sum(len(textwrap.wrap(line, width - 2)) or 1 for line in text[:2000].split("\n")) if text else 1
        for text, width in zip(texts, widths, strict=True)
    )
    return min(_TALLEST, 2 + 15 * max(lines))


def _numeric(rows: Sequence[Sequence[Cell]]) -> list[bool]:
    return [all(isinstance(cell, Number) or cell == "" for cell in cells) for cells in zip(*rows, strict=True)]


def _format(number: Number) -> str:
    """Return Excel's format for a number. A share that would round to exactly 0 or 1 gets more digits."""
    value = abs(number.value or 0)
    if number.style in ("percent", "ratio", "p") and (0 < value < 0.0005 or 0.9995 <= value < 1):
        if number.style == "percent":
            return "0.0#####%"
        return "0.0E+00" if value < 0.5 else "General"
    if number.style == "money" and (currency := current_currency()):
        return _money_format(currency)
    if number.style in ("amount", "factor", "money", "rough") and value >= 0.01:
        if float(value).is_integer():
            return "#,##0"
        return "#,##0.00" if value > 1 else "0.000"
    return _FORMATS.get(number.style, "General")


def _as_shown(value: object, currency: str) -> str:
    """Return a text as wide as a listing's cell is shown."""
    return f"{currency} {value:,.2f}" if currency and isinstance(value, float) else str(value or "")


def _money_format(sign: str) -> str:
    return f'"{sign}" #,##0.00'


def _values(cells: pa.Array, mark: Mark | None, dates: Mapping[str, datetime], currency: str) -> list[Any]:
    """Return a column's cells, with the texts that are numbers or dates turned into those.

    The sign of the column's `currency` is taken out of its numbers, since the cells' format shows it.
    """
    if dates:
        return [dates.get(cell, cell) for cell in cells.to_pylist()]
    if mark is None or not pa.types.is_string(cells.type):
        return list(cells.to_pylist())
    bare = pc.replace_substring_regex(cells, rf"[\s\xa0]*{re.escape(currency)}[\s\xa0]*", "") if currency else cells
    pointed = with_mark(bare, mark, ".")
    is_number = written_with(pointed, ".") & ~matches(pointed, _BETTER_AS_TEXT)
    values = np.array(cells.to_pylist(), object)
    values[is_number] = values_with(pick(pointed, is_number), ".")
    return list(values.tolist())
