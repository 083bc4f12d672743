"""The result as JSON, joined from each tab's part. Its keys are a contract and never change with the language."""

import json
import math
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import msgspec

from engine.analysis import Analysis
from engine.evaluation.model_result import ModelResult
from engine.features.compare.as_json import comparisons_json
from engine.features.curves.as_json import curves_json
from engine.features.cutoff.as_json import cross_validated_json, cutoffs_json
from engine.features.groups.as_json import groups_json
from engine.features.json_values import Json
from engine.features.overview.as_json import overview_json
from engine.features.rows.as_json import rows_json
from engine.settings import Settings
from engine.version import VERSION


def json_text(analysis: Analysis) -> str:
    """ASCII with escapes, since PowerShell decodes a pipe by the console's code page."""
    # Python's own indenting is ten times slower, and a matrix of 2,000 classes has four million cells.
    return msgspec.json.format(json.dumps(json_result(analysis), allow_nan=False))


def json_result(analysis: Analysis) -> Json:
    evaluation = analysis.evaluation
    assert evaluation
    cases = evaluation.cases
    comparisons, of_pairs = comparisons_json(evaluation)
    result: Json = {
        "version": VERSION,
        "setup": {
            "truth": cases.setup.truth if cases else None,
            "positive": evaluation.positive,
            **{part: getattr(cases.setup, part) if cases else None for part in ("count", "subject", "amount")},
            "classes": list(evaluation.classes.names),
        },
        "rows": rows_json(analysis),
        "findings": [
            {"code": finding.code, "text": str(finding.text), "severity": finding.severity.name.lower()}
            for finding in (*evaluation.findings(), *of_pairs)
        ],
        "models": {model.name: _model(model, analysis.settings) for model in evaluation.model_results},
        "comparisons": comparisons,
        **groups_json(evaluation),
    }
    if tree := analysis.tree:
        from engine.features.tree.as_json import tree_json

        result |= tree_json(tree)
        result["validation"] = result["models"].pop(evaluation.model_results[0].name)
    return dict(_finite(result))


def _model(model_result: ModelResult, settings: Settings) -> Json:
    # Cross-validating the cut-off takes as long as all the rest.
    with ThreadPoolExecutor(1) as beside:
        cross_validated = beside.submit(cross_validated_json, model_result)
        as_counted = overview_json(model_result, settings) | cutoffs_json(model_result, settings.prevalence)
        as_counted |= curves_json(model_result)
        return as_counted | cross_validated.result()


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_finite(inner) for inner in value]
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    return value
