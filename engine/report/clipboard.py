"""A table is written here for the clipboard, so that a word processor pastes a table and a spreadsheet pastes numbers.

Excel and LibreOffice each read their own attributes of a cell: `x:num` and `sdval` hold a number's every digit, while
`mso-number-format` and `sdnum` hold its format. A table that is meant for a paper is copied as it is printed, with each
interval beside its value. Any other gives an interval two columns of its own.
"""

import csv
import html
import io
import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from engine.base.number_format import Number, decimal_mark
from engine.data.formula_guard import guarded
from engine.data.notation import Mark, looks_like_number
from engine.features.blocks import Cell, Grid, Listing, ValueWithInterval
from engine.report.csv_file import as_clipboard_text

_MOST_CELLS = 50_000  # beyond which only the plain text is offered
_START = '<html xmlns:x="urn:schemas-microsoft-com:office:excel"><head><meta charset="utf-8"></head><body>'
_TABLE = '<table border="1" cellpadding="3" style="border-collapse:collapse">'
_PAGE_WIDE_TABLE = '<table border="1" cellpadding="2" width="100%" style="border-collapse:collapse">'
_SMALL_TYPE = '<span style="font-size:8pt">{}</span>'  # at which ten columns fit across a page

# `sdnum` is "language of sdval;language of the format;format". A language is given by its Windows locale number.
_ENGLISH = 1033
_LANGUAGE_WITH = {".": _ENGLISH, ",": 1046}  # the second is Brazilian Portuguese
_AS_TEXT = f"""sdnum="{_ENGLISH};0;@" style='mso-number-format:"\\@"'"""
_PLAIN_DIGITS = re.compile(r"-?\d+(?:[.,](?P<decimals>\d+))?(?P<percent>%?)")
_CODE = re.compile(r"0\d+|\d{16,}")  # a spreadsheet would drop its leading zero, or its digits after the fifteenth


def for_clipboard(block: Grid | Listing, decimal: Mark) -> tuple[str, str | None]:
    """Return the table as tab-separated text, and as HTML unless it is too large for that."""
    if isinstance(block, Grid) and block.is_for_a_paper:
        return _as_printed(block)
    plain = as_clipboard_text(block, decimal)
    if (len(block.rows) if isinstance(block, Grid) else block.length) * len(block.header) > _MOST_CELLS:
        return plain, None
    if isinstance(block, Listing):
        header, *rows = csv.reader(io.StringIO(plain, newline=""), delimiter="\t")
        body = [[_as_written(cell) for cell in row] for row in rows]
        return plain, _document(_TABLE, _rows([_text(name, "th") for name in header], body))
    grid = block.for_spreadsheets()
    body = [[_cell(cell, decimal) for cell in row] for row in grid.rows]
    titles = [_text(guarded(str(name)), "th") for name in grid.header]
    return plain, _document(_TABLE, _rows(titles, body), note=_paragraph(grid.note))


def _as_printed(grid: Grid) -> tuple[str, str]:
    """Return a table for a paper, under its title. Its numbers have the language's decimal mark, as its words do."""
    decimal = cast(Mark, decimal_mark())
    plain = as_clipboard_text(replace(grid, rows=[list(map(str, row)) for row in grid.rows]), decimal)
    titles = [_text(guarded(str(name)), "th", _SMALL_TYPE) for name in grid.header]
    body = [[_cell(cell, decimal, _SMALL_TYPE) for cell in row] for row in grid.rows]
    note = _paragraph(grid.note, _SMALL_TYPE)
    return plain, _document(_PAGE_WIDE_TABLE, _rows(titles, body), title=_paragraph(grid.title), note=note)


def _document(table: str, rows: str, *, title: str = "", note: str = "") -> str:
    return f"{_START}{title}{table}{rows}</table>{note}</body></html>"


def _rows(header: Sequence[str], body: Sequence[Sequence[str]]) -> str:
    return "".join(f"<tr>{''.join(cells)}</tr>" for cells in (header, *body))


def _paragraph(text: object | None, look: str = "{}") -> str:
    return f"<p>{look.format(html.escape(guarded(str(text))))}</p>" if text and str(text) else ""


def _cell(cell: Cell, decimal: Mark, look: str = "{}") -> str:
    """Return one cell, with its content in the markup `look`. A number is shown rounded, and keeps every digit."""
    if isinstance(cell, ValueWithInterval) and cell.interval is None:
        cell = Number(cell.value, cell.style)
    if not isinstance(cell, Number):
        return _text(guarded(str(cell)), "td", look)
    if cell.value is None or not math.isfinite(cell.value):
        return _text("" if cell.value is None or math.isnan(cell.value) else str(cell), "td", look)
    own = decimal_mark()
    value = repr(float(cell.value))
    shown = str(cell).replace("," if own == "." else ".", "").replace(own, decimal)
    numbers = f'x:num="{value}" sdval="{value}" sdnum="{_number_format(shown, decimal)}"'
    return f'<td align="right" {numbers}>{look.format(html.escape(shown))}</td>'


def _number_format(shown: str, decimal: Mark) -> str:
    """Return the `sdnum` that shows a number with the same decimals, or else in LibreOffice's general format."""
    digits = _PLAIN_DIGITS.fullmatch(shown)
    if digits is None:
        return f"{_ENGLISH};"
    decimals = decimal + "0" * len(digits["decimals"]) if digits["decimals"] else ""
    return f"{_ENGLISH};{_LANGUAGE_WITH[decimal]};0{decimals}{digits['percent']}"


def _as_written(cell: str) -> str:
    """Return a cell of the user's file, for the spreadsheet to read as a number if it looks like one and is no code."""
    is_number = looks_like_number(cell) and not _CODE.fullmatch(cell)
    return f'<td align="right">{html.escape(cell)}</td>' if is_number else _text(cell)


def _text(text: str, tag: str = "td", look: str = "{}") -> str:
    """Return a cell that is marked as text, or a spreadsheet would make a date of a band such as 1-5."""
    return f'<{tag} align="left" {_AS_TEXT}>{look.format(html.escape(text))}</{tag}>'
