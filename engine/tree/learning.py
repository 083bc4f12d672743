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
from engine.tree import tree_findings
from engine.tree.growing import Grown, Limits, grow
from engine.tree.results import FoldScore, Results, as_table
from engine.tree.training_data import TrainingData, read_training_data, training_data_findings
from engine.tree.tree import Tree, routes_of
from engine.tree.validation import Validation, leave_one_out_seconds, on_folds, on_test_file, on_training_rows

_FEWEST_TO_JUDGE, _CLEAR_GAP = 30, 0.05


@dataclass(frozen=True, eq=False)
class Learned:
    settings: TreeSettings
    examples: TrainingData
    grown: Grown  # on all the rows, before it is cut to the chosen depth
    tree: Tree
    validation: Validation
    costs: Floats | None  # over the validation's classes; None when every mistake costs 1
    results: Results
    table: Table  # the tested rows, with the tree's answers
    model: ModelColumns
    about_data: tuple[Finding, ...]
    about_validation: tuple[Finding, ...]

    @property
    def findings(self) -> tuple[Finding, ...]:
        return (*self.about_data, *self.about_validation)

    @property
    def method(self) -> ValidationMethod:
        return method_of(self.settings)

    @property
    def truth(self) -> str:
        return self.table.column(self.examples.target_name).name

    @property
    def description(self) -> Text:
        return tree_findings.describe(self.settings, self.method, self.table.name)

    @property
    def caveat(self) -> Text | None:
        return tree_findings.caveat(self.settings, self.method)

    @property
    def rows_used(self) -> int:
        return len(self.examples.rows)

    @property
    def rows_skipped(self) -> int:
        return len(self.examples.table) - self.rows_used

    @property
    def leaf_costs(self) -> Floats | None:
        return _among(self.costs, self.examples)

    @cached_property
    def training(self) -> FoldScore:
        wrong = int(self.tree.errors[self.tree.nodes.is_leaf].sum())
        return FoldScore(self.rows_used - wrong, self.rows_used)

    @cached_property
    def training_cost(self) -> float | None:
        """Per row; None without the user's own costs."""
        if (costs := self.leaf_costs) is None:
            return None
        leaves = self.tree.nodes.is_leaf
        return float((self.tree.nodes.counts[leaves] * costs.T[self.tree.answers[leaves]]).sum()) / self.rows_used

    @cached_property
    def validated_cost(self) -> float | None:
        """Likewise, over the first repeat's tested rows."""
        if self.costs is None:
            return None
        tested = self.results.predicted >= 0
        return float(self.costs[self.validation.truth[tested], self.results.predicted[tested]].mean())

    @property
    def overfits(self) -> bool:
        """Its training accuracy is above the validated one by a gap that matters, and that luck does not explain."""
        score = self.results.score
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
    previous: Learned | None = None,
    checkpoint: Checkpoint = unwatched,
) -> Learned:
    """Whatever `previous` has that still holds is used again; if all of it does, it is returned."""
    method = method_of(settings)
    if method == "test" and test is None:
        raise Question(Text("Choose the test file, or another way to validate the tree."), "tree")
    if previous is not None and not _same_examples(previous, table, settings, rules):
        previous = None
    examples = previous.examples if previous else read_training_data(table, settings, rules, checkpoint)
    limits = limits_of(settings, examples)
    if previous is not None and limits_of(previous.settings, examples) != limits:
        previous = None
    pulse = partial(checkpoint, Text("Growing the tree"), None)
    grown = previous.grown if previous else grow(examples, [examples.rows], limits, pulse)

    if previous is not None and _same_validation(previous, settings, test):
        validation = previous.validation
    elif method == "test" and test is not None:
        validation = on_test_file(examples, grown, test, rules)
    elif method == "training":
        validation = on_training_rows(examples, grown)
    else:
        validation = on_folds(examples, settings, limits, checkpoint)

    matrix = cost_matrix(costs, validation.classes, rules) if costs.cells else None
    if matrix is not None and np.array_equal(matrix, 1 - np.eye(len(matrix))):
        matrix = None
    if previous and (previous.validation, previous.settings) == (validation, settings):
        both = matrix is not None and previous.costs is not None
        if matrix is previous.costs or (both and np.array_equal(np.array(matrix), np.array(previous.costs))):
            return previous
    checkpoint(Text("Scoring the tree"))
    return _finish(settings, rules, examples, grown, validation, matrix)


def leave_one_out_time(
    table: Table, settings: TreeSettings, rules: LabelRules, checkpoint: Checkpoint
) -> tuple[int, float]:
    """How many trees leave-one-out would grow, and in about how many seconds."""
    examples = read_training_data(table, settings, rules, checkpoint)
    return len(examples.rows), leave_one_out_seconds(examples, limits_of(settings, examples), checkpoint)


def limits_of(settings: TreeSettings, examples: TrainingData) -> Limits:
    depths = [settings.max_depth, settings.chosen_depth if settings.edits else None]
    depth = min((depth for depth in depths if depth is not None), default=None)
    return Limits(depth, settings.min_leaf, routes_of(settings.edits, examples.cells.attributes))


def _finish(
    settings: TreeSettings,
    rules: LabelRules,
    examples: TrainingData,
    grown: Grown,
    validation: Validation,
    costs: Floats | None,
) -> Learned:
    # An edit may go deeper than the chosen depth, so an edited tree was limited as it grew.
    depth = None if settings.edits else settings.chosen_depth
    method, leaf_costs = method_of(settings), _among(costs, examples)
    nodes = grown.nodes if depth is None else grown.nodes.cut(depth)
    answers = nodes.answers(grown.first_seen, leaf_costs)
    tree = Tree(examples.target_name, examples.classes, examples.cells.attributes, rules, nodes, answers)
    results = Results.of(validation, leaf_costs, depth)
    table, model = as_table(examples, validation, results, depth, scored=method != "loo", whole=method != "holdout")
    others = [validation.cells] if method == "test" else []
    about_data = (*training_data_findings(examples, *others), *tree_findings.stale_edits(settings, tree))
    about_validation = (
        *tree_findings.method_findings(settings, method, validation),
        *tree_findings.unseen_values(validation, depth, from_file=method == "test"),
    )
    return Learned(
        settings, examples, grown, tree, validation, costs, results, table, model, about_data, about_validation
    )


def _among(costs: Floats | None, examples: TrainingData) -> Floats | None:
    """The costs among the classes that the tree knows."""
    return None if costs is None else costs[: len(examples.classes), : len(examples.classes)]


def _same_examples(previous: Learned, table: Table, settings: TreeSettings, rules: LabelRules) -> bool:
    same = _agree(previous.settings, settings, "target", "ignored", "included", "as_categories")
    return same and previous.examples.table is table and previous.tree.rules == rules


def _same_validation(previous: Learned, settings: TreeSettings, test: Table | None) -> bool:
    if previous.method != method_of(settings):
        return False
    if previous.method == "test":
        return previous.validation.table is test
    return _agree(previous.settings, settings, "folds", "repeats", "seed", "holdout", "stratified")


def _agree(first: TreeSettings, second: TreeSettings, *fields: str) -> bool:
    return all(getattr(first, name) == getattr(second, name) for name in fields)
