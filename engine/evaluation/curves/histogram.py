"""The spread of the scores in each class."""

from dataclasses import dataclass

import numpy as np

from engine.array_types import Floats, Ints
from engine.evaluation.counts.sweep import Sweep

_HISTOGRAM_BINS = 30


@dataclass(frozen=True, eq=False)
class Histogram:
    edges: Floats
    positives: Ints
    negatives: Ints


def finite_range(sweep: Sweep) -> tuple[float, float]:
    """The lowest and highest finite score, set apart if they are the same."""
    ends = np.concatenate([sweep.thresholds[:2], sweep.thresholds[-2:]]) * sweep.sign
    finite = ends[np.abs(ends) < 1e300].tolist() or [0.0]
    low, high = min(finite), max(finite)
    margin = 0.0 if high - low > 1e-9 * abs(high) else max(0.5, abs(high) / 2)
    return low - margin, high + margin


def histogram(sweep: Sweep) -> Histogram:
    """Infinite scores join the outermost bars."""
    edges = np.linspace(*finite_range(sweep), _HISTOGRAM_BINS + 1)
    inner = [sweep.step_at(edge) for edge in edges[1:-1].tolist()]
    steps = [sweep.last_step, *inner, 0] if sweep.sign > 0 else [0, *inner, sweep.last_step]
    return Histogram(edges, np.abs(np.diff(sweep.tp[steps])), np.abs(np.diff(sweep.fp[steps])))
