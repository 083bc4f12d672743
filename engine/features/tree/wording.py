"""A tree's conditions and rules are put into words here.

A condition is what a branch asks of one attribute: some `categories`, a range (`above` < value ≤ `at_most`), or a
`missing` value. A rule joins the conditions from the root to a leaf, as in “outlook = sunny and humidity ≤ 75”. Values
that name people are wrapped in `Private`, so that a report can withhold them.
"""

import math
from collections.abc import Sequence

from engine.base.number_format import Number
from engine.base.text import Joined, Plural, Private, Text
from engine.models.tree.fitted import FittedTree
from engine.models.tree.rules import BranchCondition, Conditions, conditions_at
from engine.models.tree.tree import Tree
from engine.settings.tree import Learner, TreeSettings

_MOST_IN_A_LABEL = 8
_MOST_IMPORTANT = 3
LEARNERS: dict[Learner, tuple[Text, Text]] = {
    "pruned": (
        Text("Pruned"),
        Text("Asks yes-or-no questions, and cuts back those that luck could explain. The better choice for real data."),
    ),
    "id3": (
        Text("ID3, as taught"),
        Text("Gives each category a branch, and grows until the leaves are pure. The one to check by hand."),
    ),
}


def named(settings: TreeSettings) -> TreeSettings:
    """Return the settings with their model's name in the user's language."""
    if settings.edits and settings.kept:
        return settings.but(name=str(Text("By hand")))
    return settings.but(name=str(LEARNERS["pruned"][0]) if settings.learner == "pruned" else "")


def branch_values(condition: BranchCondition) -> list[Text | str]:
    """List what one branch says, under the attribute that its node names."""
    values: list[Text | str] = list(condition.categories)
    if len(values) > _MOST_IN_A_LABEL:
        kept = _MOST_IN_A_LABEL - 2
        values[kept:] = [Text("{n} others", n=len(values) - kept)]
    if condition.above is not None:
        values.append(Joined(*_bound(condition.above, ">", "≥")))
    elif condition.at_most is not None:
        values.append(Joined(*_bound(condition.at_most, "≤", "<")))
    if condition.private and values:
        values = [Private(value) for value in values]
    if condition.missing:
        values.append(Text("(missing)"))
    return values or [Text("(any number)")]


def branch_label(condition: BranchCondition) -> Text:
    """Write a branch's values on one line."""
    return Joined(*branch_values(condition), between=", ")


def _bound(threshold: float, sign: str, under_a_limit: str) -> tuple[str, Number]:
    """Return a bound's sign and number. The cut just below a measuring limit of 0.01 reads as “< 0.01”.

    Such a cut is known by its digits: it is 0.009999999999999998, and the next float up is far shorter.
    """
    limit = math.nextafter(threshold, math.inf)
    if len(repr(limit)) + 5 < len(repr(threshold)):
        return under_a_limit, Number(limit, "exact")
    return sign, Number(threshold, "exact")


def condition_text(condition: BranchCondition) -> Text:
    """Write one condition with its attribute, as in a rule."""
    text = _in_full(condition)
    if condition.private and not condition.only_missing:
        return Private(text, Joined(condition.attribute, Private(text)))
    return text


def _in_full(condition: BranchCondition) -> Text:
    name, categories, missing, above, at_most, _ = condition
    if condition.only_missing:
        return Text("{attribute} is missing", attribute=name)
    if categories:
        values = [*categories, *([Text("missing")] if missing else [])]
        return Joined(name, "=", _one_of(values) if len(values) > 1 else values[0])
    if above is None and at_most is None:
        return Text("{attribute} is not missing", attribute=name)
    bounded = _bounded(name, above, at_most)
    return _one_of([bounded, Text("missing")]) if missing else bounded


def _bounded(name: str, above: float | None, at_most: float | None) -> Text:
    """Write “age ≤ 60”, “age > 40” or “40 < age ≤ 60”. At least one bound must be given."""
    if above is None:
        assert at_most is not None
        return Joined(name, *_bound(at_most, "≤", "<"))
    if at_most is None:
        return Joined(name, *_bound(above, ">", "≥"))
    sign, lowest = _bound(above, "<", "≤")
    return Joined(lowest, sign, name, *_bound(at_most, "≤", "<"))


def _one_of(values: Sequence[object]) -> Text:
    return Text("({some} or {last})", some=Joined(*values[:-1], between=", "), last=Joined(values[-1]))


class RuleWriter:
    """This writes many rules in the current language, and words each different condition only once."""

    def __init__(self) -> None:
        self._worded: dict[BranchCondition, str] = {}
        self._between = f" {Text('and')} "

    def __call__(self, conditions: Conditions) -> str:
        for condition in conditions.values():
            if condition not in self._worded:
                self._worded[condition] = str(condition_text(condition))
        return self._between.join(map(self._worded.__getitem__, conditions.values())) or str(Text("all rows"))


def all_of(conditions: Conditions) -> Text:
    """Join a rule's conditions with “and”."""
    parts = [part for condition in conditions.values() for part in (Text("and"), condition_text(condition))]
    return Joined(*parts[1:]) if parts else Text("all rows")


def where(tree: Tree, node: int) -> Text:
    """Write the conditions that lead to a node."""
    return all_of(conditions_at(tree, node)) if node else Text("All rows")


def node_summary(tree: Tree, node: int) -> Text:
    """Say how many rows of each class reach a node."""
    counts = zip(tree.classes, tree.nodes.counts[node].tolist(), strict=True)
    parts = [Text("{n} {label:q}", n=count, label=name) for name, count in counts if count]
    size = int(tree.nodes.sizes[node])
    share = None
    if tree.positive is not None:
        part = int(tree.nodes.counts[node, tree.positive])
        share = Text("{share:percent} are {label:q}.", share=part / size, label=tree.classes[tree.positive])
    if tree.counted:
        return Joined(Plural("{n} case: {classes}.", "{n} cases: {classes}.", size, classes=parts), share)
    return Joined(Plural("{n} row: {classes}.", "{n} rows: {classes}.", size, classes=parts), share)


def size_title(tree: Tree) -> Text:
    """Return the heading of a column of sizes, which are cases where the rows have counts."""
    return Text("Cases") if tree.counted else Text("Rows")


def size_figure(tree: Tree) -> tuple[Text, Text]:
    """Return the tree's title and its size, for the head of its tab."""
    size = Plural("{n} leaf, depth {depth}", "{n} leaves, depth {depth}", tree.leaves, depth=tree.depth)
    return Text("Tree for {target:q}", target=tree.target), size


def importance_sentence(tree: Tree) -> Text | None:
    """Name the attributes that matter most, if the tree asks about several."""
    if len(tree.importances) < 2:
        return None
    first = list(tree.importances.items())[:_MOST_IMPORTANT]
    names = [Text("{name:q} ({share:percent})", name=name, share=share) for name, share in first]
    return Text("What matters most in it: {names}.", names=names)


def answers_sentence(fitted: FittedTree) -> Text | None:
    """Say how the leaves choose their answers, unless each simply takes its commonest class."""
    if fitted.tree.nodes.weights is None:
        return _rule_of_leaves(fitted)
    weighted = Text("The leaves' probabilities and answers are at the prevalence of real use, but not their counts.")
    return Joined(weighted, _rule_of_leaves(fitted))


def _rule_of_leaves(fitted: FittedTree) -> Text | None:
    tree = fitted.tree
    if tree.cutoff is not None and tree.positive is not None:
        label = tree.classes[tree.positive]
        return Text("A leaf answers {label:q} when its probability of that class reaches the cut-off.", label=label)
    if fitted.costs is None:
        return None
    if tree.positive is not None and len(tree.classes) == 2 and (least := fitted.costs.break_even(tree.positive)):
        return Text(
            "With your costs, {label:q} is the cheapest answer wherever its probability is over {least:percent}.",
            label=tree.classes[tree.positive],
            least=least,
        )
    return Text("Leaves take the cheapest class for your costs, even where another is commoner.")


def how_to_read(fitted: FittedTree) -> Text:
    """Explain the leaves, for the caption of a drawing."""
    tree = fitted.tree
    if tree.positive is None:
        leaves = Text("Each leaf gives its answer, and the training cases that end there.")
    else:
        leaves = Text(
            "Each leaf gives its answer, and the share of {label:q} among the training cases that end there.",
            label=tree.classes[tree.positive],
        )
    return Joined(leaves, answers_sentence(fitted))
