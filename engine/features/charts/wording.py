"""The user may replace the axis titles and the curves' names on a drawn chart."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from matplotlib.figure import Figure
from matplotlib.text import Text as DrawnText

from engine.features.charts.drawing import literal

Role = Literal["title", "across", "up", "curve"]


@dataclass(frozen=True)
class Label:
    """A label is one piece of a chart's own words, with what it names."""

    role: Role
    words: str


def reword(figure: Figure, wording: Mapping[str, str]) -> list[Label]:
    """Put the user's words on a drawn chart, and return the chart's own. The numbers after a curve's name stay."""
    labels = []
    for role, text in _texts(figure):
        own = str(text.get_label()) or text.get_text()
        if words := own.replace(r"\$", "$"):
            labels.append(Label(role, words))
            if words in wording and (wording[words] or role != "curve"):
                text.set_text(literal(wording[words]) + text.get_text().removeprefix(own))
    return list(dict.fromkeys(labels))


def _texts(figure: Figure) -> Iterator[tuple[Role, DrawnText]]:
    yield from (("across", axes.xaxis.label) for axes in figure.axes)
    yield from (("up", axes.yaxis.label) for axes in figure.axes)
    for legend in filter(None, (*(axes.get_legend() for axes in figure.axes), *figure.legends)):
        yield from (("curve", text) for text in legend.get_texts())
