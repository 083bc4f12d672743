"""The rules as a table, and a new file's predictions with the rule behind each."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
import pyarrow as pa

from engine.data.table import name_key
from engine.formats import Number
from engine.present.blocks import Grid, Listing
from engine.present.tree.wording import RuleWriter, all_of
from engine.text import Joined, Plural, Text
from engine.tree.applying import Applied
from engine.tree.results import free_name
from engine.tree.rules import Conditions, every_node, rules
from engine.tree.tree import Tree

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


def predictions_listing(applied: Applied) -> Listing:
    tree, table = applied.tree, applied.table
    taken = set(map(name_key, table.names))
    added = (Text("Predicted class"), Text("Its share of the rule's rows"), Text("Rule"), Text("Because"))

    def batches() -> Iterator[pa.Table]:
        numbers, reasons = _reasons(applied)
        shares = tree.nodes.counts[np.arange(len(tree.nodes)), tree.answers] / tree.nodes.sizes
        for start in range(0, len(applied.rows), _BATCH):
            rows, ends = applied.rows[start : start + _BATCH], applied.reached[start : start + _BATCH]
            yield _batch(
                *(column.cells.take(rows).cast(pa.string()) for column in table.columns),
                pa.array(tree.classes).take(tree.answers[ends]),
                shares[ends],
                numbers.take(ends),
                reasons.take(ends),
            )

    header = (*table.names, *(free_name(str(name), taken) for name in added))
    return Listing("tree_predictions", Text("Predictions"), header, len(applied.rows), batches)


def predictions_preview(applied: Applied, most: int) -> Grid:
    """The first rows, with the tree's answer and its reason in front."""
    listing = predictions_listing(applied)
    columns = [c.to_pylist() for batch in islice(listing.batches(), 1) for c in batch.slice(0, most).columns]
    rows = [(row[-4], row[-1], *row[:-4]) for row in zip(*columns, strict=True)]
    header = (listing.header[-4], listing.header[-1], *listing.header[:-4])
    note = Text(
        "The first {shown} of {all} rows. The exported file has them all.", shown=most, all=listing.length
    )
    return Grid(listing.key, listing.title, header, rows, note if listing.length > most else None)


def applied_summary(applied: Applied) -> Text:
    totals = sorted(applied.totals.items(), key=lambda pair: -pair[1])
    return Plural(
        "The tree answered for {n} row of {file}: {totals}.",
        "The tree answered for {n} rows of {file}: {totals}.",
        len(applied.rows),
        file=applied.table.name,
        totals=[
            Joined(Number(count, "count"), Text("{label:q}", label=name)) for name, count in totals if count
        ],
    )


def _reasons(applied: Applied) -> tuple[pa.Array, pa.Array]:
    """By node, the rule's number and its words. A row that stops short of a leaf has no numbered rule."""
    tree, write, number = applied.tree, RuleWriter(), 0
    reached = set(np.unique(applied.reached).tolist())
    numbers: list[int | None] = [None] * len(tree.nodes)
    reasons = [""] * len(tree.nodes)
    for node, conditions in every_node(tree):
        if (asked := tree.asks(node)) is None:
            numbers[node] = (number := number + 1)
        if node in reached:
            reasons[node] = write(conditions)
            if asked is not None:
                unseen = Text(
                    "{conditions}; this value of {attribute} was never seen there in training",
                    conditions=reasons[node],
                    attribute=asked.name,
                )
                reasons[node] = str(unseen)
    return pa.array(numbers, pa.int64()), pa.array(reasons, pa.string())


def _batch(*columns: object) -> pa.Table:
    return pa.table(list(columns), names=[str(place) for place in range(len(columns))])
