"""An attribute's information gain at every open node of one level, all at once.

With f(x) = x log2 x, a group of n cases with class counts c has n × entropy = f(n) - Σ f(c), called its
total entropy here. A split's gain is the total entropy that it removes, over n. Counts go in a full table where that
is small, and are otherwise found by sorting, so that memory follows the rows whatever the values and classes.

A decision tree is grown one depth (level) at a time, and uses these gains to choose each split. An open node is one
that may still be split. A column's values come as codes: 0 (MISSING) for a missing value, and from 1 the category or
the number's rank. `width` is how many codes there can be. `min_leaf` is the fewest cases that a branch may have.

There are two kinds of split. To *divide* gives each value its own branch. To *cut* sends the codes up to some code to
the left, the higher ones to the right, and missing values to a third branch. `OpenNodes` does both from the full table,
and `SortedCounts` gives the same results by sorting.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.models.attributes import MISSING, EncodedColumn

EQUAL = 1e-12  # gains closer than this are a tie
_CELLS_A_ROW = 8  # a full table of counts is used up to this many cells for each row
_WIDEST_TABLE = 256  # and up to this many codes
_FIXED_POINT = 2.0**55  # scales changes in entropy to int64, whose running sums are exact
_MOST_LOOKED_UP = 1 << 20  # the largest count for which f is tabulated

XLogX = Callable[[Ints], Floats]


def x_log_x(cases: int) -> XLogX:
    """Return the function f for counts up to so many cases. It is looked up, for speed, unless they are too many."""

    def f(counts: Ints) -> Floats:
        return np.asarray(counts * np.log2(np.maximum(counts, 1)))

    return f if cases > _MOST_LOOKED_UP else f(np.arange(cases + 1)).take


def tally(keys: Ints, weights: Ints | None, size: int = 0) -> Ints:
    """Return how many cases have each key. Without weights, a row is one case."""
    return np.bincount(keys, weights, size).astype(np.int64, copy=False)


class Joins(NamedTuple):
    """Values that have no branch of their own, and the branch that each follows. In order of node and value."""

    node: Ints
    value: Ints
    branch: Ints


class BestSplits(NamedTuple):
    """An attribute's best split at each node. The gain is -inf where the attribute cannot divide the rows."""

    gain: Floats
    below: Ints | None = None  # for a number, the codes on either side of the best cut
    above: Ints | None = None  # MISSING when the cut only parts the numbers from the missing values
    ways: Floats | None = None  # log2 of how many splits were tried
    left: Ints | None = None  # the cases on one side of a cut
    joins: Joins | None = None


@dataclass(eq=False)
class OpenNodes:
    """The nodes of a level that are still to be split, with their training rows."""

    rows: Ints
    node: Ints  # by row, its node, numbered from 0 within these
    truth: Ints  # by row, its true class
    weights: Ints | None  # by row, how many cases it stands for
    counts: Ints  # class × node
    f: XLogX  # x log2 x

    def __post_init__(self) -> None:
        self.classes, self.nodes = self.counts.shape
        self.sizes = self.counts.sum(axis=0)
        self.total_entropy = self.f(self.sizes) - self.f(self.counts).sum(axis=0)
        self._cell = self.truth * self.nodes + self.node

    def codes(self, column: EncodedColumn) -> Ints:
        return column.codes.take(self.rows).astype(np.int64)

    def split(self, column: EncodedColumn, min_leaf: int) -> BestSplits:
        """Split as ID3 does: a branch for each category or each side of a number, and one for missing values."""
        if column.attribute.categories is None:
            return self.cut(self.codes(column), column.width, min_leaf)
        codes = self.codes(column)
        if (table := self._table(codes, column.width)) is None:
            return SortedCounts(self, codes, column.width).divide(min_leaf)
        return self._divide(table, min_leaf)

    def cut(self, codes: Ints, width: int, min_leaf: int) -> BestSplits:
        """Return the best place at which to part some ordered codes."""
        if width < 2:
            return BestSplits(np.full(self.nodes, -np.inf), ways=np.zeros(self.nodes), left=self.sizes)
        if (table := self._table(codes, width)) is None:
            return SortedCounts(self, codes, width).cut(min_leaf)
        return self._cut(table, min_leaf)

    def _table(self, codes: Ints, width: int) -> Ints | None:
        """Return the counts as value × class × node, or None where that would be large for so few rows."""
        if width > _WIDEST_TABLE or width * self.counts.size > _CELLS_A_ROW * len(codes):
            return None
        cells = codes * self.counts.size
        cells += self._cell
        return tally(cells, self.weights, width * self.counts.size).reshape(width, self.classes, self.nodes)

    def _total_entropy(self, table: Ints, sizes: Ints) -> Floats:
        total_entropy: Floats = self.f(sizes) - self.f(table).sum(axis=-2)
        return total_entropy

    def _divide(self, table: Ints, min_leaf: int) -> BestSplits:
        """Return the gain of giving each value a branch. It takes two values or more, each with `min_leaf` cases."""
        sizes = table.sum(axis=1)
        allowed = sizes.max(axis=0) < self.sizes
        if min_leaf > 1:
            allowed &= ((sizes == 0) | (sizes >= min_leaf)).all(axis=0)
        gain = (self.total_entropy - self._total_entropy(table, sizes).sum(axis=0)) / self.sizes
        return BestSplits(np.where(allowed, gain, -np.inf))

    def _cut(self, table: Ints, min_leaf: int) -> BestSplits:
        """Return the best cut of a table of counts (value × class × node), by trying every one.

        Running sums over the values give the class counts left of each cut, and the rest are on its right. The gain is
        the node's total entropy, less that of the missing values and of both sides, over the node's size. Of equal
        gains, the lowest cut wins.
        """
        missing = table[MISSING]
        left = _running_sum(table[1:])
        missing_sizes = missing.sum(axis=0)
        left_sizes = left.sum(axis=1)
        unexplained = self.total_entropy
        cuts = max(len(left) - 1, 1)
        if missing_sizes.any():  # then a cut past the last number divides the rows too
            unexplained = unexplained - self._total_entropy(missing, missing_sizes)
            cuts = len(left)
        right_sizes = left_sizes[-1] - left_sizes[:cuts]
        gain = unexplained - self._total_entropy(left[:cuts], left_sizes[:cuts])
        gain -= self._total_entropy(left[-1] - left[:cuts], right_sizes)
        gain /= self.sizes
        # A value that a node lacks repeats the cut before it, and so loses the tie.
        gain = np.where(_allowed(left_sizes[:cuts], right_sizes, missing_sizes, min_leaf), gain, -np.inf)
        best = first_best(gain)
        best_cell = best * self.nodes + np.arange(self.nodes)  # its flat index in an array of cut × node
        # The code above the cut is the next that the node has: the first at which its left side grows again.
        codes_passed = (left_sizes <= left_sizes.take(best_cell)).sum(axis=0)
        code_above = np.where(codes_passed < len(left), codes_passed + 1, MISSING)
        # A node has one cut fewer than it has values.
        cuts_tried = (left_sizes[1:] > left_sizes[:-1]).sum(axis=0) - (left_sizes[0] == 0)
        ways = np.log2(np.maximum(cuts_tried, 1))
        return BestSplits(gain.take(best_cell), best + 1, code_above, ways, left_sizes.take(best_cell))


class SortedCounts:
    """The (node, value, class) triples that occur, in that order, and their groups by (node, value).

    `node`, `truth` (the class) and `count` (the cases) have one value a triple. `groups` holds each group's first
    triple, the `group_` arrays have one value a group, and `first_group` holds each node's first group:

        node   0 0 0 1      groups       [0, 2, 3]
        value  1 1 2 1      group_code   [1, 2, 1]
        truth  0 1 0 1      group_size   [5, 4, 6]
        count  3 2 4 6      first_group  [0, 2]
    """

    def __init__(self, level: OpenNodes, codes: Ints, width: int) -> None:
        self.level = level
        class_bits = (level.classes - 1).bit_length()
        code_bits = (width - 1).bit_length()
        # Each triple is packed into the bits of one integer, so that one sort orders them, and then unpacked.
        keys, self.count = _distinct((level.node << code_bits | codes) << class_bits | level.truth, level.weights)
        self.truth = keys & (1 << class_bits) - 1
        keys >>= class_bits
        self.node = keys >> code_bits
        self.groups = _starts(keys)
        self.group_node = self.node[self.groups]
        self.group_code = keys[self.groups] & (1 << code_bits) - 1
        self.group_size = np.add.reduceat(self.count, self.groups)
        self.first_group = _starts(self.group_node)

    def divide(self, min_leaf: int) -> BestSplits:
        """Return the gain of giving each value a branch."""
        level = self.level
        left_over = np.add.reduceat(self._total_entropy(), self.first_group)
        smallest = np.minimum.reduceat(self.group_size, self.first_group)
        allowed = (smallest < level.sizes) & (smallest >= min_leaf)
        return BestSplits(np.where(allowed, (level.total_entropy - left_over) / level.sizes, -np.inf))

    def cut(self, min_leaf: int) -> BestSplits:
        """Return the best cut, from how the entropy changes as each value in turn moves to the left.

        There is a candidate cut after each group. The total entropy of its two sides is f(left size) + f(right size) -
        Σ f(c), where Σ f(c) is its value with every case on the right, plus the change that `_moved` gives. Missing
        values are on neither side. Each node takes the first cut that ties with its greatest gain.
        """
        level = self.level
        node = self.group_node
        first = self.first_group
        has_missing = self.group_code[first] == MISSING
        missing_sizes = np.where(has_missing, self.group_size[first], 0)
        left_sizes = np.cumsum(self.group_size) - (np.cumsum(level.sizes) - level.sizes + missing_sizes)[node]
        right_sizes = (level.sizes - missing_sizes)[node] - left_sizes
        triple_counts = self.count
        class_counts = level.counts
        unexplained = level.total_entropy
        if has_missing.any():
            missing = np.repeat(self.group_code == MISSING, np.diff(self.groups, append=len(triple_counts)))
            triple_counts = np.where(missing, 0, triple_counts)
            class_counts = class_counts.copy()
            class_counts[self.truth[missing], self.node[missing]] -= self.count[missing]
            unexplained = unexplained - np.where(has_missing, self._total_entropy()[first], 0)
        unexplained = unexplained + level.f(class_counts).sum(axis=0)
        gain = (unexplained[node] - level.f(left_sizes) - level.f(right_sizes)) / level.sizes[node]
        gain += self._moved(triple_counts, class_counts)
        gain[~_allowed(left_sizes, right_sizes, missing_sizes[node], min_leaf)] = -np.inf
        tied = np.flatnonzero(gain >= np.maximum.reduceat(gain, first)[node] - EQUAL)
        best = tied[np.searchsorted(tied, first)]
        above = np.where(right_sizes[best] > 0, self.group_code.take(best + 1, mode="clip"), MISSING)
        ways = np.log2(np.maximum(np.diff(first, append=len(node)) - has_missing - 1, 1))
        return BestSplits(gain[best], self.group_code[best], above, ways, left_sizes[best])

    def _total_entropy(self) -> Floats:
        return self.level.f(self.group_size) - np.add.reduceat(self.level.f(self.count), self.groups)

    def _moved(self, triple_counts: Ints, class_counts: Ints) -> Floats:
        """Return how Σ f(c) over both sides, divided by n, has changed once each value is on the left.

        `triple_counts` (by triple) and `class_counts` (class × node) leave out the missing values. Moving a triple
        changes only its own class's term on each side, so the result is a running sum of those changes within each
        node, read at the end of each group.
        """
        f = self.level.f
        cell = self.truth * self.level.nodes + self.node
        by_class = np.argsort(self.truth.astype(np.int16), kind="stable")
        left = np.empty_like(triple_counts)
        left[by_class] = np.cumsum(triple_counts[by_class])
        totals = class_counts.ravel()
        right = np.cumsum(totals)[cell] - left
        left = totals[cell] - right  # now, like `right`, of the triple's own class and node, once it has moved
        change = (f(left) - f(left - triple_counts) + f(right) - f(right + triple_counts)) / self.level.sizes[self.node]
        # Summed as whole numbers, or one node's rounding would reach the next and break its ties.
        steps = np.rint(change * _FIXED_POINT).astype(np.int64)
        sums = np.concatenate([[0], np.cumsum(steps)])
        before = sums[self.groups[self.first_group]][self.group_node]
        moved: Floats = (sums[np.append(self.groups[1:], len(steps))] - before) / _FIXED_POINT
        return moved


def first_best(gains: Floats) -> Ints:
    """Return, for each column, the first row that ties with the greatest."""
    best: Ints = (gains >= gains.max(axis=0) - EQUAL).argmax(axis=0)
    return best


def midpoints(below: Floats, above: Floats) -> Floats:
    """Return thresholds halfway between values, or infinity where nothing is above.

    Between 0.1 and 0.2 is 0.15, as it is shown, and not 0.15000000000000002.

    So the middle is rounded to 14 significant digits, where the power of ten for that is exact in a float (1 to 1e22).
    A threshold must be at least `below` and under `above`. If the rounded middle is not, the plain middle serves, and
    failing that `below`.
    """
    with np.errstate(all="ignore"):
        middle = below / 2 + above / 2
        scale = 10.0 ** (13 - np.floor(np.log10(np.maximum(np.abs(below), np.abs(above)))))
        rounded = np.rint(middle * scale) / scale
    threshold = below
    for candidate, usable in ((middle, True), (rounded, (scale >= 1) & (scale <= 1e22))):
        threshold = np.where(usable & (below <= candidate) & (candidate < above), candidate, threshold)
    return np.where(np.isnan(above), np.inf, threshold)


def _allowed(left: Ints, right: Ints, missing: Ints, min_leaf: int) -> np.ndarray:
    """Flag the cuts whose branches, that of the missing values too, all have at least `min_leaf` cases.

    The right side may be empty if there are missing values: that cut parts them from all the numbers.
    """
    only_missing = (right == 0) & (missing > 0)
    allowed: np.ndarray = (left >= min_leaf) & ((right >= min_leaf) | only_missing)
    return allowed & ((missing == 0) | (missing >= min_leaf)) if min_leaf > 1 else allowed


def _running_sum(table: Ints) -> Ints:
    """Return the cumulative sums along the first axis, where numpy's own is slow for a short and wide table."""
    sums = table.copy()
    for at in range(1, len(sums)):
        sums[at] += sums[at - 1]
    return sums


def _distinct(keys: Ints, weights: Ints | None) -> tuple[Ints, Ints]:
    """Return the different keys in order, with how many cases have each."""
    if keys.max() < len(keys):
        counts = tally(keys, weights)
        return np.flatnonzero(counts), counts[counts > 0]
    if weights is None:
        keys.sort()
        starts = _starts(keys)
        return keys[starts], np.diff(starts, append=len(keys))
    order = np.argsort(keys)
    starts = _starts(keys[order])
    return keys[order[starts]], np.add.reduceat(weights[order], starts)


def _starts(keys: Ints) -> Ints:
    """Return the places at which a run of equal keys starts."""
    changed = np.ones(len(keys), np.bool_)
    np.not_equal(keys[1:], keys[:-1], out=changed[1:])
    return np.flatnonzero(changed)
