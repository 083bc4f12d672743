"""Intervals and tests for clustered data, where one subject, such as a patient, may have several cases.

Treating such cases as independent would make the intervals too narrow, so here the subject is the independent unit.
`SubjectUncertainty` keeps the formulas of `Uncertainty`, and overrides the variances that go into them:

- A statistic of the confusion matrix has its counts divided by a *design effect*, which is its variance over the one
  with independent cases (`_EFFECTS`).
- An AUC takes Obuchowski's variance (`_BY_PLACEMENTS`).
- A fitted estimate takes the sandwich variance, from each case's *influence*: its first-order contribution to the
  estimate's error (`_BY_INFLUENCES`).

*Tallies* are counts such as TP and FN, with one column a subject. None means too few subjects to tell a variance.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from engine.base.array_types import Floats
from engine.base.progress import Checkpoint, unwatched
from engine.base.remembered import remembered
from engine.base.text import Joined, Text
from engine.evaluation import statistic as kinds
from engine.evaluation.calibration.bins import CalibrationBin
from engine.evaluation.counts.confusion_matrix import ConfusionMatrix, OneVsRest
from engine.evaluation.counts.model_counts import ModelCounts
from engine.evaluation.counts.ranking import Ranking, cover_every_class
from engine.evaluation.counts.rows import JointCounts, Rows
from engine.evaluation.statistic import AsymptoticFit, Interval, Statistic
from engine.evaluation.uncertainty import design_effects as effects
from engine.evaluation.uncertainty import obuchowski
from engine.evaluation.uncertainty.cost_intervals import mean_difference_interval
from engine.evaluation.uncertainty.independent import Method, Uncertainty
from engine.evaluation.uncertainty.significance import fisher_p
from engine.evaluation.uncertainty.subject_sums import cross_products, effective_class_sizes, subject_tallies

_EFFECTS: Mapping[type[Statistic], Callable[[Any, OneVsRest], float | None]] = {
    kinds.Proportion: effects.proportion_design_effect,
    kinds.RatioOfProportions: effects.ratio_design_effect,
    kinds.OfMatrix: lambda statistic, t: effects.margins_design_effect(statistic.measure, t.matrix),
    kinds.OfGrades: lambda statistic, t: effects.grades_design_effect(statistic.measure, t.matrix),
    kinds.ShareOfGrades: lambda statistic, t: effects.grades_design_effect(statistic.measure, t.matrix),
    kinds.FScore: lambda _, t: effects.f1_design_effect(t),
    kinds.MeanCost: lambda _, t: effects.cost_design_effect(t.matrix),
    kinds.TotalCost: lambda _, t: effects.cost_design_effect(t.matrix),
}
_BY_PLACEMENTS = (kinds.Auc, kinds.Gini, kinds.MeanAuc)
_BY_INFLUENCES = (kinds.Coefficient, kinds.OnLogScale)


class SubjectUncertainty(Uncertainty):
    """The usual methods, on counts divided by a design effect or with a cluster-robust variance."""

    auc_p_title = Text("p (Obuchowski)")
    accuracy_p_title = Text("p (McNemar, by subject)")
    methods_on_auc = Text(
        "The area under the ROC curve counts ties as half, and its interval uses Obuchowski's variance for "
        "clustered data or, where very few subjects are ranked out of order or have a class, Newcombe's score method."
    )
    methods_on_paired_accuracy = Text(
        "Models were compared on the same cases with the two-sided McNemar test, on the discordant counts divided "
        "by their design effect."
    )
    methods_on_paired_auc = Text(
        "Areas under the curve were compared with Obuchowski's paired test for clustered data."
    )
    methods_on_groups = Text(
        "Each group was compared with the others by Fisher's test on the counts divided by their design effect "
        "(and, given scores, by a z-test on the logit of the AUC), with Holm's adjustment, at the 1% level."
    )

    @cached_property
    def methods(self) -> Mapping[type[Statistic], Method]:
        """The method of each kind of statistic that allows for subjects. Any other kind gets no interval."""
        usual = super().methods
        methods = {}
        for kind in (*_EFFECTS, *_BY_INFLUENCES, kinds.Ks):
            methods[kind] = Method(Text("{method}, by subject", method=usual[kind].name), usual[kind].interval)
        for kind in _BY_PLACEMENTS:
            methods[kind] = Method(Text("Obuchowski's method"), usual[kind].interval)
        return methods

    def methods_on_intervals(self, one_vs_rest: OneVsRest, for_metrics: Text) -> Text:
        by_subject = Text(
            "The subject was the independent unit. Each statistic's counts were first divided by its design effect, "
            "from a cluster-robust (linearised) variance with Korn and Graubard's allowance for few subjects."
        )
        of_probabilities = Text("Regression estimates and the Brier score used cluster-robust variances.")
        has_probabilities = one_vs_rest.model and one_vs_rest.model.gives_probabilities
        return Joined(
            super().methods_on_intervals(one_vs_rest, for_metrics),
            by_subject,
            of_probabilities if has_probabilities else None,
        )

    def design_effect(self, statistic: Statistic, one_vs_rest: OneVsRest) -> float | None:
        return _design_effect(one_vs_rest.matrix.as_sampled, statistic, one_vs_rest.positive)

    def independent_cases(self, share: kinds.Proportion, one_vs_rest: OneVsRest) -> float:
        return effects.effective_subjects(share, one_vs_rest) + 1e-9  # so that rounding never drops it below a limit

    def independent_sides(self, ranking: Ranking) -> tuple[float, float]:
        _, subjects = effective_class_sizes(ranking.rows)
        positives = float(subjects[ranking.positive])
        return positives, float(subjects.sum()) - positives

    def covariance_of_sums(self, rows: Rows, influences: Floats) -> Floats | None:
        return _robust_covariance(rows, influences)

    def fit_covariance(self, fit: AsymptoticFit) -> Floats | None:
        return super().fit_covariance(fit) if fit.rows.design.weights else _fit_covariance(fit)

    def observed_interval(self, ranking: Ranking, calibration_bin: CalibrationBin) -> Interval:
        """Return the interval of the share of positives in a calibration bin, by that bin's own design effect."""
        rows = ranking.sweep.rows
        assert rows
        inside = slice(*rows.ends[list(calibration_bin.steps)])
        outcomes = rows.positive[inside].astype(np.float64)
        largest = max(calibration_bin.observed, 1 - calibration_bin.observed)
        effect = effects.mean_design_effect(rows.design.take(inside), outcomes, largest)
        if effect is None:
            return 0.0, 1.0
        return self.proportion_interval(calibration_bin.positives / effect, calibration_bin.cases / effect)

    def auc_variance(self, ranking: Ranking) -> float | None:
        return obuchowski.auc_variance(ranking)

    def mean_auc_variance(self, model: ModelCounts, checkpoint: Checkpoint = unwatched) -> float | None:
        return _mean_auc_variance(model, checkpoint=checkpoint)

    def auc_covariances(self, rankings: Sequence[Ranking], checkpoint: Checkpoint) -> Floats:
        covariances = obuchowski.auc_covariances(rankings)
        assert covariances is not None
        return covariances

    def discordance_effect(self, rows: Rows, differences: Callable[[], Floats]) -> float:
        return effects.mcnemar_design_effect(rows.design, differences())

    def mean_cost_difference(
        self, joint: JointCounts, costs: Floats, possible: Floats, shares: Floats | None
    ) -> Interval:
        differences = joint.row_differences(costs, shares)
        effect = effects.mean_design_effect(joint.rows.design, differences, float(np.abs(possible).max()))
        if effect is None:  # one subject shows nothing of the others
            return float(possible.min()), float(possible.max())
        return mean_difference_interval(joint, costs, shares, possible, effect)

    def group_p(self, share: kinds.Proportion, group: OneVsRest, everyone: OneVsRest) -> float:
        """Test a group's proportion against the other cases' by Fisher's test, on counts over their design effect."""
        tallies = _everyones_tallies(everyone)
        effect = effects.contrast_design_effect(share, subject_tallies(group, tallies.shape[1]), tallies)
        if effect is None:
            return 1.0
        part, whole = share.counts(group)
        parts, wholes = share.counts(everyone)
        two_by_two = (part, whole - part, parts - part, wholes - whole - parts + part)
        a, b, c, d = (round(cases / effect) for cases in two_by_two)
        return fisher_p(a, a + b, a + c, a + b + c + d) if a + b and c + d else 1.0


@remembered
def _design_effect(matrix: ConfusionMatrix, statistic: Statistic, positive: int | None) -> float | None:
    if matrix.rows is None or not matrix.rows.design.has_subjects:
        return None
    return _EFFECTS[type(statistic)](statistic, OneVsRest(matrix, positive))


def _robust_covariance(rows: Rows, influences: Floats) -> Floats | None:
    """Return the cluster-robust covariance of sums of influences, or None with under two subjects of a class.

    It is Σ u uᵀ over the subjects, where u is a subject's sum of the influences, times a small-sample correction.
    This is the sandwich estimator of Liang and Zeger, Biometrika 73 (1986).
    """
    correction = effects.rarest_class_correction(rows)
    if correction is None:
        return None
    by_subject = np.array([rows.design.subject_sums(influence) for influence in influences])
    return correction * cross_products(by_subject)


@remembered
def _everyones_tallies(everyone: OneVsRest) -> Floats:
    return subject_tallies(everyone)


@remembered
def _fit_covariance(fit: AsymptoticFit) -> Floats | None:
    """Return a fit's cluster-robust covariance, or None with under two subjects of a class.

    Few subjects make it too small, so it is scaled up to at least the trace that independent cases would give.
    """
    robust = _robust_covariance(fit.rows, fit.influence())
    if robust is None or not np.trace(robust):
        return robust
    return np.asarray(robust * max(1.0, np.trace(fit.covariance) / np.trace(robust)))


@remembered
def _mean_auc_variance(model: ModelCounts, *, checkpoint: Checkpoint) -> float | None:
    """Return the cluster-robust variance of the mean AUC: Σ (a subject's mean influence on the AUCs)², corrected.

    It is None unless every class that occurs has a score and at least two subjects.
    """
    rankings = [ranking for ranking in model.class_rankings.values() if ranking.pairs]
    if not rankings or not cover_every_class(rankings) or None in map(obuchowski.auc_variance, rankings):
        return None
    total: Floats | float = 0.0
    for done, ranking in enumerate(rankings):
        checkpoint(Text("Counting"), done / len(rankings))
        total += sum(obuchowski.subject_influences(ranking)) / len(rankings)
    correction = effects.rarest_class_correction(rankings[0].rows)
    return None if correction is None else correction * float(np.sum(np.square(total)))
