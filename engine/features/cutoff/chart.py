"""The chart from which the user picks a cut-off: the total cost above, and rates such as sensitivity below.

A `Sweep` holds the counts at every cut-off, or step, and `drawn_steps` are enough of them for a true picture. To "flag"
a case is to predict it positive. The fixed answers, flagging everyone or no one, are the baselines of the cost. The
grey zone is the range of inconclusive scores between two cut-offs.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FixedLocator
from numpy.typing import ArrayLike

from engine.base.array_types import Floats
from engine.base.text import Joined, Text, shorten
from engine.base.vocabulary import current_currency
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.curves.distribution import finite_range
from engine.evaluation.cutoffs.cheapest import cost_at
from engine.evaluation.cutoffs.grey_zone import grey_zone
from engine.evaluation.cutoffs.table import weighted_counts_at
from engine.evaluation.metrics import Metric, shown_in
from engine.evaluation.model_result import ModelResult
from engine.evaluation.statistic import Proportion
from engine.features.blocks import Chart
from engine.features.charts.drawing import ABOVE, LiveMarks, in_percent, legend, line_style, style_axes
from engine.features.charts.score_axis import score_axis, shade_grey_zone
from engine.features.charts.theme import Theme
from engine.features.profit import money_sign, shows_profit

# The cost axis stays linear until the whole range of costs is this many times the range near the cheapest.
_MOST_IN_PROPORTION = 8


def cutoff_chart(model_result: ModelResult) -> Chart | None:
    """Return the chart, with a plot of the cost once costs are typed, or None if there is no cut-off to move."""
    sweep = model_result.cutoff_sweep
    if sweep is None or not sweep.has_both_classes:
        return None
    costed = model_result.matrix.has_own_costs
    title = Text("Cost and rates at each cut-off") if costed else Text("Rates at each cut-off")
    if shows_profit(model_result):
        title = Text("Profit and rates at each cut-off")
    return Chart("cost_by_cutoff", title, partial(_draw, model_result, sweep), (7.2, 5.2))


def _show_every_cost(axes: Axes, sign: int, costs: ArrayLike, *fixed: float) -> bool:
    """Fit the cost axis to the curve and the `fixed` answers' costs, and tell whether it had to be compressed.

    One ruinous answer could flatten the part that matters. `competing` is the height of that part above the least cost:
    the largest of twice the saving over the best fixed answer, a thousandth of the whole range, and the curve's lower
    quartile. If the whole range is over `_MOST_IN_PROPORTION` times that, the axis becomes an arcsinh, which is linear
    near the least cost and logarithmic far from it. It shows each cost times `sign`, which is −1 for profits.
    """
    least = min(float(np.min(costs)), *fixed)
    most = max(float(np.max(costs)), *fixed)
    lower_quartile = float(np.quantile(np.asarray(costs), 0.25, method="higher")) - least
    competing = max(2 * (min(fixed) - least), (most - least) / 1000, lower_quartile)
    if most - least <= _MOST_IN_PROPORTION * competing:
        margin = 0.07 * (most - least) or 1.0
        axes.set_ylim(*sorted((sign * (least - margin), sign * (most + margin))))
        return False

    def compressed(shown: ArrayLike) -> Floats:
        return np.asarray(np.arcsinh(2 * (np.asarray(shown, float) - sign * least) / competing))

    def restored(height: ArrayLike) -> Floats:
        return np.asarray(sign * least + competing / 2 * np.sinh(np.asarray(height, float)))

    formatter = axes.yaxis.get_major_formatter()
    top = float(compressed(sign * most))
    axes.set_yscale("function", functions=(compressed, restored))
    axes.set_ylim(*sorted(restored([-0.07 * top, 1.07 * top])))
    heights = np.array([0.1, 0.5, 0.9]) * top
    # Each of the three ticks is rounded to the largest power of ten that fits in the fifth of the axis around it.
    units = 10 ** np.floor(np.log10(np.abs(restored(heights + 0.1 * top) - restored(heights - 0.1 * top))))
    ticks = np.round(restored(heights) / units) * units
    axes.yaxis.set(major_formatter=formatter, major_locator=FixedLocator(sorted(ticks.tolist())))
    return True


def _joining(sweep: Sweep) -> dict[str, Any]:
    """Return how points are joined: as steps between scores, and as dots on grades, which have nothing between."""
    if sweep.scale and sweep.scale.grades:
        return {"marker": "o", "markersize": 5, "markevery": 1}
    return {"drawstyle": "steps-post", "marker": ""}


def _rates(sweep: Sweep) -> Iterator[tuple[Metric, Floats]]:
    """Yield each of the field's rates, at each step that is drawn."""
    cells = weighted_counts_at(sweep, sweep.drawn_steps[1:])
    for metric in shown_in("cutoffs"):
        assert isinstance(metric.statistic, Proportion)
        part, whole = metric.statistic.counts(cells)
        yield metric, part / np.where(whole > 0, whole, np.nan)


def _draw_costs(model_result: ModelResult, sweep: Sweep, x: Floats, above: Axes, theme: Theme) -> Line2D:
    """Draw the plot of the cost, and return the line that marks the cost of the decision in use."""
    sign = money_sign(model_result)
    currency = current_currency()
    title = Text("Total profit") if shows_profit(model_result) else Text("Total cost")
    style_axes(above, theme, y=Joined(title, f"({currency})" if currency else None))
    steps = sweep.drawn_steps[1:]
    low, high = finite_range(sweep)
    costs = cost_at(sweep, model_result.binary_costs, steps)
    (cost,) = above.plot(x, sign * costs, color=theme.ink, linewidth=1.7, **_joining(sweep))
    everyone, no_one = model_result.matrix.fixed_answer_costs[:2]
    entries: list[tuple[Artist, object]] = [(cost, Text("model"))]
    for fixed, dashes, name in ((everyone, (5, 2), Text("flag everyone")), (no_one, (1, 1.5), Text("flag no one"))):
        entries.append((above.axhline(sign * fixed, color=theme.faint, linewidth=1, linestyle=(0, dashes)), name))
    if step := model_result.cheapest_step:
        place = float(np.clip(sweep.cutoff(step) or 0, low, high))
        least = cost_at(sweep, model_result.binary_costs, step)
        (best,) = above.plot(place, sign * least, "v", color=theme.series[2], markersize=8)
        entries.append((best, Text("cheapest")))
    if _show_every_cost(above, sign, costs, everyone, no_one):
        above.yaxis.label.set_text(f"{above.get_ylabel()}\n{Text('(compressed scale)')}")
    in_use = above.axhline(sign * model_result.matrix.total_cost, color=theme.wrong, linewidth=0.9)
    legend(above, theme, [*entries, (in_use, Text("in use"))], columnspacing=1.2, **ABOVE)
    return in_use


def _draw(model_result: ModelResult, sweep: Sweep, figure: Figure, theme: Theme) -> LiveMarks:
    """Draw the panels, and return the marks of the cut-off in use, which the window moves without a full redraw."""
    panel_count = 2 if model_result.matrix.has_own_costs else 1
    panels = figure.subplots(panel_count, sharex=True, squeeze=False)[:, 0]
    below = panels[-1]
    style_axes(below, theme)
    scale = score_axis(
        below, sweep, Text("Cut-off on {score:q}", score=shorten(model_result.model.score_name or "", 40))
    )
    low = scale.low
    high = scale.high
    steps = sweep.drawn_steps[1:]
    x = np.clip(sweep.cutoffs(steps), low, high)
    cost_lines = [_draw_costs(model_result, sweep, x, axes, theme) for axes in panels[:-1]]
    entries = [
        (below.plot(x, y, **line_style(style, theme) | _joining(sweep))[0], metric.short_name or metric.name)
        for style, (metric, y) in zip((0, 3, 2, 4), _rates(sweep), strict=False)
    ]
    for axes in panels:
        shaded = shade_grey_zone(axes, theme, scale, grey_zone(model_result))
    legend(below, theme, [*entries, *shaded], columnspacing=1.2, **ABOVE)
    below.set_ylim(-0.03, 1.03)
    in_percent(below.yaxis)
    cutoff_lines = [axes.axvline(low, color=theme.wrong, linewidth=2) for axes in panels]

    def follow(now: ModelResult) -> None:
        strictest = high if sweep.sign > 0 else low
        place = strictest if now.rule.cutoff is None else min(max(now.rule.cutoff, low), high)
        for mark in cutoff_lines:
            mark.set(xdata=[place, place], alpha=float(now.rule.by == "cutoff"))
        for level in cost_lines:
            level.set_ydata([money_sign(now) * now.matrix.total_cost] * 2)

    def nearest_cutoff(score: float, _height: float) -> float | None:
        return sweep.cutoff(int(steps[np.argmin(np.abs(x - score))]))

    follow(model_result)
    return LiveMarks([*cutoff_lines, *cost_lines], follow, nearest_cutoff)
