"""The precision-recall curve draws the precision against the sensitivity at every cut-off.

It is the usual view of a score when positives are rare. A `Sweep` holds the score's counts at every cut-off, or step.
Step 0 flags no case and so has no precision; the curve starts level with step 1.
"""

from functools import partial

import numpy as np
from matplotlib.figure import Figure

from engine.base.text import Joined, Text
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.model_result import ModelResult
from engine.evaluation.wording import positive_title, prevalence_note
from engine.features.blocks import Blocks, Chart
from engine.features.charts.drawing import DASHED, UNIT_RANGE, in_percent, legend, new_axes
from engine.features.charts.theme import Theme


def precision_recall_blocks(model_result: ModelResult, sweep: Sweep) -> Blocks:
    """Yield the sentence that sets the average precision against chance, and the chart."""
    baseline = sweep.prevalence
    sentence = Text(
        "The average precision is {value:ratio}. Chance would give {baseline:ratio}, the share of {label:q}.",
        value=model_result.metric("average_precision").value,
        baseline=baseline,
        label=positive_title(model_result),
    )
    yield Joined(sentence, prevalence_note(model_result))
    draw = partial(_draw, model_result, sweep, baseline)
    depends_on = (sweep, model_result.one_vs_rest.tp, model_result.one_vs_rest.fp)
    yield Chart("precision_recall", Text("Precision and recall"), draw, depends_on=depends_on)


def _draw(model_result: ModelResult, sweep: Sweep, baseline: float, figure: Figure, theme: Theme) -> None:
    axes = new_axes(figure, theme, Text("Sensitivity (recall)"), Text("Precision"))
    steps = sweep.drawn_steps[1:]
    true_positives = sweep.weighted(steps)[0]  # at the prevalence of real use, if one was given
    precision = true_positives / sweep.flagged(steps)
    recalls = np.append(0, sweep.roc(steps)[1])
    precisions = np.append(precision[0], precision)
    axes.plot(recalls, precisions, color=theme.right, linewidth=1.7, drawstyle="steps-pre")
    entries = [(axes.axhline(baseline, color=theme.faint, **DASHED), Text("chance"))]
    in_use = (model_result.metric("sensitivity").value, model_result.metric("precision").value)
    if None not in in_use:
        (point,) = axes.plot(*np.array(in_use), "o", color=theme.wrong)
        entries.append((point, Text("operating point")))
    axes.set(xlim=UNIT_RANGE, ylim=UNIT_RANGE)
    in_percent(axes.xaxis, axes.yaxis)
    legend(axes, theme, entries, loc="best")
