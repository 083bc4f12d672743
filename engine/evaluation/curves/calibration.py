"""Calibration: whether the probabilities match how often the positive class occurs."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.uncertainty.intervals import Interval, wilson

CALIBRATION_BINS = 10


@dataclass(frozen=True)
class CalibrationBin:
    """The rows whose probability is at least `start` and under `end` (the last band includes 1)."""

    start: float
    end: float
    rows: int
    positives: int
    mean_predicted: float  # their mean probability

    @property
    def observed(self) -> float:
        return self.positives / self.rows

    @property
    def interval(self) -> Interval:
        return wilson(self.positives, self.rows)


def calibration(sweep: Sweep) -> list[CalibrationBin]:
    """For scores that are probabilities. Empty bands are left out."""
    chances = sweep.thresholds if sweep.sign > 0 else np.round(1 + sweep.thresholds, 15)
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
                CalibrationBin(
                    start, end, total, int(tp[-1] - tp[0]), float((rows * chances[first:stop]).sum()) / total
                )
            )
    return bands
