"""DeLong's test of two AUCs, for many pairs of models at once.

A case's *placement* is the share of the other class's cases against which a score ranks it rightly. The AUC is the mean
placement of either class, and the covariance of two AUCs follows from that of their placements. Models with the same
rows share one covariance matrix. Models with different gaps are sorted once each, and only counted again for a pair.

The comparison of models uses this to say whose AUC is higher. A pair (`SharedRows`) is tested on the rows that both
models have, and a `Side` is one of its models. There are three routes to the same test:

    1. Both have the very same rows (`are_all`): read the shared covariance matrix, from `_covariances`.
    2. Their rows differ, the cases are independent and each has one score: `_by_counting`.
    3. Anything else, such as rows clustered by subject or one score for each class: `_by_sorting`.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from engine.base.array_types import Flags, Floats, Ints
from engine.base.progress import Checkpoint, unwatched
from engine.data.sample_design import SampleDesign
from engine.evaluation.comparison.shared_rows import InTable, SharedRows, Side
from engine.evaluation.counts.rows import Rows
from engine.evaluation.statistic import Interval
from engine.evaluation.uncertainty.delong import mean_auc_influence
from engine.evaluation.uncertainty.intervals import Z
from engine.evaluation.uncertainty.significance import normal_p

_ROUNDING = 1e-13  # of the two variances; a smaller variance of their difference is only an error of rounding


class DeLong(NamedTuple):
    """The paired test of two AUCs: z = difference / its standard error.

    Source: DeLong, DeLong and Clarke-Pearson, Biometrics 44 (1988).
    """

    difference: float
    interval: Interval | None  # None where a variance of 0, as of a perfect ranking, would pass for certainty
    z: float | None  # None when the difference has no variance to be measured against
    p: float | None
    correlation: float  # of the two AUCs
    p_holm: float | None = None


class PairedAucs(NamedTuple):
    """Two models' AUCs on the rows that both have, if both have one, with their test, if the rows allow one."""

    values: tuple[float, float] | None = None
    test: DeLong | None = None


class _Covariance(NamedTuple):
    """The variances of two AUCs and their covariance. NaN stands for one that is unknown."""

    of_first: float
    of_second: float
    across: float


def paired_aucs(pairs: Sequence[SharedRows], checkpoint: Checkpoint) -> Iterator[PairedAucs]:
    """Yield each pair's AUCs with their test, not yet corrected for the number of pairs."""
    places_by_rows: dict[Rows, dict[Side, int]] = {}  # the models on each set of rows, with their places in its matrix
    for pair in pairs:
        if pair.are_all:
            places = places_by_rows.setdefault(pair.first.rows, {})
            places.setdefault(pair.first.side, len(places))
            places.setdefault(pair.second.side, len(places))
    matrices = {rows: _covariances(list(places), checkpoint).tolist() for rows, places in places_by_rows.items()}
    runs_of = cache(_Runs.of)
    for pair in pairs:
        first = pair.first
        second = pair.second
        if pair.are_all:
            places = places_by_rows[first.rows]
            covariance = _entries(matrices[first.rows], places[first.side], places[second.side])
            yield _tested(pair, first.side.auc, second.side.auc, covariance)
        elif first.side.model.ranking and second.side.model.ranking and not first.rows.design.has_subjects:
            yield _by_counting(pair, runs_of(first), runs_of(second)) or _by_sorting(pair)
        else:
            yield _by_sorting(pair)


def _refit_effect(side: Side) -> float:
    """Return what a model's variances are multiplied by, which is above 1 only if Gabarito cross-validated it."""
    return side.result.uncertainty.refit_effect or 1


def _tested(pair: SharedRows, first: float | None, second: float | None, covariance: _Covariance) -> PairedAucs:
    """Test the difference of two AUCs, given their covariance before it is widened for any refitting.

    The variance of the difference is var(first) + var(second) − 2 cov. If that is unknown there is no test. If it is 0
    while the AUCs differ, there is no z or p. If either AUC has no variance, there is no interval.
    """
    if first is None or second is None:
        return PairedAucs()
    # Only a pair with a refitted model is widened for it, so that adding one changes no other pair's test.
    widening = max(_refit_effect(pair.first.side), _refit_effect(pair.second.side))
    of_first, of_second, across = (widening * entry for entry in covariance)
    difference = first - second
    variance = of_first + of_second - 2 * across
    if math.isnan(variance):
        return PairedAucs((first, second))
    both_vary = min(of_first, of_second) > 0
    error = math.sqrt(variance) if variance > _ROUNDING * (of_first + of_second) else 0.0
    correlation = across / math.sqrt(of_first * of_second) if both_vary else 0.0
    ends = (max(-1.0, difference - Z * error), min(1.0, difference + Z * error))
    interval = ends if both_vary and (error or not difference) else None
    if difference and not error:
        return PairedAucs((first, second), DeLong(difference, interval, None, None, correlation))
    z = difference / error if error else 0.0
    return PairedAucs((first, second), DeLong(difference, interval, z, normal_p(z), correlation))


def _entries(matrix: Sequence[Sequence[float]], first: int, second: int) -> _Covariance:
    return _Covariance(matrix[first][first], matrix[second][second], matrix[first][second])


def _covariances(sides: Sequence[Side], checkpoint: Checkpoint) -> Floats:
    """Return the covariance matrix of some AUCs on the same rows, unwidened, with NaN where a pair has no test.

    Models with one score are paired with each other, and so are models with a score for each class, whose AUC is the
    mean over the classes. A pair with one of each kind has no test.
    """
    uncertainty = sides[0].result.uncertainty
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
        fill(list(by_class), uncertainty.covariance_of_sums(sides[0].rows, influences))
    return covariances


def _by_sorting(pair: SharedRows) -> PairedAucs:
    """Rank both models again on the rows that they share. It is slow, but serves any design and any classes."""
    has_scores = all(one.side.model.ranking or one.side.model.class_rankings for one in (pair.first, pair.second))
    counted = pair.counted(ranked=True) if has_scores else None
    if counted is None:
        return PairedAucs()
    sides = (counted.first, counted.second)
    return _tested(pair, sides[0].auc, sides[1].auc, _entries(_covariances(sides, unwatched).tolist(), 0, 1))


@dataclass(frozen=True, eq=False)
class _Runs:
    """A model's rows in runs of rising score, from which placements on any part of the rows follow with no sorting.

    A run is a score that both classes have, or a stretch of scores that only one has. Cases of one class in one run
    have the same placement, whichever rows are dropped. A *cell* is twice the run, plus 1 for a positive.
    """

    model: InTable
    classes_by_row: tuple[Flags, Flags]  # whether each row of the table is one of its negatives, and its positives
    cell_by_row: Ints
    cases: Floats  # in each cell

    @classmethod
    def of(cls, model: InTable) -> "_Runs":
        """Sort a model's scores, once for all its pairs."""
        ranking = model.side.model.ranking
        assert ranking
        is_positive = model.rows.truth == ranking.positive
        _, step = np.unique(model.scores(ranking) * ranking.sweep.sign, return_inverse=True)
        has_positives = np.bincount(step, is_positive) > 0
        has_negatives = np.bincount(step, ~is_positive) > 0
        is_mixed = has_positives & has_negatives
        starts_a_run = (has_positives[1:] != has_positives[:-1]) | is_mixed[1:] | is_mixed[:-1]
        run_of_step = np.concatenate([[0], np.cumsum(starts_a_run)])
        cell_by_row = model.by_row(2 * run_of_step[step] + is_positive)
        cases = np.bincount(cell_by_row, model.cases_by_row, 2 * (run_of_step[-1] + 1))
        positives = model.has_by_row & model.by_row(is_positive)
        return cls(model, (model.has_by_row & ~positives, positives), cell_by_row, cases.astype(np.float64))

    def rivals_below(self, kept_by_row: Flags) -> Floats:
        """Return, for each cell, the kept cases of the other class that score below it. A tie counts as half.

        The cells are laid out as one line (negatives, positives) for each run. Swapping the two columns gives each cell
        its rivals in the same run, and a running sum adds those of the lower runs.
        """
        dropped = np.flatnonzero(self.model.has_by_row & ~kept_by_row)
        lost = np.bincount(self.cell_by_row.take(dropped), self.model.cases_by_row.take(dropped), len(self.cases))
        rivals = (self.cases - lost).reshape(-1, 2)[:, ::-1]
        return np.asarray((rivals.cumsum(axis=0) - rivals / 2).ravel())


def _by_counting(pair: SharedRows, first: _Runs, second: _Runs) -> PairedAucs | None:
    """Test two scores of independent cases on the rows that they share, or return None if a class has under two.

    A positive's placement is the share of its rivals that score below it. A negative's is one less that share, which
    has the same covariance.
    """
    first_below = first.rivals_below(pair.second.has_by_row)
    second_below = second.rivals_below(pair.first.has_by_row)
    moments_by_class = []
    for in_first, in_second in zip(first.classes_by_row, second.classes_by_row, strict=True):
        members = np.flatnonzero(in_first & in_second)
        counts = pair.first.cases_by_row.take(members).astype(np.int64) if pair.first.rows.design.is_counted else None
        design = SampleDesign(len(members), counts)
        if design.total < 2:
            return None
        below = np.empty((2, len(members)))
        first_below.take(first.cell_by_row.take(members), out=below[0], mode="clip")  # "clip" spares a copy
        second_below.take(second.cell_by_row.take(members), out=below[1], mode="clip")
        moments_by_class.append(_ClassMoments.of(below, design))
    negatives, positives = moments_by_class
    covariance = positives.of_means / negatives.cases**2 + negatives.of_means / positives.cases**2
    first_auc, second_auc = (positives.means / negatives.cases).tolist()
    return _tested(pair, first_auc, second_auc, _entries(covariance.tolist(), 0, 1))


class _ClassMoments(NamedTuple):
    """The means of two variables over one class's cases, and the covariance matrix of those means."""

    cases: float
    means: Floats
    of_means: Floats

    @classmethod
    def of(cls, variables: Floats, design: SampleDesign) -> "_ClassMoments":
        """Take a line of values for each variable, which is centred in place."""
        cases = float(design.total)
        means = design.weighted(variables).sum(axis=1) / cases
        variables -= means[:, None]
        products = np.einsum("ar,br->ab", design.weighted(variables), variables)
        return cls(cases, means, products / (cases * (cases - 1)))
