"""What a cut-off that these rows chose is worth on rows that had no say in it."""

from dataclasses import replace

import numpy as np

from engine.base.progress import Checkpoint, unwatched
from engine.evaluation.cutoffs.cross_validation import cross_validated_cutoff
from engine.evaluation.cutoffs.goals import best_step
from engine.evaluation.metrics import METRICS
from engine.evaluation.model_result import ModelResult
from engine.evaluation.statistic import Estimate, Proportion
from engine.evaluation.uncertainty.independent import Uncertainty
from engine.evaluation.uncertainty.reweighted import depends_on_mix
from engine.settings import Goal


def tuned_goal(model_result: ModelResult) -> Goal | None:
    """Return the goal that chooses the cut-off in force on these rows, or None if it is not so chosen.

    A kept cut-off counts while its goal would still choose it. Once the rows have moved on, cross-validating the goal
    would describe another cut-off, and hide that this one has got worse.
    """
    rule = model_result.rule
    sweep = model_result.cutoff_sweep
    if sweep and rule.is_tuned and rule.kept_from:
        is_still_best = best_step(sweep, rule.kept_from, model_result.binary_costs) == model_result.step
        return rule.kept_from if is_still_best else None
    return rule.goal


def held_out(model_result: ModelResult, checkpoint: Checkpoint = unwatched) -> ModelResult | None:
    """Return the model with the cross-validated counts of its goal, or None if no goal can be cross-validated.

    No row's answer is known, so only the values of its metrics may be read. `held_out_estimate` adds an interval.
    """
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


def held_out_estimate(model_result: ModelResult, key: str) -> Estimate | None:
    """Return a metric's cross-validated value, or None if there is none. A proportion as counted has an interval."""
    validated = held_out(model_result)
    if validated is None:
        return None
    statistic = METRICS[key].statistic
    point = statistic.point(validated.one_vs_rest)
    if point.value is None or not isinstance(statistic, Proportion) or depends_on_mix(statistic, validated.one_vs_rest):
        return point
    uncertainty = model_result.uncertainty
    effect = uncertainty.design_effect(statistic, model_result.one_vs_rest)
    if not effect:
        return point
    part, whole = statistic.counts(validated.one_vs_rest)
    interval = uncertainty.proportion_interval(part / effect, whole / effect)
    return replace(point, interval=interval, method=uncertainty.methods[Proportion].name)
