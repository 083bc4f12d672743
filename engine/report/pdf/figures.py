"""Charts stand on a page in rows of one or two, whose height gives a little to fill the page."""

from collections.abc import Sequence
from dataclasses import dataclass

from reportlab.platypus import Flowable, Paragraph

from engine.features.blocks import Chart
from engine.report.pictures import READABLE_SCALE

# In points.
_GUTTER = 18
_LOWEST = 165
_TALLEST = 225
_TALLEST_SQUARE = 270
_TOO_LITTLE = 90  # a chart grows to fill the page if less than this would be left under it
_SMALLEST_FIXED = 0.6  # the least scale for a "fixed" chart, which can be shrunk but not laid out anew
_WIDEST_HALF = 6.6  # in inches: a chart whose own width is greater gets a row to itself


@dataclass(frozen=True)
class ChartSlot:
    """A slot is the place of a chart on a page, in points from the bottom left corner."""

    chart: Chart
    page: int
    left: float
    bottom: float
    width: float
    height: float
    scale: float

    @property
    def inches(self) -> tuple[float, float]:
        return self.width / self.scale / 72, self.height / self.scale / 72


@dataclass(frozen=True)
class CaptionedChart:
    """This is a chart with the paragraphs that stand above it."""

    chart: Chart
    words: Sequence[Paragraph]  # above it

    @property
    def shares_a_row(self) -> bool:
        return self.chart.shape != "fixed" and self.chart.inches[0] <= _WIDEST_HALF


def fits_a_page(chart: Chart, room: tuple[float, float]) -> bool:
    """Tell whether a chart can be read once it is fitted into the room, which is in points."""
    return chart.shape != "fixed" or _fixed_scale(chart, room) >= _SMALLEST_FIXED


def _fixed_scale(chart: Chart, room: tuple[float, float]) -> float:
    return min(0.95, *(points / (72 * inches) for points, inches in zip(room, chart.inches, strict=True)))


class FigureRow(Flowable):  # type: ignore[misc]
    """A row draws its captions, and adds to `slots` the places that it keeps free for the charts."""

    def __init__(
        self, figures: Sequence[CaptionedChart], room: tuple[float, float], size: float, slots: list[ChartSlot]
    ) -> None:
        """`size` scales the heights that the charts would like."""
        super().__init__()
        self._figures = figures
        self._slots = slots
        self.width = room[0]
        self._column = (room[0] - _GUTTER * (len(figures) - 1)) / len(figures)
        self._words = max(sum(p.wrap(self._column, room[1])[1] + 3 for p in figure.words) for figure in figures)
        self.spaceBefore = 10
        self.spaceAfter = 6
        first = figures[0].chart
        self.fixed = first.shape == "fixed"
        if self.fixed:
            self._scale = _fixed_scale(first, (room[0], room[1] - self._words - 50))
            wanted = 72 * first.inches[1] * self._scale
            least = wanted * min(1, 0.88 / self._scale)
        else:
            self._scale = READABLE_SCALE
            wanted = max(self._wanted(figure.chart) for figure in figures) * size
            least = max(_LOWEST, 0.75 * wanted / size)
        self._ideal = wanted + self._words
        self.least = min(least, wanted) + self._words

    def wrap(self, _: float, room: float) -> tuple[float, float]:
        fills = not self.fixed and room < self._ideal + _TOO_LITTLE
        self.height = max(self.least, room - 1 if fills else min(self._ideal, room))
        return self.width, self.height

    def draw(self) -> None:
        height = self.height - self._words
        for place, figure in enumerate(self._figures):
            left = place * (self._column + _GUTTER)
            top = self.height
            chart = figure.chart
            for paragraph in figure.words:
                top -= paragraph.height + 3
                paragraph.drawOn(self.canv, left, top + 3)
            scale = height / 72 / chart.inches[1] if self.fixed else self._scale
            width = self._column if chart.shape == "free" else min(self._column, 72 * chart.inches[0] * scale)
            x, y = self.canv.absolutePosition(left + (self._column - width) / 2, 0)
            self._slots.append(ChartSlot(chart, self.canv.getPageNumber() - 1, x, y, width, height, scale))

    def _wanted(self, chart: Chart) -> float:
        points = 72 * self._scale
        height = points * chart.height_at(min(chart.inches[0], self._column / points))
        return min(height, _TALLEST_SQUARE if chart.shape == "square" else _TALLEST)
