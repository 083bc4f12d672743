"""A confusion matrix with its costs: all that most metrics need."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.array_types import Floats, Ints
from engine.evaluation.costs.cost_matrix import default_costs
from engine.evaluation.counts.margins import Margins
from engine.evaluation.counts.model_counts import ModelCounts
from engine.evaluation.counts.rows import Rows


@dataclass(frozen=True, eq=False)
class ConfusionMatrix:
    """Rows are the true class and columns the predicted class, in the counts and the costs alike."""

    names: tuple[str, ...]
    counts: Ints
    costs: Floats
    source: Rows | None = None  # None for a typed matrix
    decided: Callable[[], Ints] | None = None  # each of those rows' answer
    possible_costs: Floats | None = None  # of every answer to its cases, where it holds only some of the classes

    @cached_property
    def true_totals(self) -> list[int]:
        return list(self.counts.sum(axis=1).tolist())

    @cached_property
    def predicted_totals(self) -> list[int]:
        return list(self.counts.sum(axis=0).tolist())

    @cached_property
    def cases(self) -> int:
        return sum(self.true_totals)

    @property
    def rows(self) -> int:
        return self.cases

    @cached_property
    def right(self) -> int:
        return int(np.trace(self.counts))

    @cached_property
    def margins(self) -> Margins:
        return Margins.of(self.counts)

    @cached_property
    def has_own_costs(self) -> bool:
        return not np.array_equal(self.costs, default_costs(len(self.costs)))

    @cached_property
    def total_cost(self) -> float:
        return float((self.counts * self.costs).sum()) + 0.0

    @cached_property
    def fixed_answer_costs(self) -> list[float]:
        """What it would cost to give every case the same answer, for each answer."""
        return list((self.margins.true[:, None] * self.costs).sum(axis=0).tolist())


@dataclass(frozen=True, eq=False)
class OneVsRest:
    """A matrix seen from one class, with the model whose scores lie behind it."""

    matrix: ConfusionMatrix
    positive: int | None
    model: ModelCounts | None = None

    def against_rest(self, place: int) -> "OneVsRest":
        return replace(self, positive=place, model=None)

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
        return self.matrix.cases - self.tp - self.fn - self.fp

    @property
    def place(self) -> int:
        assert self.positive is not None
        return self.positive
