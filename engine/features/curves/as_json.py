"""A score's curves, in the JSON result."""

from engine.evaluation.curves.bands import Band, score_bands
from engine.evaluation.curves.calibration import calibration
from engine.evaluation.curves.gains import gains
from engine.evaluation.model_result import ModelResult
from engine.evaluation.risks.net_benefit import net_benefits
from engine.features.json_values import Json, estimate_json, fields

_SHARES = ("cases", "positives", "negatives")


def curves_json(model_result: ModelResult) -> Json:
    sweep, curves = model_result.model.sweep, dict.fromkeys(("calibration", "gains", "net_benefit", "score_bands"))
    if sweep and model_result.model.gives_probabilities:
        curves["calibration"] = [
            fields(b, "start", "end", "rows") | {"promised": b.mean_predicted, "observed": b.observed}
            for b in calibration(sweep)
        ]
        curves["net_benefit"] = [fields(b, "threshold", "model", "flag_everyone") for b in net_benefits(sweep)]
    if sweep and sweep.has_both_classes:
        curves["gains"] = [fields(gain, "share_of_rows", "share_caught", "lift") for gain in gains(sweep)]
        curves["score_bands"] = [
            band_json(band) | {"lift": band.lift, "cumulative": dict(zip(_SHARES, band.cumulative, strict=True))}
            for band in score_bands(model_result)
        ]
    return curves


def band_json(band: Band) -> Json:
    estimates = {"rate": estimate_json(band.rate), "likelihood_ratio": estimate_json(band.likelihood_ratio)}
    return dict(zip(("lowest", "highest"), band.scores, strict=True)) | fields(band, "cases", "positives") | estimates
