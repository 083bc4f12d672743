"""The tree's drawing, for a report or a PNG file."""

from functools import cache, partial
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, get_font
from matplotlib.patches import FancyBboxPatch, Rectangle

from engine.number_format import Number
from engine.present.blocks import Chart
from engine.present.charts.drawing import literal
from engine.present.charts.theme import Theme, blend
from engine.present.tree.layout import MOST_LINES, Box, Unfolded, class_colour, lay_out, top_levels
from engine.text import Plural, Text, shorten
from engine.tree.tree import Tree

# In points, at the size at which the chart is exported.
_SLOT, _WIDTH, _TITLE, _LINE, _GAP, _MARGIN, _FONT = 92, 84, 26, 11, 40, 22, 8
_WIDEST, _DEEPEST = 100, 30  # past this an image is too large to open


def tree_chart(tree: Tree, unfolded: Unfolded) -> Chart:
    boxes = lay_out(tree, unfolded)
    if max(box.x for box in boxes) >= _WIDEST or max(box.depth for box in boxes) > _DEEPEST:
        boxes = lay_out(tree, top_levels(tree, _WIDEST, _DEEPEST))
    height = _TITLE + _LINE * min(len(tree.classes), MOST_LINES) + 4
    size = (
        max(5, max(box.x for box in boxes) + 1) * _SLOT,
        max(box.depth for box in boxes) * (height + _GAP) + height + 2 * _MARGIN,
    )
    drawn = sum(box.answer is not None for box in boxes)
    note = None
    if drawn < tree.leaves:
        note = Text("Only the top of the tree is drawn. The rules give all its {leaves} leaves.", leaves=tree.leaves)
    title = Text("Decision tree for {target:q}", target=tree.target)
    draw = partial(_draw, boxes, height, size, note)
    return Chart("tree", title, draw, (size[0] / 72 + 0.2, size[1] / 72 + 0.6))


def _draw(
    boxes: list[Box],
    height: float,
    size: tuple[float, float],
    note: Text | None,
    figure: Figure,
    theme: Theme,
) -> None:
    axes = figure.add_subplot()
    middle = max(box.x for box in boxes) * _SLOT / 2
    axes.set(xlim=(middle - size[0] / 2, middle + size[0] / 2), ylim=(size[1] - 4, -4))
    axes.set_axis_off()
    # A page may give the chart less room than it asked for, and the words must shrink with the boxes.
    scale = min(1, figure.bbox.width / figure.dpi * 72 / (size[0] + 14))
    pen = _Pen(axes, theme, height, scale)
    for box in boxes:
        pen.branch(box)
        pen.box(box)
    if note is not None:
        pen.write(middle, size[1] - 12, note, size[0], color=theme.faint)


class _Pen:
    def __init__(self, axes: Axes, theme: Theme, height: float, scale: float) -> None:
        self.axes, self.theme, self.height, self.scale = axes, theme, height, scale

    def write(self, x: float, y: float, text: object, room: float, size: float = _FONT, **style: Any) -> None:
        style = {"ha": "center", "color": self.theme.ink, "fontsize": size * self.scale, **style}
        self.axes.text(x, y, literal(_truncated(str(text), room / size)), va="center", in_layout=False, **style)

    def branch(self, box: Box) -> None:
        if box.parent is not None:
            x, above, top = box.x * _SLOT, box.parent.x * _SLOT, self._top(box)
            xs, ys = [above, above, x, x], [top - _GAP, top - _GAP + 12, top - _GAP + 12, top]
            self.axes.plot(xs, ys, color=self.theme.faint, linewidth=0.8, zorder=1)
            backing = {"facecolor": self.theme.paper, "edgecolor": "none", "pad": 1}
            self.write(x, top - 13, box.branch, _WIDTH, bbox=backing)

    def box(self, box: Box) -> None:
        theme, x, top = self.theme, box.x * _SLOT, self._top(box)
        left, is_leaf = x - _WIDTH / 2, box.answer is not None
        colour = class_colour(box.answer, theme)
        self.axes.add_patch(
            FancyBboxPatch(
                (left, top),
                _WIDTH,
                self.height,
                f"round,pad=0,rounding_size={7 if is_leaf else 1}",
                facecolor=blend(theme.paper, colour, 0.14) if is_leaf else theme.paper,
                edgecolor=colour,
                linestyle="--" if box.node is None else "-",
            )
        )
        if box.node is None:
            self.write(x, top + self.height / 2, box.title, _WIDTH, color=theme.faint)
            return
        self.write(x, top + 9, box.title, _WIDTH - 6, _FONT + 1)
        start = left + 6
        for row, line in enumerate(box.lines):
            y, length = top + _TITLE + _LINE * (row + 0.5), line.share * (_WIDTH - 12)
            fill = class_colour(line.colour, theme)
            self.axes.add_patch(Rectangle((start, top + 18), length, 4, facecolor=fill))
            self.axes.add_patch(Rectangle((left + 6, y - 3), 5, 5, facecolor=fill))
            count = str(Number(line.count, "count"))
            self.write(left + 14, y, line.name, _WIDTH - 24 - _FONT * sum(map(_width, count)), ha="left")
            self.write(left + _WIDTH - 6, y, count, _WIDTH, ha="right")
            start += length
        if box.folded:
            hidden = Plural("+ {n} branch", "+ {n} branches", box.folded)
            self.write(x, top + self.height + 8, hidden, _WIDTH, color=theme.faint)

    def _top(self, box: Box) -> float:
        return box.depth * (self.height + _GAP)


def _truncated(text: str, ems: float) -> str:
    """Shortened to a width, which is given in multiples of the font's size."""
    longest = min(len(text), int(4 * ems))
    while longest > 3 and sum(map(_width, shorten(text, longest))) > ems:
        longest -= 1
    return shorten(text, longest)


@cache
def _width(character: str) -> float:
    font = get_font(findfont("DejaVu Sans"))
    if not font.get_char_index(ord(character)):
        return 1.1  # another font draws it, as a rule in a square
    font.set_size(100, 72)
    return font.load_char(ord(character)).linearHoriAdvance / 65536 / 100
