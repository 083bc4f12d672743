"""The glossary's entries for the metrics come from the definitions that compute them."""

import math

from engine.base.text import Text
from engine.evaluation.metrics import METRICS, Metric
from engine.evaluation.uncertainty.independent import Uncertainty


def metrics_glossary() -> str:
    """Return an entry for every metric, in Markdown."""
    return "\n\n".join(map(_entry, METRICS.values()))


def _entry(metric: Metric) -> str:
    method = Uncertainty().methods.get(type(metric.statistic))
    facts = (
        Text("Formula: {formula}", formula=metric.formula),
        _range(metric),
        _best(metric),
        Text("95% interval: {method}.", method=method.name) if method else Text("No interval is given."),
    )
    return "\n".join((f"### {metric.name}", "", str(metric.meaning), "", *(f"- {fact}" for fact in facts)))


def _best(metric: Metric) -> Text:
    if metric.ideal is not None:
        return Text("Nearer {ideal} is better.", ideal=metric.ideal)
    return Text("Higher is better.") if metric.higher_is_better else Text("Lower is better.")


def _range(metric: Metric) -> Text:
    low, high = metric.limits
    if math.isinf(low):
        return Text("It can be any number.")
    if math.isinf(high):
        return Text("It runs from {low} up.", low=low)
    if metric.style == "percent":
        return Text("It runs from {low}% to {high}%.", low=100 * low, high=100 * high)
    return Text("It runs from {low} to {high}.", low=low, high=high)
