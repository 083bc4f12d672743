"""How stable the cheapest cut-off is, for the advice that is shown beside it.

It finds the range of cut-offs that cost nearly as little, and the range of cost ratios (a miss over a false alarm) for
which the same cut-off stays cheapest. A `Sweep` holds the running counts `tp` and `fp` at each *step*, or possible
cut-off, and its `hull` is the steps at the corners of the ROC curve's convex hull. Costs with `shares` are fractions of
each case's amount, such as 60% of a loan.
"""

import math
from dataclasses import dataclass

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.evaluation.costs.cost_matrix import BinaryCosts
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.cutoffs.cheapest import cheapest_step, cost_at, weighted_costs

NEARLY = 0.05  # the share by which a step may cost more than the cheapest and still count as nearly as cheap


@dataclass(frozen=True)
class CutoffStability:
    """How far the cut-off, or the costs, can move before the choice matters."""

    near_steps: tuple[int, int]  # the ends of the unbroken run of steps that cost nearly the least
    ratio: float | None = None  # what a miss costs, in false alarms. None where that turns on the amounts
    ratios: tuple[float, float] | None = None  # over which the same step stays cheapest


def cutoff_stability(sweep: Sweep, binary_costs: BinaryCosts) -> CutoffStability | None:
    """Return the nearly cheapest steps, and the cost ratios between which the cheapest step stays so.

    The cheapest step is a corner of the hull, and the ratios are the break-even ones of its two edges. The result is
    None where there is no trade-off: one class only, or a mistake that costs nothing extra.
    """
    if sweep.has_both_classes and binary_costs.shares:
        return _by_amounts(sweep, binary_costs)
    if not (sweep.has_both_classes and binary_costs.mistakes_cost_more):
        return None
    corner = int(np.searchsorted(sweep.hull, cheapest_step(sweep, binary_costs)))
    near = _near_corner(sweep, binary_costs, corner)

    # Along an edge of the hull, both ends cost the same when a miss is worth run / rise false alarms.
    rises, runs = (np.diff(flagged).tolist() for flagged in sweep.weighted(sweep.hull))
    break_even_ratios = [
        0.0,
        *(run / rise if rise else math.inf for rise, run in zip(rises, runs, strict=True)),
        math.inf,
    ]
    ratio = binary_costs.extra_for_miss / binary_costs.extra_for_false_alarm
    return CutoffStability(near, ratio, (break_even_ratios[corner], break_even_ratios[corner + 1]))


def _near_corner(sweep: Sweep, binary_costs: BinaryCosts, corner: int) -> tuple[int, int]:
    """Return the ends of the nearly cheapest run of steps around the hull's cheapest corner.

    The run cannot pass a corner that is too dear, so only the steps between the nearest two of those are priced.
    """
    weighted = weighted_costs(sweep, binary_costs)
    hull = sweep.hull
    cheapest = int(hull[corner])
    total = cost_at(sweep, binary_costs, cheapest)

    def extra(steps: Ints | slice) -> Floats:
        misses = sweep.positives - sweep.tp[steps]
        return np.asarray(misses * weighted.extra_for_miss + sweep.fp[steps] * weighted.extra_for_false_alarm)

    first_corner, last_corner = _near_steps(extra(hull), corner, total)
    start = int(hull[max(first_corner - 1, 0)])
    end = int(hull[min(last_corner + 1, len(hull) - 1)])
    first, last = _near_steps(extra(slice(start, end + 1)), cheapest - start, total)
    return start + first, start + last


def _by_amounts(sweep: Sweep, binary_costs: BinaryCosts) -> CutoffStability | None:
    """Return the nearly cheapest steps where costs turn on the amounts, so that no one ratio describes them."""
    weighted = weighted_costs(sweep, binary_costs)
    assert weighted.shares and sweep.amounts
    positive_amount, negative_amount = (flagged[-1] for flagged in sweep.amounts)
    if_right = weighted.total(sweep.positives, 0, sweep.positives, sweep.negatives)
    extra = cost_at(sweep, binary_costs, slice(None)) - (
        if_right + weighted.shares.total(positive_amount, 0, positive_amount, negative_amount)
    )
    if min(extra[0], extra[-1]) <= 0:
        return None
    step = cheapest_step(sweep, binary_costs)
    return CutoffStability(_near_steps(extra, step, cost_at(sweep, binary_costs, step)))


def _near_steps(extra: Floats, cheapest: int, total: float) -> tuple[int, int]:
    """Return the ends of the run of steps around the cheapest in which every one is nearly as cheap.

    `extra` is what each step's mistakes cost beyond right answers, and `total` the cheapest step's whole cost. Neither
    may worsen by more than NEARLY, so that a thin profit is not lost, nor a large fixed cost taken for room.
    """
    least = float(extra[cheapest])
    is_dearer = extra > least + NEARLY * min(abs(least), abs(total)) + 1e-12 * abs(least)
    before = is_dearer[:cheapest][::-1]
    after = is_dearer[cheapest:]
    first = cheapest - int(before.argmax()) if before.any() else 0
    last = cheapest + int(after.argmax()) - 1 if after.any() else len(extra) - 1
    return first, last
