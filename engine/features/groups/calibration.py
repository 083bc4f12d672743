"""One chart holds the calibration curve of each group, such as each site.

A calibration curve sets the risk that a model gives against how often the positive class then occurs. Each group also
has one point, its mean risk against its rate, which a group that is too small for a curve has too.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from engine.base.text import Joined, Text
from engine.evaluation.calibration.bins import bins_between
from engine.evaluation.calibration.smoothing import smooth_calibration
from engine.evaluation.groups.breakdown import Group, Groups
from engine.evaluation.groups.risks import OBSERVED_EXPECTED
from engine.evaluation.uncertainty.independent import Uncertainty
from engine.features.blocks import Chart
from engine.features.charts.drawing import DASHED, in_percent, legend, line_style, literal, new_axes
from engine.features.charts.theme import Theme
from engine.features.groups.wording import distinct_names

_MARKERS = "os^DvPX"  # one for each colour of the theme, so that no more groups than these are drawn
_MOST_WITH_BANDS = 3  # more bands would hide the curves
_LONGEST_NAME = 28  # letters, in the legend


def calibration_chart(groups: Groups, uncertainty: Uncertainty, key: str) -> Chart | None:
    """Return the chart, or None unless at least two groups have predicted probabilities (`risks`).

    With more groups than markers, it keeps the clearly miscalibrated ones (`risks_off`) and then the largest.
    """
    with_risks = [group for group in groups.groups if group.risks] if OBSERVED_EXPECTED in groups.metrics else []
    if len(with_risks) < 2:
        return None
    title = Text("Calibration in each {column:q}", column=groups.column)
    telling = sorted(with_risks, key=lambda group: (group.risks_off is None, -group.cases))[: len(_MARKERS)]
    drawn = [group for group in with_risks if group in telling]
    if len(drawn) < len(with_risks):
        title = Text(
            "Calibration in {n} of the {all} groups: those whose risks are off, then the largest",
            n=len(drawn),
            all=len(with_risks),
        )
    return Chart(key, title, partial(_draw, drawn, uncertainty), (7.6, 4.6))


def _draw(groups: Sequence[Group], uncertainty: Uncertainty, figure: Figure, theme: Theme) -> None:
    """Draw each group and the diagonal of perfect calibration, with both axes ending just past the largest value."""
    axes = new_axes(figure, theme, Text("Predicted risk"), Text("Observed rate"))
    has_bands = len(groups) <= _MOST_WITH_BANDS
    entries: list[tuple[Artist, object]] = []
    for place, (group, name) in enumerate(zip(groups, distinct_names(groups, _LONGEST_NAME), strict=True)):
        look: dict[str, Any] = line_style(place, theme) | {"marker": _MARKERS[place], "markersize": 6}
        has_curve = _draw_group(axes, group, uncertainty, look, has_band=has_bands)
        handle = Line2D([], [], **look)
        if not has_curve:
            handle.set_linestyle("none")
        entries.append((handle, name if has_curve else Text("{name} (no curve)", name=name)))
    # The risks of a rare event would all lie in one corner of the whole square.
    top = min(1.0, 1.1 * max(float(np.max(line.get_xydata())) for line in axes.lines)) or 1.0
    (ideal,) = axes.plot([0, 1], [0, 1], color=theme.faint, zorder=1, **DASHED)
    axes.set(xlim=(-top / 40, top * 1.025), ylim=(-top / 40, top * 1.025))
    in_percent(axes.xaxis, axes.yaxis)
    legend(axes, theme, [*entries, (ideal, Text("ideal"))], loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    key_text = Joined(
        Text("Under the diagonal, the risks are too high. Point: the group's mean."),
        Text("Shaded: 95% band.") if has_bands and axes.collections else None,
    )
    figure.supxlabel(literal(key_text), color=theme.faint, fontsize=8)


def _draw_group(axes: Axes, group: Group, uncertainty: Uncertainty, look: dict[str, Any], *, has_band: bool) -> bool:
    """Draw a group's point and its curve, and return whether it had the cases for a curve."""
    assert group.risks
    sweep = group.risks.sweep
    (whole,) = bins_between(sweep, (0, sweep.last_step))
    axes.plot(whole.mean_predicted, whole.observed, zorder=3, **look)
    curve = smooth_calibration(group.risks, uncertainty)
    if curve is None:
        return False
    axes.plot(curve.chances, curve.observed, markevery=[], **look)
    if has_band and curve.band:
        axes.fill_between(curve.chances, *curve.band, color=look["color"], alpha=0.13, linewidth=0)
    return True
