"""The results in each group: a sentence, a table and a chart."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from matplotlib.figure import Figure

from engine.evaluation.groups.breakdown import FEW_OF_A_CLASS, SMALL_GROUP, Group, Groups, split_into_groups
from engine.evaluation.metrics import METRICS
from engine.evaluation.model_result import ModelResult
from engine.evaluation.wording import caveat
from engine.number_format import Number
from engine.present.blocks import Cell, Chart, Grid
from engine.present.charts.drawing import in_percent, literal, style_axes
from engine.present.charts.theme import Theme
from engine.present.compare.verdicts import p_value
from engine.present.overview.metrics import as_counted, hint, ranged
from engine.progress import Checkpoint, unwatched
from engine.text import Joined, Text

_MOST_DRAWN = 20
_MOST_SENTENCES = 3


@dataclass(frozen=True)
class Grouped:
    sentence: Text
    chart: Chart
    grid: Grid


def grouped(model_result: ModelResult, column: str, checkpoint: Checkpoint = unwatched) -> Grouped:
    groups = split_into_groups(model_result, column, checkpoint)
    drawn = groups.groups
    title = Text("Each {column:q}, with 95% intervals", column=groups.column)
    if len(drawn) > _MOST_DRAWN:
        drawn = tuple(sorted(drawn, key=lambda group: (not group.stands_out, -group.cases))[:_MOST_DRAWN])
        title = Text(
            "{n} of the {all} groups: those that stand out, then the largest",
            n=len(drawn),
            all=len(groups.groups),
        )
    keys = (*groups.tested, "mean_cost") if model_result.matrix.has_own_costs else groups.tested
    chart = Chart("groups", title, partial(_draw, model_result, drawn, keys), (7.6, 1.6 + 0.28 * len(drawn)))
    return Grouped(_sentence(groups), chart, _grid(groups, model_result))


def _name(group: Group) -> str | Text:
    return Text("(missing)") if group.name is None else group.name


def _sentence(groups: Groups) -> Text:
    if len(groups.groups) == 1:
        return Text("Every row has the same {column:q}, so there is nothing to compare.", column=groups.column)
    found = sorted(((d, group) for group in groups.groups for d in group.stands_out), key=lambda pair: pair[0].p)
    if not found:
        return Text(
            "No {column:q} stands out clearly: chance alone can give such differences in {metrics}.",
            metrics=[METRICS[key].name for key in groups.tested],
            column=groups.column,
        )
    # Of two groups that differ, both stand out from the other. The weaker is the one to look into.
    found.sort(key=lambda pair: pair[0].own > pair[0].others)
    sentences = [
        Text(
            "{group:q} stands out. {metric}: {own}, against {others} in the other groups ({p}).",
            group=_name(group),
            metric=METRICS[difference.metric].name,
            own=Number(difference.own, METRICS[difference.metric].style),
            others=Number(difference.others, METRICS[difference.metric].style),
            p=p_value(difference.p),
        )
        for difference, group in found[:_MOST_SENTENCES]
    ]
    return Joined(*sentences, Text("The table marks the rest.") if len(found) > _MOST_SENTENCES else None)


def _grid(groups: Groups, model_result: ModelResult) -> Grid:
    metrics = [METRICS[key] for key in groups.metrics]
    tags = () if model_result.one_vs_rest.positive is None else (Text("TP"), Text("FN"), Text("FP"), Text("TN"))
    rows: list[list[Cell]] = []
    for group in groups.groups:
        marks = Joined(
            Text("stands out") if group.stands_out else None,
            Text("small") if group.small else None,
            between=", ",
        )
        counts = [Number(count, "count") for count in (group.cases, *(group.cells or ()))]
        rows.append([_name(group), marks, *counts, *(ranged(m, group.estimates[m.key]) for m in metrics)])
    cases = Text("Cases") if groups.is_counted else Text("Rows")
    header: tuple[Cell, ...] = (
        groups.column,
        Text("Note"),
        cases,
        *tags,
        *(as_counted(metric, groups.is_counted).name for metric in metrics),
    )
    small = Text(
        "A small group has under {rows} {units}, or under {few} of a class: its numbers can swing widely.",
        rows=SMALL_GROUP,
        units=Text("subjects") if groups.by_subject else Text("cases"),
        few=FEW_OF_A_CLASS,
    )
    hints = (*[None] * (3 + len(tags)), *map(hint, metrics))
    return Grid("groups", Text("Groups"), header, rows, Joined(small, caveat(model_result)), hints)


def _draw(
    model_result: ModelResult, groups: Sequence[Group], keys: Sequence[str], figure: Figure, theme: Theme
) -> None:
    panels = figure.subplots(1, len(keys), sharey=True, squeeze=False)[0]
    for axes, key in zip(panels, keys, strict=True):
        style_axes(axes, theme, METRICS[key].name)
        axes.axvline(model_result.metric(key).value or 0, color=theme.faint, linewidth=1, linestyle=(0, (3, 3)))
        for place, group in enumerate(groups):
            estimate = group.estimates[key]
            if estimate.interval:
                stands_out = any(difference.metric == key for difference in group.stands_out)
                colour, marker = (theme.wrong, "D") if stands_out else (theme.right, "o")
                axes.hlines(place, *estimate.interval, color=colour, linewidth=1.6)
                axes.plot(
                    estimate.value,
                    place,
                    marker,
                    color=colour,
                    markerfacecolor=theme.paper if group.small else colour,
                )
        axes.locator_params(axis="x", nbins=4)
        if METRICS[key].style == "percent":
            in_percent(axes.xaxis)
    panels[0].set_yticks(range(len(groups)), [literal(_name(group), 28) for group in groups])
    panels[0].set_ylim(len(groups) - 0.5, -0.5)
    panels[0].tick_params(axis="y", labelcolor=theme.ink)
    key_text = Text("Dashed line: all rows. Hollow point: a small group. Diamond: stands out.")
    figure.supxlabel(literal(key_text), color=theme.faint, fontsize=8)
