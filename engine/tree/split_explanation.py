"""Why a node splits as it does: its rows, their entropy, and what each attribute would gain."""

from dataclasses import dataclass

import numpy as np

from engine.array_types import Ints
from engine.tree.attributes import MISSING, Attribute
from engine.tree.gains import EQUAL, OpenNodes, x_log_x
from engine.tree.growing import thresholds
from engine.tree.learning import FittedTree


@dataclass(frozen=True)
class ClassCounts:
    """Some cases, counted by class."""

    counts: tuple[int, ...]

    @property
    def size(self) -> int:
        return sum(self.counts)

    @property
    def entropy(self) -> float:
        shares = np.array([count for count in self.counts if count]) / self.size
        return float(-(shares * np.log2(shares)).sum()) + 0.0


@dataclass(frozen=True)
class CandidateSplit:
    place: int
    attribute: Attribute
    gain: float
    threshold: float  # NaN for categories
    divides: bool
    allowed: bool  # it divides the rows, into branches no smaller than the user's limit


@dataclass(frozen=True, eq=False)
class SplitExplanation:
    fitted: FittedTree
    node: int
    rows: Ints  # of the training table
    group: ClassCounts
    candidates: tuple[CandidateSplit, ...]  # in the table's order
    by_hand: bool

    @property
    def ranked(self) -> list[CandidateSplit]:
        return sorted(self.candidates, key=lambda c: (not c.allowed, not c.divides, -round(c.gain, 11)))

    @property
    def best(self) -> list[CandidateSplit]:
        """Those that tie for the greatest gain. ID3 takes the first."""
        allowed = [candidate for candidate in self.candidates if candidate.allowed]
        greatest = max((candidate.gain for candidate in allowed), default=0)
        return [candidate for candidate in allowed if candidate.gain >= greatest - EQUAL]

    def branches(self, candidate: CandidateSplit, most: int) -> tuple[dict[int, ClassCounts], int]:
        """The first branches that a candidate would make, and how many it would make in all."""
        data, size = self.fitted.data, len(self.rows)
        asked, threshold = np.full(size, candidate.place), np.full(size, candidate.threshold)
        taken, truth = data.encoded.branches(self.rows, asked, threshold), data.truth[self.rows]
        present = np.flatnonzero(np.bincount(taken))
        shown = (np.roll(present, -1) if present[0] == MISSING else present)[:most]
        places = np.full(present[-1] + 1, len(shown))
        places[shown] = np.arange(len(shown))
        classes = len(data.classes)
        counts = np.bincount(places[taken] * classes + truth, minlength=(len(shown) + 1) * classes)
        groups = [ClassCounts(tuple(row)) for row in counts.reshape(-1, classes)[:-1].tolist()]
        return dict(zip(shown.tolist(), groups, strict=True)), len(present)


def rows_at(fitted: FittedTree, node: int) -> Ints:
    nodes, rows = fitted.tree.nodes, fitted.data.rows
    for step in nodes.path(node):
        above = np.full(len(rows), nodes.parent[step])
        taken = fitted.data.encoded.branches(rows, nodes.attribute[above], nodes.threshold[above])
        rows = rows[taken == nodes.branch[step]]
    return rows


def explain_split(fitted: FittedTree, node: int) -> SplitExplanation:
    data, rows = fitted.data, rows_at(fitted, node)
    counts = fitted.tree.nodes.counts[node].astype(np.int64)
    truth = data.truth[rows].astype(np.int64)
    level = OpenNodes(rows, np.zeros(len(rows), np.int64), truth, counts[:, None], x_log_x(int(counts.sum())))
    steps = fitted.tree.steps(node)
    by_hand = any(edit.path == steps and fitted.tree.holds(edit) for edit in fitted.settings.edits)
    min_leaf = 1 if by_hand else fitted.settings.min_leaf
    candidates = []
    for place, column in enumerate(data.encoded.columns):
        split = level.split(column, min_leaf)
        allowed = bool(split.gain[0] > -np.inf)
        if not allowed and min_leaf > 1:
            split = level.split(column, 1)
        gain = float(split.gain[0])
        threshold = float(thresholds(data, np.array([place]), {place: split})[0])
        divides = gain > -np.inf
        candidates.append(
            CandidateSplit(place, column.attribute, gain if gain > EQUAL else 0.0, threshold, divides, allowed)
        )
    return SplitExplanation(fitted, node, rows, ClassCounts(tuple(counts.tolist())), tuple(candidates), by_hand)
