"""Conditions and rules in words."""

from engine.number_format import Number
from engine.text import Joined, Plural, Text
from engine.tree.rules import Condition, Conditions, conditions_at
from engine.tree.tree import Tree


def branch_label(condition: Condition) -> Text | str:
    """What one branch says, under the attribute that its node names."""
    if condition.category is not None:
        return condition.category
    if condition.missing:
        return Text("(missing)")
    if condition.above is not None:
        return Joined(">", Number(condition.above, "exact"))
    if condition.at_most is not None:
        return Joined("≤", Number(condition.at_most, "exact"))
    return Text("(any number)")


def condition_text(condition: Condition) -> Text:
    name, category, missing, above, at_most = condition
    if category is not None:
        return Joined(name, "=", category)
    if missing:
        return Text("{attribute} is missing", attribute=name)
    if above is not None and at_most is not None:
        return Joined(Number(above, "exact"), "<", name, "≤", Number(at_most, "exact"))
    if above is None and at_most is None:
        return Text("{attribute} is not missing", attribute=name)
    return Joined(name, branch_label(condition))


class RuleWriter:
    """Writes many rules in the current language, wording each different condition once."""

    def __init__(self) -> None:
        self._worded: dict[Condition, str] = {}
        self._between = f" {Text('and')} "

    def __call__(self, conditions: Conditions) -> str:
        for condition in conditions.values():
            if condition not in self._worded:
                self._worded[condition] = str(condition_text(condition))
        return self._between.join(map(self._worded.__getitem__, conditions.values())) or str(Text("all rows"))


def all_of(conditions: Conditions) -> Text:
    parts = [part for condition in conditions.values() for part in (Text("and"), condition_text(condition))]
    return Joined(*parts[1:]) if parts else Text("all rows")


def where(tree: Tree, node: int) -> Text:
    return all_of(conditions_at(tree, node)) if node else Text("All rows")


def node_summary(tree: Tree, node: int) -> Text:
    counts = zip(tree.classes, tree.nodes.counts[node].tolist(), strict=True)
    parts = [Text("{n} {label:q}", n=count, label=name) for name, count in counts if count]
    return Plural("{n} row: {classes}.", "{n} rows: {classes}.", int(tree.nodes.sizes[node]), classes=parts)


def size_figure(tree: Tree) -> tuple[Text, Text]:
    size = Plural("{n} leaf, depth {depth}", "{n} leaves, depth {depth}", tree.leaves, depth=tree.depth)
    return Text("Tree for {target:q}", target=tree.target), size


def tree_summary(tree: Tree) -> Text:
    root = tree.split_attribute(0)
    if root is None:
        return Text("The tree is a single leaf: it always answers {answer:q}.", answer=tree.answer(0))
    return Plural(
        "The tree for {target:q} has {leaves} leaves and asks {n} question, about {root:q}.",
        "The tree for {target:q} has {leaves} leaves and asks at most {n} questions, first about {root:q}.",
        tree.depth,
        target=tree.target,
        leaves=tree.leaves,
        root=root.name,
    )
