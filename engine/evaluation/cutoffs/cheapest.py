"""The cut-off with the least total cost. Among equally cheap ones, the one that flags fewest wins.

To *flag* a case is to predict it positive. A `Sweep` holds the running counts `tp` and `fp` at each *step*, or possible
cut-off, from flagging no one to everyone. `BinaryCosts` prices the four outcomes, each by a fixed sum and perhaps by a
*share* of the case's amount, such as 60% of a loan. "In real use" means reweighted to the user's prevalence.
"""

from typing import overload

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.base.remembered import remembered
from engine.evaluation.costs.cost_matrix import BinaryCosts
from engine.evaluation.counts.sweep import Sweep

TIE = 1e-12  # the relative difference within which two figures count as equal, to allow for rounding


@overload
def cost_at(sweep: Sweep, binary_costs: BinaryCosts, steps: int) -> float: ...
@overload
def cost_at(sweep: Sweep, binary_costs: BinaryCosts, steps: Ints | slice) -> Floats: ...
def cost_at(sweep: Sweep, binary_costs: BinaryCosts, steps: Ints | slice | int) -> Floats | float:
    """Return the total cost in real use at some steps: each outcome's fixed cost, plus any shares of the amounts."""
    binary_costs = weighted_costs(sweep, binary_costs)
    cost: Floats | float = binary_costs.total(sweep.tp[steps], sweep.fp[steps], sweep.positives, sweep.negatives)
    if binary_costs.shares and sweep.amounts:
        of_positives, of_negatives = sweep.amounts
        cost += binary_costs.shares.total(of_positives[steps], of_negatives[steps], of_positives[-1], of_negatives[-1])
    return cost


def cheapest_step(sweep: Sweep, binary_costs: BinaryCosts) -> int:
    """Return the first step with the least total cost.

    With fixed costs it minimises FN × (miss − hit) + FP × (false alarm − true negative), which differs from the total
    by a constant. If both brackets are positive, only the corners of the ROC curve's convex hull need trying.
    """
    if binary_costs.shares:
        return _cheapest_by_amounts(sweep, binary_costs)
    binary_costs = weighted_costs(sweep, binary_costs)
    # Where a mistake costs no more than the right answer, the best step need not lie on the hull.
    steps = sweep.hull if binary_costs.mistakes_cost_more else np.arange(sweep.last_step + 1)
    miss = binary_costs.extra_for_miss
    false_alarm = binary_costs.extra_for_false_alarm
    cost_of_mistakes = (sweep.positives - sweep.tp[steps]) * miss + sweep.fp[steps] * false_alarm
    least = cost_of_mistakes.min()
    scale_of_rounding = abs(least) if binary_costs.mistakes_cost_more else np.abs(cost_of_mistakes).max()
    return int(steps[np.argmax(cost_of_mistakes <= least + TIE * scale_of_rounding)])


def weighted_costs(sweep: Sweep, binary_costs: BinaryCosts) -> BinaryCosts:
    """Return what each of a sweep's counted cases costs, with all the cases that it stands for in real use."""
    return binary_costs.weighted(*sweep.class_weights) if sweep.weights else binary_costs


def costs_at_prevalence(sweep: Sweep, binary_costs: BinaryCosts, prevalence: float) -> BinaryCosts:
    """Return costs weighted so that their total over a sweep is the cost of a case at some other prevalence."""
    positives, negatives = sweep.weighted(-1)
    return binary_costs.weighted(prevalence / float(positives), (1 - prevalence) / float(negatives))


@remembered
def _cheapest_by_amounts(sweep: Sweep, binary_costs: BinaryCosts) -> int:
    """Return the first cheapest step by pricing every step. It is cached so that dragging the cut-off stays fast."""
    costs = cost_at(sweep, binary_costs, slice(None))
    return int(np.argmax(costs <= costs.min() + TIE * np.abs(costs).max()))
