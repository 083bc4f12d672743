"""Occam's razor: how the error changes as the tree is cut shorter, and how short it can be.

This gives the chart from which the user picks a decision tree's depth, by the one-standard-error rule. No tree is grown
again: a row's answer at a depth is that of its ancestor there. The training error is on the rows that grew the tree,
and the validated one on the rows that each fold held out.
"""

from dataclasses import dataclass, replace

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.evaluation.costs.cost_matrix import default_costs
from engine.models.costs import AnswerCosts
from engine.models.tree.fitted import FittedTree
from engine.models.tree.pruning import prune_for_cost
from engine.models.validation_result import case_weights


@dataclass(frozen=True, eq=False)
class ErrorBySize:
    """The tree cut at each depth, from 0. An error is a share of the cases, or a mean cost if `in_costs`."""

    leaves: Ints
    training: Floats
    validated: Floats
    standard_error: Floats
    in_costs: bool

    @property
    def best(self) -> int:
        """The depth with the least validated error; of equals, the smallest."""
        return self._first_within(0)

    @property
    def limit(self) -> float:
        """The least validated error plus its standard error, which `simplest` must not pass."""
        return float(self.validated[self.best] + self.standard_error[self.best])

    @property
    def simplest(self) -> int:
        """The smallest depth within one standard error of the best."""
        return self._first_within(float(self.standard_error[self.best]))

    @property
    def deepest(self) -> int:
        return len(self.leaves) - 1

    def _first_within(self, margin: float) -> int:
        """Return the smallest depth whose validated error is within a margin of the least, allowing for rounding."""
        least = self.validated.min()
        return int(np.argmax(self.validated <= least + margin + 1e-12 * abs(least)))


def error_by_size(fitted: FittedTree) -> ErrorBySize | None:
    """Return the error at each depth, or None for a tree that was edited by hand or tested on its training rows."""
    if fitted.is_trained_here or fitted.settings.edits:
        return None
    nodes = prune_for_cost(fitted.grown, fitted.costs).nodes
    costs = fitted.costs or AnswerCosts(default_costs(len(fitted.tested.classes)))
    loss = nodes.losses(nodes.answers(fitted.grown.first_seen, fitted.costs), costs)

    def over_leaves(values: Floats) -> Floats:
        """Sum a value over the leaves of the tree cut at each depth: the nodes there, and true leaves above."""
        true_leaves = np.bincount(nodes.depth, values * nodes.is_leaf)
        return np.asarray(np.bincount(nodes.depth, values) + np.cumsum(true_leaves) - true_leaves, float)

    leaves = over_leaves(np.ones(len(nodes))).astype(np.int64)
    mean, mean_square = _validated(fitted, costs, len(leaves))
    # Repeats test the same rows again, so they do not shrink the standard error.
    standard_error = np.sqrt(np.maximum(mean_square - mean**2, 0) / fitted.validated.score.tested)
    return ErrorBySize(leaves, over_leaves(loss) / fitted.data.cases, mean, standard_error, fitted.costs is not None)


def _validated(fitted: FittedTree, costs: AnswerCosts, depths: int) -> Floats:
    """Return, by depth, the mean loss of a tested case and the mean of its square. The last depth is uncut.

    Each tested row starts at the node where it ended, and moves up to its ancestor as the depth falls. Its loss is the
    cost of that node's answer, weighted to the prevalence of real use if one was given.
    """
    sums = np.zeros((2, depths))
    for batch in fitted.validation.batches:
        folds = replace(batch.answers, grown=prune_for_cost(batch.answers.grown, fitted.costs), costs=fitted.costs)
        answers = folds.node_answers
        end_nodes = folds.grown.reached
        cases = batch.cases
        weights = case_weights(fitted.validation, batch, fitted.validated.weights)
        for depth in reversed(range(depths)):
            loss = weights * fitted.validation.losses(batch, answers[end_nodes], costs)
            sums[:, depth] += (cases * loss).sum(), (cases * loss * loss).sum()
            end_nodes = folds.grown.nodes.ancestors_at(end_nodes, max(depth - 1, 0))
    return sums / int(fitted.validated.tested.sum())
