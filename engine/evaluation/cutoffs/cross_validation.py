"""What a tuned cut-off is worth on cases that had no say in choosing it."""

from dataclasses import dataclass

import numpy as np

from engine.evaluation.costs.cost_matrix import BinaryCosts
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.cutoffs.cheapest import cost_at
from engine.evaluation.cutoffs.goals import best_step
from engine.evaluation.cutoffs.training_fold import TrainingFold, held_out_places
from engine.progress import Checkpoint, unwatched
from engine.settings import Goal
from engine.text import Text

FOLDS = 10


@dataclass(frozen=True)
class CrossValidatedCutoff:
    goal: Goal
    folds: int
    apparent_cost: float
    cost: float
    sensitivity: float
    specificity: float


def cross_validated_cutoff(
    sweep: Sweep, goal: Goal, binary_costs: BinaryCosts, checkpoint: Checkpoint = unwatched
) -> CrossValidatedCutoff | None:
    """Stratified cross-validation: choose the cut-off without a fold, and count it on that fold."""
    folds = min(FOLDS, sweep.positives, sweep.negatives)
    if folds < 2 or (step := best_step(sweep, goal, binary_costs)) is None:
        return None
    tp = fp = 0
    for fold, held_out in enumerate(held_out_places(sweep.positives, sweep.negatives, folds)):
        checkpoint(Text("Cross-validating the cut-off"), fold / folds)
        caught, false_alarms = _held_out_counts(TrainingFold(sweep, *held_out), goal, binary_costs)
        tp, fp = tp + caught, fp + false_alarms
    missed, clear = sweep.positives - tp, sweep.negatives - fp
    cost = (
        tp * binary_costs.hit + missed * binary_costs.miss + fp * binary_costs.false_alarm + clear * binary_costs.clear
    )
    apparent = float(cost_at(sweep, binary_costs, step))
    return CrossValidatedCutoff(goal, folds, apparent, cost, tp / sweep.positives, clear / sweep.negatives)


def _held_out_counts(fold: TrainingFold, goal: Goal, binary_costs: BinaryCosts) -> tuple[int, int]:
    """The fold's true and false positives at the cut-off that is best without it."""
    whole, steps = fold.whole, fold.candidate_steps(goal, binary_costs)
    tp, fp = fold.counts(steps)
    if goal.kind == "flag_at_most":
        goal = goal.but(target=goal.target * (tp[-1] + fp[-1]) / (whole.positives + whole.negatives))
    best = best_step(Sweep(np.empty(len(steps) - 1), tp, fp), goal, binary_costs) or 0
    return int(whole.tp[steps[best]] - tp[best]), int(whole.fp[steps[best]] - fp[best])
