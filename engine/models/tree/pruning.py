"""Pruning by description length: a split stays if it and those beneath it save more bits than they take to state."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from engine.array_types import Flags, Floats, Ints
from engine.models.tree.costs import TreeCosts
from engine.models.tree.growing import GrownTrees, GrowthRules, Sample, grow
from engine.models.tree.nodes import Nodes
from engine.models.tree.training_data import TrainingData

SMOOTHING = 1.0  # the most that cannot overturn a leaf's commonest class
FEWEST_IN_A_LEAF = 2
PRICE_OF_RANKING = 2  # with costs, a split that saves none must pay its price this many times


def grow_and_prune(
    data: TrainingData,
    samples: Sequence[Sample],
    rules: GrowthRules,
    check_cancelled: Callable[[], None],
    followed: Sequence[Ints] = (),
) -> GrownTrees:
    """Each tree is pruned by its own sample alone. ID3's are left whole."""
    grown = grow(data, samples, rules, check_cancelled, followed)
    if not rules.binary:
        return grown
    grown = replace(grown, nodes=replace(grown.nodes, smoothing=SMOOTHING))
    return grown.collapsed(_best_leaves(grown.nodes, grown.nodes.bits, price(grown.ways, grown.nodes.counts)))


def prune_for_cost(grown: GrownTrees, costs: TreeCosts | None) -> GrownTrees:
    """A split that lowers the cost stays. One that only sharpens the ranking needs stronger evidence."""
    nodes = grown.nodes
    if costs is None or not nodes.smoothing:
        return grown
    losses = nodes.losses(nodes.answers(grown.first_seen, costs), costs)
    saves = ~_best_leaves(nodes, losses, np.zeros(len(nodes)))
    prices = np.where(saves, np.nan, PRICE_OF_RANKING * price(grown.ways, nodes.counts))
    return grown.collapsed(_best_leaves(nodes, nodes.bits, prices))


def price(ways: Floats, counts: Ints) -> Floats:
    """In bits: which question was asked among those tried, and one for each class share that it sets anew."""
    return np.asarray(ways + np.count_nonzero(counts, axis=-1) - 1)


def _best_leaves(nodes: Nodes, loss: Floats, prices: Floats) -> Flags:
    """Those of the subtree with the least loss at its leaves plus price of its splits. A price of NaN keeps a split."""
    leaves, least, beneath = nodes.is_leaf.copy(), loss.copy(), np.zeros(len(nodes))
    for level in reversed(nodes.levels):
        split = beneath[level] + prices[level]
        leaves[level] |= split >= loss[level] - 1e-12 * np.abs(loss[level])
        least[level] = np.where(leaves[level], loss[level], split)
        if level.start:
            np.add.at(beneath, nodes.parent[level], np.nan_to_num(least[level]))
    return leaves
