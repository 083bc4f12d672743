"""The smooth calibration curve: a logistic regression on a restricted cubic spline of the logit.

The curve gives the observed share of positives at each predicted probability ("chance"). `smooth_calibration` makes it
for the calibration chart. `fit_bend` makes it for the test of whether it is *bent*, that is, not a straight line on the
logit scale. `Risks` is a table, by rising logit, of the cases and the positives at each probability.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.base.array_types import Floats
from engine.base.remembered import remembered
from engine.evaluation.calibration.logistic import Terms, regress
from engine.evaluation.calibration.pooling import Risks, expit, logit, pooled_risks
from engine.evaluation.calibration.recalibration import recalibration
from engine.evaluation.counts.ranking import Ranking
from engine.evaluation.statistic import AsymptoticFit
from engine.evaluation.uncertainty.independent import Uncertainty

_FEWEST_VALUES = 8  # different probabilities. With fewer, a curve would only join the dots.
# The cases that the rarer class needs, and the quantiles at which the knots then stand. With no knots it is a line.
_KNOTS = ((500, (0.05, 0.275, 0.5, 0.725, 0.95)), (100, (0.05, 0.35, 0.65, 0.95)), (20, (0.1, 0.5, 0.9)), (5, ()))
_DRAWN_BETWEEN = np.array([0.005, 0.995])  # quantiles of the probabilities
_POINTS = 120
_BEND_POOL = 1 / 32  # of a logit. Every evaluation tests for a bend, so that fit is to a short table.


@dataclass(frozen=True, eq=False)
class SmoothCalibration:
    """The fitted share of positives at each of some probabilities."""

    chances: Floats
    observed: Floats
    band: tuple[Floats, Floats] | None  # the 95% interval at each point


@dataclass(frozen=True, eq=False)
class _Spline:
    fit: AsymptoticFit
    chances: Floats  # where it is drawn
    terms: Floats  # the spline's basis at those probabilities


@dataclass(frozen=True, eq=False)
class Bend:
    """How far the calibration curve departs from its best line. The fit's terms after the first two are curved."""

    fit: AsymptoticFit
    distance: float  # between the two, as a probability, for the average case


def smooth_calibration(ranking: Ranking, uncertainty: Uncertainty) -> SmoothCalibration | None:
    """Return the smooth calibration curve with its band.

    It is None with too few cases or different probabilities, or where the score separates the classes.
    """
    if (spline := _spline(ranking)) is None:
        return None
    logits = np.einsum("a,ap->p", spline.fit.values, spline.terms)
    half = uncertainty.half_widths(spline.fit, spline.terms)
    band = None if half is None else (expit(logits - half), expit(logits + half))
    return SmoothCalibration(spline.chances, expit(logits), band)


@remembered
def fit_bend(ranking: Ranking) -> Bend | None:
    """Fit the curve to the cases between 0 and 1, or return None if they cannot carry more than a line."""
    line = recalibration(ranking).slope
    if line is None:
        return None
    risks = pooled_risks(ranking.sweep)
    risks = _coarser(risks.take(np.isfinite(risks.logits)))
    fitted = _fit_spline(ranking, risks)
    if fitted is None:
        return None
    fit, terms = fitted
    if len(fit.values) <= len(line.values):  # it has no curved term
        return None
    on_curve = expit(np.einsum("a,ar->r", fit.values, terms(risks.logits)))
    on_line = expit(line.values[0] + line.values[1] * risks.logits)
    return Bend(fit, float(np.average(np.abs(on_curve - on_line), weights=risks.cases)))


def _coarser(risks: Risks) -> Risks:
    """Pool the cases whose logits are near, at their mean logit."""
    _, pools = np.unique(np.floor(risks.logits / _BEND_POOL), return_inverse=True)
    cases = np.bincount(pools, risks.cases).astype(np.float64)
    positives = np.bincount(pools, risks.positives).astype(np.float64)
    counted = np.bincount(pools, risks.counted).astype(np.float64)
    return Risks(np.bincount(pools, risks.cases * risks.logits) / cases, positives, cases, counted)


@remembered
def _spline(ranking: Ranking) -> _Spline | None:
    """Fit the spline to all the cases, and evaluate its terms at the probabilities where the curve is drawn."""
    risks = pooled_risks(ranking.sweep)
    fitted = _fit_spline(ranking, risks)
    if fitted is None:
        return None
    fit, terms = fitted
    chances = _drawn_chances(risks, _ends(risks))
    return _Spline(fit, chances, terms(logit(chances)))


def _fit_spline(ranking: Ranking, risks: Risks) -> tuple[AsymptoticFit, Terms] | None:
    """Return the fit with the most knots that the rarer class has enough cases for, and the function of its terms.

    If a fit does not converge, the next fewer knots are tried. The result is None if none converges, if there are too
    few different probabilities, or if one cut-off separates the classes.
    """
    if np.count_nonzero(np.isfinite(risks.logits)) < _FEWEST_VALUES or risks.separated:
        return None
    rarer = min(ranking.sweep.positives, ranking.sweep.negatives)
    ends = _ends(risks)
    for needed, quantiles in _KNOTS:
        knots = np.unique(risks.quantiles(np.array(quantiles)).clip(*ends))
        terms = partial(_terms, knots, ends)
        if rarer >= needed and (fit := regress(ranking, risks, terms)):
            return fit, terms
    return None


def _ends(risks: Risks) -> tuple[float, float]:
    """Return finite logits to stand in for the probabilities 0 and 1: half the lowest odds, and twice the highest."""
    finite = risks.logits[np.isfinite(risks.logits)]
    return finite[0] - np.log(2), finite[-1] + np.log(2)


def _drawn_chances(risks: Risks, ends: tuple[float, float]) -> Floats:
    """Return evenly spaced probabilities that span the middle 99% of the cases."""
    low, high = expit(risks.quantiles(_DRAWN_BETWEEN).clip(*ends))
    return np.linspace(low, high, _POINTS)


def _terms(knots: Floats, ends: tuple[float, float], logits: Floats) -> Floats:
    """Return the terms of a restricted cubic spline, which is cubic between the knots and straight beyond them.

    See Harrell, Regression Modeling Strategies, which is also the source of the knots' quantiles.
    """
    x = logits.clip(*ends)
    cubes = [np.maximum(x - knot, 0) ** 3 for knot in knots]
    bends = [(cube - cubes[-1]) / (knots[-1] - knot) for cube, knot in zip(cubes[:-1], knots, strict=False)]
    return np.stack([np.ones_like(x), x, *((bend - bends[-1]) / (knots[-1] - knots[0]) for bend in bends[:-1])])
