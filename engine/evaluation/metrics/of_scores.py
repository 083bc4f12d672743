"""Metrics of the scores, which no cut-off changes.

A model's `ranking` orders the cases by their score for the positive class, and `class_rankings` has one for each class.
A ranking's `pairs` are positives × negatives, and its `sweep` holds the true and false positives at every cut-off.
Each function returns a value with its formula filled in, or the reason why it is undefined. Intervals are added later.
"""

import math
from dataclasses import replace

from engine.base.text import Text
from engine.evaluation.calibration.brier import brier_fit
from engine.evaluation.counts.confusion_matrix import OneVsRest
from engine.evaluation.curves.ks import ks_step
from engine.evaluation.metrics.definition import Metric
from engine.evaluation.metrics.of_matrix import mean_of
from engine.evaluation.metrics.of_positive import no_negatives, no_positives
from engine.evaluation.statistic import Auc, Computed, Estimate, Gini, Ks, MeanAuc, OnLogScale, quotient, undefined
from engine.evaluation.uncertainty.independent import Uncertainty


def class_auc(one_vs_rest: OneVsRest, place: int, uncertainty: Uncertainty) -> Estimate:
    """Return the AUC of one class against the rest."""
    assert one_vs_rest.model
    ranked = OneVsRest(
        one_vs_rest.matrix, place, replace(one_vs_rest.model, ranking=one_vs_rest.model.class_rankings[place])
    )
    return uncertainty.estimate(Auc(_auc), ranked)


def _auc(one_vs_rest: OneVsRest) -> Estimate:
    assert one_vs_rest.model and one_vs_rest.model.ranking
    if not one_vs_rest.model.ranking.pairs:
        return undefined(no_negatives(one_vs_rest) if one_vs_rest.tp + one_vs_rest.fn else no_positives(one_vs_rest))
    return quotient(one_vs_rest.model.ranking.pairs_won, one_vs_rest.model.ranking.pairs)


def _gini(one_vs_rest: OneVsRest) -> Estimate:
    auc = _auc(one_vs_rest)
    return auc if auc.value is None else Estimate(2 * auc.value - 1, None, Text("2 × {auc:ratio} − 1", auc=auc.value))


def _ks(one_vs_rest: OneVsRest) -> Estimate:
    assert one_vs_rest.model and one_vs_rest.model.sweep
    sweep = one_vs_rest.model.sweep
    if not sweep.has_both_classes:
        return _auc(one_vs_rest)
    (tp, _), (fp, _) = sweep.counts(ks_step(sweep))
    m = sweep.positives
    n = sweep.negatives
    return Estimate(abs(tp * n - fp * m) / (m * n), None, Text("|{a} / {b} − {c} / {d}|", a=tp, b=m, c=fp, d=n))


def _mean_auc(one_vs_rest: OneVsRest) -> Estimate:
    assert one_vs_rest.model
    aucs = [ranking.auc for ranking in one_vs_rest.model.class_rankings.values() if ranking.auc is not None]
    if not aucs:
        return undefined(Text("only one class occurs"))
    return Estimate(sum(aucs) / len(aucs), None, mean_of(aucs))


def _average_precision(one_vs_rest: OneVsRest) -> Estimate:
    assert one_vs_rest.model and one_vs_rest.model.ranking
    value = one_vs_rest.model.ranking.average_precision
    positives = one_vs_rest.tp + one_vs_rest.fn
    if value is None:
        return undefined(no_positives(one_vs_rest))
    return Estimate(value, None, Text("{part} / {whole}", part=value * positives, whole=positives))


def _mean_loss(one_vs_rest: OneVsRest, *, logarithmic: bool) -> Estimate:
    assert one_vs_rest.model and one_vs_rest.model.losses
    total = one_vs_rest.model.losses.logarithmic if logarithmic else one_vs_rest.model.losses.squared
    if math.isinf(total):
        return undefined(Text("it is infinite, since a case's true class was given probability 0"))
    return quotient(total, one_vs_rest.matrix.weighted_cases)


METRICS = (
    Metric(
        "auc",
        Text("AUC"),
        Text(
            "The area under the ROC curve: how often a case of the positive class outscores a case of "
            "another. 1 is perfect and 0.5 is a coin toss."
        ),
        Text("pairs ranked rightly (a tie is half) / all pairs"),
        Auc(_auc),
        needs="score",
        style="ratio",
        places={"all": 7, "main": 7, "compare": 1, "groups": 5},
    ),
    Metric(
        "ks",
        Text("KS"),
        Text(
            "The Kolmogorov-Smirnov statistic: the widest gap that any cut-off opens between the shares of the "
            "two classes that it flags. 0 is no separation and 1 is perfect."
        ),
        Text("greatest |TP / (TP + FN) − FP / (FP + TN)|, over the cut-offs"),
        Ks(_ks),
        needs="score",
        style="ratio",
        places={"all": 20.1},
    ),
    Metric(
        "gini",
        Text("Gini"),
        Text("The AUC on another scale, also called the accuracy ratio: 1 is perfect and 0 is a coin toss."),
        Text("2 × AUC − 1"),
        Gini(_gini),
        needs="score",
        style="ratio",
        limits=(-1, 1),
        places={"all": 20.2},
    ),
    Metric(
        "auc_ovr_macro",
        Text("Mean AUC over classes"),
        Text("Each class's AUC against all the others, averaged so that every class counts the same."),
        Text("mean of the classes' AUC"),
        MeanAuc(_mean_auc),
        needs="class_scores",
        style="ratio",
        places={"all": 20, "main_classes": 7, "compare_classes": 1},
    ),
    Metric(
        "average_precision",
        Text("Average precision"),
        Text(
            "Precision, averaged over the cut-offs at which each positive case is caught. "
            "Chance gives the share of positive cases."
        ),
        Text("sum of the precision at each positive case / positive cases"),
        Computed(_average_precision),
        needs="score",
        style="ratio",
        places={"all": 21},
    ),
    Metric(
        "brier",
        Text("Brier score"),
        Text("How far the probabilities are from what happened. 0 is perfect."),
        Text("sum of (probability − outcome)² / all cases"),
        OnLogScale(lambda t: _mean_loss(t, logarithmic=False), lambda t: brier_fit(t.model) if t.model else None),
        needs="probabilities",
        style="ratio",
        higher_is_better=False,
        limits=(0, 2),
        places={"all": 22, "calibration": 4},
    ),
    Metric(
        "log_loss",
        Text("Log loss"),
        Text("How surprised the model is by the truth. It punishes confident mistakes most, and 0 is perfect."),
        Text("sum of −ln(probability of the true class) / all cases"),
        Computed(lambda t: _mean_loss(t, logarithmic=True)),
        needs="probabilities",
        style="ratio",
        higher_is_better=False,
        limits=(0, math.inf),
        places={"all": 23},
    ),
)
