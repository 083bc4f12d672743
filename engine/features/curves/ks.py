"""The KS chart draws the two classes' cumulative shares, and the widest gap between them.

That gap is the Kolmogorov-Smirnov statistic, by which lenders judge a score. A `Sweep` holds the counts flagged
(predicted positive) at every cut-off, or step, and its `sign` is −1 where low scores are positive. `conclude` allows a
claim only if the evidence supports it and no flaw in the data (an obstacle) bars it, and else may give a `reason`.
"""

from functools import partial

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from engine.base.text import Joined, Text
from engine.evaluation.conclusions import obstacles
from engine.evaluation.conclusions.conclusion import conclude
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
    ks = model_result.metric("ks")
    gini = model_result.metric("gini")
    values = Text(
        "KS is {ks}, and Gini is {gini}.",
        ks=ValueWithInterval(ks.value, ks.interval, "ratio"),
        gini=ValueWithInterval(gini.value, gini.interval, "ratio"),
    )
    yield Joined(values, _about_the_gap(model_result, sweep))
    title = Text("KS: the cumulative share of each class")
    yield Chart("ks", title, partial(_draw, model_result, sweep), depends_on=sweep)


def _about_the_gap(model_result: ModelResult, sweep: Sweep) -> Text:
    """Say where the classes lie furthest apart, unless chance could have opened that gap."""
    ks = model_result.metric("ks")
    step = ks_step(sweep)
    (tp, _), (fp, _) = sweep.counts(step)
    is_clear = bool(ks.low)  # the 95% interval of KS starts above 0
    runs_the_wrong_way = tp * sweep.negatives < fp * sweep.positives
    if conclude("backwards", ks, (), supports=is_clear and runs_the_wrong_way).is_supported:
        return Text("That gap runs the wrong way.")
    useful = conclude("useful", ks, obstacles.of_scores(model_result), supports=is_clear)
    if useful.reason:
        return Text(
            "Whether {name:q} is of use cannot be verified: {reason}.",
            name=model_result.model.score_name or model_result.name,
            reason=useful.reason,
        )
    if not useful.is_supported:
        return Text("Chance alone could open a gap that wide among these cases.")
    return Text(
        "The classes lie furthest apart at {rule}, which takes {caught:percent} of {label:q} and "
        "{others:percent} of the rest.",
        rule=describe_cutoff(model_result, sweep.cutoff(step)),
        caught=tp / sweep.positives,
        label=side_names(model_result)[0],
        others=fp / sweep.negatives,
    )


def _draw(model_result: ModelResult, sweep: Sweep, figure: Figure, theme: Theme) -> None:
    """Draw each class's cumulative distribution as steps, and join the two where they are furthest apart."""
    axes = new_axes(figure, theme, y=Text("Share of the class, up to this score"))
    scale = score_axis(axes, sweep, score_title(model_result))
    widest = max(1, ks_step(sweep))
    steps = np.union1d(sweep.drawn_steps, [widest])
    x = np.clip(sweep.cutoffs(np.maximum(steps, 1)), scale.low, scale.high)
    # `roc` gives the shares flagged of the negatives and the positives. Where high scores flag, the rest lie below.
    shares = [1 - flagged if sweep.sign > 0 else flagged for flagged in sweep.roc(steps)[::-1]]
    styles = (line_style(0, theme), line_style(6, theme) | {"color": theme.faint})
    entries: list[tuple[Artist, object]] = [
        (axes.plot(x, y, drawstyle="steps-post", **style)[0], name)
        for style, y, name in zip(styles, shares, side_names(model_result), strict=True)
    ]
    widest_index = int(np.searchsorted(steps, widest))
    (gap,) = axes.plot(
        [x[widest_index]] * 2, [y[widest_index] for y in shares], "o-", color=theme.wrong, linewidth=2, markersize=4
    )
    legend(axes, theme, [*entries, (gap, Text("KS {ks:ratio}", ks=model_result.metric("ks").value))], **ABOVE)
    axes.set_ylim(UNIT_RANGE)
    in_percent(axes.yaxis)
