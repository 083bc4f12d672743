"""Charts as PNG and SVG files: a fixed size and a light theme, whatever the window's.

matplotlib is not thread-safe: call these on the one thread that draws.
"""

import io
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Literal, cast

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.image import imsave
from matplotlib.text import Text as DrawnText

from engine.present.blocks import Chart
from engine.present.charts.drawing import font_families, literal, paint, printable
from engine.present.charts.theme import LIGHT
from engine.report.fonts import missing_letters, wrapped
from engine.text import Text, shorten
from engine.version import VERSION

Kind = Literal["png", "svg"]
PRINT_DPI = 300
_MOST_PIXELS = 16_000_000  # a poster-sized chart gets fewer dots an inch
_MARGIN = 0.14
_TITLE_SIZE, _FOOTER_SIZE = 12, 6.5
LINE_SPACING = 1.35


@dataclass(frozen=True)
class Picture:
    """Already drawn: `content` may be asked for on any thread."""

    encode: Callable[[], bytes]
    missing_letters: frozenset[str]  # for `fonts.missing_letters_warning`

    @cached_property
    def content(self) -> bytes:
        return self.encode()


def picture(chart: Chart, kind: Kind, footer: Text | None = None, origin: Text | None = None) -> Picture:
    """`origin` names the input file and its checksum, under the footer and in the file's metadata."""
    width, height = chart.inches
    room = width - 2 * _MARGIN
    title = wrapped(shorten(printable(chart.title), 200), room, _TITLE_SIZE, bold=True)
    feet = [line for text in (footer, origin) if text for line in wrapped(printable(text), room, _FOOTER_SIZE)]
    above = _MARGIN + len(title) * _TITLE_SIZE * LINE_SPACING / 72
    below = _MARGIN + len(feet) * _FOOTER_SIZE * LINE_SPACING / 72
    figure = Figure((width, above + height + below), layout="constrained", facecolor=LIGHT.paper)
    paint(chart, inset(figure, _MARGIN / 2, above, width - _MARGIN, height), LIGHT)
    write(figure, title, _MARGIN, _MARGIN, _TITLE_SIZE, LIGHT.ink, bold=True)
    write(figure, feet, _MARGIN, above + height + _MARGIN / 3, _FOOTER_SIZE, LIGHT.faint)
    return rendered(figure, kind, chart.title, origin or footer)


def bare_picture(chart: Chart) -> Picture:
    """A PNG for a page that has its own titles and footers."""
    figure = Figure(chart.inches, layout="constrained")
    paint(chart, figure, LIGHT)
    return rendered(figure, "png", chart.title, None)


def inset(figure: Figure, left: float, top: float, width: float, height: float) -> Figure:
    """A part of the figure for a chart to fill, in inches from the top left corner."""
    across, down = figure.get_size_inches()
    grid = figure.add_gridspec(
        3,
        3,
        width_ratios=(left, width, across - left - width),
        height_ratios=(top, height, down - top - height),
    )
    return cast("Figure", figure.add_subfigure(grid[1, 1]))


def write(
    figure: Figure,
    lines: list[str],
    left: float,
    top: float,
    size: float,
    colour: str,
    bold: bool = False,
) -> None:
    """Lines of text, in inches from the top left corner."""
    across, down = figure.get_size_inches()
    for place, line in enumerate(lines):
        baseline = top + size * (0.9 + place * LINE_SPACING) / 72
        figure.text(
            left / across,
            1 - baseline / down,
            literal(line),
            color=colour,
            size=size,
            weight="bold" if bold else "normal",
            family=font_families(),
            in_layout=False,
        )


def rendered(figure: Figure, kind: Kind, title: object, description: object | None) -> Picture:
    metadata = {"Title": printable(title), "Description": printable(description or "")}
    metadata["Software" if kind == "png" else "Creator"] = f"Gabarito {VERSION}"
    # Laid out here, since savefig would go through a whole drawing just for that.
    if (layout := figure.get_layout_engine()) is not None:
        layout.execute(figure)
        figure.set_layout_engine(None)
    if kind == "svg":
        drawing = io.BytesIO()
        figure.savefig(drawing, format=kind, metadata=metadata)
        encode: Callable[[], bytes] = drawing.getvalue
    else:
        figure.set_dpi(min(PRINT_DPI, int(math.sqrt(_MOST_PIXELS / math.prod(figure.get_size_inches())))))
        pixels, size = FigureCanvasAgg(figure).print_to_buffer()
        encode = partial(_png, pixels, size, figure.dpi, metadata)
    shown = "".join(text.get_text() for text in figure.findobj(DrawnText) if text.get_visible())
    return Picture(encode, frozenset(missing_letters(shown)))


def _png(pixels: bytes, size: tuple[int, int], dpi: float, metadata: dict[str, str]) -> bytes:
    """Compressing takes about as long as drawing, and need not hold up the thread that draws."""
    content = io.BytesIO()
    image = np.frombuffer(pixels, np.uint8).reshape(size[1], size[0], 4)
    imsave(content, image, format="png", dpi=dpi, metadata=metadata)
    return content.getvalue()
