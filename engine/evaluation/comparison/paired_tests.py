"""Paired comparisons of models that answered the same rows."""

import math
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from engine.base.array_types import Floats
from engine.base.findings import Finding, Severity
from engine.base.progress import Checkpoint, unwatched
from engine.base.text import Text
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.direction import auc_of
from engine.evaluation.model_result import ModelResult
from engine.evaluation.result import Evaluation
from engine.evaluation.statistic import Interval
from engine.evaluation.uncertainty.delong import mean_auc_influence
from engine.evaluation.uncertainty.interval_warnings import rests_on_a_handful
from engine.evaluation.uncertainty.intervals import Z
from engine.evaluation.uncertainty.significance import holm, normal_p

_CLEAR_LEAD = 0.03  # in sensitivity; curves that swap by less than this merely touch
_MOST_CLASSES_PAIRED = 100  # the pairs of answers to a row grow with the cube of the classes
_COMPARING = Text("Comparing the models")


@dataclass(frozen=True)
class DeLong:
    """The paired test of two AUCs: z = difference / its standard error.

    Source: DeLong, DeLong and Clarke-Pearson, Biometrics 44 (1988).
    """

    difference: float
    interval: Interval
    z: float | None  # None when the difference has no variance to be measured against
    p: float | None
    p_holm: float | None = None


@dataclass(frozen=True)
class McNemar:
    """The paired test of two accuracies, from the cases that only one of the models gets right."""

    only_first: int  # cases that only the first model gets right
    only_second: int
    p: float
    p_holm: float | None = None


@dataclass(frozen=True, eq=False)
class Comparison:
    """Two models' paired tests. Each difference is the first model minus the second."""

    first: ModelResult
    second: ModelResult
    delong: DeLong | None
    mcnemar: McNemar
    disagreements: int
    cost_difference: float
    cost_interval: Interval
    cost_unreliable: bool  # its interval rests on a handful of rows
    curves_cross: bool

    @property
    def models(self) -> tuple[ModelResult, ModelResult]:
        return self.first, self.second

    @property
    def decisions_chosen(self) -> bool:
        """Whether both sets of answers come from the file or the user, and neither from a default cut-off."""
        return not (self.first.rule.is_default or self.second.rule.is_default)

    @property
    def tuned(self) -> bool:
        """Whether either model's cut-off was chosen on these rows."""
        return bool(self.first.rule.goal or self.second.rule.goal)

    @property
    def finding(self) -> Finding | None:
        """A note if the difference in cost is shown and its interval is rough."""
        if not (self.cost_unreliable and self.first.matrix.has_own_costs and self.decisions_chosen):
            return None
        text = Text(
            "The difference in cost between {first:q} and {second:q} rests on a handful of costly disagreements, "
            "so take its interval as rough.",
            first=self.first.name,
            second=self.second.name,
        )
        return Finding("interval_unreliable", Severity.NOTE, text)


def compare(evaluation: Evaluation, checkpoint: Checkpoint = unwatched) -> list[Comparison]:
    """Compare each pair of models, in the order given. Typed matrices have no rows to pair, and give none."""
    model_results = evaluation.model_results
    rows = evaluation.sample.rows
    costs = evaluation.costs
    if rows is None or len(model_results) < 2:
        return []
    uncertainty = evaluation.uncertainty
    variances = _auc_difference_variances(evaluation, checkpoint)
    priced = model_results[0].matrix
    possible = _possible_differences(priced.possible)
    decided = []
    for model_result in model_results:
        checkpoint(_COMPARING)
        decided.append(model_result.decided())
    pairs = list(combinations(enumerate(model_results), 2))
    comparisons: list[Comparison] = []
    for (a, first), (b, second) in pairs:
        checkpoint(_COMPARING, len(comparisons) / len(pairs))
        joint = rows.joint_counts(decided[a], decided[b], len(costs))
        low, high = uncertainty.mean_cost_difference(joint, costs, possible, priced.shares)
        comparison = Comparison(
            first,
            second,
            _delong(first, second, variances[a, b]),
            McNemar(*joint.only_one_right, uncertainty.paired_accuracy_p(joint)),
            int(joint.cases[joint.first != joint.second].sum()),
            first.matrix.total_cost - second.matrix.total_cost,
            (low * first.matrix.cases, high * first.matrix.cases),
            rests_on_a_handful(joint.cost_differences(priced.typical_costs), joint.cases, possible),
            _cross(first.model.sweep, second.model.sweep),
        )
        comparisons.append(comparison)
    return _corrected(comparisons)


def _auc_difference_variances(evaluation: Evaluation, checkpoint: Checkpoint) -> Floats:
    """Return V(a) + V(b) − 2 Cov(a, b) for each pair of AUCs, or NaN where either has no interval."""
    rankings = [model.ranking for model in evaluation.sample.models]
    uncertainty = evaluation.uncertainty
    variances = np.full((len(rankings), len(rankings)), np.nan)
    scored = {place: r for place, r in enumerate(rankings) if r and uncertainty.auc_variance(r) is not None}
    by_class = {
        place: result.model
        for place, result in enumerate(evaluation.model_results)
        if not result.model.ranking and auc_of(result).interval
    }

    def fill(places: list[int], covariance: Floats | None) -> None:
        if covariance is not None:
            own = np.add.outer(np.diag(covariance), np.diag(covariance))
            of_difference = own - 2 * covariance
            variances[np.ix_(places, places)] = np.where(of_difference > 1e-13 * own, of_difference, 0)

    if len(scored) > 1:
        fill(list(scored), uncertainty.auc_covariances(list(scored.values()), checkpoint))
    if len(by_class) > 1 and (rows := evaluation.sample.rows):
        influences = np.array([mean_auc_influence(model, checkpoint) for model in by_class.values()])
        fill(list(by_class), uncertainty.covariance_of_sums(rows, influences))
    return variances


def _delong(first: ModelResult, second: ModelResult, variance: float) -> DeLong | None:
    """Return the test of two AUCs, given the variance of their difference, or None if any of those is missing."""
    first_auc = auc_of(first).value
    second_auc = auc_of(second).value
    if math.isnan(variance) or first_auc is None or second_auc is None:
        return None
    difference = first_auc - second_auc
    error = math.sqrt(variance)
    interval = (max(-1.0, difference - Z * error), min(1.0, difference + Z * error))
    if difference and not error:
        return DeLong(difference, interval, None, None)
    z = difference / error if error else 0.0
    return DeLong(difference, interval, z, normal_p(z))


def _possible_differences(costs: Floats) -> Floats:
    """Return the difference in cost between any two answers to a case of any true class.

    With very many classes, evenly spaced ones stand for the rest.
    """
    stride = -(-costs.shape[1] // _MOST_CLASSES_PAIRED)
    some = costs[::stride, ::stride]
    return np.asarray(some[:, :, None] - some[:, None, :])


def _cross(first: Sweep | None, second: Sweep | None) -> bool:
    """Tell whether each of two ROC curves clearly leads the other somewhere."""
    if not (first and second and first.has_both_classes):
        return False
    rates = np.linspace(0, 1, 201)[1:-1]
    lead = _sensitivity_at(first, rates) - _sensitivity_at(second, rates)
    clear = max(_CLEAR_LEAD, 1.5 / first.positives)
    return bool(lead.max() > clear and lead.min() < -clear)


def _sensitivity_at(sweep: Sweep, false_positive_rates: Floats) -> Floats:
    """Return the ROC curve's height at some false positive rates between 0 and 1, by linear interpolation."""
    alarms = false_positive_rates * sweep.negatives
    after = np.searchsorted(sweep.fp, alarms.astype(sweep.fp.dtype), side="right")
    along = (alarms - sweep.fp[after - 1]) / (sweep.fp[after] - sweep.fp[after - 1])
    return np.asarray((sweep.tp[after - 1] + along * (sweep.tp[after] - sweep.tp[after - 1])) / sweep.positives)


def _corrected(comparisons: list[Comparison]) -> list[Comparison]:
    """Return the comparisons with Holm's correction across the pairs, for each kind of test apart."""
    of_auc = holm([pair.delong.p if pair.delong else None for pair in comparisons])
    of_answers = holm([pair.mcnemar.p for pair in comparisons])
    return [
        replace(
            pair,
            delong=pair.delong and replace(pair.delong, p_holm=auc_p),
            mcnemar=replace(pair.mcnemar, p_holm=answers_p),
        )
        for pair, auc_p, answers_p in zip(comparisons, of_auc, of_answers, strict=True)
    ]
