"""Cross-validation of a cut-off that was chosen for a goal, to estimate its figures on new cases.

Only the choice of cut-off is repeated in each fold. The scores stay as they are.

A *goal* is a rule such as "the cheapest" or "sensitivity of at least 90%". A cut-off looks too good on the cases that
chose it, so the user is shown these figures too. A `Sweep` holds the running counts `tp` and `fp` at each *step*, or
possible cut-off. Each fold's held-out cases are counted at three steps: predicting no one positive, the cut-off that
the other folds chose, and everyone. Those three-step sweeps are then added up.
"""

from dataclasses import dataclass, replace

import numpy as np

from engine.base.progress import Checkpoint, unwatched
from engine.base.remembered import remembered_up_to
from engine.base.text import Text
from engine.evaluation.costs.cost_matrix import BinaryCosts
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.cutoffs.cheapest import cost_at
from engine.evaluation.cutoffs.goals import VOLUME_GOALS, best_step, goal_for_part
from engine.evaluation.cutoffs.held_out import held_out_folds
from engine.evaluation.cutoffs.same_volume import at_same_volume
from engine.evaluation.cutoffs.training_fold import StepSearch, TrainingFold
from engine.settings import Goal

_MOST_KEPT = 8  # for each score: its goal, the cheapest and both ends of a grey zone, under two sets of costs


@dataclass(frozen=True)
class CrossValidatedCutoff:
    """The figures of every fold's cut-off on the cases that it held out, pooled."""

    goal: Goal
    folds: int
    apparent_cost: float  # of the cut-off chosen on all the cases, on those same cases
    cost: float
    pooled: Sweep  # its step 1 counts the held-out answers, between flagging no one and everyone

    @property
    def sensitivity(self) -> float:
        return int(self.pooled.tp[1]) / self.pooled.positives

    @property
    def specificity(self) -> float:
        return (self.pooled.negatives - int(self.pooled.fp[1])) / self.pooled.negatives


def cross_validated_cutoff(
    sweep: Sweep, goal: Goal, binary_costs: BinaryCosts, checkpoint: Checkpoint = unwatched
) -> CrossValidatedCutoff | None:
    """Choose the cut-off without each stratified fold, and count its answers on that fold.

    A goal that limits how many are flagged gets its figures for as many as its cut-off flags on all the cases.
    Return None where the goal is out of reach, or a class is too small for two folds.
    """
    return _cross_validated(sweep, goal, binary_costs, checkpoint=checkpoint)


@remembered_up_to(_MOST_KEPT)
def _cross_validated(
    sweep: Sweep, goal: Goal, binary_costs: BinaryCosts, *, checkpoint: Checkpoint
) -> CrossValidatedCutoff | None:
    folds = held_out_folds(sweep, with_amounts=bool(binary_costs.shares))
    if not folds or (step := best_step(sweep, goal, binary_costs)) is None:
        return None
    search = StepSearch(sweep, goal, binary_costs)
    tested = []
    for done, (positives, negatives) in enumerate(folds):
        checkpoint(Text("Cross-validating the cut-off"), done / len(folds))
        fold = TrainingFold(sweep, positives, negatives)
        tested.append(fold.held_out(np.array([0, _chosen_step(fold, search), sweep.last_step])))
    pooled = _pooled(tested)
    if goal.kind in VOLUME_GOALS:
        pooled = at_same_volume(pooled, sweep, step)
    return CrossValidatedCutoff(
        goal=goal,
        folds=len(folds),
        apparent_cost=float(cost_at(sweep, binary_costs, step)),
        cost=float(cost_at(pooled, binary_costs, 1)),
        pooled=pooled,
    )


def _pooled(folds: list[Sweep]) -> Sweep:
    """Add up the folds' sweeps, step by step."""
    tp = np.array([fold.tp for fold in folds], np.int64).sum(axis=0)
    fp = np.array([fold.fp for fold in folds], np.int64).sum(axis=0)
    amounts = [fold.amounts for fold in folds if fold.amounts]
    return replace(folds[0], tp=tp, fp=fp, amounts=tuple(np.sum(amounts, axis=0)) if amounts else None)


def _chosen_step(fold: TrainingFold, search: StepSearch) -> int:
    """Return the step of the whole sweep that is best without the fold's cases."""
    whole = fold.whole
    steps = search.candidates(fold)
    training = fold.training(steps)
    goal = goal_for_part(search.goal, training.positives + training.negatives, whole.positives + whole.negatives)
    return int(steps[best_step(training, goal, search.binary_costs) or 0])
