"""From a labelled table to a tree and its validation."""

import math
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from engine.array_types import Floats
from engine.data.table import Table
from engine.evaluation.costs.cost_matrix import cost_matrix
from engine.findings import Finding
from engine.problems import Question
from engine.progress import Checkpoint, unwatched
from engine.settings import Costs, LabelRules, ModelColumns, TreeSettings
from engine.settings.tree import ValidationMethod
from engine.text import Text
from engine.tree.findings import caveat, describe, method_findings, stale_edits, unseen_values
from engine.tree.growing import GrownTrees, GrowthLimits, grow
from engine.tree.training_data import TrainingData, read_training_data, training_data_findings
from engine.tree.tree import Tree, routes_of
from engine.tree.validation import Validation, leave_one_out_seconds, on_folds, on_test_file, on_training_rows
from engine.tree.validation_result import FoldScore, ValidationResult, as_table

_FEWEST_TO_JUDGE, _CLEAR_GAP = 30, 0.05


@dataclass(frozen=True, eq=False)
class FittedTree:
    settings: TreeSettings
    data: TrainingData
    grown: GrownTrees  # on all the rows, before it is cut to the chosen depth
    tree: Tree
    validation: Validation
    costs: Floats | None  # over the validation's classes; None when every mistake costs 1
    validated: ValidationResult
    table: Table  # the tested rows, with the tree's answers
    model: ModelColumns
    data_findings: tuple[Finding, ...]
    validation_findings: tuple[Finding, ...]

    @property
    def findings(self) -> tuple[Finding, ...]:
        return (*self.data_findings, *self.validation_findings)

    @property
    def method(self) -> ValidationMethod:
        return method_of(self.settings)

    @property
    def truth(self) -> str:
        return self.table.column(self.data.target_name).name

    @property
    def description(self) -> Text:
        return describe(self.settings, self.method, self.table.name)

    @property
    def caveat(self) -> Text | None:
        return caveat(self.settings, self.method)

    @property
    def rows_used(self) -> int:
        return len(self.data.rows)

    @property
    def rows_skipped(self) -> int:
        return len(self.data.left_out)

    @property
    def leaf_costs(self) -> Floats | None:
        return _among(self.costs, self.data)

    @cached_property
    def training(self) -> FoldScore:
        wrong = int(self.tree.errors[self.tree.nodes.is_leaf].sum())
        return FoldScore(self.data.cases - wrong, self.data.cases)

    @cached_property
    def training_cost(self) -> float | None:
        """Per case; None without the user's own costs."""
        if (costs := self.leaf_costs) is None:
            return None
        leaves = self.tree.nodes.is_leaf
        return float((self.tree.nodes.counts[leaves] * costs.T[self.tree.answers[leaves]]).sum()) / self.data.cases

    @cached_property
    def validated_cost(self) -> float | None:
        """Likewise, over the first repeat's tested cases."""
        if self.costs is None:
            return None
        tested = self.validated.predicted >= 0
        return float(self.costs[self.validation.truth[tested], self.validated.predicted[tested]].mean())

    @property
    def overfits(self) -> bool:
        """Its training accuracy is above the validated one by a gap that matters, and that luck does not explain."""
        score = self.validated.score
        standard_error = math.sqrt(score.accuracy * (1 - score.accuracy) / score.tested)
        gap = self.training.accuracy - score.accuracy
        return score.tested >= _FEWEST_TO_JUDGE and gap > max(_CLEAR_GAP, 2 * standard_error)


def method_of(settings: TreeSettings) -> ValidationMethod:
    """Whoever edits a tree has seen all its rows, so none of them can be held out."""
    return "training" if settings.edits and settings.method != "test" else settings.method


def learn_tree(
    table: Table,
    settings: TreeSettings,
    rules: LabelRules,
    costs: Costs,
    test: Table | None,
    previous: FittedTree | None = None,
    checkpoint: Checkpoint = unwatched,
) -> FittedTree:
    """Whatever `previous` has that still holds is used again; if all of it does, it is returned."""
    method = method_of(settings)
    if method == "test" and test is None:
        raise Question(Text("Choose the test file, or another way to validate the tree."), "tree")
    if previous is not None and not _same_data(previous, table, settings, rules):
        previous = None
    data = previous.data if previous else read_training_data(table, settings, rules, checkpoint)
    limits = limits_of(settings, data)
    if previous is not None and limits_of(previous.settings, data) != limits:
        previous = None
    check_cancelled = partial(checkpoint, Text("Growing the tree"), None)
    grown = previous.grown if previous else grow(data, [data.rows], limits, check_cancelled)

    if previous is not None and _same_validation(previous, settings, test):
        validation = previous.validation
    elif method == "test" and test is not None:
        validation = on_test_file(data, grown, test)
    elif method == "training":
        validation = on_training_rows(data, grown)
    else:
        validation = on_folds(data, settings, limits, checkpoint)

    matrix = cost_matrix(costs, validation.classes, rules) if costs.cells else None
    if matrix is not None and np.array_equal(matrix, 1 - np.eye(len(matrix))):
        matrix = None
    if previous and (previous.validation, previous.settings) == (validation, settings):
        both = matrix is not None and previous.costs is not None
        if matrix is previous.costs or (both and np.array_equal(np.array(matrix), np.array(previous.costs))):
            return previous
    checkpoint(Text("Scoring the tree"))
    return _finish(settings, data, grown, validation, matrix)


def leave_one_out_time(
    table: Table, settings: TreeSettings, rules: LabelRules, checkpoint: Checkpoint
) -> tuple[int, float]:
    """How many trees leave-one-out would grow, and in about how many seconds."""
    data = read_training_data(table, settings, rules, checkpoint)
    return len(data.rows), leave_one_out_seconds(data, limits_of(settings, data), checkpoint)


def limits_of(settings: TreeSettings, data: TrainingData) -> GrowthLimits:
    depths = [settings.max_depth, settings.chosen_depth if settings.edits else None]
    depth = min((depth for depth in depths if depth is not None), default=None)
    return GrowthLimits(depth, settings.min_leaf, routes_of(settings.edits, data.encoded.attributes))


def _finish(
    settings: TreeSettings,
    data: TrainingData,
    grown: GrownTrees,
    validation: Validation,
    costs: Floats | None,
) -> FittedTree:
    # An edit may go deeper than the chosen depth, so an edited tree was limited as it grew.
    depth = None if settings.edits else settings.chosen_depth
    method, leaf_costs = method_of(settings), _among(costs, data)
    nodes = grown.nodes if depth is None else grown.nodes.cut(depth)
    answers = nodes.answers(grown.first_seen, leaf_costs)
    tree = Tree(data.target_name, data.classes, data.encoded.attributes, nodes, answers)
    validated = ValidationResult.of(validation, leaf_costs, depth)
    table, model = as_table(data, validation, validated, depth, scored=method != "loo", whole=method != "holdout")
    test = validation.encoded if method == "test" else None
    data_findings = (*training_data_findings(data, test), *stale_edits(settings, tree))
    validation_findings = (
        *method_findings(settings, method, validation),
        *unseen_values(validation, depth, from_file=method == "test"),
    )
    return FittedTree(
        settings, data, grown, tree, validation, costs, validated, table, model, data_findings, validation_findings
    )


def _among(costs: Floats | None, data: TrainingData) -> Floats | None:
    """The costs among the classes that the tree knows."""
    return None if costs is None else costs[: len(data.classes), : len(data.classes)]


def _same_data(previous: FittedTree, table: Table, settings: TreeSettings, rules: LabelRules) -> bool:
    same = _agree(
        previous.settings,
        settings,
        "target",
        "ignored",
        "included",
        "as_categories",
        "attribute_rules",
        "inherited_rules",
    )
    return same and previous.data.table is table and previous.data.target.rules == rules


def _same_validation(previous: FittedTree, settings: TreeSettings, test: Table | None) -> bool:
    if previous.method != method_of(settings):
        return False
    if previous.method == "test":
        return previous.validation.table is test
    return _agree(previous.settings, settings, "folds", "repeats", "seed", "holdout", "stratified")


def _agree(first: TreeSettings, second: TreeSettings, *fields: str) -> bool:
    return all(getattr(first, name) == getattr(second, name) for name in fields)
