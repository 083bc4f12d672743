"""Cross-validated figures for a cut-off that was tuned on the rows being judged.

A tuned cut-off's figures on its own rows are optimistic. To estimate what it would do on new rows, its *goal*, such as
"cheapest", chooses a cut-off on all the folds but one, that fold is counted at it, and the folds' counts are pooled.

A `Sweep` holds the true and false positives at every cut-off, and a *step* is an index into it. Pooled counts are
stored as a small sweep whose step 1 is the decision. A *kept* cut-off is one that a goal chose earlier, and that is now
a fixed number. A *fitted* model was trained by this program, and a *combined* one joins two tests, its `parents`.
"""

from dataclasses import replace

import numpy as np

from engine.base.progress import Checkpoint, unwatched
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.cutoffs.cheapest import cost_at
from engine.evaluation.cutoffs.combined_tests import cross_validated_matrix
from engine.evaluation.cutoffs.cross_validation import CrossValidatedCutoff, cross_validated_cutoff
from engine.evaluation.cutoffs.goals import best_step
from engine.evaluation.metrics import METRICS
from engine.evaluation.model_result import ModelResult
from engine.evaluation.statistic import Estimate
from engine.evaluation.uncertainty.independent import Uncertainty
from engine.settings import Decision, Goal


def tuned_goal(model_result: ModelResult) -> Goal | None:
    """Return the goal that chooses the cut-off in force on these rows, or None if it is not so chosen.

    A kept cut-off counts while its goal would still choose it. Once the rows have moved on, cross-validating the goal
    would describe another cut-off, and hide that this one has got worse.
    """
    rule = model_result.rule
    sweep = model_result.cutoff_sweep
    if sweep and rule.is_tuned and rule.kept_from and not model_result.model.is_fitted:
        is_still_best = best_step(sweep, rule.kept_from, model_result.binary_costs) == model_result.step
        return rule.kept_from if is_still_best else None
    return rule.goal


def validated_goal(
    model_result: ModelResult, goal: Goal, checkpoint: Checkpoint = unwatched
) -> CrossValidatedCutoff | None:
    """Return what a goal's cut-off does on rows that had no say in it, or None if it cannot be told.

    A fitted model's scores come from several models, so its own folds serve, and each chooses on its training rows.
    """
    sweep = model_result.cutoff_sweep
    costs = model_result.binary_costs
    fitting = model_result.model.fitting
    if sweep is None or fitting is None:
        return cross_validated_cutoff(sweep, goal, costs, checkpoint) if sweep else None
    if not model_result.offers_other_goals:
        return None
    tested = model_result.deciding(Decision("goal", goal=goal))
    step = best_step(sweep, goal, costs)
    if fitting.is_trained_here or tested.rule.learnt is None or step is None or not sweep.has_both_classes:
        return None
    # From each true class's row of the matrix, the cases flagged at three steps: none, those predicted positive, all.
    tp, fp = (np.array([0, *answered[:2].cumsum()]) for answered in tested.matrix.counts[:2])
    pooled = Sweep(np.arange(2.0), tp, fp, weights=sweep.weights)
    folds = tested.rule.learnt.by_fold.shape[1]
    return CrossValidatedCutoff(goal, folds, float(cost_at(sweep, costs, step)), tested.matrix.total_cost, pooled)


def held_out(model_result: ModelResult, checkpoint: Checkpoint = unwatched) -> ModelResult | None:
    """Return the model with the cross-validated counts of its goal, or None if no goal can be cross-validated.

    No row's answer is known, so only the values of its metrics may be read.
    """
    if model_result.is_combined:
        return _held_out_combination(model_result, checkpoint)
    sweep = model_result.cutoff_sweep
    goal = tuned_goal(model_result)
    if sweep is None or goal is None:
        return None
    validated = cross_validated_cutoff(sweep, goal, model_result.binary_costs, checkpoint)
    if validated is None:
        return None
    counts = np.zeros_like(model_result.matrix.counts)
    counts[:2, :2] = validated.pooled.counts(1)
    matrix = replace(model_result.matrix, counts=counts, decided=None, cut=(validated.pooled, 1))
    return replace(model_result, matrix=matrix, uncertainty=Uncertainty())


def _held_out_combination(combined: ModelResult, checkpoint: Checkpoint) -> ModelResult | None:
    """Return two combined tests with their cross-validated counts.

    It is None if neither cut-off was tuned, or if one was tuned with no goal that the folds could repeat, as by hand.
    """
    goals = [tuned_goal(parent) for parent in combined.parents]
    tuned = [goal for parent, goal in zip(combined.parents, goals, strict=True) if parent.rule.is_tuned]
    if not tuned or not all(tuned):
        return None
    matrix = cross_validated_matrix(combined, goals=goals, checkpoint=checkpoint)
    return replace(combined, matrix=matrix, uncertainty=Uncertainty()) if matrix else None


def held_out_estimate(model_result: ModelResult, key: str) -> Estimate | None:
    """Return a metric's cross-validated value, or None if there is none.

    It has no interval: the folds' cut-offs differ from the one in force, so a binomial one misses too often.
    """
    validated = held_out(model_result)
    return METRICS[key].statistic.point(validated.one_vs_rest) if validated else None
