"""A tree read as if-then rules."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from engine.tree.attributes import AT_MOST, MISSING, Attribute
from engine.tree.tree import Tree


class Condition(NamedTuple):
    """A category, a missing value, or a range of numbers: above < value <= at_most."""

    attribute: str
    category: str | None = None
    missing: bool = False
    above: float | None = None
    at_most: float | None = None


Conditions = dict[str, Condition]
"""By attribute, in the order asked. A number asked about twice gives one range."""


def condition(attribute: Attribute, branch: int, threshold: float) -> Condition:
    if branch == MISSING:
        return Condition(attribute.name, missing=True)
    if attribute.categories is not None:
        return Condition(attribute.name, attribute.categories[branch - 1])
    if branch == AT_MOST:
        return Condition(attribute.name, at_most=None if threshold == math.inf else threshold)
    return Condition(attribute.name, above=threshold)


def last_condition(tree: Tree, node: int) -> Condition:
    nodes, parent = tree.nodes, tree.nodes.parent[node]
    attribute = tree.attributes[nodes.attribute[parent]]
    return condition(attribute, int(nodes.branch[node]), float(nodes.threshold[parent]))


def conditions_at(tree: Tree, node: int) -> Conditions:
    conditions: Conditions = {}
    for step in tree.nodes.path(node):
        conditions = _narrowed(conditions, last_condition(tree, step))
    return conditions


def every_node(tree: Tree) -> Iterator[tuple[int, Conditions]]:
    """Each node before its children, in reading order. Rules are numbered in this order."""
    waiting: list[tuple[int, Conditions]] = [(0, {})]
    while waiting:
        node, conditions = waiting.pop()
        yield node, conditions
        for child in reversed(tree.nodes.children(node)):
            waiting.append((child, _narrowed(conditions, last_condition(tree, child))))


def rules(tree: Tree) -> Iterator[tuple[int, Conditions]]:
    return ((node, conditions) for node, conditions in every_node(tree) if tree.nodes.is_leaf[node])


def _narrowed(conditions: Conditions, new: Condition) -> Conditions:
    if (old := conditions.get(new.attribute)) is not None:
        new = new._replace(
            above=old.above if new.above is None else new.above,
            at_most=old.at_most if new.at_most is None else new.at_most,
        )
    return conditions | {new.attribute: new}
