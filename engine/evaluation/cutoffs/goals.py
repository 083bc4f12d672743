"""Choosing a cut-off by goal. Among equally good ones, the one that flags fewest wins."""

from bisect import bisect_left, bisect_right

import numpy as np

from engine.evaluation.costs.cost_matrix import BinaryCosts
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.cutoffs.cheapest import TIE, cheapest_step, costs_at_prevalence
from engine.settings import Goal

# Read off the hull or found by bisection, whatever the number of rows.
QUICK_GOALS = ("cheapest", "cheapest_at", "youden", "sensitivity", "specificity", "flag_at_most")


def youden_step(sweep: Sweep) -> int:
    tp, fp = sweep.tp[sweep.hull].astype(object), sweep.fp[sweep.hull].astype(object)  # cannot overflow
    return int(sweep.hull[np.argmax(tp * sweep.negatives - fp * sweep.positives)])


def best_step(sweep: Sweep, goal: Goal, binary_costs: BinaryCosts) -> int | None:
    """None when no cut-off that flags anyone meets the goal."""
    if goal.kind == "cheapest":
        return cheapest_step(sweep, binary_costs)
    if not sweep.has_both_classes:
        return None
    tp, fp = sweep.tp, sweep.fp
    match goal.kind:
        case "cheapest_at":
            return cheapest_step(sweep, costs_at_prevalence(sweep, binary_costs, goal.target))
        case "youden":
            return youden_step(sweep)
        case "f1":
            # Lines of equal F1 are straight in ROC space, so its best lies on the hull too.
            hull = sweep.hull
            return int(hull[np.argmax(tp[hull] / (tp[hull] + fp[hull] + float(sweep.positives)))])
        case "sensitivity":
            enough = bisect_left(tp, goal.target * sweep.positives * (1 - TIE))
            # The fewest false alarms that reach the target; then every positive that comes free with them.
            allowed = bisect_right(fp, fp[enough]) - 1 if enough <= sweep.last_step else 0
        case "specificity":
            allowed = bisect_right(fp, sweep.negatives - goal.target * sweep.negatives * (1 - TIE)) - 1
        case "precision":
            allowed = int(np.argmax(np.where(tp >= goal.target * (tp + fp) * (1 - TIE), tp, -1)))
        case "flag_at_most":
            allowed = bisect_right(range(len(tp)), goal.target, key=lambda step: tp[step] + fp[step]) - 1
    most_caught = bisect_left(tp, tp[max(allowed, 0)])
    return most_caught if most_caught > 0 or goal == Goal("sensitivity", 0) else None
