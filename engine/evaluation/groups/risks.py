"""Whether a group's risks are off, and whether two sets of rows differ in their observed over expected."""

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
    dispersion: float  # the variance of their comparison over a Poisson count's, or 0 with no positive

    def less(self, part: "RiskTotals") -> "RiskTotals":
        """Return the totals of the rows outside a part of these."""
        return replace(self, observed=self.observed - part.observed, expected=self.expected - part.expected)


def risk_totals(counts: OneVsRest, uncertainty: Uncertainty) -> RiskTotals | None:
    """Return the totals of some rows that have risks, or None where the sample cannot tell their variance."""
    assert counts.model and counts.model.ranking
    found = recalibration(counts.model.ranking)
    covariance = uncertainty.fit_covariance(found.ratio) if found.ratio else None
    if covariance is None:
        return None
    dispersion = covariance.item() * found.expected**2 / found.observed if found.observed else 0.0
    return RiskTotals(found.observed, found.expected, dispersion)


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
    """Return the surest of the faults that matter in a group's risks, as the calibration page would find them."""
    assert counts.model and counts.model.ranking
    faults = find_faults(counts.model.ranking, uncertainty)
    return min(faults, key=lambda fault: (not fault.matters, fault.p), default=None)


def corrected_faults(faults: Sequence[Fault | None]) -> list[Fault | None]:
    """Return the groups' faults with Holm's correction for the number of groups."""
    ps = holm([None if fault is None else fault.p if fault.matters else 1.0 for fault in faults])
    return [None if fault is None or p is None else replace(fault, p=p) for fault, p in zip(faults, ps, strict=True)]
