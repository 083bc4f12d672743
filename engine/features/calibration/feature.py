"""These are the records of the views that need a score to be a probability."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from engine.base.text import Text
from engine.evaluation.calibration.bins import CalibrationBin, calibration_bins
from engine.evaluation.calibration.net_benefit import net_benefits
from engine.evaluation.model_result import ModelResult
from engine.features.curves.feature import CurvesFeature, ScoreFeature
from engine.features.feature import Json, fields

if TYPE_CHECKING:
    from engine.features.blocks import Blocks


class _RiskFeature(ScoreFeature):
    part_of = CurvesFeature

    @property
    def applies(self) -> bool:
        return super().applies and self.shown.model.gives_probabilities

    @property
    def risk_models(self) -> list[ModelResult]:
        """Return the models that give probabilities, with the shown one first."""
        models = [model for model in self.evaluation.model_results if model.applies("observed_expected")]
        return sorted(models, key=lambda model: model is not self.shown)


class CalibrationFeature(_RiskFeature):
    """Calibration sets the probabilities given against how often the class occurs."""

    key = "calibration"
    title = Text("Calibration")

    @property
    def why_not(self) -> Text:
        return Text("Calibration needs scores that are probabilities, from 0 to 1.")

    def blocks(self) -> Blocks:
        from engine.features.calibration.plot import calibration_blocks

        return calibration_blocks(self.risk_models, self.sweep, self.settings)

    def on_screen(self) -> Blocks:
        *blocks, _bins = self.blocks()  # the chart shows the bins
        return blocks

    def methods(self) -> Iterator[Text]:
        if self.shown.applies("calibration_slope") and not self.shown.model.has_stepped_scores:
            yield Text(
                "Calibration was assessed by the ratio of observed to expected cases, by the intercept and slope of "
                "logistic regressions on the logit of the probability (Wald intervals), and by a restricted cubic "
                "spline curve; utility was assessed by net benefit."
            )

    def model_json(self, model: ModelResult) -> Json:
        sweep = model.model.sweep
        if sweep is None or not model.model.gives_probabilities:
            return {"calibration": None}
        return {"calibration": list(map(_bin_json, calibration_bins(sweep)))}


class DecisionCurveFeature(_RiskFeature):
    """The decision curve is the net benefit of acting from each threshold of risk."""

    key = "decision_curve"
    title = Text("Decision curve")

    @property
    def why_not(self) -> Text:
        return Text("A decision curve needs scores that are probabilities, from 0 to 1.")

    def blocks(self) -> Blocks:
        from engine.features.calibration.decision_curve import decision_curve_blocks

        return decision_curve_blocks(self.risk_models, self.sweep)

    def model_json(self, model: ModelResult) -> Json:
        sweep = model.model.sweep
        if sweep is None or not model.model.gives_probabilities:
            return {"net_benefit": None}
        benefits = net_benefits(sweep)
        return {"net_benefit": [fields(benefit, "threshold", "model", "flag_everyone") for benefit in benefits]}


def _bin_json(risk_bin: CalibrationBin) -> Json:
    shares = {"promised": risk_bin.mean_predicted, "observed": risk_bin.observed}
    return fields(risk_bin, "start", "end") | {"rows": risk_bin.cases} | shares
