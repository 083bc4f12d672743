"""The views of a score that the Curves tab and the report show."""

from engine.evaluation.model_result import ModelResult
from engine.present.curves.calibration import calibration_curve
from engine.present.curves.curve import Curve
from engine.present.curves.distribution import distribution_curve
from engine.present.curves.gains import gains_curve
from engine.present.curves.precision_recall import precision_recall_curve

CURVES = (precision_recall_curve, calibration_curve, gains_curve, distribution_curve)


def curves(model_result: ModelResult) -> list[Curve]:
    sweep = model_result.model.sweep
    if sweep is None or not sweep.has_both_classes:
        return []
    return [view(model_result, sweep) for view in CURVES]
