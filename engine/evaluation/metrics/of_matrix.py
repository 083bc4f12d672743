"""Metrics of the whole confusion matrix, which do not depend on which class is the positive one.

A *working* is a metric's formula with this sample's numbers put in, such as "45 / 50", for the user to check. `Margins`
are the matrix's diagonal and its true and predicted totals. `weighted_…` counts are reweighted to the prevalence that
the user gave, if any. `t` is a `OneVsRest` of counts, and `places` gives a metric's position in each table showing it.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np

from engine.base.array_types import Floats
from engine.base.number_format import Number
from engine.base.text import Joined, Text
from engine.evaluation.counts.confusion_matrix import OneVsRest
from engine.evaluation.counts.margins import Margins
from engine.evaluation.metrics.definition import Metric
from engine.evaluation.statistic import Estimate, MeanCost, OfMatrix, Proportion, TotalCost, quotient

_MOST_TERMS = 6  # that a working spells out in a sum
ACCURACY = Proportion(lambda t: (t.right, t.cases), lambda _: Text("there are no rows"))


def added_up(terms: Sequence[object]) -> Text:
    """Return terms joined by plus signs, cut short if there are many."""
    shown = terms if len(terms) <= _MOST_TERMS else [*terms[: _MOST_TERMS - 1], "…"]
    return Joined(*shown or ["0"], between=" + ")


def class_average(by_class: Callable[[Margins], Floats], *, weighted: bool = False) -> OfMatrix:
    """Return the mean of a metric over the classes that occur, which is undefined if any of theirs is.

    With `weighted`, each class counts by its true cases.
    """

    def working(one_vs_rest: OneVsRest) -> Text:
        margins = one_vs_rest.matrix.weighted_margins
        values = by_class(margins)[margins.occurs].tolist()
        totals = margins.true[margins.occurs].tolist()
        if not weighted:
            return mean_of(values)
        terms = [Text("{n:count} × {x:ratio}", n=n, x=x) for n, x in zip(totals, values, strict=True)]
        return Text("({terms}) / {n}", terms=added_up(terms), n=one_vs_rest.matrix.weighted_cases)

    mean = Margins.weighted_mean if weighted else Margins.plain_mean
    lacking = Text("it cannot be computed for one of the classes")
    return OfMatrix(
        lambda margins: mean(margins, by_class(margins)), working, lambda _: lacking, counts_classes_alike=not weighted
    )


def mean_of(values: Sequence[float]) -> Text:
    """Return the working of a plain mean."""
    return Text("({terms}) / {n}", terms=added_up([Number(value, "ratio") for value in values]), n=len(values))


def _total_cost(one_vs_rest: OneVsRest) -> Estimate:
    """Return the total cost, with a working that has one term for each cell that has cases and a cost.

    A cell costs either a fixed sum for each case, or a share of its cases' amounts, such as 60% of each loan.
    """
    matrix = one_vs_rest.matrix
    shares = np.zeros(matrix.costs.shape) if matrix.shares is None else matrix.shares
    weights = matrix.weighted_counts / np.maximum(matrix.counts, 1)
    charged = np.argwhere((matrix.counts > 0) & ((matrix.costs != 0) | (shares != 0)))[: _MOST_TERMS + 1]
    terms = [
        Text("{share:share} × {amount:money}", share=shares[cell], amount=matrix.amounts[cell] * weights[cell])
        if shares[cell]
        else Text("{n} × {cost}", n=float(matrix.weighted_counts[cell]), cost=float(matrix.costs[cell]))
        for cell in map(tuple, charged)
    ]
    return Estimate(matrix.total_cost, None, added_up(terms))


def _kappa_working(one_vs_rest: OneVsRest) -> Text:
    margins = one_vs_rest.matrix.weighted_margins
    return Text(
        "({accuracy:ratio} − {chance:ratio}) / (1 − {chance:ratio})",
        accuracy=float(margins.accuracy()),
        chance=float(margins.chance_agreement()),
    )


def _mcc_working(one_vs_rest: OneVsRest) -> Text:
    matrix = one_vs_rest.matrix
    margins = matrix.weighted_margins
    true = margins.true.tolist() if matrix.weights else matrix.true_totals
    predicted = margins.predicted.tolist() if matrix.weights else matrix.predicted_totals
    return Text(
        "({right} × {n} − {both}) / √(({n}² − {true}) × ({n}² − {predicted}))",
        right=one_vs_rest.weighted.right,
        n=matrix.weighted_cases,
        both=sum(a * b for a, b in zip(true, predicted, strict=True)),
        true=sum(a * a for a in true),
        predicted=sum(b * b for b in predicted),
    )


def _one_class(one_vs_rest: OneVsRest) -> Text:
    truly = max(one_vs_rest.matrix.true_totals) == one_vs_rest.cases
    return Text("only one class occurs") if truly else Text("only one class was predicted")


METRICS = (
    Metric(
        "accuracy",
        Text("Accuracy"),
        Text("The share of all cases that the model gets right. It flatters a model when one class is rare."),
        Text("right / all cases"),
        ACCURACY,
        places={"all": 1, "main": 1, "main_classes": 1, "compare": 2, "compare_classes": 2, "groups": 1},
    ),
    Metric(
        "error_rate",
        Text("Error rate"),
        Text("The share of all cases that the model gets wrong."),
        Text("wrong / all cases"),
        Proportion(lambda t: (t.cases - t.right, t.cases), ACCURACY.if_none),
        higher_is_better=False,
        places={"all": 2, "main": 2, "main_classes": 2},
    ),
    Metric(
        "total_cost",
        Text("Total cost"),
        Text("What the model's answers cost here, by your cost matrix. A negative cost is a profit."),
        Text("sum of count × cost, over the cells"),
        TotalCost(_total_cost),
        style="money",
        higher_is_better=False,
        limits=(-math.inf, math.inf),
        places={"all": 8, "main": 8, "main_classes": 8, "compare": 3, "compare_classes": 3, "groups": 6},
    ),
    Metric(
        "mean_cost",
        Text("Cost per row"),
        Text("What the model's answer costs on an average case, by your cost matrix."),
        Text("total cost / all cases"),
        MeanCost(lambda t: quotient(t.matrix.total_cost, t.matrix.weighted_cases)),
        style="money",
        higher_is_better=False,
        limits=(-math.inf, math.inf),
        places={"all": 9, "groups": 7},
    ),
    Metric(
        "balanced_accuracy",
        Text("Balanced accuracy"),
        Text("Accuracy as if the classes were equally common, so that a rare class counts as much as any."),
        Text("mean of the classes' sensitivities"),
        class_average(Margins.sensitivities),
        places={"all": 13, "main_classes": 3, "compare_classes": 4},
    ),
    Metric(
        "mcc",
        Text("Matthews correlation"),
        Text("How closely the answers follow the truth: 1 is perfect, 0 is chance and −1 is always opposite."),
        Text("(right × n − Σ true × predicted) / √((n² − Σ true²) × (n² − Σ predicted²)), over the class totals"),
        OfMatrix(Margins.mcc, _mcc_working, _one_class),
        style="ratio",
        limits=(-1, 1),
        places={"all": 14},
    ),
    Metric(
        "kappa",
        Text("Cohen's kappa"),
        Text("Agreement with the truth beyond what chance would give: 1 is perfect and 0 is chance."),
        Text("(accuracy − chance) / (1 − chance)"),
        OfMatrix(Margins.kappa, _kappa_working, _one_class),
        style="ratio",
        limits=(-1, 1),
        places={"all": 15, "main_classes": 6, "compare_classes": 6},
    ),
    Metric(
        "macro_f1",
        Text("Mean F1 (macro)"),
        Text("The classes' F1, averaged so that every class counts the same."),
        Text("mean of the classes' F1"),
        class_average(Margins.f1s),
        style="ratio",
        places={"all": 18, "main_classes": 4, "compare_classes": 5},
    ),
    Metric(
        "weighted_f1",
        Text("Weighted F1"),
        Text("The classes' F1, averaged so that larger classes count for more."),
        Text("sum of class cases × class F1, over all cases"),
        class_average(Margins.f1s, weighted=True),
        style="ratio",
        places={"all": 19, "main_classes": 5},
    ),
)
