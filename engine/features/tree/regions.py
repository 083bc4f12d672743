"""Two numeric attributes make a plane, with the rows as points and the region that each leaf cuts out."""

from functools import partial
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Rectangle

from engine.base.number_format import Number
from engine.base.text import Text, shorten
from engine.features.blocks import Chart
from engine.features.charts.drawing import FONT_SIZE, legend, literal, new_axes
from engine.features.charts.theme import Theme, blend
from engine.features.tree.layout import class_colour
from engine.models.tree.fitted import FittedTree
from engine.models.tree.rules import BranchCondition, every_node

_MOST_POINTS = 3000
_MOST_LEAVES = 500
_MOST_CLASSES = 7  # there are as many shapes of marker
_MOST_LABELLED = 6  # with more leaves, the cuts are not labelled with their thresholds
ABOUT_REGIONS = Text(
    "Each question cuts a region in two, parallel to an axis. A region is tinted like the class that its leaf "
    "answers, so a point of another class in it is a mistake."
)


def _plane(fitted: FittedTree) -> list[int] | None:
    """Return the indices of the two attributes to plot: the only two that there are, or the only two split on.

    Return None unless both are numeric and neither is private (an id of people), or if the tree is too large to draw.
    """
    tree = fitted.tree
    numbers = [
        place
        for place, attribute in enumerate(tree.attributes)
        if attribute.categories is None and not attribute.private
    ]
    asked = np.unique(tree.nodes.attribute[~tree.nodes.is_leaf]).tolist()
    plane = numbers if len(numbers) == len(tree.attributes) == 2 else asked
    drawable = tree.leaves <= _MOST_LEAVES and len(tree.classes) <= _MOST_CLASSES
    return plane if drawable and len(plane) == 2 and set(plane) <= set(numbers) else None


def regions_chart(fitted: FittedTree) -> Chart | None:
    """Return the plane, or None unless a small tree asks about just two numeric attributes."""
    if (plane := _plane(fitted)) is None:
        return None
    return Chart("tree_regions", Text("The regions that the tree cuts"), partial(_draw, fitted, plane), (6.4, 5))


def _draw(fitted: FittedTree, plane: list[int], figure: Figure, theme: Theme) -> None:
    """Scatter the training rows by class, then tint each leaf's rectangle and label each split's threshold."""
    tree = fitted.tree
    data = fitted.data
    columns = [data.encoded.columns[place] for place in plane]
    names = [column.attribute.name for column in columns]
    axes = new_axes(figure, theme, *map(shorten, names))
    axes.grid(False)
    # Take every k-th row, with k rounded up so that at most _MOST_POINTS are drawn.
    rows = data.rows[:: -(-len(data.rows) // _MOST_POINTS)]
    points = np.array([column.numbers[column.codes[rows]] for column in columns])
    entries = []
    for code, name in enumerate(tree.classes):
        x, y = points[:, np.isfinite(points).all(axis=0) & (data.truth[rows] == code)]
        style: dict[str, Any] = {"color": class_colour(tree, code, theme), "marker": "os^DvPX"[code]}
        entries.append(
            (
                axes.scatter(x, y, 36 if len(rows) < 300 else 10, edgecolors=theme.ink, linewidths=0.4, **style),
                shorten(name, 24),
            )
        )
    limits = axes.get_xlim(), axes.get_ylim()
    for node, conditions in every_node(tree):
        sides = [conditions.get(name, BranchCondition(name)) for name in names]
        if any(side.only_missing for side in sides):
            continue
        (left, right), (bottom, top) = map(_span, sides, limits)
        if tree.nodes.is_leaf[node]:
            tint = blend(theme.paper, class_colour(tree, int(tree.answers[node]), theme), 0.2)
            style = {"facecolor": tint, "edgecolor": theme.ink, "linewidth": 0.8, "zorder": 0}
            axes.add_patch(Rectangle((left, bottom), right - left, top - bottom, **style))
        elif tree.leaves <= _MOST_LABELLED and np.isfinite(cut := float(tree.nodes.threshold[node])):
            upright = bool(tree.nodes.attribute[node] == plane[0])  # a split on the x attribute is a vertical line
            label = literal(f"{shorten(names[0] if upright else names[1], 16)} = {Number(cut, 'exact')}")
            style = {"color": theme.ink, "fontsize": FONT_SIZE, "textcoords": "offset points", "in_layout": False}
            axes.annotate(
                label,
                (cut, bottom) if upright else (left, cut),
                (4, 4 if upright else -12),
                rotation=90 if upright else 0,
                **style,
            )
    axes.set(xlim=limits[0], ylim=limits[1])
    drawn = int(np.isfinite(points).all(axis=0).sum())
    title = str(Text("{shown} of {all} rows", shown=drawn, all=len(data.rows))) if drawn < len(data.rows) else None
    legend(axes, theme, entries, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    if title and (key := axes.get_legend()):
        key.set_title(title, FontProperties(size=8))
        key.get_title().set_color(theme.faint)


def _span(side: BranchCondition, limits: tuple[float, float]) -> tuple[float, float]:
    """Return the range that a node's condition allows on one axis, clipped to the axis's limits."""
    low = limits[0] if side.above is None else side.above
    high = limits[1] if side.at_most is None else side.at_most
    return float(np.clip(low, *limits)), float(np.clip(high, *limits))
