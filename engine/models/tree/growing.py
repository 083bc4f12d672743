"""Growing trees a level at a time over all open nodes, and over several training samples at once.

An open node is one that may still be split. Followed rows are test rows that are sent down a tree as it grows,
without being counted in it. An edit is a split or a leaf that the user chose by hand.

These are decision trees, and a sample is the training rows of one, such as a cross-validation fold's. A level is the
nodes of one depth. Each turn counts their cases by class, chooses each node's question (an attribute and, for a number,
a threshold), and moves the rows into the children. It ends when a level has only leaves. The trees are ID3's, with a
branch for each category, unless `rules.binary` asks for two-way splits.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from engine.base.array_types import Flags, Floats, Ints
from engine.base.problems import Problem
from engine.base.text import Text
from engine.data.threads import in_parallel
from engine.models.labelled_rows import Sample
from engine.models.training_data import TrainingData
from engine.models.tree.branches import branches_taken
from engine.models.tree.gains import Joins, OpenNodes, tally, x_log_x
from engine.models.tree.nodes import BRANCH_BITS, LEAF, NO_JOINS, Nodes, find_children, joined
from engine.models.tree.questions import Questions, ask, best_questions, split_of

Route = tuple[tuple[int, int], ...]
"""The way to a node: (attribute, branch) at each step."""

_MOST_COUNTS = 60_000_000  # nodes × classes
_MOST_KEYS_A_ROW = 8  # with more possible keys than this for each row, they are sorted instead of tallied
_ROWS_FOR_THREADS = range(30_000, 2_000_000)  # fewer gain nothing, and more would take too much memory at once


@dataclass(frozen=True)
class GrowthRules:
    binary: bool = False  # two branches a split, to be pruned afterwards
    max_depth: int | None = None
    min_leaf: int = 1
    # The edits: for the node at each route, the attribute to ask about (or LEAF) and any threshold that was typed.
    # They override the limits.
    by_hand: Mapping[Route, tuple[int, float | None]] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class GrownTrees:
    """One tree for each sample, in one set of nodes."""

    nodes: Nodes
    first_seen: Ints  # sample × class: where the class first appears among the sample's rows
    reached: Ints  # the node at which each followed row ends
    ways: Floats  # by node, log2 of how many questions it chose among; NaN on the way to an edit

    def collapsed(self, leaves: Flags) -> "GrownTrees":
        """Return the trees with some nodes made leaves, and the followed rows ending there."""
        nodes, ends = self.nodes.collapsed(leaves)
        kept = np.unique(ends, return_index=True)[1]
        return replace(self, nodes=nodes, reached=ends[self.reached], ways=self.ways[kept])


def grow(
    data: TrainingData,
    samples: Sequence[Sample],
    rules: GrowthRules,
    check_cancelled: Callable[[], None],
    followed: Sequence[Ints] = (),
) -> GrownTrees:
    """Grow one tree for each sample. With rows to follow down each tree, ID3 splits only the nodes that they reach.

    That gives those rows the answers of the whole tree, and makes leave-one-out grow one path a row.
    """
    growth = _Growth(data, samples, rules, followed, check_cancelled)
    while growth.split_level():
        pass
    *arrays, ways = (np.concatenate(parts) for parts in zip(*growth.levels, strict=True))
    parent, branch, depth, attribute, threshold, counts = arrays
    joins = Joins(*np.concatenate(growth.joins, axis=1))
    amounts = np.vstack(growth.amounts) if growth.amounts else None
    nodes = Nodes(parent, branch, depth, attribute, threshold, counts, joins, amounts=amounts)
    return GrownTrees(nodes, growth.first_seen, growth.reached, ways)


class _Growth:
    """The state of growing. Within a level, nodes are numbered from 0; `start` is the first one's number in all.

    - By node of the current level: `parent` and `branch`, the parent's branch that leads to it.
    - By training row still in play, with all the samples end to end: `rows` (its place in the table), `node`, `truth`
    (its class) and `weights` (how many cases it stands for, or None for one each).
    - By followed row: `followed` (its place in the table) and `reached` (its node so far, by its number in all).
    `moving` indexes those that have not stopped.
    - By finished level: `levels` (the arrays of `Nodes`, and `ways`), `joins` (the values that follow another value's
    branch) and `amounts` (the sums at stake, such as loans, as node × class).

    `routes` has the route of each node of the level that lies on the way to an edit.
    """

    def __init__(
        self,
        data: TrainingData,
        samples: Sequence[Sample],
        rules: GrowthRules,
        followed: Sequence[Ints],
        check_cancelled: Callable[[], None],
    ) -> None:
        self.data = data
        self.rules = rules
        self.check_cancelled = check_cancelled
        self.classes = len(data.classes)
        self.f = x_log_x(data.cases)
        self.levels: list[tuple[Ints, Ints, Ints, Ints, Floats, Ints, Floats]] = []
        self.joins = [NO_JOINS]
        self.amounts: list[Floats] = []
        self.start = 0
        self.parent = np.full(len(samples), -1, np.int32)
        self.branch = np.zeros(len(samples), np.int32)
        self.rows, self.node = _stacked([sample.rows for sample in samples])
        counts = [sample.counts for sample in samples if sample.counts is not None]
        self.weights = np.concatenate(counts) if counts else None
        self.truth = data.truth[self.rows].astype(np.int64)
        self.first_seen = np.full((len(samples), self.classes), len(data.truth))
        np.minimum.at(self.first_seen.ravel(), self.node * self.classes + self.truth, self.rows)
        self.followed, self.reached = _stacked(followed)
        self.moving = np.arange(len(self.followed))
        self.routes: dict[int, Route] = {0: ()} if rules.by_hand else {}

    def split_level(self) -> bool:
        """Count, question and record the current level, and go down to the next. Tell whether there is one."""
        _refuse_too_many(self.start + len(self.parent), self.classes)
        counts = self._count()
        asked = self._questions(counts)
        self._record(asked, counts)
        if (asked.attribute == LEAF).all():
            return False
        self._descend(asked)
        return True

    def _count(self) -> Ints:
        """Return the level's cases as class × node, and record the amounts at stake if there are any."""
        nodes = len(self.parent)
        cells = self.truth * nodes + self.node
        counts = tally(cells, self.weights, self.classes * nodes).reshape(self.classes, nodes)
        if self.data.design.has_amounts:
            at_stake = self.data.design.amounts[self.rows] * (1 if self.weights is None else self.weights)
            self.amounts.append(np.bincount(cells, at_stake, counts.size).astype(float).reshape(counts.shape).T)
        return counts

    def _questions(self, counts: Ints) -> Questions:
        """Return what each node asks: the user's choice where there is one, and else the best question."""
        nodes = len(self.parent)
        edits = self.rules.by_hand
        by_hand = {node: edits[route] for node, route in self.routes.items() if route in edits}
        is_open = self._may_split(counts)
        is_open[list(by_hand)] = False
        if not by_hand:
            self._keep_rows_of(is_open)
        asked = Questions.none(nodes)
        if is_open.any():
            asked = asked.updated(np.flatnonzero(is_open), self._best_questions(self._level(is_open, counts)))
        for node, (attribute, threshold) in by_hand.items():
            if attribute != LEAF:
                level = self._level(np.arange(nodes) == node, counts)
                edited_question = ask(self.data.encoded, level, attribute, threshold, binary=self.rules.binary)
                asked = asked.updated(np.array([node]), edited_question)
        asked.ways[list(self.routes)] = np.nan  # which keeps pruning from removing an edit, or the way to it
        return asked

    def _record(self, asked: Questions, counts: Ints) -> None:
        depth = np.full(len(self.parent), len(self.levels), np.int32)
        by_node: Ints = counts.T.astype(np.int32 if self.weights is None else np.int64)
        self.levels.append((self.parent, self.branch, depth, asked.attribute, asked.threshold, by_node, asked.ways))
        self.joins.append(asked.joins._replace(node=asked.joins.node + self.start))

    def _may_split(self, counts: Ints) -> Flags:
        """Flag the nodes that are impure, within the limits, and needed by a followed row if only those matter."""
        sizes = counts.sum(axis=0)
        is_open: Flags = (counts.max(axis=0) < sizes) & (sizes >= 2 * self.rules.min_leaf)
        if self.rules.max_depth is not None and len(self.levels) >= self.rules.max_depth:
            is_open[:] = False
        if len(self.followed) and not self.rules.binary:
            is_open &= np.bincount(self.reached[self.moving] - self.start, minlength=len(sizes)) > 0
        return is_open

    def _level(self, chosen: Flags, counts: Ints) -> OpenNodes:
        """Return some nodes of the level with their rows, numbered afresh."""
        kept = self._rows_in(chosen)
        node = (np.cumsum(chosen) - 1).take(self.node[kept])
        weights = None if self.weights is None else self.weights[kept]
        return OpenNodes(self.rows[kept], node, self.truth[kept], weights, counts.compress(chosen, axis=1), self.f)

    def _keep_rows_of(self, chosen: Flags) -> None:
        kept = self._rows_in(chosen)
        self.rows = self.rows[kept]
        self.truth = self.truth[kept]
        self.node = self.node[kept]
        self.weights = None if self.weights is None else self.weights[kept]

    def _rows_in(self, chosen: Flags) -> Ints | slice:
        inside = chosen.take(self.node)
        return slice(None) if inside.all() else np.flatnonzero(inside)

    def _best_questions(self, level: OpenNodes) -> Questions:
        splits = []
        rules = self.rules
        map_columns = in_parallel if len(level.rows) in _ROWS_FOR_THREADS else map
        for split in map_columns(
            lambda column: split_of(level, column, rules.min_leaf, binary=rules.binary), self.data.encoded.columns
        ):
            self.check_cancelled()
            splits.append(split)
        return best_questions(self.data.encoded, level, splits, binary=rules.binary)

    def _descend(self, asked: Questions) -> None:
        """Make the children that the questions call for, and move the training and followed rows into them."""

        def branches(rows: Ints, node: Ints) -> Ints:
            values = branches_taken(self.data.encoded, rows, attribute.take(node), asked.threshold.take(node))
            return joined(asked.joins, node, values)

        attribute = asked.attribute
        next_start = self.start + len(asked.attribute)
        self._keep_rows_of(attribute != LEAF)
        parent, branch, self.node = _group(self.node, branches(self.rows, self.node))

        # A followed row stops at a leaf, or where no training row took its branch.
        moving = self.moving[attribute[self.reached[self.moving] - self.start] != LEAF]
        node = self.reached[moving] - self.start
        child, has_child = find_children((parent << BRANCH_BITS) + branch, node, branches(self.followed[moving], node))
        self.moving = moving[has_child]
        self.reached[self.moving] = child[has_child] + next_start

        self._extend_routes(attribute, parent, branch)
        self.parent = (parent + self.start).astype(np.int32)
        self.branch = branch.astype(np.int32)
        self.start = next_start

    def _extend_routes(self, attribute: Ints, parent: Ints, branch: Ints) -> None:
        """Keep the route to each new node that lies on the way to an edit."""
        routes = {
            child: (*route, (int(attribute[node]), int(branch[child])))
            for node, route in self.routes.items()
            for child in np.flatnonzero(parent == node).tolist()
        }
        self.routes = {
            child: route
            for child, route in routes.items()
            if any(edited[: len(route)] == route for edited in self.rules.by_hand)
        }


def _stacked(samples: Sequence[Ints]) -> tuple[Ints, Ints]:
    """Return all the samples' rows, and the sample that each belongs to."""
    rows = np.concatenate([np.empty(0, np.int64), *samples])
    return rows, np.repeat(np.arange(len(samples)), [len(sample) for sample in samples])


def _group(node: Ints, branch: Ints) -> tuple[Ints, Ints, Ints]:
    """Return the (node, branch) pairs that occur, in order, and each row's place among them."""
    width = int(branch.max()) + 1
    keys = node * width + branch
    if keys.max() > _MOST_KEYS_A_ROW * len(keys):
        present, places = np.unique(keys, return_inverse=True)
    else:
        occurs = np.bincount(keys) > 0
        present = np.flatnonzero(occurs)
        places = (np.cumsum(occurs) - 1)[keys]
    return present // width, present % width, places


def _refuse_too_many(nodes: int, classes: int) -> None:
    if nodes * classes > _MOST_COUNTS:
        text = Text(
            "This tree would have more than {nodes} nodes for {classes} classes, too many to hold in memory. "
            "Limit its depth, or ask for more rows in each leaf.",
            nodes=_MOST_COUNTS // classes,
            classes=classes,
        )
        raise Problem(text, "tree")
