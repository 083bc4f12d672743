"""Two-way splits, as in CART: the values are put in an order, and parted at the place of greatest gain.

A pruned tree is grown with these. Each function works on all the nodes of one depth (`level`) at once. `codes` has each
row's value: 0 (MISSING) if it has none, and from 1 its category or its number's rank. `width` is how many codes there
can be, and `min_leaf` the fewest cases that a side may have.

`level.cut` finds each node's best place at which to part ordered codes. Its `BestSplits` has the information gain, the
codes `below` and `above` the cut, the cases on the `left`, and `ways`, which is log2 of the splits tried. `Joins` lists
(node, value, branch) for each value that follows another's branch.
"""

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.models.attributes import MISSING, EncodedColumn
from engine.models.tree.branches import ABOVE, AT_MOST
from engine.models.tree.gains import EQUAL, BestSplits, Joins, OpenNodes, SortedCounts

_POWER_ITERATIONS = 8  # to approximate the principal component in `_positions`


def binary_split(level: OpenNodes, column: EncodedColumn, min_leaf: int) -> BestSplits:
    """Return an attribute's best two-way split at each node."""
    split = _of_numbers if column.attribute.categories is None else _of_categories
    return split(level, level.codes(column), column.width, min_leaf)


def _of_numbers(level: OpenNodes, codes: Ints, width: int, min_leaf: int) -> BestSplits:
    """Cut a number. Missing values go to the side where they gain more, or are parted from all the numbers."""
    missing = codes == MISSING
    if not missing.any():
        return level.cut(codes, width, min_leaf)
    # Try the missing values as the highest code, and then as the lowest.
    missing_high = level.cut(np.where(missing, width, codes), width + 1, min_leaf)
    missing_low = level.cut(codes + 1, width + 1, min_leaf)
    assert missing_high.below is not None and missing_high.above is not None and missing_high.ways is not None
    assert (
        missing_low.below is not None
        and missing_low.above is not None
        and missing_low.left is not None
        and missing_high.left is not None
    )
    is_low = missing_low.gain > missing_high.gain + EQUAL
    # Restore the original codes. `% width` turns the stand-in for missing back into MISSING, which is 0.
    below = np.where(is_low, missing_low.below - 1, missing_high.below % width)
    above = np.where(is_low, missing_low.above - 1, missing_high.above % width)
    has_missing = np.bincount(level.node[missing], minlength=level.nodes) > 0
    joined = np.flatnonzero(has_missing & (above != MISSING))
    joins = Joins(joined, np.full(len(joined), MISSING), np.where(is_low[joined], AT_MOST, ABOVE))
    return BestSplits(
        np.where(is_low, missing_low.gain, missing_high.gain),
        below,
        above,
        missing_high.ways + has_missing,
        np.where(is_low, missing_low.left, missing_high.left),
        joins,
    )


def _of_categories(level: OpenNodes, codes: Ints, width: int, min_leaf: int) -> BestSplits:
    """Part each node's categories in two, with missing as one more category.

    The categories are ranked by `_positions`, and the ranks are cut as a number would be. Each side's branch is named
    by its lowest code, other than MISSING if it can be, and the side's other categories join that branch.
    """
    # A cell is a (node, category, class) that occurs. A group is the cells of one (node, category).
    cells = SortedCounts(level, codes, width)
    node = cells.group_node
    value = cells.group_code
    group = np.repeat(np.arange(len(node)), np.diff(cells.groups, append=len(cells.count)))
    rank = np.empty(len(node), np.int64)  # of each group within its node, from 1
    rank[np.lexsort((_positions(cells, group), node))] = np.arange(len(node)) - cells.first_group[node] + 1
    # Each cell stands in as one row, weighted by its count.
    tallied = OpenNodes(group, cells.node, cells.truth, cells.count, level.counts, level.f)
    cut = tallied.cut(rank[group], int(rank.max()) + 1, min_leaf)
    assert cut.below is not None
    side = 2 * node + (rank > cut.below[node])  # node n has the sides 2n (left) and 2n + 1 (right)
    lowest_code = np.full(2 * level.nodes, width)
    np.minimum.at(lowest_code, side, np.where(value == MISSING, width, value))
    # A side with only missing values still holds `width`, which `% width` turns into MISSING.
    branch = lowest_code[side] % width
    joined = branch != value
    values_less_one = np.diff(cells.first_group, append=len(node)) - 1.0
    ways = values_less_one + np.log2(1 - 0.5 ** np.maximum(values_less_one, 1))  # k values part in 2^(k-1) - 1 ways
    return BestSplits(
        cut.gain, ways=np.maximum(ways, 0), left=cut.left, joins=Joins(node[joined], value[joined], branch[joined])
    )


def _positions(cells: SortedCounts, group: Ints) -> Floats:
    """Return where each category lies along the first principal component of the class shares in its node.

    With two classes that is the order of one class's share, which is sure to hold the best split.

    With more classes, the component is found by power iteration: centre the positions in each node, take each class's
    covariance with them as the new direction, and project each category's class shares on it.
    """
    level = cells.level
    shares = cells.count / cells.group_size[group]
    # The starting direction only needs to differ by class. With two classes it gives the second one's share.
    position = np.bincount(group, shares * np.sqrt(cells.truth)).astype(float)
    cell = cells.node * level.classes + cells.truth
    for _ in range(_POWER_ITERATIONS if level.classes > 2 else 0):
        position -= (np.bincount(cells.group_node, position * cells.group_size) / level.sizes)[cells.group_node]
        direction = np.bincount(cell, cells.count * position[group])[cell] / level.sizes[cells.node]
        position = np.bincount(group, shares * direction).astype(float)
    return position
