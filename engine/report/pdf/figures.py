"""Reserve room for charts in the PDF report, in rows of one or two that stretch or shrink a little to fill the page.

Only the captions are drawn here. Each chart's place is recorded as a `ChartSlot`, and its drawing is merged in later.

`Chart.inches` is a chart's natural width and height, and `Chart.shape` says how it adapts: a "free" one is laid out at
any size, a "square" one keeps its plot square, and a "fixed" one can only be scaled. A scale is the printed size over
the drawn size. At `READABLE_SCALE` the axes' text is printed at 7 points. There are 72 points in an inch.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from reportlab.platypus import Flowable, Paragraph

from engine.features.blocks import Chart
from engine.report.pictures import READABLE_SCALE

# In points.
_GUTTER = 18  # between two charts
_LOWEST = 165  # this and the next two bound a chart's height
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
        """The size at which to draw the chart, so that it fills the slot once it is scaled."""
        return self.width / self.scale / 72, self.height / self.scale / 72


@dataclass(frozen=True)
class CaptionedChart:
    """This is a chart with the paragraphs that stand above it."""

    chart: Chart
    words: Sequence[Paragraph]  # its caption, and any note

    @property
    def shares_a_row(self) -> bool:
        return self.chart.shape != "fixed" and self.chart.inches[0] <= _WIDEST_HALF


def fits_a_page(chart: Chart, room: tuple[float, float]) -> bool:
    """Tell whether a chart can be read once it is fitted into the room, which is in points."""
    return chart.shape != "fixed" or _fixed_scale(chart, room) >= _SMALLEST_FIXED


def _fixed_scale(chart: Chart, room: tuple[float, float]) -> float:
    """Return the largest scale, up to 0.95, at which both the chart's width and its height fit the room."""
    return min(0.95, *(points / (72 * inches) for points, inches in zip(room, chart.inches, strict=True)))


class FigureRow(Flowable):  # type: ignore[misc]
    """A row draws its captions, and adds to `slots` the places that it keeps free for the charts."""

    def __init__(
        self, figures: Sequence[CaptionedChart], room: tuple[float, float], size: float, slots: list[ChartSlot]
    ) -> None:
        """Work out the row's ideal height and its `least` height, both with the captions.

        `room` is the width and height of a page's text area, and `size` is a factor on the ideal height of charts that
        are not fixed. These may shrink to 75% of their usual height, and a fixed one to a scale of 0.88.
        """
        super().__init__()
        self._figures = figures
        self._slots = slots
        self.width = room[0]
        self._column = (room[0] - _GUTTER * (len(figures) - 1)) / len(figures)
        self._caption_height = max(
            sum(p.wrap(self._column, room[1])[1] + 3 for p in figure.words) for figure in figures
        )
        self.spaceBefore = 10
        self.spaceAfter = 6
        first = figures[0].chart
        self.fixed = first.shape == "fixed"
        if self.fixed:
            self._scale = _fixed_scale(first, (room[0], room[1] - self._caption_height - 50))
            wanted = 72 * first.inches[1] * self._scale
            least = wanted * min(1, 0.88 / self._scale)
        else:
            self._scale = READABLE_SCALE
            wanted = max(self._wanted(figure.chart) for figure in figures) * size
            least = max(_LOWEST, 0.75 * wanted / size)
        self._ideal = wanted + self._caption_height
        self.least = min(least, wanted) + self._caption_height

    def wrap(self, _: float, room: float) -> tuple[float, float]:
        """Tell ReportLab the row's size, given the height left on the page.

        It takes all of that height if little would remain, or else its ideal height as far as there is room, and never
        less than its least. A fixed chart does not grow.
        """
        fills = not self.fixed and room < self._ideal + _TOO_LITTLE
        self.height = max(self.least, room - 1 if fills else min(self._ideal, room))
        return self.width, self.height

    def draw(self) -> None:
        """Draw each chart's captions at the top of its column, and record a slot centred under them."""
        height = self.height - self._caption_height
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
        """Return a chart's height in points once it is narrowed to its column, up to the tallest allowed."""
        points = 72 * self._scale
        height = points * chart.height_at(min(chart.inches[0], self._column / points))
        return min(height, _TALLEST_SQUARE if chart.shape == "square" else _TALLEST)
