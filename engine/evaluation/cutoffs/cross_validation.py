"""What a tuned cut-off is worth on cases that had no say in choosing it."""

from dataclasses import dataclass

import numpy as np

from engine.evaluation.costs.cost_matrix import BinaryCosts
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.cutoffs.cheapest import cost_at
from engine.evaluation.cutoffs.goals import best_step
from engine.evaluation.cutoffs.held_out import held_out_folds
from engine.evaluation.cutoffs.training_fold import StepSearch, TrainingFold
from engine.progress import Checkpoint, unwatched
from engine.settings import Goal
from engine.text import Text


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
    folds = held_out_folds(sweep, with_amounts=bool(binary_costs.shares))
    if not folds or (step := best_step(sweep, goal, binary_costs)) is None:
        return None
    tp, fp, cost, search = 0, 0, 0.0, StepSearch(sweep, goal, binary_costs)
    for done, held_out in enumerate(folds):
        checkpoint(Text("Cross-validating the cut-off"), done / len(folds))
        fold = TrainingFold(sweep, *held_out)
        tested = fold.held_out(np.array([0, _chosen_step(fold, search), sweep.last_step]))
        tp, fp, cost = tp + int(tested.tp[1]), fp + int(tested.fp[1]), cost + float(cost_at(tested, binary_costs, 1))
    apparent, clear = float(cost_at(sweep, binary_costs, step)), sweep.negatives - fp
    return CrossValidatedCutoff(goal, len(folds), apparent, cost, tp / sweep.positives, clear / sweep.negatives)


def _chosen_step(fold: TrainingFold, search: StepSearch) -> int:
    """The one that is best without the fold."""
    whole, goal, steps = fold.whole, search.goal, search.candidates(fold)
    training = fold.training(steps)
    if goal.kind == "flag_at_most":
        cases = training.positives + training.negatives
        goal = goal.but(target=goal.target * cases / (whole.positives + whole.negatives))
    return int(steps[best_step(training, goal, search.binary_costs) or 0])
