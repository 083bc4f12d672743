"""Choosing a cut-off by goal. Among equally good ones, the one that flags fewest wins."""

import numpy as np

from engine.evaluation.costs.cost_matrix import BinaryCosts
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.cutoffs.cheapest import _TIE, cheapest_step, costs_at_prevalence
from engine.settings import Goal

QUICK_GOALS = ("cheapest", "cheapest_at", "youden")  # read off the hull, whatever the number of rows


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
            enough = tp >= goal.target * sweep.positives * (1 - _TIE)
            # The fewest false alarms that reach the target; then every positive that comes free with them.
            allowed = fp <= fp[np.argmax(enough)] if enough.any() else enough
        case "specificity":
            allowed = sweep.negatives - fp >= goal.target * sweep.negatives * (1 - _TIE)
        case "precision":
            allowed = tp >= goal.target * (tp + fp) * (1 - _TIE)
        case "flag_at_most":
            allowed = tp + fp <= goal.target
    most_caught = int(np.argmax(np.where(allowed, tp, -1)))
    return most_caught if most_caught > 0 or goal == Goal("sensitivity", 0) else None
