"""What would the model do where the positive class is more or less common than in these rows?"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from engine.base.findings import Finding, Remedy, Severity
from engine.base.number_format import Number
from engine.base.text import Joined, Text
from engine.evaluation.model_result import ModelResult
from engine.evaluation.prevalence import cheapest_at_prevalence, rates_at_prevalence
from engine.evaluation.wording import costs, describe_cutoff, positive_title, would_cost
from engine.features.cutoff.feature import CutoffFeature
from engine.features.feature import Feature, Json, fields
from engine.settings import Decision, Settings

if TYPE_CHECKING:
    from engine.features.blocks import Blocks, TerminalBlocks

_CROWD = 10_000


class PrevalenceFeature(Feature):
    """The predictive values and the cost are worked out again at the share of positives that the user gave."""

    key = "prevalence"
    title = CutoffFeature.title
    part_of = CutoffFeature

    @property
    def applies(self) -> bool:
        return self.settings.prevalence is not None

    def blocks(self) -> Blocks:
        return at_prevalence(self.shown, self.settings.prevalence)

    def in_terminal(self) -> TerminalBlocks:
        return at_prevalence(self.shown, self.settings.prevalence)

    def model_json(self, model: ModelResult) -> Json:
        rates = rates_at_prevalence(model, self.settings.prevalence)
        if rates is None:
            return {"at_prevalence": None}
        threshold, cost = cheapest_at_prevalence(model, self.settings.prevalence) or (None, None)
        cheapest = {"min_cost": {"threshold": threshold, "mean_cost": cost}}
        return {"at_prevalence": fields(rates, "prevalence", "precision", "npv", "mean_cost") | cheapest}


def at_prevalence(model_result: ModelResult, prevalence: float | None) -> list[Text]:
    """Return the answer and then its arithmetic, or nothing without a prevalence and a positive class."""
    rates = rates_at_prevalence(model_result, prevalence)
    if rates is None:
        return []
    p = rates.prevalence
    q = 1 - p
    crowd = Text(
        "Where {share:percent} are {label:q}, in {crowd} cases it would catch {caught:count} of {positives:count} "
        "and wrongly flag {false_alarms:count}.",
        share=p,
        label=positive_title(model_result),
        crowd=_CROWD,
        caught=_CROWD * p * rates.sensitivity,
        positives=_CROWD * p,
        false_alarms=_CROWD * q * (1 - rates.specificity),
    )
    values = Text(
        "The precision would be {precision:percent}, and the negative predictive value {npv:percent}.",
        precision=rates.precision,
        npv=rates.npv,
    )
    shares = {"p": Number(p, "exact"), "q": Number(round(q, 12), "exact")}
    arithmetic = Text(
        "Precision = {se:ratio} × {p} / ({se:ratio} × {p} + {fpr:ratio} × {q})\n"
        "NPV = {sp:ratio} × {q} / ({sp:ratio} × {q} + {fnr:ratio} × {p})",
        se=rates.sensitivity,
        sp=rates.specificity,
        fpr=1 - rates.specificity,
        fnr=1 - rates.sensitivity,
        **shares,
    )
    cost = cost_arithmetic = None
    if model_result.matrix.has_own_costs:
        cost = Text("An average case {would}.", would=would_cost(rates.mean_cost))
        cost_arithmetic = Text(
            "Cost = {p} × {of_positive} a positive + {q} × {of_negative} a negative",
            of_positive=rates.cost_of_positive,
            of_negative=rates.cost_of_negative,
            **shares,
        )
    proviso = Text("This holds if sensitivity and specificity stay the same there.")
    return [Joined(crowd, values, cost), Joined(arithmetic, cost_arithmetic, proviso, between="\n")]


def cheaper_at_prevalence(model_result: ModelResult, prevalence: float | None) -> Finding | None:
    """Offer the cheapest cut-off at this prevalence, if it costs less there than the decision in use."""
    rates = rates_at_prevalence(model_result, prevalence)
    best = cheapest_at_prevalence(model_result, prevalence)
    if rates is None or best is None or not model_result.matrix.has_own_costs:
        return None
    cutoff, cost = best
    sweep = model_result.cutoff_sweep
    if sweep is None or sweep.step_at(cutoff) in (0, sweep.last_step) or cost >= rates.mean_cost - 1e-9 * abs(cost):
        return None
    text = Text(
        "Where {share:percent} are {label:q}, this decision {costs} a case, and {rule} {would}.",
        share=rates.prevalence,
        label=positive_title(model_result),
        costs=costs(rates.mean_cost),
        rule=describe_cutoff(model_result, cutoff),
        would=would_cost(cost),
    )
    use = partial(
        Settings.deciding, model=model_result.identity, decision=Decision.aiming("cheapest_at", rates.prevalence)
    )
    return Finding("cheaper_at_prevalence", Severity.WARNING, text, Remedy(Text("Use it"), use))
