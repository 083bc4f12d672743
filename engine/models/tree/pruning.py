"""Pruning by description length: a split stays if it and those beneath it save more bits than they take to state."""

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
    """Grow a tree for each sample, and prune it by that sample alone. ID3's trees are left whole."""
    grown = grow(data, samples, rules, check_cancelled, followed)
    if not rules.binary:
        return grown
    grown = replace(grown, nodes=replace(grown.nodes, smoothing=SMOOTHING))
    return grown.collapsed(_best_leaves(grown.nodes, grown.nodes.bits, price(grown.ways, grown.nodes.counts)))


def prune_for_cost(grown: GrownTrees, costs: AnswerCosts | None) -> GrownTrees:
    """Prune further for costs. A split that lowers the cost stays; one that only sharpens the ranking must pay more."""
    nodes = grown.nodes
    if costs is None or not nodes.smoothing:
        return grown
    losses = nodes.losses(nodes.answers(grown.first_seen, costs), costs)
    saves = ~_best_leaves(nodes, losses, np.zeros(len(nodes)))
    prices = np.where(saves, np.nan, PRICE_OF_RANKING * price(grown.ways, nodes.counts))
    return grown.collapsed(_best_leaves(nodes, nodes.bits, prices))


def price(ways: Floats, counts: Ints) -> Floats:
    """Return the bits that it takes to state a split: log2(questions tried) + (classes present - 1)."""
    return np.asarray(ways + np.count_nonzero(counts, axis=-1) - 1)


def _best_leaves(nodes: Nodes, loss: Floats, prices: Floats) -> Flags:
    """Flag the leaves of the subtree with the least loss plus price of its splits. A price of NaN keeps a split."""
    leaves = nodes.is_leaf.copy()
    least = loss.copy()
    beneath = np.zeros(len(nodes))
    for level in reversed(nodes.levels):
        split = beneath[level] + prices[level]
        leaves[level] |= split >= loss[level] - 1e-12 * np.abs(loss[level])
        least[level] = np.where(leaves[level], loss[level], split)
        if level.start:
            np.add.at(beneath, nodes.parent[level], np.nan_to_num(least[level]))
    return leaves
