"""A model's matrix and metrics, in the JSON result."""

from engine.evaluation.criteria import judge
from engine.evaluation.metrics import METRICS
from engine.evaluation.model_result import ModelResult
from engine.features.json_values import Json, estimate_json, fields
from engine.features.overview.no_result import no_result_json
from engine.settings import Settings


def overview_json(model_result: ModelResult, settings: Settings) -> Json:
    names, rule, matrix = model_result.matrix.names, model_result.rule, model_result.matrix
    return {
        "decision": {"by": rule.by, "threshold": rule.cutoff, "tuned_for": rule.goal and rule.goal.kind},
        "confusion": {
            true: dict(zip(names, row, strict=True)) for true, row in zip(names, matrix.counts.tolist(), strict=True)
        },
        "metrics": {key: estimate_json(model_result.metric(key)) for key in METRICS},
        "per_class": {
            name: {key: estimate_json(estimate) for key, estimate in estimates.items()}
            for name, estimates in zip(names, model_result.per_class, strict=True)
        },
        "no_result": no_result_json(model_result),
        "criteria": [
            fields(judged.criterion, "metric", "bound", "relation", "target")
            | fields(judged, "observed", "met", "more_needed")
            for judged in judge(model_result, settings.criteria)
        ],
        "fixed_answer_costs": dict(zip(names, matrix.fixed_answer_costs, strict=True)),
    }
