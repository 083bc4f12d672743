"""Logistic regression of the truth on terms made from the logit of the probability.

The calibration intercept, slope and spline are all fitted here. For speed the fit uses `Risks`, the numbers of cases
and of positives at each probability. The `Ranking`, with each row's score and true class, is read only for the rows'
*influence* on the coefficients, from which robust (sandwich) variances are built.

In the `einsum` subscripts, a and b run over the coefficients, and r over the rows or the pooled probabilities.
"""

from collections.abc import Callable

import numpy as np

from engine.base.array_types import Floats
from engine.evaluation.calibration.pooling import Risks, expit, logit
from engine.evaluation.counts.ranking import Ranking
from engine.evaluation.logistic_fit import maximise
from engine.evaluation.statistic import AsymptoticFit

Terms = Callable[[Floats], Floats]  # turns logits into the design matrix, with a row for each coefficient
_MOST_LEVERAGE = 0.9  # a cap that keeps the divisor 1 − leverage away from 0


def regress(ranking: Ranking, risks: Risks, terms: Terms, *, slope_held: bool = False) -> AsymptoticFit | None:
    """Fit a logistic regression by maximum likelihood, or return None where no finite coefficients fit best.

    With `slope_held`, the logit itself is an offset, with a coefficient of 1. A case's influence is the inverse
    information × its terms × (outcome − fitted probability).
    """
    solution = maximise(terms(risks.logits), risks.positives, risks.cases, offset=risks.logits if slope_held else 0.0)
    if solution is None:
        return None
    coefficients, covariance = solution
    rows = ranking.rows
    score = ranking.score
    positive = ranking.positive
    sign = ranking.sweep.sign  # -1 where the score is the probability of the other class
    fits_the_certain = risks.certain > 0  # the caller kept the cases whose probability is exactly 0 or 1

    def influence() -> Floats:
        logits = sign * logit(score)
        is_in_fit = np.isfinite(logits) | fits_the_certain
        logits[~is_in_fit] = 0
        design_matrix = terms(logits)
        predicted = expit(np.einsum("a,ar->r", coefficients, design_matrix) + (logits if slope_held else 0))
        influence_per_residual = np.einsum("ab,br->ar", covariance, design_matrix)
        residuals = (rows.truth == positive) - predicted
        if weights := rows.design.weights:
            # A heavy case pulls the fit towards itself and so hides its residual, which its leverage restores (HC3).
            leverages = (
                weights.of(rows.truth)
                * predicted
                * (1 - predicted)
                * (influence_per_residual * design_matrix).sum(axis=0)
            )
            residuals /= 1 - leverages.clip(0, _MOST_LEVERAGE)
        return np.asarray(influence_per_residual * residuals * is_in_fit)

    return AsymptoticFit(coefficients, covariance, rows, influence)
