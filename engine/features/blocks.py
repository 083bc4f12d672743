"""Blocks are the pieces of content that features produce: sentences, findings, tables and charts.

They say nothing of layout, so the window and every report format can show the same ones.

A feature is one topic of the analysis, such as calibration. A `Text` is a translatable message, and a `Number` a value
with its display style. A `Finding` is a warning or remark about the data.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from engine.base.findings import Finding
from engine.base.number_format import Number, Style
from engine.base.text import Joined, Text

if TYPE_CHECKING:
    import pyarrow as pa
    from matplotlib.figure import Figure

    from engine.data.table import Table
    from engine.features.charts.theme import Theme

_MOST_CELLS_ON_PAPER = 8000


@dataclass(frozen=True)
class ValueWithInterval:
    """A value with its 95% interval is one cell to read, and three columns in a spreadsheet."""

    value: float | None
    interval: tuple[float, float] | None
    style: Style
    working: Text | str = ""  # the formula with its counts or, with no value, the reason

    def __str__(self) -> str:
        value = str(Number(self.value, self.style))
        return f"{value} ({interval_text(self.interval, self.style)})" if self.interval else value


def interval_text(interval: tuple[float, float], style: Style) -> Text:
    """Write an interval's two ends in the style of its value."""
    low, high = (Number(end, "rough" if style in ("amount", "money") else style) for end in interval)
    if interval[0] < 0:  # a dash would run into the minus sign
        return Text("{low} to {high}", low=low, high=high)
    if style == "percent":
        low = Number(interval[0], "percent_figure")
    return Joined(low, high, between="–")


Cell = str | Text | Number | ValueWithInterval
"""A `str` is the user's own text, or empty. A `Number` stays a number in spreadsheets."""


def interval_titles(name: Cell) -> list[Cell]:
    """Return the titles of the three columns that a value with its interval takes in a spreadsheet."""
    return [name, Text("{name}, 95% low", name=name), Text("{name}, 95% high", name=name)]


@dataclass(frozen=True)
class Grid:
    """A table that is small enough to read. Its `key` names the exported file, and never holds the user's text."""

    key: str
    title: Text
    header: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]
    note: Text | None = None  # shown beneath
    hints: Sequence[Text | None] = ()  # what each column means, for tooltips
    printed: bool = True  # False for a table that is only exported as a file, since a chart or sentence covers it
    abridge: "Callable[[Grid], Grid] | None" = None  # gives a shorter form, for a page
    explains: bool = False  # its columns are a name, a value, the working, the formula and the meaning
    is_for_a_paper: bool = False  # it is copied as it is printed, with each value and its interval in one cell

    @property
    def fits_on_paper(self) -> bool:
        """Tell whether the grid is small enough to be worth its pages."""
        return len(self.rows) * len(self.header) <= _MOST_CELLS_ON_PAPER

    def on_paper(self) -> "Grid":
        """Return the form that a page shows."""
        return self.abridge(self) if self.abridge else self

    def sorted_by(self, column: int, *, falling: bool = False) -> "Grid":
        """Return the grid sorted by one column. Numbers sort as numbers, and undefined ones come last either way."""
        if not 0 <= column < len(self.header):
            return self

        def key(row: Sequence[Cell]) -> tuple[bool, float, str]:
            cell = row[column]
            if isinstance(cell, Number | ValueWithInterval):
                return (cell.value is None) != falling, cell.value or 0.0, ""
            return not falling, 0.0, str(cell).casefold()

        return replace(self, rows=sorted(self.rows, key=key, reverse=falling))

    def for_spreadsheets(self) -> "Grid":
        """Return the same grid with one number in each cell, so that an interval takes two more columns."""
        with_interval = {
            place for row in self.rows for place, cell in enumerate(row) if isinstance(cell, ValueWithInterval)
        }
        if not with_interval:  # which spares a matrix of many classes a copy of its cells
            return replace(self, hints=())

        def numbers(cell: Cell) -> list[Cell]:
            if isinstance(cell, ValueWithInterval):
                return [Number(value, cell.style) for value in (cell.value, *(cell.interval or (None, None)))]
            return [cell, "", ""]

        def spread(cells: Sequence[Cell], three: Callable[[Cell], list[Cell]]) -> list[Cell]:
            """Replace each cell of a column that has intervals by the three cells that `three` makes of it."""
            widened: list[Cell] = []
            for column, cell in enumerate(cells):
                widened += three(cell) if column in with_interval else [cell]
            return widened

        rows = [spread(row, numbers) for row in self.rows]
        return replace(self, header=spread(self.header, interval_titles), rows=rows, hints=())


@dataclass(frozen=True)
class Listing:
    """A listing is a table that may have millions of rows. It is produced in batches, and only for CSV and XLSX."""

    key: str
    title: Text
    header: Sequence[Cell]
    length: int
    batches: Callable[[], Iterator["pa.Table"]]  # text and number columns, in the header's order
    table: "Table | None" = None  # the user's file, if its columns are the last ones: their numbers are text
    counts_only: bool = False  # it holds no row and no id. Any other is in a report only when the rows are asked for.


@dataclass(frozen=True)
class Chart:
    """A chart's `draw` fills an empty Figure or SubFigure (constrained layout), and leaves the title to the caller."""

    key: str
    title: Text
    draw: Callable[["Figure", "Theme"], object]
    inches: tuple[float, float] = (6.4, 4.4)  # the size to export at
    shape: Literal["free", "square", "fixed"] = "free"  # how it adapts to another width; a fixed one is only scaled
    plain_title: Text | None = None  # in print, where the legend has the title's numbers
    banded: Callable[["Figure", "Theme"], object] | None = None  # draws it with a confidence band
    note: Text | None = None  # goes with its caption
    depends_on: object = None  # the window keeps its picture while this stays equal; with None, it always draws anew

    def height_at(self, width: float) -> float:
        """Return the height in inches at another width.

        A square chart loses as much height as width. Any other loses only 0.3 times as much, since its text keeps its
        size.
        """
        return self.inches[1] - (self.inches[0] - width) * (1 if self.shape == "square" else 0.3)


Block = Text | Finding | Grid | Listing | Chart
Blocks = Iterable[Block | None]  # a None stands for a block that does not apply
TerminalBlocks = Iterable[str | Text | Grid | None]  # paragraphs and tables for the terminal


@dataclass(frozen=True)
class Section:
    """A section of the report holds the blocks of one feature and of its parts."""

    key: str
    title: Text
    blocks: Sequence[Block]
    main_files: Sequence[str] = ()  # in the brief report, those of its charts and tables that are files too
