"""The flow diagram leads from the files' rows to the cases judged, with each exclusion counted.

It is the figure that reporting guidelines such as STARD ask for:

    [500 rows read]
           |------------> [20 rows left out, and why]
           v
    [480 cases judged]

With no row removed, the first and last boxes stand side by side. `analysis.account` holds the counts.
"""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from engine.analysis import Analysis
from engine.base.number_format import Number
from engine.base.text import Plural, Text, shorten
from engine.evaluation.wording import class_title
from engine.features.blocks import Chart
from engine.features.charts.drawing import FONT_SIZE, literal
from engine.features.charts.theme import Theme, blend

# In inches.
_WIDTH = 7.2
_BOX = 3.3  # a box's width
_LINE = 0.175  # the height of a line of text
_PADDING = 0.07
_GAP = 0.14

_LETTERS = 46  # characters in a line of a box
_MOST_CLASSES = 8  # with more, the last box gives no count for each class
_MOST_FILES = 6  # with more, the first box gives no count for each file


@dataclass(frozen=True)
class _Box:
    lines: Sequence[str]  # the first is its count
    is_removal: bool = False  # it counts rows that leave, and stands to the right of the downward arrow
    is_beside_first: bool = False  # it is the last box and no rows leave, so it stands to the right of the first

    @property
    def height(self) -> float:
        return len(self.lines) * _LINE + 2 * _PADDING


def flow_chart(analysis: Analysis) -> Chart | None:
    """Return the diagram, or None for a typed matrix, which has no rows."""
    account = analysis.account
    evaluation = analysis.evaluation
    if account is None or evaluation is None:
        return None
    files = [f"{shorten(name, 34)}: {Number(rows, 'count')}" for name, rows in account.files]
    if len(files) == 1 or len(files) > _MOST_FILES:
        files = [str(Text("{names}", names=[shorten(name, 44) for name, _ in account.files]))]
    boxes = [_box(Plural("{n} row read", "{n} rows read", account.rows), *files)]
    for removal in account.removals:
        count = Plural("{n} row left out", "{n} rows left out", removal.rows)
        is_excluded = removal in account.lost  # unlike rows that were merged, or used for training
        boxes.append(
            _box(count if is_excluded else Plural("{n} row", "{n} rows", removal.rows), removal.reason, is_removal=True)
        )
    shown = evaluation.shown
    totals = [(place, total) for place, total in enumerate(shown.matrix.true_totals) if total]
    parts: list[object] = []
    if account.cases != account.used:
        parts.append(Plural("counted in {n} row", "counted in {n} rows", account.used))
    if account.subjects is not None:
        parts.append(Plural("from {n} subject", "from {n} subjects", account.subjects))
    if len(totals) <= _MOST_CLASSES:
        each = (f"{shorten(class_title(shown, place), 30)}: {Number(n, 'count')}" for place, n in totals)
        parts.append("; ".join(text.replace(" ", "\N{NO-BREAK SPACE}") for text in each))
    boxes.append(_box(Plural("{n} case judged", "{n} cases judged", shown.matrix.cases), *parts))
    if not account.removals:
        boxes[-1] = replace(boxes[-1], is_beside_first=True)
    height = (
        sum(box.height + _GAP for box in boxes) + _GAP if account.removals else max(box.height for box in boxes) + _GAP
    )
    return Chart(
        "row_flow", Text("From the rows to the cases judged"), partial(_draw, boxes, height), (_WIDTH, height), "fixed"
    )


def _box(count: Text, *details: object, is_removal: bool = False) -> _Box:
    return _Box([line for text in (count, *details) for line in textwrap.wrap(str(text), _LETTERS)], is_removal)


def _draw(boxes: Sequence[_Box], height: float, figure: Figure, theme: Theme) -> None:
    """Draw the boxes from the top down, each with the arrow that leads to it. Coordinates are inches."""
    axes = figure.add_subplot(xlim=(0, _WIDTH), ylim=(height, 0))
    axes.set_axis_off()
    top = _GAP / 2
    spine = 0.05 + _BOX / 2  # the x of the downward arrow
    last_main_bottom = 0.0  # of the latest box that is no removal; 0 until the first is drawn
    for box in boxes:
        left = _WIDTH - _BOX - 0.05 if box.is_removal or box.is_beside_first else 0.05
        if box.is_beside_first:
            top = _GAP / 2
            _arrow(axes, theme, (0.05 + _BOX, top + boxes[0].height / 2), (left, top + boxes[0].height / 2))
        elif box.is_removal:
            _arrow(axes, theme, (spine, top + box.height / 2), (left, top + box.height / 2))
        elif last_main_bottom:
            top += _GAP
            _arrow(axes, theme, (spine, last_main_bottom), (spine, top))
        fill = theme.paper if box.is_removal else blend(theme.paper, theme.right, 0.08)
        axes.add_patch(Rectangle((left, top), _BOX, box.height, facecolor=fill, edgecolor=theme.faint, linewidth=0.8))
        for place, line in enumerate(box.lines):
            where = left + _BOX / 2, top + _PADDING + (place + 0.75) * _LINE
            weight = "normal" if place else "bold"
            axes.text(
                *where,
                literal(line),
                ha="center",
                size=FONT_SIZE - 0.5,
                color=theme.ink,
                weight=weight,
                in_layout=False,
            )
        if not box.is_removal:
            last_main_bottom = top + box.height
        top += box.height + _GAP


def _arrow(axes: Axes, theme: Theme, start: tuple[float, float], end: tuple[float, float]) -> None:
    look = {"arrowstyle": "-|>", "color": theme.faint, "linewidth": 0.8, "shrinkA": 0, "shrinkB": 0}
    axes.annotate("", end, start, arrowprops=look)
