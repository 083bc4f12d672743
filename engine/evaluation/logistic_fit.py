"""The maximum-likelihood fit of a logistic regression, by Newton's method.

It fits both the user's logistic models and the calibration intercept and slope of any model's probabilities.

The regression says that logit(p) = offset + Σ coefficient × term, where p is the probability of a positive. The
information is minus the second derivative of the log-likelihood, and its inverse is the coefficients' covariance. In
the `einsum` subscripts, a and b run over the terms, and r over the rows.
"""

import numpy as np

from engine.base.array_types import Floats
from engine.base.blas import reserve_blas_buffer
from engine.evaluation.calibration.pooling import expit

_MOST_STEPS = 60  # a fit that exists settles in about ten
_SETTLED = 1e-7  # the error left after a Newton step this small is about its square
_LONGEST_STEP = 20.0  # the most that one step changes a coefficient, unless some coefficient is already larger
_FEW_TERMS = 24  # up to this many, BLAS saves less time than its idle threads go on to waste


def maximise(
    x: Floats, positives: Floats, cases: Floats, *, offset: Floats | float = 0.0, start: Floats | None = None
) -> tuple[Floats, Floats] | None:
    """Return the coefficients and the inverse information, or None if no finite coefficients fit best.

    That is so where the terms separate the classes, or one term is a combination of the others. `x` has one line a
    term, and each row stands for some `cases`, of which some are `positives`. A `start` near the answer only saves
    steps. A step is capped in length, and halved for as long as it lowers the likelihood.
    """

    def log_likelihood(coefficients: Floats) -> tuple[float, Floats]:
        linear = np.einsum("a,ar->r", coefficients, x) + offset
        log_of_one_plus_odds = np.maximum(linear, 0) + np.log1p(np.exp(-np.abs(linear)))  # `logaddexp` is slower
        return float((positives * linear - cases * log_of_one_plus_odds).sum()), expit(linear)

    coefficients = np.zeros(len(x)) if start is None else start
    best, fitted = log_likelihood(coefficients)
    for _ in range(_MOST_STEPS):
        covariance = _inverse(cross_products(x, cases * fitted * (1 - fitted)))
        if covariance is None:
            return None
        gradient = np.einsum("ar,r->a", x, positives - cases * fitted)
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


def cross_products(x: Floats, weights: Floats | float) -> Floats:
    """Return, for each two terms, the sum over the rows of weight × one term × the other."""
    reserve_blas_buffer()
    return np.asarray(np.einsum("ar,br->ab", x * weights, x, optimize=len(x) > _FEW_TERMS))


def _inverse(information: Floats) -> Floats | None:
    """Return the inverse of an information matrix, or None if a term is all but a combination of the earlier ones."""
    try:
        pivots = np.linalg.cholesky(information).diagonal() ** 2
        is_regular = (pivots > np.maximum(1e-12 * information.diagonal(), 1e-100)).all()
        return np.linalg.inv(information) if is_regular else None
    except np.linalg.LinAlgError:
        return None
