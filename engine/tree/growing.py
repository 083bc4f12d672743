"""ID3, a level at a time over all open nodes, and over several training samples at once."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from engine.array_types import Flags, Floats, Ints
from engine.data.threads import in_parallel
from engine.problems import Problem
from engine.text import Text
from engine.tree.gains import OpenNodes, Split, first_best, midpoints, x_log_x
from engine.tree.nodes import BRANCH_BITS, LEAF, Nodes, find_children
from engine.tree.training_data import TrainingData

Route = tuple[tuple[int, int], ...]
"""The way to a node: (attribute, branch) at each step."""

_MOST_COUNTS = 60_000_000  # nodes × classes
_ROWS_FOR_THREADS = range(30_000, 2_000_000)  # fewer gain nothing, and more would take too much memory at once


@dataclass(frozen=True)
class GrowthLimits:
    max_depth: int | None = None
    min_leaf: int = 1
    by_hand: Mapping[Route, int] = field(default_factory=dict)  # an attribute or LEAF; overrides the limits


@dataclass(frozen=True, eq=False)
class GrownTrees:
    nodes: Nodes
    first_seen: Ints  # sample × class: where the class first appears among the sample's rows
    reached: Ints  # the node at which each followed row ends


def grow(
    data: TrainingData,
    samples: Sequence[Ints],
    limits: GrowthLimits,
    check_cancelled: Callable[[], None],
    followed: Sequence[Ints] = (),
) -> GrownTrees:
    """One tree a sample. With rows to follow down each tree, only the nodes that they reach are split.

    That gives those rows the answers of the whole tree, and makes leave-one-out grow one path a row.
    """
    growth = _Growth(data, samples, limits, followed, check_cancelled)
    while growth.split_level():
        pass
    nodes = Nodes(*(np.concatenate(parts) for parts in zip(*growth.levels, strict=True)))
    return GrownTrees(nodes, growth.first_seen, growth.reached)


def thresholds(data: TrainingData, attribute: Ints, splits: Mapping[int, Split]) -> Floats:
    """For each node, given the attribute that it asks about. NaN unless that is a number."""
    below, above = np.full((2, len(attribute)), np.nan)
    for place in np.unique(attribute[attribute != LEAF]).tolist():
        split, numbers = splits[place], data.encoded.columns[place].numbers
        if split.below is not None and split.above is not None:
            at = np.flatnonzero(attribute == place)
            below[at], above[at] = numbers[split.below[at]], numbers[split.above[at]]
    return np.where(np.isnan(below), np.nan, midpoints(below, above))


class _Growth:
    """Within a level, nodes are numbered from 0; `start` is the first one's number in the whole."""

    def __init__(
        self,
        data: TrainingData,
        samples: Sequence[Ints],
        limits: GrowthLimits,
        followed: Sequence[Ints],
        check_cancelled: Callable[[], None],
    ) -> None:
        self.data, self.limits, self.check_cancelled = data, limits, check_cancelled
        self.classes = len(data.classes)
        self.f = x_log_x(data.cases)
        self.levels: list[tuple[Ints, Ints, Ints, Ints, Floats, Ints]] = []
        self.start = 0
        self.parent = np.full(len(samples), -1, np.int32)
        self.branch = np.zeros(len(samples), np.int32)
        self.rows, self.node = _stacked(samples)
        self.truth = data.truth[self.rows].astype(np.int64)
        self.first_seen = np.full((len(samples), self.classes), len(data.truth))
        np.minimum.at(self.first_seen.ravel(), self.node * self.classes + self.truth, self.rows)
        self.followed, self.reached = _stacked(followed)
        self.moving = np.arange(len(self.followed))
        self.routes: dict[int, Route] = {0: ()} if limits.by_hand else {}

    def split_level(self) -> bool:
        nodes = len(self.parent)
        _refuse_too_many(self.start + nodes, self.classes)
        counts = np.bincount(self.truth * nodes + self.node, minlength=self.classes * nodes)
        counts = counts.reshape(self.classes, nodes)
        attribute, threshold = np.full(nodes, LEAF, np.int32), np.full(nodes, np.nan)
        depth = np.full(nodes, len(self.levels), np.int32)
        self.levels.append((self.parent, self.branch, depth, attribute, threshold, counts.T.astype(np.int32)))
        is_open = self._open(counts)
        by_hand = {n: self.limits.by_hand[r] for n, r in self.routes.items() if r in self.limits.by_hand}
        is_open[list(by_hand)] = False
        if not by_hand:
            self._keep(is_open)
        if is_open.any():
            attribute[is_open], threshold[is_open] = self._best(self._level(is_open, counts))
        for node, wanted in by_hand.items():
            if wanted != LEAF:
                level = self._level(np.arange(nodes) == node, counts)
                split = level.split(self.data.encoded.columns[wanted], 1)
                if split.gain[0] > -np.inf:
                    attribute[node] = wanted
                    threshold[node] = thresholds(self.data, np.array([wanted]), {wanted: split})[0]
        if (attribute == LEAF).all():
            return False
        self._descend(attribute, threshold)
        return True

    def _open(self, counts: Ints) -> Flags:
        sizes = counts.sum(axis=0)
        is_open: Flags = (counts.max(axis=0) < sizes) & (sizes >= 2 * self.limits.min_leaf)
        if self.limits.max_depth is not None and len(self.levels) > self.limits.max_depth:
            is_open[:] = False
        if len(self.followed):
            is_open &= np.bincount(self.reached[self.moving] - self.start, minlength=len(sizes)) > 0
        return is_open

    def _level(self, chosen: Flags, counts: Ints) -> OpenNodes:
        kept = self._rows_in(chosen)
        node = (np.cumsum(chosen) - 1).take(self.node[kept])
        return OpenNodes(self.rows[kept], node, self.truth[kept], counts.compress(chosen, axis=1), self.f)

    def _keep(self, chosen: Flags) -> None:
        kept = self._rows_in(chosen)
        self.rows, self.truth, self.node = self.rows[kept], self.truth[kept], self.node[kept]

    def _rows_in(self, chosen: Flags) -> Ints | slice:
        inside = chosen.take(self.node)
        return slice(None) if inside.all() else np.flatnonzero(inside)

    def _best(self, level: OpenNodes) -> tuple[Ints, Floats]:
        splits = []
        each = in_parallel if len(level.rows) in _ROWS_FOR_THREADS else map
        for split in each(partial(level.split, min_leaf=self.limits.min_leaf), self.data.encoded.columns):
            self.check_cancelled()
            splits.append(split)
        gains = np.array([split.gain for split in splits])
        attribute = np.where(gains.max(axis=0) > -np.inf, first_best(gains), LEAF)
        return attribute, thresholds(self.data, attribute, dict(enumerate(splits)))

    def _descend(self, attribute: Ints, threshold: Floats) -> None:
        encoded, next_start = self.data.encoded, self.start + len(attribute)
        self._keep(attribute != LEAF)
        node = self.node
        parent, branch, self.node = _group(
            node, encoded.branches(self.rows, attribute.take(node), threshold.take(node))
        )

        moving = self.moving[attribute[self.reached[self.moving] - self.start] != LEAF]
        node = self.reached[moving] - self.start
        taken = encoded.branches(self.followed[moving], attribute[node], threshold[node])
        child, found = find_children((parent << BRANCH_BITS) + branch, node, taken)
        self.moving = moving[found]
        self.reached[self.moving] = child[found] + next_start

        routes = {
            child: (*route, (int(attribute[above]), int(branch[child])))
            for above, route in self.routes.items()
            for child in np.flatnonzero(parent == above).tolist()
        }
        self.routes = {
            child: route
            for child, route in routes.items()
            if any(edited[: len(route)] == route for edited in self.limits.by_hand)
        }
        self.parent, self.branch = (parent + self.start).astype(np.int32), branch.astype(np.int32)
        self.start = next_start


def _stacked(samples: Sequence[Ints]) -> tuple[Ints, Ints]:
    """All the samples' rows, and the sample that each belongs to."""
    rows = np.concatenate([np.empty(0, np.int64), *samples])
    return rows, np.repeat(np.arange(len(samples)), [len(sample) for sample in samples])


def _group(node: Ints, branch: Ints) -> tuple[Ints, Ints, Ints]:
    """The (node, branch) pairs that occur, in order, and each row's place among them."""
    width = int(branch.max()) + 1
    keys = node * width + branch
    if keys.max() > 8 * len(keys):
        present, places = np.unique(keys, return_inverse=True)
    else:
        occurs = np.bincount(keys) > 0
        present, places = np.flatnonzero(occurs), (np.cumsum(occurs) - 1)[keys]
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
