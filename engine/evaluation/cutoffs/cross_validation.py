"""What a tuned cut-off is worth on rows that had no say in choosing it."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from engine.array_types import Ints
from engine.data.threads import in_parallel
from engine.evaluation.costs.cost_matrix import BinaryCosts
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.cutoffs.cheapest import cost_at
from engine.evaluation.cutoffs.goals import best_step
from engine.progress import Checkpoint, unwatched
from engine.settings import Goal
from engine.text import Text

FOLDS = 10
_SEED = 1
_STRIDE = 512


@dataclass(frozen=True)
class CrossValidatedCutoff:
    goal: Goal
    folds: int
    apparent_cost: float
    cost: float
    sensitivity: float
    specificity: float


def cross_validated_cutoff(
    sweep: Sweep, goal: Goal, binary_costs: BinaryCosts, checkpoint: Checkpoint = unwatched
) -> CrossValidatedCutoff | None:
    """Stratified cross-validation: choose the cut-off without a fold, and count it on that fold."""
    folds = min(FOLDS, sweep.positives, sweep.negatives)
    if folds < 2:
        return None
    dealt = _places_by_fold(sweep.positives, sweep.negatives, folds)
    if (step := best_step(sweep, goal, binary_costs)) is None:
        return None
    tp = fp = 0
    for fold, places in enumerate(dealt):
        checkpoint(Text("Cross-validating the cut-off"), fold / folds)
        caught, false_alarms = _HeldOut(sweep, *places).counts_at_best(goal, binary_costs)
        tp, fp = tp + caught, fp + false_alarms
    missed, clear = sweep.positives - tp, sweep.negatives - fp
    cost = (
        tp * binary_costs.hit + missed * binary_costs.miss + fp * binary_costs.false_alarm + clear * binary_costs.clear
    )
    apparent = float(cost_at(sweep, binary_costs, step))
    return CrossValidatedCutoff(goal, folds, apparent, cost, tp / sweep.positives, clear / sweep.negatives)


def deal_folds(positives: int, negatives: int, folds: int) -> tuple[Ints, Ints]:
    """The fold of each positive and each negative row, in order of score: the file's order plays no part."""
    random = np.random.default_rng(_SEED)

    def dealt(rows: int) -> Ints:
        # Each row draws a fold, and random rows then move from the overfull folds to the others. That is
        # as random as a shuffle, which would take a second on ten million rows.
        drawn = random.integers(folds, size=rows, dtype=np.int8)
        sizes = rows // folds + (np.arange(folds) < rows % folds)
        excess = np.array([np.count_nonzero(drawn == fold) for fold in range(folds)]) - sizes
        leaving = [
            random.choice(np.flatnonzero(drawn == fold), n, replace=False) for fold, n in enumerate(excess) if n > 0
        ]
        if leaving:
            drawn[random.permutation(np.concatenate(leaving))] = np.repeat(np.arange(folds), np.maximum(-excess, 0))
        return drawn

    return dealt(positives), dealt(negatives)


@lru_cache(maxsize=1)
def _places_by_fold(positives: int, negatives: int, folds: int) -> list[list[Ints]]:
    """Dealing is most of the work, and is the same for every model and every cost."""
    dealt = deal_folds(positives, negatives, folds)

    def places(fold: int) -> list[Ints]:
        return [np.flatnonzero(of_class == fold).astype(np.int32) for of_class in dealt]

    return list(in_parallel(places, range(folds)))


@dataclass(frozen=True, eq=False)
class _HeldOut:
    sweep: Sweep
    positives: Ints  # the fold's places among the positive rows, in order of score
    negatives: Ints

    def counts_at_best(self, goal: Goal, binary_costs: BinaryCosts) -> tuple[int, int]:
        steps = self._hopeful_steps(goal, binary_costs)
        tp, fp = self._training(steps)
        if goal.kind == "flag_at_most":
            goal = goal.but(target=goal.target * (tp[-1] + fp[-1]) / (self.sweep.positives + self.sweep.negatives))
        best = best_step(Sweep(np.empty(len(steps) - 1), tp, fp), goal, binary_costs) or 0
        return int(self.sweep.tp[steps[best]] - tp[best]), int(self.sweep.fp[steps[best]] - fp[best])

    def _training(self, steps: Ints) -> tuple[Ints, Ints]:
        tp, fp = self.sweep.tp[steps], self.sweep.fp[steps]
        return tp - np.searchsorted(self.positives, tp), fp - np.searchsorted(self.negatives, fp)

    def _hopeful_steps(self, goal: Goal, binary_costs: BinaryCosts) -> Ints:
        """Both ends, and the stretch that must hold the best step.

        A stride of steps is hopeless when it would lose even if all its positives came before its negatives.
        """
        last = self.sweep.last_step
        edges = np.append(np.arange(0, last, _STRIDE), last)
        tp, fp = self._training(edges)
        if goal.kind == "youden":
            miss, false_alarm = float(fp[-1]), float(tp[-1])
        elif goal.kind == "cheapest" and binary_costs.mistakes_cost_more:
            miss, false_alarm = binary_costs.extra_for_miss, binary_costs.extra_for_false_alarm
        else:
            return np.arange(last + 1)
        for_misses, for_alarms = (tp[-1] - tp) * miss, fp * false_alarm
        hopeful = np.flatnonzero(for_misses[1:] + for_alarms[:-1] <= (for_misses + for_alarms).min() * (1 + 1e-9))
        stretch = np.arange(max(edges[hopeful[0]], 1), min(edges[hopeful[-1] + 1] + 1, last))
        return np.concatenate([[0], stretch, [last]])
