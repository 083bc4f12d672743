"""The catalogue of metrics. One definition each feeds the window, the JSON, the report and the glossary."""

import math

from engine.base.vocabulary import Vocabulary, current_vocabulary
from engine.evaluation.metrics import of_credit, of_grades, of_matrix, of_positive, of_risks, of_scores
from engine.evaluation.metrics.definition import Metric, View
from engine.evaluation.metrics.emphasis import EMPHASIS, is_put_away

_MODULES = (of_matrix, of_grades, of_positive, of_scores, of_risks, of_credit)
_DEFINED: list[Metric] = [metric for module in _MODULES for metric in module.METRICS]
METRICS = {metric.key: metric for metric in sorted(_DEFINED, key=lambda metric: metric.places.get("all", math.inf))}
PER_CLASS = [metric for metric in METRICS.values() if metric.by_class]


def shown_in(view: View, vocabulary: Vocabulary | None = None) -> list[Metric]:
    """Return the metrics that a view (a table, such as "main" or "groups") shows, in order.

    A vocabulary is a field of work, such as credit, and defaults to the current one. If `EMPHASIS` has the field's own
    list for the view, that is used. Otherwise the metrics are those whose `places` name the view, or for "all" every
    one that is not reserved to another field, less those that the field hides.
    """
    vocabulary = vocabulary or current_vocabulary()
    if keys := EMPHASIS[vocabulary].get(view):
        return [METRICS[key] for key in keys]
    if view == "all":
        listed = [metric for metric in METRICS.values() if metric.only_in in (None, vocabulary)]
    else:
        listed = sorted((m for m in METRICS.values() if view in m.places), key=lambda m: m.places[view])
    return [metric for metric in listed if not is_put_away(metric.key, vocabulary)]


__all__ = ["METRICS", "PER_CLASS", "Metric", "shown_in"]
