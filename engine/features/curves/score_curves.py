"""The views of a score that the Curves tab and the report show."""

from collections.abc import Callable

from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.result import Evaluation
from engine.features.curves import bands, calibration, decision_curve, distribution, gains, ks, precision_recall
from engine.features.curves.curve import Curve
from engine.text import Text

VIEWS: dict[str, tuple[Text, Callable[[Evaluation, Sweep], Curve]]] = {
    "distribution": (distribution.TITLE, distribution.distribution_curve),
    "bands": (bands.TITLE, bands.bands_curve),
    "ks": (ks.TITLE, ks.ks_curve),
    "gains": (gains.TITLE, gains.gains_curve),
    "precision_recall": (precision_recall.TITLE, precision_recall.precision_recall_curve),
    "calibration": (calibration.TITLE, calibration.calibration_curve),
    "decision_curve": (decision_curve.TITLE, decision_curve.decision_curve),
}


def curve(evaluation: Evaluation, view: str) -> Curve:
    """Of the shown model, which must have a score and cases of both classes."""
    sweep = evaluation.shown.model.sweep
    assert sweep and sweep.has_both_classes
    return VIEWS[view][1](evaluation, sweep)
