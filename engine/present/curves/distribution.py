"""The spread of the scores in each class."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure

from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.curves.histogram import histogram
from engine.evaluation.model_result import ModelResult
from engine.present.blocks import Chart
from engine.present.charts.drawing import in_percent, legend, new_axes
from engine.present.charts.theme import Theme
from engine.present.curves.curve import Curve
from engine.text import Text, shorten


def distribution_curve(model_result: ModelResult, sweep: Sweep) -> Curve:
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
