"""Intervals for a model that Gabarito cross-validated and then refitted to all the rows.

That final model, which the user gets, is the "delivered" one. Cross-validation tests the folds' models instead. Their
answers are correlated through the training rows that they share, and the delivered model may answer differently: a tree
with one more leaf can flag a fifth more of the cases. The intervals are widened for both reasons. docs/conclusions.md
has the measured coverage.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from engine.base.array_types import Floats
from engine.base.progress import Checkpoint, unwatched
from engine.base.remembered import remembered
from engine.base.text import Joined, Text
from engine.evaluation import statistic as kinds
from engine.evaluation.counts.confusion_matrix import ConfusionMatrix, OneVsRest
from engine.evaluation.counts.model_counts import ModelCounts
from engine.evaluation.counts.ranking import Ranking
from engine.evaluation.counts.rows import JointCounts, Rows
from engine.evaluation.statistic import AsymptoticFit, Estimate, Interval, Statistic
from engine.evaluation.uncertainty.clustered import SubjectUncertainty
from engine.evaluation.uncertainty.independent import Method, Uncertainty

# Every variance is multiplied by this. It is not derived: it was chosen by simulating coverage on trees.
REFIT_EFFECT = 2
# The statistics that are computed from the predicted classes, and not from a score.
_OF_ANSWERS = (
    kinds.Proportion,
    kinds.RatioOfProportions,
    kinds.OfMatrix,
    kinds.OfGrades,
    kinds.ShareOfGrades,
    kinds.FScore,
    kinds.MeanCost,
    kinds.TotalCost,
)


class RefittedUncertainty(Uncertainty):
    """Widens the usual intervals in two ways.

    Every variance is multiplied by `REFIT_EFFECT`. A statistic of the confusion matrix then gets a second interval,
    from the matrix adjusted to the delivered model (`_as_delivered`), and the result spans both.
    """

    refit_effect = REFIT_EFFECT

    @cached_property
    def methods(self) -> Mapping[type[Statistic], Method]:
        return {
            kind: replace(method, name=Text("{method}, widened for the final model", method=method.name))
            for kind, method in super().methods.items()
        }

    def methods_on_intervals(self, one_vs_rest: OneVsRest, for_metrics: Text) -> Text:
        widened = Text(
            "Since the final model was fitted again to all the cases, every variance was doubled, and the intervals "
            "of its answers were extended to hold for the share of cases to which it gives each answer."
        )
        return Joined(super().methods_on_intervals(one_vs_rest, for_metrics), widened)

    def estimate(self, statistic: Statistic, one_vs_rest: OneVsRest) -> Estimate:
        estimate = super().estimate(statistic, one_vs_rest)
        if estimate.interval is None or one_vs_rest.matrix.delivered is None or type(statistic) not in _OF_ANSWERS:
            return estimate
        if (delivered := _as_delivered(one_vs_rest.matrix)) is None:
            return estimate
        counted = replace(one_vs_rest, matrix=one_vs_rest.matrix.as_sampled)
        alike = _AtEffect(self, self.design_effect(statistic, counted))
        other = alike.estimate(statistic, replace(one_vs_rest, matrix=delivered)).interval
        return replace(estimate, interval=_spanning(estimate.interval, other) if other else None)

    def design_effect(self, statistic: Statistic, one_vs_rest: OneVsRest) -> float | None:
        effect = super().design_effect(statistic, one_vs_rest)
        return effect and REFIT_EFFECT * effect

    def independent_cases(self, share: kinds.Proportion, one_vs_rest: OneVsRest) -> float:
        return super().independent_cases(share, one_vs_rest) / REFIT_EFFECT

    def fit_covariance(self, fit: AsymptoticFit) -> Floats | None:
        covariance = super().fit_covariance(fit)
        return None if covariance is None else REFIT_EFFECT * covariance

    def auc_variance(self, ranking: Ranking) -> float | None:
        variance = super().auc_variance(ranking)
        return variance and REFIT_EFFECT * variance

    def mean_auc_variance(self, model: ModelCounts, checkpoint: Checkpoint = unwatched) -> float | None:
        variance = super().mean_auc_variance(model, checkpoint)
        return variance and REFIT_EFFECT * variance

    def auc_covariances(self, rankings: Sequence[Ranking], checkpoint: Checkpoint) -> Floats:
        return REFIT_EFFECT * super().auc_covariances(rankings, checkpoint)

    def discordance_effect(self, rows: Rows, differences: Callable[[], Floats]) -> float:
        return REFIT_EFFECT * super().discordance_effect(rows, differences)

    def mean_cost_difference(
        self, joint: JointCounts, costs: Floats, possible: Floats, shares: Floats | None
    ) -> Interval:
        low, high = super().mean_cost_difference(joint, costs, possible, shares)
        further = (math.sqrt(REFIT_EFFECT) - 1) * (high - low) / 2
        return low - further, high + further


class RefittedSubjectUncertainty(RefittedUncertainty, SubjectUncertainty):
    """The same, for cases that come in subjects."""


class TrainedHereUncertainty(Uncertainty):
    """Figures on a model's training rows say nothing of new ones, so no interval holds."""

    refit_effect = None

    @cached_property
    def methods(self) -> Mapping[type[Statistic], Method]:
        return {}

    def methods_on_intervals(self, one_vs_rest: OneVsRest, for_metrics: Text) -> Text:
        return Text("No intervals are given, since the model was scored on its own training cases.")


class _AtEffect(Uncertainty):
    """The usual methods with a given design effect, for a matrix that has no rows to tell it from."""

    def __init__(self, like: Uncertainty, effect: float | None) -> None:
        super().__init__("exact" if like.exact else "wilson")
        self._effect = effect

    def design_effect(self, statistic: Statistic, one_vs_rest: OneVsRest) -> float | None:
        return self._effect


@remembered
def _as_delivered(matrix: ConfusionMatrix) -> ConfusionMatrix | None:
    """Return the cross-validated matrix, adjusted to give each answer as often as the delivered model does.

    That model was trained on these rows, so its accuracy on them is not used, only how often it gives each answer. For
    each two answers, the net number of cases that it switches is moved from one column to the other. They are split
    among the true classes like the cases on which it and the folds disagree. None means that nothing changes.
    """
    assert matrix.rows and matrix.decided and matrix.delivered
    size = len(matrix.names)
    joint = matrix.rows.joint_counts(matrix.decided(), matrix.delivered(), size)
    flows = np.zeros((size, size))
    np.add.at(flows, (joint.first, joint.second), joint.cases)
    net = (flows - flows.T)[joint.first, joint.second]
    moved = joint.cases * net / (flows + flows.T)[joint.first, joint.second]
    moved = np.rint(moved).astype(np.int64)
    counts = matrix.counts.copy()
    np.add.at(counts, (joint.truth, joint.first), -moved)
    np.add.at(counts, (joint.truth, joint.second), moved)
    # Where a cell gave more cases than it had, its class's largest cell makes up for them.
    counts[np.arange(size), counts.argmax(axis=1)] += np.minimum(counts, 0).sum(axis=1)
    counts = np.maximum(counts, 0)
    if np.array_equal(counts, matrix.counts):
        return None
    costs = matrix.costs
    if matrix.shares is not None:
        mean_amounts = matrix.amounts.sum(axis=1) / np.maximum(matrix.true_totals, 1)
        costs = costs + matrix.shares * mean_amounts[:, None]
    return ConfusionMatrix(
        matrix.names, counts, costs, two_way=matrix.two_way, weights=matrix.weights, grading=matrix.grading
    )


def _spanning(first: Interval, second: Interval) -> Interval:
    return min(first[0], second[0]), max(first[1], second[1])
