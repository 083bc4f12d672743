"""A confusion matrix with its costs: all that most metrics need.

A figure "in real use" is reweighted from the sample's share of positives to the prevalence that the user gave.

`ConfusionMatrix` holds the counts and works out their total cost. `OneVsRest` reads TP, FN, FP and TN from it for one
class. An *answer* is a predicted class. An *amount* is the sum at stake in a case, such as a loan, and a *share* is a
cost given as a fraction of it. A `Sweep` holds a score's running counts at every cut-off, each of which is a *step*. A
*stratum* is the truly positive cases alone, or the truly negative ones.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from engine.base.array_types import Flags, Floats, Ints
from engine.data.class_weights import ClassWeights
from engine.data.ordered_classes import Grading
from engine.evaluation.costs.cost_matrix import default_costs
from engine.evaluation.counts.margins import Margins
from engine.evaluation.counts.model_counts import ModelCounts
from engine.evaluation.counts.rows import Rows
from engine.evaluation.counts.sweep import Sweep


class Tallies(NamedTuple):
    """What a proportion is made of, under the names that a `OneVsRest` gives them: numbers, or arrays of them."""

    tp: Any
    fn: Any
    fp: Any
    tn: Any
    right: Any
    cases: Any


@dataclass(frozen=True, eq=False)
class ConfusionMatrix:
    """The counts and costs of one set of answers. In both, a line is a true class and a column an answer.

    The counts and the amounts are always the sample's. With class weights, every total cost is that of real use.
    """

    names: tuple[str, ...]
    counts: Ints
    costs: Floats
    rows: Rows | None = None  # those that were counted; None for a typed matrix
    decided: Callable[[], Ints] | None = None  # each of those rows' answer
    possible_costs: Floats | None = None  # of every answer to its cases, where it holds only some of the classes
    shares: Floats | None = None  # of each case's amount, which its answer costs on top of `costs`
    cut: tuple[Sweep, int] | None = None  # the step of a sweep that it counts, which spares passing over the rows
    two_way: bool = False  # only the first two classes can be true, so any other answer is wrong for both
    weights: ClassWeights | None = None  # to the prevalence of real use
    # Each row's answer by a fitted model as it is delivered, where `decided` came from the models of the folds.
    delivered: Callable[[], Ints] | None = None
    has_typed_costs: bool = False  # the user gave a cost for some mistake, even if it equals the default of 1
    grading: Grading | None = None  # where its classes are ordered

    @cached_property
    def distances(self) -> Ints:
        """The steps between each cell's true class and its answer, for ordered classes."""
        assert self.grading
        return self.grading.distances

    @property
    def is_of_grades(self) -> bool:
        """Whether its classes are evidently grades, and not only numbers that may be codes."""
        return self.grading is not None and self.grading.is_evident

    @cached_property
    def true_totals(self) -> list[int]:
        return list(self.counts.sum(axis=1).tolist())

    @cached_property
    def predicted_totals(self) -> list[int]:
        return list(self.counts.sum(axis=0).tolist())

    @cached_property
    def cases(self) -> int:
        return sum(self.true_totals)

    @cached_property
    def right(self) -> int:
        return int(np.trace(self.counts))

    @cached_property
    def margins(self) -> Margins:
        return replace(Margins.of(self.counts), two_way=self.two_way)

    @cached_property
    def weighted_counts(self) -> Floats:
        """The cases that each cell would have in real use."""
        return self._weighted(self.counts)

    @cached_property
    def weighted_margins(self) -> Margins:
        return replace(Margins.of(self.weighted_counts), two_way=self.two_way) if self.weights else self.margins

    @property
    def weighted_cases(self) -> float:
        """The number of cases that the total costs are for."""
        if self.weights is None:
            return self.cases
        return self.weights.total if self.cases == sum(self.weights.sizes) else float(self.weighted_margins.cases)

    @property
    def as_sampled(self) -> "ConfusionMatrix":
        """The matrix without class weights."""
        return self._unweighted if self.weights else self

    @cached_property
    def _unweighted(self) -> "ConfusionMatrix":
        return replace(self, weights=None)

    @cached_property
    def strata(self) -> tuple["ConfusionMatrix", "ConfusionMatrix"]:
        """The positives alone and the negatives alone, each as counted, of a matrix that has class weights."""
        assert self.weights
        is_positive = np.arange(len(self.names)) == self.weights.place
        return _Stratum.of(self.as_sampled, is_positive), _Stratum.of(self.as_sampled, ~is_positive)

    @cached_property
    def has_own_costs(self) -> bool:
        """Whether the costs are the user's, and not merely the default of 0 when right and 1 when wrong."""
        if self.has_typed_costs or self.shares is not None:
            return True
        return not np.array_equal(self.costs, default_costs(len(self.costs)))

    @cached_property
    def amounts(self) -> Floats:
        """The sum of the amounts at stake in each cell."""
        assert self.rows
        return self._at_cut(self.cut[0].amounts) if self.cut else self._over_rows(self.rows.design.amounts)

    @cached_property
    def amount_powers(self) -> list[Floats]:
        """The sum of the squares of the amounts in each cell, and the sum of their cubes."""
        assert self.rows
        if self.cut and self.cut[0].rows:
            return list(map(self._at_cut, self.cut[0].rows.amount_powers))
        amounts = self.rows.design.amounts
        squares = amounts**2
        return [self._over_rows(squares), self._over_rows(squares * amounts)]

    @cached_property
    def typical_costs(self) -> Floats:
        """The cost of each answer to a case that has the mean amount."""
        return self.costs if self.shares is None else self.costs + self.shares * (self.amounts.sum() / self.cases)

    @property
    def possible(self) -> Floats:
        """The typical costs of every answer that its cases could have had."""
        return self.typical_costs[self.margins.occurs] if self.possible_costs is None else self.possible_costs

    @cached_property
    def cell_costs(self) -> Floats:
        """The total cost of each cell: count × fixed cost + amounts × share."""
        fixed = self.counts * self.costs
        return self._weighted(fixed if self.shares is None else fixed + self.amounts * self.shares)

    @cached_property
    def total_cost(self) -> float:
        return float(self.cell_costs.sum()) + 0.0  # adding 0.0 turns −0.0 into 0.0

    @property
    def mean_cost(self) -> float:
        return self.total_cost / self.weighted_cases

    @cached_property
    def fixed_answer_costs(self) -> list[float]:
        """What it would cost to give every case the same answer, for each answer."""
        costs = self.margins.true[:, None] * self.costs
        if self.shares is not None:
            costs += self.amounts.sum(axis=1, keepdims=True) * self.shares
        return list(self._weighted(costs).sum(axis=0).tolist())

    def _weighted(self, cells: Ints | Floats) -> Floats:
        """Return each cell's sum in real use, from its sum in the sample."""
        if self.weights is None:
            return cells.astype(np.float64, copy=False)
        return cells * self.weights.of(np.arange(len(self.names)))[:, None]

    def _at_cut(self, running: tuple[Floats, Floats] | None) -> Floats:
        """Return each cell's sum of a value, from its running sums over the positives and the negatives."""
        assert self.cut and running
        cells = np.zeros(self.counts.shape)
        step = self.cut[1]
        cells[:2, :2] = [(flagged[step], flagged[-1] - flagged[step]) for flagged in running]
        return cells

    def _over_rows(self, values: Floats) -> Floats:
        """Return each cell's sum of a value, by passing over the rows."""
        assert self.rows and self.decided
        return self.rows.cell_sums(self.decided(), len(self.names), values)


@dataclass(frozen=True, eq=False, kw_only=True)
class _Stratum(ConfusionMatrix):
    """The lines of some true classes of a matrix, with every other line empty. It reads its sums from the whole."""

    whole: ConfusionMatrix
    members: Flags

    @classmethod
    def of(cls, whole: ConfusionMatrix, members: Flags) -> "_Stratum":
        parts = {part.name: getattr(whole, part.name) for part in fields(whole)}
        parts["counts"] = whole.counts * members[:, None]
        return cls(**parts, whole=whole, members=members)

    @cached_property
    def amounts(self) -> Floats:
        return self.whole.amounts * self.members[:, None]

    @cached_property
    def amount_powers(self) -> list[Floats]:
        return [sums * self.members[:, None] for sums in self.whole.amount_powers]


@dataclass(frozen=True, eq=False)
class OneVsRest:
    """A matrix seen from one class, with the model whose scores lie behind it."""

    matrix: ConfusionMatrix
    positive: int | None
    model: ModelCounts | None = None

    def against_rest(self, place: int) -> "OneVsRest":
        """Return the same matrix as seen from another class, to which the model's scores do not apply."""
        return replace(self, positive=place, model=None)

    @cached_property
    def strata(self) -> list["OneVsRest"]:
        """The same view of each stratum of a matrix that has class weights."""
        return [OneVsRest(stratum, self.positive) for stratum in self.matrix.strata]

    @property
    def weighted(self) -> "Tallies | OneVsRest":
        """The cells as they would be in real use, which without class weights are the counts."""
        return self._weighted_tallies if self.matrix.weights else self

    @cached_property
    def _weighted_tallies(self) -> Tallies:
        assert self.matrix.weights
        positive, negative = self.matrix.weights.pair
        of_positives, of_negatives = self.strata
        return Tallies(
            *(
                positive * getattr(of_positives, name) + negative * getattr(of_negatives, name)
                for name in Tallies._fields
            )
        )

    @property
    def label(self) -> str:
        return "" if self.positive is None else self.matrix.names[self.positive]

    @property
    def cases(self) -> int:
        return self.matrix.cases

    @property
    def right(self) -> int:
        return self.matrix.right

    @property
    def tp(self) -> int:
        return int(self.matrix.counts[self.place, self.place])

    @property
    def fn(self) -> int:
        return self.matrix.true_totals[self.place] - self.tp

    @property
    def fp(self) -> int:
        return self.matrix.predicted_totals[self.place] - self.tp

    @property
    def tn(self) -> int:
        """The true negatives. Where only two classes can be true, a third answer is not one of them."""
        if self.matrix.two_way and self.place < 2:
            return int(self.matrix.counts[1 - self.place, 1 - self.place])
        return self.negatives - self.fp

    @property
    def negatives(self) -> int:
        return self.matrix.cases - self.matrix.true_totals[self.place]

    @property
    def place(self) -> int:
        """The positive class's place in the matrix, for a view that has one."""
        assert self.positive is not None
        return self.positive
