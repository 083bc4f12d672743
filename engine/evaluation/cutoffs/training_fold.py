"""A sweep without one fold's cases, cut down for speed to the steps that can be the best."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from engine.array_types import Ints
from engine.evaluation.costs.cost_matrix import BinaryCosts
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.folds import deal_by_score
from engine.settings import Goal

_STRIDE = 512


@lru_cache(maxsize=1)
def held_out_places(positives: int, negatives: int, folds: int) -> list[list[Ints]]:
    """For each fold. This is most of the work, and is the same for every model and every cost."""
    dealt = deal_by_score(positives, negatives, folds)
    return [[np.flatnonzero(of_class == fold).astype(np.int32) for of_class in dealt] for fold in range(folds)]


@dataclass(frozen=True, eq=False)
class TrainingFold:
    whole: Sweep
    held_out_positives: Ints  # their places among the positive cases, in order of score
    held_out_negatives: Ints

    def counts(self, steps: Ints) -> tuple[Ints, Ints]:
        tp, fp = self.whole.tp[steps], self.whole.fp[steps]
        return tp - np.searchsorted(self.held_out_positives, tp), fp - np.searchsorted(self.held_out_negatives, fp)

    def candidate_steps(self, goal: Goal, binary_costs: BinaryCosts) -> Ints:
        """Both ends, and the stretch that must hold the best step.

        A stride of steps is pruned when it would lose even if all its positives came before its negatives.
        """
        last = self.whole.last_step
        edges = np.append(np.arange(0, last, _STRIDE), last)
        tp, fp = self.counts(edges)
        if goal.kind == "youden":
            miss, false_alarm = float(fp[-1]), float(tp[-1])
        elif goal.kind == "cheapest" and binary_costs.mistakes_cost_more:
            miss, false_alarm = binary_costs.extra_for_miss, binary_costs.extra_for_false_alarm
        else:
            return np.arange(last + 1)
        for_misses, for_alarms = (tp[-1] - tp) * miss, fp * false_alarm
        kept = np.flatnonzero(for_misses[1:] + for_alarms[:-1] <= (for_misses + for_alarms).min() * (1 + 1e-9))
        stretch = np.arange(max(edges[kept[0]], 1), min(edges[kept[-1] + 1] + 1, last))
        return np.concatenate([[0], stretch, [last]])
