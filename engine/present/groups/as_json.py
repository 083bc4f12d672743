"""The shown model's results for each group, in the JSON result."""

from engine.evaluation.groups.breakdown import split_into_groups
from engine.evaluation.result import Evaluation
from engine.present.json_values import Json, estimate_json, fields


def groups_json(evaluation: Evaluation) -> Json | None:
    if not (evaluation.settings.group_by and evaluation.cases):
        return None
    groups = split_into_groups(evaluation.shown, evaluation.settings.group_by)
    return {
        "column": groups.column,
        "model": evaluation.shown.name,
        "each": [
            {
                **fields(group, "name", "rows", "small"),
                "counts": group.cells and dict(zip(("tp", "fn", "fp", "tn"), group.cells, strict=True)),
                "metrics": {key: estimate_json(estimate) for key, estimate in group.estimates.items()},
                "stands_out": [fields(found, "metric", "own", "others", "p") for found in group.stands_out],
            }
            for group in groups.groups
        ],
    }
