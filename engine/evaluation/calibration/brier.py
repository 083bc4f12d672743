"""How the Brier score varies from case to case."""

import numpy as np

from engine.base.array_types import Floats
from engine.base.remembered import remembered
from engine.evaluation.calibration.pooling import pooled_risks
from engine.evaluation.counts.model_counts import ModelCounts
from engine.evaluation.statistic import AsymptoticFit


@remembered
def brier_fit(model: ModelCounts) -> AsymptoticFit | None:
    """Return the Brier score, the mean of (probability − outcome)², with its variance, or None for a single case.

    The variance is the sample variance of those squares over the number of cases. Source of the score: Brier, Monthly
    Weather Review 78 (1950).
    """
    assert model.losses
    rankings = list(model.class_rankings.values()) if model.losses.over_classes else [*filter(None, [model.ranking])]
    rows = rankings[0].rows
    sweep = rankings[0].sweep
    if rows.design.total < 2:
        return None
    weights = rows.design.weights
    cases = float(rows.design.weighted(weights.of(rows.truth)).sum()) if weights else rows.design.total
    mean = model.losses.squared / cases

    def influence() -> Floats:
        # Where lower means positive, the score is the probability of the other class.
        squares = sum((r.score - ((rows.truth == r.positive) == (r.sweep.sign > 0))) ** 2 for r in rankings)
        return np.atleast_2d((squares - mean) / cases)

    if model.losses.over_classes:
        variance = rows.design.covariance(influence(), np.ones(len(rows.truth), np.bool_)).item() * cases
    else:
        risks = pooled_risks(sweep)
        chances = risks.chances
        squares = risks.positives * ((1 - chances) ** 2 - mean) ** 2 + risks.negatives * (chances**2 - mean) ** 2
        variance = squares.sum() / (rows.design.total - 1) / cases
    return AsymptoticFit(np.array([mean]), np.array([[variance]]), rows, influence)
