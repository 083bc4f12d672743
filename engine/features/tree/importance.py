"""This chart shows which attributes (predictor columns) matter most in a decision tree.

`tree.importances` gives each one's share of all the entropy that the tree's splits remove, the largest first.
"""

from functools import partial

from matplotlib.figure import Figure

from engine.base.number_format import Number
from engine.base.text import Text
from engine.features.blocks import Chart
from engine.features.charts.drawing import FONT_SIZE, in_percent, literal, new_axes
from engine.features.charts.theme import Theme
from engine.models.tree.tree import Tree

_MOST_BARS = 15


def importance_chart(tree: Tree) -> Chart | None:
    """Return a bar for each of the most important attributes, or None for a tree that asks nothing."""
    if not tree.importances:
        return None
    return Chart("tree_importance", Text("What matters most"), partial(_draw, tree))


def _draw(tree: Tree, figure: Figure, theme: Theme) -> None:
    names, shares = zip(*list(tree.importances.items())[:_MOST_BARS], strict=True)
    axes = new_axes(figure, theme, Text("Importance"))
    bars = axes.barh(range(len(names)), shares, 0.6, color=theme.faint)
    axes.bar_label(
        bars, [str(Number(share, "percent")) for share in shares], padding=4, color=theme.ink, size=FONT_SIZE
    )
    axes.set_yticks(range(len(names)), [literal(name, 40) for name in names], color=theme.ink)
    axes.set(xlim=(0, 1.12 * shares[0]), ylim=(max(len(names), 6) - 0.4, -0.6))
    axes.grid(False, axis="y")
    in_percent(axes.xaxis)
