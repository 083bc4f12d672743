"""Calibration, gains and the spread of the scores, all read from the sweep."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from engine.data.table import Floats, Ints
from engine.evaluation.intervals import Interval, wilson
from engine.evaluation.sweep import Sweep

CALIBRATION_BINS = 10
TOP_SHARES = (0.01, 0.05, 0.1, 0.2, 0.3, 0.5)
_HISTOGRAM_BINS = 30


@dataclass(frozen=True)
class Band:
    """The rows whose probability is at least `start` and under `end` (the last band includes 1)."""

    start: float
    end: float
    rows: int
    positives: int
    promised: float  # their mean probability

    @property
    def observed(self) -> float:
        return self.positives / self.rows

    @property
    def interval(self) -> Interval:
        return wilson(self.positives, self.rows)


@dataclass(frozen=True)
class Gain:
    share_of_rows: float
    share_caught: float

    @property
    def lift(self) -> float:
        return self.share_caught / self.share_of_rows


@dataclass(frozen=True, eq=False)
class Histogram:
    edges: Floats
    positives: Ints
    negatives: Ints


def calibration(sweep: Sweep) -> list[Band]:
    """For scores that are probabilities. Empty bands are left out."""
    chances = sweep.ranks if sweep.sign > 0 else np.round(1 + sweep.ranks, 15)
    edges = np.arange(CALIBRATION_BINS + 1) / CALIBRATION_BINS
    places = [*np.searchsorted(chances, edges[:-1]).tolist(), len(chances)]
    bands = []
    for (start, end), (first, stop) in zip(pairwise(edges.tolist()), pairwise(places), strict=True):
        if stop > first:
            steps = slice(sweep.last_step - stop, sweep.last_step - first + 1)
            tp = sweep.tp[steps]
            rows = np.diff(tp + sweep.fp[steps])[::-1]
            total = int(rows.sum())
            bands.append(
                Band(start, end, total, int(tp[-1] - tp[0]), float((rows * chances[first:stop]).sum()) / total)
            )
    return bands


def gains(sweep: Sweep) -> list[Gain]:
    """What the best-scored rows hold. A tied score that straddles the line counts in proportion."""
    flagged = sweep.tp + sweep.fp
    found = []
    for share in TOP_SHARES:
        rows = share * int(flagged[-1])
        after = int(np.searchsorted(flagged, flagged.dtype.type(rows), side="right"))
        around = slice(after - 1, after + 1)
        found.append(Gain(share, float(np.interp(rows, flagged[around], sweep.tp[around])) / sweep.positives))
    return found


def finite_range(sweep: Sweep) -> tuple[float, float]:
    """The lowest and highest finite score, set apart if they are the same."""
    ends = np.concatenate([sweep.ranks[:2], sweep.ranks[-2:]]) * sweep.sign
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
