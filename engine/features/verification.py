"""Where the true class is missing more often for one answer, corrected figures stand beside the plain ones.

This is partial verification bias: for example, only those who test positive are sent for the reference test.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from engine.base.text import Joined, Text
from engine.evaluation.metrics import METRICS, Metric
from engine.evaluation.model_result import ModelResult
from engine.evaluation.statistic import Estimate
from engine.evaluation.verification import Correction, correct_for_verification
from engine.features.feature import Feature, Json, estimate_json
from engine.features.overview.feature import SummaryFeature

_KEYS = ("sensitivity", "specificity")
_ASSUMPTION = Text("That assumes that, within each answer, the cases with a true class are like those without.")


class VerificationFeature(Feature):
    """The summary and the metrics hold the correction. This record adds it to the JSON and to the methods."""

    key = "corrected_for_verification"
    title = Text("Missing true classes")
    part_of = SummaryFeature

    def methods(self) -> Iterator[Text]:
        correction = correct_for_verification(self.shown)
        if correction is not None:
            yield Text("The reference was missing more often for some results, so the plain estimates are biased.")
        if isinstance(correction, Correction):
            yield Text(
                "They were corrected by the method of Begg and Greenes, which assumes that verification depended on "
                "the result alone."
            )

    def model_json(self, model: ModelResult) -> Json:
        correction = correct_for_verification(model)
        if not isinstance(correction, Correction):
            return {self.key: None}
        return {self.key: {key: estimate_json(getattr(correction, key)) for key in _KEYS}}


def correction_sentences(model_result: ModelResult) -> Iterator[Text]:
    """Yield the corrected figures with their assumption, or the reason why there are none."""
    from engine.features.blocks import ValueWithInterval

    correction = correct_for_verification(model_result)
    if isinstance(correction, Text):
        yield Text("That counts only the cases with a true class, and cannot be corrected: {why}.", why=correction)
    elif correction:
        estimates = {key: getattr(correction, key) for key in _KEYS}
        yield Text(
            "That counts only the cases with a true class. Corrected for the others (Begg and Greenes), the "
            "sensitivity is {sensitivity} and the specificity {specificity}.",
            **{key: ValueWithInterval(one.value, one.interval, "percent") for key, one in estimates.items()},
        )
        yield _ASSUMPTION


def corrected_metrics(model_result: ModelResult) -> Iterator[tuple[Metric, Estimate]]:
    """Yield the corrected sensitivity and specificity, or nothing if there is no correction."""
    correction = correct_for_verification(model_result)
    if isinstance(correction, Correction):
        yield from ((_corrected(METRICS[key]), getattr(correction, key)) for key in _KEYS)


@cache
def _corrected(metric: Metric) -> Metric:
    meaning = Text("What it would be if every case had a true class, by the method of Begg and Greenes.")
    return replace(
        metric,
        key=f"corrected_{metric.key}",
        name=Text("{metric}, corrected", metric=metric.short_name or metric.name),
        short_name=None,
        meaning=Joined(meaning, _ASSUMPTION),
    )
