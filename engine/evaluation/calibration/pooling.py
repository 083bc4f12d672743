"""Predicted probabilities as a table short enough to fit the calibration regressions to, however many rows there are.

The input is a `Sweep`. Its `thresholds` are the distinct scores, rising, and `tp[k]` and `fp[k]` count the positives
and negatives among the cases with the k highest. There are `last_step` scores, so `tp[last_step - i]` counts the
positives at or above `thresholds[i]`. Where lower scores mean positive, `sign` is -1 and the thresholds are negated.

A *pool* is a run of neighbouring probabilities that are treated as one. "In real use" means reweighted, by
`class_weights`, to the prevalence that the user gave, if any.
"""

from dataclasses import dataclass

import numpy as np

from engine.base.array_types import Flags, Floats, Ints
from engine.base.remembered import remembered
from engine.evaluation.counts.sweep import Sweep

MOST_UNPOOLED = 100_000  # different probabilities
POOL_WIDTH = 1 / 4096  # of a logit. Pooling moves no case by more than half of it.


@dataclass(frozen=True, eq=False)
class Risks:
    """The cases at each probability of the positive class, from the lowest, as they would be in real use."""

    logits: Floats  # infinite for 0 and 1
    positives: Floats
    cases: Floats
    counted: Floats  # the sample's own cases

    @property
    def chances(self) -> Floats:
        return expit(self.logits)

    @property
    def negatives(self) -> Floats:
        return self.cases - self.positives

    @property
    def certain(self) -> int:
        """The number of cases that were given a probability of exactly 0 or 1."""
        return int(self.counted[np.isinf(self.logits)].sum())

    @property
    def separated(self) -> bool:
        """Whether one cut-off parts the classes, ties on it aside. No finite slope then fits best."""
        positive_logits = self.logits[self.positives > 0]
        negative_logits = self.logits[self.negatives > 0]
        return (
            not len(positive_logits)
            or not len(negative_logits)
            or bool(positive_logits[0] >= negative_logits[-1] or negative_logits[0] >= positive_logits[-1])
        )

    def take(self, kept: Flags) -> "Risks":
        return Risks(self.logits[kept], self.positives[kept], self.cases[kept], self.counted[kept])

    def quantiles(self, shares: Floats) -> Floats:
        """Return some quantiles of the cases' logits."""
        below = np.cumsum(self.cases)
        return np.asarray(self.logits[np.searchsorted(below, shares * below[-1])])


def logit(chances: Floats) -> Floats:
    """Return ln(p / (1 − p)), which is infinite for 0 and 1.

    `scipy.special` has this and `expit`, but importing it would add a fifth of a second to every evaluation of a
    probability, which needs nothing else of SciPy.
    """
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(chances) - np.log1p(-chances))


def expit(logits: Floats) -> Floats:
    """Return 1 / (1 + exp(−x)), the inverse of `logit`."""
    with np.errstate(over="ignore"):
        return np.asarray(1 / (1 + np.exp(-logits)))


@remembered
def pooled_risks(sweep: Sweep) -> Risks:
    """Return the cases at each probability, with near ones pooled where there are very many.

    Where lower means positive, the score is the probability of the other class.
    """
    starts = np.arange(sweep.last_step + 1) if sweep.last_step <= MOST_UNPOOLED else _pool_starts(sweep)
    middle = (_logits(sweep, starts[:-1]) + _logits(sweep, starts[1:] - 1)) / 2
    # These count the cases at or above each pool's start, so a pool's own are the drop to the next.
    tp, fp = (flagged[sweep.last_step - starts].astype(np.float64) for flagged in (sweep.tp, sweep.fp))
    positive_weight, negative_weight = sweep.class_weights
    positives = -np.diff(tp) * positive_weight
    negatives = -np.diff(fp) * negative_weight
    return Risks(logits=middle, positives=positives, cases=positives + negatives, counted=-np.diff(tp + fp))


def _logits(sweep: Sweep, places: Ints) -> Floats:
    return sweep.sign * logit(np.abs(sweep.thresholds[places]))


def _pool_starts(sweep: Sweep) -> Ints:
    """Return where each pool starts among the thresholds, by searching and with no pass over them.

    Pools are `POOL_WIDTH` wide in logits. The two ends stay alone, as they may be 0 and 1. The last item is the number
    of thresholds, which closes the last pool.
    """
    last = sweep.last_step
    low, high = _logits(sweep, np.array([1, last - 2]))
    edges = sweep.sign * expit(sweep.sign * np.arange(low, high, POOL_WIDTH))
    starts = np.concatenate([[0, 1], np.searchsorted(sweep.thresholds, edges).clip(1, last - 1), [last - 1, last]])
    return starts[np.diff(starts, prepend=-1) > 0]
