"""What each node asks: the attribute that scores best, or the one that the user chose.

A decision tree is grown one level (the nodes of one depth) at a time. Each attribute offers its `BestSplits`: for every
node, the information `gain` (-inf if it cannot split), the codes `below` and `above` a number's cut, the cases on the
`left`, and `ways`, which is log2 of the splits tried. This file picks one attribute a node, and turns its cut into a
threshold. `Joins` lists (node, value, branch) for each value that follows another's branch.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.base.array_types import Flags, Floats, Ints
from engine.models.attributes import EncodedColumn, EncodedTable
from engine.models.tree.binary_splits import binary_split
from engine.models.tree.branches import ABOVE, AT_MOST
from engine.models.tree.gains import EQUAL, BestSplits, Joins, OpenNodes, first_best, midpoints, tally
from engine.models.tree.nodes import LEAF, NO_JOINS


class Questions(NamedTuple):
    """What each node of a level asks. Each array has one value a node."""

    attribute: Ints  # or LEAF
    threshold: Floats  # NaN unless that is a number
    ways: Floats  # log2 of how many questions it was chosen among
    joins: Joins

    @classmethod
    def none(cls, nodes: int) -> "Questions":
        """Return the questions of a level of leaves."""
        return cls(np.full(nodes, LEAF, np.int32), np.full(nodes, np.nan), np.zeros(nodes), NO_JOINS)

    def updated(self, nodes: Ints, others: "Questions") -> "Questions":
        """Return these with other questions at some nodes. The arrays are changed in place."""
        self.attribute[nodes], self.threshold[nodes], self.ways[nodes] = others[:3]
        return self._replace(joins=_merged([self.joins, others.joins._replace(node=nodes[others.joins.node])]))


def split_of(level: OpenNodes, column: EncodedColumn, min_leaf: int, *, binary: bool) -> BestSplits:
    """Return an attribute's best split at each node: into two branches, or into one a category as ID3 does."""
    return binary_split(level, column, min_leaf) if binary else level.split(column, min_leaf)


def split_at(level: OpenNodes, column: EncodedColumn, threshold: float) -> BestSplits:
    """Return a number's split at a threshold that the user typed. Missing values get a branch of their own.

    The column is recoded as two categories, at most and above, and split by those. `level` has one node.
    """
    side = np.minimum(column.codes, AT_MOST) + (column.numbers[column.codes] > threshold)
    split = level.split(replace(column, attribute=replace(column.attribute, categories=("<=", ">")), codes=side), 1)
    return split._replace(ways=np.zeros(1), left=tally(side[level.rows], level.weights, ABOVE)[[AT_MOST]])


class GainRatios(NamedTuple):
    """The scores of two-way splits, as C4.5 gives them since its release 8. Each array is attribute × node."""

    chance: Floats  # the gain that trying many splits finds by luck: log2(splits tried) / cases
    split_entropy: Floats  # of the two branches' sizes
    ratio: Floats  # (gain - chance) / split entropy
    eligible: Flags  # gain - chance is at least the mean of those above 0, so a tiny branch cannot win by its size

    @classmethod
    def of(cls, splits: Sequence[BestSplits], sizes: Ints) -> "GainRatios":
        chance = np.array([split.ways for split in splits]) / sizes
        net_gain = np.array([split.gain for split in splits]) - chance
        # Half a case is kept on each side, so that the logarithms are finite.
        left_share = np.clip(np.array([split.left for split in splits]), 0.5, sizes - 0.5) / sizes
        split_entropy = -left_share * np.log2(left_share) - (1 - left_share) * np.log2(1 - left_share)
        mean_positive_gain = np.maximum(net_gain, 0).sum(axis=0) / np.maximum((net_gain > EQUAL).sum(axis=0), 1)
        return cls(chance, split_entropy, net_gain / split_entropy, net_gain >= mean_positive_gain - EQUAL)


def best_questions(encoded: EncodedTable, level: OpenNodes, splits: Sequence[BestSplits], *, binary: bool) -> Questions:
    """Return each node's best split, by gain ratio if splits are binary and else by gain.

    Of equals, the first attribute wins. A node that no attribute can split is a leaf.
    """
    merits = gains = np.array([split.gain for split in splits])
    if binary:
        ratios = GainRatios.of(splits, level.sizes)
        merits = np.where(ratios.eligible, ratios.ratio, -np.inf)
    attribute = np.where(merits.max(axis=0) > -np.inf, first_best(merits), LEAF)
    asked = questions(encoded, attribute, dict(enumerate(splits)))
    attributes_tried = np.maximum((gains > -np.inf).sum(axis=0), 1)
    return asked._replace(ways=asked.ways + np.log2(attributes_tried))


def ask(encoded: EncodedTable, level: OpenNodes, place: int, threshold: float | None, *, binary: bool) -> Questions:
    """Return one node's question about a chosen attribute. The node stays a leaf if that does not divide its rows."""
    column = encoded.columns[place]
    typed_threshold = threshold if column.attribute.categories is None else None
    split = (
        split_of(level, column, 1, binary=binary)
        if typed_threshold is None
        else split_at(level, column, typed_threshold)
    )
    if split.gain[0] == -np.inf:
        return Questions.none(1)
    asked = questions(encoded, np.array([place]), {place: split})
    return asked if typed_threshold is None else asked._replace(threshold=np.array([typed_threshold]))


def questions(encoded: EncodedTable, attribute: Ints, splits: Mapping[int, BestSplits]) -> Questions:
    """Return the thresholds and groups of values that go with the attribute that each node asks about.

    `splits` is by the attribute's place among the columns. A threshold lies halfway between the numbers on either side
    of the cut.
    """
    below, above = np.full((2, len(attribute)), np.nan)
    ways = np.zeros(len(attribute))
    joins = [NO_JOINS]
    for place in np.unique(attribute[attribute != LEAF]).tolist():
        split = splits[place]
        numbers = encoded.columns[place].numbers
        asking_nodes = np.flatnonzero(attribute == place)
        if split.below is not None and split.above is not None:
            below[asking_nodes] = numbers[split.below[asking_nodes]]
            above[asking_nodes] = numbers[split.above[asking_nodes]]
        if split.ways is not None:
            ways[asking_nodes] = split.ways[asking_nodes]
        if split.joins is not None:
            joins.append(Joins(*np.array(split.joins)[:, attribute[split.joins.node] == place]))
    return Questions(attribute, np.where(np.isnan(below), np.nan, midpoints(below, above)), ways, _merged(joins))


def _merged(parts: Sequence[Joins]) -> Joins:
    joins = np.concatenate(parts, axis=1)
    return Joins(*joins[:, np.argsort(joins[0], kind="stable")])
