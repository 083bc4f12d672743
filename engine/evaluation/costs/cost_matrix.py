"""The cost matrix: from the user's labels to an array, and from a file to the settings."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from engine.array_types import Floats
from engine.data.labels import LabelFinder
from engine.problems import Problem
from engine.settings import Costs, LabelRules
from engine.text import Text

LARGEST_COST = 1e15


@dataclass(frozen=True)
class BinaryCosts:
    """The four costs of a two-way decision."""

    hit: float
    miss: float
    false_alarm: float
    clear: float

    @classmethod
    def of(cls, costs: Floats) -> "BinaryCosts":
        return cls(*costs[:2, :2].ravel().tolist())

    @property
    def extra_for_miss(self) -> float:
        return self.miss - self.hit

    @property
    def extra_for_false_alarm(self) -> float:
        return self.false_alarm - self.clear

    @property
    def mistakes_cost_more(self) -> bool:
        return self.extra_for_miss > 0 and self.extra_for_false_alarm > 0


def default_costs(classes: int) -> Floats:
    return 1 - np.eye(classes)


def cost_matrix(costs: Costs, names: Sequence[str], rules: LabelRules) -> Floats:
    """Rows are the true class. A cost under a class's own name outranks one under a label merged into it."""
    matrix = default_costs(len(names))
    find = LabelFinder(names, rules)
    own = set(names)
    for true, predicted, cost in sorted(costs.cells, key=lambda cell: cell[0] in own and cell[1] in own):
        row, column = find(true), find(predicted)
        # Merging two classes turns their mistakes into right answers, which must not inherit the cost.
        if row is not None and column is not None and (row != column or find.same(true, predicted)):
            matrix[row, column] = cost
    return matrix


def with_costs(costs: Costs, cells: Iterable[tuple[str, str, float]]) -> Costs:
    merged = {(true, predicted): cost for true, predicted, cost in (*costs.cells, *cells)}
    return Costs(tuple((true, predicted, cost) for (true, predicted), cost in merged.items()))


def checked_cost(cost: float, typed: str) -> float:
    if not math.isfinite(cost) or abs(cost) > LARGEST_COST:
        raise Problem(Text("{typed:q} is too large for a cost. Count the costs in thousands or millions.", typed=typed))
    return cost
