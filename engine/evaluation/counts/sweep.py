"""One score, sorted once into cumulative counts. Every curve and cut-off is read from it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.base.array_types import Flags, Floats, Ints
from engine.data.scale import Scale
from engine.evaluation.counts.hull import convex_hull
from engine.evaluation.counts.sorted_rows import SortedRows

_BLOCK = 1 << 16  # small enough for a block's temporaries to stay in the processor's cache
_DRAWN_LEVELS = 500


@dataclass(frozen=True, eq=False)
class Steps:
    """A run of a sweep's steps, from step 1 on, with 64-bit counts. A product of two needs floats."""

    scores: Floats
    tp: Ints
    fp: Ints
    tp_before: Ints
    fp_before: Ints

    @property
    def positives(self) -> Ints:
        """Those that have each step's score."""
        return self.tp - self.tp_before

    @property
    def negatives(self) -> Ints:
        return self.fp - self.fp_before


@dataclass(frozen=True, eq=False)
class Sweep:
    """A *step* is a possible decision: step 0 flags no one, and each next one adds the cases of one score."""

    thresholds: Floats  # the different scores, rising; negated when lower means positive
    tp: Ints  # positives flagged at each step
    fp: Ints  # negatives flagged at each step
    sign: int = 1
    amounts: tuple[Floats, Floats] | None = None  # at stake among those positives, and among those negatives
    rows: SortedRows | None = None
    scale: Scale | None = None  # of a score that is not plain numbers

    @classmethod
    def of(cls, score: Floats, is_positive: Flags, lower_is_positive: bool = False) -> "Sweep":
        # Sorting values is twice as fast as argsort, so the positives are sorted apart.
        sign = -1 if lower_is_positive else 1
        ordered = score * sign
        positives = ordered.compress(is_positive)
        ordered.sort()
        positives.sort()
        starts_a_run = np.ones(len(ordered), np.bool_)
        np.not_equal(ordered[1:], ordered[:-1], out=starts_a_run[1:])
        thresholds = ordered[starts_a_run]
        del ordered

        flagged = np.zeros(len(thresholds) + 1, np.int32)
        flagged[:0:-1] = np.arange(len(score), 0, -1, dtype=np.int32)[starts_a_run]
        tp = np.zeros(len(thresholds) + 1, np.int32)
        np.add.at(tp, len(thresholds) - np.searchsorted(thresholds, positives), np.int32(1))
        np.cumsum(tp, out=tp)
        flagged -= tp
        return cls(thresholds, tp, flagged, sign)

    @classmethod
    def of_sorted(cls, scores: Floats, rows: SortedRows, sign: int) -> "Sweep":
        """`scores` are those of the rows, in their order."""
        tp, fp = rows.running_by_class(np.ones(len(scores), np.int8))
        amounts = None if rows.amounts is None else rows.running_by_class(rows.amounts)
        return cls(scores[rows.ends[:0:-1] - 1] * sign, tp, fp, sign, amounts, rows)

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

    def step_at(self, cutoff: float | None) -> int:
        return 0 if cutoff is None else self.last_step - int(np.searchsorted(self.thresholds, cutoff * self.sign))

    def cutoff(self, step: int) -> float | None:
        """The last score that a step flags; None when it flags no one."""
        return None if step == 0 else float(self.thresholds[self.last_step - step]) * self.sign + 0.0

    def cutoffs(self, steps: Ints) -> Floats:
        """For steps from 1 on."""
        return np.asarray(self.thresholds[self.last_step - steps] * self.sign + 0.0)

    def counts(self, step: int) -> list[list[int]]:
        tp, fp = int(self.tp[step]), int(self.fp[step])
        return [[tp, self.positives - tp], [fp, self.negatives - fp]]

    def steps(self, after: int = 0, most: int | None = None) -> Steps:
        last = min(after + (most or self.last_step), self.last_step)
        tp, fp = self.tp[after : last + 1].astype(np.int64), self.fp[after : last + 1].astype(np.int64)
        return Steps(self.thresholds[::-1][after:last] * self.sign, tp[1:], fp[1:], tp[:-1], fp[:-1])

    def total(self, term: Callable[[Steps], Floats | Ints]) -> float:
        """The sum of a term over the steps. A block at a time, its temporaries take almost no memory."""
        return float(sum(term(self.steps(after, _BLOCK)).sum() for after in range(0, self.last_step, _BLOCK)))

    @cached_property
    def hull(self) -> Ints:
        return convex_hull(self.tp, self.fp)

    @cached_property
    def drawn_steps(self) -> Ints:
        """Enough steps to draw any curve true to the pixel. Never used for a number."""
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
        """The false positive rate and the sensitivity."""
        return self.fp[steps] / max(self.negatives, 1), self.tp[steps] / max(self.positives, 1)

    def nearest_step(self, false_positive_rate: float, sensitivity: float) -> int:
        x, y = self.roc(self.drawn_steps)
        return int(self.drawn_steps[np.argmin(np.hypot(x - false_positive_rate, y - sensitivity))])
