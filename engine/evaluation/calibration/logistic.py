"""Logistic regression of the truth on terms made from the logit of the probability.

In the `einsum` subscripts, a and b run over the coefficients, and r over the rows or the pooled probabilities.
"""

from collections.abc import Callable

import numpy as np

from engine.base.array_types import Floats
from engine.evaluation.calibration.pooling import Risks, expit, logit
from engine.evaluation.counts.ranking import Ranking
from engine.evaluation.logistic_fit import maximise
from engine.evaluation.statistic import AsymptoticFit

Terms = Callable[[Floats], Floats]  # from logits, one line a coefficient
_MOST_LEVERAGE = 0.9  # a cap that keeps the divisor 1 − leverage away from 0


def regress(ranking: Ranking, risks: Risks, terms: Terms, *, slope_held: bool = False) -> AsymptoticFit | None:
    """Fit a logistic regression by maximum likelihood, or return None where no finite coefficients fit best.

    With `slope_held`, the logit itself is an offset, with a coefficient of 1. A case's influence is the inverse
    information × its terms × (outcome − fitted probability).
    """
    found = maximise(terms(risks.logits), risks.positives, risks.cases, offset=risks.logits if slope_held else 0.0)
    if found is None:
        return None
    coefficients, covariance = found
    rows = ranking.rows
    score = ranking.score
    positive = ranking.positive
    sign = ranking.sweep.sign
    fits_the_certain = risks.certain > 0

    def influence() -> Floats:
        logits = sign * logit(score)
        fitted_to = np.isfinite(logits) | fits_the_certain
        logits[~fitted_to] = 0
        x = terms(logits)
        predicted = expit(np.einsum("a,ar->r", coefficients, x) + (logits if slope_held else 0))
        pulls = np.einsum("ab,br->ar", covariance, x)
        residuals = (rows.truth == positive) - predicted
        if weights := rows.design.weights:
            # A heavy case pulls the fit towards itself and so hides its residual, which its leverage restores (HC3).
            leverages = weights.of(rows.truth) * predicted * (1 - predicted) * (pulls * x).sum(axis=0)
            residuals /= 1 - leverages.clip(0, _MOST_LEVERAGE)
        return np.asarray(pulls * residuals * fitted_to)

    return AsymptoticFit(coefficients, covariance, rows, influence)
