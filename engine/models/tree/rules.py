"""A tree read as if-then rules.

Each leaf of a decision tree gives one rule, whose conditions are the branches on the way to it, such as "30 < age <= 40
and smoker = yes". The window and the report put them into words.

A branch is known by the coded values that follow it: 0 (MISSING), a category's place counted from 1 or, for a number,
AT_MOST or ABOVE the threshold. An infinite threshold only parts the numbers from the missing values.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.models.attributes import MISSING, Attribute
from engine.models.tree.branches import ABOVE, AT_MOST
from engine.models.tree.tree import Tree


class BranchCondition(NamedTuple):
    """What an attribute must be: one of some categories, in a range (above < value <= at_most), or missing."""

    attribute: str
    categories: tuple[str, ...] = ()
    missing: bool = False  # a missing value meets it too; with nothing else, only that does
    above: float | None = None
    at_most: float | None = None
    private: bool = False  # the categories or the limits are names or ids

    @property
    def only_missing(self) -> bool:
        """Whether nothing but a missing value meets it."""
        return self == BranchCondition(self.attribute, missing=True, private=self.private)


Conditions = dict[str, BranchCondition]
"""By attribute, in the order asked. A number asked about twice gives one range."""


def condition(attribute: Attribute, values: Sequence[int], threshold: float) -> BranchCondition:
    """Return the condition of the branch that some coded values follow."""
    name = attribute.name
    missing = MISSING in values
    if attribute.categories is not None:
        categories = tuple(attribute.categories[value - 1] for value in values if value != MISSING)
        return BranchCondition(name, categories, missing, private=attribute.private)
    at_most = threshold if AT_MOST in values and threshold != math.inf else None
    return BranchCondition(name, (), missing, threshold if ABOVE in values else None, at_most, attribute.private)


def last_condition(tree: Tree, node: int) -> BranchCondition:
    """Return the condition on the branch that leads to a node other than the root."""
    nodes = tree.nodes
    parent = tree.nodes.parent[node]
    attribute = tree.attributes[nodes.attribute[parent]]
    return condition(attribute, nodes.values(node), float(nodes.threshold[parent]))


def conditions_at(tree: Tree, node: int) -> Conditions:
    """Return all that a row must meet to reach a node."""
    conditions: Conditions = {}
    for step in tree.nodes.path(node):
        conditions = _narrowed(conditions, last_condition(tree, step))
    return conditions


def every_node(tree: Tree) -> Iterator[tuple[int, Conditions]]:
    """Yield each node with its conditions, before its children and in reading order, which numbers the rules."""
    waiting: list[tuple[int, Conditions]] = [(0, {})]
    while waiting:
        node, conditions = waiting.pop()
        yield node, conditions
        for child in reversed(tree.nodes.children(node)):
            waiting.append((child, _narrowed(conditions, last_condition(tree, child))))


def rules(tree: Tree) -> Iterator[tuple[int, Conditions]]:
    """Yield each leaf with its conditions, in the order in which rules are numbered."""
    return ((node, conditions) for node, conditions in every_node(tree) if tree.nodes.is_leaf[node])


def _narrowed(conditions: Conditions, new: BranchCondition) -> Conditions:
    """Add a condition. One on a number that was asked about before keeps the earlier range's other end."""
    if (old := conditions.get(new.attribute)) is not None and not new.only_missing:
        new = new._replace(
            above=old.above if new.above is None else new.above,
            at_most=old.at_most if new.at_most is None else new.at_most,
        )
    return conditions | {new.attribute: new}
