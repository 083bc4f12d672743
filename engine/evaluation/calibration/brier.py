"""The Brier score with its sampling variance, for its confidence interval and for paired comparisons.

A *ranking* is one class's score for every row, with the true classes. With `losses.over_classes`, the model has a
probability for each class, and a case's squared errors are summed over them. A case's *influence* is its share of the
estimate's error, (its squared error − the mean) / n, from which a variance for clustered cases can be built. A row may
stand for several cases (`rows.design`), and `weights` reweight the classes to a prevalence that the user gave.
"""

import numpy as np

from engine.base.array_types import Floats
from engine.base.remembered import remembered
from engine.evaluation.calibration.pooling import pooled_risks
from engine.evaluation.counts.model_counts import ModelCounts
from engine.evaluation.counts.ranking import Ranking
from engine.evaluation.statistic import AsymptoticFit


@remembered
def brier_fit(model: ModelCounts) -> AsymptoticFit | None:
    """Return the Brier score, the mean of (probability − outcome)², with its variance, or None for a single case.

    The variance is the sample variance of those squares over the number of cases. Source of the score: Brier, Monthly
    Weather Review 78 (1950).
    """
    assert model.losses
    if model.losses.over_classes:
        rankings = list(model.class_rankings.values())
    else:
        rankings = [model.ranking] if model.ranking else []
    rows = rankings[0].rows
    sweep = rankings[0].sweep
    if rows.design.total < 2:
        return None
    weights = rows.design.weights
    cases = float(rows.design.weighted(weights.of(rows.truth)).sum()) if weights else rows.design.total
    mean = model.losses.squared / cases

    def squared_errors(ranking: Ranking) -> Floats:
        is_positive = rows.truth == ranking.positive
        # Where lower means positive, the score is the probability of the other class.
        outcome = is_positive if ranking.sweep.sign > 0 else ~is_positive
        return np.asarray((ranking.score - outcome) ** 2)

    def influence() -> Floats:
        squares = sum(squared_errors(ranking) for ranking in rankings)
        return np.atleast_2d((squares - mean) / cases)

    if model.losses.over_classes:
        variance = rows.design.covariance(influence(), np.ones(len(rows.truth), np.bool_)).item() * cases
    else:
        # The numbers of positives and negatives at each probability give the sum with no pass over the rows.
        risks = pooled_risks(sweep)
        chances = risks.chances
        squares = risks.positives * ((1 - chances) ** 2 - mean) ** 2 + risks.negatives * (chances**2 - mean) ** 2
        variance = squares.sum() / (rows.design.total - 1) / cases
    return AsymptoticFit(np.array([mean]), np.array([[variance]]), rows, influence)
