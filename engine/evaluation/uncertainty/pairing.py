"""Two groups of cases that share subjects: how their estimates vary together, and a paired test of a proportion.

When the same patients are tested at two visits, say, comparing the visits as independent groups would misjudge the
error of their difference. `group` and `everyone` are the confusion counts of one group and of all the rows.

A subject's influence is its first-order contribution to an estimate's error. The sum of the squared influences
estimates the variance, and the sum of their products across two groups estimates the covariance.
"""

import math
from types import SimpleNamespace

import numpy as np

from engine.base.array_types import Floats
from engine.evaluation import statistic as kinds
from engine.evaluation.counts.confusion_matrix import OneVsRest
from engine.evaluation.uncertainty import obuchowski, reweighted
from engine.evaluation.uncertainty.significance import normal_p
from engine.evaluation.uncertainty.subject_sums import TALLIES, subject_tallies

MOST_CORRELATED = 0.99  # caps the correlation of AUCs that share subjects, so that their difference keeps some error
_MOST_UNMATCHED = 0.2  # a paired test allows this share of all the cases to lack a partner from the same subject


def subject_influences(statistic: kinds.Statistic, group: OneVsRest, size: int) -> Floats | None:
    """Return what each of `size` subjects adds to a group's statistic, or None for a kind that is not paired."""
    matrix = group.matrix
    assert matrix.rows and matrix.decided
    design = matrix.rows.design
    if reweighted.depends_on_mix(statistic, group):
        return None
    if isinstance(statistic, kinds.Proportion):
        parts, wholes = _by_subject(statistic, subject_tallies(group, size))
        return _share_influences(parts, wholes) if wholes.any() else None
    if isinstance(statistic, kinds.Auc | kinds.Gini) and group.model and (ranking := group.model.ranking):
        if not ranking.pairs:
            return None
        influences = np.add(*obuchowski.subject_influences(ranking))
        return np.pad(influences, (0, size - len(influences)))
    if isinstance(statistic, kinds.MeanCost):
        costs = matrix.rows.costs(matrix.decided(), matrix.costs, matrix.shares)
        return design.subject_sums(costs - matrix.total_cost / matrix.cases, size) / matrix.cases
    if isinstance(statistic, kinds.Fitted) and not design.weights and (fit := statistic.fit(group)):
        return design.subject_sums(fit.influence()[-1], size)
    return None


def correlation(statistic: kinds.Statistic, first: OneVsRest, second: OneVsRest, size: int) -> float:
    """Return the correlation of a statistic between two groups, which is 0 if they share no subject.

    A positive one is lessened by a continuity correction, so that groups that agree fully still get an interval. For a
    proportion with one case a subject that is the φ of Newcombe, Statistics in Medicine 17 (1998), method 10. An AUC
    moves in far finer steps, and needs no such correction.
    """
    of_first = subject_influences(statistic, first, size)
    of_second = subject_influences(statistic, second, size)
    if of_first is None or of_second is None:
        return 0.0
    covariance = float((of_first * of_second).sum())
    if covariance and isinstance(statistic, kinds.Auc | kinds.Gini):
        return min(MOST_CORRELATED, covariance / math.sqrt((of_first**2).sum() * (of_second**2).sum()))
    if covariance > 0:
        covariance = max(0.0, covariance - float(np.ptp(of_first) * np.ptp(of_second)) / 2)
    return covariance / math.sqrt((of_first**2).sum() * (of_second**2).sum()) if covariance else 0.0


def paired_p(share: kinds.Proportion, group: OneVsRest, everyone: OneVsRest) -> float | None:
    """Test a group's proportion against that of the other cases, or return None unless the same subjects make both.

    It is a z-test of the difference, whose variance comes from each subject's influence on it. With one case a subject
    on each side, it is McNemar's test with the continuity correction.
    """
    rows = everyone.matrix.rows
    _, whole = share.counts(group)
    _, both = share.counts(everyone)
    if rows is None or not rows.design.has_subjects or abs(2 * whole - both) > _MOST_UNMATCHED * both:
        return None
    tallies = subject_tallies(everyone)
    own = subject_tallies(group, tallies.shape[1])
    parts, wholes = _by_subject(share, own)
    other_parts, other_wholes = _by_subject(share, tallies - own)
    if np.abs(wholes - other_wholes).sum() > _MOST_UNMATCHED * both:
        return None
    difference = parts.sum() / whole - other_parts.sum() / other_wholes.sum()
    influences = _share_influences(parts, wholes) - _share_influences(other_parts, other_wholes)
    subjects = both**2 / ((wholes + other_wholes) ** 2).sum()
    variance = (influences**2).sum() + difference**2 / subjects  # about a difference of 0
    corrected = abs(difference) - 1 / subjects
    return normal_p(corrected / math.sqrt(variance)) if corrected > 0 else 1.0


def _by_subject(share: kinds.Proportion, tallies: Floats) -> tuple[Floats, Floats]:
    """Return each subject's cases in a proportion's numerator, and those in its denominator."""
    named = dict(zip(TALLIES, tallies, strict=True))
    return share.counts(SimpleNamespace(**named, cases=tallies.sum(axis=0) - named["right"]))


def _share_influences(parts: Floats, wholes: Floats) -> Floats:
    return np.asarray((parts - wholes * parts.sum() / wholes.sum()) / wholes.sum())
