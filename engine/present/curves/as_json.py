"""A score's curves, in the JSON result."""

from engine.evaluation.curves.calibration import calibration
from engine.evaluation.curves.gains import gains
from engine.evaluation.model_result import ModelResult
from engine.present.json_values import Json, fields


def curves_json(model_result: ModelResult) -> Json:
    sweep, curves = model_result.model.sweep, dict.fromkeys(("calibration", "gains"))
    if sweep and model_result.model.gives_probabilities:
        curves["calibration"] = [
            fields(b, "start", "end", "rows") | {"promised": b.mean_predicted, "observed": b.observed}
            for b in calibration(sweep)
        ]
    if sweep and sweep.has_both_classes:
        curves["gains"] = [fields(gain, "share_of_rows", "share_caught", "lift") for gain in gains(sweep)]
    return curves
