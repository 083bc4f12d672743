"""Replaces a drawn chart's axis titles and legend entries with the user's own words.

A wording maps each original text to its replacement. It is applied to the finished matplotlib figure, so the functions
that draw the charts need not know of it.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from matplotlib.figure import Figure
from matplotlib.text import Text as DrawnText

from engine.features.charts.drawing import literal

# What a text names: the chart, the horizontal axis, the vertical axis, or an entry of the legend.
Role = Literal["title", "across", "up", "curve"]


@dataclass(frozen=True)
class Label:
    """A text of a chart that the user may replace, in its original words."""

    role: Role
    words: str


def reword(figure: Figure, wording: Mapping[str, str]) -> list[Label]:
    """Apply a wording to a figure, and return the original texts that can be replaced, each once.

    An empty replacement removes an axis title, but is ignored for a curve. The numbers after a curve's name stay.
    """
    labels = []
    for role, text in _texts(figure):
        # `drawing.legend` keeps a curve's bare name, without its numbers, as the artist's label.
        original = str(text.get_label()) or text.get_text()
        if words := original.replace(r"\$", "$"):  # undoes the escaping of `literal`
            labels.append(Label(role, words))
            if words in wording and (wording[words] or role != "curve"):
                text.set_text(literal(wording[words]) + text.get_text().removeprefix(original))
    return list(dict.fromkeys(labels))


def _texts(figure: Figure) -> Iterator[tuple[Role, DrawnText]]:
    yield from (("across", axes.xaxis.label) for axes in figure.axes)
    yield from (("up", axes.yaxis.label) for axes in figure.axes)
    for legend in filter(None, (*(axes.get_legend() for axes in figure.axes), *figure.legends)):
        yield from (("curve", text) for text in legend.get_texts())
