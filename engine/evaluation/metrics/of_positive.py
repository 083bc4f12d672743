"""Metrics of the class being looked for, against all the others."""

import math

from engine.evaluation.counts.confusion_matrix import OneVsRest
from engine.evaluation.metrics.definition import DRAWN, WILSON, Estimate, Metric, proportion, undefined
from engine.evaluation.uncertainty.intervals import f1_interval, risk_ratio_interval
from engine.text import Text

_LOG_METHOD = Text("log method")


def no_positives(one_vs_rest: OneVsRest) -> Text:
    return Text("no row is truly {label:q}", label=one_vs_rest.label)


def no_negatives(one_vs_rest: OneVsRest) -> Text:
    return Text("every row is truly {label:q}", label=one_vs_rest.label)


def _none_flagged(one_vs_rest: OneVsRest) -> Text:
    return Text("nothing was predicted {label:q}", label=one_vs_rest.label)


def _all_flagged(one_vs_rest: OneVsRest) -> Text:
    return Text("everything was predicted {label:q}", label=one_vs_rest.label)


def _f1(t: OneVsRest) -> Estimate:
    working = Text("2 × {tp} / (2 × {tp} + {fp} + {fn})", tp=t.tp, fp=t.fp, fn=t.fn)
    wrong = t.fp + t.fn
    if not t.tp + wrong:
        return undefined(no_positives(t))
    # A class that no row truly has can only score 0.
    return Estimate(2 * t.tp / (2 * t.tp + wrong), f1_interval(t.tp, wrong) if t.tp + t.fn else None, working)


def _likelihood_ratio(t: OneVsRest, of_positives: int, of_negatives: int, if_infinite: Text) -> Estimate:
    positives, negatives = t.tp + t.fn, t.fp + t.tn
    if not positives or not negatives:
        return undefined(no_negatives(t) if positives else no_positives(t))
    if not of_negatives:
        return undefined(if_infinite)
    working = Text("({a} / {b}) / ({c} / {d})", a=of_positives, b=positives, c=of_negatives, d=negatives)
    interval = risk_ratio_interval(of_positives, positives, of_negatives, negatives) if of_positives else None
    return Estimate((of_positives / positives) / (of_negatives / negatives), interval, working)


METRICS = (
    Metric(
        "sensitivity",
        Text("Sensitivity (recall)"),
        Text("Of the rows that truly are the class you look for, the share that the model catches."),
        Text("TP / (TP + FN)"),
        lambda t: proportion(t.tp, t.tp + t.fn, no_positives(t)),
        needs="positive",
        method=WILSON,
    ),
    Metric(
        "specificity",
        Text("Specificity"),
        Text("Of the rows that are not the class you look for, the share that the model rightly leaves alone."),
        Text("TN / (TN + FP)"),
        lambda t: proportion(t.tn, t.tn + t.fp, no_negatives(t)),
        needs="positive",
        method=WILSON,
    ),
    Metric(
        "precision",
        Text("Precision"),
        Text("Of the rows that the model flags, the share that truly are the class you look for."),
        Text("TP / (TP + FP)"),
        lambda t: proportion(t.tp, t.tp + t.fp, _none_flagged(t)),
        needs="positive",
        method=WILSON,
    ),
    Metric(
        "npv",
        Text("Negative predictive value"),
        Text("Of the rows that the model leaves alone, the share that truly are not the class you look for."),
        Text("TN / (TN + FN)"),
        lambda t: proportion(t.tn, t.tn + t.fn, _all_flagged(t)),
        needs="positive",
        method=WILSON,
    ),
    Metric(
        "f1",
        Text("F1"),
        Text("Sensitivity and precision in one number, which is high only when both are."),
        Text("2 × TP / (2 × TP + FP + FN)"),
        _f1,
        needs="positive",
        style="ratio",
        method=DRAWN,
    ),
    Metric(
        "false_positive_rate",
        Text("False positive rate"),
        Text("Of the rows that are not the class you look for, the share that raise a false alarm."),
        Text("FP / (FP + TN)"),
        lambda t: proportion(t.fp, t.fp + t.tn, no_negatives(t)),
        needs="positive",
        higher_is_better=False,
        method=WILSON,
    ),
    Metric(
        "false_negative_rate",
        Text("False negative rate"),
        Text("Of the rows that truly are the class you look for, the share that the model misses."),
        Text("FN / (FN + TP)"),
        lambda t: proportion(t.fn, t.fn + t.tp, no_positives(t)),
        needs="positive",
        higher_is_better=False,
        method=WILSON,
    ),
    Metric(
        "lr_positive",
        Text("Positive likelihood ratio"),
        Text("How many times a flag multiplies the odds of the class you look for. At 1, a flag says nothing."),
        Text("sensitivity / (1 − specificity)"),
        lambda t: _likelihood_ratio(t, t.tp, t.fp, Text("there is no false alarm to divide by")),
        needs="positive",
        style="amount",
        limits=(0, math.inf),
        method=_LOG_METHOD,
    ),
    Metric(
        "lr_negative",
        Text("Negative likelihood ratio"),
        Text("What the odds of the class you look for are multiplied by when a row is left alone. Best near 0."),
        Text("(1 − sensitivity) / specificity"),
        lambda t: _likelihood_ratio(t, t.fn, t.tn, Text("there is no true negative to divide by")),
        needs="positive",
        style="amount",
        higher_is_better=False,
        limits=(0, math.inf),
        method=_LOG_METHOD,
    ),
)
