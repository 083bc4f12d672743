"""A tree read as if-then rules."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.models.tree.attributes import ABOVE, AT_MOST, MISSING, Attribute
from engine.models.tree.tree import Tree


class Condition(NamedTuple):
    """Some categories, or a range of numbers (above < value <= at_most), or neither."""

    attribute: str
    categories: tuple[str, ...] = ()
    missing: bool = False  # a missing value meets it too; with nothing else, only that does
    above: float | None = None
    at_most: float | None = None

    @property
    def only_missing(self) -> bool:
        return self == Condition(self.attribute, missing=True)


Conditions = dict[str, Condition]
"""By attribute, in the order asked. A number asked about twice gives one range."""


def condition(attribute: Attribute, values: Sequence[int], threshold: float) -> Condition:
    name, missing = attribute.name, MISSING in values
    if attribute.categories is not None:
        return Condition(name, tuple(attribute.categories[value - 1] for value in values if value != MISSING), missing)
    at_most = threshold if AT_MOST in values and threshold != math.inf else None
    return Condition(name, (), missing, threshold if ABOVE in values else None, at_most)


def last_condition(tree: Tree, node: int) -> Condition:
    nodes, parent = tree.nodes, tree.nodes.parent[node]
    attribute = tree.attributes[nodes.attribute[parent]]
    return condition(attribute, nodes.values(node), float(nodes.threshold[parent]))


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
    if (old := conditions.get(new.attribute)) is not None and not new.only_missing:
        new = new._replace(
            above=old.above if new.above is None else new.above,
            at_most=old.at_most if new.at_most is None else new.at_most,
        )
    return conditions | {new.attribute: new}
