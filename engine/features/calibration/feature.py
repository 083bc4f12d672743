"""The `Feature` classes for calibration and the decision curve, which both need a score that is a probability.

A `Feature` supplies one topic to the window, the reports and the JSON. `blocks` gives its sentences, charts and tables,
`methods` its sentences on methods, and `why_not` the message for when it does not apply. It `is_asked` if the brief
report should include it, and `is_put_away` if reports should omit it. `shown` is the model that the user has selected.
A model `brings_risks` if its score is meant as a probability, by its name or through a recalibration, and does not just
happen to lie between 0 and 1.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from engine.base.text import Joined, Text
from engine.evaluation.calibration.bins import CalibrationBin, calibration_bins
from engine.evaluation.calibration.net_benefit import net_benefits
from engine.evaluation.calibration.risks import brings_risks
from engine.evaluation.direction import may_run_backwards
from engine.evaluation.metrics import METRICS, shown_in
from engine.evaluation.model_result import ModelResult
from engine.features.curves.feature import CurvesFeature, ScoreFeature
from engine.features.feature import Json, PageOneLead, PageOneLine, fields

if TYPE_CHECKING:
    from engine.features.blocks import Block, Blocks


class _RiskFeature(ScoreFeature):
    """The base of a feature that needs the shown model's score to be a probability."""

    part_of = CurvesFeature

    @property
    def applies(self) -> bool:
        return super().applies and self.shown.model.gives_probabilities

    @property
    def is_put_away(self) -> bool:
        return super().is_put_away or not brings_risks(self.shown.model)

    @property
    def risk_models(self) -> list[ModelResult]:
        """Return the models that give probabilities, the shown one first. A recalibration has a page of its own."""
        models = [model for model in self.evaluation.model_results if model.applies("observed_expected")]
        models = [model for model in models if model is self.shown or not model.is_recalibrated]
        return sorted(models, key=lambda model: model is not self.shown)


class CalibrationFeature(_RiskFeature):
    """Calibration sets the probabilities given against how often the class occurs."""

    key = "calibration"
    title = Text("Calibration")
    main_files = ("calibration.png", "calibration_metrics.csv")

    @property
    def is_asked(self) -> bool:
        """Tell whether the model is a score with no predicted classes of its own, and is not a recalibration."""
        gives_only_risks = self.shown.model.counts is None
        return gives_only_risks and not self.shown.is_recalibrated

    @property
    def why_not(self) -> Text:
        return Text("Calibration needs scores that are probabilities, from 0 to 1.")

    @property
    def leads(self) -> bool:
        """Tell whether calibration opens the report, in place of the confusion matrix.

        It does for real risks until the user gives a cut-off or costs, since a matrix at the default 0.5 says little.
        It does not if the score may run the wrong way.
        """
        shown = self.shown
        if not shown.rule.is_default or shown.matrix.has_own_costs or not self.applies:
            return False
        return not (self.is_put_away or may_run_backwards(shown))

    @property
    def leading_metrics(self) -> tuple[str, ...]:
        """Return the keys of the metrics that judge the risks themselves."""
        return ("auc", *(metric.key for metric in shown_in("calibration")))

    @property
    def lead(self) -> PageOneLead | None:
        """Return the report's opening: the sentence on calibration with the AUC, the plot, and the metrics."""
        from engine.features.blocks import Chart
        from engine.features.overview.metrics import metric_cell

        shown = self.shown
        if not self.leads:
            return None
        verdict = self._of_risks[0]
        if len(self.evaluation.model_results) > 1:
            verdict = Text("{name:q}: {sentence:clause}", name=shown.name, sentence=verdict)
        ranking = Text(
            "They rank the cases with an AUC of {auc}.", auc=metric_cell(METRICS["auc"], shown.metric("auc"))
        )
        text = Joined(verdict, ranking, between="\n")
        line = PageOneLine(Text("Result"), text, replaces=("cutoff_is_default",))
        chart = next(block for block in self._of_risks if isinstance(block, Chart))
        return PageOneLead(line, chart, self.leading_metrics)

    def blocks(self) -> Blocks:
        from engine.features.calibration.plot import calibration_blocks

        return calibration_blocks(self.risk_models, self.sweep, self.settings)

    def in_brief(self) -> Blocks:
        return self._of_risks

    @cached_property
    def _of_risks(self) -> list[Block | None]:
        """Return the blocks without the rivals whose scores only happen to run from 0 to 1."""
        from engine.features.calibration.plot import calibration_blocks

        models = [result for result in self.risk_models if brings_risks(result.model)]
        return list(calibration_blocks(models, self.sweep, self.settings))

    def on_screen(self) -> Blocks:
        *blocks, _bins = self.blocks()  # the chart shows the bins
        return blocks

    def methods(self) -> Iterator[Text]:
        if self.shown.applies("calibration_slope") and not self.shown.model.has_stepped_scores:
            yield Text(
                "Calibration was assessed by the ratio of observed to expected cases, by the intercept and slope of "
                "logistic regressions on the logit of the probability (Wald intervals), and by a restricted cubic "
                "spline curve."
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

    def methods(self) -> Iterator[Text]:
        yield Text(
            "Utility was assessed by net benefit, with pointwise intervals, and against treating all or none by exact "
            "binomial tests at the one-sided 0.5% level."
        )

    def model_json(self, model: ModelResult) -> Json:
        sweep = model.model.sweep
        if sweep is None or not model.model.gives_probabilities:
            return {"net_benefit": None}
        benefits = net_benefits(sweep, model.uncertainty.refit_effect)
        keys = ("threshold", "model", "low", "high", "flag_everyone")
        return {"net_benefit": [fields(benefit, *keys) for benefit in benefits]}


def _bin_json(risk_bin: CalibrationBin) -> Json:
    shares = {"promised": risk_bin.mean_predicted, "observed": risk_bin.observed}
    return fields(risk_bin, "start", "end") | {"rows": risk_bin.cases} | shares
