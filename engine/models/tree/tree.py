"""A finished tree: what it asks, what it answers, and how it reads a table that it has not seen.

The decision tree's `nodes` are parallel arrays in order of depth, and a node is an index into them, with the root at 0.
`nodes.counts` has the training cases as node × class, and `nodes.bits` each node's cases × entropy.

A step names a branch in words, such as ("age", "<="), ("smoker", "yes") or, for missing values, ("age", None). An edit
is a split or a leaf that the user chose by hand, at the node that a path of steps leads to. A route is that path in
codes: (the attribute's place, the branch) at each step.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.base.findings import Finding, Severity
from engine.base.text import Plural, Text
from engine.data.left_out import LeftOut
from engine.data.table import Table
from engine.models.attributes import MISSING, Attribute, EncodedColumn, EncodedTable, encode_like, require_columns
from engine.models.costs import AnswerCosts
from engine.models.interface import Answers, Description
from engine.models.training_data import TrainingData
from engine.models.tree.branches import ABOVE, AT_MOST
from engine.models.tree.growing import GrownTrees, Route
from engine.models.tree.nodes import LEAF, Nodes
from engine.settings.tree import Edit, Step

_SIDES = {AT_MOST: "<=", ABOVE: ">"}


@dataclass(frozen=True, eq=False)
class Tree:
    """A `Model` that needs nothing of the rows that it was grown on, so it can be saved and opened."""

    target: str
    classes: tuple[str, ...]
    attributes: tuple[Attribute, ...]
    nodes: Nodes
    answers: Ints  # each node's class
    positive: int | None = None  # the class being looked for
    cutoff: float | None = None  # on its probability, if that gave the answers
    counted: bool = False  # a row stood for many cases

    @classmethod
    def of(cls, data: TrainingData, grown: GrownTrees, costs: AnswerCosts | None) -> "Tree":
        """Finish one grown tree by giving each node its likeliest answer or, with costs, its cheapest."""
        answers = grown.nodes.answers(grown.first_seen, costs)
        attributes = data.encoded.attributes
        return cls(data.target_name, data.classes, attributes, grown.nodes, answers, counted=data.counts is not None)

    def predict(self, table: Table) -> "TreePredictions":
        """Send a table's rows down the tree. A row whose value a node never saw gets that node's own answer."""
        encoded = self._encode(table)
        rows = LeftOut.of(table).used_rows()
        reached = self.nodes.reach(encoded, rows)
        findings = [*table.findings, *(finding for column in encoded.columns for finding in column.findings)]
        gaps = self._gaps(encoded, rows, reached)
        is_unseen = ~self.nodes.is_leaf[reached]
        for lacking in gaps.values():  # those rows are left undecided, and say so themselves
            is_unseen[np.searchsorted(rows, lacking)] = False
        if len(unseen := reached[is_unseen]):
            names = [self.attributes[place].name for place in np.unique(self.nodes.attribute[unseen])]
            findings.append(unseen_finding(len(unseen), names, Severity.WARNING))
        return TreePredictions(
            table=table,
            rows=rows,
            classes=self.classes,
            predicted=self.answers[reached],
            findings=tuple(findings),
            gaps=gaps,
            tree=self,
            reached=reached,
        )

    def describe(self) -> Description:
        title = Text("A decision tree for {target:q}", target=self.target)
        return Description(title, self._summary(), Text("the tree's leaves"))

    @cached_property
    def leaves(self) -> int:
        return int(np.count_nonzero(self.nodes.is_leaf))

    @property
    def depth(self) -> int:
        return int(self.nodes.depth[-1])

    @cached_property
    def errors(self) -> Ints:
        """How many training cases each node's answer gets wrong."""
        errors: Ints = self.nodes.sizes - self.nodes.counts[np.arange(len(self.nodes)), self.answers]
        return errors

    @cached_property
    def importances(self) -> dict[str, float]:
        """Each attribute's share of the entropy that the tree removes, the greatest first."""
        nodes = self.nodes
        removed = nodes.bits - np.bincount(nodes.parent[1:], nodes.bits[1:], len(nodes))
        sums = np.bincount(nodes.attribute[~nodes.is_leaf], np.maximum(removed, 0)[~nodes.is_leaf])
        order = [place for place in np.argsort(-sums, kind="stable").tolist() if sums[place] > 1e-9]
        return {self.attributes[place].name: float(sums[place] / sums.sum()) for place in order}

    def shares(self, nodes: Ints) -> Floats:
        """Return the training share, at some nodes, of the class looked for or, with none, of the node's answer."""
        class_shown = self.answers[nodes] if self.positive is None else self.positive
        return np.asarray(self.nodes.counts[nodes, class_shown] / self.nodes.sizes[nodes])

    def cost_against_next_best(self, nodes: Ints, costs: AnswerCosts) -> tuple[Floats, Ints, Floats]:
        """Return the expected cost of each node's answer, the cheapest other answer, and that one's expected cost."""
        expected = self.nodes.expected_costs(nodes, costs)
        places = np.arange(len(nodes))
        of_answer = expected[places, self.answers[nodes]]
        expected[places, self.answers[nodes]] = np.inf
        return of_answer, expected.argmin(axis=1), expected.min(axis=1)

    def split_attribute(self, node: int) -> Attribute | None:
        """Return the attribute that a node asks about, or None for a leaf."""
        return None if self.nodes.is_leaf[node] else self.attributes[self.nodes.attribute[node]]

    def answer(self, node: int) -> str:
        return self.classes[int(self.answers[node])]

    def leaves_under(self, node: int) -> Ints:
        leaves = np.flatnonzero(self.nodes.is_leaf)
        under: Ints = leaves[self.nodes.ancestors_at(leaves, int(self.nodes.depth[node])) == node]
        return under

    def step(self, node: int) -> Step:
        """Return the last step on the way to a node other than the root."""
        attribute = self.attributes[self.nodes.attribute[self.nodes.parent[node]]]
        branch = int(self.nodes.branch[node])
        if branch == MISSING:
            return attribute.name, None
        return attribute.name, attribute.categories[branch - 1] if attribute.categories else _SIDES[branch]

    def steps(self, node: int) -> tuple[Step, ...]:
        return tuple(map(self.step, self.nodes.path(node)))

    def follow(self, steps: Sequence[Step]) -> int:
        """Return the node that some steps lead to, or the last one on the way that this tree has."""
        node = 0
        for step in steps:
            child = next((child for child in self.nodes.children(node) if self.step(child) == step), None)
            if child is None:
                break
            node = child
        return node

    def holds(self, edit: Edit) -> bool:
        """Tell whether the tree has an edit's node, and asks there what the edit chose."""
        node = self.follow(edit.path)
        asked = self.split_attribute(node)
        return self.steps(node) == edit.path and (asked and asked.name) == edit.attribute

    def _summary(self) -> Text:
        root = self.split_attribute(0)
        if root is None:
            return Text("The tree is a single leaf: it always answers {answer:q}.", answer=self.answer(0))
        return Plural(
            "The tree for {target:q} has {leaves} leaves and asks {n} question, about {root:q}.",
            "The tree for {target:q} has {leaves} leaves and asks at most {n} questions, first about {root:q}.",
            self.depth,
            target=self.target,
            leaves=self.leaves,
            root=root.name,
        )

    def _gaps(self, encoded: EncodedTable, rows: Ints, reached: Ints) -> dict[str, Ints]:
        """Return, for each attribute that is asked about, the rows that lack it where no training row did."""
        stopped_by = self.nodes.attribute[reached]
        gaps = {}
        for place in np.unique(self.nodes.attribute[~self.nodes.is_leaf]).tolist():
            stopped = rows[stopped_by == place]
            gaps[self.attributes[place].name] = stopped[encoded.codes[place, stopped] == MISSING]
        return gaps

    def _encode(self, table: Table) -> EncodedTable:
        """Return a table's cells in the tree's codes. Only the columns that the tree asks about must be there."""
        asked = set(self.nodes.attribute.tolist())
        require_columns(table, [attribute.name for place, attribute in enumerate(self.attributes) if place in asked])
        unused = np.zeros(len(table), np.int8)
        columns = [
            encode_like(attribute, table) if place in asked else EncodedColumn(attribute, unused)
            for place, attribute in enumerate(self.attributes)
        ]
        return EncodedTable(columns, len(table))


@dataclass(frozen=True, eq=False, kw_only=True)
class TreePredictions(Answers):
    """A tree's answers, with the node that gave each. Probabilities are read from the nodes when they are asked for."""

    tree: Tree
    reached: Ints

    def scores(self, code: int) -> Floats:
        return self.tree.nodes.probabilities()[:, code][self.reached]


def unseen_finding(rows: int, names: list[str], severity: Severity) -> Finding:
    text = Plural(
        "{n} row had a value that its node never saw in training (in {names:q}). It got that node's own answer.",
        "{n} rows had a value that their node never saw in training (in {names:q}). They got that node's own answer.",
        rows,
        names=names,
    )
    return Finding("unseen_values", severity, text)


def routes_of(edits: Sequence[Edit], attributes: Sequence[Attribute]) -> dict[Route, tuple[int, float | None]]:
    """Return, by each edit's route, the attribute to ask about (or LEAF) and any threshold.

    An edit that names an attribute or a category that is gone is passed over.
    """
    places = {attribute.name: place for place, attribute in enumerate(attributes)}

    def coded(step: Step) -> tuple[int, int]:
        place = places[step[0]]
        branches = attributes[place].categories or tuple(_SIDES.values())
        return place, MISSING if step[1] is None else branches.index(step[1]) + 1

    routes = {}
    for edit in edits:
        try:
            asked = LEAF if edit.attribute is None else places[edit.attribute]
            routes[tuple(map(coded, edit.path))] = asked, edit.threshold
        except (KeyError, ValueError):
            continue
    return routes
