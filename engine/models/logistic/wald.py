"""Wald's 95% interval and test of each coefficient: estimate ± z × standard error.

The covariance is the inverse information. Where cases come in clusters, such as one subject's, it is the sandwich
V M V × G / (G − 1) × (n − 1) / (n − k), where V is that inverse, M is the sum over the G clusters of the outer product
of each one's score (its sum of terms × residual), n is the number of cases and k that of the coefficients.

These give the intervals and p-values of a logistic regression's odds ratios. `learner.whole` is the fit to all the
rows. It is on standardised terms (the predictors, one a line of `learner.matrix.x`, after the intercept's), so the
coefficients and their covariance are converted to the columns' own units. The design says each row's subject.
"""

from typing import NamedTuple

import numpy as np

from engine.base.array_types import Floats
from engine.data.sample_design import SampleDesign
from engine.evaluation.calibration.pooling import expit
from engine.evaluation.logistic_fit import cross_products
from engine.evaluation.statistic import Interval
from engine.evaluation.uncertainty.intervals import Z
from engine.evaluation.uncertainty.significance import normal_p
from engine.models.logistic.learner import SCORED_CLASS, LogisticLearner

# The sandwich is too narrow with few clusters. These two limits are rules of thumb.
_FEWEST_CLUSTERS = 20
_FEWEST_CLUSTERS_A_COEFFICIENT = 2


class Coefficient(NamedTuple):
    """A coefficient, with its standard error unless none would hold."""

    value: float
    error: float | None

    @property
    def interval(self) -> Interval | None:
        return None if self.error is None else (self.value - Z * self.error, self.value + Z * self.error)

    @property
    def p(self) -> float | None:
        """The two-sided p of a true coefficient of 0."""
        return normal_p(self.value / self.error) if self.error else None


def wald_coefficients(learner: LogisticLearner, design: SampleDesign) -> list[Coefficient]:
    """Return the intercept and then each term's coefficient, in the markers' own units. `design` is the used rows'."""
    conversion = learner.matrix.to_own_units(len(learner.whole.lines))
    values = (conversion @ learner.whole.coefficients).tolist()
    covariance = _cluster_robust(learner, design.renumbered()) if design.has_subjects else learner.covariance
    if covariance is None:
        return [Coefficient(value, None) for value in values]
    variances = np.einsum("ab,bc,ac->a", conversion, covariance, conversion)  # the diagonal of C V Cᵀ
    return list(map(Coefficient, values, np.sqrt(variances.clip(0)).tolist()))


def _cluster_robust(learner: LogisticLearner, design: SampleDesign) -> Floats | None:
    """Return the sandwich covariance of the standardised coefficients, or None if the clusters are too few."""
    clusters = design.subject_total or 0
    coefficient_count = len(learner.whole.lines)
    if clusters < max(_FEWEST_CLUSTERS, _FEWEST_CLUSTERS_A_COEFFICIENT * coefficient_count):
        return None
    rows = learner.data.rows
    residuals = (learner.data.truth[rows] == SCORED_CLASS) - expit(learner.logits(learner.whole, rows))
    scores = np.array([design.subject_sums(line[rows] * residuals) for line in learner.matrix.x[:coefficient_count]])
    correction = clusters / (clusters - 1) * (design.total - 1) / (design.total - coefficient_count)
    return np.asarray(correction * learner.covariance @ cross_products(scores, 1.0) @ learner.covariance)
