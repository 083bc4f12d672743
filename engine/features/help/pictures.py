"""The guide's pictures are drawn when they are shown, in the reader's language and the window's theme.

The three pictures teach the confusion matrix, how a ROC curve is made, and how one is read. Their data are invented:
100 days of rain forecasts in `_DAYS`, and ten scored cases in `_SCORES` and `_IS_POSITIVE`.
"""

from io import BytesIO
from itertools import accumulate, product

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from engine.base.number_format import Number
from engine.base.text import Joined, Text
from engine.features.blocks import Chart
from engine.features.charts.drawing import DASHED, FONT_SIZE, UNIT_RANGE, in_percent, literal, paint, style_axes
from engine.features.charts.theme import Theme, blend
from engine.features.help.guide import PICTURE_PIXELS

_PIXELS_AN_INCH = 96
_DAYS = ((40, 10), (15, 35))  # of the rain example, by what happened and what was forecast
_DOTS_A_LINE = 10
_OUTCOMES = (
    (Text("true positives (TP): caught"), Text("false negatives (FN): missed")),
    (Text("false positives (FP): false alarms"), Text("true negatives (TN)")),
)
_SCORES = (0.95, 0.9, 0.8, 0.7, 0.6, 0.55, 0.4, 0.3, 0.2, 0.1)
_IS_POSITIVE = (True, True, False, True, True, False, False, True, False, False)
_FLAGGED = 5  # the cases at or above the cut-off that is drawn
_CURVE_POINTS = 200


def picture_png(name: str, theme: Theme, pixel_ratio: float) -> bytes:
    """Draw one of the guide's pictures, for a screen with so many pixels to each of the layout's."""
    draw = {"outcomes.png": _outcomes, "roc-made.png": _roc_made, "roc-read.png": _roc_read}[name]
    width, height = (pixels / _PIXELS_AN_INCH for pixels in PICTURE_PIXELS)
    figure = Figure((width, height), dpi=_PIXELS_AN_INCH * pixel_ratio, layout="constrained")
    paint(Chart(name, Text("Guide"), draw), figure, theme)
    png = BytesIO()
    FigureCanvasAgg(figure).print_png(png)
    return png.getvalue()


def _dots(axes: Axes, xs: list[float], ys: list[float], theme: Theme, *, positive: bool) -> None:
    """Draw cases: the positive ones full, and the others hollow."""
    colour = theme.right if positive else theme.faint
    axes.scatter(xs, ys, 42, facecolors=colour if positive else theme.paper, edgecolors=colour, zorder=3)


def _outcomes(figure: Figure, theme: Theme) -> None:
    """Draw the rain example's days, one dot each, in the four cells of the matrix."""
    axes = style_axes(figure.add_subplot(), theme)
    for row, column in product(range(2), repeat=2):
        days = _DAYS[row][column]
        tint = blend(theme.paper, theme.right if row == column else theme.wrong, 0.14)
        axes.add_patch(Rectangle((column + 0.01, row + 0.02), 0.98, 0.96, facecolor=tint))
        xs = [column + 0.14 + 0.08 * (day % _DOTS_A_LINE) for day in range(days)]
        ys = [row + 0.4 + 0.145 * (day // _DOTS_A_LINE) for day in range(days)]
        _dots(axes, xs, ys, theme, positive=row == 0)
        words = literal(Joined(Number(days, "count"), _OUTCOMES[row][column]))
        axes.text(column + 0.5, row + 0.19, words, color=theme.ink, size=FONT_SIZE - 0.5, ha="center", va="center")
    axes.set(xlim=(0, 2), ylim=(2, 0))
    axes.set_xticks((0.5, 1.5), [literal(Text("Predicted rain")), literal(Text("Predicted no rain"))])
    axes.set_yticks((0.5, 1.5), [literal(Text("It rained")), literal(Text("It did not"))], rotation=90, va="center")
    axes.xaxis.tick_top()
    axes.tick_params(length=0, labelcolor=theme.ink, labelsize=FONT_SIZE)
    axes.grid(visible=False)
    axes.spines[:].set_visible(False)


def _roc_axes(axes: Axes, theme: Theme) -> Axes:
    style_axes(axes, theme, Text("1 − specificity"), Text("Sensitivity"))
    axes.set(xlim=UNIT_RANGE, ylim=UNIT_RANGE, aspect="equal")
    in_percent(axes.xaxis, axes.yaxis)
    return axes


def _roc_made(figure: Figure, theme: Theme) -> None:
    """Draw ten cases in order of score, beside the staircase that they make."""
    cases = figure.add_subplot(1, 2, 1)
    curve = _roc_axes(figure.add_subplot(1, 2, 2), theme)
    positives = sum(_IS_POSITIVE)
    negatives = len(_IS_POSITIVE) - positives
    ups = [caught / positives for caught in accumulate(_IS_POSITIVE, initial=0)]
    rights = [alarms / negatives for alarms in accumulate((not one for one in _IS_POSITIVE), initial=0)]
    curve.plot(rights, ups, color=theme.right, linewidth=1.7)
    for place, (score, positive) in enumerate(zip(_SCORES, _IS_POSITIVE, strict=True), 1):
        move = Text("positive: a step up") if positive else Text("negative: a step right")
        cases.text(
            0.2, place, literal(Number(score, "exact")), color=theme.ink, size=FONT_SIZE, va="center", ha="right"
        )
        cases.text(0.34, place, literal(move), color=theme.ink, size=FONT_SIZE - 1, va="center")
        _dots(cases, [0.27], [place], theme, positive=positive)
        _dots(curve, [rights[place]], [ups[place]], theme, positive=positive)
    cases.text(0.2, 0, literal(Text("Score")), color=theme.faint, size=FONT_SIZE, va="center", ha="right")
    cases.axhline(_FLAGGED + 0.5, color=theme.wrong, **DASHED)
    cases.set(xlim=(0, 1), ylim=(len(_SCORES) + 0.6, -0.6))
    cases.set_axis_off()
    cut = Text(
        "Cut-off {score:exact}:\n{caught} of {positives} caught,\n{alarms} false alarm",
        score=_SCORES[_FLAGGED - 1],
        caught=sum(_IS_POSITIVE[:_FLAGGED]),
        positives=positives,
        alarms=_FLAGGED - sum(_IS_POSITIVE[:_FLAGGED]),
    )
    _point_out(curve, cut, (rights[_FLAGGED], ups[_FLAGGED]), (0.36, 0.36), theme.wrong)


def _roc_read(figure: Figure, theme: Theme) -> None:
    """Draw a good curve, a weak one and chance, and say beside them what each place means."""
    axes = _roc_axes(figure.add_subplot(1, 2, 1), theme)
    axes.set_ylim(top=1.08)
    xs = [(step / _CURVE_POINTS) ** 3 for step in range(_CURVE_POINTS + 1)]
    good = [x ** (1 / 9) for x in xs]  # the area under x to the power k is 1 / (1 + k)
    weak = [x ** (3 / 7) for x in xs]
    axes.fill_between(xs, good, color=blend(theme.paper, theme.right, 0.12), zorder=0)
    axes.plot(xs, good, color=theme.right, linewidth=1.9)
    axes.plot(xs, weak, color=theme.series[2], linewidth=1.5, linestyle=(0, (6, 1.5)))
    axes.plot((0, 1), (0, 1), color=theme.faint, **DASHED)
    axes.scatter([0], [1], 42, theme.ink, zorder=3, clip_on=False)
    remarks = (
        (Text("Perfect: all caught, no false alarm"), (0, 1), theme.ink),
        (Text("A good score: the shaded area, its AUC, is {auc:exact}", auc=0.9), (0.2, 0.2 ** (1 / 9)), theme.right),
        (Text("A weak score: AUC {auc:exact}", auc=0.7), (0.34, 0.34 ** (3 / 7)), theme.series[2]),
        (Text("Chance: AUC {auc:exact}", auc=0.5), (0.4, 0.4), theme.faint),
    )
    for words, point, colour in remarks:
        _point_out(axes, words, point, (1.08, 1.04 if point == (0, 1) else point[1]), colour)


def _point_out(axes: Axes, words: Text, point: tuple[float, float], at: tuple[float, float], colour: str) -> None:
    """Write a remark at `at`, with a thin line to the `point` that it is about."""
    line = {"arrowstyle": "-", "color": colour, "linewidth": 0.6, "relpos": (0, 0.5)}
    remark = axes.annotate(literal(words), point, at, color=colour, size=FONT_SIZE - 0.5, va="center", arrowprops=line)
    remark.set_in_layout(False)
