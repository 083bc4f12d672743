"""A table is written here for the clipboard, so that a word processor pastes a table and a spreadsheet pastes numbers.

Excel and LibreOffice each read their own attributes of a cell: `x:num` and `sdval` hold a number's every digit, while
`sdnum` holds its format, and `mso-number-format` marks a text. A table that is meant for a paper is copied as it is
printed, with each interval beside its value. Any other gives an interval two columns of its own.

The table goes out twice, as tab-separated text and as HTML. A `Grid` is a small table of results, whose cells are
texts, numbers, or values with a confidence interval. A `Listing` is a long table of rows, such as the user's own.
`decimal` is the computer's decimal mark. `guarded` puts an apostrophe before a text that would run as a formula.
"""

import csv
import html
import io
import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, cast

from engine.base.number_format import Number, decimal_mark
from engine.data.formula_guard import guarded
from engine.data.notation import Mark, looks_like_number
from engine.features.blocks import Cell, Grid, Listing, ValueWithInterval, interval_text
from engine.report.csv_file import as_clipboard_text

_MOST_CELLS = 50_000  # beyond which only the plain text is offered
_START = '<html xmlns:x="urn:schemas-microsoft-com:office:excel"><head><meta charset="utf-8"></head><body>'
_TABLE = '<table border="1" cellpadding="3" style="border-collapse:collapse">'
_PAGE_WIDE_TABLE = '<table border="1" cellpadding="2" width="100%" style="border-collapse:collapse">'
_SMALL_TYPE = '<span style="font-size:8pt">{}</span>'
_BREAK = '<br style="mso-data-placement:same-cell">'  # without the style, Excel would start a new row
# These three are widths, in letters of the small type.
_LETTERS_ON_A_PAGE = 120  # 17 cm, at half an em each. A wider table has its intervals under their values.
_PADDING = 2  # added to each column
_SHORT_TEXT = 14  # a text up to this long is never wrapped

# `sdnum` is "language of sdval;language of the format;format". A language is given by its Windows locale number.
_ENGLISH = 1033
_LANGUAGE_WITH = {".": _ENGLISH, ",": 1046}  # the second is Brazilian Portuguese
_AS_TEXT_IN_CALC = f'sdnum="{_ENGLISH};0;@"'
_AS_TEXT = f"""{_AS_TEXT_IN_CALC} style='mso-number-format:"\\@"'"""
_PLAIN_DIGITS = re.compile(r"-?\d+(?:[.,](?P<decimals>\d+))?(?P<percent>%?)")
_CODE = re.compile(r"0\d+|\d{16,}")  # a spreadsheet would drop its leading zero, or its digits after the fifteenth


class _Look(NamedTuple):
    """How a cell is marked up."""

    tag: str = "td"
    align: str | None = None  # with None, words stand left and numbers right
    around: str = "{}"  # the markup that holds its content
    is_stacked: bool = False  # an interval stands under its value
    width: str = ""  # the attribute, if it has one

    def cell(self, attributes: str, content: str, usual_side: str) -> str:
        opening = f'<{self.tag} align="{self.align or usual_side}"{self.width} {attributes}>'
        return f"{opening}{self.around.format(content)}</{self.tag}>"


_PLAIN = _Look()
_TITLE = _Look("th")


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
        return plain, _document(_TABLE, _rows([_text(name, _TITLE) for name in header], body))
    grid = block.for_spreadsheets()
    body = [[_cell(cell, decimal) for cell in row] for row in grid.rows]
    titles = [_text(guarded(str(name)), _TITLE) for name in grid.header]
    return plain, _document(_TABLE, _rows(titles, body), note=_paragraph(grid.note))


def _as_printed(grid: Grid) -> tuple[str, str]:
    """Return a table for a paper, under its title. Its numbers have the language's decimal mark, as its words do."""
    decimal = cast(Mark, decimal_mark())
    plain = as_clipboard_text(replace(grid, rows=[list(map(str, row)) for row in grid.rows]), decimal)
    columns = list(zip(grid.header, *grid.rows, strict=True))
    is_stacked = sum(_letters_across(column, is_stacked=False) for column in columns) > _LETTERS_ON_A_PAGE
    letters = [_letters_across(column, is_stacked=is_stacked) for column in columns]
    widths = [f' width="{100 * column_letters // sum(letters)}%"' for column_letters in letters]

    def line(cells: Sequence[Cell], tag: str) -> list[str]:
        looks = (
            _Look(tag, "center" if place else "left", _SMALL_TYPE, is_stacked, width)
            for place, width in enumerate(widths)
        )
        return [_cell(cell, decimal, look) for cell, look in zip(cells, looks, strict=True)]

    rows = _rows(line(grid.header, "th"), [line(row, "td") for row in grid.rows])
    note = _paragraph(grid.note, _SMALL_TYPE)
    return plain, _document(_PAGE_WIDE_TABLE, rows, title=_paragraph(grid.title), note=note)


def _letters_across(column: Sequence[Cell], *, is_stacked: bool) -> int:
    """Return the width, in letters, at which a column breaks no word and no figure. Its first cell is its title.

    That is the padding plus the widest of the title's words and the cells. A stacked cell is as wide as its interval.
    """

    def unbroken(cell: Cell) -> int:
        if isinstance(cell, ValueWithInterval) and cell.interval and is_stacked:
            return len(f"({interval_text(cell.interval, cell.style)})")
        if isinstance(cell, ValueWithInterval | Number):
            return len(str(cell))
        return max((len(str(cell)) + 1) // 2, min(len(str(cell)), _SHORT_TEXT))  # a long text takes two lines

    title, *cells = column
    return _PADDING + max(*map(len, str(title).split(" ")), 0, *map(unbroken, cells))


def _document(table: str, rows: str, *, title: str = "", note: str = "") -> str:
    return f"{_START}{title}{table}{rows}</table>{note}</body></html>"


def _rows(header: Sequence[str], body: Sequence[Sequence[str]]) -> str:
    return "".join(f"<tr>{''.join(cells)}</tr>" for cells in (header, *body))


def _paragraph(text: object | None, around: str = "{}") -> str:
    return f"<p>{around.format(html.escape(guarded(str(text))))}</p>" if text and str(text) else ""


def _cell(cell: Cell, decimal: Mark, look: _Look = _PLAIN) -> str:
    """Return one cell in HTML. A number is shown rounded, and keeps its further digits."""
    if isinstance(cell, ValueWithInterval) and cell.interval is None:
        cell = Number(cell.value, cell.style)
    if isinstance(cell, ValueWithInterval) and look.is_stacked:
        return look.cell(_AS_TEXT, html.escape(guarded(str(cell))).replace(" (", f" {_BREAK}("), "left")
    if not isinstance(cell, Number):
        return _text(guarded(str(cell)), look)
    if cell.value is None or not math.isfinite(cell.value):
        return _text("" if cell.value is None or math.isnan(cell.value) else str(cell), look)
    language_mark = decimal_mark()
    value = repr(float(cell.value))
    thousands_mark = "," if language_mark == "." else "."
    shown = str(cell).replace(thousands_mark, "").replace(language_mark, decimal)
    in_calc = f'sdval="{value}" sdnum="{_number_format(shown, decimal)}"'
    is_for_a_paper = look is not _PLAIN
    if is_for_a_paper and cell.style not in ("count", "percent"):
        # Calc has no built-in format with a paper's other decimals, so it would show an AUC of 0.703 as 0.703125.
        in_calc = _AS_TEXT_IN_CALC
    return look.cell(f'x:num="{value}" {in_calc}', html.escape(shown), "right")


def _number_format(shown: str, decimal: Mark) -> str:
    """Return the `sdnum` that shows a number with the same decimals, or else in LibreOffice's general format.

    A spreadsheet's percentage gets two decimals: Calc may drop a format that is not built in, and show a fraction.
    """
    digits = _PLAIN_DIGITS.fullmatch(shown)
    if digits is None:
        return f"{_ENGLISH};"
    places = 2 if digits["percent"] else len(digits["decimals"] or "")
    decimals = decimal + "0" * places if places else ""
    return f"{_ENGLISH};{_LANGUAGE_WITH[decimal]};0{decimals}{digits['percent']}"


def _as_written(cell: str) -> str:
    """Return a cell of the user's file, for the spreadsheet to read as a number if it looks like one and is no code."""
    is_number = looks_like_number(cell) and not _CODE.fullmatch(cell)
    return f'<td align="right">{html.escape(cell)}</td>' if is_number else _text(cell)


def _text(text: str, look: _Look = _PLAIN) -> str:
    """Return a cell that is marked as text, or a spreadsheet would make a date of a band such as 1-5."""
    return look.cell(_AS_TEXT, html.escape(text), "left")
