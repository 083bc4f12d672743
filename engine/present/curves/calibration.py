"""The probabilities given, against how often the class occurs."""

from functools import partial

import numpy as np
from matplotlib.figure import Figure

from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.curves.calibration import CalibrationBin, calibration
from engine.evaluation.model_result import ModelResult
from engine.evaluation.statistic import Interval
from engine.number_format import Number
from engine.present.blocks import Chart, Grid, Ranged
from engine.present.charts.drawing import in_percent, legend, style_axes
from engine.present.charts.theme import Theme
from engine.present.curves.curve import DASHED, UNIT, Curve
from engine.text import Text


def calibration_curve(model_result: ModelResult, sweep: Sweep) -> Curve:
    title = Text("Calibration")
    if not model_result.model.gives_probabilities:
        return Curve(title, Text("Calibration needs scores that are probabilities, from 0 to 1."))
    bins, ranking = calibration(sweep), model_result.model.ranking
    assert ranking
    intervals = [model_result.uncertainty.observed_interval(ranking, b) for b in bins]
    sentence = Text(
        "The scores promise {promised:percent} {label:q} on average, and {observed:percent} are. "
        "Brier score {brier:ratio} and log loss {loss:ratio}; lower is better.",
        promised=sum(b.mean_predicted * b.cases for b in bins) / model_result.matrix.cases,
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
            Number(b.cases, "count"),
            Number(b.mean_predicted, "percent"),
            Ranged(b.observed, interval, "percent"),
        )
        for b, interval in zip(bins, intervals, strict=True)
    ]
    chart = Chart("calibration", title, partial(_draw, bins, intervals))
    return Curve(title, sentence, chart, Grid("calibration", title, header, rows), sweep)


def _draw(bins: list[CalibrationBin], intervals: list[Interval], figure: Figure, theme: Theme) -> None:
    above, below = figure.subplots(2, sharex=True, height_ratios=(4, 1))
    style_axes(above, theme, y=Text("Truly positive"))
    style_axes(below, theme, Text("Probability given"), Text("Rows"))
    x, y = [b.mean_predicted for b in bins], [b.observed for b in bins]
    (ideal,) = above.plot([0, 1], [0, 1], color=theme.faint, **DASHED)
    above.vlines(x, *zip(*intervals, strict=True), color=theme.right, alpha=0.45)
    above.plot(x, y, "o-", color=theme.right, markersize=4, linewidth=1.4)
    legend(above, theme, [(ideal, Text("as promised"))], loc="upper left")
    below.bar([b.start + 0.005 for b in bins], [b.cases for b in bins], 0.09, align="edge", color=theme.faint)
    below.locator_params(axis="y", nbins=1, integer=True)
    above.set(xlim=UNIT, ylim=UNIT)
    in_percent(below.xaxis, above.yaxis)
