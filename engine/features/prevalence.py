"""What the model would do where the positive class is more or less common."""

from functools import partial

from engine.evaluation.model_result import ModelResult
from engine.evaluation.prevalence import cheapest_at_prevalence, rates_at_prevalence
from engine.evaluation.wording import costs, describe_cutoff, positive_title, would_cost
from engine.findings import Finding, Remedy, Severity
from engine.number_format import Number
from engine.settings import Decision, Settings
from engine.text import Joined, Text

_CROWD = 10_000


def at_prevalence(model_result: ModelResult, prevalence: float | None) -> list[Text]:
    """The answer, then its arithmetic."""
    there = rates_at_prevalence(model_result, prevalence)
    if there is None:
        return []
    p, q = there.prevalence, 1 - there.prevalence
    crowd = Text(
        "Where {share:percent} are {label:q}, in {crowd} cases it would catch {caught:count} of {positives:count} "
        "and wrongly flag {false_alarms:count}.",
        share=p,
        label=positive_title(model_result),
        crowd=_CROWD,
        caught=_CROWD * p * there.sensitivity,
        positives=_CROWD * p,
        false_alarms=_CROWD * q * (1 - there.specificity),
    )
    values = Text(
        "The precision would be {precision:percent}, and the negative predictive value {npv:percent}.",
        precision=there.precision,
        npv=there.npv,
    )
    shares = {"p": Number(p, "exact"), "q": Number(round(q, 12), "exact")}
    arithmetic = Text(
        "Precision = {se:ratio} × {p} / ({se:ratio} × {p} + {fpr:ratio} × {q})\n"
        "NPV = {sp:ratio} × {q} / ({sp:ratio} × {q} + {fnr:ratio} × {p})",
        se=there.sensitivity,
        sp=there.specificity,
        fpr=1 - there.specificity,
        fnr=1 - there.sensitivity,
        **shares,
    )
    cost = cost_arithmetic = None
    if model_result.matrix.has_own_costs:
        cost = Text("An average case {would}.", would=would_cost(there.mean_cost))
        cost_arithmetic = Text(
            "Cost = {p} × {of_positive} a positive + {q} × {of_negative} a negative",
            of_positive=there.cost_of_positive,
            of_negative=there.cost_of_negative,
            **shares,
        )
    proviso = Text("This holds if sensitivity and specificity stay the same there.")
    return [Joined(crowd, values, cost), Joined(arithmetic, cost_arithmetic, proviso, between="\n")]


def cheaper_there(model_result: ModelResult, prevalence: float | None) -> Finding | None:
    """The cheapest cut-off for these rows can be a poor one where positives are rarer."""
    there, best = rates_at_prevalence(model_result, prevalence), cheapest_at_prevalence(model_result, prevalence)
    if there is None or best is None or not model_result.matrix.has_own_costs:
        return None
    cutoff, cost = best
    sweep = model_result.cutoff_sweep
    if sweep is None or sweep.step_at(cutoff) in (0, sweep.last_step) or cost >= there.mean_cost - 1e-9 * abs(cost):
        return None
    text = Text(
        "Where {share:percent} are {label:q}, this decision {costs} a case, and {rule} {would}.",
        share=there.prevalence,
        label=positive_title(model_result),
        costs=costs(there.mean_cost),
        rule=describe_cutoff(model_result, cutoff),
        would=would_cost(cost),
    )
    use = partial(
        Settings.deciding, model=model_result.identity, decision=Decision.aiming("cheapest_at", there.prevalence)
    )
    return Finding("cheaper_at_prevalence", Severity.WARNING, text, Remedy(Text("Use it"), use))
