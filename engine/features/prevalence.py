"""What would the model do where the positive class is more or less common than in these rows?

The user gives the prevalence of real use, and may give a population. A result's `weights` then reweight its positives
and negatives to that prevalence, for all the figures. This feature adds a forecast ("in 10,000 cases it would catch 80
of 100 and wrongly flag 500"), a sentence for the methods section, and the reweighted figures in the JSON.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from engine.base.text import Joined, Text
from engine.base.vocabulary import current_vocabulary
from engine.evaluation.conclusions import obstacles
from engine.evaluation.conclusions.conclusion import first_obstacle
from engine.evaluation.cutoffs.cheapest import cost_at
from engine.evaluation.metrics.emphasis import is_put_away
from engine.evaluation.model_result import ModelResult
from engine.evaluation.tuning import held_out
from engine.evaluation.wording import positive_title, shown_prevalence
from engine.features.calibration.feature import CalibrationFeature, DecisionCurveFeature
from engine.features.curves.feature import BandsFeature, GainsFeature
from engine.features.cutoff.feature import CutoffFeature
from engine.features.feature import Feature, Json, fields
from engine.features.overview.feature import MetricsFeature
from engine.settings import Settings

if TYPE_CHECKING:
    from engine.features.blocks import Blocks, TerminalBlocks

_CROWD = 10_000  # the cases that the counts are told for, until the user gives the population
# The JSON has these at the sample's own share of positives, and again under `at_prevalence`.
_REPEATED = (MetricsFeature, CalibrationFeature, DecisionCurveFeature, BandsFeature, GainsFeature)


class PrevalenceFeature(Feature):
    """The answers are told as they would fall at the share of positives that the user gave."""

    key = "prevalence"
    title = Text("Real prevalence")
    part_of = CutoffFeature
    has_reweighted_json = True

    @property
    def is_asked(self) -> bool:
        return True

    @property
    def applies(self) -> bool:
        return self.settings.prevalence is not None

    def blocks(self) -> Blocks:
        yield self._paragraph

    def in_terminal(self) -> TerminalBlocks:
        yield self._paragraph

    def methods(self) -> Iterator[Text]:
        if weights := self.shown.weights:
            yield Text(
                "Figures that depend on the share of positives were reweighted to a prevalence of {prevalence}, taken "
                "as known, with totals for {n} cases. Their intervals treat the positives and the negatives as "
                "separate samples: by the method of variance estimates recovery (MOVER) for {metrics}, "
                "by one posterior for each in other measures of the matrix, and by sandwich variances for calibration.",
                metrics=Text("proportions and costs") if is_put_away("f1") else Text("proportions, F1 and costs"),
                prevalence=shown_prevalence(weights.prevalence),
                n=weights.total,
            )

    def model_json(self, model: ModelResult) -> Json:
        if model.weights is None:
            return {"at_prevalence": None}
        figures = fields(model.weights, "prevalence", "population")
        figures |= {key: model.metric(key).value for key in ("precision", "npv", "mean_cost")}
        figures["min_cost"] = _cheapest_json(model)
        figures["fixed_answer_costs"] = dict(zip(model.matrix.names, model.matrix.fixed_answer_costs, strict=True))
        for feature in self.siblings:
            if isinstance(feature, _REPEATED):
                figures |= feature.model_json(model)
        return {"at_prevalence": figures}

    @property
    def _paragraph(self) -> Text:
        if reason := why_unused(self.shown, self.settings):
            return reason
        assumption = Text("This holds if sensitivity and specificity stay the same there.")
        return Joined(in_real_use(self.shown), None if _why_no_forecast(self.shown) else assumption)


def in_real_use(model_result: ModelResult, *, after_summary: bool = False) -> Text | None:
    """Say what the model would catch and wrongly flag at the user's prevalence, or return None without one.

    If the cut-off was tuned on these rows, cross-validated counts are used, or else a warning is added. The summary of
    a marketing campaign already gives this forecast, so text that follows it (`after_summary`) keeps only the warning.
    """
    weights = model_result.weights
    if weights is None:
        return None
    if reason := _why_no_forecast(model_result):
        return Text("These rows cannot tell what it would catch in real use, since {reason}.", reason=reason)
    validated = held_out(model_result)
    optimistic = (
        Text("Optimistic: cut-off chosen on these rows.") if model_result.rule.is_tuned and not validated else None
    )
    if after_summary and current_vocabulary() == "campaign" and model_result.sample.classes.two_way:
        return optimistic
    cells = (validated or model_result).one_vs_rest.weighted
    crowd = weights.population or _CROWD
    scale = crowd / weights.total
    forecast = Text(
        "Where {share} are {label:q}, in {crowd} cases it would catch {caught:rough} of {positives:rough} "
        "and wrongly flag {false_alarms:rough}.",
        share=shown_prevalence(weights.prevalence),
        label=positive_title(model_result),
        crowd=crowd,
        caught=scale * cells.tp,
        positives=crowd * weights.prevalence,
        false_alarms=scale * cells.fp,
    )
    return Joined(forecast, optimistic)


def _why_no_forecast(model_result: ModelResult) -> Text | None:
    """Return any flaw that keeps these rows from showing how the model's decisions would do on new cases."""
    obstacle = first_obstacle("useful", obstacles.of_held_out_decisions(model_result))
    return obstacle.reason if obstacle else None


def why_unused(model_result: ModelResult, settings: Settings) -> Text | None:
    """Say why a prevalence that the user gave changes nothing, or return None if there is none or it is in force."""
    if settings.prevalence is None or model_result.weights:
        return None
    if settings.real_prevalence is None:
        return Text("The prevalence is not used: with no gold standard, predictive values cannot be worked out.")
    return Text("The prevalence is not used: it needs a positive class, and cases both of it and of another.")


def _cheapest_json(model: ModelResult) -> Json:
    """Return the cut-off with the least cost, and its cost per case. `step` is its place among all the cut-offs."""
    sweep = model.cutoff_sweep
    step = model.cheapest_step
    if sweep is None or step is None:
        return {"threshold": None, "mean_cost": None}
    cost = float(cost_at(sweep, model.binary_costs, step))
    return {"threshold": sweep.cutoff(step), "mean_cost": cost / sweep.weighted_cases}
