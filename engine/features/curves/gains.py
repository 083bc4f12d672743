"""Cumulative gains and lift show how many of the positives the highest scores hold.

They serve a user who can act on only some of the cases. If flagging the top 10% by score catches 35% of the positives,
the gain there is 35% and the lift is 3.5. A `Sweep` holds the score's counts at every cut-off, or step.
"""

from functools import partial

import numpy as np
from matplotlib.figure import Figure

from engine.base.number_format import Number
from engine.base.text import Joined, Text
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.curves.gains import Gain, gains
from engine.evaluation.model_result import ModelResult
from engine.evaluation.wording import positive_title, prevalence_note
from engine.features.blocks import Blocks, Chart, Grid
from engine.features.charts.drawing import DASHED, UNIT_RANGE, in_percent, legend, style_axes
from engine.features.charts.theme import Theme

_TITLE = Text("Gains and lift")
_A_TENTH = 0.1
_TALL_FROM = 0.75  # height over width. A taller figure has one plot above the other.


def gains_blocks(model_result: ModelResult, sweep: Sweep, *, names_prevalence: bool = True) -> Blocks:
    """Yield the sentence on the top tenth, the chart and the table."""
    points = gains(sweep)
    tenth = next(gain for gain in points if gain.share_of_cases == _A_TENTH)
    sentence = Text(
        "The tenth that the score ranks likeliest to be {label:q} holds {caught:percent} of them all: "
        "a lift of {lift:factor} over chance.",
        caught=tenth.share_caught,
        label=positive_title(model_result),
        lift=tenth.lift,
    )
    yield Joined(sentence, prevalence_note(model_result) if names_prevalence else None)
    yield Chart("gains_and_lift", _TITLE, partial(_draw, sweep), (7.2, 3.8), depends_on=sweep)
    yield _gains_grid(points)


def _gains_grid(points: list[Gain]) -> Grid:
    header = (Text("Rows flagged"), Text("Positives caught"), Text("Lift"))
    rows = [
        (Number(gain.share_of_cases, "percent"), Number(gain.share_caught, "percent"), Number(gain.lift, "factor"))
        for gain in points
    ]
    return Grid("gains_and_lift", _TITLE, header, rows, printed=False)


def _draw(sweep: Sweep, figure: Figure, theme: Theme) -> None:
    """Plot the share of positives caught against the share of cases flagged, and beside it their ratio, the lift."""
    is_tall = figure.bbox.height > _TALL_FROM * figure.bbox.width
    of_gains, of_lift = figure.subplots(2, 1) if is_tall else figure.subplots(1, 2)
    style_axes(of_gains, theme, Text("Rows flagged"), Text("Positives caught"))
    style_axes(of_lift, theme, Text("Rows flagged"), Text("Lift (times chance)"))
    steps = sweep.drawn_steps
    flagged = sweep.flagged(steps) / sweep.weighted_cases
    caught = sweep.roc(steps)[1]
    (chance,) = of_gains.plot([0, 1], [0, 1], color=theme.faint, **DASHED)
    of_gains.plot(flagged, caught, color=theme.right, linewidth=1.7)
    legend(of_gains, theme, [(chance, Text("chance"))], loc="lower right")
    shares = np.linspace(0.005, 1, 200)
    of_lift.axhline(1, color=theme.faint, **DASHED)
    lift = np.interp(shares, flagged, caught) / shares
    of_lift.plot(shares, lift, color=theme.right, linewidth=1.7)
    of_lift.set(xlim=UNIT_RANGE, ylim=(0, 1.06 * lift.max()))
    for axes in (of_gains, of_lift):
        axes.set_xticks([0, 0.5, 1])
    in_percent(of_gains.xaxis, of_gains.yaxis, of_lift.xaxis)
