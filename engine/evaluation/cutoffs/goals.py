"""Choosing a cut-off by goal. Among equally good ones, the one that flags fewest wins.

A sweep that has class weights is judged as it would be in real use.

To *flag* a case is to predict it positive. A `Sweep` holds the running counts `tp` and `fp` at each *step*, or possible
cut-off, from flagging no one to everyone. Its `hull` is the steps at the corners of the ROC curve's convex hull. A
`Goal` has a kind and a target:

    cheapest, cheapest_at     the least total cost; for the second, at the prevalence `target`
    youden, f1                the greatest value of that metric
    sensitivity               the fewest false alarms with sensitivity ≥ target
    specificity, precision    the most positives caught with that metric ≥ target
    npv                       the fewest flagged with a negative predictive value ≥ target
    flag_at_most              the most positives caught with at most `target` cases flagged
    flag_share, as_today      the same with a share of the cases; for the second, the current policy's
"""

from bisect import bisect_left, bisect_right

import numpy as np

from engine.evaluation.costs.cost_matrix import BinaryCosts
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.cutoffs.cheapest import TIE, cheapest_step, costs_at_prevalence
from engine.settings import Goal

# Read off the hull or found by bisection, whatever the number of rows.
QUICK_GOALS = ("cheapest", "cheapest_at", "youden", "sensitivity", "specificity", "flag_at_most", "flag_share")
# These limit how many cases are flagged.
VOLUME_GOALS = ("flag_at_most", "flag_share", "as_today")


def youden_step(sweep: Sweep) -> int:
    """Return the step with the greatest Youden's index: sensitivity + specificity − 1.

    The index needs both classes. Source: Youden, Cancer 3 (1950).
    """
    tp = sweep.tp[sweep.hull].astype(object)  # cannot overflow
    fp = sweep.fp[sweep.hull].astype(object)
    return int(sweep.hull[np.argmax(tp * sweep.negatives - fp * sweep.positives)])


def best_step(sweep: Sweep, goal: Goal, binary_costs: BinaryCosts) -> int | None:
    """Return the step that best meets a goal, or None when no cut-off that flags anyone meets it."""
    if goal.kind == "cheapest":
        return cheapest_step(sweep, binary_costs)
    if not sweep.has_both_classes:
        return None
    match goal.kind:
        case "cheapest_at":
            return cheapest_step(sweep, costs_at_prevalence(sweep, binary_costs, goal.target))
        case "youden":
            return youden_step(sweep)
        case "f1":
            return _f1_step(sweep)
        case "npv":
            return _npv_step(sweep, goal.target)
    allowed = max(_last_allowed_step(sweep, goal), 0)
    most_caught = bisect_left(sweep.tp, sweep.tp[allowed])  # the first step that catches as many positives
    return most_caught if most_caught > 0 or goal == Goal("sensitivity", 0) else None


def goal_for_part(goal: Goal, cases: int, of_cases: int) -> Goal:
    """Return a goal as it applies to a part of the cases: a limit on the number flagged shrinks in proportion."""
    return goal.but(target=goal.target * cases / of_cases) if goal.kind == "flag_at_most" else goal


def most_flagged(sweep: Sweep, goal: Goal) -> float:
    """Return how many of a sweep's cases one of the `VOLUME_GOALS` allows to be flagged, with room for rounding."""
    assert goal.kind in VOLUME_GOALS
    most = goal.target if goal.kind == "flag_at_most" else goal.target * sweep.weighted_cases
    return most * (1 + TIE)


def _f1_step(sweep: Sweep) -> int:
    """Return the step with the greatest F1. Lines of equal F1 are straight in ROC space, so it lies on the hull."""
    tp, fp = sweep.weighted(sweep.hull)
    positives = float(tp[-1])
    return int(sweep.hull[np.argmax(tp / (tp + fp + positives))])


def _npv_step(sweep: Sweep, target: float) -> int | None:
    """Return the first step that reaches a negative predictive value, or None if none that leaves a case alone does."""
    positive, negative = sweep.class_weights
    fn = (sweep.positives - sweep.tp) * positive
    tn = (sweep.negatives - sweep.fp) * negative
    reaches = (tn >= target * (tn + fn) * (1 - TIE)) & (tn + fn > 0)
    return int(np.argmax(reaches)) if reaches.any() else None


def _last_allowed_step(sweep: Sweep, goal: Goal) -> int:
    """Return a step that catches as many positives as a goal with a target allows, or at most 0 if there is none."""
    tp = sweep.tp
    fp = sweep.fp
    match goal.kind:
        case "sensitivity":
            enough = bisect_left(tp, goal.target * sweep.positives * (1 - TIE))
            # The fewest false alarms that reach the target; then every positive that comes free with them.
            return bisect_right(fp, fp[enough]) - 1 if enough <= sweep.last_step else 0
        case "specificity":
            return bisect_right(fp, sweep.negatives - goal.target * sweep.negatives * (1 - TIE)) - 1
        case "precision":
            caught, alarms = sweep.weighted(slice(None))
            return int(np.argmax(np.where(caught >= goal.target * (caught + alarms) * (1 - TIE), tp, -1)))
    return bisect_right(range(len(tp)), most_flagged(sweep, goal), key=sweep.flagged) - 1
