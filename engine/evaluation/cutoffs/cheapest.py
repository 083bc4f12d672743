"""The cut-off with the least total cost. Among equally cheap ones, the one that flags fewest wins."""

from typing import overload

import numpy as np

from engine.array_types import Floats, Ints
from engine.evaluation.costs.cost_matrix import BinaryCosts
from engine.evaluation.counts.sweep import Sweep

_TIE = 1e-12


@overload
def cost_at(sweep: Sweep, binary_costs: BinaryCosts, steps: int) -> float: ...
@overload
def cost_at(sweep: Sweep, binary_costs: BinaryCosts, steps: Ints | slice) -> Floats: ...
def cost_at(sweep: Sweep, binary_costs: BinaryCosts, steps: Ints | slice | int) -> Floats | float:
    tp, fp = sweep.tp[steps], sweep.fp[steps]
    for_positives = tp * binary_costs.hit + (sweep.positives - tp) * binary_costs.miss
    cost: Floats | float = for_positives + fp * binary_costs.false_alarm + (sweep.negatives - fp) * binary_costs.clear
    return cost


def cheapest_step(sweep: Sweep, binary_costs: BinaryCosts) -> int:
    # Where a mistake costs no more than the right answer, the best step need not lie on the hull.
    steps = sweep.hull if binary_costs.mistakes_cost_more else np.arange(sweep.last_step + 1)
    miss, false_alarm = binary_costs.extra_for_miss, binary_costs.extra_for_false_alarm
    extra = (sweep.positives - sweep.tp[steps]) * miss + sweep.fp[steps] * false_alarm
    least = extra.min()
    rounding = abs(least) if binary_costs.mistakes_cost_more else np.abs(extra).max()
    return int(steps[np.argmax(extra <= least + _TIE * rounding)])


def costs_at_prevalence(sweep: Sweep, binary_costs: BinaryCosts, prevalence: float) -> BinaryCosts:
    """Costs weighted so that their total over these rows is the cost per row at another prevalence."""
    positive, negative = prevalence / sweep.positives, (1 - prevalence) / sweep.negatives
    return BinaryCosts(
        binary_costs.hit * positive,
        binary_costs.miss * positive,
        binary_costs.false_alarm * negative,
        binary_costs.clear * negative,
    )
