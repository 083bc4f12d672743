"""Metrics and a sentence on the cases with no result, such as a test that was invalid.

The main figures leave those cases out. The worst case counts each of them as a wrong answer.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from engine.base.text import Joined, Plural, Text
from engine.evaluation.metrics import METRICS, Metric
from engine.evaluation.model_result import ModelResult
from engine.evaluation.no_result import NO_RESULT, no_result
from engine.evaluation.statistic import Estimate

_FORMULAS = {
    "sensitivity": Text("TP / (TP + FN + positives with no result)"),
    "specificity": Text("TN / (TN + FP + negatives with no result)"),
    "accuracy": Text("right answers / (valid results + cases with no result)"),
}


def no_result_metrics(model_result: ModelResult) -> Iterator[tuple[Metric, Estimate]]:
    """Yield the share with no result and the worst-case rates, or nothing if every case has a result."""
    if missing := no_result(model_result):
        yield NO_RESULT, missing.share
        for key in list(missing.worst_case)[:2]:  # sensitivity and specificity or, with no positive class, accuracy
            yield _in_the_worst_case(METRICS[key]), missing.worst_case[key]


@cache
def _in_the_worst_case(metric: Metric) -> Metric:
    return replace(
        metric,
        key=f"worst_{metric.key}",
        name=Text("{metric}, worst case", metric=metric.short_name or metric.name),
        meaning=Text("What it would be if every case with no result had been answered wrongly."),
        formula=_FORMULAS[metric.key],
    )


def no_result_sentence(model_result: ModelResult) -> Text | None:
    """Say how many cases have no result, and what counting them as wrong would do."""
    if (missing := no_result(model_result)) is None:
        return None
    aside = Plural(
        "That leaves out {n} case with no result ({share:percent} of {cases}).",
        "That leaves out {n} cases with no result ({share:percent} of {cases}).",
        missing.cases,
        share=missing.share.value,
        cases=missing.among,
    )
    worst = {key: estimate.value for key, estimate in missing.worst_case.items()}
    if "sensitivity" not in worst:
        return Joined(aside, Text("Counted as wrong, they bring the accuracy to {accuracy:percent}.", **worst))
    text = Text(
        "Counted as wrong, they bring the sensitivity to {sensitivity:percent} and the specificity to "
        "{specificity:percent}.",
        **worst,
    )
    return Joined(aside, text)
