"""The result as JSON, for scripts. Its keys are a contract and never change with the language."""

import math
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from engine.analysis import Analysis
from engine.evaluation.comparison import Comparison, compare
from engine.evaluation.curves import calibration, gains
from engine.evaluation.firmness import firmness
from engine.evaluation.goals import cost_at
from engine.evaluation.groups import Groups, split_into_groups
from engine.evaluation.metrics import METRICS, Estimate
from engine.evaluation.outcome import Outcome
from engine.evaluation.prevalence import cheapest_elsewhere, elsewhere
from engine.evaluation.result import Evaluation
from engine.evaluation.retuning import retune
from engine.findings import Finding
from engine.present.verdicts import verdict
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
        "models": {outcome.name: _model(outcome, evaluation) for outcome in evaluation.outcomes},
        "comparisons": {f"{pair.first.name}|{pair.second.name}": _pair(pair) for pair in pairs},
        "groups": _groups(split_into_groups(shown, group_by), shown) if group_by and cases else None,
    }
    if analysis.tree:
        from engine.present.tree import tree_json

        result |= tree_json(analysis.tree)
        result["rows"] = {"used": analysis.tree.rows_used, "skipped": analysis.tree.rows_skipped}
        result["validation"] = result["models"].pop(evaluation.outcomes[0].name)
    return dict(_finite(result))


def _findings(findings: Iterable[Finding]) -> list[Json]:
    return [{"code": f.code, "text": str(f.text), "severity": f.severity.name.lower()} for f in findings]


def _estimate(estimate: Estimate) -> Json:
    return {"value": estimate.value, "low": estimate.low, "high": estimate.high}


def _model(outcome: Outcome, evaluation: Evaluation) -> Json:
    # Cross-validating the cut-off takes as long as all the rest.
    with ThreadPoolExecutor(1) as beside:
        retuned = beside.submit(_retuned, outcome)
        return _as_counted(outcome, evaluation) | {"cross_validated_cutoff": retuned.result()}


def _as_counted(outcome: Outcome, evaluation: Evaluation) -> Json:
    names, rule, matrix = outcome.matrix.names, outcome.rule, outcome.matrix
    return {
        "decision": {"by": rule.by, "threshold": rule.cutoff, "tuned_for": rule.goal and rule.goal.kind},
        "confusion": {
            true: dict(zip(names, row, strict=True)) for true, row in zip(names, matrix.counts.tolist(), strict=True)
        },
        "metrics": {key: _estimate(outcome.metric(key)) for key in METRICS},
        "per_class": {
            name: {key: _estimate(estimate) for key, estimate in estimates.items()}
            for name, estimates in zip(names, outcome.per_class, strict=True)
        },
        "fixed_answer_costs": dict(zip(names, matrix.fixed_answer_costs, strict=True)),
        "cutoffs": {
            "youden": _cutoff(outcome, outcome.youden_step),
            "min_cost": _cutoff(outcome, outcome.cheapest_step) | _firmness(outcome),
        },
        "at_prevalence": _elsewhere(outcome, evaluation.settings.prevalence),
        **_curves(outcome),
    }


def _cutoff(outcome: Outcome, step: int | None) -> Json:
    sweep = outcome.model.sweep
    if sweep is None or step is None:
        return dict.fromkeys(("threshold", "sensitivity", "specificity", "total_cost"))
    (tp, _), (_, tn) = sweep.counts(step)
    return {
        "threshold": sweep.cutoff(step),
        "sensitivity": tp / sweep.positives if sweep.positives else None,
        "specificity": tn / sweep.negatives if sweep.negatives else None,
        "total_cost": float(cost_at(sweep, outcome.stakes, step)) if outcome.cuttable else None,
    }


def _firmness(outcome: Outcome) -> Json:
    sweep = outcome.cuttable
    firm = firmness(sweep, outcome.stakes) if sweep else None
    if sweep is None or firm is None:
        return {"near": None, "cost_ratio": None}
    strictest, loosest = map(sweep.cutoff, firm.near_steps)
    return {
        "near": {"strictest": strictest, "loosest": loosest},
        "cost_ratio": {"value": firm.ratio, "low": firm.ratios[0], "high": firm.ratios[1]},
    }


def _elsewhere(outcome: Outcome, prevalence: float | None) -> Json | None:
    if (there := elsewhere(outcome, prevalence)) is None:
        return None
    threshold, cost = cheapest_elsewhere(outcome, prevalence) or (None, None)
    cheapest = {"min_cost": {"threshold": threshold, "mean_cost": cost}}
    return _fields(there, "prevalence", "precision", "npv", "mean_cost") | cheapest


def _retuned(outcome: Outcome) -> Json | None:
    sweep = outcome.cuttable
    retuned = retune(sweep, outcome.rule.goal or Goal("cheapest"), outcome.stakes) if sweep else None
    if retuned is None:
        return None
    return {"goal": retuned.goal.kind} | _fields(
        retuned, "folds", "apparent_cost", "cost", "sensitivity", "specificity"
    )


def _curves(outcome: Outcome) -> Json:
    sweep, curves = outcome.model.sweep, dict.fromkeys(("calibration", "gains"))
    if sweep and outcome.model.gives_probabilities:
        curves["calibration"] = [_fields(b, "start", "end", "rows", "promised", "observed") for b in calibration(sweep)]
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


def _groups(groups: Groups, outcome: Outcome) -> Json:
    return {
        "column": groups.column,
        "model": outcome.name,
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
