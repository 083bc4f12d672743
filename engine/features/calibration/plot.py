"""The calibration plot sets the probabilities given against how often the class occurs.

It shows the user whether the cases given a risk of 20% are positive about 20% of the time. The upper panel has the
observed rate in each tenth of the cases, a smooth curve for each model, and the ideal diagonal. The lower one is a
histogram of the predicted risks. A `Sweep` holds the first model's counts at every cut-off, a `ranking` a model's
scores row by row, and `chances` are predicted probabilities.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from engine.base.number_format import Number
from engine.base.text import Joined, Text, shorten
from engine.evaluation.calibration.bins import CalibrationBin, bins_between, calibration_bins
from engine.evaluation.calibration.pooling import pooled_risks
from engine.evaluation.calibration.smoothing import SmoothCalibration, smooth_calibration
from engine.evaluation.calibration.verdict import calibration_sentence
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.curves.bands import Band, tenths
from engine.evaluation.metrics import shown_in
from engine.evaluation.model_result import ModelResult
from engine.evaluation.statistic import Interval
from engine.evaluation.wording import cases_title, prevalence_note, score_title
from engine.features.blocks import Blocks, Cell, Chart, Grid, ValueWithInterval
from engine.features.charts.drawing import DASHED, in_percent, legend, line_style, style_axes
from engine.features.charts.theme import Theme
from engine.features.overview.metrics import hint, metric_cell
from engine.settings import Settings

_TITLE = Text("Calibration")
MOST_MODELS_DRAWN = 5
_BARS = 50  # of the histogram of predicted risks
_Point = tuple[CalibrationBin, Interval | None]
_Smooth = tuple[str | Text, SmoothCalibration | None]  # with its model's name


def calibration_blocks(
    models: Sequence[ModelResult], sweep: Sweep, settings: Settings, names: Sequence[str | Text] = ()
) -> Blocks:
    """Yield the sentence, the plot, every model's measures and the bins. The first model is the one shown.

    `names` stand for the models in the legend, in place of their own.
    """
    names = names or list(map(score_title, models))
    shown = models[0]
    points = [(risk_bin, _observed_interval(shown, risk_bin)) for risk_bin in calibration_bins(sweep)]
    curves = [
        (name, smooth_calibration(model.model.ranking, model.uncertainty))
        for name, model in zip(names, models[:MOST_MODELS_DRAWN], strict=False)
        if model.model.ranking
    ]
    yield Joined(calibration_sentence(shown), prevalence_note(shown), None if curves[0][1] else _why_no_curve(sweep))
    by_tenths = [(risk_bin, _observed_interval(shown, risk_bin)) for risk_bin in bins_between(sweep, tenths(sweep))]
    draw = partial(_draw, sweep, by_tenths, curves)
    yield Chart("calibration", _TITLE, draw, (6.8, 5.4), depends_on=(sweep, settings.interval))
    yield _metrics_grid(models)
    yield _bins_grid(points, cases_title(shown))


def _observed_interval(model_result: ModelResult, risk_bin: CalibrationBin) -> Interval | None:
    """Return the 95% interval of a bin's share of positives, reweighted if the user gave another prevalence."""
    if model_result.weights:
        return Band(model_result, *risk_bin.steps).rate.interval
    assert model_result.model.ranking
    return model_result.uncertainty.observed_interval(model_result.model.ranking, risk_bin)


def _why_no_curve(sweep: Sweep) -> Text:
    if pooled_risks(sweep).separated and sweep.last_step > 1:
        return Text("There is no smooth curve, since the score separates the classes perfectly.")
    return Text("There are too few cases, or too few different probabilities, for a smooth curve.")


def _metrics_grid(models: Sequence[ModelResult]) -> Grid:
    metrics = shown_in("calibration")
    rows: list[list[Cell]] = [
        [score_title(result), *(metric_cell(metric, result.metric(metric.key)) for metric in metrics)]
        for result in models
    ]
    reasons = [
        Text("{name} is undefined: {reason}.", name=metric.name, reason=estimate.working)
        for metric in metrics
        if (estimate := models[0].metric(metric.key)).value is None
    ]
    ideal = Text(
        "Risks that are right have a ratio of 1, an intercept of 0 and a slope of 1. A higher ratio or intercept "
        "means risks that are too low; a lower slope, risks that are too extreme."
    )
    header = (Text("Model"), *(metric.name for metric in metrics))
    title = Text("Calibration, with 95% intervals")
    hints = (None, *map(hint, metrics))
    return Grid("calibration_metrics", title, header, rows, Joined(ideal, *reasons), hints)


def _bins_grid(points: Sequence[_Point], cases: Text) -> Grid:
    header = (Text("From"), Text("To"), cases, Text("Mean probability"), Text("Truly positive"))
    rows = [
        (
            Number(risk_bin.start),
            Number(risk_bin.end),
            Number(risk_bin.cases, "count"),
            Number(risk_bin.mean_predicted, "percent"),
            ValueWithInterval(risk_bin.observed, interval, "percent"),
        )
        for risk_bin, interval in points
    ]
    return Grid("calibration", _TITLE, header, rows, printed=False)


def _draw(sweep: Sweep, points: Sequence[_Point], curves: Sequence[_Smooth], figure: Figure, theme: Theme) -> None:
    """Draw both panels. Only the first model gets dots, a thick curve and a confidence band."""
    above, below = figure.subplots(2, sharex=True, height_ratios=(6, 1))
    style_axes(above, theme, y=Text("Observed rate"))
    style_axes(below, theme, Text("Predicted risk"), Text("Cases"))
    entries: list[tuple[Artist, object]] = []
    for place, (name, curve) in enumerate(curves):
        if curve:
            look = line_style(place, theme) | {"linewidth": 1.2 if place else 2}
            (line,) = above.plot(curve.chances, curve.observed, **look)
            entries.append((line, shorten(str(name), 24) if len(curves) > 1 else Text("smooth curve")))
        if curve and curve.band and not place:
            band = above.fill_between(curve.chances, *curve.band, color=theme.series[0], alpha=0.16, linewidth=0)
            entries.append((band, Text("95% band")))
    x = [risk_bin.mean_predicted for risk_bin, _ in points]
    y = [risk_bin.observed for risk_bin, _ in points]
    (dots,) = above.plot(x, y, "o", color=theme.ink, markersize=3.5)
    for risk_bin, interval in points:
        if interval:
            above.plot([risk_bin.mean_predicted] * 2, interval, color=theme.ink, alpha=0.35, linewidth=1)
    (ideal,) = above.plot([0, 1], [0, 1], color=theme.faint, **DASHED)
    entries += [(dots, Text("tenths of the cases")), (ideal, Text("ideal"))]
    axis_end = _reach(curves[0][1], max(*x, *y))
    risks = pooled_risks(sweep)
    # Risks that are too low run above the diagonal, which leaves the lower corner free for the legend.
    gaps = [float(np.mean(curve.observed - curve.chances)) for _, curve in curves if curve]
    # Among several curves, the one furthest from the diagonal decides. Otherwise, observed against expected does.
    too_low = max(gaps, key=abs) > 0 if len(gaps) > 1 else risks.positives.sum() > (risks.cases * risks.chances).sum()
    legend(above, theme, entries, loc="lower right" if too_low else "upper left")
    bars = np.histogram(risks.chances.clip(0, axis_end), _BARS, (0, axis_end), weights=risks.cases)
    below.stairs(*bars, fill=True, color=theme.faint, alpha=0.6)
    below.locator_params(axis="y", nbins=1, integer=True)
    above.set(xlim=(-axis_end / 40, axis_end * 1.025), ylim=(-axis_end / 40, axis_end * 1.025))
    in_percent(below.xaxis, above.yaxis)


def _reach(curve: SmoothCalibration | None, furthest_dot: float) -> float:
    """Return where the axes end, since the risks of a rare event would all lie in one corner of the whole square.

    They end 10% past the furthest dot or point of the curve if that is under 0.55, and otherwise at 1. With no curve,
    the furthest dot counts 1.5 times.
    """
    furthest = max(furthest_dot, curve.chances.max(), curve.observed.max()) if curve else 1.5 * furthest_dot
    return float(1.1 * furthest) if 0 < furthest < 0.55 else 1.0
