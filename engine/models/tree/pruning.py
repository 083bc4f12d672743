"""Pruning by description length: a split stays if it and those beneath it save more bits than they take to state.

Pruning keeps a decision tree from fitting noise. A node's `bits` are its cases × their entropy, which is what it takes
to state their classes. A split's price is the bits that it takes to state the split, and its `ways` is log2 of the
questions that it was chosen among.

Only trees of two-way splits (`rules.binary`) are pruned. They also get `smoothing`: a node's probabilities are
m-estimates, (count + m × the root's share) / (size + m). So a tree with no smoothing is an unpruned ID3 tree.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from engine.base.array_types import Flags, Floats, Ints
from engine.models.costs import AnswerCosts
from engine.models.labelled_rows import Sample
from engine.models.training_data import TrainingData
from engine.models.tree.growing import GrownTrees, GrowthRules, grow
from engine.models.tree.nodes import Nodes

SMOOTHING = 1.0  # the m of the m-estimate: the largest that cannot overturn a leaf's commonest class
FEWEST_IN_A_LEAF = 2
PRICE_OF_RANKING = 2  # a split that does not lower the user's costs must save this many times its price in bits


def grow_and_prune(
    data: TrainingData,
    samples: Sequence[Sample],
    rules: GrowthRules,
    check_cancelled: Callable[[], None],
    followed: Sequence[Ints] = (),
) -> GrownTrees:
    """Grow a tree for each sample, and prune it by that sample alone. ID3's trees are left whole.

    `followed` has, for each sample, the test rows to send down its tree. They take no part in growing or pruning.
    """
    grown = grow(data, samples, rules, check_cancelled, followed)
    if not rules.binary:
        return grown
    grown = replace(grown, nodes=replace(grown.nodes, smoothing=SMOOTHING))
    return grown.collapsed(_best_leaves(grown.nodes, grown.nodes.bits, price(grown.ways, grown.nodes.counts)))


def prune_for_cost(grown: GrownTrees, costs: AnswerCosts | None) -> GrownTrees:
    """Prune further, by the user's costs of each kind of mistake.

    A split stays if it, with those beneath it, lowers the cost on the training cases. Any other only refines the
    probabilities, and stays if it saves PRICE_OF_RANKING times its price in bits.
    """
    nodes = grown.nodes
    if costs is None or not nodes.smoothing:
        return grown
    losses = nodes.losses(nodes.answers(grown.first_seen, costs), costs)
    lowers_cost = ~_best_leaves(nodes, losses, np.zeros(len(nodes)))
    prices = np.where(lowers_cost, np.nan, PRICE_OF_RANKING * price(grown.ways, nodes.counts))
    return grown.collapsed(_best_leaves(nodes, nodes.bits, prices))


def price(ways: Floats, counts: Ints) -> Floats:
    """Return the bits that it takes to state a split: log2(questions tried) + (classes present - 1)."""
    return np.asarray(ways + np.count_nonzero(counts, axis=-1) - 1)


def _best_leaves(nodes: Nodes, loss: Floats, prices: Floats) -> Flags:
    """Flag the leaves of the subtree with the least loss plus price of its splits. A price of NaN keeps a split.

    `loss` is each node's loss as a leaf. From the deepest level up, a node becomes a leaf unless its children's least
    losses plus its price come to less than that. A tie, within rounding, makes a leaf.
    """
    leaves = nodes.is_leaf.copy()
    least_loss = loss.copy()
    children_loss = np.zeros(len(nodes))
    for level in reversed(nodes.levels):
        loss_if_split = children_loss[level] + prices[level]
        leaves[level] |= loss_if_split >= loss[level] - 1e-12 * np.abs(loss[level])
        least_loss[level] = np.where(leaves[level], loss[level], loss_if_split)
        if level.start:  # the roots, which start at 0, have no parents
            np.add.at(children_loss, nodes.parent[level], np.nan_to_num(least_loss[level]))
    return leaves
