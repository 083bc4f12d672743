"""An analysis's result as JSON, for scripts. Its keys are a contract, the same in every language.

A feature is one topic of the analysis, such as calibration. Each adds keys at the top level, keys under each model, and
findings, which are warnings or remarks about the data:

    {"version": ..., <features' keys>, "findings": [...], "models": {"<model's name>": {<features' keys>}}}

A feature with a `first_model_key` moves the first model out of "models", to that key at the top level.
"""

import json
import math
from collections.abc import Sequence
from typing import Any

import msgspec

from engine.analysis import Analysis
from engine.base.findings import Finding
from engine.base.text import withholding
from engine.base.version import VERSION
from engine.data.threads import ThreadPool
from engine.evaluation.model_result import ModelResult
from engine.features.feature import Feature, Json
from engine.features.registry import Features


def json_text(analysis: Analysis) -> str:
    """Return the result as ASCII with escapes, since PowerShell decodes a pipe by the console's code page."""
    # Python's own indenting is ten times slower, and a matrix of 2,000 classes has four million cells.
    return msgspec.json.format(json.dumps(json_result(analysis), allow_nan=False, check_circular=False))


@withholding()
def json_result(analysis: Analysis) -> Json:
    """Return the result as plain dictionaries and lists, with None for every number that is not finite.

    Its sentences name nobody, since a script may publish them. A group keeps the name that it is looked up by.
    """
    assert analysis.evaluation
    features = Features(analysis).all
    result: Json = {"version": VERSION}
    for feature in features:
        result |= feature.json()
    result["findings"] = [_finding_json(finding) for feature in features for finding in feature.findings()]
    models = analysis.evaluation.model_results
    result["models"] = {model.name: _model_json(model, features) for model in models}
    for feature in features:
        if feature.first_model_key and feature.applies:
            result[feature.first_model_key] = result["models"].pop(models[0].name)
    return dict(_finite(result))


def _finding_json(finding: Finding) -> Json:
    return {"code": finding.code, "text": str(finding.text), "severity": finding.severity.name.lower()}


def _model_json(model: ModelResult, features: Sequence[Feature]) -> Json:
    """Merge every feature's keys for one model. The slow features run on a second thread meanwhile.

    Figures are at the sample's own prevalence, unless a feature asks for those reweighted to the user's.
    """

    def part_of(feature: Feature) -> Json:
        return feature.model_json(model if feature.has_reweighted_json else model.as_sampled)

    with ThreadPool(1) as beside:
        slow = [beside.submit(part_of, feature) for feature in features if feature.has_slow_json]
        parts = [part_of(feature) for feature in features if not feature.has_slow_json]
        parts += [future.result() for future in slow]
    return {key: value for part in parts for key, value in part.items()}


def _finite(value: Any) -> Any:
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, dict):
        return {key: _finite(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_finite(inner) for inner in value]
    return value
