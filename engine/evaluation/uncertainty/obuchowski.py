"""Obuchowski's variance of an AUC whose cases come in subjects. With one case a subject it is DeLong's."""

from collections.abc import Sequence

import numpy as np

from engine.base.array_types import Floats
from engine.evaluation.counts.ranking import Ranking
from engine.evaluation.uncertainty.delong import of_a_negative, of_a_positive
from engine.evaluation.uncertainty.design_effects import t_allowance
from engine.evaluation.uncertainty.remembered import remembered
from engine.evaluation.uncertainty.subject_sums import by_subject, products


@remembered
def auc_variance(ranking: Ranking) -> float | None:
    """None with fewer than two subjects of a class."""
    covariances = auc_covariances([ranking])
    return None if covariances is None else max(0.0, covariances.item())


def auc_covariances(rankings: Sequence[Ranking]) -> Floats | None:
    """Between several scores of one class on the same rows, widened for few subjects."""
    rows = rankings[0].sweep.rows
    assert rows
    sizes = [by_subject(rows, members) for members in (rows.positive, ~rows.positive)]
    with_positives, with_negatives, either = map(np.count_nonzero, (*sizes, sizes[0] + sizes[1]))
    if min(with_positives, with_negatives) < 2:
        return None
    own, others = map(np.array, zip(*map(influences, rankings), strict=True))
    across = np.einsum("as,bs->ab", own, others)
    covariances = (
        products(own) * with_positives / (with_positives - 1)
        + products(others) * with_negatives / (with_negatives - 1)
        + (across + across.T) * either / (either - 1)
    )
    fewest = min((float(cases.sum() ** 2 / (cases**2).sum()), float(cases.sum())) for cases in sizes)
    widening = t_allowance(*fewest)
    return None if widening is None else np.asarray(covariances * widening)


def influences(ranking: Ranking) -> tuple[Floats, Floats]:
    """Of each subject's positives on the AUC, and of its negatives."""
    sweep, rows, auc = ranking.sweep, ranking.sweep.rows, ranking.auc
    assert rows and auc is not None
    at, ties = sweep.steps(), np.diff(rows.ends)
    own = np.repeat((of_a_positive(sweep, at) - auc) / sweep.positives, ties) * rows.positive
    others = np.repeat((of_a_negative(sweep, at) - auc) / sweep.negatives, ties) * ~rows.positive
    return by_subject(rows, own), by_subject(rows, others)
