"""The intervals and tests for cases that are independent of each other.

Every metric gets its 95% interval from `Uncertainty.estimate`, which looks up a method by the kind of statistic in
`methods`. The `methods_on_…` texts are the sentences that describe them in a report's Methods section.

`Uncertainty` is also the base class for clustered and cross-validated samples. Counts are divided by a *design effect*,
the factor by which dependence raises a variance, before they go into a formula. It is 1 here.

A `OneVsRest` is a confusion matrix with its positive class and the model's scores, and a `Ranking` orders the cases by
a score. A matrix has `weights` if the user gave a real prevalence, and a statistic that this changes gets its interval
from `reweighted`. *Grades* are ordered classes.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import harmonic_mean
from typing import Any, NamedTuple

import numpy as np

from engine.base.array_types import Floats
from engine.base.progress import Checkpoint, unwatched
from engine.base.remembered import remembered, remembered_up_to
from engine.base.text import Joined, Text
from engine.evaluation import statistic as kinds
from engine.evaluation.calibration.bins import CalibrationBin
from engine.evaluation.counts.confusion_matrix import ConfusionMatrix, OneVsRest
from engine.evaluation.counts.margins import Margins
from engine.evaluation.counts.model_counts import ModelCounts
from engine.evaluation.counts.ranking import Ranking
from engine.evaluation.counts.rows import JointCounts, Rows
from engine.evaluation.curves.ks import ks_step
from engine.evaluation.statistic import AsymptoticFit, Estimate, Interval, Statistic
from engine.evaluation.uncertainty import delong, dirichlet, reweighted
from engine.evaluation.uncertainty.agreement_intervals import agreement_interval
from engine.evaluation.uncertainty.cost_intervals import mean_cost_interval, mean_difference_interval
from engine.evaluation.uncertainty.intervals import Cases, Z, clopper_pearson, risk_ratio_interval, wilson
from engine.evaluation.uncertainty.ranking_intervals import delong_fails, ks_interval, newcombe_interval
from engine.evaluation.uncertainty.significance import fisher_p
from engine.settings.criteria import IntervalMethod


@dataclass(frozen=True)
class Method:
    """A way to get an interval, with the name that the reader sees."""

    name: Text
    interval: Callable[[Any, OneVsRest, float], Interval | None]  # from the statistic, its counts and its value


class _AucEvidence(NamedTuple):
    """An AUC or a mean of AUCs, with its variance and the independent cases on each side."""

    auc: float
    variance: float
    positives: float
    negatives: float

    @property
    def is_too_thin_for_delong(self) -> bool:
        return delong_fails(self.auc, self.variance, min(self.positives, self.negatives))


@remembered_up_to(1)  # with subjects, each statistic has an effect of its own, and the draws are large
def _draws(matrix: ConfusionMatrix, effect: float) -> Margins | None:
    return dirichlet.posterior_draws(matrix.counts / effect)


@remembered
def _mean_cost_interval(matrix: ConfusionMatrix, effect: float) -> Interval:
    return mean_cost_interval(matrix, effect)


_NEXT_TO_NO_CASES = 0.01  # with fewer, a ratio's interval would span millions of times its value
_DRAWN = Text("drawn from the matrix's counts (Dirichlet posterior)")
_DELONG = Text("DeLong's method")
NEWCOMBE = Text("Newcombe's score interval")


class Uncertainty:
    """Every interval and test of an evaluation, and their names.

    Another way is a subclass that `choose_uncertainty` picks by the sample's design. One that needs the cases finds
    them as the `rows` of a matrix, a ranking or joint counts.
    """

    refit_effect: float | None = 1  # how many times a model's fitting multiplies a variance; None if none is known
    auc_p_title = Text("p (DeLong)")
    accuracy_p_title = Text("p (McNemar)")
    methods_on_auc = Text(
        "The area under the ROC curve counts ties as half, and its interval uses DeLong's variance or, where very few "
        "cases are ranked out of order or a class is very small, Newcombe's score method."
    )
    methods_on_paired_accuracy = Text("Models were compared on the same cases with the exact two-sided McNemar test.")
    methods_on_paired_auc = Text("Areas under the curve were compared with DeLong's paired test.")
    methods_on_groups = Text(
        "Each group was compared with the others by Fisher's exact test (and, given scores, by a z-test on the "
        "logit of the AUC), with Holm's adjustment, at the 1% level."
    )

    def __init__(self, proportions: IntervalMethod = "wilson", *, by_amount: bool = False) -> None:
        self.by_amount = by_amount  # some costs are shares of the rows' amounts
        self.exact = proportions == "exact"

    @cached_property
    def methods(self) -> Mapping[type[Statistic], Method]:
        """The method of each kind of statistic. A kind that is not listed has no interval."""
        by_share = Text("Clopper and Pearson's exact interval") if self.exact else Text("Wilson's score interval")
        of_cost = Text("normal, stretched for skewness and for the largest amount") if self.by_amount else _DRAWN
        return {
            kinds.Proportion: Method(by_share, self._proportion),
            kinds.RatioOfProportions: Method(Text("log method"), self._ratio),
            kinds.OfMatrix: Method(_DRAWN, self._of_matrix),
            kinds.OfGrades: Method(_DRAWN, self._of_grades),
            kinds.ShareOfGrades: Method(by_share, self._of_grades),
            kinds.FScore: Method(_DRAWN, self._f_score),
            kinds.MeanCost: Method(of_cost, self._mean_cost),
            kinds.TotalCost: Method(of_cost, self._total_cost),
            kinds.Auc: Method(_DELONG, self._auc),
            kinds.Gini: Method(_DELONG, self._gini),
            kinds.Ks: Method(Text("Kolmogorov's bound below, and Newcombe's above"), self._ks),
            kinds.MeanAuc: Method(_DELONG, self._auc),
            kinds.Coefficient: Method(Text("Wald's interval"), self._fitted),
            kinds.OnLogScale: Method(Text("normal on the log scale"), self._fitted),
        }

    def methods_on_intervals(self, one_vs_rest: OneVsRest, for_metrics: Text) -> Text:
        """Return the sentences that name the methods which this model's intervals use.

        `for_metrics` is the phrase that names the metrics whose intervals are drawn from a posterior.
        """
        method = Text("exact Clopper-Pearson intervals") if self.exact else Text("Wilson score intervals")
        usual = Text(
            "Intervals are 95%: {method} for proportions, and equal-tailed Dirichlet posterior intervals (total "
            "prior weight of at most two cases) {for_metrics}.",
            method=method,
            for_metrics=for_metrics,
        )
        of_ratios = Text("Those of likelihood ratios use the log method.") if one_vs_rest.positive is not None else None
        of_cost = None
        if one_vs_rest.matrix.has_own_costs:
            of_cost = Text("Those of cost come from such a posterior, with half a case added at each extreme cost.")
        if self.by_amount:
            of_cost = Text(
                "Since the costs depend on each case's amount, their intervals are normal ones instead, stretched on "
                "the side of the long tail by Johnson's correction for skewness, with half a case added at each "
                "extreme cost."
            )
        of_grades = Text(
            "Those of weighted kappa come from such a posterior, with half a case added at the greatest disagreement "
            "for the lower end, and at agreement for the upper."
        )
        return Joined(usual, of_grades if one_vs_rest.matrix.is_of_grades else None, of_ratios, of_cost)

    def estimate(self, statistic: Statistic, one_vs_rest: OneVsRest) -> Estimate:
        """Return a statistic's value, with its interval where it has one."""
        point = statistic.point(one_vs_rest)
        method = self.methods.get(type(statistic))
        if point.value is None or method is None:
            return point
        if reweighted.depends_on_mix(statistic, one_vs_rest):
            ends = reweighted.interval(self, statistic, one_vs_rest, point.value)
            return replace(point, interval=ends, method=reweighted.METHOD)
        if isinstance(statistic, kinds.OfGrades) and one_vs_rest.matrix.weights:
            method = self.methods[kinds.OfGrades]  # reweighted, not even a share is a plain proportion
        evidence = self._auc_evidence(statistic, one_vs_rest)
        name = NEWCOMBE if evidence and evidence.is_too_thin_for_delong else method.name
        return replace(point, interval=method.interval(statistic, one_vs_rest, point.value), method=name)

    def prepare(self, model: ModelCounts, checkpoint: Checkpoint) -> None:
        """Make the passes over the rows that no cost or cut-off changes, where they can be cancelled."""
        self.mean_auc_variance(model, checkpoint)
        for ranking in filter(None, (model.ranking, *model.class_rankings.values())):
            self.auc_variance(ranking)

    def proportion_interval(self, part: Cases, whole: Cases) -> tuple[Cases, Cases]:
        """Return the interval of a proportion of independent cases, whose numbers need not be whole."""
        return clopper_pearson(part, whole) if self.exact else wilson(part, whole)

    def covariance_of_sums(self, rows: Rows, influences: Floats) -> Floats | None:
        """Return the covariance of statistics that are, to first order, sums of influences over the cases.

        `influences` has a line for each statistic, with the influence u of one case of each row; they add up to 0. For
        independent cases the covariance is Σ u uᵀ. It is None where the sample cannot tell it.
        """
        return np.asarray(np.einsum("ar,br->ab", rows.design.weighted(influences), influences))

    def design_effect(self, statistic: Statistic, one_vs_rest: OneVsRest) -> float | None:
        """Return what a matrix's counts are divided by to give the independent cases that they are worth.

        It is None where the sample cannot tell it.
        """
        return 1

    def independent_cases(self, share: kinds.Proportion, one_vs_rest: OneVsRest) -> float:
        """Return the fewest independent cases that a proportion's denominator can be worth."""
        return float(share.counts(one_vs_rest)[1])

    def independent_sides(self, ranking: Ranking) -> tuple[float, float]:
        """Return the fewest independent cases that a ranking's positives, and its negatives, can be worth."""
        return ranking.sweep.positives, ranking.sweep.negatives

    def fit_covariance(self, fit: AsymptoticFit) -> Floats | None:
        """Return the covariance of a fit's estimates, or None where the sample cannot tell it."""
        return reweighted.fit_covariance(fit, uncertainty=self) if fit.rows.design.weights else fit.covariance

    def half_widths(self, fit: AsymptoticFit, weights: Floats) -> Floats | None:
        """Return z √(wᵀ V w) for each column w of weights, or None without the fit's covariance V.

        That is half the width of the interval of a weighted sum of the estimates.
        """
        if (covariance := self.fit_covariance(fit)) is None:
            return None
        variances = np.einsum("ap,ab,bp->p", weights, covariance, weights)
        return np.asarray(Z * np.sqrt(variances.clip(0)))

    def _fitted(self, statistic: kinds.Fitted, one_vs_rest: OneVsRest, value: float) -> Interval | None:
        """Return Wald's interval, value ± h, or on the log scale value × exp(± h / value), or None if h is nil."""
        fit = statistic.fit(one_vs_rest)
        halves = self.half_widths(fit, np.eye(len(fit.values))) if fit else None
        if halves is None:
            return None
        half = float(halves[-1])
        if half <= 1e-9 * abs(value):
            return None
        if isinstance(statistic, kinds.Coefficient):
            return value - half, value + half
        if not value:
            return None
        factor = math.exp(half / value)
        return value / factor, value * factor

    def observed_interval(self, ranking: Ranking, calibration_bin: CalibrationBin) -> Interval:
        """Return the interval of the share of positives in a bin of the calibration plot."""
        return self.proportion_interval(calibration_bin.positives, calibration_bin.cases)

    def auc_variance(self, ranking: Ranking) -> float | None:
        return delong.auc_variance(ranking)

    def mean_auc_variance(self, model: ModelCounts, checkpoint: Checkpoint = unwatched) -> float | None:
        return delong.mean_auc_variance(model, checkpoint=checkpoint)

    def auc_covariances(self, rankings: Sequence[Ranking], checkpoint: Checkpoint) -> Floats:
        return delong.auc_covariances(rankings, checkpoint)

    def discordance_effect(self, rows: Rows, differences: Callable[[], Floats]) -> float:
        """Return what the counts of a paired test of two proportions are divided by.

        `differences` gives each row's 1 or −1 where only one of the models is right, and else 0.
        """
        return 1.0

    def mean_cost_difference(
        self, joint: JointCounts, costs: Floats, possible: Floats, shares: Floats | None
    ) -> Interval:
        """Return the interval of the first model's cost per case less the second's.

        `possible` holds the differences that a case could have made.
        """
        return mean_difference_interval(joint, costs, shares, possible)

    def group_p(self, share: kinds.Proportion, group: OneVsRest, everyone: OneVsRest) -> float:
        """Return the p-value of the test of a group's proportion against that of all the other cases."""
        return fisher_p(*share.counts(group), *share.counts(everyone))

    def _proportion(self, share: kinds.Proportion, one_vs_rest: OneVsRest, _: float) -> Interval | None:
        part, whole = share.counts(one_vs_rest)
        effect = self.design_effect(share, one_vs_rest)
        return self.proportion_interval(part / effect, whole / effect) if effect else None

    def _ratio(self, ratio: kinds.RatioOfProportions, one_vs_rest: OneVsRest, value: float) -> Interval | None:
        if not value or not (effect := self.design_effect(ratio, one_vs_rest)):
            return None
        counts = [n / effect for n in (*ratio.top.counts(one_vs_rest), *ratio.bottom.counts(one_vs_rest))]
        return risk_ratio_interval(*counts) if min(counts) > _NEXT_TO_NO_CASES else None

    def _of_matrix(self, statistic: kinds.OfMatrix, one_vs_rest: OneVsRest, value: float) -> Interval | None:
        if not (effect := self.design_effect(statistic, one_vs_rest)):
            return None
        sizes = one_vs_rest.matrix.margins.true / effect
        if statistic.counts_classes_alike and dirichlet.classes_too_small_to_average(sizes):
            return None
        draws = _draws(one_vs_rest.matrix, 1 if effect < 1 + 1e-6 else effect)
        return dirichlet.posterior_interval(statistic.measure, draws, value) if draws else None

    def _of_grades(self, statistic: kinds.OfGrades, one_vs_rest: OneVsRest, value: float) -> Interval | None:
        matrix = one_vs_rest.matrix
        if not (effect := self.design_effect(statistic, one_vs_rest)):
            return None
        if isinstance(statistic, kinds.ShareOfGrades) and not matrix.weights:
            return self.proportion_interval(round(value * matrix.cases) / effect, matrix.cases / effect)
        places = np.arange(len(matrix.names))
        weights = matrix.weights.of(places) if matrix.weights else np.ones(len(places))
        return agreement_interval(
            lambda cells: statistic.measure(cells, matrix.distances), matrix.counts / effect, weights, value
        )

    def _f_score(self, statistic: Statistic, one_vs_rest: OneVsRest, _: float) -> Interval | None:
        """Return the interval of F1, or None for a class that no case truly has, which can only score 0."""
        effect = self.design_effect(statistic, one_vs_rest) if one_vs_rest.tp + one_vs_rest.fn else None
        return (
            dirichlet.f1_interval(one_vs_rest.tp / effect, (one_vs_rest.fp + one_vs_rest.fn) / effect)
            if effect
            else None
        )

    def _mean_cost(self, statistic: Statistic, one_vs_rest: OneVsRest, _: float) -> Interval | None:
        if not (effect := self.design_effect(statistic, one_vs_rest)):
            return None
        return _mean_cost_interval(one_vs_rest.matrix, effect)

    def _total_cost(self, statistic: Statistic, one_vs_rest: OneVsRest, total: float) -> Interval | None:
        ends = self._mean_cost(statistic, one_vs_rest, total / one_vs_rest.cases)
        return ends and (min(ends[0] * one_vs_rest.cases, total), max(ends[1] * one_vs_rest.cases, total))

    def _auc_evidence(self, statistic: Statistic, one_vs_rest: OneVsRest) -> _AucEvidence | None:
        """Return what an AUC's interval rests on, or None for another statistic or without a variance."""
        model = one_vs_rest.model
        if model and model.ranking and isinstance(statistic, kinds.Auc | kinds.Gini):
            auc = model.ranking.auc
            variance = self.auc_variance(model.ranking)
            if auc is not None and variance is not None:
                return _AucEvidence(auc, variance, *self.independent_sides(model.ranking))
        if model and isinstance(statistic, kinds.MeanAuc) and (variance := self.mean_auc_variance(model)) is not None:
            rankings = [ranking for ranking in model.class_rankings.values() if ranking.pairs]
            mean = sum(ranking.auc or 0 for ranking in rankings) / len(rankings)
            # The mean counts each class alike, and with two classes it counts each pair of cases twice.
            side = harmonic_mean([self.independent_sides(ranking)[0] for ranking in rankings]) * len(rankings) / 2
            return _AucEvidence(mean, variance, side, side)
        return None

    def _auc(self, statistic: Statistic, one_vs_rest: OneVsRest, _: float) -> Interval | None:
        evidence = self._auc_evidence(statistic, one_vs_rest)
        if evidence is None:
            return None
        if evidence.is_too_thin_for_delong:
            return newcombe_interval(*evidence)
        return delong.auc_interval(evidence.auc, evidence.variance)

    def _gini(self, statistic: Statistic, one_vs_rest: OneVsRest, gini: float) -> Interval | None:
        ends = self._auc(statistic, one_vs_rest, (gini + 1) / 2)
        return ends and (2 * ends[0] - 1, 2 * ends[1] - 1)

    def _ks(self, _: Statistic, one_vs_rest: OneVsRest, ks: float) -> Interval:
        assert one_vs_rest.model and one_vs_rest.model.ranking
        ranking = one_vs_rest.model.ranking
        sweep = ranking.sweep
        (tp, _fn), (fp, _tn) = sweep.counts(ks_step(sweep))
        positives, negatives = self.independent_sides(ranking)
        smaller, larger = sorted([(tp / sweep.positives, positives), (fp / sweep.negatives, negatives)])
        low, high = ks_interval(*larger, *smaller)
        return low, max(ks, high)
