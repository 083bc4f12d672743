"""Logistic regression of the truth on terms made from the logit of the probability.

In the `einsum` subscripts, a and b run over the coefficients, and r over the rows or the pooled probabilities.
"""

from collections.abc import Callable

import numpy as np

from engine.base.array_types import Floats
from engine.base.blas import reserve_blas_buffer
from engine.evaluation.calibration.pooling import Risks, expit, logit
from engine.evaluation.counts.ranking import Ranking
from engine.evaluation.statistic import AsymptoticFit

Terms = Callable[[Floats], Floats]  # from logits, one line a coefficient
_MOST_STEPS = 60
_SETTLED = 1e-7  # the error left after a Newton step this small is about its square
_LONGEST_STEP = 20.0  # the most that one step changes a coefficient, unless some coefficient is already larger
_MOST_LEVERAGE = 0.9  # a cap that keeps the divisor 1 − leverage away from 0


def regress(ranking: Ranking, risks: Risks, terms: Terms, *, slope_held: bool = False) -> AsymptoticFit | None:
    """Fit a logistic regression by maximum likelihood, or return None where no finite coefficients fit best.

    With `slope_held`, the logit itself is an offset, with a coefficient of 1. A case's influence is the inverse
    information × its terms × (outcome − fitted probability).
    """
    found = _maximise(terms(risks.logits), risks.logits if slope_held else 0.0, risks)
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


def _maximise(x: Floats, offset: Floats | float, risks: Risks) -> tuple[Floats, Floats] | None:
    """Return the coefficients and the inverse information by Newton's method, or None if it does not settle.

    `x` has one line a term. A step is capped in length, and halved for as long as it lowers the likelihood.
    """

    def log_likelihood(coefficients: Floats) -> tuple[float, Floats]:
        linear = np.einsum("a,ar->r", coefficients, x) + offset
        return float((risks.positives * linear - risks.cases * np.logaddexp(0, linear)).sum()), expit(linear)

    coefficients = np.zeros(len(x))
    best, fitted = log_likelihood(coefficients)
    for _ in range(_MOST_STEPS):
        information = np.einsum("ar,br->ab", x * (risks.cases * fitted * (1 - fitted)), x)
        covariance = _inverse(information)
        if covariance is None:
            return None
        gradient = np.einsum("ar,r->a", x, risks.positives - risks.cases * fitted)
        step = np.einsum("ab,b->a", covariance, gradient)
        length = np.abs(step).max()
        largest = np.abs(coefficients).max()
        if length < _SETTLED * max(1, largest):
            return coefficients + step, covariance
        step *= min(1, max(_LONGEST_STEP, largest) / length)
        reached, fitted = log_likelihood(coefficients + step)
        while reached < best - 1e-12 * abs(best):
            step /= 2
            reached, fitted = log_likelihood(coefficients + step)
        coefficients = coefficients + step
        best = reached
    return None


def _inverse(information: Floats) -> Floats | None:
    """Return the inverse of an information matrix, or None if a term is all but a combination of the earlier ones."""
    reserve_blas_buffer()
    try:
        pivots = np.linalg.cholesky(information).diagonal() ** 2
        is_regular = (pivots > np.maximum(1e-12 * information.diagonal(), 1e-100)).all()
        return np.linalg.inv(information) if is_regular else None
    except np.linalg.LinAlgError:
        return None
