"""Calibration in three numbers: observed over expected, the intercept and the slope."""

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
    """The two regressions leave out the `certain` cases, given exactly 0 or 1, which have no logit."""

    observed: int
    expected: float
    chance_variance: float  # of the number observed, were the probabilities right
    certain: int
    ratio: AsymptoticFit | None
    intercept: AsymptoticFit | None
    slope: AsymptoticFit | None


@remembered
def recalibration(ranking: Ranking) -> Recalibration:
    risks = pooled_risks(ranking.sweep)
    chances = risks.chances
    inner = risks.take(np.isfinite(risks.logits))
    expected = float((risks.cases * chances).sum())
    both = inner.positives.any() and inner.negatives.any()
    return Recalibration(
        ranking.sweep.positives,
        expected,
        float((risks.cases * chances * (1 - chances)).sum()),
        risks.certain,
        _ratio(ranking, risks, expected) if expected > 1e-50 else None,
        regress(ranking, inner, lambda logits: np.ones((1, len(logits))), slope_held=True) if both else None,
        None if inner.separated else regress(ranking, inner, lambda logits: np.stack([np.ones_like(logits), logits])),
    )


def _ratio(ranking: Ranking, risks: Risks, expected: float) -> AsymptoticFit:
    """By the delta method, in which the number expected varies with the sample too."""
    rows = ranking.rows
    score = ranking.score
    positive = ranking.positive
    sign = ranking.sweep.sign
    ratio = ranking.sweep.positives / expected

    def moved(truth: Floats | int, chances: Floats) -> Floats:
        return (truth - ratio * chances) / expected

    def influence() -> Floats:
        return moved(1.0 * (rows.truth == positive), score if sign > 0 else 1 - score)[None]

    chances = risks.chances
    variance = (risks.positives * moved(1, chances) ** 2 + risks.negatives * moved(0, chances) ** 2).sum()
    return AsymptoticFit(np.array([ratio]), np.array([[variance]]), rows, influence)
