"""Each class's scores are drawn as bars for a few values, as a dot a case for a small sample, or as a histogram.

The chart shows how far the positives' and the negatives' scores overlap, and where the cut-off falls. A `Sweep` holds
the classes' counts at each distinct score, and its `sign` is −1 where low scores are positive. The grey zone is the
range of inconclusive scores between two cut-offs. Each way of drawing returns its entries for the legend.
"""

from functools import partial

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from engine.base.array_types import Floats
from engine.base.number_format import Number
from engine.base.text import Text
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.curves.distribution import ScoreScale, histogram
from engine.evaluation.cutoffs.grey_zone import grey_zone
from engine.evaluation.model_result import ModelResult
from engine.evaluation.wording import shown_cutoff
from engine.features.blocks import Chart
from engine.features.charts.drawing import ABOVE, in_percent, legend, literal, new_axes
from engine.features.charts.score_axis import score_axis, shade_grey_zone
from engine.features.charts.theme import Theme
from engine.features.curves.names import score_title, side_names

_FEW_VALUES = 9  # the most distinct scores that get a pair of bars each
_MOST_DOTS = 300  # the most cases that get a dot each
_STACKS = 70  # across the axis. Dots that share one stand above each other.


def distribution_chart(model_result: ModelResult, *, with_cutoff: bool) -> Chart:
    """Return the chart of each class's scores, with any grey zone shaded."""
    cutoff = model_result.rule.cutoff if with_cutoff else None
    draw = partial(_draw, model_result, cutoff)
    depends_on = (model_result.model.sweep, cutoff, model_result.two_cutoffs)
    return Chart("score_distribution", Text("Scores in each class"), draw, (7.2, 3.8), depends_on=depends_on)


def _draw(model_result: ModelResult, cutoff: float | None, figure: Figure, theme: Theme) -> None:
    sweep = model_result.model.sweep
    assert sweep
    axes = new_axes(figure, theme)
    scale = score_axis(axes, sweep, score_title(model_result))
    if few := _few_values(sweep):
        half_gap = float(np.diff(sweep.thresholds).min()) / 2
        scale = ScoreScale(scale.low - half_gap, scale.high + half_gap)
        axes.set_xlim(scale.low, scale.high)

    def place(at: float) -> float:
        """Return where on the axis to draw a cut-off: among paired bars, just before the first pair that it flags."""
        if few and (flagged := sweep.cutoff(sweep.step_at(at))) is not None:
            return flagged - sweep.sign * half_gap
        return float(np.clip(at, scale.low, scale.high))

    if few:
        entries = _paired_bars(axes, theme, model_result, sweep)
    elif sweep.positives + sweep.negatives <= _MOST_DOTS:
        entries = _dots(axes, theme, model_result, sweep, scale)
    else:
        entries = _bars(axes, theme, model_result, sweep)
    entries += shade_grey_zone(axes, theme, scale, grey_zone(model_result), place)
    if cutoff is not None:
        shown = shown_cutoff(model_result, cutoff)
        at = shown.value or 0 if isinstance(shown, Number) else cutoff
        line = axes.axvline(place(at), color=theme.wrong, linewidth=2, zorder=1)
        entries.append((line, Text("cut-off {cutoff}", cutoff=shown)))
    legend(axes, theme, entries, **ABOVE)


def _few_values(sweep: Sweep) -> bool:
    """Tell whether the scores are often tied and far enough apart for a pair of bars each, as grades are.

    There must be 2 to `_FEW_VALUES` distinct scores, with at least three cases each on average, and none infinite.
    Their range must be at most 2 × `_FEW_VALUES` times the smallest gap, which sets the bars' width.
    """
    values = sweep.thresholds
    cases = sweep.positives + sweep.negatives
    if not 1 < len(values) <= min(_FEW_VALUES, cases / 3) or np.abs(values).max() > 1e300:
        return False
    return bool(np.ptp(values) <= 2 * _FEW_VALUES * np.diff(values).min())


def _paired_bars(axes: Axes, theme: Theme, model_result: ModelResult, sweep: Sweep) -> list[tuple[Artist, object]]:
    """Draw two bars at each distinct score, for the share of each class that has it."""
    by_score = sweep.steps()
    width = 0.38 * np.diff(sweep.thresholds).min()
    negatives = axes.bar(
        by_score.scores - width / 2, by_score.negatives / sweep.negatives, width, color=theme.faint, alpha=0.5
    )
    positives = axes.bar(by_score.scores + width / 2, by_score.positives / sweep.positives, width, color=theme.right)
    if not (sweep.scale and sweep.scale.grades):
        axes.set_xticks(by_score.scores)
    axes.yaxis.label.set_text(literal(Text("Share of the class")))
    axes.grid(False, axis="x")
    in_percent(axes.yaxis)
    return list(zip((positives[0], negatives[0]), side_names(model_result), strict=True))


def _bars(axes: Axes, theme: Theme, model_result: ModelResult, sweep: Sweep) -> list[tuple[Artist, object]]:
    """Draw the two classes' histograms over each other, each as shares of its own class."""
    bars = histogram(sweep)
    negatives = axes.stairs(bars.negatives / sweep.negatives, bars.edges, fill=True, color=theme.faint, alpha=0.35)
    positives = axes.stairs(bars.positives / sweep.positives, bars.edges, color=theme.right, linewidth=1.7, hatch="///")
    axes.yaxis.label.set_text(literal(Text("Share of the class")))
    in_percent(axes.yaxis)
    return list(zip((positives, negatives), side_names(model_result), strict=True))


def _dots(
    axes: Axes, theme: Theme, model_result: ModelResult, sweep: Sweep, scale: ScoreScale
) -> list[tuple[Artist, object]]:
    """Draw a row of dots for each class, the positives above, with close scores stacked and the median marked."""
    by_score = sweep.steps()
    edges = scale.edges(_STACKS)
    classes = [
        np.sort(np.repeat(by_score.scores, cases.astype(np.int64))).clip(scale.low, scale.high)
        for cases in (by_score.positives, by_score.negatives)
    ]
    offsets = [_stacked(scores, edges) for scores in classes]
    dot_spacing = min(0.06, 0.42 / max(1, *(np.abs(offset).max() for offset in offsets)))
    for level, scores, offset in zip((1, 0), classes, offsets, strict=True):
        colour, fill = (theme.right, "full") if level else (theme.faint, "none")
        axes.plot(scores, level + dot_spacing * offset, "o", markersize=5, color=colour, fillstyle=fill, alpha=0.85)
        (median,) = axes.plot([np.median(scores)] * 2, [level - 0.3, level + 0.3], color=theme.ink, linewidth=1.4)
    names = zip(side_names(model_result), map(len, classes), strict=True)
    axes.set_yticks([1, 0], [f"{literal(name)}\nn = {cases}" for name, cases in names], color=theme.ink)
    axes.set_ylim(-0.5, 1.5)
    axes.grid(False, axis="y")
    return [(median, Text("median"))]


def _stacked(sorted_scores: Floats, edges: Floats) -> Floats:
    """Return each dot's place in its stack, counted from the stack's middle."""
    stack = np.searchsorted(edges[1:-1], sorted_scores, side="right")
    first = np.searchsorted(stack, stack)
    after = np.searchsorted(stack, stack, side="right")
    return np.asarray(np.arange(len(stack)) - (first + after - 1) / 2)
