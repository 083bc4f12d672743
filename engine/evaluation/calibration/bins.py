"""The bins of the calibration plot: how often the positive class occurs in each tenth of the range of probability.

The counts come from a `Sweep`, which lowers the cut-off through the distinct scores. Step k *flags* (predicts positive)
the cases with the k highest, and `tp[k]` and `fp[k]` count the positives and negatives among them. So a bin's counts
are differences between two steps. `thresholds` holds the scores rising, which puts index i at step `last_step - i`.

"In real use" means reweighted, by `class_weights`, to the prevalence that the user gave, if any.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from engine.base.array_types import Floats
from engine.evaluation.counts.sweep import Sweep

CALIBRATION_BINS = 10


@dataclass(frozen=True)
class CalibrationBin:
    """The cases whose probability is at least `start` and under `end` (the last bin includes 1)."""

    start: float
    end: float
    cases: int
    positives: int
    mean_predicted: float  # their mean probability, in real use
    observed: float  # the share of them that is positive, in real use
    steps: tuple[int, int]  # its cases are those that the sweep flags at the second step but not at the first


def calibration_bins(sweep: Sweep) -> list[CalibrationBin]:
    """Return the bins that hold any case, for a score that is a probability."""
    chances = _chances(sweep)
    edges = np.arange(CALIBRATION_BINS + 1) / CALIBRATION_BINS
    places = [*np.searchsorted(chances, edges[:-1]).tolist(), len(chances)]
    bins = []
    for ends, (first, stop) in zip(pairwise(edges.tolist()), pairwise(places), strict=True):
        if stop > first:
            bins.append(_bin(sweep, (sweep.last_step - stop, sweep.last_step - first), chances[first:stop], ends))
    return bins


def bins_between(sweep: Sweep, steps: Sequence[int]) -> list[CalibrationBin]:
    """Return a bin for each stretch between two of the sweep's steps. It ends at its own highest probability."""
    chances = _chances(sweep)
    bins = []
    for after, last in pairwise(steps):
        inside = chances[sweep.last_step - last : sweep.last_step - after]
        bins.append(_bin(sweep, (after, last), inside, (float(inside[0]), float(inside[-1]))))
    return bins


def _chances(sweep: Sweep) -> Floats:
    """Return the distinct probabilities of the positive class, rising."""
    # Where lower means positive, the thresholds are −p for the other class's probability p, so this gives 1 − p.
    return sweep.thresholds if sweep.sign > 0 else np.round(1 + sweep.thresholds, 15)


def _bin(sweep: Sweep, steps: tuple[int, int], chances: Floats, ends: tuple[float, float]) -> CalibrationBin:
    """Return the bin of the cases flagged between two steps, whose distinct probabilities are `chances`, rising."""
    after, last = steps
    positives = int(sweep.tp[last] - sweep.tp[after])
    cases = positives + int(sweep.fp[last] - sweep.fp[after])
    weighted_cases_by_score = np.diff(sweep.flagged(slice(after, last + 1)))[::-1]
    total = float(weighted_cases_by_score.sum())
    mean = float((weighted_cases_by_score * chances).sum()) / total
    observed = min(1.0, positives * sweep.class_weights[0] / total)
    return CalibrationBin(*ends, cases, positives, mean, observed, steps)
