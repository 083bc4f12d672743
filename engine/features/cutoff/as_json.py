"""A model's cut-offs, in the JSON result."""

from engine.evaluation.cutoffs.cheapest import cost_at
from engine.evaluation.cutoffs.cross_validation import cross_validated_cutoff
from engine.evaluation.cutoffs.grey_zone import grey_zone
from engine.evaluation.cutoffs.stability import cutoff_stability
from engine.evaluation.model_result import ModelResult
from engine.evaluation.prevalence import cheapest_at_prevalence, rates_at_prevalence
from engine.features.curves.as_json import band_json
from engine.features.json_values import Json, estimate_json, fields
from engine.settings import Goal


def cutoffs_json(model_result: ModelResult, prevalence: float | None) -> Json:
    return {
        "cutoffs": {
            "youden": _cutoff(model_result, model_result.youden_step),
            "min_cost": _cutoff(model_result, model_result.cheapest_step) | _stability(model_result),
        },
        "grades": _grades(model_result),
        "at_prevalence": _at_prevalence(model_result, prevalence),
        "grey_zone": _grey_zone(model_result),
    }


def _grades(model_result: ModelResult) -> Json | None:
    """The number that stands for each grade in every threshold."""
    scale = model_result.model.sweep and model_result.model.sweep.scale
    return {name: number for number, name in scale.grades} if scale and scale.grades else None


def cross_validated_json(model_result: ModelResult) -> Json:
    sweep, goal = model_result.cutoff_sweep, model_result.rule.goal or Goal("cheapest")
    found = cross_validated_cutoff(sweep, goal, model_result.binary_costs) if sweep else None
    numbers = fields(found, "folds", "apparent_cost", "cost", "sensitivity", "specificity")
    return {"cross_validated_cutoff": found and {"goal": found.goal.kind} | numbers}


def _cutoff(model_result: ModelResult, step: int | None) -> Json:
    sweep = model_result.model.sweep
    if sweep is None or step is None:
        return dict.fromkeys(("threshold", "sensitivity", "specificity", "total_cost"))
    (tp, _), (_, tn) = sweep.counts(step)
    return {
        "threshold": sweep.cutoff(step),
        "sensitivity": tp / sweep.positives if sweep.positives else None,
        "specificity": tn / sweep.negatives if sweep.negatives else None,
        "total_cost": float(cost_at(sweep, model_result.binary_costs, step)) if model_result.cutoff_sweep else None,
    }


def _stability(model_result: ModelResult) -> Json:
    sweep = model_result.cutoff_sweep
    firm = cutoff_stability(sweep, model_result.binary_costs) if sweep else None
    if sweep is None or firm is None:
        return {"near": None, "cost_ratio": None}
    strictest, loosest = map(sweep.cutoff, firm.near_steps)
    return {
        "near": {"strictest": strictest, "loosest": loosest},
        "cost_ratio": firm.ratios and {"value": firm.ratio, "low": firm.ratios[0], "high": firm.ratios[1]},
    }


def _at_prevalence(model_result: ModelResult, prevalence: float | None) -> Json | None:
    if (there := rates_at_prevalence(model_result, prevalence)) is None:
        return None
    threshold, cost = cheapest_at_prevalence(model_result, prevalence) or (None, None)
    cheapest = {"min_cost": {"threshold": threshold, "mean_cost": cost}}
    return fields(there, "prevalence", "precision", "npv", "mean_cost") | cheapest


def _grey_zone(model_result: ModelResult) -> Json | None:
    if (zone := grey_zone(model_result)) is None:
        return None
    parts = {name: band_json(getattr(zone, name)) for name in ("ruled_out", "grey", "ruled_in")}
    return fields(zone, "rule_out", "rule_in") | {"share": estimate_json(zone.grey.share)} | parts
