"""A new file's predictions are listed with the rule behind each."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from engine.base.number_format import Number, Style
from engine.base.text import Joined, Plural, Text
from engine.data.table import name_key
from engine.features.blocks import Grid, Listing
from engine.features.tree.listings import BATCH, batch_of, first_of
from engine.features.tree.wording import RuleWriter
from engine.models.tree.rules import every_node
from engine.models.tree.tree import Tree, TreePredictions
from engine.models.validated_table import MOST_SCORED_CLASSES, free_name


def predictions_listing(predictions: TreePredictions) -> Listing:
    """List every row with the tree's answer, rule and probabilities before the file's own columns."""
    tree = predictions.tree
    table = predictions.table
    taken = set(map(name_key, table.names))
    scored = _scored_classes(tree)
    added = (
        *(Text("Predicted class"), Text("Share in training"), Text("Rule"), Text("Because")),
        *(Text("Probability of {label}", label=tree.classes[code]) for code in scored),
    )

    def batches() -> Iterator[pa.Table]:
        numbers, reasons = _reasons(predictions)
        shares = tree.nodes.counts[np.arange(len(tree.nodes)), tree.answers] / tree.nodes.sizes
        for start in range(0, len(predictions.rows), BATCH):
            rows = predictions.rows[start : start + BATCH]
            ends = predictions.reached[start : start + BATCH]
            yield batch_of(
                pa.array(tree.classes).take(tree.answers[ends]),
                shares[ends],
                numbers.take(ends),
                reasons.take(ends),
                *np.ascontiguousarray(tree.nodes.probabilities(ends).T[scored] if scored else []),
                *(column.cells.take(rows).cast(pa.string()) for column in table.columns),
            )

    header = (*(free_name(str(name), taken) for name in added), *table.names)
    return Listing("tree_predictions", Text("Predictions"), header, len(predictions.rows), batches, table)


def predictions_preview(predictions: TreePredictions, most: int) -> Grid:
    """Return the first rows of the predictions, for the window."""
    listing = predictions_listing(predictions.take(slice(most)))
    scored = len(_scored_classes(predictions.tree))
    # The probabilities come before the reason, which is long, and take the place of the share.
    order = [0, *(range(4, 4 + scored) if scored else [1]), 2, 3, *range(4 + scored, len(listing.header))]
    styles: dict[int, Style] = dict.fromkeys((1, *range(4, 4 + scored)), "percent") | {2: "plain"}  # type: ignore[assignment]
    rows = [
        [Number(cells[place], styles[place]) if place in styles else cells[place] for place in order]
        for batch in listing.batches()
        for cells in zip(*(column.to_pylist() for column in batch.columns), strict=True)
    ]
    header = [listing.header[place] for place in order]
    return Grid(listing.key, listing.title, header, rows, first_of(most, len(predictions.rows)))


def _scored_classes(tree: Tree) -> list[int]:
    """Return the classes that get a column of probabilities, with the positive one first."""
    classes = range(len(tree.classes) if len(tree.classes) <= MOST_SCORED_CLASSES else 0)
    return sorted(classes, key=lambda code: code != tree.positive)


def predictions_summary(predictions: TreePredictions) -> Text:
    """Say how many rows got each answer."""
    totals = sorted(predictions.totals.items(), key=lambda pair: -pair[1])
    summary = Plural(
        "The tree answered for {n} row of {file}: {totals}.",
        "The tree answered for {n} rows of {file}: {totals}.",
        len(predictions.rows),
        file=predictions.table.name,
        totals=[Text("{n} {label:q}", n=count, label=name) for name, count in totals if count],
    )
    tree = predictions.tree
    if tree.cutoff is None or tree.positive is None:
        return summary
    by_cutoff = Text(
        "It answers {label:q} from a probability of {cutoff:ratio}, the cut-off.",
        label=tree.classes[tree.positive],
        cutoff=tree.cutoff,
    )
    return Joined(summary, by_cutoff)


def _reasons(predictions: TreePredictions) -> tuple[pa.Array, pa.Array]:
    """Return each node's rule number and words. A row that stops short of a leaf has no numbered rule."""
    tree = predictions.tree
    write = RuleWriter()
    number = 0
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
