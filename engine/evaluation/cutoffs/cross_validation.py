"""What a tuned cut-off is worth on cases that had no say in choosing it."""

from dataclasses import dataclass

import numpy as np

from engine.base.progress import Checkpoint, unwatched
from engine.base.text import Text
from engine.evaluation.costs.cost_matrix import BinaryCosts
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.cutoffs.cheapest import cost_at
from engine.evaluation.cutoffs.goals import best_step, goal_for_part
from engine.evaluation.cutoffs.held_out import held_out_folds
from engine.evaluation.cutoffs.training_fold import StepSearch, TrainingFold
from engine.settings import Goal


@dataclass(frozen=True)
class CrossValidatedCutoff:
    """The figures of every fold's cut-off on the cases that it held out, pooled."""

    goal: Goal
    folds: int
    apparent_cost: float  # of the cut-off chosen on all the cases, on those same cases
    cost: float
    sensitivity: float
    specificity: float


def cross_validated_cutoff(
    sweep: Sweep, goal: Goal, binary_costs: BinaryCosts, checkpoint: Checkpoint = unwatched
) -> CrossValidatedCutoff | None:
    """Choose the cut-off without each stratified fold, and count its answers on that fold.

    Return None where the goal is out of reach, or a class is too small for two folds.
    """
    folds = held_out_folds(sweep, with_amounts=bool(binary_costs.shares))
    if not folds or (step := best_step(sweep, goal, binary_costs)) is None:
        return None
    search = StepSearch(sweep, goal, binary_costs)
    tp = fp = 0
    cost = 0.0
    for done, (positives, negatives) in enumerate(folds):
        checkpoint(Text("Cross-validating the cut-off"), done / len(folds))
        fold = TrainingFold(sweep, positives, negatives)
        tested = fold.held_out(np.array([0, _chosen_step(fold, search), sweep.last_step]))
        tp += int(tested.tp[1])
        fp += int(tested.fp[1])
        cost += float(cost_at(tested, binary_costs, 1))
    return CrossValidatedCutoff(
        goal=goal,
        folds=len(folds),
        apparent_cost=float(cost_at(sweep, binary_costs, step)),
        cost=cost,
        sensitivity=tp / sweep.positives,
        specificity=(sweep.negatives - fp) / sweep.negatives,
    )


def _chosen_step(fold: TrainingFold, search: StepSearch) -> int:
    """Return the step of the whole sweep that is best without the fold's cases."""
    whole = fold.whole
    steps = search.candidates(fold)
    training = fold.training(steps)
    goal = goal_for_part(search.goal, training.positives + training.negatives, whole.positives + whole.negatives)
    return int(steps[best_step(training, goal, search.binary_costs) or 0])
