"""A finished tree: what it asks, what it answers, and how it reads a table that it has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.array_types import Floats, Ints
from engine.data.table import Table
from engine.models.tree.attributes import ABOVE, AT_MOST, MISSING, Attribute, EncodedColumn, EncodedTable, encode_like
from engine.models.tree.costs import TreeCosts
from engine.models.tree.growing import Route
from engine.models.tree.nodes import LEAF, Nodes
from engine.problems import Problem
from engine.settings.tree import Edit, Step
from engine.text import Plural

_SIDES = {AT_MOST: "<=", ABOVE: ">"}


@dataclass(frozen=True, eq=False)
class Tree:
    target: str
    classes: tuple[str, ...]
    attributes: tuple[Attribute, ...]
    nodes: Nodes
    answers: Ints  # each node's class
    positive: int | None = None  # the class being looked for
    cutoff: float | None = None  # on its probability, if that gave the answers
    counted: bool = False  # a row stood for many cases

    @cached_property
    def leaves(self) -> int:
        return int(np.count_nonzero(self.nodes.is_leaf))

    @property
    def depth(self) -> int:
        return int(self.nodes.depth[-1])

    @cached_property
    def errors(self) -> Ints:
        """By node, the training cases that its answer gets wrong."""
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
        """Of the class being looked for or, with none, of each node's answer."""
        of = self.answers[nodes] if self.positive is None else self.positive
        return np.asarray(self.nodes.counts[nodes, of] / self.nodes.sizes[nodes])

    def cost_against_next_best(self, nodes: Ints, costs: TreeCosts) -> tuple[Floats, Ints, Floats]:
        """The expected cost of each node's answer; the cheapest other answer; and its expected cost."""
        expected, each = self.nodes.expected_costs(nodes, costs), np.arange(len(nodes))
        own = expected[each, self.answers[nodes]]
        expected[each, self.answers[nodes]] = np.inf
        return own, expected.argmin(axis=1), expected.min(axis=1)

    def split_attribute(self, node: int) -> Attribute | None:
        return None if self.nodes.is_leaf[node] else self.attributes[self.nodes.attribute[node]]

    def answer(self, node: int) -> str:
        return self.classes[int(self.answers[node])]

    def leaves_under(self, node: int) -> Ints:
        leaves = np.flatnonzero(self.nodes.is_leaf)
        under: Ints = leaves[self.nodes.ancestors_at(leaves, int(self.nodes.depth[node])) == node]
        return under

    def step(self, node: int) -> Step:
        """The last step on the way to a node other than the root."""
        attribute = self.attributes[self.nodes.attribute[self.nodes.parent[node]]]
        branch = int(self.nodes.branch[node])
        if branch == MISSING:
            return attribute.name, None
        return attribute.name, attribute.categories[branch - 1] if attribute.categories else _SIDES[branch]

    def steps(self, node: int) -> tuple[Step, ...]:
        return tuple(map(self.step, self.nodes.path(node)))

    def follow(self, steps: Sequence[Step]) -> int:
        """The node that some steps lead to, or the last one on the way that this tree has."""
        node = 0
        for step in steps:
            child = next((child for child in self.nodes.children(node) if self.step(child) == step), None)
            if child is None:
                break
            node = child
        return node

    def holds(self, edit: Edit) -> bool:
        node = self.follow(edit.path)
        asked = self.split_attribute(node)
        return self.steps(node) == edit.path and (asked and asked.name) == edit.attribute

    def read(self, table: Table) -> EncodedTable:
        """A table's cells. Only the columns that the tree asks about must be there."""
        asked = set(self.nodes.attribute.tolist())
        require_columns(table, [a.name for place, a in enumerate(self.attributes) if place in asked])
        unused = np.zeros(len(table), np.int8)
        columns = [
            encode_like(attribute, table) if place in asked else EncodedColumn(attribute, unused)
            for place, attribute in enumerate(self.attributes)
        ]
        return EncodedTable(columns, len(table))


def require_columns(table: Table, names: Sequence[str]) -> None:
    if lacking := [name for name in names if table.find(name) is None]:
        text = Plural(
            "{file} lacks the column {names:q}, which the tree needs. Add it under that name, or grow "
            "the tree without it.",
            "{file} lacks the columns {names:q}, which the tree needs. Add them under those names, or grow "
            "the tree without them.",
            len(lacking),
            file=table.name,
            names=lacking,
        )
        raise Problem(text, "tree")


def routes_of(edits: Sequence[Edit], attributes: Sequence[Attribute]) -> dict[Route, tuple[int, float | None]]:
    """Edits in codes. One that names an attribute or a category that is gone is passed over."""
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
