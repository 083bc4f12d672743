"""A score's axis in its grades."""

from matplotlib.axes import Axes

from engine.evaluation.counts.sweep import Sweep
from engine.features.charts.drawing import literal
from engine.text import shorten

_LETTERS = 60  # that fit along an axis


def mark_grades(axes: Axes, sweep: Sweep) -> None:
    if sweep.scale and sweep.scale.grades:
        numbers, names = zip(*sweep.scale.grades, strict=True)
        crowded = len(names) * max(map(len, names)) > _LETTERS
        slant = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
        axes.set_xticks(numbers, [literal(shorten(name, 20)) for name in names], minor=False, **slant)
