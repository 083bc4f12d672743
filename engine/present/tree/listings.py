"""The rules as a table, and a new file's predictions with the rule behind each."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
import pyarrow as pa

from engine.data.table import name_key
from engine.number_format import Number
from engine.present.blocks import Grid, Listing
from engine.present.tree.wording import RuleWriter, all_of
from engine.text import Plural, Text
from engine.tree.prediction import TreePredictions
from engine.tree.rules import Conditions, every_node, rules
from engine.tree.split_explanation import SplitExplanation
from engine.tree.tree import Tree
from engine.tree.validation_result import free_name

_BATCH = 20_000
_RULES_HEADER = (Text("Rule"), Text("If"), Text("Then"), Text("Rows"), Text("Errors"))


def first_rules(tree: Tree, most: int) -> list[tuple[int, int, Conditions]]:
    """(Number, leaf, conditions) of every rule or, of too many, those that cover most rows."""
    leaves = np.flatnonzero(tree.nodes.is_leaf)
    largest = set(leaves[np.argsort(-tree.nodes.sizes[leaves], kind="stable")[:most]].tolist())
    return [(number, *rule) for number, rule in enumerate(rules(tree), 1) if rule[0] in largest]


def rules_grid(tree: Tree, chosen: list[tuple[int, int, Conditions]]) -> Grid:
    rows = [
        (
            Number(number, "plain"),
            all_of(conditions),
            tree.answer(leaf),
            Number(int(tree.nodes.sizes[leaf]), "count"),
            Number(int(tree.errors[leaf]), "count"),
        )
        for number, leaf, conditions in chosen
    ]
    hints = (
        None,
        None,
        Text("The class that the rule answers."),
        Text("The rule's support: how many training rows meet its conditions."),
        Text("How many of those rows have another class."),
    )
    if len(rows) == tree.leaves:
        return Grid("tree_rules", Text("Rules"), _RULES_HEADER, rows, hints=hints)
    note = Text(
        "These are the {shown} rules that cover most rows. The rules' CSV file has all {all}.",
        shown=len(rows),
        all=tree.leaves,
    )
    return Grid("tree_largest_rules", Text("The largest rules"), _RULES_HEADER, rows, note, hints)


def rules_listing(tree: Tree) -> Listing:
    def batches() -> Iterator[pa.Table]:
        write, waiting, done = RuleWriter(), rules(tree), 0
        while batch := list(islice(waiting, _BATCH)):
            leaves = np.array([leaf for leaf, _ in batch])
            yield _batch(
                np.arange(done + 1, done + len(batch) + 1),
                pa.array([write(conditions) for _, conditions in batch]),
                pa.array(tree.classes).take(tree.answers[leaves]),
                tree.nodes.sizes[leaves],
                tree.errors[leaves],
            )
            done += len(batch)

    return Listing("tree_rules", Text("Rules"), _RULES_HEADER, tree.leaves, batches)


def predictions_listing(predictions: TreePredictions) -> Listing:
    tree, table = predictions.tree, predictions.table
    taken = set(map(name_key, table.names))
    added = (Text("Predicted class"), Text("Share in training"), Text("Rule"), Text("Because"))

    def batches() -> Iterator[pa.Table]:
        numbers, reasons = _reasons(predictions)
        shares = tree.nodes.counts[np.arange(len(tree.nodes)), tree.answers] / tree.nodes.sizes
        for start in range(0, len(predictions.rows), _BATCH):
            rows, ends = predictions.rows[start : start + _BATCH], predictions.reached[start : start + _BATCH]
            yield _batch(
                pa.array(tree.classes).take(tree.answers[ends]),
                shares[ends],
                numbers.take(ends),
                reasons.take(ends),
                *(column.cells.take(rows).cast(pa.string()) for column in table.columns),
            )

    header = (*(free_name(str(name), taken) for name in added), *table.names)
    return Listing("tree_predictions", Text("Predictions"), header, len(predictions.rows), batches, table)


def predictions_preview(predictions: TreePredictions, most: int) -> Grid:
    listing = predictions_listing(
        replace(predictions, rows=predictions.rows[:most], reached=predictions.reached[:most])
    )
    rows = [
        (answer, Number(share, "percent"), Number(rule, "plain"), *cells)
        for batch in listing.batches()
        for answer, share, rule, *cells in zip(*(c.to_pylist() for c in batch.columns), strict=True)
    ]
    return Grid(listing.key, listing.title, listing.header, rows, _first_of(most, len(predictions.rows)))


def node_rows(explanation: SplitExplanation, most: int) -> Grid:
    table = explanation.fitted.data.table.take(explanation.rows[:most])
    columns = [column.cells.to_pylist() for column in table.columns]
    rows = [(Number(int(line), "plain"), *cells) for line, *cells in zip(table.lines, *columns, strict=True)]
    title = Text("The rows at this node")
    return Grid("tree_rows", title, (Text("Line"), *table.names), rows, _first_of(most, len(explanation.rows)))


def predictions_summary(predictions: TreePredictions) -> Text:
    totals = sorted(predictions.totals.items(), key=lambda pair: -pair[1])
    return Plural(
        "The tree answered for {n} row of {file}: {totals}.",
        "The tree answered for {n} rows of {file}: {totals}.",
        len(predictions.rows),
        file=predictions.table.name,
        totals=[Text("{n} {label:q}", n=count, label=name) for name, count in totals if count],
    )


def _first_of(shown: int, rows: int) -> Text | None:
    return Text("The first {shown} of {all} rows", shown=shown, all=rows) if rows > shown else None


def _reasons(predictions: TreePredictions) -> tuple[pa.Array, pa.Array]:
    """By node, the rule's number and its words. A row that stops short of a leaf has no numbered rule."""
    tree, write, number = predictions.tree, RuleWriter(), 0
    reached = set(np.unique(predictions.reached).tolist())
    numbers: list[int | None] = [None] * len(tree.nodes)
    reasons = [""] * len(tree.nodes)
    for node, conditions in every_node(tree):
        if (asked := tree.split_attribute(node)) is None:
            numbers[node] = (number := number + 1)
        if node in reached:
            reasons[node] = write(conditions)
            if asked is not None:
                # The cause comes first, where a narrow column still shows it.
                unseen = Text("new value of {attribute}", attribute=asked.name)
                if node:
                    unseen = Text("new value of {attribute}, where {rule}", attribute=asked.name, rule=reasons[node])
                reasons[node] = str(unseen)
    return pa.array(numbers, pa.int64()), pa.array(reasons, pa.string())


def _batch(*columns: object) -> pa.Table:
    return pa.table(list(columns), names=[str(place) for place in range(len(columns))])
