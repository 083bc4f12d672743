"""The confusion matrix as a picture."""

import textwrap
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from engine.evaluation.outcome import Outcome
from engine.present.blocks import Chart
from engine.present.drawing import FONT_SIZE, literal, new_axes
from engine.present.matrix import PREDICTED_AXIS, TOTAL, TRUE_AXIS, MatrixCells, Showing
from engine.present.theme import Theme
from engine.text import Text, shorten

_FEW = 4  # classes whose names fit side by side
_MOST_WITH_NUMBERS = 60


def matrix_chart(outcome: Outcome, showing: Showing = "counts") -> Chart:
    classes = len(outcome.matrix.names)
    side = min(classes, _MOST_WITH_NUMBERS) * _cell_inches(outcome)
    inches = (6.0, 4.0) if classes <= _FEW else (max(6.4, 3 + side), max(5.4, 2.6 + side))
    draw = _draw if classes <= _MOST_WITH_NUMBERS else _draw_without_numbers
    return Chart(
        "confusion_matrix", Text("Confusion matrix"), partial(draw, MatrixCells(outcome, showing)), inches
    )


def _cell_inches(outcome: Outcome) -> float:
    return max(0.3, 0.075 * len(f"{max(outcome.matrix.true_totals):,}"))


def _draw(cells: MatrixCells, figure: Figure, theme: Theme) -> None:
    size = len(cells.names)
    places = range(size + 1)
    axes = _frame(figure, theme)
    colours = np.array([[to_rgb(cells.colour(row, column, theme)) for column in places] for row in places])
    edges = np.arange(size + 2) - 0.5
    axes.pcolormesh(edges, edges, colours, edgecolors=theme.rule, linewidth=0.5)
    axes.invert_yaxis()
    font = 13 if size == 2 else 10 if size <= 8 else 7
    for row in places:
        for column in places:
            number, tag, is_total = cells.number(row, column), cells.tag(row, column), size in (row, column)
            if number.value or size <= 12 or is_total:
                ink = theme.faint if is_total or not number.value else theme.ink
                text = f"{number}\n{tag}" if tag else str(number)
                weight = "bold" if row == column and not is_total else "normal"
                axes.text(
                    column, row, text, ha="center", va="center", color=ink, size=font, weight=weight
                ).set_in_layout(False)
    if size <= _FEW:
        names = [literal(textwrap.fill(shorten(name, 40), 36 // size)) for name in cells.names]
    else:
        names = [literal(name, 32) for name in cells.names]
    axes.set_xticks(places, [*names, str(TOTAL)], rotation=0 if size <= _FEW else 90)
    axes.set_yticks(places, [*names, str(TOTAL)])


def _draw_without_numbers(cells: MatrixCells, figure: Figure, theme: Theme) -> None:
    matrix = cells.outcome.matrix
    axes = _frame(figure, theme)
    shares = matrix.counts / np.maximum(matrix.true_totals, 1)[:, None]
    picture = axes.imshow(100 * shares, cmap="Blues", vmin=0, vmax=100, aspect="auto")
    bar = figure.colorbar(picture, ax=axes, shrink=0.5)
    bar.set_label(literal(Text("% of true class")), color=theme.ink)
    places = range(0, len(cells.names), -(-len(cells.names) // _MOST_WITH_NUMBERS))
    names = [literal(cells.names[place], 32) for place in places]
    axes.set_xticks(places, names, rotation=90)
    axes.set_yticks(places, names)


def _frame(figure: Figure, theme: Theme) -> Axes:
    axes = new_axes(figure, theme, PREDICTED_AXIS, TRUE_AXIS)
    axes.grid(visible=False)
    axes.xaxis.tick_top()
    axes.xaxis.set_label_position("top")
    axes.tick_params(length=0, labelcolor=theme.ink, labelsize=FONT_SIZE)
    axes.spines[:].set_visible(False)
    return axes
