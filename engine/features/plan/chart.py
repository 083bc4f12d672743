"""The chart of a study's plan: its power against its size or, for a plan with no pass mark, its half-width.

A plan finds the sample size at which a metric is likely to be proved better than a pass mark, or at which its
confidence interval is as narrow as wanted. A dashed line marks the power or half-width wanted, and a dot the planned
size.
"""

from collections.abc import Sequence
from functools import partial

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from engine.base.text import Text
from engine.evaluation.planning.plan import CountedOn, StudyPlan, as_typed, curve
from engine.features.blocks import Chart
from engine.features.charts.drawing import DASHED, UNIT_RANGE, in_percent, legend, new_axes
from engine.features.charts.theme import Theme

_SIZE_TITLES: dict[CountedOn, Text] = {
    "positives": Text("Positive cases"),
    "negatives": Text("Negative cases"),
    "flagged": Text("Cases predicted positive"),
    "not_flagged": Text("Cases predicted negative"),
    "all": Text("Cases"),
    "both_classes": Text("Cases"),
}
_WIDEST_SHOWN = 3  # times the half-width wanted. The far wider intervals of tiny studies would flatten the rest.
_MANY_CASES = 50_000  # from which the numbers on the axis are so long that fewer of them fit


def plan_chart(plan: StudyPlan) -> Chart:
    """Return the chart of a plan. Its curve is worked out now, so that each drawing of it is quick."""
    title = Text("Half-width by study size") if plan.aim.mark is None else Text("Power by study size")
    return Chart("plan", title, partial(_draw, plan, *curve(plan)), inches=(6.4, 3.8))


def _draw(plan: StudyPlan, sizes: Sequence[int], heights: Sequence[float], figure: Figure, theme: Theme) -> None:
    aim = plan.aim
    height_title = Text("Power") if aim.half_width is None else Text("Half-width")
    axes = new_axes(figure, theme, _SIZE_TITLES[aim.counted_on], height_title)
    axes.plot(sizes, heights, color=theme.right, linewidth=1.4)
    (planned,) = axes.plot(plan.cases, heights[sizes.index(plan.cases)], "o", color=theme.wrong)
    wanted = axes.axhline(aim.half_width or aim.power, color=theme.faint, **DASHED)
    axes.set_xlim(0, sizes[-1])
    axes.xaxis.set_major_locator(MaxNLocator(3 if plan.cases >= _MANY_CASES else 7, integer=True))
    if aim.half_width is None:
        axes.set_ylim(UNIT_RANGE)
        wanted_text = Text("wanted: {value:share}", value=aim.power)
    else:
        axes.set_ylim(0, _WIDEST_SHOWN * aim.half_width)
        wanted_text = Text("wanted: {value}", value=as_typed(aim.metric, aim.half_width))
    if aim.half_width is None or aim.metric.style == "percent":
        in_percent(axes.yaxis)
    entries = [(planned, Text("planned: {n}", n=plan.cases)), (wanted, wanted_text)]
    legend(axes, theme, entries, loc="lower right" if aim.half_width is None else "upper right")
