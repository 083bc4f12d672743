"""Why a node splits as it does: its rows, their entropy, and what each attribute would gain."""

from dataclasses import dataclass

import numpy as np

from engine.array_types import Ints
from engine.models.tree.attributes import MISSING, Attribute
from engine.models.tree.fitted import FittedTree
from engine.models.tree.gains import EQUAL, Joins, OpenNodes, tally, x_log_x
from engine.models.tree.learning import growth_rules
from engine.models.tree.nodes import joined
from engine.models.tree.pruning import price
from engine.models.tree.questions import GainRatios, questions, split_at, split_of
from engine.models.tree.rules import Condition, condition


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
class GainRatio:
    """How a pruned tree weighs a split. See `GainRatios`."""

    chance: float
    split_entropy: float
    ratio: float
    eligible: bool
    price: float  # in bits


@dataclass(frozen=True, eq=False)
class CandidateSplit:
    place: int
    attribute: Attribute
    gain: float
    threshold: float  # NaN for categories
    divides: bool
    allowed: bool  # it divides the rows, into branches no smaller than the user's limit
    joins: Joins
    weighed: GainRatio | None  # None for ID3

    @property
    def merit(self) -> float:
        return self.weighed.ratio if self.weighed else self.gain

    @property
    def may_win(self) -> bool:
        return self.allowed and (self.weighed is None or self.weighed.eligible)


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
        return sorted(self.candidates, key=lambda c: (not c.may_win, not c.allowed, not c.divides, -round(c.merit, 11)))

    @property
    def best(self) -> list[CandidateSplit]:
        """Those that tie for the greatest gain, or gain ratio. The first is taken."""
        allowed = [candidate for candidate in self.candidates if candidate.may_win]
        greatest = max((candidate.merit for candidate in allowed), default=0)
        return [candidate for candidate in allowed if candidate.merit >= greatest - EQUAL]

    def range_asked(self) -> tuple[str, float, float]:
        """The number that the node asks about, with its lowest and highest value here."""
        column = self.fitted.data.encoded.columns[self.fitted.tree.nodes.attribute[self.node]]
        values = column.numbers[column.codes[self.rows]]
        return column.attribute.name, float(np.nanmin(values)), float(np.nanmax(values))

    def branches(self, candidate: CandidateSplit, most: int) -> tuple[dict[Condition, ClassCounts], int]:
        """The first branches that a candidate would make, and how many it would make in all."""
        data, size, joins = self.fitted.data, len(self.rows), candidate.joins
        asked, threshold = np.full(size, candidate.place), np.full(size, candidate.threshold)
        taken = joined(joins, np.zeros(size, np.int64), data.encoded.branches(self.rows, asked, threshold))
        present = np.flatnonzero(np.bincount(taken))
        shown = (np.roll(present, -1) if present[0] == MISSING else present)[:most]
        places = np.full(present[-1] + 1, len(shown))
        places[shown] = np.arange(len(shown))
        classes, weights = len(data.classes), data.columns.among(self.rows).counts
        counts = tally(places[taken] * classes + data.truth[self.rows], weights, (len(shown) + 1) * classes)
        groups = {
            condition(candidate.attribute, [branch, *joins.value[joins.branch == branch]], candidate.threshold): (
                ClassCounts(tuple(row))
            )
            for branch, row in zip(shown.tolist(), counts.reshape(-1, classes)[:-1].tolist(), strict=True)
        }
        return groups, len(present)


def rows_at(fitted: FittedTree, node: int) -> Ints:
    nodes, rows = fitted.tree.nodes, fitted.data.rows
    for step in nodes.path(node):
        rows = rows[
            nodes.branches(fitted.data.encoded, rows, np.full(len(rows), nodes.parent[step])) == nodes.branch[step]
        ]
    return rows


def explain_split(fitted: FittedTree, node: int) -> SplitExplanation:
    data, rows, tree = fitted.data, rows_at(fitted, node), fitted.tree
    counts, truth = tree.nodes.counts[node].astype(np.int64), data.truth[rows].astype(np.int64)
    weights, f = data.columns.among(rows).counts, x_log_x(int(counts.sum()))
    level = OpenNodes(rows, np.zeros(len(rows), np.int64), truth, weights, counts[:, None], f)
    edit = next((edit for edit in fitted.settings.edits if edit.path == tree.steps(node) and tree.holds(edit)), None)
    rules, columns = growth_rules(fitted.settings, data), data.encoded.columns
    min_leaf = 1 if edit else rules.min_leaf
    splits = [split_of(level, column, rules.binary, min_leaf) for column in columns]
    typed = {}
    if edit and edit.threshold is not None and not np.isnan(tree.nodes.threshold[node]):
        typed[place := int(tree.nodes.attribute[node])] = edit.threshold
        splits[place] = split_at(level, columns[place], edit.threshold)
    ratios = GainRatios.of(splits, level.sizes) if rules.binary else None
    attributes_tried = max(sum(split.gain[0] > -np.inf for split in splits), 1)
    candidates = []
    for place, split in enumerate(splits):
        allowed, weighed = bool(split.gain[0] > -np.inf), None
        if not allowed and min_leaf > 1:
            split = split_of(level, columns[place], rules.binary, 1)
        gain, asked = float(split.gain[0]), questions(data.encoded, np.array([place]), {place: split})
        if ratios and allowed:
            chance, split_entropy, ratio, eligible = (part[place, 0].item() for part in ratios)
            bits = float(price(asked.ways[0] + np.log2(attributes_tried), counts))
            weighed = GainRatio(chance, split_entropy, ratio, eligible, bits)
        threshold, divides = typed.get(place, float(asked.threshold[0])), gain > -np.inf
        gain, attribute = gain if gain > EQUAL else 0.0, columns[place].attribute
        candidates.append(CandidateSplit(place, attribute, gain, threshold, divides, allowed, asked.joins, weighed))
    return SplitExplanation(fitted, node, rows, ClassCounts(tuple(counts.tolist())), tuple(candidates), bool(edit))
