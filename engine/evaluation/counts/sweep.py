"""One score, sorted once into cumulative counts. Every curve and cut-off is read from it."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from engine.array_types import Flags, Floats, Ints
from engine.data.threads import in_parallel

_BLOCK = 1 << 16  # small enough for a block's temporaries to stay in the processor's cache
_DRAWN_LEVELS = 500


@dataclass(frozen=True, eq=False)
class Sweep:
    """A *step* is a possible decision: step 0 flags no one, and each next one adds the rows of one score."""

    thresholds: Floats  # the different scores, rising; negated when lower means positive
    tp: Ints  # positives flagged at each step
    fp: Ints  # negatives flagged at each step
    sign: int = 1

    @classmethod
    def of(cls, score: Floats, is_positive: Flags, lower_is_positive: bool = False) -> "Sweep":
        # Sorting values is several times faster than argsort, so the positives are sorted apart.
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
        blocks = (positives[start : start + _BLOCK] for start in range(0, len(positives), _BLOCK))
        for places in in_parallel(partial(_places_among, thresholds), blocks):
            np.add.at(tp, len(thresholds) - places, np.int32(1))
        np.cumsum(tp, out=tp)
        flagged -= tp
        return cls(thresholds, tp, flagged, sign)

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

    @property
    def block_starts(self) -> range:
        return range(0, self.last_step, _BLOCK)

    def block(self, start: int) -> tuple[Ints, Ints]:
        """tp and fp up to the next block's first step, wide enough to be multiplied."""
        run = slice(start, start + _BLOCK + 1)
        return self.tp[run].astype(np.int64), self.fp[run].astype(np.int64)

    @cached_property
    def hull(self) -> Ints:
        """The steps at the corners of the ROC curve's convex hull, where every best trade-off lies."""
        steps = np.unique(np.concatenate([self._outer_steps(start) for start in self.block_starts]))
        corners: list[tuple[int, int, int]] = []
        for step, y, x in zip(steps.tolist(), self.tp[steps].tolist(), self.fp[steps].tolist(), strict=True):
            if corners and corners[-1][1:] == (y, x):
                continue  # in a training fold, a step may add only held-out rows
            while len(corners) > 1:
                (_, y0, x0), (_, y1, x1) = corners[-2:]
                if (y1 - y0) * (x - x1) > (y - y1) * (x1 - x0):
                    break
                corners.pop()
            corners.append((step, y, x))
        return np.array([step for step, _, _ in corners])

    def _outer_steps(self, start: int) -> Ints:
        """One block's ends, and its steps that may be corners: the curve rises to them, and not straight on."""
        tp, fp = self.tp[start : start + _BLOCK + 1], self.fp[start : start + _BLOCK + 1]
        rises, turns = tp[1:] > tp[:-1], np.ones(len(tp), np.bool_)
        turns[1:-1] = rises[:-1] & ((fp[2:] > fp[1:-1]) | ~rises[1:])
        places = np.flatnonzero(turns)
        return start + places[_outer(tp[places].astype(np.int64), fp[places].astype(np.int64))]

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


def _places_among(thresholds: Floats, rising: Floats) -> Ints:
    first, last = np.searchsorted(thresholds, (rising[0], rising[-1]))
    return np.asarray(first + np.searchsorted(thresholds[first:last], rising))


def _outer(tp: Ints, fp: Ints) -> Ints:
    """Drop points that lie under the line between their neighbours, for as long as that pays."""
    places = np.arange(len(tp))
    while len(places) > 2:
        rise, run = np.diff(tp), np.diff(fp)
        keep = np.ones(len(places), np.bool_)
        # A repeated point (no rise, no run) is dropped in favour of its first copy.
        keep[1:-1] = (rise[:-1] * run[1:] > rise[1:] * run[:-1]) | ((rise[1:] + run[1:] == 0) & (rise[:-1] > 0))
        if keep.mean() > 0.9:
            break
        kept = np.flatnonzero(keep)
        places, tp, fp = places[kept], tp[kept], fp[kept]
    return places
