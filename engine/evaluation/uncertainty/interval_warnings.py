"""When a 95% interval should not be taken at its word. The thresholds come from the coverage simulation."""

from statistics import harmonic_mean

import numpy as np

from engine.array_types import Floats, Ints
from engine.evaluation.counts.confusion_matrix import ConfusionMatrix
from engine.evaluation.metrics.of_scores import few_out_of_order
from engine.evaluation.model_result import ModelResult
from engine.text import Plural, Text

A_HANDFUL = 5
SMALLEST_CLASS = 10
_HEAVY = 0.5  # a case is costly when one more like it would move the total by this share of its standard error


def why_unreliable(model_result: ModelResult) -> Text | None:
    for key in ("auc", "auc_ovr_macro"):
        estimate = model_result.metric(key)
        if estimate.interval and estimate.low == estimate.high:
            return Text("the AUC's interval has no width, which only means that these rows cannot measure it")
    out_of_order = Text("the AUC rests on a handful of rows that are ranked out of order")
    return _why_matrix_unreliable(model_result.matrix) or (out_of_order if _auc_rests_on_few(model_result) else None)


def _why_matrix_unreliable(matrix: ConfusionMatrix) -> Text | None:
    cases, label = min((n, name) for n, name in zip(matrix.true_totals, matrix.names, strict=True) if n)
    if cases < SMALLEST_CLASS:
        return Plural("{label:q} has only {n} row", "{label:q} has only {n} rows", cases, label=label)
    if cases == matrix.cases:
        return Text("only one class occurs")
    if matrix.cases - matrix.right <= A_HANDFUL:
        return Text("they rest on a handful of mistakes, or none")
    if np.count_nonzero(matrix.margins.occurs) == 2 and min(matrix.predicted_totals[:2]) <= A_HANDFUL:
        return Text("one of the two answers is given to a handful of rows, or none")
    if rests_on_a_handful(matrix.typical_costs.ravel(), matrix.counts.ravel(), matrix.possible):
        if not matrix.has_own_costs:
            return Text("they rest on few mistakes, or few right answers")
        return Text("the cost turns on a handful of costly mistakes, made or narrowly avoided")
    return None


def rests_on_a_handful(values: Floats, counts: Ints, possible: Floats) -> bool:
    """Whether a total, with `counts` cases at each of `values`, turns on a few that it has or could have had."""
    mean = (values * counts).sum() / counts.sum()
    standard_error = np.sqrt((counts * (values - mean) ** 2).sum())
    return bool(max(possible.max() - mean, mean - possible.min()) > _HEAVY * standard_error)


def _auc_rests_on_few(model_result: ModelResult) -> bool:
    sweep, totals = model_result.model.sweep, [n for n in model_result.matrix.true_totals if n]
    if sweep and few_out_of_order(model_result.metric("auc"), min(sweep.positives, sweep.negatives)):
        return True
    # A mean of AUCs counts each class alike, and with two classes it counts each pair of rows twice.
    return few_out_of_order(model_result.metric("auc_ovr_macro"), harmonic_mean(totals) * len(totals) / 2)
