"""ROC curves are drawn for one model, for each class, and for several models.

A `Sweep` holds a score's counts at every cut-off (a "step"), and `sweep.roc(steps)` gives their points on the curve. A
curve is "named" if it has its own style and an entry in the legend; any others are drawn faintly. `theme.in_print` is
true for a report or an exported figure, and false in the window.
"""

import textwrap
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from engine.base.array_types import Floats
from engine.base.text import Plural, Text, shorten
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.curves.roc_band import roc_band
from engine.evaluation.cutoffs.grey_zone import grey_zone
from engine.evaluation.metrics.of_scores import class_auc
from engine.evaluation.model_result import ModelResult
from engine.evaluation.statistic import Estimate
from engine.evaluation.wording import positive_title, score_title
from engine.features.blocks import Chart, ValueWithInterval
from engine.features.charts.drawing import LiveMarks, Named, in_percent, legend, line_style, new_axes
from engine.features.charts.score_axis import GREY_ZONE
from engine.features.charts.theme import Theme, colour_of_class

# inches
_SIDE = 5.2
_LEGEND_LINE = 0.19
_CRAMPED = 3.6  # a figure this narrow has no room for both the plot and a whole legend at its side
_WIDE = 1.3  # times its height, a figure has more room for a legend at the side than beneath
_MOST_INSIDE = 4  # entries of a legend that leaves the curves in view
_LONGEST_INSIDE = 16
_MOST_NAMED = 8  # unless the user picks them; with more curves, the rest are drawn faintly
_NAMED_AMONG_MANY = 3
_MOST_BY_DASHES = 3  # dashes alone do not tell more curves apart on a staircase, so each then gets a symbol too
_SYMBOLS = "os^DvPX*<>ph"  # matplotlib's codes
MOST_PICKED = len(_SYMBOLS)
_SYMBOL_SPACING = 0.16  # of the plot's diagonal
# letters of a legend's entry
_LONGEST_NAME = 48
_LONGEST_BESIDE_AUC = 26  # in print, a longer name has its AUC on a second line
_LINE_AT_THE_SIDE = 28
_LETTERS_AN_INCH = 14  # of a legend's text
_HANDLE_LETTERS = 8  # as wide as the sample of a line with its gaps
_CHANCE = Text("chance")
_BAND = Text("95% band, point by point")


@dataclass(frozen=True)
class _Curve:
    """One ROC curve, with the name and the AUC for its entry in the legend."""

    name: str
    sweep: Sweep
    auc: Estimate

    @property
    def has_long_name(self) -> bool:
        return len(self.name) > _LONGEST_BESIDE_AUC

    def in_print(self, *, on_two_lines: bool) -> Named:
        """Return the legend's entry for a figure that travels alone, which has the AUC's interval."""
        between = "\n" if on_two_lines else ": "
        auc = ValueWithInterval(self.auc.value, self.auc.interval, "ratio")
        return Named(shorten(self.name, _LONGEST_NAME), f"{between}AUC {auc}")

    def on_screen(self) -> Named:
        """Return the legend's entry for the window."""
        return Named(shorten(self.name, _LONGEST_NAME), f" ({ValueWithInterval(self.auc.value, None, 'ratio')})")


def roc_chart(model_result: ModelResult) -> Chart | None:
    """Return the curve of a model's score or of each class's score, or None if it has neither."""
    model = model_result.model
    auc = model_result.metric("auc")
    if model.sweep and model.sweep.has_both_classes:
        title = Text("ROC curve, AUC {auc}", auc=ValueWithInterval(auc.value, auc.interval, "ratio"))
        is_named = model.is_fitted or (model.predictions and model.predictions.columns.name)
        draw = partial(
            _draw_one, model_result, _Curve(model.name if is_named else str(model.score_name), model.sweep, auc)
        )
        banded = partial(draw, band=True) if _is_independent(model_result) else None
        return Chart("roc_curve", title, draw, (_SIDE, _SIDE - 0.1), "square", Text("ROC curve"), banded)
    mean = model_result.metric("auc_ovr_macro").value
    if mean is None:
        return None
    counts = model_result.one_vs_rest
    uncertainty = model_result.uncertainty
    curves = [
        _Curve(model_result.matrix.names[place], sweep, class_auc(counts, place, uncertainty))
        for place, sweep in model.class_sweeps.items()
        if sweep.has_both_classes
    ]
    # Among many classes, the weakest are the ones worth naming.
    if len(curves) > _MOST_NAMED:
        curves.sort(key=lambda curve: curve.auc.value or 0)
    title = Text("ROC curve of each class, mean AUC {auc:ratio}", auc=mean)
    return _several("roc_curve", title, curves, _how_many_named(len(curves)), model_result, of_models=False)


def with_curves(model_results: Sequence[ModelResult]) -> list[ModelResult]:
    """Return the models that have a ROC curve. Of three or more, the highest AUC comes first."""
    scored = [result for result in model_results if result.model.sweep and result.metric("auc").value is not None]
    return sorted(scored, key=lambda result: -(result.metric("auc").value or 0)) if len(scored) > 2 else scored


def named_curves(model_results: Sequence[ModelResult], picked: Collection[str]) -> list[ModelResult]:
    """Return the models whose curves the figure names: those picked, by their identities, or else the best."""
    scored = with_curves(model_results)
    chosen = [result for result in scored if result.identity in picked]
    return chosen[:MOST_PICKED] or scored[: _how_many_named(len(scored))]


def models_roc_chart(model_results: Sequence[ModelResult], picked: Collection[str] = ()) -> Chart | None:
    """Return one chart with the curves of the picked models, or else of all, or None if no model has a score."""
    named = named_curves(model_results, picked)
    if not named:
        return None
    drawn = named if named[0].identity in picked else with_curves(model_results)
    curves = [_Curve(score_title(one), one.model.sweep, one.metric("auc")) for one in drawn if one.model.sweep]
    return _several("roc_curves_compared", Text("ROC curves"), curves, len(named), named[0], of_models=True)


def _how_many_named(curves: int) -> int:
    return curves if curves <= _MOST_NAMED else _NAMED_AMONG_MANY


def _several(
    key: str, title: Text, curves: Sequence[_Curve], named: int, first: ModelResult, *, of_models: bool
) -> Chart:
    """Return the chart of some curves, of which the first few are `named` in a legend that adds to its height."""
    draw = partial(_draw_several, curves, named, first, of_models=of_models)
    lines = 2 + sum(1 + curve.has_long_name for curve in curves[:named]) + (named < len(curves))
    banded = partial(draw, band=True) if _is_independent(first) else None
    return Chart(key, title, draw, (_SIDE, _SIDE + lines * _LEGEND_LINE), "square", banded=banded)


def _is_independent(model_result: ModelResult) -> bool:
    """Tell whether the cases are independent, of each other and of the model's fitting, as a band takes them to be."""
    cases = model_result.sample.cases
    return cases is not None and not cases.design.has_subjects and model_result.uncertainty.refit_effect == 1


def _cases(model_result: ModelResult, sweep: Sweep, *, of_one_class: bool = True) -> Text:
    """Return the legend's title, which counts the cases and, with one positive class, the positives."""
    cases = sweep.positives + sweep.negatives
    if not of_one_class:
        return Plural("{n} case", "{n} cases", cases)
    label = shorten(positive_title(model_result), 24)
    return Text("{n} cases, {positives} {label:q}", n=cases, positives=sweep.positives, label=label)


def _frame(figure: Figure, theme: Theme) -> tuple[Axes, Artist]:
    """Return square ROC axes, and the diagonal of chance that is drawn on them."""
    axes = new_axes(figure, theme, Text("1 − specificity"), Text("Sensitivity"))
    axes.set(xlim=(-0.025, 1.025), ylim=(-0.025, 1.025), box_aspect=1)
    if theme.in_print:
        axes.set(xticks=np.linspace(0, 1, 6), yticks=np.linspace(0, 1, 6))
    in_percent(axes.xaxis, axes.yaxis)
    (chance,) = axes.plot([0, 1], [0, 1], color=theme.faint, linewidth=0.8, linestyle=(0, (3, 3)))
    return axes, chance


def _draw_one(
    model_result: ModelResult, curve: _Curve, figure: Figure, theme: Theme, *, band: bool = False
) -> LiveMarks:
    """Draw one curve, with a dot at the decision in use and any grey zone between two cut-offs.

    The `LiveMarks` let the window move that dot without redrawing, and turn a point on the chart into a cut-off.
    """
    axes, _ = _frame(figure, theme)
    sweep = curve.sweep
    x, y = sweep.roc(sweep.drawn_steps)
    (line,) = axes.plot(x, y, color=theme.right, linewidth=2)
    entries: list[tuple[Artist, object]] = [
        (line, curve.in_print(on_two_lines=True) if theme.in_print else shorten(curve.name, 24))
    ]
    if band:
        entries.append((axes.fill_between(*roc_band(sweep), color=theme.right, alpha=0.18, linewidth=0), _BAND))
    elif not theme.in_print:
        axes.fill_between(x, y, color=theme.right, alpha=0.08, linewidth=0)
    if (zone := grey_zone(model_result)) and zone.grey.cases:
        first = zone.grey.after
        last = zone.grey.last
        drawn = sweep.drawn_steps
        steps = np.union1d(drawn[(first < drawn) & (drawn < last)], [first, last])
        entries.append((_draw_grey_zone(axes, theme, *sweep.roc(steps)), GREY_ZONE))
    size = 8 if theme.in_print else 10
    (point,) = axes.plot([], [], "o", color=theme.wrong, markersize=size, markeredgecolor=theme.paper, zorder=6)
    # In print, a dot would pass for a cut-off that somebody chose.
    if theme.in_print and model_result.rule.is_default:
        point.set_visible(False)
    else:
        entries.append((point, Text("operating point")))
    corner = "lower right" if (curve.auc.value or 0) >= 0.5 else "upper left"
    title = _cases(model_result, sweep) if theme.in_print else ""
    legend(axes, theme, entries, title, loc=corner, handlelength=1.4, frameon=theme.in_print)

    def follow(now: ModelResult) -> None:
        counts = now.one_vs_rest
        point.set_data(np.array([counts.fp / sweep.negatives]), np.array([counts.tp / sweep.positives]))

    follow(model_result)
    return LiveMarks([point], follow, lambda x, y: sweep.cutoff(sweep.nearest_step(x, y)))


def _draw_grey_zone(axes: Axes, theme: Theme, x: Floats, y: Floats) -> Artist:
    """Redraw a stretch of the curve dotted, with a square at each cut-off. Shading would pass for a confidence band."""
    axes.plot(x, y, color=theme.paper, linewidth=2.6, solid_capstyle="butt")
    ends: dict[str, Any] = {"marker": "s", "markevery": [0, -1], "markersize": 6.5, "markerfacecolor": theme.paper}
    return axes.plot(x, y, color=theme.ink, linewidth=1.6, linestyle=(0, (1, 1.2)), **ends)[0]


def _look(place: int, named: int, theme: Theme) -> dict[str, Any]:
    """Return the look of one of the named curves. Its symbols start at its own offset, clear of the others'."""
    look = line_style(place, theme)
    if named <= _MOST_BY_DASHES:
        return look
    return look | {
        "linewidth": 1.2,
        "marker": _SYMBOLS[place],
        "markersize": 5.5,
        "markerfacecolor": theme.paper if place % 2 else look["color"],
        "markevery": (_SYMBOL_SPACING * (place + 1) / named, _SYMBOL_SPACING),
    }


def _draw_several(
    curves: Sequence[_Curve],
    named: int,
    first: ModelResult,
    figure: Figure,
    theme: Theme,
    *,
    of_models: bool,
    band: bool = False,
) -> None:
    """Draw the curves of several models or, unless `of_models`, of one model's classes.

    The first `named` curves are in the legend. `first` is the result that gives the classes' colours and the legend's
    title, which is omitted if the models were evaluated on different rows (`sample.apart`).
    """
    axes, chance = _frame(figure, theme)
    entries: list[tuple[Artist, object]] = []
    unnamed = {"color": theme.faint, "alpha": 0.3, "linewidth": 0.7, "zorder": 1}
    for index, curve in enumerate(curves):
        style = _look(index, named, theme) if index < named else unnamed
        if index < named and not of_models:
            style["color"] = colour_of_class(curve.name, first.matrix.names, theme)
        (line,) = axes.plot(*curve.sweep.roc(curve.sweep.drawn_steps), **style)
        if index < named:
            entry = curve.in_print(on_two_lines=curve.has_long_name) if theme.in_print else curve.on_screen()
            entries.append((line, entry))
            if band:
                axes.fill_between(*roc_band(curve.sweep), color=line.get_color(), alpha=0.12, linewidth=0)
        elif index == named:
            entries.append((line, Text("{n} more", n=len(curves) - named)))
    entries += [(Patch(color=theme.faint, alpha=0.2, linewidth=0), _BAND)] if band else []
    if theme.in_print:
        entries.append((chance, _CHANCE))
        on_own_rows = of_models and first.sample.apart
        title = "" if on_own_rows else _cases(first, curves[0].sweep, of_one_class=of_models)
        legend(
            figure, theme, entries, title, loc="outside lower center", handlelength=3.6, frameon=False, borderpad=0.9
        )
    else:
        _legend_on_screen(figure, axes, theme, entries)


def _legend_on_screen(figure: Figure, axes: Axes, theme: Theme, entries: Sequence[tuple[Artist, object]]) -> None:
    """Put the legend where it leaves the plot most room: inside it, at its side, or beneath in one column or two.

    At the side of a cramped plot it has only the names, and their AUCs show once the chart is enlarged.
    """
    longest = max(len(str(name)) for _, name in entries)
    add = partial(legend, frameon=False, labelspacing=0.3, handlelength=2.4)

    def wrapped(letters: int) -> list[tuple[Artist, object]]:
        return [(line, textwrap.fill(str(name), letters)) for line, name in entries]

    if len(entries) <= _MOST_INSIDE and longest <= _LONGEST_INSIDE:
        add(axes, theme, entries, loc="lower right", handlelength=1.6, borderpad=0)
    elif _WIDE * figure.get_figheight() < figure.get_figwidth() < _CRAMPED:
        names = [
            (line, shorten(name.name, _LONGEST_INSIDE) if isinstance(name, Named) else name) for line, name in entries
        ]
        add(figure, theme, names, loc="outside right center", handlelength=1.6, borderpad=0, handletextpad=0.4)
    elif figure.bbox.width > _WIDE * figure.bbox.height:
        add(figure, theme, wrapped(_LINE_AT_THE_SIDE), loc="outside right center")
    else:
        across = int(_LETTERS_AN_INCH * figure.bbox.width / figure.dpi)
        columns = 2 if 2 * (longest + _HANDLE_LETTERS) <= across else 1
        lines = wrapped(max(across - _HANDLE_LETTERS, _LONGEST_INSIDE))
        add(figure, theme, lines, loc="outside lower center", ncols=columns, columnspacing=1)
