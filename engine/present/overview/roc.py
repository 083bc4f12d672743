"""ROC curves: of one model, of each class, and of several models."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.model_result import ModelResult
from engine.evaluation.wording import positive_title
from engine.number_format import Number
from engine.present.blocks import Chart, Ranged
from engine.present.charts.drawing import in_percent, legend, line_style, new_axes
from engine.present.charts.live import Live
from engine.present.charts.theme import Theme
from engine.text import Text, shorten

_INCHES = (5.6, 5.2)
_WITHIN = {"loc": "lower right", "handlelength": 3.2}
_BESIDE = {"loc": "center left", "bbox_to_anchor": (1, 0.5), "frameon": False, "handlelength": 2.4}
_MOST_NAMED = 7
_NAMED_AMONG_MANY = 3


def roc_chart(model_result: ModelResult) -> Chart | None:
    sweep, auc = model_result.model.sweep, model_result.metric("auc")
    if sweep and sweep.has_both_classes:
        title = Text("ROC curve, AUC {auc}", auc=Ranged(auc.value, auc.interval, "ratio"))
        return Chart("roc_curve", title, partial(_draw_one, model_result, sweep), _INCHES)
    mean = model_result.metric("auc_ovr_macro").value
    if mean is None:
        return None
    title = Text("ROC curve of each class, mean AUC {auc:ratio}", auc=mean)
    curves = [
        (model_result.matrix.names[place], sweep, model_result.model.class_rankings[place].auc or 0.0)
        for place, sweep in model_result.model.class_sweeps.items()
        if sweep.has_both_classes
    ]
    # Among many classes, the weakest are the ones worth naming.
    if len(curves) > _MOST_NAMED:
        curves.sort(key=lambda curve: curve[2])
    return Chart("roc_curve", title, partial(_draw_several, curves), _INCHES)


def models_roc_chart(model_results: Sequence[ModelResult]) -> Chart | None:
    curves = [
        (model_result.name, model_result.model.sweep, auc)
        for model_result in model_results
        if model_result.model.sweep and (auc := model_result.metric("auc").value) is not None
    ]
    if len(curves) > _MOST_NAMED:
        curves.sort(key=lambda curve: -curve[2])
    draw = partial(_draw_several, curves, beside=True)
    return Chart("roc_curves_compared", Text("ROC curves"), draw, (7.0, 4.8)) if curves else None


def _frame(figure: Figure, theme: Theme, label: str = "") -> tuple[Axes, Artist]:
    caught = Text("Sensitivity ({label:q} caught)", label=shorten(label, 24)) if label else Text("Sensitivity")
    axes = new_axes(figure, theme, Text("False alarms (1 − specificity)"), caught)
    axes.set(xlim=(-0.025, 1.025), ylim=(-0.025, 1.025))
    in_percent(axes.xaxis, axes.yaxis)
    (chance,) = axes.plot([0, 1], [0, 1], color=theme.faint, linewidth=1, linestyle=(0, (3, 3)))
    return axes, chance


def _draw_one(model_result: ModelResult, sweep: Sweep, figure: Figure, theme: Theme) -> Live:
    axes, chance = _frame(figure, theme, positive_title(model_result))
    x, y = sweep.roc(sweep.drawn_steps)
    axes.fill_between(x, y, color=theme.right, alpha=0.08, linewidth=0)
    (curve,) = axes.plot(x, y, color=theme.right, linewidth=2)
    (point,) = axes.plot([], [], "o", color=theme.wrong, markersize=10, markeredgecolor=theme.paper, zorder=6)
    entries = [(curve, shorten(model_result.model.score_name or "", 24)), (point, Text("decision in use"))]
    above_chance = (model_result.metric("auc").value or 0) >= 0.5
    legend(axes, theme, [*entries, (chance, Text("chance"))], loc="lower right" if above_chance else "upper left")

    def follow(now: ModelResult) -> None:
        t = now.one_vs_rest
        point.set_data(np.array([t.fp / sweep.negatives]), np.array([t.tp / sweep.positives]))

    follow(model_result)
    return Live([point], follow, lambda x, y: sweep.cutoff(sweep.nearest_step(x, y)))


def _draw_several(
    curves: Sequence[tuple[str, Sweep, float]], figure: Figure, theme: Theme, beside: bool = False
) -> None:
    axes, chance = _frame(figure, theme)
    entries: list[tuple[Artist, object]] = []
    most = len(curves) if len(curves) <= _MOST_NAMED else _NAMED_AMONG_MANY
    for index, (name, sweep, auc) in enumerate(curves):
        named = index < most
        style = (
            line_style(index, theme) if named else {"color": theme.faint, "alpha": 0.3, "linewidth": 0.7, "zorder": 1}
        )
        (line,) = axes.plot(*sweep.roc(sweep.drawn_steps), **style)
        if named:
            entries.append((line, f"{shorten(name, 18 if beside else 24)} ({Number(auc, 'ratio')})"))
        elif index == most:
            entries.append((line, Text("{n} more", n=len(curves) - most)))
    legend(axes, theme, [*entries, (chance, Text("chance"))], **(_BESIDE if beside else _WITHIN))
