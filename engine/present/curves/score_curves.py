"""Four more views of a score: precision-recall, calibration, gains, and its spread in each class."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.curves.calibration import CalibrationBin, calibration
from engine.evaluation.curves.gains import Gain, gains
from engine.evaluation.curves.histogram import histogram
from engine.evaluation.model_result import ModelResult
from engine.number_format import Number
from engine.present.blocks import Chart, Grid, Ranged
from engine.present.charts.drawing import in_percent, legend, new_axes, style_axes
from engine.present.charts.theme import Theme
from engine.text import Text, shorten

_UNIT = (-0.025, 1.025)
_DASHED: dict[str, Any] = {"linewidth": 1, "linestyle": (0, (3, 3))}
_A_TENTH = 0.1


@dataclass(frozen=True)
class Curve:
    title: Text
    sentence: Text
    chart: Chart | None = None  # None when the sentence says why it does not apply
    grid: Grid | None = None
    depends_on: object = None  # the chart looks the same for as long as this stays equal


def curves(model_result: ModelResult) -> list[Curve]:
    sweep = model_result.model.sweep
    if sweep is None or not sweep.has_both_classes:
        return []
    return [view(model_result, sweep) for view in (_precision_recall, _calibration, _gains, _spread)]


def _precision_recall(model_result: ModelResult, sweep: Sweep) -> Curve:
    title, baseline = Text("Precision and recall"), sweep.positives / model_result.matrix.cases

    def draw(figure: Figure, theme: Theme) -> None:
        axes = new_axes(figure, theme, Text("Sensitivity (recall)"), Text("Precision"))
        steps = sweep.drawn_steps[1:]
        precision = sweep.tp[steps] / (sweep.tp[steps] + sweep.fp[steps])
        x, y = np.append(0, sweep.roc(steps)[1]), np.append(precision[0], precision)
        axes.plot(x, y, color=theme.right, linewidth=1.7, drawstyle="steps-pre")
        entries = [(axes.axhline(baseline, color=theme.faint, **_DASHED), Text("chance"))]
        here = model_result.metric("sensitivity").value, model_result.metric("precision").value
        if None not in here:
            entries.append((axes.plot(*np.array(here), "o", color=theme.wrong)[0], Text("decision in use")))
        axes.set(xlim=_UNIT, ylim=_UNIT)
        in_percent(axes.xaxis, axes.yaxis)
        legend(axes, theme, entries, loc="best")

    sentence = Text(
        "The average precision is {value:ratio}. Chance would give {baseline:ratio}, the share of {label:q}.",
        value=model_result.metric("average_precision").value,
        baseline=baseline,
        label=model_result.one_vs_rest.label,
    )
    return Curve(
        title,
        sentence,
        Chart("precision_recall", title, draw),
        None,
        (sweep, model_result.one_vs_rest.tp, model_result.one_vs_rest.fp),
    )


def _calibration(model_result: ModelResult, sweep: Sweep) -> Curve:
    title = Text("Calibration")
    if not model_result.model.gives_probabilities:
        return Curve(title, Text("Calibration needs scores that are probabilities, from 0 to 1."))
    bands = calibration(sweep)
    sentence = Text(
        "The scores promise {promised:percent} {label:q} on average, and {observed:percent} are. "
        "Brier score {brier:ratio} and log loss {loss:ratio}; lower is better.",
        promised=sum(band.mean_predicted * band.rows for band in bands) / model_result.matrix.cases,
        label=model_result.one_vs_rest.label,
        observed=sweep.positives / model_result.matrix.cases,
        brier=model_result.metric("brier").value,
        loss=np.inf if (loss := model_result.metric("log_loss").value) is None else loss,
    )
    header = (Text("From"), Text("To"), Text("Rows"), Text("Mean probability"), Text("Truly positive"))
    rows = [
        (
            Number(b.start),
            Number(b.end),
            Number(b.rows, "count"),
            Number(b.mean_predicted, "percent"),
            Ranged(b.observed, b.interval, "percent"),
        )
        for b in bands
    ]
    chart = Chart("calibration", title, partial(_draw_calibration, bands))
    return Curve(title, sentence, chart, Grid("calibration", title, header, rows), sweep)


def _draw_calibration(bands: list[CalibrationBin], figure: Figure, theme: Theme) -> None:
    above, below = figure.subplots(2, sharex=True, height_ratios=(4, 1))
    style_axes(above, theme, y=Text("Truly positive"))
    style_axes(below, theme, Text("Probability given"), Text("Rows"))
    x, y = [band.mean_predicted for band in bands], [band.observed for band in bands]
    (ideal,) = above.plot([0, 1], [0, 1], color=theme.faint, **_DASHED)
    above.vlines(x, *zip(*(band.interval for band in bands), strict=True), color=theme.right, alpha=0.45)
    above.plot(x, y, "o-", color=theme.right, markersize=4, linewidth=1.4)
    legend(above, theme, [(ideal, Text("as promised"))], loc="upper left")
    below.bar([b.start + 0.005 for b in bands], [b.rows for b in bands], 0.09, align="edge", color=theme.faint)
    below.locator_params(axis="y", nbins=1, integer=True)
    above.set(xlim=_UNIT, ylim=_UNIT)
    in_percent(below.xaxis, above.yaxis)


def _gains(model_result: ModelResult, sweep: Sweep) -> Curve:
    title, found = Text("Gains and lift"), gains(sweep)
    tenth = next(gain for gain in found if gain.share_of_rows == _A_TENTH)
    sentence = Text(
        "The best-scored tenth of the rows holds {caught:percent} of all {label:q}: a lift of {lift} over chance.",
        caught=tenth.share_caught,
        label=model_result.one_vs_rest.label,
        lift=tenth.lift,
    )
    chart = Chart("gains_and_lift", title, partial(_draw_gains, sweep), (7.2, 3.8))
    return Curve(title, sentence, chart, _gains_grid(title, found), sweep)


def _gains_grid(title: Text, found: list[Gain]) -> Grid:
    rows = [(Number(g.share_of_rows, "percent"), Number(g.share_caught, "percent"), Number(g.lift)) for g in found]
    return Grid("gains_and_lift", title, (Text("Rows flagged"), Text("Positives caught"), Text("Lift")), rows)


def _draw_gains(sweep: Sweep, figure: Figure, theme: Theme) -> None:
    left, right = figure.subplots(1, 2)
    style_axes(left, theme, Text("Rows flagged"), Text("Positives caught"))
    style_axes(right, theme, Text("Rows flagged"), Text("Lift (times chance)"))
    steps = sweep.drawn_steps
    flagged = (sweep.tp[steps] + sweep.fp[steps]) / (sweep.positives + sweep.negatives)
    caught = sweep.roc(steps)[1]
    (chance,) = left.plot([0, 1], [0, 1], color=theme.faint, **_DASHED)
    left.plot(flagged, caught, color=theme.right, linewidth=1.7)
    legend(left, theme, [(chance, Text("chance"))], loc="lower right")
    shares = np.linspace(0.005, 1, 200)
    right.axhline(1, color=theme.faint, **_DASHED)
    lift = np.interp(shares, flagged, caught) / shares
    right.plot(shares, lift, color=theme.right, linewidth=1.7)
    right.set(xlim=_UNIT, ylim=(0, 1.06 * lift.max()))
    for axes in (left, right):
        axes.set_xticks([0, 0.5, 1])
    in_percent(left.xaxis, left.yaxis, right.xaxis)


def _spread(model_result: ModelResult, sweep: Sweep) -> Curve:
    title, bars = Text("Scores in each class"), histogram(sweep)
    names, cutoff = model_result.matrix.names, model_result.rule.cutoff
    others = shorten(names[1], 24) if model_result.sample.classes.two_way else Text("the others")

    def draw(figure: Figure, theme: Theme) -> None:
        axes = new_axes(figure, theme, shorten(model_result.model.score_name or "", 40), Text("Share of the class"))
        negatives = axes.stairs(bars.negatives / sweep.negatives, bars.edges, fill=True, color=theme.faint, alpha=0.35)
        positives = axes.stairs(
            bars.positives / sweep.positives, bars.edges, color=theme.right, linewidth=1.7, hatch="///"
        )
        entries: list[tuple[Artist, object]] = [
            (positives, shorten(model_result.one_vs_rest.label, 24)),
            (negatives, others),
        ]
        if cutoff is not None:
            line = axes.axvline(float(np.clip(cutoff, *bars.edges[[0, -1]])), color=theme.wrong, linewidth=2)
            entries.append((line, Text("cut-off {cutoff:exact}", cutoff=cutoff)))
        in_percent(axes.yaxis)
        legend(axes, theme, entries, loc="best")

    sentence = Text("The less the two shapes overlap, the better a cut-off can separate the classes.")
    return Curve(title, sentence, Chart("score_distribution", title, draw), None, (sweep, cutoff))
