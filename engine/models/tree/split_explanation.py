"""Why a node splits as it does: its rows, their entropy, and what each attribute would gain.

This is the working shown for the node of a decision tree that the user selects. The tree keeps only its winning splits,
so every attribute is scored again here. ID3 ranks them by information gain, and a pruned tree by gain ratio. An edit is
a split that the user chose by hand, to which the limit on a leaf's size does not apply.
"""

from dataclasses import dataclass

import numpy as np

from engine.base.array_types import Ints
from engine.models.attributes import MISSING, Attribute
from engine.models.tree.branches import branches_taken
from engine.models.tree.fitted import FittedTree
from engine.models.tree.gains import EQUAL, BestSplits, Joins, OpenNodes, tally, x_log_x
from engine.models.tree.learner import growth_rules
from engine.models.tree.nodes import joined
from engine.models.tree.pruning import price
from engine.models.tree.questions import GainRatios, questions, split_at, split_of
from engine.models.tree.rules import BranchCondition, condition


@dataclass(frozen=True)
class ClassCounts:
    """Some cases, counted by class."""

    counts: tuple[int, ...]

    @property
    def size(self) -> int:
        return sum(self.counts)

    @property
    def entropy(self) -> float:
        """The entropy in bits: -Σ p log2 p over the shares of the classes that occur."""
        shares = np.array([count for count in self.counts if count]) / self.size
        # Adding 0.0 turns the -0.0 of a pure node into 0.0.
        return float(-(shares * np.log2(shares)).sum()) + 0.0


@dataclass(frozen=True)
class GainRatio:
    """How a pruned tree weighs a split, as C4.5 does."""

    chance: float  # the gain that trying many splits finds by luck: log2(splits tried) / cases
    split_entropy: float  # of the two branches' sizes
    ratio: float  # (gain - chance) / split entropy
    eligible: bool  # gain - chance is at least the mean over the attributes for which it is above 0
    price: float  # the bits that it takes to state the split, which it must save to survive pruning


@dataclass(frozen=True, eq=False)
class CandidateSplit:
    """The best split of a node on one attribute."""

    place: int  # of the attribute, among the tree's
    attribute: Attribute
    gain: float
    threshold: float  # NaN for categories
    divides: bool  # it makes two branches or more, whatever their sizes
    allowed: bool  # it divides the rows, into branches no smaller than the user's limit
    joins: Joins  # the values that follow another value's branch
    weighed: GainRatio | None  # None for ID3

    @property
    def merit(self) -> float:
        """What the learner ranks splits by: the gain ratio for a pruned tree, and the gain for ID3."""
        return self.weighed.ratio if self.weighed else self.gain

    @property
    def may_win(self) -> bool:
        return self.allowed and (self.weighed is None or self.weighed.eligible)


@dataclass(frozen=True, eq=False)
class SplitExplanation:
    """The working at one node."""

    fitted: FittedTree
    node: int
    rows: Ints  # of the training table
    group: ClassCounts
    candidates: tuple[CandidateSplit, ...]  # in the table's order
    by_hand: bool

    @property
    def ranked(self) -> list[CandidateSplit]:
        """The candidates, with those that may win first, and then by merit."""
        return sorted(self.candidates, key=lambda c: (not c.may_win, not c.allowed, not c.divides, -round(c.merit, 11)))

    @property
    def best(self) -> list[CandidateSplit]:
        """The candidates that tie for the greatest merit, of which the learner takes the first."""
        allowed = [candidate for candidate in self.candidates if candidate.may_win]
        greatest = max((candidate.merit for candidate in allowed), default=0)
        return [candidate for candidate in allowed if candidate.merit >= greatest - EQUAL]

    def range_asked(self) -> tuple[str, float, float]:
        """Return the name of the number that the node asks about, with its lowest and highest value here."""
        column = self.fitted.data.encoded.columns[self.fitted.tree.nodes.attribute[self.node]]
        values = column.numbers[column.codes[self.rows]]
        return column.attribute.name, float(np.nanmin(values)), float(np.nanmax(values))

    def branches(self, candidate: CandidateSplit, most: int) -> tuple[dict[BranchCondition, ClassCounts], int]:
        """Return the first branches that a candidate would make, and how many it would make in all.

        Up to `most` are given, each as its condition and its cases by class. That of missing values comes last.
        """
        data = self.fitted.data
        size = len(self.rows)
        joins = candidate.joins
        asked = np.full(size, candidate.place)
        threshold = np.full(size, candidate.threshold)
        taken = joined(joins, np.zeros(size, np.int64), branches_taken(data.encoded, self.rows, asked, threshold))
        present = np.flatnonzero(np.bincount(taken))
        shown = (np.roll(present, -1) if present[0] == MISSING else present)[:most]
        # The branches that are not shown are tallied together in one last place, which is then dropped.
        places = np.full(present[-1] + 1, len(shown))
        places[shown] = np.arange(len(shown))
        classes = len(data.classes)
        weights = data.design.take(self.rows).counts
        counts = tally(places[taken] * classes + data.truth[self.rows], weights, (len(shown) + 1) * classes)
        groups = {}
        for branch, by_class in zip(shown.tolist(), counts.reshape(-1, classes)[:-1].tolist(), strict=True):
            values = [branch, *joins.value[joins.branch == branch]]
            groups[condition(candidate.attribute, values, candidate.threshold)] = ClassCounts(tuple(by_class))
        return groups, len(present)


def rows_at(fitted: FittedTree, node: int) -> Ints:
    """Return the training rows that pass through a node."""
    nodes = fitted.tree.nodes
    rows = fitted.data.rows
    for step in nodes.path(node):
        taken = nodes.branches(fitted.data.encoded, rows, np.full(len(rows), nodes.parent[step]))
        rows = rows[taken == nodes.branch[step]]
    return rows


def explain_split(fitted: FittedTree, node: int) -> SplitExplanation:
    """Score every attribute at a node again, as the learner did when it grew the tree."""
    tree = fitted.tree
    encoded = fitted.data.encoded
    level = _as_open_node(fitted, node)
    edit = next((edit for edit in fitted.settings.edits if edit.path == tree.steps(node) and tree.holds(edit)), None)
    rules = growth_rules(fitted.settings, fitted.data)
    min_leaf = 1 if edit else rules.min_leaf
    splits = [split_of(level, column, min_leaf, binary=rules.binary) for column in encoded.columns]
    typed_thresholds = {}
    if edit and edit.threshold is not None and not np.isnan(tree.nodes.threshold[node]):
        place = int(tree.nodes.attribute[node])
        typed_thresholds[place] = edit.threshold
        splits[place] = split_at(level, encoded.columns[place], edit.threshold)
    weighed = _gain_ratios(level, splits) if rules.binary else {}
    candidates = []
    for place, (column, split) in enumerate(zip(encoded.columns, splits, strict=True)):
        allowed = _divides(split)
        if not allowed and min_leaf > 1:  # show what it would gain but for the limit
            split = split_of(level, column, 1, binary=rules.binary)
        gain = float(split.gain[0])
        asked = questions(encoded, np.array([place]), {place: split})
        candidate = CandidateSplit(
            place=place,
            attribute=column.attribute,
            gain=gain if gain > EQUAL else 0.0,
            threshold=typed_thresholds.get(place, float(asked.threshold[0])),
            divides=_divides(split),
            allowed=allowed,
            joins=asked.joins,
            weighed=weighed.get(place),
        )
        candidates.append(candidate)
    group = ClassCounts(tuple(level.counts[:, 0].tolist()))
    return SplitExplanation(fitted, node, level.rows, group, tuple(candidates), by_hand=bool(edit))


def _as_open_node(fitted: FittedTree, node: int) -> OpenNodes:
    """Return a node's training cases as a level of one node."""
    rows = rows_at(fitted, node)
    counts = fitted.tree.nodes.counts[node].astype(np.int64)
    truth = fitted.data.truth[rows].astype(np.int64)
    weights = fitted.data.design.take(rows).counts
    return OpenNodes(rows, np.zeros(len(rows), np.int64), truth, weights, counts[:, None], x_log_x(int(counts.sum())))


def _gain_ratios(level: OpenNodes, splits: list[BestSplits]) -> dict[int, GainRatio]:
    """Return how a pruned tree weighs each split that is allowed, by its attribute's place."""
    ratios = GainRatios.of(splits, level.sizes)
    allowed = {place: split for place, split in enumerate(splits) if _divides(split)}
    weighed = {}
    for place, split in allowed.items():
        assert split.ways is not None
        chance, split_entropy, ratio, eligible = (part[place, 0].item() for part in ratios)
        bits = float(price(split.ways[0] + np.log2(len(allowed)), level.counts[:, 0]))
        weighed[place] = GainRatio(chance, split_entropy, ratio, eligible, bits)
    return weighed


def _divides(split: BestSplits) -> bool:
    return bool(split.gain[0] > -np.inf)
