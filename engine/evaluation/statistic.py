"""The kinds of statistic behind the metrics. Each gets its value from counts, and leaves its interval to others.

An `Uncertainty` looks up the interval's method by the statistic's class, which is why some subclasses here are empty.
The counts are a `OneVsRest`: a confusion matrix with its positive class, and the model's scores. `weighted` counts are
reweighted to a prevalence that the user gave, for which the positives and the negatives are the two *strata*.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from engine.base.array_types import Floats, Ints
from engine.base.text import Text
from engine.evaluation.counts.confusion_matrix import OneVsRest
from engine.evaluation.counts.margins import Margins
from engine.evaluation.counts.rows import Rows

Interval = tuple[float, float]
Wording = Callable[[OneVsRest], Text]


@dataclass(frozen=True)
class Estimate:
    """A statistic's value with its 95% interval, or no value with the reason."""

    value: float | None
    interval: Interval | None = None
    working: Text | str = ""  # the formula with this file's counts or, with no value, the reason
    method: Text | None = None  # of the interval

    @property
    def low(self) -> float | None:
        return self.interval and self.interval[0]

    @property
    def high(self) -> float | None:
        return self.interval and self.interval[1]


@dataclass(frozen=True, eq=False)
class AsymptoticFit:
    """Estimates that are close to normal in large samples, with what it takes to work out their covariance."""

    values: Floats
    covariance: Floats  # were the cases independent
    rows: Rows
    influence: Callable[[], Floats]  # of one case of each row, on each estimate. This passes over the rows.


def undefined(reason: Text | str) -> Estimate:
    return Estimate(None, None, reason)


def quotient(part: float, whole: float) -> Estimate:
    return Estimate(part / whole, None, Text("{part} / {whole}", part=part, whole=whole))


class Statistic:
    """A kind of statistic, by which an `Uncertainty` chooses the method for its interval."""

    def point(self, one_vs_rest: OneVsRest) -> Estimate:
        """Return the value and its working, with no interval."""
        raise NotImplementedError


@dataclass(frozen=True)
class Proportion(Statistic):
    """A share of some cases: part / whole. It is undefined where the whole is 0."""

    # The part and the whole, as sums of tp, fn, fp, tn, right and cases. Given arrays of those, it gives arrays.
    counts: Callable[[Any], tuple[Any, Any]]
    if_none: Wording

    def point(self, one_vs_rest: OneVsRest) -> Estimate:
        part, whole = self.counts(one_vs_rest)
        if not whole:
            return undefined(self.if_none(one_vs_rest))
        if one_vs_rest.matrix.weights and not self._is_unchanged_by_weights(one_vs_rest):
            part, whole = self.counts(one_vs_rest.weighted)
        return quotient(min(part, whole), whole)

    def _is_unchanged_by_weights(self, one_vs_rest: OneVsRest) -> bool:
        """Tell whether the whole lies in one stratum, so that the working can show the cases as counted."""
        return not all(self.counts(stratum)[1] for stratum in one_vs_rest.strata)


@dataclass(frozen=True)
class RatioOfProportions(Statistic):
    """One proportion over another. It is undefined where either is, or where the second is 0."""

    top: Proportion
    bottom: Proportion
    if_infinite: Text

    def point(self, one_vs_rest: OneVsRest) -> Estimate:
        a, b = self.top.counts(one_vs_rest)
        c, d = self.bottom.counts(one_vs_rest)
        if not b or not d:
            return (self.bottom if b else self.top).point(one_vs_rest)
        if not c:
            return undefined(self.if_infinite)
        return Estimate((a / b) / (c / d), None, Text("({a} / {b}) / ({c} / {d})", a=a, b=b, c=c, d=d))


@dataclass(frozen=True)
class OfMatrix(Statistic):
    """Any function of the matrix's margins, which also serves a stack of matrices. NaN means undefined."""

    measure: Callable[[Margins], Floats]
    working: Wording
    if_none: Wording
    counts_classes_alike: bool = False  # it is a plain mean over the classes

    def point(self, one_vs_rest: OneVsRest) -> Estimate:
        value = float(self.measure(one_vs_rest.matrix.weighted_margins))
        return (
            undefined(self.if_none(one_vs_rest))
            if math.isnan(value)
            else Estimate(value, None, self.working(one_vs_rest))
        )


@dataclass(frozen=True)
class OfGrades(Statistic):
    """A function of the cells of ordered classes and of their distances, which also serves a stack of matrices."""

    measure: Callable[[Floats, Ints], Floats]
    working: Wording

    def point(self, one_vs_rest: OneVsRest) -> Estimate:
        matrix = one_vs_rest.matrix
        value = float(self.measure(matrix.weighted_counts, matrix.distances))
        if math.isnan(value):
            return undefined(Text("only one class occurs"))
        return Estimate(value, None, self.working(one_vs_rest))


class ShareOfGrades(OfGrades):
    """The share of all the cases that some cells of ordered classes hold."""


@dataclass(frozen=True)
class Computed(Statistic):
    """A value that a function of its own computes. It has no interval, unless it is of a subclass."""

    compute: Callable[[OneVsRest], Estimate]

    def point(self, one_vs_rest: OneVsRest) -> Estimate:
        return self.compute(one_vs_rest)


class FScore(Computed):
    """F1: 2 TP / (2 TP + FP + FN)."""


class MeanCost(Computed):
    """The mean, over the cases, of the cost of each one's cell."""


class TotalCost(Computed):
    """The sum, over the cases, of the cost of each one's cell."""


class Auc(Computed):
    """The area under the ROC curve of the model's ranking."""


class Gini(Computed):
    """The Gini coefficient of the model's ranking: 2 × AUC − 1."""


class Ks(Computed):
    """The widest gap between the two classes' cumulative shares, in the model's ranking."""


class MeanAuc(Computed):
    """The mean of the AUCs of the model's class rankings, which share their cases."""


@dataclass(frozen=True)
class Fitted(Computed):
    """The last of a fit's estimates."""

    fit: Callable[[OneVsRest], AsymptoticFit | None]


class Coefficient(Fitted):
    """A regression's coefficient, whose interval is symmetric."""


class OnLogScale(Fitted):
    """A fitted value that is never negative, whose interval is symmetric in its logarithm."""
