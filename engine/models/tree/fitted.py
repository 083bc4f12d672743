"""A tree with its validation, as the user's costs, depth and cut-off leave it."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.data.table import Table
from engine.findings import Finding
from engine.models.tree.costs import TreeCosts
from engine.models.tree.findings import caveat, describe, method_findings, stale_edits, unseen_values
from engine.models.tree.growing import GrownTrees
from engine.models.tree.nodes import Cutoff
from engine.models.tree.pruning import prune_for_cost
from engine.models.tree.training_data import TrainingData, training_data_findings
from engine.models.tree.tree import Tree
from engine.models.tree.validated_table import as_table
from engine.models.tree.validation import Validation
from engine.models.tree.validation_result import FoldScore, ValidationResult
from engine.settings import ModelColumns, TreeSettings
from engine.settings.tree import ValidationMethod
from engine.text import Text

_FEWEST_TO_JUDGE, _CLEAR_GAP = 30, 0.05


@dataclass(frozen=True, eq=False)
class FittedTree:
    settings: TreeSettings
    data: TrainingData
    grown: GrownTrees  # on all the rows. This and the validation hold for any costs and any chosen depth.
    validation: Validation
    costs: TreeCosts | None  # over the validation's classes; None when every mistake costs 1
    tree: Tree
    validated: ValidationResult
    data_findings: tuple[Finding, ...]
    validation_findings: tuple[Finding, ...]
    kept: tuple["FittedTree", ...] = ()  # to compare with, on the same folds

    @classmethod
    def of(
        cls,
        settings: TreeSettings,
        data: TrainingData,
        grown: GrownTrees,
        validation: Validation,
        costs: TreeCosts | None,
    ) -> "FittedTree":
        def trim(trees: GrownTrees) -> GrownTrees:
            trees = prune_for_cost(trees, costs)
            # An edit may go deeper than the chosen depth, so an edited tree was limited as it grew.
            if settings.edits or settings.chosen_depth is None:
                return trees
            return trees.collapsed(trees.nodes.depth >= settings.chosen_depth)

        nodes, trimmed, method = trim(grown).nodes, validation.trimmed(trim), settings.validated_by
        answers = nodes.answers(grown.first_seen, costs)
        tree = Tree(
            data.target_name, data.classes, data.encoded.attributes, nodes, answers, counted=data.counts is not None
        )
        test = validation.encoded if method == "test" else None
        of_data = (*training_data_findings(data, test), *stale_edits(settings, tree))
        of_method = (*method_findings(settings, validation), *unseen_values(trimmed, from_file=method == "test"))
        return cls(
            settings, data, grown, validation, costs, tree, ValidationResult.of(trimmed, costs), of_data, of_method
        )

    def deciding(self, positive: int | None, cutoff: float | None) -> "FittedTree":
        """With a class to look for and, if there is one, the least probability of it at which a node answers it."""
        tree = replace(self.tree, positive=positive)
        if positive is None or cutoff is None:
            return replace(self, tree=tree)
        rule = Cutoff(positive, cutoff)
        tree = replace(tree, answers=tree.nodes.answers(self.grown.first_seen, self.costs, rule), cutoff=cutoff)
        return replace(self, tree=tree, validated=ValidationResult.of(self.validated.validation, self.costs, rule))

    @property
    def findings(self) -> tuple[Finding, ...]:
        return (*self.data_findings, *self.validation_findings)

    @property
    def method(self) -> ValidationMethod:
        return self.settings.validated_by

    @property
    def table(self) -> Table:
        """The tested rows, with the answers of this tree and of those kept."""
        return self._written[0]

    @property
    def models(self) -> tuple[ModelColumns, ...]:
        return self._written[1]

    @property
    def model(self) -> ModelColumns:
        return self.models[0]

    @property
    def truth(self) -> str:
        return self.validation.table.column(self.data.target_name).name

    @property
    def description(self) -> Text:
        return describe(self.settings, self.validation)

    @property
    def caveat(self) -> Text | None:
        return caveat(self.settings)

    @property
    def repeated(self) -> tuple[int, float, float] | None:
        """The repeats, with the mean and the standard deviation of their accuracies."""
        spread = self.validated.over_repeats
        return (self.settings.repeats, spread.mean, spread.deviation) if spread else None

    @property
    def rows_used(self) -> int:
        return len(self.data.rows)

    @property
    def rows_skipped(self) -> int:
        return len(self.data.left_out)

    @cached_property
    def training(self) -> FoldScore:
        wrong = int(self.tree.errors[self.tree.nodes.is_leaf].sum())
        return FoldScore(self.data.cases - wrong, self.data.cases)

    @cached_property
    def training_cost(self) -> float | None:
        """Per case; None without the user's own costs."""
        if self.costs is None:
            return None
        nodes = self.tree.nodes
        return float(np.sum(nodes.losses(self.tree.answers, self.costs)[nodes.is_leaf])) / self.data.cases

    @property
    def validated_cost(self) -> float | None:
        """Likewise, over the first repeat's tested cases."""
        return None if self.costs is None else float(self.validated.cost[0])

    @property
    def overfits(self) -> bool:
        """Its training accuracy is above the validated one by a gap that matters, and that luck does not explain."""
        score = self.validated.score
        standard_error = math.sqrt(score.accuracy * (1 - score.accuracy) / score.tested)
        gap = self.training.accuracy - score.accuracy
        return score.tested >= _FEWEST_TO_JUDGE and gap > max(_CLEAR_GAP, 2 * standard_error)

    @cached_property
    def _written(self) -> tuple[Table, tuple[ModelColumns, ...]]:
        return as_table(self.data.spellings, [(own.settings, own.validated) for own in (self, *self.kept)])
