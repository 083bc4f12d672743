"""Score bands: the cases between two cut-offs, and what a score there says.

They make the table of score bands, such as a lender's deciles, and the zones of a test with two cut-offs. To *flag* a
case is to predict it positive. The *sweep* holds the running counts `tp` and `fp` at each *step*, from step 0, which
flags no one, to the last, which flags everyone. A band's counts are the difference between two steps.

Its rates and intervals come from treating "in the band" as a positive answer: precision is then the band's share of
positives, and LR+ its likelihood ratio. `BinaryCosts` are (hit, miss, false alarm, true negative, shares), where the
shares are four more costs as fractions of each case's amount.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from engine.base.array_types import Ints
from engine.base.problems import Problem
from engine.base.text import Text
from engine.evaluation.costs.cost_matrix import BinaryCosts
from engine.evaluation.counts.confusion_matrix import ConfusionMatrix, OneVsRest
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.cutoffs.cheapest import cost_at
from engine.evaluation.metrics import METRICS
from engine.evaluation.model_result import ModelResult
from engine.evaluation.statistic import Estimate, Proportion

_TENTHS = 10
_MOST_EDGES = 100
_FLAGGED = Proportion(lambda t: (t.tp + t.fp, t.cases), lambda _: Text("there are no rows"))


@dataclass(frozen=True, eq=False)
class Band:
    """The cases that the sweep flags at step `last` and not yet at step `after`."""

    model_result: ModelResult
    after: int
    last: int
    edges: tuple[float | None, float | None] | None = None  # the user's own, the lower first; None is no limit

    @property
    def sweep(self) -> Sweep:
        assert self.model_result.model.sweep
        return self.model_result.model.sweep

    @property
    def positives(self) -> int:
        return int(self.sweep.tp[self.last] - self.sweep.tp[self.after])

    @property
    def negatives(self) -> int:
        return int(self.sweep.fp[self.last] - self.sweep.fp[self.after])

    @property
    def cases(self) -> int:
        return self.positives + self.negatives

    @property
    def scores(self) -> list[float | None]:
        """The lowest and the highest score in the band, which are None if it is empty."""
        return sorted(self.sweep.cutoffs(np.array([self.after + 1, self.last])).tolist()) if self.cases else [None] * 2

    @property
    def share(self) -> Estimate:
        """The share of all the cases that fall in the band."""
        return self.model_result.uncertainty.estimate(_FLAGGED, self._as_flagged)

    @cached_property
    def rate(self) -> Estimate:
        """The share of the band's cases that are positive."""
        return self.metric("precision")

    @property
    def likelihood_ratio(self) -> Estimate:
        """The share of the positives that fall in the band, over that of the negatives."""
        return self.metric("lr_positive")

    @property
    def lift(self) -> float | None:
        """The band's share of positives over that of all the cases, or None if it is empty."""
        return None if self.rate.value is None else self.rate.value / self.sweep.prevalence

    @property
    def cumulative(self) -> tuple[float, float, float]:
        """The shares of all cases, of the positives and of the negatives that lie in it or in a band before it."""
        sweep = self.sweep
        tp = int(sweep.tp[self.last])
        fp = int(sweep.fp[self.last])
        return float(sweep.flagged(self.last)) / sweep.weighted_cases, tp / sweep.positives, fp / sweep.negatives

    @property
    def amount(self) -> float | None:
        """The sum of the band's amounts in real use, or None if the cases have no amounts.

        It is found as the cost of flagging the band, were each flagged case to cost its whole amount and no other
        anything.
        """
        return None if self.sweep.amounts is None else self._priced(BinaryCosts(0, 0, 0, 0, BinaryCosts(1, 0, 1, 0)))

    @property
    def loss(self) -> float:
        """What the band's positives cost when they are not flagged, over what they cost when they are."""
        costs = self.model_result.binary_costs
        shares = costs.shares and BinaryCosts(costs.shares.hit, costs.shares.miss, 0, 0)
        return 0 - self._priced(BinaryCosts(costs.hit, costs.miss, 0, 0, shares))

    @property
    def cost_of_flagging(self) -> float:
        """What flagging the band adds to the total cost. To a lender, it is the profit of approving the band."""
        return self._priced(self.model_result.binary_costs)

    def _priced(self, costs: BinaryCosts) -> float:
        """Return what flagging the band adds to the total of some costs."""
        return float(cost_at(self.sweep, costs, self.last) - cost_at(self.sweep, costs, self.after))

    def metric(self, key: str) -> Estimate:
        """Return a metric of the answers that flagging this band alone would give."""
        return METRICS[key].estimate(self._as_flagged, self.model_result.uncertainty)

    def with_counts(self, positives: int, negatives: int) -> "CountedBand":
        """Return the band as if it held other numbers of the same sample's positives and negatives."""
        inside = np.array([positives, negatives])
        matrix = self._as_flagged.matrix
        counts = np.column_stack([inside, matrix.counts.sum(axis=1) - inside])
        return CountedBand(positives, negatives, OneVsRest(replace(matrix, counts=counts, decided=None), 0))

    @cached_property
    def _as_flagged(self) -> OneVsRest:
        """The matrix that flagging this band alone would make, whose metrics and intervals are the band's."""
        sweep = self.sweep
        ranking = self.model_result.model.ranking
        steps = (self.after, self.last)
        assert ranking
        rows = ranking.rows
        if rows.design.has_subjects and not self.model_result.sample.classes.two_way:
            rows = replace(rows, truth=(rows.truth != ranking.positive).astype(rows.truth.dtype))

        def decided() -> Ints:
            before, now = (ranking.flagged(sweep.cutoff(step)) for step in steps)
            return (before | ~now).astype(rows.truth.dtype)  # 0, the positive answer, in the band and 1 outside it

        inside = np.array([self.positives, self.negatives])
        counts = np.column_stack([inside, [sweep.positives, sweep.negatives] - inside])
        names = (self.model_result.one_vs_rest.label, "")
        weights = sweep.weights and replace(sweep.weights, place=0)
        return OneVsRest(ConfusionMatrix(names, counts, 1 - np.eye(2), rows, decided, weights=weights), 0)


@dataclass(frozen=True, eq=False)
class CountedBand:
    """A band of which only the counts are known, such as cross-validated ones. Its figures have no intervals."""

    positives: int
    negatives: int
    as_flagged: OneVsRest

    @property
    def share(self) -> Estimate:
        """The share of all the cases that fall in the band."""
        return _FLAGGED.point(self.as_flagged)

    def metric(self, key: str) -> Estimate:
        """Return a metric of the answers that flagging this band alone would give."""
        return METRICS[key].statistic.point(self.as_flagged)


def checked_edges(edges: Sequence[float]) -> list[float]:
    if len(edges) > _MOST_EDGES or not np.isfinite(edges).all():
        raise Problem(Text("The edges of score bands must be finite numbers, and at most {n} of them.", n=_MOST_EDGES))
    return [float(edge) for edge in edges]


def score_bands(model_result: ModelResult) -> list[Band]:
    """Return a model's bands, from the one that points most to the positive class.

    They are tenths unless the user gave edges. A score equal to an edge falls as it would at that cut-off, with
    the band that points more to the positive class.
    """
    sweep = model_result.model.sweep
    edges = model_result.edges
    assert sweep and sweep.has_both_classes
    if not edges:
        return [Band(model_result, *steps) for steps in pairwise(tenths(sweep))]
    rising = sorted(set(edges))
    inner = [sweep.step_at(edge) for edge in rising]
    limits = list(pairwise([None, *rising, None]))[:: -sweep.sign]
    steps = pairwise([0, *sorted(inner), sweep.last_step])
    return [Band(model_result, after, last, ends) for (after, last), ends in zip(steps, limits, strict=True)]


def tenths(sweep: Sweep) -> Sequence[int]:
    """Return the steps that part the cases most nearly into tenths, from the first step to the last.

    Equal scores are never parted, so ties leave fewer bands, of unequal sizes.
    """
    steps = range(sweep.last_step + 1)
    if sweep.last_step <= _TENTHS:
        return steps

    def flagged(step: int) -> float:
        return float(sweep.flagged(step))

    def nearest(cases: float) -> int:
        after = bisect_left(steps, cases, hi=sweep.last_step, key=flagged)
        return min(after, max(after - 1, 0), key=lambda step: abs(flagged(step) - cases))

    return sorted({nearest(flagged(sweep.last_step) * tenth / _TENTHS) for tenth in range(_TENTHS + 1)})
