"""Calibration in three numbers: observed over expected, the intercept and the slope.

The calibration verdict tests these to say whether a model's probabilities can be trusted. Ideally they are 1, 0 and 1.
A `Ranking` is one score with its rows, and `Risks` is a table of the cases and the positives at each probability. An
`AsymptoticFit` holds estimates, their covariance, and a function for each row's influence on them, from which the
covariance of clustered rows is worked out.
"""

from dataclasses import dataclass

import numpy as np

from engine.base.array_types import Floats
from engine.base.remembered import remembered
from engine.evaluation.calibration.logistic import regress
from engine.evaluation.calibration.pooling import Risks, pooled_risks
from engine.evaluation.counts.ranking import Ranking
from engine.evaluation.statistic import AsymptoticFit


@dataclass(frozen=True, eq=False)
class Recalibration:
    """How a model's probabilities p compare with the outcomes.

    `ratio` is the positives over Σ p, and is None if every p is 0. `intercept` is a in logit(truth) = a + logit(p), and
    is None without both classes. `slope` is b in logit(truth) = a + b logit(p), and is None where p separates the
    classes. Both regressions leave out the `certain` cases, whose p is 0 or 1. Source: Cox, Biometrika 45 (1958).
    """

    observed: float
    expected: float
    chance_variance: float  # of the number observed, were the probabilities right
    certain: int
    ratio: AsymptoticFit | None
    intercept: AsymptoticFit | None
    slope: AsymptoticFit | None


@remembered
def recalibration(ranking: Ranking) -> Recalibration:
    """Fit the three measures of calibration to a score that is a probability."""
    risks = pooled_risks(ranking.sweep)
    chances = risks.chances
    expected = float((risks.cases * chances).sum())
    uncertain = risks.take(np.isfinite(risks.logits))
    intercept = slope = None
    if uncertain.positives.any() and uncertain.negatives.any():
        intercept = regress(ranking, uncertain, lambda logits: np.ones((1, len(logits))), slope_held=True)
    if not uncertain.separated:
        slope = regress(ranking, uncertain, lambda logits: np.stack([np.ones_like(logits), logits]))
    return Recalibration(
        observed=ranking.sweep.positives * ranking.sweep.class_weights[0],
        expected=expected,
        chance_variance=float((risks.cases * chances * (1 - chances)).sum()),
        certain=risks.certain,
        ratio=_ratio(ranking, risks, expected) if expected > 1e-50 else None,
        intercept=intercept,
        slope=slope,
    )


def _ratio(ranking: Ranking, risks: Risks, expected: float) -> AsymptoticFit:
    """Return observed over expected, with a variance by the delta method in which both of them vary.

    A case's influence is (outcome − ratio × probability) / expected, and the variance is the sum of their squares.
    """
    rows = ranking.rows
    score = ranking.score
    positive = ranking.positive
    sign = ranking.sweep.sign
    ratio = float(risks.positives.sum()) / expected

    def influence_of_case(truth: Floats | int, chances: Floats) -> Floats:
        return (truth - ratio * chances) / expected

    def influence() -> Floats:
        return influence_of_case(1.0 * (rows.truth == positive), score if sign > 0 else 1 - score)[None]

    chances = risks.chances
    variance = (
        risks.positives * influence_of_case(1, chances) ** 2 + risks.negatives * influence_of_case(0, chances) ** 2
    ).sum()
    return AsymptoticFit(np.array([ratio]), np.array([[variance]]), rows, influence)
