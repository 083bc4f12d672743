"""A score can be a chart's horizontal axis, with its grades and its grey zone marked.

The charts of distributions, KS and cut-offs share it. Grades are named values of an ordinal score, such as "+" and
"++". The grey zone is the range of inconclusive scores between a rule-out and a rule-in cut-off. A `Sweep` holds the
score's counts at every cut-off, and its `sign` is −1 where low scores are positive.
"""

import math
from collections.abc import Callable

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.ticker import FixedLocator, NullLocator

from engine.base.text import Text, shorten
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.curves.distribution import ScoreScale, score_scale
from engine.evaluation.cutoffs.grey_zone import GreyZone
from engine.features.charts.drawing import literal
from engine.features.charts.theme import Theme

GREY_ZONE = Text("grey zone")
_MOST_TICKS = 9
_LETTERS = 60  # that fit along an axis


def score_axis(axes: Axes, sweep: Sweep, title: object) -> ScoreScale:
    """Give the horizontal axis the score's range, title and ticks, on a log scale if the scores need one."""
    scale = score_scale(sweep)
    if scale.log_from:
        formatter = axes.xaxis.get_major_formatter()
        axes.set_xscale("symlog", linthresh=scale.log_from, linscale=0.3)
        axes.xaxis.set(
            major_formatter=formatter, major_locator=FixedLocator(_ticks(scale)), minor_locator=NullLocator()
        )
        title = Text("{title} (log scale)", title=title)
    axes.xaxis.label.set_text(literal(title))
    transform = axes.xaxis.get_transform()
    low, high = transform.transform(np.array([scale.low, scale.high]))
    left, right = transform.inverted().transform(np.array([low - (high - low) / 40, high + (high - low) / 40]))
    axes.set_xlim(left, right)
    _mark_grades(axes, sweep)
    return scale


def shade_grey_zone(
    axes: Axes, theme: Theme, scale: ScoreScale, zone: GreyZone | None, place: Callable[[float], float] = float
) -> list[tuple[Artist, object]]:
    """Shade any grey zone, and return its line of the legend. `place` says where on the axis a cut-off stands.

    Nothing is shaded if the two cut-offs are equal or have crossed. A missing cut-off extends the zone to the positive
    end of the axis.
    """
    if zone is None or zone.crossed or zone.rule_out == zone.rule_in:
        return []
    beyond = math.inf * zone.grey.sweep.sign
    ends = [beyond if end is None else place(end) for end in (zone.rule_out, zone.rule_in)]
    left, right = sorted(np.clip(ends, scale.low, scale.high).tolist())
    shade = axes.axvspan(left, right, facecolor=(theme.faint, 0.14), edgecolor=theme.faint, linestyle="--", zorder=0.9)
    return [(shade, GREY_ZONE)]


def _ticks(scale: ScoreScale) -> list[float]:
    """Return round ticks for a log axis: 1, 2 and 5 times each power of ten, or fewer until they fit."""
    assert scale.log_from
    powers = range(math.floor(math.log10(scale.log_from)), math.ceil(math.log10(scale.high)) + 1)
    for digits in ((1, 2, 5), (1, 3), (1,)):
        round_numbers = (float(f"{digit}e{power}") for power in powers for digit in digits)
        ticks = [tick for tick in round_numbers if scale.log_from <= tick <= scale.high]
        if len(ticks) <= _MOST_TICKS:
            break
    thinned = ticks[:: math.ceil(len(ticks) / _MOST_TICKS)]
    return [0.0, *thinned] if scale.low == 0 else thinned


def _mark_grades(axes: Axes, sweep: Sweep) -> None:
    """Label the ticks with the names of any grades, slanted if they would not fit side by side."""
    if sweep.scale and sweep.scale.grades:
        numbers, names = zip(*sweep.scale.grades, strict=True)
        crowded = len(names) * max(map(len, names)) > _LETTERS
        slant = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
        axes.set_xticks(numbers, [literal(shorten(name, 20)) for name in names], minor=False, **slant)
