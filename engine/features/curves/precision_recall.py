"""The precision-recall curve."""

import numpy as np
from matplotlib.figure import Figure

from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.result import Evaluation
from engine.evaluation.wording import positive_title
from engine.features.blocks import Chart
from engine.features.charts.drawing import in_percent, legend, new_axes
from engine.features.charts.theme import Theme
from engine.features.curves.curve import DASHED, UNIT, Curve
from engine.text import Text

TITLE = Text("Precision and recall")


def precision_recall_curve(evaluation: Evaluation, sweep: Sweep) -> Curve:
    model_result = evaluation.shown
    baseline = sweep.positives / model_result.matrix.cases

    def draw(figure: Figure, theme: Theme) -> None:
        axes = new_axes(figure, theme, Text("Sensitivity (recall)"), Text("Precision"))
        steps = sweep.drawn_steps[1:]
        precision = sweep.tp[steps] / (sweep.tp[steps] + sweep.fp[steps])
        x, y = np.append(0, sweep.roc(steps)[1]), np.append(precision[0], precision)
        axes.plot(x, y, color=theme.right, linewidth=1.7, drawstyle="steps-pre")
        entries = [(axes.axhline(baseline, color=theme.faint, **DASHED), Text("chance"))]
        here = model_result.metric("sensitivity").value, model_result.metric("precision").value
        if None not in here:
            entries.append((axes.plot(*np.array(here), "o", color=theme.wrong)[0], Text("decision in use")))
        axes.set(xlim=UNIT, ylim=UNIT)
        in_percent(axes.xaxis, axes.yaxis)
        legend(axes, theme, entries, loc="best")

    sentence = Text(
        "The average precision is {value:ratio}. Chance would give {baseline:ratio}, the share of {label:q}.",
        value=model_result.metric("average_precision").value,
        baseline=baseline,
        label=positive_title(model_result),
    )
    return Curve(
        sentence,
        Chart("precision_recall", TITLE, draw),
        (),
        (sweep, model_result.one_vs_rest.tp, model_result.one_vs_rest.fp),
    )
