"""The kinds of statistic. Each gets its value from counts, and leaves its interval to an `Uncertainty`."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from engine.base.array_types import Floats
from engine.base.text import Text
from engine.evaluation.counts.confusion_matrix import OneVsRest
from engine.evaluation.counts.margins import Margins
from engine.evaluation.counts.rows import Rows

Interval = tuple[float, float]
Wording = Callable[[OneVsRest], Text]


@dataclass(frozen=True)
class Estimate:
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
class Fit:
    """Estimates that are close to normal, with what it takes to tell their spread."""

    values: Floats
    covariance: Floats  # were the cases independent
    source: Rows
    influence: Callable[[], Floats]  # of one case of each row, on each estimate. This passes over the rows.


def undefined(reason: Text | str) -> Estimate:
    return Estimate(None, None, reason)


def quotient(part: float, whole: int) -> Estimate:
    return Estimate(part / whole, None, Text("{part} / {whole}", part=part, whole=whole))


class Statistic:
    def point(self, t: OneVsRest) -> Estimate:
        """The value and its working, with no interval."""
        raise NotImplementedError


@dataclass(frozen=True)
class Proportion(Statistic):
    # The part and the whole, as sums of tp, fn, fp, tn, right and cases. Given arrays of those, it gives arrays.
    counts: Callable[[Any], tuple[Any, Any]]
    if_none: Wording

    def point(self, t: OneVsRest) -> Estimate:
        part, whole = self.counts(t)
        return quotient(part, whole) if whole else undefined(self.if_none(t))


@dataclass(frozen=True)
class RatioOfProportions(Statistic):
    top: Proportion
    bottom: Proportion
    if_infinite: Text

    def point(self, t: OneVsRest) -> Estimate:
        (a, b), (c, d) = self.top.counts(t), self.bottom.counts(t)
        if not b or not d:
            return (self.bottom if b else self.top).point(t)
        if not c:
            return undefined(self.if_infinite)
        return Estimate((a / b) / (c / d), None, Text("({a} / {b}) / ({c} / {d})", a=a, b=b, c=c, d=d))


@dataclass(frozen=True)
class OfMatrix(Statistic):
    """Any function of the matrix's margins, which also serves a stack of matrices. NaN means undefined."""

    measure: Callable[[Margins], Floats]
    working: Wording
    if_none: Wording

    def point(self, t: OneVsRest) -> Estimate:
        value = float(self.measure(t.matrix.margins))
        return undefined(self.if_none(t)) if math.isnan(value) else Estimate(value, None, self.working(t))


@dataclass(frozen=True)
class Computed(Statistic):
    """Any other value. It has no interval, unless it is of one of the kinds below."""

    compute: Callable[[OneVsRest], Estimate]

    def point(self, t: OneVsRest) -> Estimate:
        return self.compute(t)


class FScore(Computed):
    """Of the positive class's true positives, against its misses and false alarms together."""


class MeanCost(Computed):
    """The mean, over the cases, of the cost of each one's cell."""


class TotalCost(Computed):
    """Their sum."""


class Auc(Computed):
    """Of the model's ranking."""


class Gini(Computed):
    """Twice that AUC, less 1."""


class MeanAuc(Computed):
    """The mean over its class rankings, which share their cases."""


@dataclass(frozen=True)
class Fitted(Computed):
    """The last of a fit's estimates."""

    fit: Callable[[OneVsRest], Fit | None]


class Coefficient(Fitted):
    """Of a regression."""


class OnLogScale(Fitted):
    """One that is never negative."""
