"""The tree is drawn here for a report or a PNG file.

`arrange` places the boxes, branches and words in pixels, and this module paints them with matplotlib. Throughout,
`points` is the scale: typographic points (1/72 inch) for each such pixel. `unfolded` maps each open node to the number
of its children that are drawn. An end is a box with no drawn children.
"""

import math
from dataclasses import replace
from functools import cache, partial
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.patches import FancyBboxPatch, Rectangle

from engine.base.text import Text
from engine.features.blocks import Chart
from engine.features.charts.drawing import literal
from engine.features.charts.theme import Theme, blend
from engine.features.tree.geometry import LETTERS, LINE, Drawing, PlacedBox, arrange
from engine.features.tree.layout import Unfolded, class_colour, top_levels
from engine.features.tree.wording import how_to_read
from engine.models.tree.fitted import FittedTree
from engine.models.tree.tree import Tree

_PAGE = (7.0 * 72, 8.6 * 72)  # points
# Points for each pixel of the drawing: letters are 8.6 points, and shrink for a page to no less than 5.5.
_POINTS = 0.72
_FEWEST_POINTS = 0.46
_MARGIN = 6  # pixels
_NARROWEST = 460  # pixels
# With more ends or levels than these, an image is too large to open.
_MOST_ENDS = 250
_DEEPEST = 30
_ENDS_ON_A_PAGE = 60
_SUMMARY_POINTS = 4.8 * 72  # the height that the report's first page can spare


def tree_chart(tree: Tree, unfolded: Unfolded) -> Chart:
    """Return the drawing as it is folded, and at full size."""
    ends = 1 + sum(unfolded.values()) - len(unfolded)  # opening a node puts its children in place of one end
    if ends > _MOST_ENDS or tree.nodes.depth[[0, *unfolded]].max() > _DEEPEST:
        unfolded = top_levels(tree, _MOST_ENDS, _DEEPEST)
    return _chart(tree, arrange(tree, unfolded, _measure, (1400, math.inf)), _POINTS)


def page_chart(tree: Tree) -> Chart:
    """Return as much of the drawing as can be read on a page."""
    return _chart(tree, *_for_a_page(tree))


def summary_chart(fitted: FittedTree) -> Chart | None:
    """Return the drawing for page one, if the whole tree fits there beside the rest."""
    tree = fitted.tree
    drawing, points = _for_a_page(tree)
    fits = tree.leaves > 1 and _is_whole(tree, drawing) and drawing.height * points <= _SUMMARY_POINTS
    return replace(_chart(tree, drawing, points), note=how_to_read(fitted)) if fits else None


def _is_whole(tree: Tree, drawing: Drawing) -> bool:
    return sum(part.box.answer is not None for part in drawing.parts) == tree.leaves


def _for_a_page(tree: Tree) -> tuple[Drawing, float]:
    """Arrange the tree down to its leaves or, if they would be too small to read, as many levels as fit."""
    for depth in range(min(tree.depth, _DEEPEST), -1, -1):
        drawing = arrange(tree, top_levels(tree, _ENDS_ON_A_PAGE, depth), _measure, (_PAGE[0] / 0.6, _PAGE[1] / 0.6))
        points = min(_POINTS, _PAGE[0] / (drawing.width + 2 * _MARGIN), _PAGE[1] / (drawing.height + 3 * LINE))
        if points >= _FEWEST_POINTS:
            break
    return drawing, points


def _chart(tree: Tree, drawing: Drawing, points: float) -> Chart:
    note = None
    if not _is_whole(tree, drawing):
        note = Text("Only the top of the tree is drawn. The rules give all its {leaves} leaves.", leaves=tree.leaves)
    size = max(drawing.width, _NARROWEST) + 2 * _MARGIN, drawing.height + 2 * _MARGIN + (2 * LINE if note else 0)
    title = Text("Decision tree for {target:q}", target=tree.target)
    inches = size[0] * points / 72 + 0.1, size[1] * points / 72 + 0.5
    return Chart("tree", title, partial(_draw, tree, drawing, size, note), inches, shape="fixed")


def _draw(
    tree: Tree, drawing: Drawing, size: tuple[float, float], note: Text | None, figure: Figure, theme: Theme
) -> None:
    axes = figure.add_subplot()
    left = (drawing.width - size[0]) / 2
    axes.set(xlim=(left, left + size[0]), ylim=(size[1] - _MARGIN, -_MARGIN))
    axes.set_axis_off()
    # A page may give the chart less room than it asked for, and the words must shrink with the boxes.
    across, down = (pixels / figure.dpi * 72 - 7 for pixels in figure.bbox.size)
    points = min(across / size[0], down / size[1])
    for part in drawing.parts:
        _draw_part(axes, tree, part, theme, points)
    if note is not None:
        style: dict[str, Any] = {"color": theme.faint, "fontsize": LETTERS * points, "ha": "center", "in_layout": False}
        axes.text(drawing.width / 2, drawing.height + 1.6 * LINE, literal(note), **style)


def _draw_part(axes: Axes, tree: Tree, part: PlacedBox, theme: Theme, points: float) -> None:
    box = part.box
    frame = part.frame
    is_leaf = part.box.answer is not None
    colour = class_colour(tree, box.answer, theme)
    if part.branch:
        axes.plot(*zip(*part.branch, strict=True), color=theme.faint, linewidth=0.7, zorder=0.5)
    shape = FancyBboxPatch(frame[:2], *frame[2:], f"round,pad=0,rounding_size={8 if is_leaf else 1}", linewidth=0.7)
    shape.set(facecolor=blend(theme.paper, colour, 0.12) if is_leaf else theme.paper, edgecolor=colour)
    shape.set_linestyle("--" if box.node is None or box.folded else "-")
    axes.add_patch(shape)
    for bar, of_class in part.bars:
        axes.add_patch(Rectangle(bar[:2], *bar[2:], facecolor=class_colour(tree, of_class, theme), linewidth=0))
    for text, x, y, align, style in part.words:
        axes.text(
            *(x, y, literal(text)),
            ha=align,
            va="center_baseline",
            color=theme.faint if style == "faint" else theme.ink,
            fontsize=LETTERS * points,
            fontweight="bold" if style == "bold" else "normal",
            bbox={"facecolor": theme.paper, "edgecolor": "none", "pad": 0.6} if style == "backed" else None,
            in_layout=False,
        )


def _measure(text: str, *, bold: bool) -> float:
    return LETTERS * sum(_width(character, bold) for character in text)


@cache
def _width(character: str, bold: bool) -> float:
    """Return a character's width as a multiple of the font's size."""
    font = get_font(findfont(FontProperties(family="DejaVu Sans", weight="bold" if bold else "normal")))
    if not font.get_char_index(ord(character)):
        return 1.1  # another font draws it, as a rule in a square
    font.set_size(100, 72)
    # FreeType gives the advance in 16.16 fixed point, here for a font of size 100.
    return font.load_char(ord(character)).linearHoriAdvance / 65536 / 100
