"""A model that has no score, and so no ROC curve, is pictured by its share of right answers in each class."""

from functools import partial

from matplotlib.figure import Figure

from engine.base.text import Text
from engine.evaluation.model_result import ModelResult
from engine.evaluation.wording import class_title
from engine.features.blocks import Chart
from engine.features.charts.drawing import FONT_SIZE, in_percent, literal, new_axes
from engine.features.charts.theme import Theme, blend
from engine.features.short_names import short_names

_MOST_BARS = 10
_FEWEST_PLACES = 3  # the axis has room for at least this many bars, so that two are not drawn very thick
_LETTERS_AN_INCH = 5.5  # of the chart's width, which leaves the bars more than half of it
_FEWEST_LETTERS = 16
_INCHES_A_NAME = 0.42  # with its counts on a second line


def class_chart(model_result: ModelResult) -> Chart:
    """Return a bar for each true class or, among many, for the weakest."""
    matrix = model_result.matrix
    places = [place for place, total in enumerate(matrix.true_totals) if total]
    title = Text("Right answers in each class")
    if len(places) > _MOST_BARS:
        places.sort(key=lambda place: matrix.counts[place, place] / matrix.true_totals[place])
        title = Text("Right answers in the weakest classes")
    draw = partial(_draw, model_result, places[:_MOST_BARS])
    return Chart("right_by_class", title, draw, depends_on=matrix)


def _draw(model_result: ModelResult, places: list[int], figure: Figure, theme: Theme) -> None:
    """Draw each class's sensitivity as a bar on a pale track of 100%. `places` are the classes' rows in the matrix."""
    matrix = model_result.matrix
    axes = new_axes(figure, theme, Text("% of true class"))
    has_room = figure.bbox.height / figure.dpi > _INCHES_A_NAME * (len(places) + 1)
    letters = max(_FEWEST_LETTERS, int(_LETTERS_AN_INCH * figure.bbox.width / figure.dpi))
    # A bare code above its counts would read as one more count.
    titles = [class_title(model_result, place) if has_room else matrix.names[place] for place in places]
    titles = short_names(titles, lambda title: len(title) <= letters)
    names = []
    for bar, place in enumerate(places):
        right = int(matrix.counts[place, place])
        total = int(matrix.true_totals[place])
        axes.barh(bar, 1, height=0.55, color=blend(theme.paper, theme.wrong, 0.25))
        axes.barh(bar, right / total, height=0.55, color=theme.right)
        counts = Text("{right} of {total}", right=right, total=total)
        name = literal(titles[bar], letters)
        names.append(f"{name}\n{counts}" if has_room else name)
    spare = max(0, _FEWEST_PLACES - len(places)) / 2
    axes.set(xlim=(0, 1), ylim=(len(places) - 0.5 + spare, -0.5 - spare))
    axes.set_yticks(range(len(places)), names, color=theme.ink, size=FONT_SIZE - (0 if has_room else 1))
    axes.tick_params(axis="y", length=0)
    axes.grid(visible=False, axis="y")
    in_percent(axes.xaxis)
