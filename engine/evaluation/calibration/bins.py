"""The bins of the calibration plot: how often the positive class occurs in each tenth of the range of probability."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from engine.evaluation.counts.sweep import Sweep

CALIBRATION_BINS = 10


@dataclass(frozen=True)
class CalibrationBin:
    """The cases whose probability is at least `start` and under `end` (the last bin includes 1)."""

    start: float
    end: float
    cases: int
    positives: int
    mean_predicted: float  # their mean probability
    steps: tuple[int, int]  # the sweep flags them after the first, up to the second

    @property
    def observed(self) -> float:
        return self.positives / self.cases


def calibration_bins(sweep: Sweep) -> list[CalibrationBin]:
    """Return the bins that hold any case, for a score that is a probability."""
    chances = sweep.thresholds if sweep.sign > 0 else np.round(1 + sweep.thresholds, 15)
    edges = np.arange(CALIBRATION_BINS + 1) / CALIBRATION_BINS
    places = [*np.searchsorted(chances, edges[:-1]).tolist(), len(chances)]
    bins = []
    for (start, end), (first, stop) in zip(pairwise(edges.tolist()), pairwise(places), strict=True):
        if stop <= first:
            continue
        after = sweep.last_step - stop
        last = sweep.last_step - first
        tp = sweep.tp[after : last + 1]
        fp = sweep.fp[after : last + 1]
        cases = np.diff(tp + fp)[::-1]
        total = int(cases.sum())
        mean = float((cases * chances[first:stop]).sum()) / total
        bins.append(CalibrationBin(start, end, total, int(tp[-1] - tp[0]), mean, (after, last)))
    return bins
