"""The pieces that each tab's part of the JSON result is made of."""

from typing import Any

from engine.evaluation.metrics import Estimate

Json = dict[str, Any]


def fields(value: object | None, *names: str) -> Json:
    return {name: None if value is None else getattr(value, name) for name in names}


def estimate_json(estimate: Estimate) -> Json:
    return fields(estimate, "value", "low", "high")
