"""Trees as flat arrays, level by level, so that neither size nor depth costs Python objects or recursion.

This is how a decision tree is stored, walked, cut back and made to answer. A node is an index into every array. A tree
that asks "attribute 3 <= 40?" once, of two classes, is:

    node  parent  branch  depth  attribute  threshold  counts
    0     -1      0       0      3          40         [6, 4]
    1     0       1       1      LEAF       NaN        [5, 0]
    2     0       2       1      LEAF       NaN        [1, 4]

A number's branch is 1 up to the threshold and 2 above it. A category's is its code, and a missing value's is 0
(MISSING). Where several values share a branch, `joins` lists (node, value, branch) for all but the one that names it.

With the user's `costs`, a case costs `fixed[true class, answer]`, plus `shares[true class, answer]` of its amount,
which is a sum at stake such as a loan. A sweep holds the true and false positives at every cut-off of a score.
"""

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
        """Return the node at which each row ends: a leaf, or one that never saw its value.

        All the rows start at node 0 and go down one level a turn. `moving` holds those that have not stopped.
        """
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
        """Return the tree with some nodes made leaves and, for each old node, the new one in which its rows end.

        A node is kept if its parent is kept and still splits. The rows of a dropped node end in its nearest kept
        ancestor. The kept nodes are numbered afresh, in the same order.
        """
        leaves = leaves | self.is_leaf
        kept = np.ones(len(self), np.bool_)
        stands_for = np.arange(len(self))
        for level in self.levels[1:]:
            parents = self.parent[level]
            kept[level] = kept[parents] & ~leaves[parents]
            stands_for[level] = np.where(kept[level], stands_for[level], stands_for[parents])
        new_number = np.cumsum(kept) - 1
        is_join_kept = (kept & ~leaves)[self.joins.node]
        nodes = Nodes(
            np.where(self.parent < 0, -1, new_number[self.parent])[kept].astype(self.parent.dtype),
            self.branch[kept],
            self.depth[kept],
            np.where(leaves, LEAF, self.attribute)[kept],
            np.where(leaves, np.nan, self.threshold)[kept],
            self.counts[kept],
            Joins(
                new_number[self.joins.node[is_join_kept]],
                self.joins.value[is_join_kept],
                self.joins.branch[is_join_kept],
            ),
            self.smoothing,
            None if self.amounts is None else self.amounts[kept],
            self.weights,
        )
        return nodes, new_number[stands_for]

    def expected_costs(self, nodes: Ints, costs: AnswerCosts | None) -> Floats:
        """Return what each answer would cost on all of a node's cases, as node × answer.

        Without costs it is minus the cases that the answer gets right, which ranks the answers alike.

        Each class's cases, smoothed and weighted as in `probabilities`, are multiplied by the cost of the answer for
        that class. A case's amount is its class's mean at the node, or the node's mean if the class has no case there.
        """
        counts = self.counts[nodes]
        sizes = self.sizes[nodes, None]
        trained_classes = slice(self.counts.shape[1])
        cases = self._smoothed[nodes] * sizes if self.smoothing else counts.astype(float)
        if self.weights is not None:
            cases *= self.weights
        if costs is None:
            return -cases
        expected = cases @ costs.fixed[trained_classes, trained_classes]
        if costs.shares is not None and self.amounts is not None:
            amounts = self.amounts[nodes]
            mean_amounts = np.where(counts, amounts / np.maximum(counts, 1), amounts.sum(axis=1, keepdims=True) / sizes)
            expected += (cases * mean_amounts) @ costs.shares[trained_classes, trained_classes]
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
        """Return each node's likeliest class, or its cheapest. `first_seen` ranks the classes for each root.

        It is root × class, and holds the first training row of each class, which breaks the last ties.
        """
        step = max(1, _CELLS_AT_ONCE // self.counts.shape[1])
        parts = (np.arange(start, min(start + step, len(self))) for start in range(0, len(self), step))
        return np.concatenate([self._answers(nodes, first_seen, costs, cutoff) for nodes in parts])

    def _answers(self, judged_at: Ints, first_seen: Ints, costs: AnswerCosts | None, cutoff: Cutoff | None) -> Ints:
        """Give each of some nodes the class of least expected cost, among the classes that a cut-off allows.

        A node that reaches the cut-off may answer only the positive class, and any other node only the rest. Classes
        that tie are compared again at the parent, and so on up. At the root, the class seen first wins.
        """
        answers = np.empty(len(judged_at), np.int16)
        undecided = np.arange(len(judged_at))
        is_candidate = np.ones((len(judged_at), self.counts.shape[1]), np.bool_)
        if cutoff is not None:
            least_probability = (
                cutoff.least[self.roots[judged_at]] if isinstance(cutoff.least, np.ndarray) else cutoff.least
            )
            flagged = self.probabilities(judged_at)[:, cutoff.positive] >= least_probability
            is_candidate &= flagged[:, None] == (np.arange(is_candidate.shape[1]) == cutoff.positive)
        while len(undecided):
            loss = self.expected_costs(judged_at, costs)
            least = np.where(is_candidate, loss, np.inf).min(axis=1, keepdims=True)
            is_candidate &= loss <= least + 1e-12 * np.abs(least)
            answers[undecided] = is_candidate.argmax(axis=1)
            is_tied = is_candidate.sum(axis=1) > 1
            at_root = self.parent[judged_at] < 0
            is_tied_at_root = is_tied & at_root
            answers[undecided[is_tied_at_root]] = np.where(
                is_candidate[is_tied_at_root], first_seen[judged_at[is_tied_at_root]], np.inf
            ).argmin(axis=1)
            is_tied &= ~at_root
            undecided = undecided[is_tied]
            judged_at = self.parent[judged_at[is_tied]]
            is_candidate = is_candidate[is_tied]
        return answers

    @cached_property
    def _smoothed(self) -> Floats:
        """Each node's m-estimate, (count + m × prior) / (size + m), with the root's shares as the prior."""
        prior = self.counts[self.roots] / self.sizes[self.roots, None]
        return np.asarray((self.counts + self.smoothing * prior) / (self.sizes[:, None] + self.smoothing))

    @cached_property
    def _first_child(self) -> Ints:
        """Where each node's children start. They end where the next node's start, since `parent` is sorted."""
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
