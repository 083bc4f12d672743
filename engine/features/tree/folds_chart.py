"""This chart explains a tree's validation: a strip for each fold, with a bar for each row that trains or is tested.

    fold 1   T . . T . .      T is tested
    fold 2   . T . . T .      . trains

With a test file, or a test on the training rows, there are no folds: one strip trains and a second is tested.
"""

from functools import partial

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from engine.base.array_types import Flags
from engine.base.number_format import Number
from engine.base.text import Text
from engine.features.blocks import Chart
from engine.features.charts.drawing import literal, new_axes
from engine.features.charts.theme import Theme
from engine.features.tree.chart_style import legend_above, tested_colour, training_colour
from engine.models.tree.fitted import FittedTree

_MOST_ROWS = 60
_MOST_TREES = 10


def folds_chart(fitted: FittedTree) -> Chart:
    """Return the picture, with one strip for each of the first folds."""
    return Chart("tree_folds_picture", Text("Which rows train and which test"), partial(_draw, fitted), (6.4, 2.6))


def _strips(fitted: FittedTree) -> tuple[list[object], Flags, Flags, int]:
    """Return each strip's name, which of its rows train, which are tested, and the number of rows in all.

    The two masks are arrays of strip × row drawn.
    """
    validated = fitted.validated
    rows = fitted.rows_used
    if fitted.method in ("training", "test"):
        tested = len(fitted.validation.batches[0].rows)
        columns = np.arange(min(max(rows, tested), _MOST_ROWS))
        no_rows = np.zeros(len(columns), np.bool_)
        trains = np.array([columns < rows, no_rows])
        second = Text("test file") if fitted.method == "test" else Text("the same rows")
        tests = np.array([no_rows, columns < tested])
        return [Text("this file"), second], trains, tests, max(rows, tested)
    shown = fitted.data.rows[:_MOST_ROWS]
    trees = np.arange(min(validated.tested.shape[1], _MOST_TREES))
    # A row with a count is tested in every fold that holds some of its cases.
    tests = np.array([np.isin(shown, validated.rows[validated.fold == tree]) for tree in trees])
    return [Number(tree + 1, "count") for tree in trees.tolist()], ~tests, tests, rows


def _draw(fitted: FittedTree, figure: Figure, theme: Theme) -> None:
    names, trains, tests, rows = _strips(fitted)
    shown = trains.shape[1]
    folds = fitted.validated.tested.shape[1]
    across = Text("Rows, in the file's order")
    if shown < rows:
        across = Text("The first {shown} of {all} rows", shown=shown, all=rows)
    down = Text("Fold") if folds <= _MOST_TREES else Text("First folds")
    axes = new_axes(figure, theme, across, down if folds > 1 else "")
    pale = training_colour(theme)
    strong = tested_colour(theme)
    # Tested rows are taller as well as stronger, so that colour is not the only sign.
    for cells, colour, height in ((trains, pale, 0.5), (tests, strong, 0.86)):
        strip, row = np.nonzero(cells)
        axes.bar(row, height, 0.86, strip - height / 2, color=colour, linewidth=0)
    axes.set(xticks=[], xlim=(-0.6, shown - 0.4), ylim=(len(names) - 0.5, -0.5))
    axes.set_yticks(range(len(names)), [literal(name) if len(names) > 1 else "" for name in names])
    axes.tick_params(length=0)
    axes.grid(False)
    axes.spines[:].set_visible(False)
    entries = [(Patch(color=pale), Text("trains")), (Patch(color=strong), Text("is tested"))]
    legend_above(axes, theme, entries)
