"""Cumulative gains and lift."""

from functools import partial

import numpy as np
from matplotlib.figure import Figure

from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.curves.gains import Gain, gains
from engine.evaluation.model_result import ModelResult
from engine.number_format import Number
from engine.present.blocks import Chart, Grid
from engine.present.charts.drawing import in_percent, legend, style_axes
from engine.present.charts.theme import Theme
from engine.present.curves.curve import DASHED, UNIT, Curve
from engine.text import Text

_A_TENTH = 0.1


def gains_curve(model_result: ModelResult, sweep: Sweep) -> Curve:
    title, found = Text("Gains and lift"), gains(sweep)
    tenth = next(gain for gain in found if gain.share_of_cases == _A_TENTH)
    sentence = Text(
        "The best-scored tenth of the rows holds {caught:percent} of all {label:q}: a lift of {lift} over chance.",
        caught=tenth.share_caught,
        label=model_result.one_vs_rest.label,
        lift=tenth.lift,
    )
    chart = Chart("gains_and_lift", title, partial(_draw, sweep), (7.2, 3.8))
    return Curve(title, sentence, chart, _gains_grid(title, found), sweep)


def _gains_grid(title: Text, found: list[Gain]) -> Grid:
    rows = [(Number(g.share_of_cases, "percent"), Number(g.share_caught, "percent"), Number(g.lift)) for g in found]
    return Grid("gains_and_lift", title, (Text("Rows flagged"), Text("Positives caught"), Text("Lift")), rows)


def _draw(sweep: Sweep, figure: Figure, theme: Theme) -> None:
    left, right = figure.subplots(1, 2)
    style_axes(left, theme, Text("Rows flagged"), Text("Positives caught"))
    style_axes(right, theme, Text("Rows flagged"), Text("Lift (times chance)"))
    steps = sweep.drawn_steps
    flagged = (sweep.tp[steps] + sweep.fp[steps]) / (sweep.positives + sweep.negatives)
    caught = sweep.roc(steps)[1]
    (chance,) = left.plot([0, 1], [0, 1], color=theme.faint, **DASHED)
    left.plot(flagged, caught, color=theme.right, linewidth=1.7)
    legend(left, theme, [(chance, Text("chance"))], loc="lower right")
    shares = np.linspace(0.005, 1, 200)
    right.axhline(1, color=theme.faint, **DASHED)
    lift = np.interp(shares, flagged, caught) / shares
    right.plot(shares, lift, color=theme.right, linewidth=1.7)
    right.set(xlim=UNIT, ylim=(0, 1.06 * lift.max()))
    for axes in (left, right):
        axes.set_xticks([0, 0.5, 1])
    in_percent(left.xaxis, left.yaxis, right.xaxis)
