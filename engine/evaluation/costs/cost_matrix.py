"""Turning the costs in the settings, which are keyed by label, into arrays over a sample's classes.

Each pair of a true class and an answer has a fixed cost, by default 0 when right and 1 when wrong. It may also have a
*share*: a fraction of the case's amount, such as 60% of a loan. `with_costs` enters new costs into the settings.

For the classes (sick, healthy), the one cell ("sick", "healthy", 50) gives the matrix [[0, 50], [1, 0]], in which a
line is a true class and a column a predicted one. A large imported file is kept as a packed `table` instead of cells. A
`LabelFinder` gives the place of the class that a label stands for, or None. Several labels may stand for one class.
"""

import math
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from engine.base.array_types import Floats
from engine.base.problems import Problem
from engine.base.text import Joined, Text
from engine.data.classes import REST_SIGN
from engine.data.labels import LabelFinder
from engine.settings import Costs, LabelRules
from engine.settings.decisions import CostTable

LARGEST_COST = 1e15


@dataclass(frozen=True)
class BinaryCosts:
    """The four costs of a two-way decision."""

    hit: float  # of a true positive
    miss: float  # of a false negative
    false_alarm: float  # of a false positive
    clear: float  # of a true negative
    shares: "BinaryCosts | None" = None  # of each case's amount, on top of those

    @classmethod
    def of(cls, costs: Floats, shares: Floats | None = None) -> "BinaryCosts":
        hit, miss, false_alarm, clear = costs[:2, :2].ravel().tolist()
        return cls(hit, miss, false_alarm, clear, None if shares is None else cls.of(shares))

    def total(self, tp: Any, fp: Any, positives: float, negatives: float) -> Any:
        """Return the total fixed cost of some counts, without the shares. Given arrays, it gives an array."""
        return tp * self.hit + (positives - tp) * self.miss + fp * self.false_alarm + (negatives - fp) * self.clear

    def weighted(self, positive: float, negative: float) -> "BinaryCosts":
        """Return the costs with those of a positive case, and those of a negative one, each multiplied."""
        shares = self.shares and self.shares.weighted(positive, negative)
        return BinaryCosts(
            self.hit * positive, self.miss * positive, self.false_alarm * negative, self.clear * negative, shares
        )

    @property
    def extra_for_miss(self) -> float:
        return self.miss - self.hit

    @property
    def extra_for_false_alarm(self) -> float:
        return self.false_alarm - self.clear

    @property
    def mistakes_cost_more(self) -> bool:
        """Whether each mistake costs a fixed sum more than the right answer.

        The cheapest cut-off then lies on the ROC curve's convex hull.
        """
        return not self.shares and self.extra_for_miss > 0 and self.extra_for_false_alarm > 0


@dataclass(frozen=True, eq=False)
class Prices:
    """The costs over a sample's classes. It can be a key, and is equal to another that has the same numbers."""

    costs: Floats
    shares: Floats | None = None
    are_typed: bool = False  # the user gave a cost for some mistake, even if it equals the default of 1

    def __hash__(self) -> int:
        return len(self.costs)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Prices) or self.are_typed != other.are_typed:
            return False
        if self.shares is None or other.shares is None:
            return self.shares is other.shares and np.array_equal(self.costs, other.costs)
        return np.array_equal(self.shares, other.shares) and np.array_equal(self.costs, other.costs)


def prices_a_mistake(costs: Costs, names: Sequence[str], rules: LabelRules) -> bool:
    """Tell whether the user gave any cost for a wrong answer among these classes."""
    find = LabelFinder(names, rules)
    if costs.table and sum(find(label) is not None for label in costs.table.true) > 1:
        return True
    return any(row != column for (row, column), _ in _placed(costs, names, rules))


def default_costs(classes: int) -> Floats:
    return 1 - np.eye(classes)


def cost_matrix(costs: Costs, names: Sequence[str], rules: LabelRules) -> Floats:
    """Return the fixed part of each answer's cost, with one line for each true class."""
    matrix = default_costs(len(names))
    if costs.table:
        _lay_table(matrix, costs.table, LabelFinder(names, rules), set(names))
    for place, (_, _, cost) in _placed(costs, names, rules):
        matrix[place] = cost
    return matrix


def _unpacked(table: CostTable) -> Floats:
    return np.frombuffer(table.packed, "<f8").reshape(len(table.true), len(table.predicted))


def _lay_table(matrix: Floats, table: CostTable, find: LabelFinder, class_names: set[str]) -> None:
    """Write a packed table's costs into a matrix, a line at a time.

    Labels that are the classes' own names are written last, so they override labels that were merged into a class.
    Empty (NaN) costs are skipped. So is the cost of confusing two labels that are now one class, since that answer has
    become right.
    """

    def matched(labels: Sequence[str]) -> list[tuple[int, int]]:
        """Return (place in the table, place in the matrix) for each label that stands for a class."""
        in_order = sorted(range(len(labels)), key=lambda position: labels[position] in class_names)
        return [(position, place) for position in in_order if (place := find(labels[position])) is not None]

    given = _unpacked(table)
    columns, answers = np.array(matched(table.predicted), np.int64).reshape(-1, 2).T
    for row, true in matched(table.true):
        costs = given[row, columns]
        is_kept = ~np.isnan(costs)
        for position in np.flatnonzero(answers == true):
            is_kept[position] &= find.same(table.true[row], table.predicted[columns[position]])
        matrix[true, answers[is_kept]] = costs[is_kept]


def share_matrix(costs: Costs, names: Sequence[str], rules: LabelRules) -> Floats | None:
    """Return the share of a case's amount that each answer costs as well, or None if no answer has one."""
    if not costs.shares:
        return None
    matrix = np.zeros((len(names), len(names)))
    shares = {(t, p): share for t, p, share in costs.shares}
    for place, (true, predicted, _) in _placed(costs, names, rules):
        matrix[place] = shares.get((true, predicted), 0)
    return matrix if matrix.any() else None


def _placed(
    costs: Costs, names: Sequence[str], rules: LabelRules
) -> Iterator[tuple[tuple[int, int], tuple[str, str, float]]]:
    """Yield each cell with each of its places in the matrix. A later one outranks an earlier one.

    A cost of "≠ sick" holds for every class but "sick". The cells come in the order entered, except that those under
    a label that was merged into a class come first, and so give way to the class's own.
    """
    find = LabelFinder(names, rules)
    class_names = set(names)

    def places(label: str) -> list[int]:
        if (place := find(label)) is not None:
            return [place]
        excepted = find(label.removeprefix(REST_SIGN))
        return [] if excepted is None else [place for place in range(len(names)) if place != excepted]

    def is_own(label: str) -> bool:
        return label in class_names or label.startswith(REST_SIGN)

    for true, predicted, cost in sorted(costs.cells, key=lambda cell: is_own(cell[0]) and is_own(cell[1])):
        is_right = find.same(true, predicted)
        for row, column in product(places(true), places(predicted)):
            # Merging two classes turns their mistakes into right answers, which must not inherit the cost.
            if (row == column) == is_right:
                yield (row, column), (true, predicted, cost)


def with_costs(costs: Costs, entered: Iterable[tuple[str, str, float, str]]) -> Costs:
    """Return the costs with some cells entered.

    Each of `entered` is a true label, a predicted label, a number and how it was written: with %, it is a share.
    """
    fixed, shares = (
        {(true, predicted): cost for true, predicted, cost in part} for part in (costs.cells, costs.shares)
    )
    for true, predicted, number, written in entered:
        is_share = "%" in unicodedata.normalize("NFKC", written)
        fixed.pop((true, predicted), None)  # the newest goes last, where it outranks any cost of the rest
        fixed[true, predicted], shares[true, predicted] = (0.0, number) if is_share else (number, 0.0)
    cells = tuple((*pair, cost) for pair, cost in fixed.items())
    return costs.but(cells=cells, shares=tuple((*pair, cost) for pair, cost in shares.items() if cost))


class AmountNeeded(Problem):
    """A cost is a share of the amount, but no column gives the amounts."""

    def __init__(self, likeliest: str | None = None) -> None:
        text = Text("A cost written with % is a share of each row's amount, but no column is chosen as the amount.")
        super().__init__(Joined(text, Text("It may be {column:q}.", column=likeliest) if likeliest else None))


def checked_cost(cost: float, typed: str) -> float:
    if not math.isfinite(cost) or abs(cost) > LARGEST_COST:
        raise Problem(Text("{typed:q} is too large for a cost. Count the costs in thousands or millions.", typed=typed))
    return cost


def has_too_large_a_cost(costs: Costs) -> bool:
    packed = costs.table is not None and bool((np.abs(_unpacked(costs.table)) > LARGEST_COST).any())
    return packed or any(abs(cost) > LARGEST_COST for *_, cost in costs.cells)
