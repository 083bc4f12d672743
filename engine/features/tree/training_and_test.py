"""A tree that was tested on other rows has its figures there set beside those on its training rows."""

import numpy as np

from engine.base.array_types import Ints
from engine.base.number_format import Number
from engine.base.text import Text
from engine.data.sample_design import SampleDesign
from engine.evaluation.counts.ranking import rank
from engine.evaluation.counts.rows import Rows
from engine.evaluation.curves.ks import ks_step
from engine.evaluation.metrics import METRICS
from engine.evaluation.metrics.emphasis import is_put_away
from engine.features.blocks import Grid
from engine.models.tree.fitted import FittedTree
from engine.models.tree.tree import Tree


def training_and_test_grid(fitted: FittedTree) -> Grid | None:
    """Return the main figures in both sets of rows, or None unless other rows tested this very tree."""
    if fitted.tested_counts is None:
        return None
    tree = fitted.tree
    trained = np.where(tree.nodes.is_leaf[:, None], tree.nodes.counts, 0)
    training, test = (_figures(tree, counts) for counts in (trained, fitted.tested_counts))
    names = {key: METRICS[key].name for key in training if key in METRICS} | {"cases": Text("Cases")}
    if tree.positive is not None:
        names["share"] = Text("Share of {label:q}", label=tree.classes[tree.positive])
    rows = [(names[key], training[key], test[key]) for key in training if not is_put_away(key)]
    note = Text("The training figures are optimistic. Those of the test say what to expect.")
    if tree.nodes.weights is not None:
        note = Text("The counts are the sample's.")
    header = (Text("Metric"), Text("Training"), Text("Test"))
    return Grid("tree_training_and_test", Text("Training and test"), header, rows, note)


def _figures(tree: Tree, counts: Ints) -> dict[str, Number]:
    """Return the metrics by key, where `counts[node, class]` is how many cases of that true class ended at that node.

    A case gets its node's answer, and is scored by its node's probability of the positive class. KS is the greatest
    gap between the true and false positive rates. Of two classes that are reweighted, no accuracy is given.
    """

    def share(part: float, whole: float) -> Number:
        return Number(float(part / whole) if whole else None, "percent")

    cases = int(counts.sum())
    accuracy = share(counts[np.arange(len(counts)), tree.answers].sum(), cases)
    if tree.positive is None:
        return {"cases": Number(cases, "count"), "accuracy": accuracy}
    # To rank the cases, make one row of each non-empty cell, weighted by its count.
    node, truth = np.nonzero(counts)
    rows = Rows(truth, SampleDesign(len(truth), counts[node, truth]))
    ranking = rank(rows, tree.nodes.probabilities(node)[:, tree.positive], tree.positive)
    sweep = ranking.sweep
    false_alarms, caught = sweep.roc(np.array([ks_step(sweep)]))
    positives = counts[:, tree.positive]
    negatives = counts.sum(axis=1) - positives
    is_flagged = tree.answers == tree.positive
    return {
        "cases": Number(cases, "count"),
        "share": share(sweep.positives, cases),
        "auc": Number(ranking.auc, "ratio"),
        "ks": Number(float(abs(caught - false_alarms)[0]) if sweep.has_both_classes else None, "ratio"),
        "sensitivity": share(positives[is_flagged].sum(), sweep.positives),
        "specificity": share(negatives[~is_flagged].sum(), sweep.negatives),
        **({"accuracy": accuracy} if tree.nodes.weights is None else {}),
    }
