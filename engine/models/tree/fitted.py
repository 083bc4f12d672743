"""A tree with its validation, as the user's costs, depth and cut-off leave it.

This is what the window and the report know of a fitted decision tree. Growing is slow, so the grown tree and those of
the folds are kept, and the cheap steps are applied to them here: weighting the classes to the prevalence of real use,
pruning for the costs of mistakes, cutting at the depth that the user chose, and deciding by a cut-off.

`kept` are earlier trees to compare with. A goal is a rule that chooses a cut-off, such as a least sensitivity. An edit
is a split chosen by hand. `methods` and `cautions` yield sentences for a paper's methods section, and `obstacles` the
reasons why no conclusion may be drawn from the validated figures.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from engine.base.array_types import Floats, Ints
from engine.base.findings import Finding
from engine.base.text import Text
from engine.evaluation.conclusions.conclusion import Conclusion, Flaw, Obstacle, conclude
from engine.evaluation.costs.cost_matrix import default_costs
from engine.models.costs import AnswerCosts
from engine.models.findings import sample_findings
from engine.models.fitted import FittedModel
from engine.models.prevalence import Prevalence
from engine.models.training_data import TrainingData, training_data_findings
from engine.models.tree.findings import method_findings, stale_edits, unseen_values
from engine.models.tree.growing import GrownTrees
from engine.models.tree.learner import TreeFolds, fewest_in_a_leaf
from engine.models.tree.nodes import Cutoff
from engine.models.tree.pruning import prune_for_cost
from engine.models.tree.tree import Tree
from engine.models.validation import FoldBatch, Validation
from engine.models.validation_result import FoldScore, ValidationResult
from engine.settings import TreeSettings

_FEWEST_TO_JUDGE = 30  # tested cases, below which no overfitting is claimed
_MOST_ROWS_GROWN_AGAIN = 5_000  # up to this many rows, growing every fold's tree again counts as quick
_CLEAR_GAP = 0.05  # training accuracy must pass the validated one by more than this to count as overfitting


@dataclass(frozen=True, eq=False, kw_only=True)
class FittedTree(FittedModel):
    """`grown` and `validation` hold for any costs and any chosen depth; `model` and `validated` follow from them."""

    settings: TreeSettings
    data: TrainingData
    model: Tree
    validated: ValidationResult[TreeFolds]
    grown: GrownTrees  # on all the rows
    validation: Validation[TreeFolds]
    costs: AnswerCosts | None  # over the validation's classes; None when every mistake costs 1
    data_findings: tuple[Finding, ...]
    validation_findings: tuple[Finding, ...]
    kept: tuple["FittedTree", ...] = ()
    has_stepped_scores: bool = True

    @classmethod
    def of(
        cls,
        settings: TreeSettings,
        data: TrainingData,
        grown: GrownTrees,
        validation: Validation[TreeFolds],
        costs: AnswerCosts | None,
        prevalence: Prevalence | None = None,
    ) -> "FittedTree":
        """Weight the tree, and each fold's alike, to the prevalence, and trim them to the costs and the depth."""
        weights = prevalence.weights(grown.nodes.counts[0]) if prevalence else None
        if weights is not None or grown.nodes.weights is not None:
            weigh = partial(_weighted, weights=weights)
            grown = weigh(grown)
            validation = validation.revised(lambda batch: batch.answers.trimmed(weigh, None))
        trim = partial(_trimmed, settings=settings, costs=costs)
        tree = Tree.of(data, trim(grown), costs)
        trimmed = validation.revised(lambda batch: batch.answers.trimmed(trim, costs))
        test = validation.batches[0].answers.encoded if settings.validated_by == "test" else None
        of_sample = sample_findings(settings, data, validation.separation)
        of_data = (*of_sample, *training_data_findings(data, test), *stale_edits(settings, tree))
        of_validation = (*method_findings(settings, validation), *unseen_values(trimmed))
        return cls(
            settings=settings,
            data=data,
            model=tree,
            validated=ValidationResult.of(trimmed, costs, prevalence),
            prevalence=prevalence,
            attributes=tuple(attribute.name for attribute in tree.attributes),
            findings=(*of_data, *of_validation),
            grown=grown,
            validation=validation,
            costs=costs,
            data_findings=of_data,
            validation_findings=of_validation,
        )

    @property
    def tree(self) -> Tree:
        return self.model

    def deciding(self, positive: int | None, cutoff: float | None, by_fold: Floats | None = None) -> "FittedTree":
        """Return it with a positive class and, if given, the least probability at which a node answers it.

        Where a goal chose that cut-off, `by_fold` has the one that it chose for each fold's tree, as repeat × fold.
        """
        tree = replace(self.tree, positive=positive)
        if positive is None or cutoff is None:
            return replace(self, model=tree)
        answers = tree.nodes.answers(self.grown.first_seen, self.costs, Cutoff(positive, cutoff))

        def decide(batch: FoldBatch[TreeFolds]) -> TreeFolds:
            least = cutoff if by_fold is None else by_fold[batch.repeat, batch.fold[0] :]
            return replace(batch.answers, cutoff=Cutoff(positive, least))

        validated = ValidationResult.of(self.validated.validation.revised(decide), self.costs, self.prevalence)
        return replace(self, model=replace(tree, answers=answers, cutoff=cutoff), validated=validated)

    @property
    def learns_cutoffs_quickly(self) -> bool:
        """Whether each fold's cut-off is quick to choose. That takes whole trees, which ID3's folds must grow again."""
        return self.validation.batches[0].answers.grow_whole is None or self.rows_used <= _MOST_ROWS_GROWN_AGAIN

    @cached_property
    def delivered(self) -> TreeFolds:
        """The final tree's answers for its own training rows, in the form of one fold."""
        final = _trimmed(self.grown, self.settings, self.costs)
        reached = final.nodes.reach(self.data.encoded, self.data.rows)
        return TreeFolds(replace(final, reached=reached), self.data.encoded, self.costs)

    @cached_property
    def training(self) -> FoldScore:
        """Its score on the cases that it was grown on."""
        wrong = int(self.tree.errors[self.tree.nodes.is_leaf].sum())
        return FoldScore(self.data.cases - wrong, self.data.cases)

    @cached_property
    def tested_counts(self) -> Ints | None:
        """The tested cases of node × class that ended at each node, or None unless other rows tested this very tree."""
        if self.method != "test" or self.is_trained_here:
            return None
        (batch,) = self.validated.validation.batches
        counts = np.zeros((len(self.tree.nodes), len(self.tested.classes)), np.int64)
        np.add.at(counts, (batch.answers.grown.reached, self.tested.truth[batch.rows]), batch.cases)
        return counts

    @cached_property
    def training_cost(self) -> float | None:
        """The mean cost of a training case, or None without the user's own costs."""
        return None if self.costs is None else self._training_loss(self.costs)

    @property
    def real_training_accuracy(self) -> float:
        """Its accuracy on the cases that it was grown on, at the prevalence of real use if there is one."""
        return 1 - self._training_loss(AnswerCosts(default_costs(len(self.tree.classes))))

    @property
    def validated_cost(self) -> float | None:
        """The mean cost of a case tested in the first repeat, or None without the user's own costs."""
        return None if self.costs is None else float(self.validated.cost[0])

    @property
    def overfitting(self) -> Conclusion[float]:
        """Whether its training accuracy is above the validated one by a gap that matters and luck does not explain."""
        gap = self.training.accuracy - self.validated.score.accuracy
        _, highest = self.validated.accuracy_interval
        is_clear = self.validated.score.tested >= _FEWEST_TO_JUDGE and self.training.accuracy > highest
        return conclude("overfits", gap, self.obstacles(), supports=is_clear and gap > _CLEAR_GAP)

    @property
    def caveat(self) -> Text | None:
        return super().caveat or (Text("Optimistic: size tuned on these rows.") if self._is_tuned else None)

    def obstacles(self) -> Iterator[Obstacle]:
        yield from super().obstacles()
        if self._is_tuned:
            yield Obstacle(Flaw.TUNED_HERE, Text("these rows chose the tree's size"))

    def methods(self) -> Iterator[Text]:
        for fitted, columns in zip((self, *self.kept), self.answer_columns, strict=True):
            yield fitted._how_grown(str(columns.predicted))
            if fitted.settings.edits:
                yield Text("Some of its splits were chosen by hand.")
        if self.tree.nodes.weights is not None:
            yield Text("Its leaves' probabilities were reweighted to the prevalence of real use.")
        if self.data.setup.subject and self.method in ("cv", "holdout"):
            yield Text("Each subject's rows stayed in one fold.")
        yield from _limits(self.settings, fewest_in_a_leaf(self.settings, self.data))

    def cautions(self) -> Iterator[Text]:
        if self.is_trained_here:
            yield Text("The tree was scored on the cases that it was grown on, so the estimates are optimistic.")
        if self._is_tuned:
            yield Text("The tree's size was selected by the same validation, so the estimates are optimistic.")
        yield from super().cautions()

    @property
    def _is_tuned(self) -> bool:
        """Whether its depth was chosen by looking at the rows that test it."""
        return self.settings.chosen_depth is not None and not self.is_trained_here

    def _training_loss(self, costs: AnswerCosts) -> float:
        """Return the mean cost of the leaves' answers over the training cases."""
        nodes = self.tree.nodes
        return float(np.sum(nodes.losses(self.tree.answers, costs)[nodes.is_leaf])) / self.data.cases

    def _how_grown(self, name: str) -> Text:
        if self.settings.learner == "id3":
            return Text(
                "The decision tree {name:q} was grown with ID3, splitting on information gain (validation: {how}).",
                name=name,
                how=self.tested_on,
            )
        return Text(
            "The decision tree {name:q} was grown with binary splits chosen by gain ratio, and pruned by "
            "description length on its training cases alone; leaf probabilities are m-estimates "
            "(validation: {how}).",
            name=name,
            how=self.tested_on,
        )


def _weighted(trees: GrownTrees, weights: Floats | None) -> GrownTrees:
    return replace(trees, nodes=replace(trees.nodes, weights=weights))


def _trimmed(trees: GrownTrees, settings: TreeSettings, costs: AnswerCosts | None) -> GrownTrees:
    """Prune trees for the costs, and cut them at the chosen depth."""
    trees = prune_for_cost(trees, costs)
    # An edit may go deeper than the chosen depth, so an edited tree was limited as it grew.
    if settings.edits or settings.chosen_depth is None:
        return trees
    return trees.collapsed(trees.nodes.depth >= settings.chosen_depth)


def _limits(settings: TreeSettings, min_leaf: int) -> Iterator[Text]:
    """Yield the sentences that state the limits under which the tree was grown."""
    if settings.depth_limit is not None:
        yield Text("Its depth was limited to {n}.", n=settings.depth_limit)
    if min_leaf > 1:
        yield Text("A leaf needed at least {n} cases.", n=min_leaf)
    if settings.depth_limit is None and min_leaf == 1:
        yield Text("No limit was set on its depth or on the size of a leaf.")
    if settings.ignored:
        yield Text("It was not offered {columns:q}.", columns=settings.ignored)
