"""How stable the cheapest cut-off is, and what the model saves."""

import math
from dataclasses import dataclass

import numpy as np

from engine.evaluation.costs.cost_matrix import BinaryCosts
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.cutoffs.cheapest import cheapest_step, cost_at, weighted_costs

NEARLY = 0.05  # of what the mistakes cost beyond right answers, so that negative costs do not distort it


@dataclass(frozen=True)
class CutoffStability:
    """How far the cut-off, or the costs, can move before the choice matters."""

    near_steps: tuple[int, int]  # the first and the last step that cost nearly the least
    ratio: float | None = None  # what a miss costs, in false alarms. None where that turns on the amounts
    ratios: tuple[float, float] | None = None  # over which the same step stays cheapest


def cutoff_stability(sweep: Sweep, binary_costs: BinaryCosts) -> CutoffStability | None:
    """Return None where there is no trade-off: one class only, or a mistake that costs nothing extra."""
    if sweep.has_both_classes and binary_costs.shares:
        return _by_amounts(sweep, binary_costs)
    if not (sweep.has_both_classes and binary_costs.mistakes_cost_more):
        return None
    weighted = weighted_costs(sweep, binary_costs)
    miss = weighted.extra_for_miss
    false_alarm = weighted.extra_for_false_alarm
    step = cheapest_step(sweep, binary_costs)
    (_, missed), (false_alarms, _) = sweep.counts(step)
    limit = (missed * miss + false_alarms * false_alarm) * (1 + NEARLY + 1e-12)
    near = np.flatnonzero((sweep.positives - sweep.tp) * miss + sweep.fp * false_alarm <= limit)

    # Along an edge of the hull, both ends cost the same when a miss is worth run / rise false alarms.
    rises, runs = (np.diff(flagged).tolist() for flagged in sweep.weighted(sweep.hull))
    trades = [
        0.0,
        *(run / rise if rise else math.inf for rise, run in zip(rises, runs, strict=True)),
        math.inf,
    ]
    corner = int(np.searchsorted(sweep.hull, step))
    ratio = binary_costs.extra_for_miss / binary_costs.extra_for_false_alarm
    return CutoffStability((int(near[0]), int(near[-1])), ratio, (trades[corner], trades[corner + 1]))


def _by_amounts(sweep: Sweep, binary_costs: BinaryCosts) -> CutoffStability | None:
    """Return the nearly cheapest steps where costs turn on the amounts, so that no one ratio describes them."""
    weighted = weighted_costs(sweep, binary_costs)
    assert weighted.shares and sweep.amounts
    own, others = (flagged[-1] for flagged in sweep.amounts)
    if_right = weighted.total(sweep.positives, 0, sweep.positives, sweep.negatives)
    extra = cost_at(sweep, binary_costs, slice(None)) - (if_right + weighted.shares.total(own, 0, own, others))
    if min(extra[0], extra[-1]) <= 0:
        return None
    near = np.flatnonzero(extra <= extra.min() + NEARLY * abs(extra.min()) + 1e-12 * extra.max())
    return CutoffStability((int(near[0]), int(near[-1])))
