"""Choosing a cut-off by goal. Among equally good ones, the one that flags fewest wins."""

from typing import overload

import numpy as np

from engine.data.table import Floats, Ints
from engine.evaluation.costs import Stakes
from engine.evaluation.sweep import Sweep
from engine.settings import Goal

_TIE = 1e-12
QUICK_GOALS = ("cheapest", "cheapest_at", "youden")  # read off the hull, whatever the number of rows


@overload
def cost_at(sweep: Sweep, stakes: Stakes, steps: int) -> float: ...
@overload
def cost_at(sweep: Sweep, stakes: Stakes, steps: Ints | slice) -> Floats: ...
def cost_at(sweep: Sweep, stakes: Stakes, steps: Ints | slice | int) -> Floats | float:
    tp, fp = sweep.tp[steps], sweep.fp[steps]
    for_positives = tp * stakes.hit + (sweep.positives - tp) * stakes.miss
    cost: Floats | float = for_positives + fp * stakes.false_alarm + (sweep.negatives - fp) * stakes.clear
    return cost


def cheapest_step(sweep: Sweep, stakes: Stakes) -> int:
    # Where a mistake costs no more than the right answer, the best step need not lie on the hull.
    steps = sweep.hull if stakes.mistakes_cost_more else np.arange(sweep.last_step + 1)
    miss, false_alarm = stakes.extra_for_miss, stakes.extra_for_false_alarm
    extra = (sweep.positives - sweep.tp[steps]) * miss + sweep.fp[steps] * false_alarm
    least = extra.min()
    rounding = abs(least) if stakes.mistakes_cost_more else np.abs(extra).max()
    return int(steps[np.argmax(extra <= least + _TIE * rounding)])


def stakes_at(sweep: Sweep, stakes: Stakes, prevalence: float) -> Stakes:
    """Costs weighted so that their total over these rows is the cost per row at another prevalence."""
    positive, negative = prevalence / sweep.positives, (1 - prevalence) / sweep.negatives
    return Stakes(stakes.hit * positive, stakes.miss * positive, stakes.false_alarm * negative, stakes.clear * negative)


def youden_step(sweep: Sweep) -> int:
    tp, fp = sweep.tp[sweep.hull].astype(np.int64), sweep.fp[sweep.hull].astype(np.int64)
    return int(sweep.hull[np.argmax(tp * sweep.negatives - fp * sweep.positives)])


def best_step(sweep: Sweep, goal: Goal, stakes: Stakes) -> int | None:
    """None when no cut-off that flags anyone meets the goal."""
    if goal.kind == "cheapest":
        return cheapest_step(sweep, stakes)
    if not sweep.has_both_classes:
        return None
    tp, fp = sweep.tp, sweep.fp
    match goal.kind:
        case "cheapest_at":
            return cheapest_step(sweep, stakes_at(sweep, stakes, goal.target))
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
