"""Metrics of the whole matrix, whichever class is being looked for."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from engine.array_types import Floats
from engine.evaluation.counts.confusion_matrix import OneVsRest
from engine.evaluation.counts.margins import Margins
from engine.evaluation.metrics.definition import DRAWN, WILSON, Estimate, Metric, drawn, proportion
from engine.number_format import Number
from engine.text import Joined, Text

_MOST_TERMS = 6
_NO_ROWS = Text("there are no rows")


def added_up(terms: Sequence[object]) -> Text:
    shown = terms if len(terms) <= _MOST_TERMS else [*terms[: _MOST_TERMS - 1], "…"]
    return Joined(*shown or ["0"], between=" + ")


def class_average(t: OneVsRest, by_class: Callable[[Margins], Floats], weighted: bool = False) -> Estimate:
    margins = t.matrix.margins
    values, totals = by_class(margins)[margins.occurs].tolist(), margins.true[margins.occurs].tolist()
    lacking = Text("it cannot be computed for one of the classes")
    if weighted:
        terms = [Text("{n:count} × {x:ratio}", n=n, x=x) for n, x in zip(totals, values, strict=True)]
        working = Text("({terms}) / {n}", terms=added_up(terms), n=t.matrix.cases)
        return drawn(t, lambda m: m.weighted_mean(by_class(m)), working, lacking)
    working = Text("({terms}) / {n}", terms=added_up([Number(x, "ratio") for x in values]), n=len(values))
    return drawn(t, lambda m: m.plain_mean(by_class(m)), working, lacking)


def _total_cost(t: OneVsRest) -> Estimate:
    matrix = t.matrix
    counts, costs = matrix.counts.ravel(), matrix.costs.ravel()
    charged = np.flatnonzero((counts > 0) & (costs != 0))[: _MOST_TERMS + 1]
    terms = [Text("{n} × {cost}", n=int(counts[cell]), cost=float(costs[cell])) for cell in charged]
    low, high = (limit * matrix.cases for limit in matrix.mean_cost_interval)
    total = matrix.total_cost
    return Estimate(total, (min(low, total), max(high, total)), added_up(terms))


def _mean_cost(t: OneVsRest) -> Estimate:
    matrix = t.matrix
    working = Text("{part} / {whole}", part=matrix.total_cost, whole=matrix.cases)
    return Estimate(matrix.total_cost / matrix.cases, matrix.mean_cost_interval, working)


def _kappa(t: OneVsRest) -> Estimate:
    margins = t.matrix.margins
    working = Text(
        "({accuracy:ratio} − {chance:ratio}) / (1 − {chance:ratio})",
        accuracy=float(margins.accuracy()),
        chance=float(margins.chance_agreement()),
    )
    return drawn(t, Margins.kappa, working, Text("only one class occurs"))


def _mcc(t: OneVsRest) -> Estimate:
    matrix = t.matrix
    true, predicted = matrix.true_totals, matrix.predicted_totals
    working = Text(
        "({right} × {n} − {both}) / √(({n}² − {true}) × ({n}² − {predicted}))",
        right=matrix.right,
        n=matrix.cases,
        both=sum(a * b for a, b in zip(true, predicted, strict=True)),
        true=sum(a * a for a in true),
        predicted=sum(b * b for b in predicted),
    )
    one_true_class = max(true) == matrix.cases
    reason = Text("only one class occurs") if one_true_class else Text("only one class was predicted")
    return drawn(t, Margins.mcc, working, reason)


METRICS = (
    Metric(
        "accuracy",
        Text("Accuracy"),
        Text("The share of all rows that the model gets right. It flatters a model when one class is rare."),
        Text("right / all rows"),
        lambda t: proportion(t.matrix.right, t.matrix.cases, _NO_ROWS),
        method=WILSON,
    ),
    Metric(
        "error_rate",
        Text("Error rate"),
        Text("The share of all rows that the model gets wrong."),
        Text("wrong / all rows"),
        lambda t: proportion(t.matrix.cases - t.matrix.right, t.matrix.cases, _NO_ROWS),
        higher_is_better=False,
        method=WILSON,
    ),
    Metric(
        "total_cost",
        Text("Total cost"),
        Text("What the model's answers cost on these rows, by your cost matrix."),
        Text("sum of count × cost, over the cells"),
        _total_cost,
        style="amount",
        higher_is_better=False,
        limits=(-math.inf, math.inf),
        method=DRAWN,
    ),
    Metric(
        "mean_cost",
        Text("Cost per row"),
        Text("What the model's answer costs on an average row, by your cost matrix."),
        Text("total cost / all rows"),
        _mean_cost,
        style="amount",
        higher_is_better=False,
        limits=(-math.inf, math.inf),
        method=DRAWN,
    ),
    Metric(
        "balanced_accuracy",
        Text("Balanced accuracy"),
        Text("Accuracy as if the classes were equally common, so that a rare class counts as much as any."),
        Text("mean of the classes' sensitivities"),
        lambda t: class_average(t, Margins.sensitivities),
        method=DRAWN,
    ),
    Metric(
        "mcc",
        Text("Matthews correlation"),
        Text("How closely the answers follow the truth: 1 is perfect, 0 is chance and −1 is always opposite."),
        Text("(right × n − Σ true × predicted) / √((n² − Σ true²) × (n² − Σ predicted²)), over the class totals"),
        _mcc,
        style="ratio",
        limits=(-1, 1),
        method=DRAWN,
    ),
    Metric(
        "kappa",
        Text("Cohen's kappa"),
        Text("Agreement with the truth beyond what chance would give: 1 is perfect and 0 is chance."),
        Text("(accuracy − chance) / (1 − chance)"),
        _kappa,
        style="ratio",
        limits=(-1, 1),
        method=DRAWN,
    ),
    Metric(
        "macro_f1",
        Text("Mean F1 (macro)"),
        Text("The classes' F1, averaged so that every class counts the same."),
        Text("mean of the classes' F1"),
        lambda t: class_average(t, Margins.f1s),
        style="ratio",
        method=DRAWN,
    ),
    Metric(
        "weighted_f1",
        Text("Weighted F1"),
        Text("The classes' F1, averaged so that larger classes count for more."),
        Text("sum of class rows × class F1, over all rows"),
        lambda t: class_average(t, Margins.f1s, weighted=True),
        style="ratio",
        method=DRAWN,
    ),
)
