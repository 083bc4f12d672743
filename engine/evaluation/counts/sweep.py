"""One score, sorted once into cumulative counts. Every curve and cut-off is read from it.

To *flag* a case is to predict it positive. A figure "in real use" is reweighted to the prevalence that the user gave,
and is the sample's own if none was given.

For the scores 0.9 (positive), 0.7 (positive), 0.7 (negative) and 0.2 (negative):

    step     0     1    2    3
    cut-off  None  0.9  0.7  0.2    `thresholds` holds these rising: [0.2, 0.7, 0.9]
    tp       0     1    2    2
    fp       0     0    1    2

The *design* says how many cases a row stands for, its subject, and its *amount* (the sum at stake, such as a loan). A
*plain* design has none of these.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.base.array_types import Flags, Floats, Ints
from engine.data.class_weights import ClassWeights
from engine.data.sample_design import SampleDesign
from engine.data.scale import Scale
from engine.data.threads import in_parallel
from engine.evaluation.costs.cost_matrix import BinaryCosts
from engine.evaluation.counts.hull import convex_hull

_WORTH_THREADS = 2_000_000  # rows or steps, beyond which a second core saves more than it costs to start
_BLOCK = 1 << 16  # small enough for a block's temporaries to stay in the processor's cache
_DRAWN_LEVELS = 500  # evenly spaced levels on each axis of the ROC chart at which a step is kept for drawing


@dataclass(frozen=True, eq=False)
class SortedRows:
    """The rows behind a sweep, in the order in which they are flagged. A plain design needs none."""

    positive: Flags
    ends: Ints  # how many of them each step flags
    design: SampleDesign

    @property
    def steps(self) -> Ints:
        """The step that first flags each row."""
        return np.repeat(np.arange(1, len(self.ends)), np.diff(self.ends))

    def savings(self, costs: BinaryCosts) -> Floats:
        """Return what flagging one case of each row saves, by costs that have shares of the amounts."""
        assert costs.shares
        caught = costs.extra_for_miss + costs.shares.extra_for_miss * self.design.amounts
        alarmed = costs.extra_for_false_alarm + costs.shares.extra_for_false_alarm * self.design.amounts
        return np.where(self.positive, caught, -alarmed)

    def running(self, values: NDArray[Any]) -> NDArray[Any]:
        """Return, at each step, the sum of a value over the rows flagged."""
        sums = np.zeros(len(values) + 1, np.result_type(values, np.int64))
        np.cumsum(values, out=sums[1:])
        return sums if len(sums) == len(self.ends) else sums.take(self.ends)

    def running_by_class(self, values: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        """Return, at each step, the sum of a value over the positive cases flagged, and over the negative ones."""
        weighted = self.design.weighted(values)
        of_positives = weighted * self.positive
        return self.running(of_positives), self.running(weighted - of_positives)

    @cached_property
    def amount_powers(self) -> list[tuple[Floats, Floats]]:
        """The running sums of the amounts' squares and cubes, from which a cost's interval is read at any step."""
        amounts = self.design.amounts
        squares = amounts * amounts
        return [self.running_by_class(squares), self.running_by_class(squares * amounts)]


@dataclass(frozen=True, eq=False)
class Steps:
    """A run of a sweep's steps, from step 1 on. Its counts are floats, which are quicker in sums with the scores."""

    scores: Floats
    tp: Floats
    fp: Floats
    tp_before: Floats
    fp_before: Floats

    @property
    def positives(self) -> Floats:
        """The number of positive cases that have each step's score."""
        return self.tp - self.tp_before

    @property
    def negatives(self) -> Floats:
        """The number of negative cases that have each step's score."""
        return self.fp - self.fp_before


@dataclass(frozen=True, eq=False)
class Sweep:
    """The cumulative counts of one score at every step.

    A *step* is a possible decision: step 0 flags no one, and each next one adds the cases of one score.
    """

    thresholds: Floats  # the different scores, rising; negated when lower means positive
    tp: Ints  # positives flagged at each step
    fp: Ints  # negatives flagged at each step
    sign: int = 1  # −1 when a lower score means positive
    amounts: tuple[Floats, Floats] | None = None  # at stake among those positives, and among those negatives
    rows: SortedRows | None = None
    scale: Scale | None = None  # of a score that is not plain numbers
    weights: ClassWeights | None = None  # to the prevalence of real use; `tp` and `fp` stay as counted

    @classmethod
    def of(cls, score: Floats, is_positive: Flags, *, lower_is_positive: bool = False) -> "Sweep":
        """Return the sweep of rows that are one independent case each.

        Each positive is tallied at the step of its score, and a running sum of those gives TP. FP is the rest of the
        flagged rows.
        """
        # Sorting values is twice as fast as argsort, so the positives are sorted apart.
        sign = -1 if lower_is_positive else 1
        ordered = score * sign
        positives = ordered.compress(is_positive)
        list(_each(np.ndarray.sort, (ordered, positives), size=len(score)))
        thresholds, flagged = _runs(ordered)

        def steps_of_positives(start: int) -> Ints:
            return len(thresholds) - np.searchsorted(thresholds, positives[start : start + _BLOCK])

        tp = np.zeros_like(flagged)
        for steps in _each(steps_of_positives, range(0, len(positives), _BLOCK), size=len(score)):
            np.add.at(tp, steps, np.int32(1))
        np.cumsum(tp, out=tp)
        flagged -= tp
        return cls(thresholds, tp, flagged, sign)

    @classmethod
    def of_sorted(cls, scores: Floats, rows: SortedRows, sign: int) -> "Sweep":
        """Return the sweep of sorted rows, given their scores in the same order."""
        tp = rows.running(rows.design.weighted(rows.positive))
        flagged = rows.ends if rows.design.counts is None else rows.running(rows.design.counts)
        amounts = rows.running_by_class(rows.design.amounts) if rows.design.has_amounts else None
        return cls(scores[rows.ends[:0:-1] - 1] * sign, tp, flagged - tp, sign, amounts, rows)

    @property
    def positives(self) -> int:
        return int(self.tp[-1])

    @property
    def negatives(self) -> int:
        return int(self.fp[-1])

    @property
    def last_step(self) -> int:
        return len(self.thresholds)

    @property
    def has_both_classes(self) -> bool:
        return self.positives > 0 and self.negatives > 0

    @property
    def class_weights(self) -> tuple[float, float]:
        """The cases in real use that a positive stands for, and a negative. Both are 1 without a prevalence."""
        return self.weights.pair if self.weights else (1, 1)

    def weighted(self, steps: Ints | slice | int) -> tuple[Any, Any]:
        """Return the positives and the negatives that some steps flag in real use."""
        if self.weights is None:
            return self.tp[steps], self.fp[steps]
        positive, negative = self.weights.pair
        return self.tp[steps] * positive, self.fp[steps] * negative

    def flagged(self, steps: Ints | slice | int) -> Any:
        """Return the cases that some steps flag in real use."""
        tp, fp = self.weighted(steps)
        return tp + fp

    @property
    def weighted_cases(self) -> float:
        """The number of cases in real use."""
        return float(self.flagged(-1))

    @property
    def prevalence(self) -> float:
        """The share of positives in real use."""
        return float(self.weighted(-1)[0]) / self.weighted_cases

    def step_at(self, cutoff: float | None) -> int:
        """Return the step that flags the same cases as a cut-off. A cut-off of None flags no one."""
        return 0 if cutoff is None else self.last_step - int(np.searchsorted(self.thresholds, cutoff * self.sign))

    def cutoff(self, step: int) -> float | None:
        """Return the last score that a step flags, or None when it flags no one."""
        return None if step == 0 else float(self.thresholds[self.last_step - step]) * self.sign + 0.0

    def cutoffs(self, steps: Ints) -> Floats:
        """Return the last score that each of some steps flags. None of them may be step 0."""
        return np.asarray(self.thresholds[self.last_step - steps] * self.sign + 0.0)

    def counts(self, step: int) -> list[list[int]]:
        """Return the confusion matrix at a step: [[TP, FN], [FP, TN]]."""
        tp = int(self.tp[step])
        fp = int(self.fp[step])
        return [[tp, self.positives - tp], [fp, self.negatives - fp]]

    def steps(self, after: int = 0, most: int | None = None) -> Steps:
        """Return the steps that follow step `after`, up to `most` of them."""
        last = min(after + (most or self.last_step), self.last_step)
        tp = self.tp[after : last + 1].astype(np.float64)
        fp = self.fp[after : last + 1].astype(np.float64)
        return Steps(self.thresholds[::-1][after:last] * self.sign, tp[1:], fp[1:], tp[:-1], fp[:-1])

    def total(self, term: Callable[[Steps], Floats]) -> float:
        """Return the sum of a term over the steps, a block at a time so that it takes almost no memory."""
        starts = range(0, self.last_step, _BLOCK)
        return float(sum(_each(lambda after: term(self.steps(after, _BLOCK)).sum(), starts, size=self.last_step)))

    @cached_property
    def hull(self) -> Ints:
        """The steps at the corners of the ROC curve's convex hull."""
        return convex_hull(self.tp, self.fp)

    @cached_property
    def drawn_steps(self) -> Ints:
        """Enough steps to draw any curve true to the pixel. No reported number is read from them.

        A short sweep gives all its steps. A long one gives the hull's corners, 100 steps spaced geometrically so that
        the top scores are dense, and the first step to reach each of some evenly spaced levels of TP and of FP.
        """
        if self.last_step <= 4 * _DRAWN_LEVELS:
            return np.arange(self.last_step + 1)
        steps = [np.geomspace(1, self.last_step, 100).astype(np.int64), self.hull]
        for counts in (self.tp, self.fp):
            levels = np.linspace(0, counts[-1], _DRAWN_LEVELS).astype(counts.dtype)
            reached = np.searchsorted(counts, levels)
            # A long jump is one tied score, and the step before it is a corner of the curve.
            before = np.maximum(reached - 1, 0)
            steps += [reached, before[counts[reached] - counts[before] > counts[-1] / _DRAWN_LEVELS]]
        return np.unique(np.concatenate(steps))

    def roc(self, steps: Ints) -> tuple[Floats, Floats]:
        """Return the false positive rate and the sensitivity at some steps. A class with no cases gives 0."""
        return self.fp[steps] / max(self.negatives, 1), self.tp[steps] / max(self.positives, 1)

    def nearest_step(self, false_positive_rate: float, sensitivity: float) -> int:
        """Return the drawn step that lies nearest to a point of the ROC chart."""
        x, y = self.roc(self.drawn_steps)
        return int(self.drawn_steps[np.argmin(np.hypot(x - false_positive_rate, y - sensitivity))])


def _runs(ordered: Floats) -> tuple[Floats, Ints]:
    """Return the different values of sorted scores, and the rows that each step flags. `ordered` is used up.

    A run of equal scores gives a threshold, which flags the rows from the run's start to the end. The thresholds are
    moved to the front of `ordered` a block at a time, since new memory for them would take longer than finding them.
    """
    rows = len(ordered)
    starts_a_run = np.ones(rows, np.bool_)
    np.not_equal(ordered[1:], ordered[:-1], out=starts_a_run[1:])
    flagged = np.zeros(np.count_nonzero(starts_a_run) + 1, np.int32)
    by_threshold = flagged[::-1]
    found = 0
    for block in range(0, rows, _BLOCK):
        starts = block + np.flatnonzero(starts_a_run[block : block + _BLOCK])
        ordered[found : found + len(starts)] = ordered[starts]
        by_threshold[found : found + len(starts)] = rows - starts
        found += len(starts)
    thresholds = ordered[:found]
    return (thresholds if 2 * found > rows else thresholds.copy()), flagged  # a few should not keep all alive


def _each(work: Callable[[Any], Any], parts: Iterable[Any], *, size: int) -> Iterator[Any]:
    """Return the results of `work` on each part, in order. Threads do it if the rows or steps are many enough."""
    return in_parallel(work, parts) if size > _WORTH_THREADS else map(work, parts)
