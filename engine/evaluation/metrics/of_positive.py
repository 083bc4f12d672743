"""Metrics of the positive class against all the others. To *flag* a case is to predict it positive.

Each `Proportion` takes a function from the confusion counts `t` to (numerator, denominator), and one that gives the
reason to show when the denominator is 0. `places` gives a metric's position in each table that shows it.
"""

import math

from engine.base.text import Text
from engine.evaluation.counts.confusion_matrix import OneVsRest
from engine.evaluation.counts.margins import Margins
from engine.evaluation.metrics.definition import Metric
from engine.evaluation.statistic import Estimate, FScore, Proportion, RatioOfProportions, undefined


def no_positives(one_vs_rest: OneVsRest) -> Text:
    return Text("no case is truly {label:q}", label=one_vs_rest.label)


def no_negatives(one_vs_rest: OneVsRest) -> Text:
    return Text("every case is truly {label:q}", label=one_vs_rest.label)


def _none_flagged(one_vs_rest: OneVsRest) -> Text:
    return Text("nothing was predicted {label:q}", label=one_vs_rest.label)


def _all_flagged(one_vs_rest: OneVsRest) -> Text:
    return Text("everything was predicted {label:q}", label=one_vs_rest.label)


def _f1(one_vs_rest: OneVsRest) -> Estimate:
    cells = one_vs_rest.weighted
    working = Text("2 × {tp} / (2 × {tp} + {fp} + {fn})", tp=cells.tp, fp=cells.fp, fn=cells.fn)
    wrong = cells.fp + cells.fn
    if not cells.tp + wrong:
        return undefined(no_positives(one_vs_rest))
    return Estimate(2 * cells.tp / (2 * cells.tp + wrong), None, working)


SENSITIVITY = Proportion(lambda t: (t.tp, t.tp + t.fn), no_positives)
# The negatives are all the cases less the positives. That exceeds TN + FP if some were given neither of two classes.
SPECIFICITY = Proportion(lambda t: (t.tn, t.cases - t.tp - t.fn), no_negatives)
_FALSE_POSITIVE_RATE = Proportion(lambda t: (t.fp, t.cases - t.tp - t.fn), no_negatives)
_FALSE_NEGATIVE_RATE = Proportion(lambda t: (t.fn, t.fn + t.tp), no_positives)

METRICS = (
    Metric(
        "sensitivity",
        Text("Sensitivity (recall)"),
        Text("Of the cases that truly are positive, the share that the model catches."),
        Text("TP / (TP + FN)"),
        SENSITIVITY,
        needs="positive",
        places={"all": 3, "main": 3, "compare": 4, "cutoffs": 1, "groups": 2},
        by_class=Margins.sensitivities,
        short_name=Text("Sensitivity"),
    ),
    Metric(
        "specificity",
        Text("Specificity"),
        Text("Of the cases that truly are negative, the share that the model rightly leaves alone."),
        Text("TN / (TN + FP)"),
        SPECIFICITY,
        needs="positive",
        places={"all": 4, "main": 4, "compare": 5, "cutoffs": 2, "groups": 3},
        by_class=Margins.specificities,
    ),
    Metric(
        "precision",
        Text("Precision"),
        Text("Of the cases that the model flags, the share that truly are positive."),
        Text("TP / (TP + FP)"),
        Proportion(lambda t: (t.tp, t.tp + t.fp), _none_flagged),
        needs="positive",
        places={"all": 5, "main": 5, "compare": 6, "cutoffs": 3, "groups": 4},
        by_class=Margins.precisions,
    ),
    Metric(
        "npv",
        Text("Negative predictive value"),
        Text("Of the cases that the model leaves alone, the share that truly are negative."),
        Text("TN / (TN + FN)"),
        Proportion(lambda t: (t.tn, t.tn + t.fn), _all_flagged),
        needs="positive",
        places={"all": 10},
    ),
    Metric(
        "f1",
        Text("F1"),
        Text("Sensitivity and precision in one number, which is high only when both are."),
        Text("2 × TP / (2 × TP + FP + FN)"),
        FScore(_f1),
        needs="positive",
        style="ratio",
        places={"all": 6, "main": 6, "compare": 7},
        by_class=Margins.f1s,
    ),
    Metric(
        "false_positive_rate",
        Text("False positive rate"),
        Text("Of the cases that truly are negative, the share that raise a false alarm."),
        Text("FP / (FP + TN)"),
        _FALSE_POSITIVE_RATE,
        needs="positive",
        higher_is_better=False,
        places={"all": 11},
    ),
    Metric(
        "false_negative_rate",
        Text("False negative rate"),
        Text("Of the cases that truly are positive, the share that the model misses."),
        Text("FN / (FN + TP)"),
        _FALSE_NEGATIVE_RATE,
        needs="positive",
        higher_is_better=False,
        places={"all": 12},
    ),
    Metric(
        "lr_positive",
        Text("Positive likelihood ratio"),
        Text("How many times a flag multiplies the odds of the positive class. At 1, a flag says nothing."),
        Text("sensitivity / (1 − specificity)"),
        RatioOfProportions(SENSITIVITY, _FALSE_POSITIVE_RATE, Text("there is no false alarm to divide by")),
        needs="positive",
        style="factor",
        limits=(0, math.inf),
        places={"all": 16},
        short_name=Text("LR+"),
    ),
    Metric(
        "lr_negative",
        Text("Negative likelihood ratio"),
        Text("What the odds of the positive class are multiplied by when a case is left alone. Best near 0."),
        Text("(1 − sensitivity) / specificity"),
        RatioOfProportions(_FALSE_NEGATIVE_RATE, SPECIFICITY, Text("there is no true negative to divide by")),
        needs="positive",
        style="factor",
        higher_is_better=False,
        limits=(0, math.inf),
        places={"all": 17},
        short_name=Text("LR−"),
    ),
)
