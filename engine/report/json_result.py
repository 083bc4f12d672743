"""The result as JSON, for scripts. Its keys are a contract and never change with the language."""

import math
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from engine.analysis import Analysis
from engine.evaluation.comparison.paired_tests import Comparison, compare
from engine.evaluation.curves.calibration import calibration
from engine.evaluation.curves.gains import gains
from engine.evaluation.cutoffs.cheapest import cost_at
from engine.evaluation.cutoffs.cross_validation import cross_validated_cutoff
from engine.evaluation.cutoffs.stability import cutoff_stability
from engine.evaluation.groups.breakdown import Groups, split_into_groups
from engine.evaluation.metrics import METRICS, Estimate
from engine.evaluation.model_result import ModelResult
from engine.evaluation.prevalence import cheapest_at_prevalence, rates_at_prevalence
from engine.evaluation.result import Evaluation
from engine.findings import Finding
from engine.present.compare.verdicts import verdict
from engine.settings import Goal
from engine.version import VERSION

Json = dict[str, Any]


def json_result(analysis: Analysis) -> Json:
    evaluation = analysis.evaluation
    assert evaluation
    cases, shown, group_by = evaluation.cases, evaluation.shown, analysis.settings.group_by
    pairs = compare(evaluation)
    result: Json = {
        "version": VERSION,
        "setup": {
            "truth": cases.setup.truth if cases else None,
            "positive": evaluation.positive,
            "classes": list(evaluation.classes.names),
        },
        "rows": {"used": shown.matrix.rows, "skipped": len(cases.left_out) if cases else 0},
        "findings": _findings([*evaluation.findings(), *filter(None, (pair.finding for pair in pairs))]),
        "models": {model_result.name: _model(model_result, evaluation) for model_result in evaluation.model_results},
        "comparisons": {f"{pair.first.name}|{pair.second.name}": _pair(pair) for pair in pairs},
        "groups": _groups(split_into_groups(shown, group_by), shown) if group_by and cases else None,
    }
    if analysis.tree:
        from engine.present.tree import tree_json

        result |= tree_json(analysis.tree)
        result["rows"] = {"used": analysis.tree.rows_used, "skipped": analysis.tree.rows_skipped}
        result["validation"] = result["models"].pop(evaluation.model_results[0].name)
    return dict(_finite(result))


def _findings(findings: Iterable[Finding]) -> list[Json]:
    return [{"code": f.code, "text": str(f.text), "severity": f.severity.name.lower()} for f in findings]


def _estimate(estimate: Estimate) -> Json:
    return {"value": estimate.value, "low": estimate.low, "high": estimate.high}


def _model(model_result: ModelResult, evaluation: Evaluation) -> Json:
    # Cross-validating the cut-off takes as long as all the rest.
    with ThreadPoolExecutor(1) as beside:
        cross_validated = beside.submit(_cross_validated, model_result)
        return _as_counted(model_result, evaluation) | {"cross_validated_cutoff": cross_validated.result()}


def _as_counted(model_result: ModelResult, evaluation: Evaluation) -> Json:
    names, rule, matrix = model_result.matrix.names, model_result.rule, model_result.matrix
    return {
        "decision": {"by": rule.by, "threshold": rule.cutoff, "tuned_for": rule.goal and rule.goal.kind},
        "confusion": {
            true: dict(zip(names, row, strict=True)) for true, row in zip(names, matrix.counts.tolist(), strict=True)
        },
        "metrics": {key: _estimate(model_result.metric(key)) for key in METRICS},
        "per_class": {
            name: {key: _estimate(estimate) for key, estimate in estimates.items()}
            for name, estimates in zip(names, model_result.per_class, strict=True)
        },
        "fixed_answer_costs": dict(zip(names, matrix.fixed_answer_costs, strict=True)),
        "cutoffs": {
            "youden": _cutoff(model_result, model_result.youden_step),
            "min_cost": _cutoff(model_result, model_result.cheapest_step) | _stability(model_result),
        },
        "at_prevalence": _at_prevalence(model_result, evaluation.settings.prevalence),
        **_curves(model_result),
    }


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
        "cost_ratio": {"value": firm.ratio, "low": firm.ratios[0], "high": firm.ratios[1]},
    }


def _at_prevalence(model_result: ModelResult, prevalence: float | None) -> Json | None:
    if (there := rates_at_prevalence(model_result, prevalence)) is None:
        return None
    threshold, cost = cheapest_at_prevalence(model_result, prevalence) or (None, None)
    cheapest = {"min_cost": {"threshold": threshold, "mean_cost": cost}}
    return _fields(there, "prevalence", "precision", "npv", "mean_cost") | cheapest


def _cross_validated(model_result: ModelResult) -> Json | None:
    sweep = model_result.cutoff_sweep
    cross_validated = (
        cross_validated_cutoff(sweep, model_result.rule.goal or Goal("cheapest"), model_result.binary_costs)
        if sweep
        else None
    )
    if cross_validated is None:
        return None
    return {"goal": cross_validated.goal.kind} | _fields(
        cross_validated, "folds", "apparent_cost", "cost", "sensitivity", "specificity"
    )


def _curves(model_result: ModelResult) -> Json:
    sweep, curves = model_result.model.sweep, dict.fromkeys(("calibration", "gains"))
    if sweep and model_result.model.gives_probabilities:
        curves["calibration"] = [
            _fields(b, "start", "end", "rows") | {"promised": b.mean_predicted, "observed": b.observed}
            for b in calibration(sweep)
        ]
    if sweep and sweep.has_both_classes:
        curves["gains"] = [_fields(gain, "share_of_rows", "share_caught", "lift") for gain in gains(sweep)]
    return curves


def _pair(pair: Comparison) -> Json:
    low, high = pair.delong.interval if pair.delong else (None, None)
    return {
        "delong": _fields(pair.delong, "z", "p", "p_holm", "difference") | {"low": low, "high": high},
        "mcnemar": _fields(pair.mcnemar, "p", "p_holm", "only_first", "only_second"),
        "cost_difference": _estimate(Estimate(pair.cost_difference, pair.cost_interval)),
        **_fields(pair, "disagreements", "curves_cross", "tuned"),
        "verdict": str(verdict(pair)),
    }


def _groups(groups: Groups, model_result: ModelResult) -> Json:
    return {
        "column": groups.column,
        "model": model_result.name,
        "each": [
            {
                **_fields(group, "name", "rows", "small"),
                "counts": group.cells and dict(zip(("tp", "fn", "fp", "tn"), group.cells, strict=True)),
                "metrics": {key: _estimate(estimate) for key, estimate in group.estimates.items()},
                "stands_out": [_fields(found, "metric", "own", "others", "p") for found in group.stands_out],
            }
            for group in groups.groups
        ],
    }


def _fields(value: object | None, *names: str) -> Json:
    return {name: None if value is None else getattr(value, name) for name in names}


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_finite(inner) for inner in value]
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    return value
