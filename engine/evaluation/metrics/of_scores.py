"""Metrics of the scores, which no cut-off changes."""

import math
from dataclasses import replace

from engine.evaluation.counts.confusion_matrix import OneVsRest
from engine.evaluation.counts.ranking import Ranking
from engine.evaluation.metrics.definition import Estimate, Metric, undefined
from engine.evaluation.metrics.of_matrix import added_up
from engine.evaluation.metrics.of_positive import no_negatives, no_positives
from engine.evaluation.uncertainty.intervals import auc_interval
from engine.number_format import Number
from engine.text import Text

_FEW_OUT_OF_ORDER = 3


def _auc_of(ranking: Ranking, one_vs_rest: OneVsRest) -> Estimate:
    if ranking.auc is None:
        return undefined(no_negatives(one_vs_rest) if one_vs_rest.tp + one_vs_rest.fn else no_positives(one_vs_rest))
    interval = None if ranking.variance is None else auc_interval(ranking.auc, ranking.variance)
    return Estimate(ranking.auc, interval, Text("{part} / {whole}", part=ranking.pairs_won, whole=ranking.pairs))


def class_auc(t: OneVsRest, place: int) -> Estimate:
    """One class against the rest. An easy class is common and deserves no finding, so it goes without an interval."""
    assert t.model
    estimate = _auc_of(t.model.class_rankings[place], t.against_rest(place))
    rows = t.matrix.true_totals[place]
    return replace(estimate, interval=None) if few_out_of_order(estimate, min(rows, t.matrix.cases - rows)) else estimate


def few_out_of_order(auc: Estimate, rows: float) -> bool:
    """Near 1, DeLong's interval rests on those few of the rarer class's `rows` that are ranked wrongly."""
    return auc.value is not None and min(auc.value, 1 - auc.value) * rows < _FEW_OUT_OF_ORDER


def _auc(t: OneVsRest) -> Estimate:
    assert t.model and t.model.ranking
    return _auc_of(t.model.ranking, t)


def _mean_auc(t: OneVsRest) -> Estimate:
    assert t.model
    aucs = [ranking.auc for ranking in t.model.class_rankings.values() if ranking.auc is not None]
    if not aucs:
        return undefined(Text("only one class occurs"))
    working = Text("({terms}) / {n}", terms=added_up([Number(auc, "ratio") for auc in aucs]), n=len(aucs))
    mean, variance = sum(aucs) / len(aucs), t.model.mean_auc_variance
    return Estimate(mean, None if variance is None else auc_interval(mean, variance), working)


def _average_precision(t: OneVsRest) -> Estimate:
    assert t.model and t.model.ranking
    value, positives = t.model.ranking.average_precision, t.tp + t.fn
    if value is None:
        return undefined(no_positives(t))
    return Estimate(value, None, Text("{part} / {whole}", part=value * positives, whole=positives))


def _mean_loss(t: OneVsRest, logarithmic: bool) -> Estimate:
    assert t.model and t.model.losses
    total = t.model.losses.logarithmic if logarithmic else t.model.losses.squared
    if math.isinf(total):
        return undefined(Text("it is infinite, since a row's true class was given probability 0"))
    return Estimate(total / t.matrix.cases, None, Text("{part} / {whole}", part=total, whole=t.matrix.cases))


_DELONG = Text("DeLong's method")

METRICS = (
    Metric(
        "auc",
        Text("AUC"),
        Text(
            "The area under the ROC curve: how often a row of the class you look for outscores a row of "
            "another. 1 is perfect and 0.5 is a coin toss."
        ),
        Text("pairs ranked rightly (a tie is half) / all pairs"),
        _auc,
        needs="score",
        style="ratio",
        method=_DELONG,
    ),
    Metric(
        "auc_ovr_macro",
        Text("Mean AUC over classes"),
        Text("Each class's AUC against all the others, averaged so that every class counts the same."),
        Text("mean of the classes' AUC"),
        _mean_auc,
        needs="class_scores",
        style="ratio",
        method=_DELONG,
    ),
    Metric(
        "average_precision",
        Text("Average precision"),
        Text(
            "Precision, averaged over the cut-offs at which each positive row is caught. "
            "Chance gives the share of positive rows."
        ),
        Text("sum of the precision at each positive row / positive rows"),
        _average_precision,
        needs="score",
        style="ratio",
    ),
    Metric(
        "brier",
        Text("Brier score"),
        Text("How far the probabilities are from what happened. 0 is perfect."),
        Text("sum of (probability − outcome)² / all rows"),
        lambda t: _mean_loss(t, logarithmic=False),
        needs="probabilities",
        style="ratio",
        higher_is_better=False,
        limits=(0, 2),
    ),
    Metric(
        "log_loss",
        Text("Log loss"),
        Text("How surprised the model is by the truth. It punishes confident mistakes most, and 0 is perfect."),
        Text("sum of −ln(probability of the true class) / all rows"),
        lambda t: _mean_loss(t, logarithmic=True),
        needs="probabilities",
        style="ratio",
        higher_is_better=False,
        limits=(0, math.inf),
    ),
)
