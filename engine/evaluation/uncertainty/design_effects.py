"""Design effects: how many times greater a statistic's variance is than if every case were independent.

They are needed where a subject, such as a patient, has several cases. Each function works out the influences of one
kind of statistic, and `_design_effect` compares their sum of squares by subject with that by case.

The counts divided by it go through the usual methods, as in Rao and Scott, Biometrics 48 (1992). With one case a
subject it is 1, and where a subject's cases are identical it is about their number. A case's *influence* is what it
adds to the statistic, to first order. *Tallies* are the counts, such as TP and FN, that `subject_sums.TALLIES` names.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.base.text import Text
from engine.data.sample_design import SampleDesign
from engine.evaluation.counts.confusion_matrix import ConfusionMatrix, OneVsRest
from engine.evaluation.counts.margins import Margins
from engine.evaluation.counts.rows import Rows
from engine.evaluation.statistic import Proportion, RatioOfProportions
from engine.evaluation.uncertainty.cost_intervals import cost_moments
from engine.evaluation.uncertainty.subject_sums import (
    TALLIES,
    effective_class_sizes,
    squared_cost_sums,
    squared_sums,
    tally_products,
)

_FEWEST_SUBJECTS = 1.5  # two of unequal sizes are worth less than 2
_MOST_CLASSES_DIFFERENTIATED = 200
_STEP = 1e-7  # of the cases, for a derivative: small beside one case in a million, and large beside rounding
_JACCARD_INDEX = Proportion(lambda t: (t.tp, t.tp + t.fn + t.fp), lambda _: Text("there are no rows"))
_UNIT = dict(zip(TALLIES, np.eye(len(TALLIES)), strict=True))
# Among three or more classes, a third answer is a negative case that is given another negative class than its own.
# The tallies are (tp, fn, fp, tn, third_answers, right), and each case is in just one of the first five. Here each is a
# unit vector, so `share.counts(_TALLY_WEIGHTS)` gives the coefficients of a proportion's numerator and denominator. For
# the sensitivity, they are (1, 0, 0, 0, 0, 0) and (1, 1, 0, 0, 0, 0).
_TALLY_WEIGHTS = SimpleNamespace(**_UNIT, cases=1 - _UNIT["right"])


class _AlikeCases(NamedTuple):
    """Cases that all have the same influence on a statistic."""

    weights: Floats  # with which the tallies add up to these cases
    cases: float
    influence: float


def t_quantile_correction(subjects: float, cases: float) -> float | None:
    """Return the factor that widens a variance estimated from few subjects, or None with under two of them.

    It is (t(subjects − 1) / t(cases − 1))², where t(d) is the 97.5% point of Student's t with d degrees of freedom.
    Source: Korn and Graubard, Survey Methodology 24 (1998).
    """
    from scipy.special import stdtrit

    if subjects > cases - 1e-6:
        return 1.0
    if subjects < _FEWEST_SUBJECTS:
        return None
    return float(stdtrit(subjects - 1, 0.975) / stdtrit(cases - 1, 0.975)) ** 2


def small_sample_correction(subjects: float, cases: float) -> float | None:
    """Return the whole factor for a cluster-robust variance from few subjects, or None with under two of them.

    It is `t_quantile_correction` × (1 − 1 / cases) / (1 − 1 / subjects). The second part restores the degree of freedom
    that is lost in estimating the mean.
    """
    widening = t_quantile_correction(subjects, cases)
    if widening is None or widening == 1:
        return widening
    return widening * (1 - 1 / cases) / (1 - 1 / subjects)


def rarest_class_correction(rows: Rows) -> float | None:
    """Return the small-sample correction of the class with the fewest subjects, or None if it has under two.

    With more than two classes each bears little on a statistic, so the correction is that of all the cases.
    """
    cases, subjects = effective_class_sizes(rows)
    if np.count_nonzero(cases) > 2:
        return _whole_sample_correction(rows.design)
    rarest = int(np.argmin(np.where(cases > 0, subjects, np.inf)))
    return small_sample_correction(float(subjects[rarest]), float(cases[rarest]))


def effective_subjects(share: Proportion, one_vs_rest: OneVsRest) -> float:
    """Return how many equally large subjects a proportion's denominator is worth: (Σ m)² / Σ m², or 0 if empty."""
    _, cases = share.counts(one_vs_rest)
    if not cases:
        return 0.0
    _, weights = share.counts(_TALLY_WEIGHTS)
    return float(cases**2 / (weights @ tally_products(one_vs_rest.matrix, one_vs_rest.positive) @ weights))


def proportion_design_effect(share: Proportion, one_vs_rest: OneVsRest) -> float | None:
    """Return the design effect of a proportion, or None with under two subjects in its denominator."""
    _, whole = share.counts(one_vs_rest)
    correction = small_sample_correction(effective_subjects(share, one_vs_rest), whole)
    return _tallied_design_effect(one_vs_rest, _inside_and_outside(share, one_vs_rest, 1), correction)


def ratio_design_effect(ratio: RatioOfProportions, one_vs_rest: OneVsRest) -> float | None:
    """Return the design effect of the log of a ratio of two proportions, or None with under two subjects in either."""
    groups = []
    sizes = []
    for sign, share in ((1, ratio.top), (-1, ratio.bottom)):
        part, whole = share.counts(one_vs_rest)
        groups += _inside_and_outside(share, one_vs_rest, sign / part)
        sizes.append((effective_subjects(share, one_vs_rest), whole))
    return _tallied_design_effect(one_vs_rest, groups, small_sample_correction(*min(sizes)))


def f1_design_effect(one_vs_rest: OneVsRest) -> float | None:
    """Return the design effect of F1, which is that of the proportion TP / (TP + FN + FP) on which it depends."""
    return proportion_design_effect(_JACCARD_INDEX, one_vs_rest)


def margins_design_effect(measure: Callable[[Margins], Floats], matrix: ConfusionMatrix) -> float | None:
    """Return the design effect of any function of a matrix's margins, or None with under two subjects of a class.

    With very many classes, the cases of a subject are taken to be all alike, which is the worst case.
    """
    rows = matrix.rows
    assert rows
    if len(matrix.names) > _MOST_CLASSES_DIFFERENTIATED:
        return _design_effect(0, 0, 1, rows.design.mean_cluster_size, rarest_class_correction(rows))
    return _cells_design_effect(_cell_slopes(measure, matrix.margins), matrix)


def grades_design_effect(measure: Callable[[Floats, Ints], Floats], matrix: ConfusionMatrix) -> float | None:
    """Return the design effect of a function of ordered classes' cells, or None with under two subjects.

    A cell's influence is the measure's derivative in its count, by central differences.
    """
    step = _STEP * matrix.cases
    moves = step * np.eye(matrix.counts.size).reshape(-1, *matrix.counts.shape)
    up, down = (measure(matrix.counts + sign * moves, matrix.distances) for sign in (1, -1))
    return _cells_design_effect(np.nan_to_num((up - down) / (2 * step)).reshape(matrix.counts.shape), matrix)


def _cells_design_effect(influences: Floats, matrix: ConfusionMatrix) -> float | None:
    """Return the design effect of a statistic, given the influence of a case in each cell of the matrix."""
    rows = matrix.rows
    assert rows
    margins = matrix.margins
    clustered = squared_sums(matrix, influences)
    independent = float((matrix.counts * influences**2).sum())
    answers = margins.occurs | (margins.predicted > 0)
    largest = float(np.abs(influences[margins.occurs][:, answers]).max())
    return _design_effect(clustered, independent, largest, rows.design.mean_cluster_size, rarest_class_correction(rows))


def cost_design_effect(matrix: ConfusionMatrix) -> float | None:
    """Return the design effect of a matrix's mean cost, or None with under two subjects of a class."""
    rows = matrix.rows
    assert rows
    mean = matrix.total_cost / matrix.cases
    if matrix.shares is None:
        independent = float((matrix.counts * (matrix.costs - mean) ** 2).sum())
    else:
        independent = max(0.0, matrix.cases * float(cost_moments(matrix)[1] - mean**2))
    largest = float(np.abs(matrix.possible - mean).max())
    correction = rarest_class_correction(rows)
    return _design_effect(squared_cost_sums(matrix), independent, largest, rows.design.mean_cluster_size, correction)


def mean_design_effect(design: SampleDesign, values: Floats, largest: float) -> float | None:
    """Return the design effect of the mean of a value that each of a row's cases has, or None with under two subjects.

    `largest` is the greatest influence that a case could have had.
    """
    centred = values - design.weighted(values).sum() / design.total
    clustered = float((design.subject_sums(centred) ** 2).sum())
    independent = float(design.weighted(centred**2).sum())
    return _design_effect(clustered, independent, largest, design.mean_cluster_size, _whole_sample_correction(design))


def mcnemar_design_effect(design: SampleDesign, differences: Floats) -> float:
    """Return the design effect of McNemar's test: Σ (a subject's sum of differences)² / discordant cases, at least 1.

    A row's difference is 1 or −1 where only one of the models is right. With no discordant case the effect is 1.
    """
    discordant = float(design.weighted(np.abs(differences)).sum())
    if not discordant:
        return 1.0
    return max(1.0, float((design.subject_sums(differences) ** 2).sum()) / discordant)


def contrast_design_effect(share: Proportion, group: Floats, everyone: Floats) -> float | None:
    """Return the design effect of a group's proportion less that of all the other cases.

    `group` and `everyone` are tallies by subject. The effect is None where either side has under two subjects.
    """
    part_weights, whole_weights = share.counts(_TALLY_WEIGHTS)
    influences = 0.0
    independent = 0.0
    extremes = []
    sizes = []
    for sign, tallies in ((1, group), (-1, everyone - group)):
        parts = part_weights @ tallies
        wholes = whole_weights @ tallies
        whole = float(wholes.sum())
        squares = float((wholes**2).sum())
        rate = float(parts.sum()) / whole
        influences += sign * (parts - rate * wholes) / whole
        independent += rate * (1 - rate) / whole
        extremes.append((max(rate, 1 - rate) / whole, squares / whole))  # the largest influence, and the cluster size
        sizes.append((whole**2 / squares, whole))  # the effective number of subjects, and the cases
    largest, cluster_size = max(extremes)
    clustered = float(np.sum(np.square(influences)))
    return _design_effect(clustered, independent, largest, cluster_size, small_sample_correction(*min(sizes)))


def _design_effect(
    clustered: float, independent: float, largest: float, cluster_size: float, correction: float | None
) -> float | None:
    """Return correction × max(1, (clustered + largest² × cluster_size) / (independent + largest²)).

    `clustered` adds up the squares of the subjects' influences, and `independent` those of the cases'. A few mistakes
    cannot show whether mistakes come in runs, so one case with the `largest` influence is added, as if its subject's
    cases were all alike. Without a correction there are too few subjects, and the effect is None.
    """
    if correction is None:
        return None
    added = largest**2 or 1.0
    return correction * max(1.0, (clustered + added * cluster_size) / (independent + added))


def _whole_sample_correction(design: SampleDesign) -> float | None:
    return small_sample_correction(design.total / design.mean_cluster_size, design.total)


def _cell_slopes(measure: Callable[[Margins], Floats], margins: Margins) -> Floats:
    """Return a measure's derivative in each cell's count, by central differences in the margins that it adds to."""
    point = np.concatenate([margins.right, margins.true, margins.predicted])
    steps = 1e-4 * np.maximum(point, 1)

    def moved(sign: int) -> Floats:
        right, true, predicted = np.split(point + sign * np.diag(steps), 3, axis=1)
        return measure(replace(margins, right=right, true=true, predicted=predicted))

    slopes = np.nan_to_num((moved(1) - moved(-1)) / (2 * steps))
    by_right, by_true, by_predicted = np.split(slopes, 3)
    return np.asarray(np.diag(by_right) + by_true[:, None] + by_predicted)


def _inside_and_outside(share: Proportion, one_vs_rest: OneVsRest, scale: float) -> list[_AlikeCases]:
    """Return a proportion p's cases in its numerator, with influence scale × (1 − p), and the rest, with −scale × p."""
    part, whole = share.counts(one_vs_rest)
    part_weights, whole_weights = share.counts(_TALLY_WEIGHTS)
    return [
        _AlikeCases(part_weights, part, scale * (1 - part / whole)),
        _AlikeCases(whole_weights - part_weights, whole - part, -scale * part / whole),
    ]


def _tallied_design_effect(
    one_vs_rest: OneVsRest, groups: Sequence[_AlikeCases], correction: float | None
) -> float | None:
    """Return the design effect of a statistic whose influences depend only on the tally that a case is in."""
    weights, cases, influences = map(np.array, zip(*groups, strict=True))
    products = tally_products(one_vs_rest.matrix, one_vs_rest.positive)
    by_tally = influences @ weights
    members = weights.sum(axis=0)
    clustered = float(by_tally @ products @ by_tally)
    independent = float(cases @ influences**2)
    cluster_size = float(members @ products @ members / cases.sum())
    return _design_effect(clustered, independent, float(np.abs(influences).max()), cluster_size, correction)
