"""The two classes' cumulative shares, and the widest gap between them."""

from functools import partial

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.curves.ks import ks_step
from engine.evaluation.model_result import ModelResult
from engine.evaluation.result import Evaluation
from engine.evaluation.wording import describe_cutoff
from engine.features.blocks import Chart, Ranged
from engine.features.charts.drawing import ABOVE, in_percent, legend, line_style, new_axes
from engine.features.charts.score_axis import score_axis
from engine.features.charts.theme import Theme
from engine.features.curves.curve import UNIT, Curve, score_title, side_names
from engine.text import Joined, Text

TITLE = Text("KS")


def ks_curve(evaluation: Evaluation, sweep: Sweep) -> Curve:
    shown, step, gini = evaluation.shown, ks_step(sweep), evaluation.shown.metric("gini")
    (tp, _), (fp, _) = sweep.counts(step)
    both = Text(
        "KS is {ks:ratio}, and Gini is {gini}.",
        ks=shown.metric("ks").value,
        gini=Ranged(gini.value, gini.interval, "ratio"),
    )
    where = Text(
        "The classes lie furthest apart at {rule}, which takes {caught:percent} of {label:q} and "
        "{others:percent} of the rest.",
        rule=describe_cutoff(shown, sweep.cutoff(step)),
        caught=tp / sweep.positives,
        label=side_names(shown)[0],
        others=fp / sweep.negatives,
    )
    backwards = Text("That gap runs the wrong way.") if tp * sweep.negatives < fp * sweep.positives else None
    chart = Chart("ks", Text("KS: the cumulative share of each class"), partial(_draw, shown, sweep))
    return Curve(Joined(both, where if step else None, backwards), chart, (), sweep)


def _draw(model_result: ModelResult, sweep: Sweep, figure: Figure, theme: Theme) -> None:
    axes = new_axes(figure, theme, y=Text("Share of the class, up to this score"))
    scale = score_axis(axes, sweep, score_title(model_result))
    widest = max(1, ks_step(sweep))
    steps = np.union1d(sweep.drawn_steps, [widest])
    x = np.clip(sweep.cutoffs(np.maximum(steps, 1)), scale.low, scale.high)
    shares = [1 - flagged if sweep.sign > 0 else flagged for flagged in sweep.roc(steps)[::-1]]
    entries: list[tuple[Artist, object]] = [
        (axes.plot(x, y, drawstyle="steps-post", **line_style(style, theme))[0], name)
        for style, y, name in zip((0, 6), shares, side_names(model_result), strict=True)
    ]
    at = int(np.searchsorted(steps, widest))
    (gap,) = axes.plot([x[at]] * 2, [y[at] for y in shares], "o-", color=theme.wrong, linewidth=2, markersize=4)
    legend(axes, theme, [*entries, (gap, Text("KS {ks:ratio}", ks=model_result.metric("ks").value))], **ABOVE)
    axes.set_ylim(UNIT)
    in_percent(axes.yaxis)
