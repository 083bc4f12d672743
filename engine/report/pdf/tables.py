"""Turn a grid, which is a small table of results, into ReportLab tables that fit the width of the PDF report's page.

Three layouts are tried in turn: every cell on one line; text wrapped, with each confidence interval under its value;
and the columns split over several tables. Columns with no content are dropped. `room` is the page's usable width, and
all widths are in points. The `Typesetter` escapes text and measures it.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from reportlab.platypus import Flowable, LongTable, Paragraph

from engine.base.number_format import Number
from engine.base.text import Joined, Text, shorten
from engine.features.blocks import Cell, Grid, ValueWithInterval, interval_text
from engine.features.charts.theme import LIGHT, blend
from engine.features.text_layout import share_width
from engine.report.pdf.typesetting import BOLD, CELL, NUMBER, REGULAR, Typesetter, WrappedOnce

_PADDING = 4
_SHARE = re.compile(r"-?[\d.,]{1,12}%")  # a cost that is a share of the amount
_MOST_EXTRA = 30  # points that a column may take beyond what its cells need
_LONGEST_LABEL = 120
_WORD = 75  # points, past which a word is broken
_PHRASE = 130  # points that a column of long text gets at least
_MOST_NAMED_ACROSS = 6  # with more classes, a matrix has numbers for column headings
_MOST_SHRINKING = 1.3  # which leaves 8-point type over 6 points
_MOST_ROWS_SHRUNK = 12  # a shrunk table cannot run on to another page
_LOOK = (
    ("FONT", (0, 0), (-1, -1), REGULAR, 8),
    ("VALIGN", (0, 0), (-1, -1), "TOP"),
    ("VALIGN", (0, 0), (-1, 0), "BOTTOM"),
    ("LEFTPADDING", (0, 0), (-1, -1), _PADDING),
    ("RIGHTPADDING", (0, 0), (-1, -1), _PADDING),
    ("BACKGROUND", (0, 0), (-1, 0), blend(LIGHT.paper, LIGHT.right, 0.1)),
    ("LINEBELOW", (0, 0), (-1, -1), 0.4, LIGHT.rule),
)


@dataclass(frozen=True)
class _Column:
    """A column holds its typeset cells, and the least and the most width that they can use, in points."""

    cells: list[Paragraph]  # the header's first
    least: float
    most: float
    numeric: bool


class ShrunkTable(Flowable):  # type: ignore[misc]
    """This draws a table smaller, by a factor under 1. It cannot be split between pages."""

    def __init__(self, table: LongTable, factor: float) -> None:
        super().__init__()
        self._table = table
        self._factor = factor
        self.spaceAfter = table.getSpaceAfter()

    def setStyle(self, style: Sequence[tuple[object, ...]]) -> None:
        self._table.setStyle(style)

    def wrap(self, width: float, height: float) -> tuple[float, float]:
        whole_width, whole_height = self._table.wrap(width / self._factor, math.inf)
        return whole_width * self._factor, whole_height * self._factor

    def draw(self) -> None:
        self.canv.scale(self._factor, self._factor)
        self._table.drawOn(self.canv, 0, 0)


def grid_tables(grid: Grid, setter: Typesetter, room: float) -> Iterator[Flowable]:
    """Yield the grid as tables. Columns that do not fit go on in a further table, with the first column repeated."""
    if grid.explains:  # it lists metrics, each with its formula and meaning
        yield _explained_table(grid, setter, room)
        return
    if not grid.rows:
        return
    numbered = _numbered(grid)
    columns = [cells for cells in zip(numbered.header, *numbered.rows, strict=True) if any(map(str, cells[1:]))]
    on_one_line = [_column(cells, setter, stacked=False) for cells in columns]
    if sum(column.most for column in on_one_line) <= room:
        yield _fitted(on_one_line, room)
        return
    first, *others = (_column(cells, setter) for cells in columns)
    if numbered is not grid:
        first = replace(first, least=first.most)  # wrapped names would make every row three lines high
    if grid.is_for_a_paper and (shrunk := _shrunk([first, *others], room)):  # a paper's table is read as one
        yield shrunk
        return
    part = [first]
    for column in others:
        if len(part) > 1 and sum(each.least for each in (*part, column)) > room:
            yield _fitted(part, room)
            part = [first]
        part.append(column)
    yield _fitted(part, room)


def _shrunk(columns: Sequence[_Column], room: float) -> ShrunkTable | None:
    """Return columns that are too wide as one table, with half the padding and smaller type, if that is legible."""
    if len(columns[0].cells) > _MOST_ROWS_SHRUNK or sum(column.least for column in columns) <= room:
        return None
    tight = [replace(column, least=column.least - _PADDING, most=column.most - _PADDING) for column in columns]
    width = max(room, sum(column.least for column in tight))
    if width > _MOST_SHRINKING * room:
        return None
    table = _fitted(tight, width)
    table.setStyle([(side, (0, 0), (-1, -1), _PADDING / 2) for side in ("LEFTPADDING", "RIGHTPADDING")])
    return ShrunkTable(table, room / width)


def _numbered(grid: Grid) -> Grid:
    """Narrow a matrix of many classes: its columns are headed 1, 2, … and its rows "1. cat", "2. dog", ….

    Any other grid is returned as it is.
    """
    down = [row[0] for row in grid.rows]
    if len(down) <= _MOST_NAMED_ACROSS or list(grid.header[1:]) != down:
        return grid
    numbers = [Number(place, "plain") for place in range(1, len(down) + 1)]
    rows = [
        (Joined(number, shorten(str(name), 30), between=". "), *cells)
        for number, (name, *cells) in zip(numbers, grid.rows, strict=True)
    ]
    return replace(grid, header=(grid.header[0], *numbers), rows=rows)


def _column(cells: Sequence[Cell], setter: Typesetter, *, stacked: bool = True) -> _Column:
    """Typeset and measure one column. A `stacked` interval stands under its value, and any other beside it."""
    name, *body = (shorten(cell, _LONGEST_LABEL) if isinstance(cell, str) else cell for cell in cells)
    numeric = all(map(_is_numeric, body))
    style = NUMBER if numeric else CELL
    paragraphs = [WrappedOnce(setter.markup(name, BOLD), style)]
    least = _widest_word(name, setter, BOLD)
    most = setter.width(str(name), 8, BOLD)
    for cell in body:
        markup, unwrapped = _typeset(cell, setter, stacked=stacked)
        paragraphs.append(WrappedOnce(markup, style))
        most = max(most, unwrapped)
        if numeric or unwrapped < _WORD:  # numbers and short texts are never wrapped
            least = max(least, unwrapped)
        else:
            on_three_lines = min(unwrapped / 3, _PHRASE)
            least = max(least, on_three_lines, _widest_word(cell, setter, REGULAR))
    edges = 2 * _PADDING + 1
    return _Column(paragraphs, least + edges, max(least, most) + edges, numeric)


def _is_numeric(cell: Cell) -> bool:
    """Tell whether a cell can stand in a column of numbers."""
    return isinstance(cell, Number | ValueWithInterval) or cell == "" or bool(_SHARE.fullmatch(str(cell)))


def _widest_word(cell: Cell, setter: Typesetter, font: str) -> float:
    """Return the width at which no word of a cell is broken, but for a very long one."""
    return min(_WORD, max((setter.width(word, 8, font) for word in str(cell).split()), default=0))


def _typeset(cell: Cell, setter: Typesetter, *, stacked: bool) -> tuple[str, float]:
    """Return a cell's markup, and its width if it is not wrapped."""
    if not isinstance(cell, ValueWithInterval):
        return setter.markup(cell), setter.width(str(cell), 8)
    value = Number(cell.value, cell.style)
    markup = setter.markup(value)
    width = setter.width(f"{value} ", 8)
    if not cell.interval:
        return markup, width
    interval = str(interval_text(cell.interval, cell.style))
    if stacked:
        return f"{markup}<br/>{setter.faint(interval)}", max(width, setter.width(interval, 7))
    interval = f"({interval})"
    return f"{markup} {setter.faint(interval)}", width + setter.width(interval, 7)


def _fitted(columns: Sequence[_Column], room: float) -> LongTable:
    """Return a table whose columns share the room."""
    widths = share_width([(column.most, column.least) for column in columns], room, _MOST_EXTRA)
    table = _table(list(zip(*(column.cells for column in columns), strict=True)), widths)
    for at, (before, column) in enumerate(pairwise(columns), 1):
        if before.numeric and not column.numeric:  # keeps words clear of the numbers on their left
            table.setStyle([("LEFTPADDING", (at, 0), (at, -1), _PADDING + min(14, max(0, widths[at] - column.most)))])
    return table


def _explained_table(grid: Grid, setter: Typesetter, room: float) -> Flowable:
    """Lay out rows of (metric, value, formula with its counts, formula, meaning) in three columns.

    Five would be too narrow for prose, so the meaning goes under the metric's name and the counts under the formula.
    """
    name, value, _, formula, _ = (setter.markup(cell, BOLD) for cell in grid.header)
    rows = [(WrappedOnce(name, CELL), WrappedOnce(value, NUMBER), WrappedOnce(formula, CELL))]
    values = _column([row[1] for row in (grid.header, *grid.rows)], setter)
    for (metric, _, working, how, meaning), number in zip(grid.rows, values.cells[1:], strict=True):
        about = WrappedOnce(f"{setter.markup(metric, BOLD)}<br/>{setter.faint(meaning)}", CELL)
        rows.append((about, number, WrappedOnce(f"{setter.markup(how)}<br/>{setter.faint(working)}", CELL)))
    rest = room - values.most - 12
    table = _table(rows, [0.55 * rest, values.most, 0.45 * rest + 12])
    table.setStyle([("LEFTPADDING", (2, 0), (2, -1), _PADDING + 12)])
    return table


def _table(rows: Sequence[Sequence[Paragraph]], widths: Sequence[float]) -> LongTable:
    """Return a table that repeats its header, and leaves no lone row on a page."""
    return LongTable(
        rows, widths, style=_LOOK, repeatRows=1, rowSplitRange=(3, -2), splitInRow=200, hAlign="LEFT", spaceAfter=6
    )


def too_large_note(file: str) -> Text:
    return Text("This table is too large for a page. It is in the workbook, and in {file}.", file=file)
