"""The counts and metrics of many cut-offs at once, for a table that may have millions of lines.

It feeds the table of every cut-off. A `Sweep` holds the running counts `tp` and `fp` at each *step*, or possible
cut-off, and `Tallies` holds TP, FN, FP and TN as arrays over steps. "In real use" means reweighted to the user's
prevalence.
"""

from collections.abc import Sequence

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.evaluation.counts.confusion_matrix import Tallies
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.metrics import Metric
from engine.evaluation.model_result import ModelResult
from engine.evaluation.statistic import Proportion, RatioOfProportions
from engine.evaluation.uncertainty.intervals import risk_ratio_interval
from engine.evaluation.uncertainty.reweighted import proportion_at_cutoffs
from engine.settings import Decision


def counts_at(sweep: Sweep, steps: Ints) -> Tallies:
    """Return the counts at some steps, as arrays."""
    tp = sweep.tp[steps].astype(np.int64)
    fp = sweep.fp[steps].astype(np.int64)
    return _tallies(tp, sweep.positives - tp, fp, sweep.negatives - fp)


def weighted_counts_at(sweep: Sweep, steps: Ints) -> Tallies:
    """Return the counts at some steps as they would be in real use."""
    counts = counts_at(sweep, steps)
    positive, negative = sweep.class_weights
    return _tallies(counts.tp * positive, counts.fn * positive, counts.fp * negative, counts.tn * negative)


def _tallies(tp: Ints | Floats, fn: Ints | Floats, fp: Ints | Floats, tn: Ints | Floats) -> Tallies:
    return Tallies(tp, fn, fp, tn, right=tp + tn, cases=tp + fn + fp + tn)


def metrics_at(model_result: ModelResult, metrics: Sequence[Metric], steps: Ints) -> Floats:
    """Return proportions or their ratios as metric × (value, low, high) × step. NaN is undefined.

    Low and high are the ends of the 95% interval. All steps are worked out at once, as if the cases were independent.
    If rows are clustered by subject, each interval is then replaced by that of a full evaluation at its cut-off.
    """
    rows = model_result.sample.rows
    sweep = model_result.cutoff_sweep
    assert rows and sweep
    counts = counts_at(sweep, steps)
    with np.errstate(all="ignore"):
        figures = np.array([_independent(model_result, metric, counts) for metric in metrics])
    if rows.design.has_subjects:  # each cut-off has design effects of its own
        for place, cutoff in enumerate(sweep.cutoffs(steps).tolist()):
            at_cutoff = model_result.deciding(Decision.at(cutoff))
            figures[:, 1:, place] = [at_cutoff.metric(metric.key).interval or (np.nan, np.nan) for metric in metrics]
    return figures


def _independent(model_result: ModelResult, metric: Metric, counts: Tallies) -> Floats:
    """Return a metric's value, low and high at each step, taking the cases as independent."""
    statistic = metric.statistic
    weights = model_result.weights
    if isinstance(statistic, Proportion):
        if weights and (reweighted := proportion_at_cutoffs(model_result.uncertainty, statistic, counts, weights)):
            return np.array([np.broadcast_to(end, counts.tp.shape) for end in reweighted])
        part, whole = statistic.counts(counts)
        value = part / whole
        ends = np.array(model_result.uncertainty.proportion_interval(part, whole))
    else:
        assert isinstance(statistic, RatioOfProportions)
        (top_part, top_whole) = statistic.top.counts(counts)
        (bottom_part, bottom_whole) = statistic.bottom.counts(counts)
        value = (top_part / top_whole) / (bottom_part / bottom_whole)
        ends = np.where(top_part > 0, risk_ratio_interval(top_part, top_whole, bottom_part, bottom_whole), np.nan)
    return np.where(np.isfinite(value), [value, *ends], np.nan)
