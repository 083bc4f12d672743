"""Paired comparisons of models that answered the same rows."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from engine.array_types import Floats, Ints
from engine.data.threads import in_parallel
from engine.evaluation.comparison.joint_counts import pairing
from engine.evaluation.counts.ranking import placements
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.model_result import ModelResult
from engine.evaluation.result import Evaluation
from engine.evaluation.uncertainty.interval_warnings import rests_on_a_handful
from engine.evaluation.uncertainty.intervals import Interval, Z, mean_interval
from engine.evaluation.uncertainty.significance import holm, mcnemar_p, normal_p
from engine.findings import Finding, Severity
from engine.progress import Checkpoint, unwatched
from engine.text import Text

SIGNIFICANT = 0.05
_CLEAR_LEAD = 0.03  # in sensitivity; curves that swap by less than this merely touch
_MOST_CLASSES_PAIRED = 100  # the pairs of answers to a row grow with the cube of the classes
_COMPARING = Text("Comparing the models")


@dataclass(frozen=True)
class DeLong:
    difference: float
    interval: Interval
    z: float | None  # None when the difference has no variance to be measured against
    p: float | None
    p_holm: float | None = None


@dataclass(frozen=True)
class McNemar:
    only_first: int  # rows that only the first model gets right
    only_second: int
    p: float
    p_holm: float | None = None


@dataclass(frozen=True, eq=False)
class Comparison:
    """Each difference is the first model minus the second."""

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
    def tuned(self) -> bool:
        return bool(self.first.rule.goal or self.second.rule.goal)

    @property
    def finding(self) -> Finding | None:
        if not self.cost_unreliable:
            return None
        text = Text(
            "The difference in cost between {first:q} and {second:q} rests on a handful of costly disagreements, "
            "so take its interval as rough.",
            first=self.first.name,
            second=self.second.name,
        )
        return Finding("interval_unreliable", Severity.NOTE, text)


def compare(evaluation: Evaluation, checkpoint: Checkpoint = unwatched) -> list[Comparison]:
    """Each pair, in the order given. Typed matrices have no rows to pair."""
    model_results = evaluation.model_results
    if evaluation.cases is None or len(model_results) < 2:
        return []
    variances = _auc_difference_variances(evaluation, checkpoint)
    paired = pairing(evaluation.cases.truth, _answers(evaluation, checkpoint), len(evaluation.classes.names))
    possible = _possible_differences(evaluation.costs[model_results[0].matrix.margins.occurs])

    def compare_pair(places: tuple[int, int]) -> Comparison:
        a, b = places
        first, second = model_results[a], model_results[b]
        rows, truth, of_first, of_second = paired(a, b)
        first_right, second_right = of_first == truth, of_second == truth
        only = int(rows[first_right & ~second_right].sum()), int(rows[second_right & ~first_right].sum())
        differences = evaluation.costs[truth, of_first] - evaluation.costs[truth, of_second]
        low, high = mean_interval(differences, rows, possible)
        return Comparison(
            first,
            second,
            _delong(first, second, variances[a, b]),
            McNemar(*only, mcnemar_p(*only)),
            int(rows[of_first != of_second].sum()),
            first.matrix.total_cost - second.matrix.total_cost,
            (low * first.matrix.cases, high * first.matrix.cases),
            rests_on_a_handful(differences, rows, possible),
            _cross(first.model.sweep, second.model.sweep),
        )

    pairs = list(combinations(range(len(model_results)), 2))
    comparisons: list[Comparison] = []
    for comparison in in_parallel(compare_pair, pairs):
        checkpoint(_COMPARING, len(comparisons) / len(pairs))
        comparisons.append(comparison)
    return _corrected(comparisons)


def _auc_difference_variances(evaluation: Evaluation, checkpoint: Checkpoint) -> Floats:
    """NaN for a pair in which a model has no AUC interval."""
    assert evaluation.cases
    models = evaluation.sample.models
    variances = np.full((len(models), len(models)), np.nan)
    scored = [place for place, model in enumerate(models) if model.ranking and model.ranking.variance is not None]
    if len(scored) < 2:
        return variances
    is_positive = evaluation.cases.truth == evaluation.classes.positive
    positives = int(is_positive.sum())
    by_class = np.empty((len(scored), positives)), np.empty((len(scored), len(is_positive) - positives))
    for row, place in enumerate(scored):
        checkpoint(_COMPARING, row / len(scored))
        sweep, predictions = models[place].sweep, models[place].predictions
        assert sweep and predictions and predictions.score is not None
        shares = placements(sweep, predictions.score, is_positive)
        shares.compress(is_positive, out=by_class[0][row])
        shares.compress(~is_positive, out=by_class[1][row])
    covariance = _covariance(by_class[0]) / positives + _covariance(by_class[1]) / (len(is_positive) - positives)
    own = np.add.outer(np.diag(covariance), np.diag(covariance))
    of_difference = own - 2 * covariance
    variances[np.ix_(scored, scored)] = np.where(of_difference > 1e-13 * own, of_difference, 0)
    return variances


def _covariance(shares: Floats) -> Floats:
    """Centres them in place. np.cov would wake linear-algebra threads, which spin for longer than this takes."""
    shares -= shares.mean(axis=1, keepdims=True)
    return np.asarray(np.einsum("ar,br->ab", shares, shares) / (shares.shape[1] - 1))


def _delong(first: ModelResult, second: ModelResult, variance: float) -> DeLong | None:
    first_auc, second_auc = first.metric("auc").value, second.metric("auc").value
    if math.isnan(variance) or first_auc is None or second_auc is None:
        return None
    difference, error = first_auc - second_auc, math.sqrt(variance)
    z = difference / error if error else None if difference else 0.0
    interval = (max(-1.0, difference - Z * error), min(1.0, difference + Z * error))
    return DeLong(difference, interval, z, None if z is None else normal_p(z))


def _answers(evaluation: Evaluation, checkpoint: Checkpoint) -> Iterator[Ints]:
    for model_result in evaluation.model_results:
        checkpoint(_COMPARING)
        yield model_result.decided()


def _possible_differences(costs: Floats) -> Floats:
    """Between any two answers to a row of any true class; with very many classes, between a spread of them."""
    stride = -(-costs.shape[1] // _MOST_CLASSES_PAIRED)
    some = costs[::stride, ::stride]
    return np.asarray(some[:, :, None] - some[:, None, :])


def _cross(first: Sweep | None, second: Sweep | None) -> bool:
    if not (first and second and first.has_both_classes):
        return False
    rates = np.linspace(0, 1, 201)[1:-1]
    lead = _sensitivity_at(first, rates) - _sensitivity_at(second, rates)
    clear = max(_CLEAR_LEAD, 1.5 / first.positives)
    return bool(lead.max() > clear and lead.min() < -clear)


def _sensitivity_at(sweep: Sweep, false_positive_rates: Floats) -> Floats:
    alarms = false_positive_rates * sweep.negatives
    after = np.searchsorted(sweep.fp, alarms.astype(sweep.fp.dtype), side="right")
    along = (alarms - sweep.fp[after - 1]) / (sweep.fp[after] - sweep.fp[after - 1])
    return np.asarray((sweep.tp[after - 1] + along * (sweep.tp[after] - sweep.tp[after - 1])) / sweep.positives)


def _corrected(comparisons: list[Comparison]) -> list[Comparison]:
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
