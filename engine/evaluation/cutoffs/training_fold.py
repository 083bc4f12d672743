"""A sweep without one fold's cases, cut down for speed to the steps that can be the best.

A *stride* is a run of `_STRIDE` consecutive steps. The counts at its two ends bound the cost of every step inside it.

Cross-validating a cut-off means choosing it again without each fold. A `Sweep` holds a score's running counts `tp` and
`fp` at each *step*, or possible cut-off, of which there may be millions. `TrainingFold` subtracts the held-out cases
from those counts. `StepSearch` narrows the steps by branch and bound, for the goals of least cost and of Youden's
index. To *flag* a case is to predict it positive.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.base.array_types import Flags, Floats, Ints
from engine.evaluation.costs.cost_matrix import BinaryCosts
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.cutoffs.cheapest import cost_at, weighted_costs
from engine.evaluation.cutoffs.held_out import HeldOut
from engine.settings import Goal

_STRIDE = 512


@dataclass(frozen=True, eq=False)
class TrainingFold:
    """One fold of a sweep. Its own sweeps have only the steps asked for, which must include the first and the last."""

    whole: Sweep
    positives: HeldOut
    negatives: HeldOut

    def held_out(self, steps: Ints) -> Sweep:
        """Return the sweep of the cases that the fold holds out."""
        tp = self.whole.tp[steps]
        fp = self.whole.fp[steps]
        amounts = None
        if self.positives.amounts is not None:
            amounts = self.positives.amounts_among(tp), self.negatives.amounts_among(fp)
        counts = self.positives.cases_among(tp), self.negatives.cases_among(fp)
        return Sweep(np.empty(len(steps) - 1), *counts, amounts=amounts, weights=self.whole.weights)

    def training(self, steps: Ints) -> Sweep:
        """Return the sweep of all the other cases."""
        whole = self.whole
        held = self.held_out(steps)
        amounts = None
        if whole.amounts and held.amounts:
            amounts = whole.amounts[0][steps] - held.amounts[0], whole.amounts[1][steps] - held.amounts[1]
        counts = whole.tp[steps] - held.tp, whole.fp[steps] - held.fp
        return Sweep(held.thresholds, *counts, amounts=amounts, weights=whole.weights)


@dataclass(frozen=True, eq=False)
class StepSearch:
    """The search for a goal's best step in each fold, which rules out whole strides of steps at a time."""

    whole: Sweep
    goal: Goal
    binary_costs: BinaryCosts

    def candidates(self, fold: TrainingFold) -> Ints:
        """Return both ends of the sweep, and the stretch that must hold the best step."""
        last = self.whole.last_step
        edges = self._edges
        if (promising := self._promising(fold.training(edges))) is None:
            return np.arange(last + 1)
        kept = np.flatnonzero(promising)
        stretch = np.arange(max(edges[kept[0]], 1), min(edges[kept[-1] + 1] + 1, last))
        return np.concatenate([[0], stretch, [last]])

    def _promising(self, at_edges: Sweep) -> Flags | None:
        """Mark the strides that may hold the best step, or return None if the goal gives no bound.

        No step in a stride has fewer misses than its end, or fewer false alarms than its start. The stride is ruled out
        if even those two together cost more than the cheapest edge of any stride. Youden's index is the same problem
        with a miss priced at the number of negatives, and a false alarm at that of the positives. Where costs are
        shares of each case's amount, the bound is the cost at the stride's start less all that its cases could save.
        """
        tp = at_edges.tp
        fp = at_edges.fp
        binary_costs = self.binary_costs
        if self.goal.kind == "youden":
            miss = float(fp[-1])
            false_alarm = float(tp[-1])
        elif self.goal.kind == "cheapest" and binary_costs.mistakes_cost_more:
            weighted = weighted_costs(self.whole, binary_costs)
            miss = weighted.extra_for_miss
            false_alarm = weighted.extra_for_false_alarm
        elif self.goal.kind == "cheapest" and binary_costs.shares:
            costs = cost_at(at_edges, binary_costs, slice(None))
            return np.asarray(costs[:-1] - self._savings <= costs.min() + 1e-9 * np.abs(costs).max())
        else:
            return None
        for_misses = (tp[-1] - tp) * miss
        for_alarms = fp * false_alarm
        return np.asarray(for_misses[1:] + for_alarms[:-1] <= (for_misses + for_alarms).min() * (1 + 1e-9))

    @cached_property
    def _edges(self) -> Ints:
        return np.append(np.arange(0, self.whole.last_step, _STRIDE), self.whole.last_step)

    @cached_property
    def _savings(self) -> Floats:
        """The most that flagging some of each stride's cases could save."""
        rows = self.whole.rows
        assert rows
        saved = rows.savings(weighted_costs(self.whole, self.binary_costs))
        return np.asarray(np.add.reduceat(rows.design.weighted(saved.clip(0)), rows.ends[self._edges[:-1]]))
