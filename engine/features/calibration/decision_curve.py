"""The decision curve sets each model's net benefit against flagging everyone and flagging no one.

It shows whether acting on a model's probabilities is worthwhile. At a threshold of risk t, the cases at or above t are
flagged (treated as positive), and the net benefit is TP / n − FP / n × t / (1 − t). `net_benefits` calculates that from
a model's `Sweep`, its counts at every cut-off. This file makes the sentence, the chart and the table.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from matplotlib.artist import Artist
from matplotlib.figure import Figure

from engine.base.number_format import Number
from engine.base.text import Joined, Text, shorten
from engine.evaluation.calibration.net_benefit import NetBenefit, net_benefits, useful_range
from engine.evaluation.conclusions import obstacles
from engine.evaluation.conclusions.conclusion import conclude
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.model_result import ModelResult
from engine.evaluation.wording import prevalence_note, score_title
from engine.features.blocks import Blocks, Cell, Chart, Grid, interval_titles
from engine.features.calibration.plot import MOST_MODELS_DRAWN
from engine.features.charts.drawing import DASHED, in_percent, legend, line_style, new_axes
from engine.features.charts.theme import Theme

_THRESHOLD = Text("Risk from which you would act")
_PRINTED = (1, 2, 5, 10, 15, 20, 30, 40, 50)  # thresholds, in percent
_Benefits = tuple[str | Text, list[NetBenefit]]  # with their model's name


def decision_curve_blocks(models: Sequence[ModelResult], sweep: Sweep, names: Sequence[str | Text] = ()) -> Blocks:
    """Yield the sentence on the first model, and the chart and the table of them all, under any `names` given."""
    names = names or list(map(score_title, models))
    curves = [
        (name, net_benefits(model.model.sweep, model.uncertainty.refit_effect))
        for name, model in zip(names, models, strict=True)
        if model.model.sweep
    ]
    yield Joined(_sentence(models[0], curves[0][1]), prevalence_note(models[0]))
    yield Chart("decision_curve", Text("Decision curve"), partial(_draw, curves[:MOST_MODELS_DRAWN]), depends_on=sweep)
    yield _grid(curves)


def _sentence(model_result: ModelResult, benefits: list[NetBenefit]) -> Text:
    """Say at which thresholds the model clearly beats both baselines, unless a flaw in the data bars that claim."""
    name = score_title(model_result)
    thresholds = useful_range(benefits)
    useful = conclude("useful", thresholds, obstacles.of_scores(model_result), supports=thresholds is not None)
    if useful.reason:
        text = Text("Whether {name:q} is of use cannot be verified: {reason}.", name=name, reason=useful.reason)
    elif thresholds is None:
        text = Text("These rows do not show that {name:q} beats flagging everyone or no one at any risk.", name=name)
    elif thresholds[0] == thresholds[1]:
        text = Text(
            "{name:q} does better than flagging everyone or no one, beyond chance, at a threshold of risk of "
            "{at:count}%.",
            name=name,
            at=100 * thresholds[0],
        )
    else:
        text = Text(
            "{name:q} does better than flagging everyone or no one, beyond chance, for thresholds of risk from "
            "{low:count}% to {high:count}%.",
            name=name,
            low=100 * thresholds[0],
            high=100 * thresholds[1],
        )
    return Joined(text, Text("Acting from a risk of 20% means that you accept 4 false alarms for each case caught."))


def _grid(curves: Sequence[_Benefits]) -> Grid:
    header: list[Cell] = [Text("Threshold"), *(name for name, _ in curves), Text("Flag everyone")]
    header += interval_titles(curves[0][0])[1:]
    rows = []
    for of_each_model in zip(*(benefits for _, benefits in curves), strict=True):
        first = of_each_model[0]
        gains = [*(benefit.model for benefit in of_each_model), first.flag_everyone, first.low, first.high]
        rows.append([Number(first.threshold, "percent"), *(Number(gain, "ratio") for gain in gains)])
    note = Text("0.05 is worth 5 more cases caught in every 100, with no false alarm. Flagging no one gains 0.")
    return Grid("net_benefit", Text("Net benefit"), header, rows, note, abridge=_round_thresholds)


def _round_thresholds(grid: Grid) -> Grid:
    """Keep only the round thresholds, for print. The full table has a line for each whole percent, from 1%."""
    return replace(grid, rows=[grid.rows[percent - 1] for percent in _PRINTED])


def _draw(curves: Sequence[_Benefits], figure: Figure, theme: Theme) -> None:
    axes = new_axes(figure, theme, _THRESHOLD, Text("Net benefit"))
    thresholds = [benefit.threshold for benefit in curves[0][1]]
    everyone = [benefit.flag_everyone for benefit in curves[0][1]]
    entries: list[tuple[Artist, object]] = [
        (
            axes.plot(thresholds, [benefit.model for benefit in benefits], **line_style(place, theme))[0],
            shorten(str(name), 24),
        )
        for place, (name, benefits) in enumerate(curves)
    ]
    lows = [benefit.low for benefit in curves[0][1] if benefit.low is not None]
    highs = [benefit.high for benefit in curves[0][1] if benefit.high is not None]
    if highs:
        band = axes.fill_between(thresholds, lows, highs, color=line_style(0, theme)["color"], alpha=0.15, linewidth=0)
        entries.insert(1, (band, Text("95% interval")))
    entries.append((axes.plot(thresholds, everyone, color=theme.faint, **DASHED)[0], Text("flag everyone")))
    entries.append((axes.axhline(0, color=theme.ink, linewidth=1), Text("flag no one")))
    legend(axes, theme, entries, loc="upper right", handlelength=3.2)
    # The axes fit the highest net benefit, and end 0.1 past the last threshold that still gains 1% of it.
    gains = [
        (benefit.threshold, max(benefit.model, benefit.flag_everyone)) for _, benefits in curves for benefit in benefits
    ]
    top = max(0.001, *(gain for _, gain in gains))
    last_threshold = max((threshold for threshold, gain in gains if gain > top / 100), default=0)
    axes.set(xlim=(0, min(1, last_threshold + 0.1)), ylim=(-0.15 * top, 1.05 * max([top, *highs])))
    in_percent(axes.xaxis)
