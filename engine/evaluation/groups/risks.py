"""Tests of calibration within groups of rows, such as sites or months, for the breakdown by group.

A *risk* is a predicted probability of the positive class. The positives *expected* among some rows are the sum of their
risks, so observed / expected is 1 for a calibrated model. A `Fault` is a tested miscalibration, in the risks' level,
slope or shape. It `matters` if it is large enough to be of practical concern, whatever its p-value.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.evaluation.calibration.faults import Fault, find_faults
from engine.evaluation.calibration.recalibration import recalibration
from engine.evaluation.counts.confusion_matrix import OneVsRest
from engine.evaluation.groups.differences import Difference
from engine.evaluation.uncertainty.independent import Uncertainty
from engine.evaluation.uncertainty.significance import holm, normal_p

OBSERVED_EXPECTED = "observed_expected"


@dataclass(frozen=True)
class RiskTotals:
    """The positives that occurred among some rows, and those that their risks predict."""

    observed: float
    expected: float
    dispersion: float  # Var(observed / expected) over what it would be for a Poisson count, or 0 with no positive

    def less(self, part: "RiskTotals") -> "RiskTotals":
        """Return the totals of the rows outside a part of these."""
        return replace(self, observed=self.observed - part.observed, expected=self.expected - part.expected)


def risk_totals(counts: OneVsRest, uncertainty: Uncertainty) -> RiskTotals | None:
    """Return the totals of some rows that have risks, or None where the sample cannot tell their variance."""
    assert counts.model and counts.model.ranking
    fits = recalibration(counts.model.ranking)
    covariance = uncertainty.fit_covariance(fits.ratio) if fits.ratio else None  # 1 × 1, of observed / expected
    if covariance is None:
        return None
    dispersion = covariance.item() * fits.expected**2 / fits.observed if fits.observed else 0.0
    return RiskTotals(fits.observed, fits.expected, dispersion)


def ratio_difference(own: RiskTotals | None, others: RiskTotals | None) -> Difference | None:
    """Test whether two sets of rows share one ratio of observed to expected, or return None if that cannot be told.

    The statistic is the Poisson deviance about the common ratio, over the greater of the two dispersions.
    """
    if own is None or others is None or min(own.expected, others.expected) <= 0:
        return None
    dispersion = max(own.dispersion, others.dispersion)
    if not dispersion:
        return None
    common = (own.observed + others.observed) / (own.expected + others.expected)
    sides = [side for side in (own, others) if side.observed > 0]
    deviance = 2 * sum(side.observed * math.log(side.observed / (common * side.expected)) for side in sides)
    p = normal_p(math.sqrt(max(0.0, deviance) / dispersion))
    return Difference(OBSERVED_EXPECTED, own.observed / own.expected, others.observed / others.expected, p)


def clearest_fault(counts: OneVsRest, uncertainty: Uncertainty) -> Fault | None:
    """Return a group's fault with the smallest p-value, preferring those that matter, or None if none is testable."""
    assert counts.model and counts.model.ranking
    faults = find_faults(counts.model.ranking, uncertainty)
    return min(faults, key=lambda fault: (not fault.matters, fault.p), default=None)


def corrected_faults(faults: Sequence[Fault | None]) -> list[Fault | None]:
    """Return the groups' faults with Holm's correction for their number. One that does not matter counts as p = 1."""
    ps = holm([None if fault is None else fault.p if fault.matters else 1.0 for fault in faults])
    return [None if fault is None or p is None else replace(fault, p=p) for fault, p in zip(faults, ps, strict=True)]
