"""The spread of the scores in each class."""

from dataclasses import dataclass

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.curves.score_scale import score_scale

_HISTOGRAM_BINS = 30


@dataclass(frozen=True, eq=False)
class Histogram:
    edges: Floats
    positives: Ints
    negatives: Ints


def histogram(sweep: Sweep) -> Histogram:
    """Infinite scores join the outermost bars."""
    edges = score_scale(sweep).edges(_HISTOGRAM_BINS)
    inner = [sweep.step_at(edge) for edge in edges[1:-1].tolist()]
    steps = [sweep.last_step, *inner, 0] if sweep.sign > 0 else [0, *inner, sweep.last_step]
    return Histogram(edges, np.abs(np.diff(sweep.tp[steps])), np.abs(np.diff(sweep.fp[steps])))
