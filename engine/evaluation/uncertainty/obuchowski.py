"""Obuchowski's variance of an AUC whose cases come in subjects. With one case a subject it is DeLong's.

A subject is a cluster of cases, such as one patient's lesions. A case's *placement* is the share of the other class
that it is rightly ranked against, and its *influence* on the AUC is (placement − AUC) / the size of its class. The
influences are added up within each subject before they are squared. Source: Obuchowski, Biometrics 53 (1997).
"""

from collections.abc import Sequence

import numpy as np

from engine.base.array_types import Floats
from engine.base.remembered import remembered
from engine.evaluation.counts.ranking import Ranking
from engine.evaluation.uncertainty.delong import negative_placements, positive_placements
from engine.evaluation.uncertainty.design_effects import t_quantile_correction
from engine.evaluation.uncertainty.subject_sums import cross_products


@remembered
def auc_variance(ranking: Ranking) -> float | None:
    """Return the variance of one AUC, or None with fewer than two subjects of a class."""
    covariances = auc_covariances([ranking])
    return None if covariances is None else max(0.0, covariances.item())


def auc_covariances(rankings: Sequence[Ranking]) -> Floats | None:
    """Return the covariances of the AUCs of several scores on the same rows, or None with under two subjects a class.

    With a and b the influences of a subject's positives and negatives, a variance is
    Σ a² I₁ / (I₁ − 1) + Σ b² I₀ / (I₀ − 1) + 2 Σ a b I / (I − 1), where I₁ subjects have a positive case, I₀ a negative
    one, and I either. It is then widened for few subjects.
    """
    rows = rankings[0].sweep.rows
    assert rows
    positives = rows.design.subject_sums(rows.positive)
    negatives = rows.design.subject_sums(~rows.positive)
    with_positives = np.count_nonzero(positives)
    with_negatives = np.count_nonzero(negatives)
    with_either = np.count_nonzero(positives + negatives)
    if min(with_positives, with_negatives) < 2:
        return None
    influences = [subject_influences(ranking) for ranking in rankings]
    of_positives, of_negatives = map(np.array, zip(*influences, strict=True))
    across = np.einsum("as,bs->ab", of_positives, of_negatives)
    covariances = (
        cross_products(of_positives) * with_positives / (with_positives - 1)
        + cross_products(of_negatives) * with_negatives / (with_negatives - 1)
        + (across + across.T) * with_either / (with_either - 1)
    )
    # Each class's effective number of subjects, (Σ m)² / Σ m², and its cases. The class with fewer sets the widening.
    sizes = [(float(cases.sum() ** 2 / (cases**2).sum()), float(cases.sum())) for cases in (positives, negatives)]
    correction = t_quantile_correction(*min(sizes))
    return None if correction is None else np.asarray(covariances * correction)


def subject_influences(ranking: Ranking) -> tuple[Floats, Floats]:
    """Return each subject's sum of (placement − AUC) / the size of the class, over its positives and its negatives."""
    sweep = ranking.sweep
    rows = sweep.rows
    auc = ranking.auc
    assert rows and auc is not None
    steps = sweep.steps()
    ties = np.diff(rows.ends)
    of_positives = np.repeat((positive_placements(sweep, steps) - auc) / sweep.positives, ties) * rows.positive
    of_negatives = np.repeat((negative_placements(sweep, steps) - auc) / sweep.negatives, ties) * ~rows.positive
    return rows.design.subject_sums(of_positives), rows.design.subject_sums(of_negatives)
