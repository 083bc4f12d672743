"""A tree's rules, its attributes' importance and a node's rows are given as tables.

A rule is the path to one leaf: “If outlook = sunny and humidity ≤ 75, then yes”. A `Grid` is a small table to read, and
a `Listing` is a table of any length that is written to a file in batches. `tested[node, class]` counts the test cases
of each true class that ended at each node, and is None unless other rows tested this very tree.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from engine.base.array_types import Floats, Ints
from engine.base.number_format import Number, Style
from engine.base.text import Text
from engine.features.blocks import Cell, Grid, Listing
from engine.features.profit import earns_money
from engine.features.tree.wording import RuleWriter, all_of, size_title
from engine.models.costs import AnswerCosts
from engine.models.tree.rules import Conditions, rules
from engine.models.tree.split_explanation import SplitExplanation
from engine.models.tree.tree import Tree

BATCH = 20_000
_MOST_BY_HAND = 200  # rows, which is more than anyone would count
IMPORTANCE_HINT = Text(
    "An attribute's importance is its questions' share of all the entropy that the tree removes from the training "
    "rows. One that says the same as another may get none, and none of this shows a cause."
)


class _Figures(NamedTuple):
    """This is one column of numbers beside the rules."""

    title: Text
    hint: Text
    style: Style
    values: Ints | Floats


def first_rules(tree: Tree, most: int) -> list[tuple[int, int, Conditions]]:
    """Return the number, leaf and conditions of every rule or, of too many, of those that cover most rows."""
    leaves = np.flatnonzero(tree.nodes.is_leaf)
    largest = set(leaves[np.argsort(-tree.nodes.sizes[leaves], kind="stable")[:most]].tolist())
    return [(number, *rule) for number, rule in enumerate(rules(tree), 1) if rule[0] in largest]


def rules_grid(
    tree: Tree, costs: AnswerCosts | None, chosen: list[tuple[int, int, Conditions]], tested: Ints | None = None
) -> Grid:
    """Return the chosen rules as a table to read. `tested` has the tested cases of node × class."""
    figures = _figures(tree, costs, np.array([leaf for _, leaf, _ in chosen]), tested)
    rows: list[tuple[Cell, ...]] = [
        (
            Number(number, "plain"),
            all_of(conditions),
            tree.answer(leaf),
            *(Number(column.values[at].item(), column.style) for column in figures),
        )
        for at, (number, leaf, conditions) in enumerate(chosen)
    ]
    header = _rules_header(figures)
    hints = (None, None, Text("The class that the rule answers."), *(column.hint for column in figures))
    if len(rows) == tree.leaves:
        return Grid("tree_rules", Text("Rules"), header, rows, hints=hints)
    note = Text(
        "These are the {shown} rules that cover most rows. The rules' CSV file has all {all}.",
        shown=len(rows),
        all=tree.leaves,
    )
    return Grid("tree_largest_rules", Text("The largest rules"), header, rows, note, hints)


def rules_listing(tree: Tree, costs: AnswerCosts | None, tested: Ints | None = None) -> Listing:
    """List every rule, for a file."""

    def batches() -> Iterator[pa.Table]:
        write = RuleWriter()
        waiting = rules(tree)
        done = 0
        while batch := list(islice(waiting, BATCH)):
            leaves = np.array([leaf for leaf, _ in batch])
            yield batch_of(
                np.arange(done + 1, done + len(batch) + 1),
                pa.array([write(conditions) for _, conditions in batch]),
                pa.array(tree.classes).take(tree.answers[leaves]),
                *(column.values for column in _figures(tree, costs, leaves, tested)),
            )
            done += len(batch)

    header = _rules_header(_figures(tree, costs, np.zeros(1, np.int64), tested))
    return Listing("tree_rules", Text("Rules"), header, tree.leaves, batches, counts_only=True)


def importance_grid(tree: Tree) -> Grid:
    """Return each attribute's share of the entropy that the tree removes."""
    rows = [(name, Number(share, "percent")) for name, share in tree.importances.items()]
    title = Text("What matters most")
    header = (Text("Attribute"), Text("Importance"))
    return Grid("tree_importance", title, header, rows, hints=(None, IMPORTANCE_HINT))


def _rules_header(figures: list[_Figures]) -> tuple[Text, ...]:
    return (Text("Rule"), Text("If"), Text("Then"), *(column.title for column in figures))


def _figures(tree: Tree, costs: AnswerCosts | None, leaves: Ints, tested: Ints | None) -> list[_Figures]:
    """Return the columns for some leaves: size and errors, then any share of positives, test results and costs."""
    support = Text("The rule's support: how many training rows meet its conditions.")
    figures = [
        _Figures(size_title(tree), support, "count", tree.nodes.sizes[leaves]),
        _Figures(Text("Errors"), Text("How many of those rows have another class."), "count", tree.errors[leaves]),
    ]
    if tree.positive is not None:
        title = Text("Share of {label:q}", label=tree.classes[tree.positive])
        hint = Text("The share of those rows that have the positive class.")
        figures.append(_Figures(title, hint, "percent", tree.shares(leaves)))
    if tested is not None:
        figures += _in_the_test(tree, leaves, tested[leaves])
    if costs is not None:
        figures += _money(tree, costs, leaves)
    return figures


def _money(tree: Tree, costs: AnswerCosts, leaves: Ints) -> list[_Figures]:
    """Return what each rule's answer costs or earns on its training rows, and what the best other answer would."""
    own, _, other = tree.cost_against_next_best(leaves, costs)
    if earns_money(costs.fixed, costs.shares):
        of_own = Text("What the rule's answer is expected to earn on those rows.")
        of_other = Text("The expected profit of the best other answer.")
        return [  # subtracting from 0 gives no negative zero
            _Figures(Text("Expected profit"), of_own, "rough", 0 - own),
            _Figures(Text("Profit otherwise"), of_other, "rough", 0 - other),
        ]
    of_own = Text(
        "What the rule's answer is expected to cost on those rows. Many cheap errors can beat a few dear ones."
    )
    of_other = Text("The expected cost of the cheapest other answer.")
    return [
        _Figures(Text("Expected cost"), of_own, "rough", own),
        _Figures(Text("Cost otherwise"), of_other, "rough", other),
    ]


def _in_the_test(tree: Tree, leaves: Ints, counts: Ints) -> list[_Figures]:
    """Return how many tested cases meet each rule, and their share of positives or, with no such class, the errors."""
    sizes = counts.sum(axis=1)
    met = _Figures(Text("In the test"), Text("How many tested cases meet the rule's conditions."), "count", sizes)
    if tree.positive is None:
        errors = sizes - counts[np.arange(len(leaves)), tree.answers[leaves]]
        hint = Text("How many of those rows have another class.")
        return [met, _Figures(Text("Errors in the test"), hint, "count", errors)]
    title = Text("Share of {label:q} in the test", label=tree.classes[tree.positive])
    hint = Text("The same share among the tested cases. In a rule that holds, the two are close.")
    return [met, _Figures(title, hint, "percent", counts[:, tree.positive] / np.where(sizes, sizes, np.nan))]


def node_rows(explanation: SplitExplanation, most: int) -> Grid:
    """Return the first of the training rows that reach a node."""
    table = explanation.fitted.data.table.take(explanation.rows[:most])
    columns = [column.cells.to_pylist() for column in table.columns]
    rows = [(Number(int(line), "plain"), *cells) for line, *cells in zip(table.lines, *columns, strict=True)]
    title = Text("The rows at this node")
    return Grid("tree_rows", title, (Text("Line"), *table.names), rows, first_of(most, len(explanation.rows)))


def rows_to_work_from(explanation: SplitExplanation) -> Grid:
    """Return a node's rows with only what its gains need: the attributes that divide it, the target and any count."""
    data = explanation.fitted.data
    attributes = [candidate.attribute.name for candidate in explanation.candidates if candidate.divides]
    names = [*attributes, explanation.fitted.tree.target, *filter(None, [data.setup.count])]
    table = data.table.take(explanation.rows[:_MOST_BY_HAND])
    rows = list(zip(*(table.column(name).cells.to_pylist() for name in names), strict=True))
    return Grid("tree_rows", Text("The rows at this node"), names, rows, first_of(_MOST_BY_HAND, len(explanation.rows)))


def first_of(shown: int, rows: int) -> Text | None:
    """Say that only the first rows are shown, or return None if all are."""
    return Text("The first {shown} of {all} rows", shown=shown, all=rows) if rows > shown else None


def batch_of(*columns: object) -> pa.Table:
    """Put columns together as one batch of a listing."""
    return pa.table(list(columns), names=[str(place) for place in range(len(columns))])
