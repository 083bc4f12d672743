"""The decision tree as a learner: the object that validation asks to fit a model to each fold and to test it.

There are two kinds of tree. ID3 gives each category a branch and is not pruned. The pruned tree (`rules.binary`) has
two-way splits. The trees of many folds are grown at once, in one set of nodes whose first are the roots.

A sample is the training rows of one tree. `grown.reached` is the node at which each tested row ended. A sweep holds the
true and false positives at every cut-off of a class's probability, and serves to choose a cut-off.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.evaluation.counts.sweep import Sweep
from engine.models.attributes import EncodedTable, encode_like, require_columns
from engine.models.costs import AnswerCosts
from engine.models.labelled_rows import LabelledRows, Sample
from engine.models.training_data import TrainingData
from engine.models.tree.growing import GrownTrees, GrowthRules
from engine.models.tree.nodes import Cutoff
from engine.models.tree.pruning import FEWEST_IN_A_LEAF, grow_and_prune
from engine.models.tree.tree import Tree, routes_of
from engine.settings import TreeSettings

_BELIEVABLE = 30  # the default minimum of cases in a leaf of a pruned tree with two classes
_MOST_LEAVES = 50  # that minimum is lowered until the table could fill this many leaves
_MOST_LEAVES_OF_A_CLASS = 5  # and until the rarer class alone could fill this many


@dataclass(frozen=True, eq=False)
class TreeFolds:
    """Some folds' trees, and where each tested row ended. Other costs, depths and cut-offs need no new growth."""

    grown: GrownTrees
    encoded: EncodedTable  # the table that the tested rows are in
    costs: AnswerCosts | None = None
    cutoff: Cutoff | None = None
    # It grows the whole trees of the same samples, where `grown` has only the paths that the tested rows take.
    grow_whole: Callable[[Sequence[Sample]], GrownTrees] | None = None

    @property
    def node_answers(self) -> Ints:
        return self.grown.nodes.answers(self.grown.first_seen, self.costs, self.cutoff)

    @property
    def predicted(self) -> Ints:
        return self.node_answers[self.grown.reached]

    def probabilities(self) -> Floats:
        return self.grown.nodes.probabilities(self.grown.reached)

    def training_sweeps(self, samples: Sequence[Sample], positive: int) -> list[Sweep]:
        trees = self.grow_whole(samples) if self.grow_whole else self.grown
        return [trees.nodes.training_sweep(root, positive) for root in range(len(samples))]

    def trimmed(self, trim: Callable[[GrownTrees], GrownTrees], costs: AnswerCosts | None) -> "TreeFolds":
        """Return the folds with every tree cut back, and answering by some costs."""
        grow = self.grow_whole
        grow_whole = None if grow is None else lambda samples: trim(grow(samples))
        return replace(self, grown=trim(self.grown), costs=costs, grow_whole=grow_whole)


@dataclass(frozen=True, eq=False)
class TreeLearner:
    """It grows and prunes without regard to costs, which `FittedTree` applies afterwards."""

    data: TrainingData
    rules: GrowthRules
    final: GrownTrees | None = None  # the tree of all the rows, if it is grown already

    def grow(self, sample: Sample, check_cancelled: Callable[[], None] = lambda: None) -> GrownTrees:
        return grow_and_prune(self.data, [sample], self.rules, check_cancelled)

    def fit(self, sample: Sample) -> Tree:
        return Tree.of(self.data, self.grow(sample), None)

    def test_folds(
        self, samples: Sequence[Sample], tested: Sequence[Ints], check_cancelled: Callable[[], None]
    ) -> TreeFolds:
        """Grow a tree for each sample, and send its tested rows down it. ID3 grows only the paths that they take."""
        grown = grow_and_prune(self.data, samples, self.rules, check_cancelled, tested)
        return TreeFolds(grown, self.data.encoded, grow_whole=None if self.rules.binary else self._grow_whole)

    def test_final(self, other: LabelledRows) -> TreeFolds:
        """Send the rows of `other`, a test file or the training rows again, down the tree of all the rows."""
        encoded = self.data.encoded
        if other is not self.data:
            require_columns(other.table, [attribute.name for attribute in encoded.attributes])
            columns = [encode_like(attribute, other.table) for attribute in encoded.attributes]
            encoded = EncodedTable(columns, len(other.table))
        final = self.final or self.grow(self.data.whole_sample)
        return TreeFolds(replace(final, reached=final.nodes.reach(encoded, other.rows)), encoded)

    def _grow_whole(self, samples: Sequence[Sample]) -> GrownTrees:
        return grow_and_prune(self.data, samples, self.rules, lambda: None)


def growth_rules(settings: TreeSettings, data: TrainingData) -> GrowthRules:
    """Return the limits on growth, and the splits that the user chose by hand (the edits).

    `max_depth` always limits growth. `chosen_depth`, picked from the error at each depth, is usually applied by cutting
    the grown tree. That would cut off deeper edits, so for an edited tree it limits growth instead.
    """
    depths = [settings.max_depth, settings.chosen_depth if settings.edits else None]
    depth = min((depth for depth in depths if depth is not None), default=None)
    routes = routes_of(settings.edits, data.encoded.attributes)
    return GrowthRules(settings.learner == "pruned", depth, fewest_in_a_leaf(settings, data), routes)


def fewest_in_a_leaf(settings: TreeSettings, data: TrainingData) -> int:
    """Return the limit on a leaf's size: the user's or else, for a pruned tree, one at which a rate can be believed.

    With two classes that is 30 cases, or less where the table is small or a class rare. With more, a class may well
    live in a few small leaves.
    """
    if settings.learner != "pruned" or settings.min_leaf > 1:
        return settings.min_leaf
    if len(data.classes) > 2:
        return FEWEST_IN_A_LEAF
    rarer = int(np.bincount(data.truth[data.rows], data.counts).min())
    return max(FEWEST_IN_A_LEAF, min(_BELIEVABLE, data.cases // _MOST_LEAVES, rarer // _MOST_LEAVES_OF_A_CLASS))
