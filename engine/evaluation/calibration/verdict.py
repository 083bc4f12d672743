"""Whether the risks are too high, too low, too extreme, too cautious or bent, and how sure that is.

The *risks* are a model's predicted probabilities. `find_faults` tests three aspects of them: their *level* (observed
against expected positives), their *spread* (the calibration slope) and their *shape* (whether the calibration curve is
bent). Each test gives a `Fault`, with its p-value, whether it is large enough to matter, and whether its interval rules
out a size that matters. A fault is *clear* if its p is under `CLEAR`.

This module turns those tests into a conclusion, a sentence for the user, and a warning with an offer to recalibrate.
"""

from functools import partial

from engine.base.findings import Finding, Remedy, Severity
from engine.base.text import Joined, Text
from engine.evaluation.calibration.faults import CLEAR, Fault, FaultName, find_faults
from engine.evaluation.calibration.out_of_fold import why_not_recalibrated
from engine.evaluation.calibration.recalibration import recalibration
from engine.evaluation.calibration.risks import brings_risks
from engine.evaluation.conclusions import obstacles
from engine.evaluation.conclusions.conclusion import Conclusion, Verdict, conclude
from engine.evaluation.model_result import ModelResult
from engine.evaluation.wording import positive_title
from engine.settings import DerivedModel, Settings

_LIKELY = 0.05  # the p-value under which the sentence says that the risks "may be" off
_ASPECTS = 3  # the level, the spread and the shape
FAULT_NAMES: dict[FaultName, Text] = {
    "too_low": Text("too low"),
    "too_high": Text("too high"),
    "too_extreme": Text("too extreme"),
    "too_cautious": Text("too cautious"),
    "bent": Text("unevenly off"),
}


def judge_calibration(model_result: ModelResult) -> Conclusion[list[Fault]]:
    """Conclude whether the risks are clearly and materially off. It is contradicted once every fault is ruled out."""
    assert model_result.model.ranking
    faults = find_faults(model_result.model.ranking, model_result.uncertainty)
    if model_result.is_recalibrated:  # its level and spread were fitted to these rows, so only its shape can be tested
        faults = [fault for fault in faults if fault.name == "bent"]
    return conclude(
        "miscalibrated",
        faults,
        obstacles.of_scores(model_result),
        supports=any(fault.matters and fault.p < CLEAR for fault in faults),
        contradicts=len(faults) == _ASPECTS and all(fault.is_ruled_out for fault in faults),
    )


def calibration_sentence(model_result: ModelResult) -> Text:
    """Return what the rows show about the level, the spread and the shape of a model's risks."""
    conclusion = judge_calibration(model_result)
    faults = conclusion.evidence
    counted = Text("The risks {evidence}.", evidence=_counted(model_result))
    if conclusion.reason:
        return Joined(counted, Text("That is no verdict on them, since {reason}.", reason=conclusion.reason))
    stated = [_stated(fault, model_result) for fault in faults if fault.matters and fault.p < _LIKELY]
    if model_result.is_recalibrated:
        by_construction = Text(
            "The level and the spread of the recalibrated risks suit these rows by construction. Only rows from "
            "another place or time can verify them."
        )
        return Joined(*stated, by_construction)
    if stated:
        return Joined(*stated)
    if conclusion.verdict is Verdict.CONTRADICTED:
        return Joined(counted, Text("Their level, spread and shape are close to right."))
    if len(faults) < 2:
        return counted
    return Joined(counted, Text("These rows neither show nor rule out a miscalibration that matters."))


def miscalibrated(model_result: ModelResult) -> Finding | None:
    """Return a finding if the risks are clearly and materially off.

    There is none for a tree's leaves, nor for a score that runs backwards, which has a finding of its own.
    """
    model = model_result.model
    if not model.gives_probabilities or model.has_stepped_scores or not model.ranking or (model.ranking.auc or 0) < 0.5:
        return None
    conclusion = judge_calibration(model_result)
    if not conclusion.is_supported:
        return None
    clear = [fault for fault in conclusion.evidence if fault.matters and fault.p < CLEAR]
    see = Remedy(Text("See the calibration"), "calibration")
    if brings_risks(model):
        stated = Joined(*(_stated(fault, model_result) for fault in clear))
        is_only_bent = all(fault.name == "bent" for fault in clear)  # which no intercept and slope can straighten
        offer = None if is_only_bent else offer_to_recalibrate(model_result)
        return Finding("miscalibrated", Severity.WARNING, stated, offer or see)
    # Many a score runs from 0 to 1 without claiming to be a probability.
    text = Text(
        "Read as risks, the values of {score:q} are {faults}. That does not affect how they rank the rows.",
        score=model.score_name,
        faults=[FAULT_NAMES[fault.name] for fault in clear],
    )
    return Finding("miscalibrated", Severity.NOTE, text, see)


def offer_to_recalibrate(model_result: ModelResult) -> Remedy | None:
    """Return the click that adds a model's recalibration and shows it, or None if its risks allow none."""
    if why_not_recalibrated(model_result):
        return None
    return Remedy(Text("Recalibrate"), partial(_recalibrating, model_result.identity), then="recalibration")


def _recalibrating(parent: str, settings: Settings) -> Settings:
    """Return the settings with a recalibrated copy of the model `parent` added and shown."""
    derived = DerivedModel("recalibrated", (parent,), str(Text("recalibrated")))
    return settings.with_derived_model(derived).but(shown_model=derived.identity)


def _stated(fault: Fault, model_result: ModelResult) -> Text:
    """Return the sentence on one fault: the risks "are" off if it is clear, and otherwise "may be"."""
    name = FAULT_NAMES[fault.name]
    evidence = _evidence(fault, model_result)
    if fault.p < CLEAR:
        return Text("The risks are {fault}: they {evidence}.", fault=name, evidence=evidence)
    return Text("The risks may be {fault}: they {evidence}.", fault=name, evidence=evidence)


def _evidence(fault: Fault, model_result: ModelResult) -> Text:
    """Return the clause that backs a fault, to follow "they"."""
    match fault.name:
        case "too_low" | "too_high":
            return _counted(model_result)
        case "too_extreme":
            return Text("spread too widely (slope {slope:ratio})", slope=fault.size)
        case "too_cautious":
            return Text("spread too little (slope {slope:ratio})", slope=fault.size)
        case "bent":
            return Text("follow a bent curve, so their error depends on the range of risk")


def _counted(model_result: ModelResult) -> Text:
    """Return the clause that sets the expected number of positives against the number observed."""
    assert model_result.model.ranking
    calibration = recalibration(model_result.model.ranking)
    return Text(
        "predict {expected:rough} {label:q} where {observed} occurred",
        expected=calibration.expected,
        label=positive_title(model_result),
        observed=calibration.observed,
    )
