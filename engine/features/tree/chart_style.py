"""The charts of a tree's validation share this style, so that a colour means the same on each."""

from collections.abc import Sequence

from matplotlib.artist import Artist
from matplotlib.axes import Axes

from engine.features.charts.drawing import legend
from engine.features.charts.theme import Theme, blend


def training_colour(theme: Theme) -> str:
    """Return the colour of the rows that a tree learned from."""
    return blend(theme.paper, theme.faint, 0.65)


def tested_colour(theme: Theme) -> str:
    """Return the colour of the rows that a tree was tested on."""
    return theme.series[0]


def legend_above(axes: Axes, theme: Theme, entries: Sequence[tuple[Artist, object]]) -> None:
    """Add a legend of two columns, centred above the axes."""
    legend(axes, theme, entries, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False, borderaxespad=0)
