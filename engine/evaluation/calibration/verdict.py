"""Whether the risks are too high, too low, too extreme or too cautious, and how sure that is."""

import math
import re
from dataclasses import dataclass

import numpy as np

from engine.base.findings import Finding, Remedy, Severity
from engine.base.text import Joined, Text
from engine.evaluation.calibration.recalibration import Recalibration, recalibration
from engine.evaluation.model_result import ModelResult
from engine.evaluation.statistic import AsymptoticFit
from engine.evaluation.uncertainty.independent import Uncertainty
from engine.evaluation.uncertainty.intervals import Z
from engine.evaluation.uncertainty.significance import normal_p
from engine.evaluation.wording import positive_title

_CLEAR = 0.01 / 2  # the level and the spread are two chances of a false alarm
_LIKELY = 0.05
_LEVEL_MATTERS = 0.1  # the share by which the rarer outcome is miscounted
_HARMLESS_SLOPES = (0.8, 1.25)
_NAMED_A_RISK = re.compile(r"prob|ris[kc]|riesgo|chance|(?<![a-z])(p|pd)(?![a-z])", re.IGNORECASE)


@dataclass(frozen=True)
class _Fault:
    """One way in which the risks may be off, with its test and whether it is large enough to matter."""

    p: float
    matters: bool
    name: Text
    evidence: Text


def calibration_sentence(model_result: ModelResult) -> Text:
    """Return what the rows show about the level and the spread of a model's risks."""
    assert model_result.model.ranking
    found = recalibration(model_result.model.ranking)
    faults = _faults(model_result)
    telling = [fault for fault in faults if fault.matters and fault.p < _LIKELY]
    if telling:
        return Joined(*map(_stated, telling))
    counted = Text("The risks {evidence}.", evidence=_counted(model_result, found))
    if len(faults) < 2:
        return counted
    if any(fault.p < _LIKELY for fault in faults):
        return Joined(counted, Text("Their level and spread are close to right."))
    return Joined(counted, Text("These rows show no clear fault in their level or spread."))


def miscalibrated(model_result: ModelResult) -> Finding | None:
    """Return a finding if the risks are clearly and materially off.

    There is none for a tree's leaves, nor for a score that runs backwards, which has a finding of its own.
    """
    model = model_result.model
    if not model.gives_probabilities or model.has_stepped_scores or not model.ranking or (model.ranking.auc or 0) < 0.5:
        return None
    clear = [fault for fault in _faults(model_result) if fault.matters and fault.p < _CLEAR]
    if not clear:
        return None
    see = Remedy(Text("See the calibration"), "calibration")
    if _NAMED_A_RISK.search(model.score_name or ""):
        return Finding("miscalibrated", Severity.WARNING, Joined(*map(_stated, clear)), see)
    # Many a score runs from 0 to 1 without claiming to be a probability.
    text = Text(
        "Read as risks, the values of {score:q} are {faults}. That does not affect how they rank the rows.",
        score=model.score_name,
        faults=[fault.name for fault in clear],
    )
    return Finding("miscalibrated", Severity.NOTE, text, see)


def _stated(fault: _Fault) -> Text:
    if fault.p < _CLEAR:
        return Text("The risks are {fault}: they {evidence}.", fault=fault.name, evidence=fault.evidence)
    return Text("The risks may be {fault}: they {evidence}.", fault=fault.name, evidence=fault.evidence)


def _faults(model_result: ModelResult) -> list[_Fault]:
    assert model_result.model.ranking
    found = recalibration(model_result.model.ranking)
    return [*filter(None, (_level(model_result, found), _spread(found.slope, model_result.uncertainty)))]


def _counted(model_result: ModelResult, found: Recalibration) -> Text:
    return Text(
        "predict {expected:rough} {label:q} where {observed} occurred",
        expected=found.expected,
        label=positive_title(model_result),
        observed=found.observed,
    )


def _level(model_result: ModelResult, found: Recalibration) -> _Fault | None:
    """Test the number of positives against the number expected, or return None if it cannot be tested.

    The statistic is the binomial deviance, 2 Σ observed × ln(observed / expected) over both classes, rescaled to the
    variance of unequal risks and divided by the design effect. A normal test would raise false alarms where very few
    cases are expected.
    """
    cases = model_result.matrix.cases
    observed = found.observed
    expected = found.expected
    if found.ratio is None or not found.chance_variance or not 0 < expected < cases:
        return None
    half = model_result.uncertainty.half_widths(found.ratio, np.ones((1, 1)))
    independent = found.ratio.covariance
    if half is None:
        return None
    design_effect = max(1.0, (half.item() / Z) ** 2 / independent.item()) if independent.item() else 1.0
    sides = ((observed, expected), (cases - observed, cases - expected))
    deviance = max(0.0, 2 * sum(seen * math.log(seen / due) for seen, due in sides if seen))
    # Cases of differing risks vary less than those of one risk, for which the deviance is made.
    z = math.sqrt(deviance * expected * (1 - expected / cases) / found.chance_variance / design_effect)
    matters = abs(observed - expected) >= _LEVEL_MATTERS * min(expected, cases - expected)
    name = Text("too low") if observed > expected else Text("too high")
    return _Fault(normal_p(z), matters, name, _counted(model_result, found))


def _spread(fit: AsymptoticFit | None, uncertainty: Uncertainty) -> _Fault | None:
    """Test the calibration slope against 1 by Wald's test, or return None if it has no interval."""
    half = uncertainty.half_widths(fit, np.array([[0.0], [1.0]])) if fit else None
    if fit is None or half is None or not half.item():
        return None
    slope = float(fit.values[-1])
    if slope < 1:
        name = Text("too extreme")
        evidence = Text("spread too widely (slope {slope:ratio})", slope=slope)
    else:
        name = Text("too cautious")
        evidence = Text("spread too little (slope {slope:ratio})", slope=slope)
    harmless = _HARMLESS_SLOPES[0] <= slope <= _HARMLESS_SLOPES[1]
    return _Fault(normal_p(Z * (slope - 1) / half.item()), not harmless, name, evidence)
