"""The distribution of a score: its range, the axis that suits it, and each class's histogram.

They serve the chart of the scores by class. A `Sweep` holds the different scores (`thresholds`, times `sign`, which is
−1 where lower means positive) and the running counts of positives (`tp`) and negatives (`fp`) at each cut-off, or
*step*.
"""

from dataclasses import dataclass

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.evaluation.counts.sweep import Sweep

_HISTOGRAM_BINS = 30
_FEWEST_VALUES = 10
_CROWDED = 0.2  # the share of a plain axis within which three quarters of the cases would lie
_FEWEST_DECADES = 1


@dataclass(frozen=True)
class ScoreScale:
    """The axis on which a score is drawn."""

    low: float
    high: float
    log_from: float | None = None  # logarithmic above this, and plain below it, so that 0 has a place

    def edges(self, bars: int) -> Floats:
        """Return the edges of bars that look equally wide on this axis."""
        if self.log_from is None:
            return np.linspace(self.low, self.high, bars + 1)
        if self.low == self.log_from:
            return np.geomspace(self.low, self.high, bars + 1)
        return np.append(self.low, np.geomspace(self.log_from, self.high, bars))


def finite_range(sweep: Sweep) -> tuple[float, float]:
    """Return the lowest and the highest finite score, set apart if they are the same."""
    ends = np.concatenate([sweep.thresholds[:2], sweep.thresholds[-2:]]) * sweep.sign
    finite = ends[np.abs(ends) < 1e300].tolist() or [0.0]
    low = min(finite)
    high = max(finite)
    margin = 0.0 if high - low > 1e-9 * abs(high) else max(0.5, abs(high) / 2)
    return low - margin, high + margin


def score_scale(sweep: Sweep) -> ScoreScale:
    """Return a logarithmic axis for a score that is never negative and is crowded at its low end, else a plain one.

    The axis is logarithmic if there are at least ten different scores, three quarters of the cases lie in the lowest
    fifth of the range, and the logarithmic part would span a factor of ten or more.
    """
    low, high = finite_range(sweep)
    if low < 0 or sweep.last_step < _FEWEST_VALUES:
        return ScoreScale(low, high)
    steps = sweep.drawn_steps
    scores = sweep.cutoffs(steps[1:])[:: -sweep.sign]
    cases = np.diff(sweep.tp[steps] + sweep.fp[steps])[:: -sweep.sign]

    def quantile(share: float, above: float = -np.inf) -> float:
        cases_up_to = np.cumsum(cases * (scores > above))
        return float(scores[np.searchsorted(cases_up_to, share * cases_up_to[-1])])

    log_from = quantile(0.005, above=0)  # a few minute values would take up most of the axis
    is_skewed = quantile(0.75) - low < _CROWDED * (high - low) and high >= 10**_FEWEST_DECADES * log_from
    return ScoreScale(low, high, log_from if is_skewed else None)


@dataclass(frozen=True, eq=False)
class Histogram:
    """The cases of each class between each two edges."""

    edges: Floats
    positives: Ints
    negatives: Ints


def histogram(sweep: Sweep) -> Histogram:
    """Count each class's scores in bars that suit their axis. Infinite scores join the outermost bars."""
    edges = score_scale(sweep).edges(_HISTOGRAM_BINS)
    inner = [sweep.step_at(edge) for edge in edges[1:-1].tolist()]
    steps = [sweep.last_step, *inner, 0] if sweep.sign > 0 else [0, *inner, sweep.last_step]
    return Histogram(edges, np.abs(np.diff(sweep.tp[steps])), np.abs(np.diff(sweep.fp[steps])))
