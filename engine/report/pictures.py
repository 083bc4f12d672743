"""A chart becomes a picture file here, at the chosen size, with the chosen words, and always in a light theme.

Reports and the saving of a single figure both use this. `FigureChoices` holds the user's width, resolution, colours and
wording. `Chart.inches` is the chart's natural size, and one whose `shape` is "fixed" can only be scaled. The footer has
two optional texts: the `stamp`, a line on the settings in force, and the `origin`, the input files and their checksums.

matplotlib is not thread-safe, so call these functions on the one thread that draws.
"""

from dataclasses import dataclass, replace
from typing import cast

from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.text import Text as DrawnText

from engine.base.text import Text, shorten, withholding
from engine.features.blocks import Chart
from engine.features.charts.drawing import FONT_SIZE, font_families, literal, paint, printable
from engine.features.charts.theme import GREY, PRINT
from engine.features.charts.wording import Label, reword
from engine.report.fonts import wrap_to_inches
from engine.report.rendering import Picture, render
from engine.settings import FigureChoices

CM = 2.54  # in an inch
ONE_COLUMN = 8.5  # in cm, as most journals have them
TWO_COLUMNS = 17.5  # in cm, as most journals have them
READABLE_POINTS = 7
READABLE_SCALE = READABLE_POINTS / (FONT_SIZE - 0.5)  # the scale at which ticks and legends have that size
LINE_SPACING = 1.35
_MARGIN = 0.14  # in inches
_TITLE_SIZE = 11  # in points, as is the footer's
_FOOTER_SIZE = 6.5
_NARROWEST = 3.9  # inches at full scale, under which no chart has room for its words
_AS_IT_COMES = FigureChoices()  # the defaults, with nothing reworded


@dataclass(frozen=True)
class ComposedFigure:
    """This is a figure that is laid out, with the scale by which it is magnified when it is written."""

    figure: Figure
    scale: float
    title: str
    labels: list[Label]  # the texts that the user may reword

    @property
    def centimetres(self) -> tuple[float, float]:
        width, height = self.figure.get_size_inches() * self.scale * CM
        return width, height

    @property
    def points(self) -> float:
        """Return the size in points of the axes' numbers and of the legend."""
        return (FONT_SIZE - 0.5) * self.scale


@withholding()
def picture(chart: Chart, choices: FigureChoices, stamp: Text | None = None, origin: Text | None = None) -> Picture:
    """Draw a chart for a file.

    `origin` names the input file and its checksum, in the metadata even if there is no footer.
    """
    composed = compose(chart, choices, stamp, origin)
    title = composed.title or chart.title
    return render(composed.figure, choices.kind, title, origin or stamp, choices.dpi, composed.scale, truetype=True)


@withholding()
def compose(chart: Chart, choices: FigureChoices, stamp: Text | None, origin: Text | None) -> ComposedFigure:
    """Lay out a chart with its title and footer. A narrow one is laid out anew, so that its text can still be read.

    The chart is scaled to the printed width, but not below `READABLE_SCALE`: past that, the layout narrows instead.
    Once the layout is down to `_NARROWEST`, the scale falls again.
    """
    printed_width = choices.width / CM if choices.width else chart.inches[0]
    least_scale = 0 if chart.shape == "fixed" else min(READABLE_SCALE, printed_width / _NARROWEST)
    scale = max(printed_width / chart.inches[0], least_scale)
    width = printed_width / scale
    theme = GREY if choices.grey else PRINT
    title = worded_title(chart, choices)
    height = chart.height_at(width)
    room = width - 2 * _MARGIN
    head = wrap_to_inches(shorten(printable(title), 200), room, _TITLE_SIZE, bold=True)
    footers = filter(None, (stamp, origin) if choices.footer else ())
    feet = [line for text in footers for line in wrap_to_inches(printable(text), room, _FOOTER_SIZE)]
    above = (_MARGIN if head else 0.03) + len(head) * _TITLE_SIZE * LINE_SPACING / 72
    below = (_MARGIN if feet else 0.03) + len(feet) * _FOOTER_SIZE * LINE_SPACING / 72
    figure = Figure((width, above + height + below), layout="constrained", facecolor=theme.paper)
    labels = paint_chosen(chart, inset(figure, 0.03, above, width - 0.06, height), choices)
    write_lines(figure, head, _MARGIN, _MARGIN, _TITLE_SIZE, theme.ink, bold=True)
    write_lines(figure, feet, _MARGIN, above + height + _MARGIN / 3, _FOOTER_SIZE, theme.faint)
    return ComposedFigure(figure, scale, title, [Label("title", str(chart.plain_title or chart.title)), *labels])


def bare_picture(chart: Chart, choices: FigureChoices, inches: tuple[float, float]) -> Picture:
    """Return a vector drawing, for a page that has its own titles and footers."""
    figure = Figure(inches, layout="constrained")
    paint_chosen(chart, figure, choices.but(grey=False))
    return render(figure, "pdf", chart.title, None)


def worded_title(chart: Chart, choices: FigureChoices) -> str:
    """Return the chart's title, or the words that the user put in its place."""
    original = str(chart.plain_title or chart.title)
    return dict(choices.wording).get(original, original)


def paint_chosen(chart: Chart, figure: Figure, choices: FigureChoices = _AS_IT_COMES) -> list[Label]:
    """Draw a chart as the user chose, and return the labels that can be reworded."""
    chosen = replace(chart, draw=chart.banded) if choices.band and chart.banded else chart
    paint(chosen, figure, GREY if choices.grey else PRINT)
    return reword(figure, dict(choices.wording))


def inset(figure: Figure, left: float, top: float, width: float, height: float) -> Figure:
    """Return a part of the figure for a chart to fill, placed in inches from the top left corner."""
    across, down = figure.get_size_inches()
    grid = figure.add_gridspec(
        3,
        3,
        width_ratios=(left, width, across - left - width),
        height_ratios=(top, height, down - top - height),
    )
    return cast("Figure", figure.add_subfigure(grid[1, 1]))


def write_lines(
    figure: Figure,
    lines: list[str],
    left: float,
    top: float,
    size: float,
    colour: str,
    *,
    bold: bool = False,
) -> None:
    """Write lines of text on a figure, placed in inches from the top left corner."""
    across, down = figure.get_size_inches()
    for place, line in enumerate(lines):
        baseline = top + size * (0.9 + place * LINE_SPACING) / 72
        text = _PlacedLine(
            left / across,
            1 - baseline / down,
            literal(line),
            color=colour,
            size=size,
            weight="bold" if bold else "normal",
            family=font_families(),
            in_layout=False,
            transform=figure.transSubfigure,
        )
        figure.add_artist(text)


class _PlacedLine(DrawnText):
    """This line of plain text starts at its position. matplotlib would measure it to align it, which is slow."""

    def draw(self, renderer: RendererBase) -> None:
        words = self.get_text().replace(r"\$", "$")  # undoes the escaping of `literal`
        if not words:
            return
        x, y = self.get_transform().transform(self.get_position())
        if renderer.flipy():
            y = renderer.get_canvas_width_height()[1] - y
        pen = renderer.new_gc()
        pen.set_foreground(self.get_color())
        renderer.open_group("text")
        renderer.draw_text(pen, x, y, words, self.get_fontproperties(), 0, mtext=self)
        renderer.close_group("text")
        pen.restore()
