"""Draw the confusion matrix for the window and the report, legibly for anything from two classes to thousands.

Rows are the true class and columns the predicted one, and each ends in a total. `MatrixCells` gives every cell's number
and colour, so this file only does the layout. `size` is the number of classes, `letters` the room for a class's name in
characters, and `font` a size in points.
"""

import textwrap
from collections.abc import Sequence
from functools import cache, partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PathCollection
from matplotlib.colors import LinearSegmentedColormap, NoNorm, PowerNorm, to_rgb
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

from engine.base.text import Text, shorten
from engine.evaluation.model_result import ModelResult
from engine.features.blocks import Chart
from engine.features.charts.drawing import FONT_SIZE, in_percent, literal, new_axes
from engine.features.charts.theme import Theme
from engine.features.overview.matrix import CELL_NAMES, TOTAL, MatrixCells, Showing, side_titles

_FEW = 4  # classes whose names fit side by side
_MOST_WITH_ZEROS = 12  # classes; with more, empty cells are left blank
_MOST_WITH_NUMBERS = 60  # classes; with more, the matrix is a heat map
_ROOM_FOR_WORDS = 0.68  # inches each way, under which a cell is named TP, FN, FP or TN
_SMALLEST_FONT = 5.5
_MOST_SHRUNK = 0.65  # of the usual size of a class's name
_DIGIT = 0.72  # a bold digit's width and a little air, as a share of the font's size
_LETTER = 0.075  # inches, about, of a class's name
_LINE = 0.16  # inches, that a name takes of the height
_ABOVE_NUMBERED = 0.5  # inches, for the axis's title and the columns' numbers
_POINTS_AN_INCH = 50  # the size of the type that a row holds with some air, for each inch of its height


def matrix_chart(model_result: ModelResult, showing: Showing = "counts") -> Chart:
    """Return the picture, at a size that grows with the number of classes and the length of their names."""
    cells = MatrixCells(model_result, showing)
    classes = len(cells.names)
    name_inches = 0.5 + _LETTER * min(32, max(map(len, cells.names)))
    if classes <= _FEW:
        inches = (5.4, 3.4) if classes == 2 else (6.0, 4.0)
    elif classes <= _MOST_WITH_NUMBERS:
        digits, total = _column_widths(cells)
        inches = (
            max(4.5, (classes + total) * max(0.26, 0.085 * digits)) + name_inches,
            max(3.4, (classes + 1) * 0.24) + name_inches,
        )
    else:
        inches = (9 + name_inches, 8 + name_inches)
    title = Text("Confusion matrix")
    draw = partial(_draw, cells)
    return Chart("confusion_matrix", title, draw, inches, "free" if classes <= _FEW else "fixed")


def _column_widths(cells: MatrixCells) -> tuple[int, float]:
    """Return the width of a class's column in characters, and that of the totals as a multiple of it."""
    size = len(cells.names)
    # A class's column is measured by its diagonal cell and its total. The index `size` is that of the totals.
    class_width = max(len(str(cells.number(row, column))) for column in range(size) for row in (column, size))
    total_width = max(len(str(cells.number(row, size))) for row in range(size + 1))
    multiple = (total_width + 0.5) / class_width if size > _FEW else 0.75 * total_width / class_width
    return class_width, max(1, multiple)


def _draw(cells: MatrixCells, figure: Figure, theme: Theme) -> None:
    """Fit the names and numbers to the room.

    Where names above the columns would leave the rows too low, each column goes by the number of its row. Where the
    counts would still be too small to read, only colours are shown.
    """
    size = len(cells.names)
    width = figure.bbox.width / figure.dpi
    height = figure.bbox.height / figure.dpi
    letters = min(32, int(width / 4 / _LETTER), max(6, *map(len, cells.names)))
    name_inches = 0.4 + _LETTER * letters
    axes = _frame(figure, theme, cells.model_result)
    shade = partial(_shades, cells, axes, theme, letters, most_names=int((height - name_inches) / _LINE))
    if size > _MOST_WITH_NUMBERS:
        shade()
        return
    digits, total = _column_widths(cells)
    cell_inches = (width - name_inches) / (size + total)
    usual_font = 14 if size == 2 else 10 if size <= 8 else 8
    font = min(usual_font, 72 * cell_inches / _DIGIT / digits)  # in points, so that the longest number fits its cell
    is_numbered = size > _FEW and (height - name_inches) / size < _LINE
    if is_numbered:
        font = min(font, _POINTS_AN_INCH * (height - _ABOVE_NUMBERED) / (size + 1))
    if size > _FEW and font < _SMALLEST_FONT:
        shade()
        return
    # The edges of the cells. With few classes the totals' row is half as high, so that the eye goes to the counts.
    across, down = (np.append(np.arange(size + 1), size + last) for last in (total, 0.5 if size <= _FEW else 1))
    places = range(size + 1)
    colours = np.array([[to_rgb(cells.colour(row, column, theme)) for column in places] for row in places])
    axes.pcolormesh(across, down, colours, edgecolors=theme.rule, linewidth=0.5)
    axes.invert_yaxis()
    xs, ys = (((edges[1:] + edges[:-1]) / 2).tolist() for edges in (across, down))
    has_room = min(cell_inches, (height - 0.6) / 2.5) >= _ROOM_FOR_WORDS
    _numbers(cells, axes, theme, (xs, ys), font, in_words=has_room)
    axes.xaxis.label.set_x(size / 2 / across[-1])
    axes.yaxis.label.set_y(1 - size / 2 / down[-1])
    if is_numbered:
        _name_by_numbers(axes, (xs, ys), cells.names, letters, font)
        return
    names = [*cells.names, str(TOTAL)]
    if size <= _FEW:
        _name_in_lines(axes.yaxis, ys, names, letters)
    else:
        axes.set_yticks(ys, [literal(name, letters) for name in names])
    longest = max(len(word) for name in cells.names for word in (name.split() if size <= _FEW else [name]))
    if size == 2 or _LETTER * longest <= cell_inches:
        _name_in_lines(axes.xaxis, xs, names, int(cell_inches / _LETTER))
    else:
        slant = 40 if size <= _MOST_WITH_ZEROS else 90
        above = [literal(name, letters) for name in names]
        axes.set_xticks(xs, above, rotation=slant, ha="left", va="center", rotation_mode="anchor")
        axes.tick_params(axis="x", pad=6)


def _name_by_numbers(
    axes: Axes, middles: tuple[list[float], list[float]], names: Sequence[str], letters: int, font: float
) -> None:
    """Give each row its name and a number, and each column that number alone. Short names stand for themselves."""
    xs, ys = middles
    above = [f"#{place + 1}" for place in range(len(names))]
    beside = [f"{literal(name, letters)}  {number}" for name, number in zip(names, above, strict=True)]
    if max(map(len, names)) <= len(above[-1]):
        above = [literal(name) for name in names]
        beside = above
    axes.set_xticks(xs, [*above, str(TOTAL)])
    axes.set_yticks(ys, [*beside, str(TOTAL)])
    axes.tick_params(labelsize=min(font, FONT_SIZE))


def _name_in_lines(axis: Axis, places: list[float], names: list[str], letters: int) -> None:
    """Name the rows or the columns, in smaller type where that keeps their longest word whole."""
    longest = max(len(word) for name in names for word in name.split())
    letters = max(1, letters)
    needed = longest if letters < longest <= letters / _MOST_SHRUNK else letters
    axis.set_ticks(places, [_in_lines(name, needed) for name in names])
    axis.set_tick_params(labelsize=FONT_SIZE * letters / needed)


def _in_lines(name: str, letters: int) -> str:
    """Shorten a name to about three lines of `letters`, and wrap it. East Asian letters are wider, so fewer fit."""
    letters = max(5, letters if name.isascii() or max(name) < "\u2e80" else int(0.6 * letters))  # wide scripts
    shown = shorten(name, 3 * letters - 4)
    if shown != name and " " in name:
        shown = shown.replace("…", "… ")  # or the two halves would be broken as one long word
    return literal(textwrap.fill(shown, letters))


def _numbers(
    cells: MatrixCells,
    axes: Axes,
    theme: Theme,
    middles: tuple[list[float], list[float]],
    font: float,
    *,
    in_words: bool,
) -> None:
    """Draw the numbers as one collection of outlines, since thousands of text objects would take seconds.

    `middles` are the centres of the columns and the rows. With two classes, each number is lifted to make room for its
    tag, such as TP, which `in_words` spells out.
    """
    size = len(cells.names)
    xs, ys = middles
    number_lift = 10 if in_words else 6

    @cache
    def outline(text: str, points: float, lift: float, *, bold: bool = False) -> Path:
        """Return a text's shape, centred on the origin and then raised by `lift` points."""
        properties = FontProperties(family=["DejaVu Sans"], weight="bold" if bold else "normal")
        path = TextPath((0, 0), literal(text), points, properties)
        middle = (np.min(path.vertices, axis=0) + np.max(path.vertices, axis=0))[0] / 2
        return path.transformed(Affine2D().translate(-middle, lift - 0.36 * points))

    marks = []
    for row, y in enumerate(ys):
        for column, x in enumerate(xs):
            number = cells.number(row, column)
            tag = cells.tag(row, column)
            is_total = size in (row, column)
            if number.value or size <= _MOST_WITH_ZEROS or is_total:
                ink = theme.faint if is_total or (not number.value and not tag) else theme.ink
                points = min(font, 11) if is_total else font
                shape = outline(str(number), points, number_lift if tag else 0, bold=row == column and not is_total)
                marks.append((shape, (x, y), ink))
            if tag and in_words:
                for line, word in enumerate(str(CELL_NAMES[row][column]).split()):
                    marks.append((outline(word, 7.5, -5 - 9 * line), (x, y), theme.ink))
            elif tag:
                marks.append((outline(str(tag), FONT_SIZE, -10), (x, y), theme.ink))
    shapes, offsets, inks = zip(*marks, strict=True)
    collection = PathCollection(shapes, offsets=offsets, offset_transform=axes.transData, facecolors=inks)
    collection.set(transform=Affine2D().scale(1 / 72) + axes.figure.dpi_scale_trans, linewidth=0, in_layout=False)
    axes.add_collection(collection, autolim=False)


def _shades(cells: MatrixCells, axes: Axes, theme: Theme, letters: int, most_names: int) -> None:
    """Draw a heat map of each cell's share of its true class, and name evenly spaced classes up to `most_names`."""
    matrix = cells.model_result.matrix
    shares = np.divide(matrix.counts, np.maximum(matrix.true_totals, 1)[:, None], dtype=np.float32)
    colours = LinearSegmentedColormap.from_list("shares", [theme.paper, theme.right])
    # The root keeps small shares, which is what most mistakes are, from vanishing.
    depth = PowerNorm(0.5, 0, 1)
    # matplotlib gets each cell's place among the colours, in one byte. From shares, it would work that out for
    # each of a printed picture's millions of pixels, in hundreds of megabytes.
    shades = np.minimum(depth(shares) * colours.N, colours.N - 1).astype(np.uint8)
    axes.imshow(shades, colours, NoNorm(), aspect="auto", interpolation="nearest", interpolation_stage="data")
    bar = axes.figure.colorbar(ScalarMappable(depth, colours), ax=axes, shrink=0.6, ticks=[0, 0.1, 0.5, 1])
    bar.set_label(literal(Text("% of true class")), color=theme.ink, size=FONT_SIZE - 1)
    bar.ax.tick_params(labelsize=FONT_SIZE - 2, labelcolor=theme.faint, length=0)
    bar.ax.spines[:].set_visible(False)
    in_percent(bar.ax.yaxis)
    places = range(0, len(cells.names), -(-len(cells.names) // max(2, min(most_names, _MOST_WITH_NUMBERS))))
    names = [literal(cells.names[place], letters) for place in places]
    axes.set_xticks(places, names, rotation=90, size=FONT_SIZE - 2)
    axes.set_yticks(places, names, size=FONT_SIZE - 2)


def _frame(figure: Figure, theme: Theme, model_result: ModelResult) -> Axes:
    """Return bare axes, with the predicted class along the top and the true class down the side."""
    true, predicted = side_titles(model_result)
    axes = new_axes(figure, theme, predicted, true)
    axes.grid(visible=False)
    axes.xaxis.tick_top()
    axes.xaxis.set_label_position("top")
    axes.tick_params(length=0, labelcolor=theme.ink, labelsize=FONT_SIZE)
    for axis in (axes.xaxis, axes.yaxis):
        axis.label.set_color(theme.faint)
        axis.labelpad = 7
    axes.spines[:].set_visible(False)
    return axes
