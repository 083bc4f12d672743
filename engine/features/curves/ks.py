"""The KS chart draws the two classes' cumulative shares, and the widest gap between them."""

from functools import partial

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from engine.base.text import Joined, Text
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.curves.ks import ks_step
from engine.evaluation.model_result import ModelResult
from engine.evaluation.wording import describe_cutoff
from engine.features.blocks import Blocks, Chart, ValueWithInterval
from engine.features.charts.drawing import ABOVE, UNIT_RANGE, in_percent, legend, line_style, new_axes
from engine.features.charts.score_axis import score_axis
from engine.features.charts.theme import Theme
from engine.features.curves.names import score_title, side_names


def ks_blocks(model_result: ModelResult, sweep: Sweep) -> Blocks:
    """Yield the sentence that gives KS and Gini, and the chart."""
    gini = model_result.metric("gini")
    values = Text(
        "KS is {ks:ratio}, and Gini is {gini}.",
        ks=model_result.metric("ks").value,
        gini=ValueWithInterval(gini.value, gini.interval, "ratio"),
    )
    step = ks_step(sweep)
    (tp, _), (fp, _) = sweep.counts(step)
    where = Text(
        "The classes lie furthest apart at {rule}, which takes {caught:percent} of {label:q} and "
        "{others:percent} of the rest.",
        rule=describe_cutoff(model_result, sweep.cutoff(step)),
        caught=tp / sweep.positives,
        label=side_names(model_result)[0],
        others=fp / sweep.negatives,
    )
    backwards = Text("That gap runs the wrong way.") if tp * sweep.negatives < fp * sweep.positives else None
    yield Joined(values, where if step else None, backwards)
    title = Text("KS: the cumulative share of each class")
    yield Chart("ks", title, partial(_draw, model_result, sweep), depends_on=sweep)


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
    axes.set_ylim(UNIT_RANGE)
    in_percent(axes.yaxis)
