"""When a 95% interval should not be taken at its word. The thresholds come from the coverage simulation."""

from statistics import harmonic_mean

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.base.text import Plural, Text
from engine.evaluation.counts.confusion_matrix import ConfusionMatrix
from engine.evaluation.metrics import METRICS
from engine.evaluation.metrics.of_matrix import ACCURACY
from engine.evaluation.metrics.of_scores import few_out_of_order
from engine.evaluation.model_result import ModelResult
from engine.evaluation.uncertainty.cost_intervals import cost_moments, error_and_skewness
from engine.evaluation.uncertainty.design_effects import t_quantile_correction
from engine.evaluation.uncertainty.subject_sums import effective_class_sizes

A_HANDFUL = 5
SMALLEST_CLASS = 10
_SKEWED = 0.35  # the skewness of a total cost
_HEAVY = 0.5  # a case is costly when one more like it would move the total by this share of its standard error


def why_unreliable(model_result: ModelResult) -> Text | None:
    """Return the first reason to take a model's intervals as rough, or None if there is none."""
    for key in ("auc", "auc_ovr_macro"):
        estimate = model_result.metric(key)
        if estimate.interval and estimate.low == estimate.high:
            return Text("the AUC's interval has no width, which only means that these rows cannot measure it")
    if reason := _why_subjects_unreliable(model_result) or _why_matrix_unreliable(model_result.matrix):
        return reason
    if _auc_rests_on_few(model_result):
        return Text("the AUC rests on a handful of cases that are ranked out of order")
    return _why_amounts_unreliable(model_result)


def _why_subjects_unreliable(model_result: ModelResult) -> Text | None:
    """Return why the subjects are too few, by checking the independent cases that they are worth."""
    matrix = model_result.matrix
    rows = model_result.matrix.rows
    if rows is None or rows.design.mean_cluster_size == 1:
        return None
    cases, subjects = effective_class_sizes(rows)
    rarest = int(np.argmin(np.where(cases > 0, subjects, np.inf)))
    if t_quantile_correction(subjects[rarest], cases[rarest]) is None:
        return Text(
            "nearly all of {label:q} comes from one subject, so the intervals that rest on it are withheld",
            label=matrix.names[rarest],
        )
    if subjects[rarest] < SMALLEST_CLASS:
        return Text("most of {label:q} comes from a handful of subjects", label=matrix.names[rarest])
    effect = model_result.uncertainty.design_effect(ACCURACY, model_result.one_vs_rest) or 1
    few = _why_matrix_unreliable(matrix, effect) or _auc_rests_on_few(model_result, rows.design.mean_cluster_size)
    return Text("they rest on the mistakes of a handful of subjects") if few else None


def _why_amounts_unreliable(model_result: ModelResult) -> Text | None:
    matrix = model_result.matrix
    if matrix.shares is None:
        return None
    effect = model_result.uncertainty.design_effect(METRICS["mean_cost"].statistic, model_result.one_vs_rest) or 1
    _, skewness = error_and_skewness(cost_moments(matrix), matrix.cases / effect, matrix.possible)
    return Text("the cost turns on a handful of large amounts") if abs(skewness) > _SKEWED else None


def _why_matrix_unreliable(matrix: ConfusionMatrix, effect: float = 1) -> Text | None:
    cases, label = min((n, name) for n, name in zip(matrix.true_totals, matrix.names, strict=True) if n)
    if cases < SMALLEST_CLASS:
        return Plural("{label:q} has only {n} case", "{label:q} has only {n} cases", cases, label=label)
    if cases == matrix.cases:
        return Text("only one class occurs")
    if matrix.cases - matrix.right <= A_HANDFUL * effect:
        return Text("they rest on a handful of mistakes, or none")
    if np.count_nonzero(matrix.margins.occurs) == 2 and min(matrix.predicted_totals[:2]) <= A_HANDFUL * effect:
        return Text("one of the two answers is given to a handful of cases, or none")
    if rests_on_a_handful(matrix.typical_costs.ravel(), matrix.counts.ravel() / effect, matrix.possible):
        if not matrix.has_own_costs:
            return Text("they rest on few mistakes, or few right answers")
        return Text("the cost turns on a handful of costly mistakes, made or narrowly avoided")
    return None


def rests_on_a_handful(values: Floats, counts: Ints | Floats, possible: Floats) -> bool:
    """Tell whether a total, with `counts` cases at each of `values`, turns on a few extreme cases.

    It does if one more case with a `possible` value could move it by a large share of its standard error.
    """
    mean = (values * counts).sum() / counts.sum()
    standard_error = np.sqrt((counts * (values - mean) ** 2).sum())
    return bool(max(possible.max() - mean, mean - possible.min()) > _HEAVY * standard_error)


def _auc_rests_on_few(model_result: ModelResult, effect: float = 1) -> bool:
    sweep = model_result.model.sweep
    totals = [n for n in model_result.matrix.true_totals if n]
    if sweep and few_out_of_order(model_result.metric("auc"), min(sweep.positives, sweep.negatives) / effect):
        return True
    # A mean of AUCs counts each class alike, and with two classes it counts each pair of rows twice.
    return few_out_of_order(model_result.metric("auc_ovr_macro"), harmonic_mean(totals) * len(totals) / 2 / effect)
