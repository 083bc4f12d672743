"""The catalogue of metrics. One definition each feeds the window, the JSON, the report and the glossary."""

import math

from engine.evaluation.metrics import of_matrix, of_positive, of_scores
from engine.evaluation.metrics.definition import Metric, View
from engine.evaluation.statistic import Estimate

_DEFINED = (*of_matrix.METRICS, *of_positive.METRICS, *of_scores.METRICS)
METRICS = {metric.key: metric for metric in sorted(_DEFINED, key=lambda metric: metric.places.get("all", math.inf))}
PER_CLASS = [metric for metric in METRICS.values() if metric.by_class]


def shown_in(view: View) -> list[Metric]:
    return sorted((metric for metric in METRICS.values() if view in metric.places), key=lambda m: m.places[view])


__all__ = ["METRICS", "PER_CLASS", "Estimate", "Metric", "shown_in"]
