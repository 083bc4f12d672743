"""The intervals and tests for cases that come in subjects. The subject is the independent unit."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from engine.base.array_types import Floats
from engine.base.progress import Checkpoint, unwatched
from engine.base.text import Joined, Text
from engine.evaluation import statistic as kinds
from engine.evaluation.counts.confusion_matrix import ConfusionMatrix, OneVsRest
from engine.evaluation.counts.model_counts import ModelCounts
from engine.evaluation.counts.ranking import Ranking, cover_every_class
from engine.evaluation.counts.rows import JointCounts, Rows
from engine.evaluation.curves.calibration import CalibrationBin
from engine.evaluation.statistic import Fit, Interval, Statistic
from engine.evaluation.uncertainty import design_effects as effects
from engine.evaluation.uncertainty import obuchowski
from engine.evaluation.uncertainty.cost_intervals import mean_difference_interval
from engine.evaluation.uncertainty.independent import Method, Uncertainty
from engine.evaluation.uncertainty.remembered import remembered
from engine.evaluation.uncertainty.significance import fisher_p, mcnemar_p
from engine.evaluation.uncertainty.subject_sums import by_subject, products, subject_tallies

_EFFECTS: Mapping[type[Statistic], Callable[[Any, OneVsRest], float | None]] = {
    kinds.Proportion: effects.of_proportion,
    kinds.RatioOfProportions: effects.of_ratio,
    kinds.OfMatrix: lambda statistic, t: effects.of_margins(statistic.measure, t.matrix),
    kinds.FScore: lambda _, t: effects.of_f_score(t),
    kinds.MeanCost: lambda _, t: effects.of_cost(t.matrix),
    kinds.TotalCost: lambda _, t: effects.of_cost(t.matrix),
}
_BY_PLACEMENTS = (kinds.Auc, kinds.Gini, kinds.MeanAuc)
_BY_INFLUENCES = (kinds.Coefficient, kinds.OnLogScale)


class SubjectUncertainty(Uncertainty):
    auc_p_title = Text("p (Obuchowski)")
    accuracy_p_title = Text("p (McNemar, by subject)")
    on_auc = Text(
        "The area under the ROC curve counts ties as half, and its interval uses Obuchowski's variance for "
        "clustered data."
    )
    on_paired_accuracy = Text(
        "Models were compared on the same cases with the two-sided McNemar test, on the discordant counts divided "
        "by their design effect."
    )
    on_paired_auc = Text("Areas under the curve were compared with Obuchowski's paired test for clustered data.")
    on_groups = Text(
        "Each group was compared with the others by Fisher's test on the counts divided by their design effect "
        "(and, given scores, by a z-test on the logit of the AUC), with Holm's adjustment, at the 1% level."
    )

    @cached_property
    def methods(self) -> Mapping[type[Statistic], Method]:
        """Any other kind goes without an interval, rather than with one that takes the rows as independent."""
        usual, own = super().methods, (*_EFFECTS, *_BY_INFLUENCES)
        by_subject = {
            kind: Method(Text("{method}, by subject", method=usual[kind].name), usual[kind].interval) for kind in own
        }
        return by_subject | {kind: Method(Text("Obuchowski's method"), usual[kind].interval) for kind in _BY_PLACEMENTS}

    def on_intervals(self, t: OneVsRest) -> Text:
        by_subject = Text(
            "The subject was the independent unit. Each statistic's counts were first divided by its design effect, "
            "from a cluster-robust (linearised) variance with Korn and Graubard's allowance for few subjects."
        )
        of_probabilities = Text("Regression estimates and the Brier score used cluster-robust variances.")
        has_probabilities = t.model and t.model.gives_probabilities
        return Joined(super().on_intervals(t), by_subject, of_probabilities if has_probabilities else None)

    def design_effect(self, statistic: Statistic, t: OneVsRest) -> float | None:
        rows = t.matrix.source
        if rows is None or rows.subjects is None:
            return None
        known, key = _known_effects(t.matrix), (statistic, t.positive)
        if key not in known:
            known[key] = _EFFECTS[type(statistic)](statistic, t)
        return known[key]

    def independent_cases(self, share: kinds.Proportion, t: OneVsRest) -> float:
        return effects.subjects_among(t, share.counts(effects.WEIGHTS)[1], share.counts(t)[1]) + 1e-9

    def covariance_of_sums(self, rows: Rows, influences: Floats) -> Floats | None:
        extra = effects.rarest_allowance(rows)
        return None if extra is None else extra * products(np.array([by_subject(rows, own) for own in influences]))

    def fit_covariance(self, fit: Fit) -> Floats | None:
        return _fit_covariance(fit, self)

    def observed_interval(self, ranking: Ranking, calibration_bin: CalibrationBin) -> Interval:
        rows = ranking.sweep.rows
        assert rows
        inside = slice(*rows.ends[list(calibration_bin.steps)])
        counts, subjects = (None if values is None else values[inside] for values in (rows.counts, rows.subjects))
        observed = calibration_bin.observed
        own = Rows(rows.positive[inside].astype(np.int8), counts, subjects)
        if (effect := effects.of_mean(own, own.truth.astype(np.float64), max(observed, 1 - observed))) is None:
            return 0.0, 1.0
        return self.proportion_interval(calibration_bin.positives / effect, calibration_bin.cases / effect)

    def auc_variance(self, ranking: Ranking) -> float | None:
        return obuchowski.auc_variance(ranking)

    def mean_auc_variance(self, model: ModelCounts, checkpoint: Checkpoint = unwatched) -> float | None:
        return _mean_auc_variance(model, checkpoint)

    def auc_covariances(self, rankings: Sequence[Ranking], checkpoint: Checkpoint) -> Floats:
        covariances = obuchowski.auc_covariances(rankings)
        assert covariances is not None
        return covariances

    def paired_accuracy_p(self, joint: JointCounts) -> float:
        rows, (first, second) = joint.source, joint.decided
        effect = effects.of_discordance(rows, 1.0 * (first == rows.truth) - (second == rows.truth))
        only_first, only_second = joint.only_one_right
        return mcnemar_p(only_first / effect, only_second / effect)

    def mean_cost_difference(
        self, joint: JointCounts, costs: Floats, possible: Floats, shares: Floats | None
    ) -> Interval:
        effect = effects.of_mean(joint.source, joint.row_differences(costs, shares), float(np.abs(possible).max()))
        if effect is None:  # one subject shows nothing of the others
            return float(possible.min()), float(possible.max())
        return mean_difference_interval(joint, costs, shares, possible, effect)

    def group_p(self, share: kinds.Proportion, group: OneVsRest, everyone: OneVsRest) -> float:
        tallies = _everyones_tallies(everyone)
        effect = effects.of_contrast(share, subject_tallies(group, tallies.shape[1]), tallies)
        if effect is None:
            return 1.0
        (part, whole), (parts, wholes) = share.counts(group), share.counts(everyone)
        a, b, c, d = (round(n / effect) for n in (part, whole - part, parts - part, wholes - whole - parts + part))
        return fisher_p(a, a + b, a + c, a + b + c + d) if a + b and c + d else 1.0


@remembered
def _known_effects(matrix: ConfusionMatrix) -> dict[tuple[Statistic, int | None], float | None]:
    return {}


@remembered
def _everyones_tallies(everyone: OneVsRest) -> Floats:
    return subject_tallies(everyone)


@remembered
def _fit_covariance(fit: Fit, uncertainty: Uncertainty) -> Floats | None:
    """Never less, on the whole, than were the cases independent: few subjects make the robust one too small."""
    robust = uncertainty.covariance_of_sums(fit.source, fit.influence())
    if robust is None or not np.trace(robust):
        return robust
    return np.asarray(robust * max(1.0, np.trace(fit.covariance) / np.trace(robust)))


@remembered
def _mean_auc_variance(model: ModelCounts, checkpoint: Checkpoint) -> float | None:
    rankings = [ranking for ranking in model.class_rankings.values() if ranking.pairs]
    if not rankings or not cover_every_class(rankings) or None in map(obuchowski.auc_variance, rankings):
        return None
    total: Floats | float = 0.0
    for done, ranking in enumerate(rankings):
        checkpoint(Text("Counting"), done / len(rankings))
        total += sum(obuchowski.influences(ranking)) / len(rankings)
    extra = effects.rarest_allowance(rankings[0].source)
    return extra and extra * float(np.sum(np.square(total)))
