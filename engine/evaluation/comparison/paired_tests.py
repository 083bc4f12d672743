"""Paired comparisons of models, each pair on the rows that both have."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from engine.base.array_types import Floats
from engine.base.progress import Checkpoint, unwatched
from engine.base.text import Text
from engine.evaluation.comparison import proportions
from engine.evaluation.comparison.paired_costs import paired_costs
from engine.evaluation.comparison.proportions import Flagged, McNemar
from engine.evaluation.comparison.shared_rows import Side, on_shared_rows
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.model_result import ModelResult
from engine.evaluation.result import Evaluation
from engine.evaluation.statistic import Interval
from engine.evaluation.uncertainty.delong import covariances_of_placements, mean_auc_influence
from engine.evaluation.uncertainty.intervals import Z
from engine.evaluation.uncertainty.significance import holm, normal_p

_CLEAR_LEAD = 0.03  # in sensitivity; curves that swap by less than this merely touch
_COMPARING = Text("Comparing the models")


@dataclass(frozen=True)
class DeLong:
    """The paired test of two AUCs: z = difference / its standard error.

    Source: DeLong, DeLong and Clarke-Pearson, Biometrics 44 (1988).
    """

    difference: float
    interval: Interval | None  # None where a variance of 0, as of a perfect ranking, would pass for certainty
    z: float | None  # None when the difference has no variance to be measured against
    p: float | None
    correlation: float  # of the two AUCs
    p_holm: float | None = None


@dataclass(frozen=True, eq=False)
class Comparison:
    """Two models' paired tests, on the cases that both have. Each difference is the first model minus the second."""

    first: ModelResult
    second: ModelResult
    cases: int = 0
    aucs: tuple[float, float] | None = None
    delong: DeLong | None = None
    mcnemar: McNemar | None = None  # of the accuracies
    sensitivity: McNemar | None = None
    specificity: McNemar | None = None
    swaps: tuple[Flagged, Flagged] | None = None
    disagreements: int = 0
    costs: tuple[float, float] = (0.0, 0.0)
    cost_interval: Interval | None = None
    curves_cross: bool = False  # as they are drawn, each from its model's own rows
    worst_case: "Comparison | None" = None  # with each answer that is no result counted as wrong, if there are any

    @property
    def cost_difference(self) -> float:
        return self.costs[0] - self.costs[1]

    @property
    def has_all_rows(self) -> bool:
        """Whether both models have just these cases, so that their own figures are the pair's."""
        return self.cases == self.first.matrix.cases == self.second.matrix.cases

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
        return self.first.rule.is_tuned or self.second.rule.is_tuned


def compare(evaluation: Evaluation, checkpoint: Checkpoint = unwatched) -> list[Comparison]:
    """Compare each pair of models, in the order given. Typed matrices have no rows to pair, and give none."""
    results = evaluation.model_results
    if evaluation.cases is None or len(results) < 2:
        return []
    sides = {}
    with_same_rows: dict[object, list[Side]] = {}
    for result in results:
        checkpoint(_COMPARING)
        sides[result] = side = Side.of(result)
        with_same_rows.setdefault(side.rows, []).append(side)
    # Models with the same rows are ranked once for all their pairs.
    made = {pair.models: pair for alike in with_same_rows.values() for pair in _each_pair(alike, checkpoint)}
    pairs = list(combinations(results, 2))
    comparisons: list[Comparison] = []
    for first, second in pairs:
        checkpoint(_COMPARING, len(comparisons) / len(pairs))
        pair = made.get((first, second)) or _on_shared_rows(sides[first], sides[second])
        if any(result.sample.cases and result.sample.cases.set_aside for result in pair.models):
            pair = replace(pair, worst_case=_on_shared_rows(sides[first], sides[second], worst_case=True))
        comparisons.append(pair)
    worst_cases = _corrected([pair.worst_case or pair for pair in comparisons])
    return [
        replace(pair, worst_case=worst_case) if pair.worst_case else pair
        for pair, worst_case in zip(_corrected(comparisons), worst_cases, strict=True)
    ]


def _on_shared_rows(first: Side, second: Side, *, worst_case: bool = False) -> Comparison:
    shared = on_shared_rows(first, second, worst_case=worst_case)
    return next(_each_pair(shared, unwatched)) if shared else Comparison(first.result, second.result)


def _each_pair(sides: Sequence[Side], checkpoint: Checkpoint) -> Iterator[Comparison]:
    """Compare each pair of some models that stand on the same rows."""
    covariances = _auc_covariances(sides, checkpoint) if len(sides) > 1 else np.empty(0)
    pairs = list(combinations(range(len(sides)), 2))
    for done, (a, b) in enumerate(pairs):
        checkpoint(_COMPARING, done / len(pairs))
        # Only a pair with a refitted model is widened for it, so that adding one changes no other pair's test.
        widening = max(_refit_effect(sides[a]), _refit_effect(sides[b]))
        yield _compared(sides[a], sides[b], widening * covariances[np.ix_([a, b], [a, b])])


def _refit_effect(side: Side) -> float:
    """Return what a model's variances are multiplied by, which is above 1 only if Gabarito cross-validated it."""
    return side.result.uncertainty.refit_effect or 1


def _compared(first: Side, second: Side, auc_covariance: Floats) -> Comparison:
    uncertainty = first.result.uncertainty
    classes = first.result.sample.classes
    matrix = first.matrix
    joint = first.rows.joint_counts(first.decided, second.decided, len(matrix.costs))
    costs = paired_costs(first, second, joint)
    first_auc = first.auc
    second_auc = second.auc
    aucs = None if first_auc is None or second_auc is None else (first_auc, second_auc)
    return Comparison(
        first.result,
        second.result,
        cases=matrix.cases,
        aucs=aucs,
        delong=_delong(aucs[0] - aucs[1], auc_covariance) if aucs else None,
        mcnemar=proportions.paired_accuracy(joint, uncertainty),
        sensitivity=proportions.paired_sensitivity(joint, uncertainty, classes),
        specificity=proportions.paired_specificity(joint, uncertainty, classes),
        swaps=proportions.swaps(joint, classes.positive),
        disagreements=int(joint.cases[joint.first != joint.second].sum()),
        costs=costs.totals,
        cost_interval=costs.interval,
        curves_cross=_cross(first.result.model.sweep, second.result.model.sweep),
    )


def _auc_covariances(sides: Sequence[Side], checkpoint: Checkpoint) -> Floats:
    """Return the covariance matrix of the models' AUCs, unwidened, with NaN where a pair cannot be tested."""
    uncertainty = sides[0].result.uncertainty
    rows = sides[0].rows
    if sides[0].placements is not None:
        is_positive = rows.truth == sides[0].result.sample.classes.positive
        return covariances_of_placements(np.array([side.placements for side in sides]), is_positive, rows.design)
    models = [side.model for side in sides]
    covariances = np.full((len(sides), len(sides)), np.nan)
    scored = {
        place: model.ranking
        for place, model in enumerate(models)
        if model.ranking and uncertainty.auc_variance(model.ranking) is not None
    }
    by_class = {
        place: model
        for place, model in enumerate(models)
        if not model.ranking and uncertainty.mean_auc_variance(model) is not None
    }

    def fill(places: list[int], covariance: Floats | None) -> None:
        if covariance is not None:
            covariances[np.ix_(places, places)] = covariance

    if len(scored) > 1:
        fill(list(scored), uncertainty.auc_covariances(list(scored.values()), checkpoint) / _refit_effect(sides[0]))
    if len(by_class) > 1:
        influences = np.array([mean_auc_influence(model, checkpoint) for model in by_class.values()])
        fill(list(by_class), uncertainty.covariance_of_sums(rows, influences))
    return covariances


def _delong(difference: float, covariance: Floats) -> DeLong | None:
    """Return the test of a difference of two AUCs, given their covariance matrix, or None if that is unknown."""
    (of_first, across), (_, of_second) = covariance.tolist()
    variance = of_first + of_second - 2 * across
    if math.isnan(variance):
        return None
    error = math.sqrt(variance) if variance > 1e-13 * (of_first + of_second) else 0.0
    correlation = across / math.sqrt(of_first * of_second) if min(of_first, of_second) > 0 else 0.0
    ends = (max(-1.0, difference - Z * error), min(1.0, difference + Z * error))
    interval = ends if min(of_first, of_second) > 0 and (error or not difference) else None
    if difference and not error:
        return DeLong(difference, interval, None, None, correlation)
    z = difference / error if error else 0.0
    return DeLong(difference, interval, z, normal_p(z), correlation)


def _cross(first: Sweep | None, second: Sweep | None) -> bool:
    """Tell whether each of two ROC curves clearly leads the other somewhere."""
    if not (first and second and first.has_both_classes and second.has_both_classes):
        return False
    rates = np.linspace(0, 1, 201)[1:-1]
    lead = _sensitivity_at(first, rates) - _sensitivity_at(second, rates)
    clear = max(_CLEAR_LEAD, 1.5 / min(first.positives, second.positives))  # one positive case is never a clear lead
    return bool(lead.max() > clear and lead.min() < -clear)


def _sensitivity_at(sweep: Sweep, false_positive_rates: Floats) -> Floats:
    """Return the ROC curve's height at some false positive rates between 0 and 1, by linear interpolation."""
    alarms = false_positive_rates * sweep.negatives
    after = np.searchsorted(sweep.fp, alarms.astype(sweep.fp.dtype), side="right")
    along = (alarms - sweep.fp[after - 1]) / (sweep.fp[after] - sweep.fp[after - 1])
    return np.asarray((sweep.tp[after - 1] + along * (sweep.tp[after] - sweep.tp[after - 1])) / sweep.positives)


def _corrected(comparisons: list[Comparison]) -> list[Comparison]:
    """Return the comparisons with Holm's correction across the pairs, for each kind of test apart."""
    for kind in ("delong", "mcnemar", "sensitivity", "specificity"):
        tests = [getattr(pair, kind) for pair in comparisons]
        corrected = holm([test and test.p for test in tests])
        comparisons = [
            replace(pair, **{kind: test and replace(test, p_holm=p_holm)})
            for pair, test, p_holm in zip(comparisons, tests, corrected, strict=True)
        ]
    return comparisons
