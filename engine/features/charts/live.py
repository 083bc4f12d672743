"""What a chart hands back so that the window can move its cut-off without redrawing the rest."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from matplotlib.artist import Artist

from engine.evaluation.model_result import ModelResult


@dataclass(frozen=True)
class Live:
    artists: Sequence[Artist]
    follow: Callable[[ModelResult], None]  # move the artists to another outcome of the same model
    cutoff_at: Callable[[float, float], float | None]  # the cut-off nearest to a point of the axes
