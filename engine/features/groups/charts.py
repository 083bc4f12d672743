"""Charts of a model's metrics in each group of a column, with 95% intervals, for the window and the report.

Plain groups, such as sites, get a forest plot: a panel for each metric and a row for each group. Periods, such as
months, get a time line for each metric. A `key` names a metric, as in "auc". `POSITIVES` is the share that is truly
positive, and `FLAGGED` the share predicted positive, which is known even before the outcomes are.

The tests arrive ready in `Groups`. A group "stands out" if it differs significantly from the others together, and a
"change" is a significant break between earlier and later periods. "Stability" is the population stability index (PSI)
of a period's scores. Lenders see the AUC as a Gini, but the test stays filed under "auc".
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, Locator

from engine.base.text import Joined, Text
from engine.base.vocabulary import current_vocabulary
from engine.evaluation.groups.breakdown import Group, Groups
from engine.evaluation.groups.drift import POSITIVES, SHIFTED
from engine.evaluation.groups.risks import OBSERVED_EXPECTED
from engine.evaluation.metrics import METRICS
from engine.evaluation.model_result import ModelResult
from engine.evaluation.wording import positive_title
from engine.features.blocks import Chart
from engine.features.charts.drawing import FONT_SIZE, in_percent, literal, style_axes
from engine.features.charts.theme import Theme
from engine.features.groups.measures import (
    APPROVAL,
    FLAGGED,
    FLAGGED_TITLE,
    is_for_a_lender,
    overall_approval,
    shows_flagged,
)
from engine.features.groups.wording import as_shown, distinct_names, performance_changes
from engine.features.overview.metrics import as_counted
from engine.features.profit import profit_estimate, shown_estimate, shown_metric, shows_profit

_PSI_TITLE = Text("Stability (PSI)")
_MOST_DRAWN = 20  # groups, side by side
_MOST_MARKED = 60  # periods. More are drawn as a line in a band.
_PANELS_IN_A_STRIP = 4  # as many as can be read side by side on an A4 page
_LETTER = 0.64 * FONT_SIZE  # the width of a letter, in points


def groups_chart(groups: Groups, model_result: ModelResult, key: str, *, as_strip: bool = False) -> Chart:
    """Return the time line of periods, or else the groups side by side. `key` names the chart's file.

    Of too many groups, it keeps those that stand out and then the largest. `as_strip` cuts a time line down to one row
    of panels, for the report's first page.
    """
    keys = _lenders_keys(groups) if is_for_a_lender(groups) else [as_shown(key, groups) for key in groups.tested]
    keys += ["mean_cost"] if model_result.matrix.has_own_costs else []
    if shows_profit(model_result):
        groups = replace(groups, groups=tuple(map(_with_profit, groups.groups)))
    if groups.periods:
        keys += [OBSERVED_EXPECTED] if OBSERVED_EXPECTED in groups.metrics else []
        keys += [POSITIVES] if model_result.applies(POSITIVES) and POSITIVES not in keys else []
        keys += [FLAGGED] if shows_flagged(groups) else []
        title = Text("Over time, by {column:q}, with 95% intervals", column=groups.column)
        keys = _most_telling(keys, groups) if as_strip else keys
        return Chart(key, title, partial(_time_line, model_result, groups, keys, as_strip=as_strip), (7.6, 5.0))
    drawn = groups.judged
    title = Text("Each {column:q}, with 95% intervals", column=groups.column)
    if len(drawn) > _MOST_DRAWN:
        by_priority = sorted(range(len(drawn)), key=lambda at: (not drawn[at].stands_out, -drawn[at].cases))
        drawn = tuple(drawn[at] for at in sorted(by_priority[:_MOST_DRAWN]))
        title = Text(
            "{n} of the {all} groups: those that stand out, then the largest", n=len(drawn), all=len(groups.groups)
        )
    draw = partial(_side_by_side, model_result, drawn, {key: _overall(model_result, groups, key) for key in keys})
    return Chart(key, title, draw, (7.6, 1.6 + 0.28 * len(drawn)))


def _lenders_keys(groups: Groups) -> list[str]:
    """Return what a lender follows, and any other metric in which a group stands out or that changed."""
    usual = (key for key in (APPROVAL, POSITIVES, "ks", "gini") if key in groups.metrics)
    return list(dict.fromkeys((*usual, *_differing_keys(groups))))


def _differing_keys(groups: Groups) -> list[str]:
    """Return the metrics of the model's performance that changed or, if none did, those in which a group stands out."""
    differences = [change.difference for change in performance_changes(groups)]
    differences = differences or [difference for group in groups.groups for difference in group.stands_out]
    return [as_shown(difference.metric, groups) for difference in differences]


def _most_telling(keys: Sequence[str], groups: Groups) -> list[str]:
    """Pick the metrics for a strip, where the PSI takes one panel if there is one. They keep their order in `keys`.

    The shares flagged and approved have priority, since they need no outcome. Then come the metrics that differ or
    changed, and then the rest.
    """
    room = _PANELS_IN_A_STRIP - any(group.stability for group in groups.periods)
    changed = (as_shown(change.difference.metric, groups) for change in groups.changes)
    by_interest = dict.fromkeys((FLAGGED, APPROVAL, *_differing_keys(groups), *changed, *keys))
    kept = [key for key in by_interest if key in keys][:room]
    return [key for key in keys if key in kept]


def _with_profit(group: Group) -> Group:
    """Return a group with its cost per case turned into the profit that is drawn."""
    turned = {key: profit_estimate(estimate) for key, estimate in group.estimates.items() if key == "mean_cost"}
    return replace(group, estimates={**group.estimates, **turned})


def _overall(model_result: ModelResult, groups: Groups, key: str) -> float:
    """Return a metric's value over all the rows, as it is drawn."""
    if key == APPROVAL and (approval := overall_approval(groups)) is not None:
        return approval
    return shown_estimate(METRICS[key], model_result.metric(key), model_result).value or 0


class _SpacedTicks(Locator):
    """Tick each of `places` that lies at least `points` (1/72 inch) past the last tick, so that no labels overlap."""

    def __init__(self, places: Sequence[float], points: float) -> None:
        self._places = places
        self._points = points

    def __call__(self) -> list[float]:
        axis = self.axis
        axes = getattr(self.axis, "axes", None)
        assert axis and isinstance(axes, Axes)
        pixels = axes.bbox.width if axis is axes.xaxis else axes.bbox.height
        low, high = axis.get_view_interval()
        least_gap = abs(high - low) * self._points * axes.figure.dpi / 72 / max(pixels, 1)  # in the axis's units
        kept: list[float] = []
        for place in self._places:
            if not kept or place - kept[-1] >= least_gap:
                kept.append(place)
        return kept


def _title(model_result: ModelResult, key: str) -> Text:
    if key == FLAGGED:
        return FLAGGED_TITLE
    if key == POSITIVES and current_vocabulary() != "credit":
        return Text("Share of {label:q}", label=positive_title(model_result))
    metric = shown_metric(as_counted(METRICS[key], model_result), model_result)
    return metric.short_name or metric.name


def _mark(group: Group, key: str, theme: Theme) -> dict[str, str]:
    """Return a point's style: a diamond if the group stands out in this metric, and hollow if the group is small."""
    stands_out = any(difference.metric == ("auc" if key == "gini" else key) for difference in group.stands_out)
    colour, marker = (theme.wrong, "D") if stands_out else (theme.right, "o")
    return {"marker": marker, "color": colour, "markerfacecolor": theme.paper if group.small else colour}


def _side_by_side(
    model_result: ModelResult, groups: Sequence[Group], overall: Mapping[str, float], figure: Figure, theme: Theme
) -> None:
    """Draw a panel for each metric in `overall`, which has their values over all the rows."""
    panels = figure.subplots(1, len(overall), sharey=True, squeeze=False)[0]
    for axes, key in zip(panels, overall, strict=True):
        style_axes(axes, theme, _title(model_result, key))
        axes.axvline(overall[key], color=theme.faint, linewidth=1, linestyle=(0, (3, 3)))
        for place, group in enumerate(groups):
            estimate = group.estimates[key]
            mark = _mark(group, key, theme)
            if estimate.interval:
                axes.hlines(place, *estimate.interval, color=mark["color"], linewidth=1.6)
            if estimate.value is not None:
                axes.plot(estimate.value, place, **mark)
        axes.locator_params(axis="x", nbins=3)
        if METRICS[key].style == "percent":
            in_percent(axes.xaxis)
    names = dict(enumerate(map(literal, distinct_names(groups, 28))))
    panels[0].yaxis.set_major_locator(_SpacedTicks(list(names), FONT_SIZE))
    panels[0].yaxis.set_major_formatter(FuncFormatter(lambda place, _: names.get(place, "")))
    panels[0].set_ylim(len(groups) - 0.5, -0.5)
    panels[0].tick_params(axis="y", labelcolor=theme.ink)
    key_text = Text("Dashed line: all rows. Hollow point: a small group. Diamond: stands out.")
    figure.supxlabel(literal(key_text), color=theme.faint, fontsize=8)


def _time_line(
    model_result: ModelResult, groups: Groups, keys: Sequence[str], figure: Figure, theme: Theme, *, as_strip: bool
) -> None:
    """Draw a panel for each metric over the periods, and a last one for the PSI if it was measured.

    A dashed line marks the value over all rows, an upright line a change, and hatching a period with no outcomes.
    """
    periods = groups.periods
    moments = [float(group.part.moment or 0) for group in periods]
    names = dict(zip(moments, map(literal, distinct_names(periods, 18)), strict=True))
    has_stability = any(group.stability for group in periods)
    panels = _add_panels(figure, len(keys) + 1 if has_stability else len(keys), as_strip=as_strip)
    others = (change for change in groups.changes if change.difference.metric in (POSITIVES, OBSERVED_EXPECTED))
    changes = [*performance_changes(groups), *others]
    if performance_changes(groups):  # then nearly every period differs from the rest, which says nothing more
        periods = tuple(replace(group, stands_out=()) for group in periods)
    starts = {change.difference.metric: change.start for change in changes}
    # Each period spans from halfway to the one before it to halfway to the next. The outer two get a margin.
    margin = (moments[-1] - moments[0]) / min(len(moments) - 1, 12) / 2 or 1
    edges = [moments[0] - margin, *((a + b) / 2 for a, b in pairwise(moments)), moments[-1] + margin]
    awaited = [span for span, group in zip(pairwise(edges), periods, strict=True) if not group.cases]
    for axes, title in zip(panels, (*(_title(model_result, key) for key in keys), _PSI_TITLE), strict=False):
        style_axes(axes, theme).set_title(literal(title, 48), color=theme.ink, fontsize=FONT_SIZE, loc="left", pad=3)
        axes.xaxis.set_major_locator(_SpacedTicks(list(names), _LETTER * (max(map(len, names.values())) + 1)))
        axes.xaxis.set_major_formatter(FuncFormatter(lambda moment, _: names.get(moment, "")))
        axes.set_xlim(moments[0] - margin, moments[-1] + margin)
        axes.locator_params(axis="y", nbins=4)
        for left, right in awaited:
            axes.axvspan(left, right, facecolor="none", edgecolor=theme.rule, hatch="///", linewidth=0, zorder=0)
    for axes, key in zip(panels, keys, strict=False):
        if key != FLAGGED:
            axes.axhline(_overall(model_result, groups, key), color=theme.faint, linewidth=1, linestyle=(0, (3, 3)))
        _trace(axes, periods, moments, key, theme)
        if start := starts.get("auc" if key == "gini" else key):
            axes.axvline((moments[start - 1] + moments[start]) / 2, color=theme.wrong, linewidth=1.4)
    if has_stability:
        _stability(panels[-1], periods, moments, theme)
    key_text = Joined(
        Text("Dashed line: all rows. Hollow point: a small group. Diamond: stands out."),
        Text("Upright line: the change.") if changes else None,
        Text("Hatched: no outcome yet.") if awaited else None,
    )
    lines = [key_text, Text("Grey: a PSI within chance.")] if has_stability else [key_text]
    figure.supxlabel("\n".join(map(literal, lines)), color=theme.faint, fontsize=8)


def _add_panels(figure: Figure, count: int, *, as_strip: bool) -> list[Axes]:
    """Add panels in one row or else in one to three columns. The last panel fills the rest of its row."""
    across = count if as_strip else 1 if count < 3 else 2 if count < 5 else 3
    places = figure.add_gridspec(math.ceil(count / across), across)
    panels = [figure.add_subplot(places[at]) for at in range(count - 1)]
    panels.append(figure.add_subplot(places[-1, (count - 1) % across :]))
    return panels


def _trace(axes: Axes, periods: Sequence[Group], moments: list[float], key: str, theme: Theme) -> None:
    """Draw one metric as a line in its interval's band. Of many periods, only those that stand out get a point."""
    estimates = [group.estimates[key] for group in periods]
    values = [math.nan if estimate.value is None else estimate.value for estimate in estimates]
    lows, highs = zip(*(estimate.interval or (math.nan, math.nan) for estimate in estimates), strict=True)
    axes.fill_between(moments, lows, highs, color=theme.right, alpha=0.16, linewidth=0)
    axes.plot(moments, values, color=theme.right, linewidth=1.4)
    for moment, value, group in zip(moments, values, periods, strict=True):
        if len(periods) <= _MOST_MARKED or group.stands_out:
            axes.plot(moment, value, markersize=4.5, **_mark(group, key, theme))  # type: ignore[arg-type]
    if key == FLAGGED or METRICS[key].style == "percent":
        in_percent(axes.yaxis)


def _stability(axes: Axes, periods: Sequence[Group], moments: list[float], theme: Theme) -> None:
    """Draw each period's PSI over a grey band of what chance alone gives, with a diamond where the scores shifted."""
    indices = [group.stability.index if group.stability else 0 for group in periods]
    chance = [(at, group.stability.by_chance) for at, group in zip(moments, periods, strict=True) if group.stability]
    _, first = chance[0]
    _, last = chance[-1]
    left, right = axes.get_xlim()
    places, heights = zip((left, first), *chance, (right, last), strict=True)
    axes.fill_between(places, heights, step="mid", color=theme.faint, alpha=0.15, linewidth=0)
    axes.plot(moments, indices, color=theme.right, linewidth=1.4)
    for moment, index, group in zip(moments, indices, periods, strict=True):
        if group.stability and group.stability.shifted:
            axes.plot(moment, index, "D", color=theme.wrong, markersize=4.5)
        elif len(periods) <= _MOST_MARKED:
            axes.plot(moment, index, "o", color=theme.right, markersize=4.5)
    axes.set_ylim(0, 1.15 * max(*indices, min(heights), SHIFTED))
