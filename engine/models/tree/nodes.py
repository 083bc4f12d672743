"""Trees as flat arrays, level by level, so that neither size nor depth costs Python objects or recursion."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from engine.base.array_types import Flags, Floats, Ints
from engine.data.sample_design import SampleDesign
from engine.evaluation.counts.rows import Rows
from engine.evaluation.counts.sweep import Sweep
from engine.models.attributes import MISSING, EncodedTable
from engine.models.costs import AnswerCosts
from engine.models.tree.branches import branches_taken
from engine.models.tree.gains import Joins

LEAF = -1
BRANCH_BITS = 32  # a (node, branch) pair is packed into one sortable key, with the branch in these low bits
NO_JOINS = Joins(*np.empty((3, 0), np.int64))
_CELLS_AT_ONCE = 1 << 21  # nodes × classes in one batch, which bounds the memory


class Cutoff(NamedTuple):
    """A rule that decides in place of the likeliest or cheapest class."""

    positive: int
    least: float | Floats  # the probability from which a node answers that class: one for all, or one for each root


@dataclass(frozen=True, eq=False)
class Nodes:
    """One tree, or several grown together. Roots come first; the rest are in order of parent and branch."""

    parent: Ints  # -1 for a root
    branch: Ints  # which of its parent's branches leads here
    depth: Ints
    attribute: Ints  # the one asked about, or LEAF
    threshold: Floats  # NaN unless that attribute is a number
    counts: Ints  # node × class, of the training cases
    joins: Joins = NO_JOINS
    smoothing: float = 0  # how many cases' worth of the root's class shares a node adds to its own counts
    amounts: Floats | None = None  # node × class, the total at stake
    weights: Floats | None = None  # by class, how many cases in real use a training case stands for

    def __len__(self) -> int:
        return len(self.parent)

    @cached_property
    def is_leaf(self) -> Flags:
        leaves: Flags = self.attribute == LEAF
        return leaves

    @cached_property
    def sizes(self) -> Ints:
        sizes: Ints = self.counts.sum(axis=1)
        return sizes

    @cached_property
    def bits(self) -> Floats:
        """Each node's cases × their entropy, which is what it takes to state their classes."""
        return np.asarray((self.counts * np.log2(self.sizes[:, None] / np.maximum(self.counts, 1))).sum(axis=1))

    @cached_property
    def levels(self) -> list[slice]:
        """The nodes of each depth, as a slice."""
        ends = np.searchsorted(self.depth, np.arange(self.depth[-1] + 2)).tolist()
        return [slice(start, end) for start, end in pairwise(ends)]

    @cached_property
    def roots(self) -> Ints:
        """The root of each node's tree."""
        roots = np.arange(len(self))
        for level in self.levels[1:]:
            roots[level] = roots[self.parent[level]]
        return roots

    def training_sweep(self, root: int, positive: int) -> Sweep:
        """Return the sweep of one tree's probability of a class on its training cases, from its leaves' counts."""
        leaves = np.flatnonzero(self.is_leaf & (self.roots == root))
        leaf, truth = np.nonzero(self.counts[leaves])
        counts = self.counts[leaves[leaf], truth].astype(np.int64)
        amounts = None if self.amounts is None else self.amounts[leaves[leaf], truth] / counts
        rows = Rows(truth, SampleDesign(len(truth), counts, given_amounts=amounts))
        return rows.sweep(self.probabilities(leaves)[leaf, positive], positive, lower_is_positive=False)

    def probabilities(self, nodes: Ints | slice = slice(None)) -> Floats:
        """Return the share of each class at some nodes, smoothed and weighted if the tree is, as node × class."""
        shares = self._smoothed[nodes] if self.smoothing else self.counts[nodes] / self.sizes[nodes, None]
        if self.weights is None:
            return shares
        weighted = shares * self.weights
        return np.asarray(weighted / weighted.sum(axis=1, keepdims=True))

    def values(self, node: int) -> list[int]:
        """Return the values of its parent's attribute that lead to a node."""
        if not len(self.joins.node):
            return [int(self.branch[node])]
        first, end = np.searchsorted(self.joins.node, self.parent[node] + np.arange(2))
        others = self.joins.value[first:end][self.joins.branch[first:end] == self.branch[node]]
        return [int(self.branch[node]), *others.tolist()]

    def children(self, node: int) -> list[int]:
        """Return a node's children in reading order, in which the branch of missing values is last."""
        first, end = self._first_child[node : node + 2].tolist()
        if first < end and self.branch[first] == MISSING:
            return [*range(first + 1, end), first]
        return list(range(first, end))

    def path(self, node: int) -> list[int]:
        """Return the nodes from just below the root down to a node."""
        path = []
        while self.parent[node] >= 0:
            path.append(node)
            node = int(self.parent[node])
        return path[::-1]

    def reach(self, encoded: EncodedTable, rows: Ints) -> Ints:
        """Return the node at which each row ends: a leaf, or one that never saw its value."""
        keys = (self.parent.astype(np.int64) << BRANCH_BITS) + self.branch
        reached = np.zeros(len(rows), np.int64)
        moving = np.arange(len(rows))
        while len(moving := moving[~self.is_leaf[reached[moving]]]):
            node = reached[moving]
            child, found = find_children(keys, node, self.branches(encoded, rows[moving], node))
            moving = moving[found]
            reached[moving] = child[found]
        return reached

    def branches(self, encoded: EncodedTable, rows: Ints, node: Ints) -> Ints:
        """Return the branch that each row takes at its node."""
        return joined(self.joins, node, branches_taken(encoded, rows, self.attribute[node], self.threshold[node]))

    def ancestors_at(self, nodes: Ints, depth: int) -> Ints:
        """Return each node or, if it is deeper than `depth`, its ancestor there."""
        nodes = nodes.copy()
        deeper = np.arange(len(nodes))
        while len(deeper := deeper[self.depth[nodes[deeper]] > depth]):
            nodes[deeper] = self.parent[nodes[deeper]]
        return nodes

    def collapsed(self, leaves: Flags) -> tuple["Nodes", Ints]:
        """Return the tree with some nodes made leaves and, for each old node, the new one in which its rows end."""
        leaves = leaves | self.is_leaf
        kept = np.ones(len(self), np.bool_)
        stands_for = np.arange(len(self))
        for level in self.levels[1:]:
            above = self.parent[level]
            kept[level] = kept[above] & ~leaves[above]
            stands_for[level] = np.where(kept[level], stands_for[level], stands_for[above])
        number = np.cumsum(kept) - 1
        asked = (kept & ~leaves)[self.joins.node]
        nodes = Nodes(
            np.where(self.parent < 0, -1, number[self.parent])[kept].astype(self.parent.dtype),
            self.branch[kept],
            self.depth[kept],
            np.where(leaves, LEAF, self.attribute)[kept],
            np.where(leaves, np.nan, self.threshold)[kept],
            self.counts[kept],
            Joins(number[self.joins.node[asked]], self.joins.value[asked], self.joins.branch[asked]),
            self.smoothing,
            None if self.amounts is None else self.amounts[kept],
            self.weights,
        )
        return nodes, number[stands_for]

    def expected_costs(self, nodes: Ints, costs: AnswerCosts | None) -> Floats:
        """Return what each answer would cost on all of a node's cases, as node × answer.

        Without costs it is minus the cases that the answer gets right, which ranks the answers alike.
        """
        counts = self.counts[nodes]
        sizes = self.sizes[nodes, None]
        known = slice(self.counts.shape[1])
        cases = self._smoothed[nodes] * sizes if self.smoothing else counts.astype(float)
        if self.weights is not None:
            cases *= self.weights
        if costs is None:
            return -cases
        expected = cases @ costs.fixed[known, known]
        if costs.shares is not None and self.amounts is not None:
            amounts = self.amounts[nodes]
            means = np.where(counts, amounts / np.maximum(counts, 1), amounts.sum(axis=1, keepdims=True) / sizes)
            expected += (cases * means) @ costs.shares[known, known]
        return expected

    def losses(self, answers: Ints, costs: AnswerCosts) -> Floats:
        """Return what each node's answer costs on its training cases."""
        losses = np.zeros(len(self))
        for truth in range(self.counts.shape[1]):
            weight = 1 if self.weights is None else self.weights[truth]
            losses += weight * self.counts[:, truth] * costs.fixed[truth, answers]
            if costs.shares is not None and self.amounts is not None:
                losses += weight * self.amounts[:, truth] * costs.shares[truth, answers]
        return losses

    def answers(self, first_seen: Ints, costs: AnswerCosts | None, cutoff: Cutoff | None = None) -> Ints:
        """Return each node's likeliest class, or its cheapest. `first_seen` ranks the classes for each root."""
        step = max(1, _CELLS_AT_ONCE // self.counts.shape[1])
        parts = (np.arange(start, min(start + step, len(self))) for start in range(0, len(self), step))
        return np.concatenate([self._answers(nodes, first_seen, costs, cutoff) for nodes in parts])

    def _answers(self, asked: Ints, first_seen: Ints, costs: AnswerCosts | None, cutoff: Cutoff | None) -> Ints:
        """Answer for some nodes. A tie goes up the ancestors, which may narrow it, and last to the class seen first."""
        answers = np.empty(len(asked), np.int16)
        undecided = np.arange(len(asked))
        tied = np.ones((len(asked), self.counts.shape[1]), np.bool_)
        if cutoff is not None:
            reaches = cutoff.least[self.roots[asked]] if isinstance(cutoff.least, np.ndarray) else cutoff.least
            flagged = self.probabilities(asked)[:, cutoff.positive] >= reaches
            tied &= flagged[:, None] == (np.arange(tied.shape[1]) == cutoff.positive)
        while len(undecided):
            loss = self.expected_costs(asked, costs)
            least = np.where(tied, loss, np.inf).min(axis=1, keepdims=True)
            tied &= loss <= least + 1e-12 * np.abs(least)
            answers[undecided] = tied.argmax(axis=1)
            still = tied.sum(axis=1) > 1
            at_root = self.parent[asked] < 0
            last = still & at_root
            answers[undecided[last]] = np.where(tied[last], first_seen[asked[last]], np.inf).argmin(axis=1)
            still &= ~at_root
            undecided = undecided[still]
            asked = self.parent[asked[still]]
            tied = tied[still]
        return answers

    @cached_property
    def _smoothed(self) -> Floats:
        """Each node's m-estimate, (count + m × prior) / (size + m), with the root's shares as the prior."""
        prior = self.counts[self.roots] / self.sizes[self.roots, None]
        return np.asarray((self.counts + self.smoothing * prior) / (self.sizes[:, None] + self.smoothing))

    @cached_property
    def _first_child(self) -> Ints:
        return np.searchsorted(self.parent, np.arange(len(self) + 1))


def find_children(keys: Ints, node: Ints, branch: Ints) -> tuple[Ints, Flags]:
    """Return where each (node, branch) stands among sorted keys, and whether it is there at all."""
    wanted = (node.astype(np.int64, copy=False) << BRANCH_BITS) + branch
    places = np.searchsorted(keys, wanted)
    return places, keys.take(places, mode="clip") == wanted


def joined(joins: Joins, node: Ints, value: Ints) -> Ints:
    """Return the branch that each value follows at its node."""
    if not len(joins.node):
        return value
    places, found = find_children((joins.node << BRANCH_BITS) + joins.value, node, value)
    return np.where(found, joins.branch.take(places, mode="clip"), value)
