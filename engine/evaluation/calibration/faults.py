"""The ways in which predicted risks can be miscalibrated: in their level, their spread and their shape.

The calibration page and the results by subgroup both use these tests, so that they agree.

The level is observed over expected positives, the spread is the calibration slope, and the shape is the departure of a
spline from the logistic calibration line (its *bend*).

A `Ranking` holds the risks and the true classes, and a `Recalibration` the fitted ratio and slope. The `Uncertainty`
gives a fit's covariance under the sample's design, such as several cases a patient. The *design effect* is that
variance over the one for independent cases. `Z` is the normal quantile of a 95% interval.
"""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from engine.evaluation.calibration.recalibration import Recalibration, recalibration
from engine.evaluation.calibration.smoothing import fit_bend
from engine.evaluation.counts.ranking import Ranking
from engine.evaluation.uncertainty.independent import Uncertainty
from engine.evaluation.uncertainty.intervals import Z
from engine.evaluation.uncertainty.significance import normal_p

CLEAR = 0.005  # the p-value under which a fault is clear. The tests are approximate; this keeps false alarms under 1%.
_LEVEL_MATTERS = 0.1  # the share by which the rarer outcome is miscounted
_BEND_MATTERS = 0.05  # the mean distance of the curve from its best line, as a share of the rarer outcome's rate
_HARMLESS_SLOPES = (0.8, 1.25)
_CHI_SQUARE_95 = 7.81  # with three degrees of freedom, which is the most that a bend has

FaultName = Literal["too_low", "too_high", "too_extreme", "too_cautious", "bent"]


@dataclass(frozen=True)
class Fault:
    """One way in which the risks may be off, with its test and whether it is large enough to matter."""

    name: FaultName
    size: float  # observed over expected, the slope, or the curve's mean distance from its best line
    p: float
    matters: bool
    is_ruled_out: bool  # even the far end of its interval would not matter


def find_faults(ranking: Ranking, uncertainty: Uncertainty) -> list[Fault]:
    """Return those of the three faults that can be tested, with Bonferroni's correction for their number."""
    fitted = recalibration(ranking)
    level = _reweighted_level if ranking.sweep.weights else _level
    tested = (
        level(fitted, ranking.sweep.weighted_cases, uncertainty),
        _spread(fitted, uncertainty),
        _shape(ranking, uncertainty),
    )
    faults = [fault for fault in tested if fault]
    return [replace(fault, p=min(1.0, fault.p * len(faults))) for fault in faults]


def ratio_design_effect(found: Recalibration, uncertainty: Uncertainty) -> float | None:
    """Return the design effect of observed over expected, or None where the sample cannot tell it."""
    covariance = uncertainty.fit_covariance(found.ratio) if found.ratio else None
    if found.ratio is None or covariance is None:
        return None
    independent = found.ratio.covariance.item()
    return max(1.0, covariance.item() / independent) if independent else 1.0


def _level(fitted: Recalibration, cases: float, uncertainty: Uncertainty) -> Fault | None:
    """Test the number of positives against the number expected, or return None if it cannot be tested.

    The statistic is the binomial deviance, 2 Σ observed × ln(observed / expected) over both classes, rescaled to the
    variance of unequal risks and divided by the design effect. A normal test would raise false alarms where very few
    cases are expected.
    """
    observed = fitted.observed
    expected = fitted.expected
    design_effect = ratio_design_effect(fitted, uncertainty)
    if design_effect is None or not fitted.chance_variance or not 0 < expected < cases:
        return None
    variance = fitted.chance_variance * design_effect
    sides = ((observed, expected), (cases - observed, cases - expected))
    deviance = max(0.0, 2 * sum(seen * math.log(seen / due) for seen, due in sides if seen))
    # Cases of differing risks vary less than those of one risk, for which the deviance is made.
    z = math.sqrt(deviance * expected * (1 - expected / cases) / variance)
    return _level_fault(fitted, cases, z, math.sqrt(variance))


def _reweighted_level(fitted: Recalibration, cases: float, uncertainty: Uncertainty) -> Fault | None:
    """Test the level at a given prevalence, by Wald's test on the log of observed over expected.

    The number of positives then follows from the prevalence, and the uncertainty is in the number expected.
    """
    covariance = uncertainty.fit_covariance(fitted.ratio) if fitted.ratio else None
    if covariance is None or not covariance.item() or not fitted.observed or not 0 < fitted.expected < cases:
        return None
    ratio = fitted.observed / fitted.expected
    error_of_log = math.sqrt(covariance.item()) / ratio
    return _level_fault(fitted, cases, math.log(ratio) / error_of_log, fitted.expected * error_of_log)


def _level_fault(fitted: Recalibration, cases: float, z: float, error: float) -> Fault:
    """Return the fault in the level, given its test statistic and the standard error of the number miscounted."""
    observed = fitted.observed
    expected = fitted.expected
    miscounted = abs(observed - expected)
    limit = _LEVEL_MATTERS * min(expected, cases - expected)
    return Fault(
        "too_low" if observed > expected else "too_high",
        observed / expected,
        normal_p(z),
        matters=miscounted >= limit,
        is_ruled_out=miscounted + Z * error < limit,
    )


def _spread(fitted: Recalibration, uncertainty: Uncertainty) -> Fault | None:
    """Test the calibration slope against 1 by Wald's test, or return None if it has no interval."""
    slope_alone = np.array([[0.0], [1.0]])  # the contrast that picks the slope from (intercept, slope)
    halves = uncertainty.half_widths(fitted.slope, slope_alone) if fitted.slope else None
    if fitted.slope is None or halves is None or not halves.item():
        return None
    slope = float(fitted.slope.values[-1])
    half = halves.item()
    lowest, highest = _HARMLESS_SLOPES
    return Fault(
        "too_extreme" if slope < 1 else "too_cautious",
        slope,
        normal_p(Z * (slope - 1) / half),
        matters=not lowest <= slope <= highest,
        is_ruled_out=lowest <= slope - half and slope + half <= highest,
    )


def _shape(ranking: Ranking, uncertainty: Uncertainty) -> Fault | None:
    """Test the curved terms of the calibration spline together by Wald's test, or return None if it has none."""
    bend = fit_bend(ranking)
    covariance = uncertainty.fit_covariance(bend.fit) if bend else None
    if bend is None or covariance is None:
        return None
    curved = bend.fit.values[2:]  # the coefficients after the intercept and the linear term
    chi_square = float(curved @ np.linalg.pinv(covariance[2:, 2:], hermitian=True) @ curved)
    cases = ranking.sweep.weighted_cases
    rate = min(ranking.sweep.prevalence, 1 - ranking.sweep.prevalence)
    design_effect = np.trace(covariance) / np.trace(bend.fit.covariance)
    # An approximate 95% margin of error for the curve's distance from its line.
    by_chance = math.sqrt(_CHI_SQUARE_95 * design_effect * rate * (1 - rate) / cases)
    return Fault(
        "bent",
        bend.distance,
        _chi_square_p(max(0.0, chi_square), len(curved)),
        matters=bend.distance >= _BEND_MATTERS * rate,
        is_ruled_out=bend.distance + by_chance < _BEND_MATTERS * rate,
    )


def _chi_square_p(chi_square: float, degrees: int) -> float:
    """Return the tail of χ² with 1, 2 or 3 degrees of freedom, in closed form, which spares the import of SciPy."""
    if degrees == 2:
        return math.exp(-chi_square / 2)
    of_third = math.sqrt(2 * chi_square / math.pi) * math.exp(-chi_square / 2) if degrees == 3 else 0.0
    return normal_p(math.sqrt(chi_square)) + of_third
