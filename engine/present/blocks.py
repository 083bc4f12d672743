"""The pieces that the window and every report format are made of."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from engine.findings import Finding
from engine.formats import Number
from engine.text import Text

if TYPE_CHECKING:
    import pyarrow as pa
    from matplotlib.figure import Figure

    from engine.present.theme import Theme

Cell = str | Text | Number
"""A `str` is the user's own text, or empty. A `Number` stays a number in spreadsheets."""


@dataclass(frozen=True)
class Grid:
    """A table small enough to read. Its key is ours, never the user's, and names the exported file."""

    key: str
    title: Text
    header: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]
    note: Text | None = None  # shown beneath
    hints: Sequence[Text | None] = ()  # what each column means, for tooltips


@dataclass(frozen=True)
class Listing:
    """A table that may have millions of rows: produced in batches, and only for CSV and XLSX."""

    key: str
    title: Text
    header: Sequence[Cell]
    length: int
    batches: Callable[[], Iterator["pa.Table"]]  # text and number columns, in the header's order


@dataclass(frozen=True)
class Chart:
    """`draw` fills an empty Figure or SubFigure (constrained layout), and leaves the title to the caller."""

    key: str
    title: Text
    draw: Callable[["Figure", "Theme"], object]
    inches: tuple[float, float] = (6.4, 4.4)  # the size to export at


Block = Text | Finding | Grid | Listing | Chart


@dataclass(frozen=True)
class Section:
    key: str
    title: Text
    blocks: Sequence[Block]
