"""Shared matplotlib helpers that give every chart the same axes, legends, fonts and number formats.

They also escape the names from the user's file, so that matplotlib draws those exactly as they are written.
"""

import logging
import re
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.text import Text as DrawnText
from matplotlib.ticker import FuncFormatter

from engine.base.blas import reserve_blas_buffer
from engine.base.number_format import Number
from engine.base.text import Text, shorten
from engine.evaluation.model_result import ModelResult
from engine.features.blocks import Chart
from engine.features.charts.theme import Theme

FONT_SIZE = 9
UNIT_RANGE = (-0.025, 1.025)  # the limits of an axis from 0 to 1
DASHED: dict[str, Any] = {"linewidth": 1, "linestyle": (0, (3, 3))}
ABOVE: dict[str, Any] = {  # places a legend in a row above the axes
    "loc": "lower left",
    "bbox_to_anchor": (0, 1),
    "ncols": 5,
    "frameon": False,
    "borderaxespad": 0,
}
_DASHES = ((), (4, 1.5), (1, 1.2), (6, 1.5, 1, 1.5), (8, 2.5), (4, 1.2, 1, 1.2, 1, 1.2), (2, 2.5))
_FALLBACK_FONTS = (
    *("Microsoft YaHei", "Malgun Gothic", "Yu Gothic", "Segoe UI Emoji", "Segoe UI Symbol"),
    *("PingFang SC", "Hiragino Sans", "Arial Unicode MS"),
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "WenQuanYi Zen Hei", "Droid Sans Fallback"),
    *("Noto Emoji", "Symbola"),
)
_SIGN_AND_NUMBER = re.compile(r"(\bp )?[<>≤≥=±] (?=-?\d)")
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")

# matplotlib would warn at every character and every redraw. An export says it once, in the user's words.
warnings.filterwarnings("ignore", r"Glyph \d+ .*missing from font", UserWarning)
logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)  # a fallback font may have no bold


@dataclass(frozen=True)
class LiveMarks:
    """A chart hands these back, so that the window can move its cut-off without redrawing the rest."""

    artists: Sequence[Artist]
    follow: Callable[[ModelResult], None]  # moves the artists to another decision of the same model
    cutoff_at: Callable[[float, float], float | None]  # gives the cut-off nearest to a point of the axes


def printable(text: object) -> str:
    """Replace control characters by spaces. They have no shape, and would break an SVG or a PDF."""
    return _UNPRINTABLE.sub(" ", str(text))


def unbroken(text: str) -> str:
    """Keep a line from ending between a sign and its number, as in “p < 0.001” or “≥ 0.5”."""
    return _SIGN_AND_NUMBER.sub(lambda found: found[0].replace(" ", "\N{NO-BREAK SPACE}"), text)


def literal(text: object, longest: int | None = None) -> str:
    """Pass all text through this: matplotlib takes whatever stands between two $ for mathematics."""
    shown = str(text) if longest is None else shorten(str(text), longest)
    return printable(shown).replace("$", r"\$")


@cache
def font_families() -> list[str]:
    """Return matplotlib's own font, then those on this machine that have Chinese, Japanese, Korean or emoji."""
    installed = set(font_manager.get_font_names())
    return ["DejaVu Sans", *(name for name in _FALLBACK_FONTS if name in installed)]


def paint(chart: Chart, figure: Figure, theme: Theme) -> object:
    """Draw a chart on an empty figure, and return what its function returns."""
    reserve_blas_buffer()  # a chart's transforms invert matrices
    figure.set_facecolor(theme.paper)
    drawn = chart.draw(figure, theme)
    for text in figure.findobj(DrawnText) if len(font_families()) > 1 else ():
        text.set_fontfamily(font_families())
    return drawn


def new_axes(figure: Figure, theme: Theme, x: Text | str = "", y: Text | str = "") -> Axes:
    """Add styled axes to a figure, with these titles across and up."""
    return style_axes(figure.add_subplot(), theme, x, y)


def style_axes(axes: Axes, theme: Theme, x: Text | str = "", y: Text | str = "") -> Axes:
    """Give axes the theme's colours, their titles, and numbers in the current language."""
    axes.set_facecolor(theme.paper)
    axes.set_xlabel(literal(x), color=theme.ink, fontsize=FONT_SIZE)
    axes.set_ylabel(literal(y), color=theme.ink, fontsize=FONT_SIZE)
    axes.tick_params(color=theme.rule, labelcolor=theme.faint, labelsize=FONT_SIZE - 0.5)
    axes.grid(color=theme.rule, linewidth=0.6)
    axes.set_axisbelow(True)
    for side, spine in axes.spines.items():
        spine.set(color=theme.rule, visible=side in ("left", "bottom"))
    for side, axis in (("bottom", axes.xaxis), ("left", axes.yaxis)):
        # To measure a spine, matplotlib places each tick of its axis again. That is needless where the ticks have
        # labels, which reach further. A panel that shares its neighbour's axis has none.
        if axis.get_tick_params()[f"label{side}"]:
            axes.spines[side].axis = None
        axis.set_major_formatter(FuncFormatter(lambda value, _: _tick(value)))
    return axes


def _tick(value: float) -> str:
    """Write a tick's number without floating-point noise: to 8 significant digits, and as a count if it is whole."""
    value = float(f"{value:.8g}") if abs(value) > 1e-300 else 0.0
    return str(Number(value, "count" if value.is_integer() and abs(value) < 1e12 else "exact"))


def in_percent(*axes: Axis) -> None:
    """Label these axes' shares as percentages."""
    for axis in axes:
        axis.set_major_formatter(FuncFormatter(lambda share, _: _tick(round(100 * share, 6)) + "%"))


def line_style(index: int, theme: Theme) -> dict[str, Any]:
    """Return the look of the nth line. Colour and dashes change together, so that lines differ in grey too."""
    return {
        "color": theme.series[index % len(theme.series)],
        "linestyle": (0, dashes) if (dashes := _DASHES[index % len(_DASHES)]) else "-",
        "linewidth": 1.7,
    }


@dataclass(frozen=True)
class Named:
    """A legend's label in two parts: a name that the user may reword, and figures after it, such as an AUC."""

    name: str
    numbers: str

    def __str__(self) -> str:
        return self.name + self.numbers


def legend(
    owner: Axes | Figure,
    theme: Theme,
    entries: Sequence[tuple[Artist, object]],
    title: object = "",
    **where: Any,
) -> None:
    """Add a legend. Handles and labels are passed outright, since matplotlib hides a label that starts with _."""
    drawn = owner.legend(
        [handle for handle, _ in entries],
        [literal(label) for _, label in entries],
        fontsize=FONT_SIZE - 0.5,
        labelcolor=theme.ink,
        facecolor=theme.paper,
        edgecolor=theme.rule,
        title=literal(title or ""),
        title_fontsize=FONT_SIZE - 0.5,
        alignment="left",
        **where,
    )
    drawn.get_title().set_color(theme.ink)
    for text, (_, label) in zip(drawn.get_texts(), entries, strict=True):
        if isinstance(label, Named):
            text.set_label(literal(label.name))
