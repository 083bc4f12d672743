"""The shown model's results for each group and its weak spots, in the JSON result."""

from engine.evaluation.groups.breakdown import Group, split_into_groups
from engine.evaluation.groups.drift import POSITIVES
from engine.evaluation.result import Evaluation
from engine.evaluation.weak_spots.spots import WeakSpot, commonest_confusions, weak_spots
from engine.features.json_values import Json, estimate_json, fields


def groups_json(evaluation: Evaluation) -> Json:
    each = [_grouping(evaluation, column) for column in evaluation.settings.groupings if evaluation.cases]
    return {"groups": each[0] if each else None, "more_groups": each[1:], **_weak_spots(evaluation)}


def _weak_spots(evaluation: Evaluation) -> Json:
    if not evaluation.settings.weak_spots:
        return dict.fromkeys(("weak_spots", "weak_spot_search", "confusions"))
    shown = evaluation.shown
    found = weak_spots(shown, evaluation.settings)
    smallest = found.smallest_seen and dict(zip(("rows", "error_rate"), found.smallest_seen, strict=True))
    return {
        "weak_spots": [_spot(spot, evaluation) for spot in found.spots],
        "weak_spot_search": {"model": shown.name, "columns": list(found.searched), "smallest_seen": smallest},
        "confusions": [
            fields(confusion, "true", "predicted", "cases", "of_class", "of_mistakes")
            for confusion in commonest_confusions(shown.matrix)
        ],
    }


def _spot(spot: WeakSpot, evaluation: Evaluation) -> Json:
    misses = spot.mistakes_among(evaluation.shown.one_vs_rest.place) if evaluation.classes.two_way else None
    return {
        "columns": spot.columns,
        "where": [fields(condition, "column", "operator", "value") for condition in spot.conditions],
        "rows": spot.cases,
        "error_rate": estimate_json(spot.error_rate),
        "misses": misses,
        "false_alarms": None if misses is None else spot.mistakes - misses,
        **fields(spot, "elsewhere", "mistakes", "extra_mistakes", "extra_cost", "p"),
    }


def _grouping(evaluation: Evaluation, column: str) -> Json:
    groups = split_into_groups(evaluation.shown, column, evaluation.settings)
    changes = [
        {
            "metric": "share_positive" if change.difference.metric == POSITIVES else change.difference.metric,
            "start": groups.periods[change.start].name,
            "before": change.difference.others,
            "after": change.difference.own,
            "p": change.difference.p,
        }
        for change in groups.changes
    ]
    over_time = {"changes": changes, "baseline": groups.baseline and groups.baseline.name}
    return {
        "column": groups.column,
        "model": evaluation.shown.name,
        "bands": {"by": groups.split.bands.by, "edges": list(groups.split.bands.edges)},
        "each": list(map(_group, groups.groups)),
        "differences": {key: estimate_json(gap) for key, gap in groups.gaps.items()} or None,
        "over_time": over_time if groups.periods else None,
        "findings": [{"code": finding.code, "text": str(finding.text)} for finding in groups.split.findings],
    }


def _group(group: Group) -> Json:
    return {
        "name": group.name,
        "rows": group.cases,
        "small": group.small,
        "counts": group.cells and dict(zip(("tp", "fn", "fp", "tn"), group.cells, strict=True)),
        "metrics": {key: estimate_json(estimate) for key, estimate in group.estimates.items()},
        "stands_out": [fields(found, "metric", "own", "others", "p") for found in group.stands_out],
        "stability": group.stability and fields(group.stability, "index", "p", "shifted"),
    }
