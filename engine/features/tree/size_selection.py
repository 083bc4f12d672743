"""A chart and a sentence show the error against the tree's size, and the choice by the one-standard-error rule.

`ErrorBySize` has arrays indexed by the depth at which the tree is cut: its leaves, training error and validated error.
Its `best` is the depth with the least validated error, `limit` is that error plus its standard error, and `simplest`
is the least depth whose error is within the limit. If `in_costs`, the errors are mean costs.
"""

from functools import partial

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullFormatter

from engine.base.text import Joined, Plural, Text
from engine.features.blocks import Chart
from engine.features.charts.drawing import in_percent, line_style, new_axes
from engine.features.charts.theme import Theme
from engine.features.tree.chart_style import legend_above, tested_colour, training_colour
from engine.models.tree.size_selection import ErrorBySize

NO_SIZES = Text(
    "Choosing a size needs rows that the tree has not seen. Validate it with cross-validation, a holdout, "
    "leave-one-out or a test file, and undo any edits made by hand."
)
RAZOR = Text(
    "A bigger tree always fits its training rows at least as well, but may only be learning their noise. "
    "Each point is the tree cut one level deeper. Of two trees that do about as well, prefer the smaller."
)
_MOST_MARKED = 40  # points of a line that get a marker


def offer(sizes: ErrorBySize) -> Text:
    """Say which is the simplest tree within one standard error of the best."""
    simplest = sizes.simplest
    full = sizes.deepest
    if simplest == full:
        return Text("No smaller tree comes within one standard error of the full tree. Keep it as it is.")
    values = {"small": float(sizes.validated[simplest]), "large": float(sizes.validated[full])}
    size = Plural(
        "The simplest tree within one standard error of the best has {n} leaf, where the full tree has {full}.",
        "The simplest tree within one standard error of the best has {n} leaves, where the full tree has {full}.",
        int(sizes.leaves[simplest]),
        full=int(sizes.leaves[full]),
    )
    if sizes.in_costs:
        return Joined(size, Text("Its validated cost per case is {small}, against {large}.", **values))
    return Joined(size, Text("Its validated error is {small:percent}, against {large:percent}.", **values))


def sizes_chart(sizes: ErrorBySize) -> Chart:
    """Return the chart of the training and the validated error against the number of leaves."""
    return Chart("tree_sizes", Text("Error against the tree's size"), partial(_draw, sizes))


def _draw(sizes: ErrorBySize, figure: Figure, theme: Theme) -> None:
    axes = new_axes(figure, theme, Text("Leaves"), Text("Cost per case") if sizes.in_costs else Text("Error"))
    if sizes.leaves[-1] > 50:
        numbers = axes.xaxis.get_major_formatter()
        axes.set_xscale("log")
        axes.xaxis.set(major_formatter=numbers, minor_formatter=NullFormatter())
    else:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    if not sizes.in_costs:
        in_percent(axes.yaxis)
    validated, training = (
        axes.plot(sizes.leaves, errors, **line_style(place, theme))[0]
        for place, errors in enumerate((sizes.validated, sizes.training))
    )
    for line, colour in ((validated, tested_colour(theme)), (training, training_colour(theme))):
        line.set(color=colour, markevery=1 + len(sizes.leaves) // _MOST_MARKED)
    band = axes.axhspan(sizes.validated[sizes.best], sizes.limit, color=tested_colour(theme), alpha=0.15, linewidth=0)
    at = sizes.simplest
    (ring,) = axes.plot(sizes.leaves[at], sizes.validated[at], "o", ms=12, mfc="none", mec=theme.ink, mew=1.5)
    entries = [
        (validated, Text("validated")),
        (training, Text("training")),
        (band, Text("one standard error")),
        (ring, Text("simplest within it")),
    ]
    legend_above(axes, theme, entries)
