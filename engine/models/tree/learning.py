"""From a labelled table to a tree and its validation, using again whatever an earlier one has that still holds.

The analysis runs again at every change of a setting, so a decision tree is made in steps that can each be reused:
reading the columns, choosing the rows to test (the `Separation`), growing, validating, and scoring at the user's costs
and prevalence. Kept trees are those of earlier settings, which the user keeps to compare on the same folds. `test` is
the test file, if any, and `checkpoint` reports progress and lets the user cancel.
"""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from engine.base.progress import Checkpoint, unwatched
from engine.base.text import Text
from engine.data.table import Table
from engine.models.costs import AnswerCosts
from engine.models.fitted import FittedModel, LearningTask
from engine.models.labelled_rows import learning_setup
from engine.models.separation import Separation, require_test_file, separate
from engine.models.training_data import TrainingData, read_training_data
from engine.models.tree.fitted import FittedTree
from engine.models.tree.learner import TreeLearner, growth_rules
from engine.models.validation import estimate_time, validate
from engine.settings import Setup, TreeSettings

_READING = ("target", "ignored", "included", "as_categories", "attribute_rules")  # the settings that shape the data


def learn_tree(
    task: LearningTask, settings: TreeSettings, previous: FittedModel | None = None, checkpoint: Checkpoint = unwatched
) -> FittedTree:
    """Grow and validate a tree and those kept beside it. If all of `previous` still holds, return it."""
    require_test_file(settings.plan, task.test)
    earlier = [previous, *previous.kept] if isinstance(previous, FittedTree) else []
    fitted: list[FittedTree] = []
    for tree_settings in (settings, *settings.kept_trees):
        reusable = [*earlier, *fitted]
        data = _read(task.table, tree_settings, learning_setup(task.setup), reusable, checkpoint)
        # The first tree's attributes say which rows are copies, since all the trees must share their folds.
        separation = fitted[0].validation.separation if fitted else _separate(data, tree_settings, task.test, earlier)
        fitted.append(_fit(data, tree_settings, task, separation, reusable, checkpoint))
    return fitted[0] if fitted == earlier else replace(fitted[0], kept=tuple(fitted[1:]))


def leave_one_out_time(table: Table, settings: TreeSettings, setup: Setup, checkpoint: Checkpoint) -> tuple[int, float]:
    """Return how many trees leave-one-out would grow, and in about how many seconds."""
    estimates = []
    for tree_settings in (settings, *settings.kept_trees):
        data = read_training_data(table, tree_settings, setup, checkpoint)
        learner = TreeLearner(data, growth_rules(tree_settings, data))
        estimates.append(estimate_time(learner, tree_settings.plan.but(method="loo"), checkpoint))
    return sum(trees for trees, _ in estimates), sum(seconds for _, seconds in estimates)


def _read(
    table: Table, settings: TreeSettings, setup: Setup, earlier: Sequence[FittedTree], checkpoint: Checkpoint
) -> TrainingData:
    """Return the training data of an earlier tree that read this table alike, or else read it."""
    alike = [other for other in earlier if _read_alike(other, table, settings, setup)]
    return alike[0].data if alike else read_training_data(table, settings, setup, checkpoint)


def _separate(
    data: TrainingData, settings: TreeSettings, test: Table | None, earlier: Sequence[FittedTree]
) -> Separation:
    """Return the rows to test. A test file is not read again while the first tree's attributes stay."""
    if earlier:
        first = earlier[0]
        if first.data is data and first.settings.plan == settings.plan and first.tested.table is test:
            return first.validation.separation
    return separate(data, settings.plan, test)


def _fit(
    data: TrainingData,
    settings: TreeSettings,
    task: LearningTask,
    separation: Separation,
    earlier: Sequence[FittedTree],
    checkpoint: Checkpoint,
) -> FittedTree:
    """Grow, validate and score in turn. Each step is taken from an earlier tree that agrees so far."""
    learner = TreeLearner(data, growth_rules(settings, data))
    grown_alike = [
        other for other in earlier if other.data is data and growth_rules(other.settings, data) == learner.rules
    ]
    started = time.perf_counter()
    growing = partial(checkpoint, Text("Growing the tree"), None)
    grown = grown_alike[0].grown if grown_alike else learner.grow(data.whole_sample, growing)
    # Leave-one-out grows only a part of each of ID3's trees, so the whole tree's time says nothing of it.
    is_partial = settings.validated_by == "loo" and not learner.rules.binary
    seconds_a_tree = 0 if is_partial else time.perf_counter() - started

    validated_alike = [other for other in grown_alike if _validated_alike(other, settings, separation)]
    if validated_alike:
        validation = validated_alike[0].validation
    else:
        validation = validate(replace(learner, final=grown), settings.plan, separation, checkpoint, seconds_a_tree)

    own_costs = AnswerCosts.of(task.costs, validation.data.classes, data.setup.labels)
    wanted = (settings, own_costs, task.prevalence)
    if same := [other for other in validated_alike if (other.settings, other.costs, other.prevalence) == wanted]:
        return same[0]
    checkpoint(Text("Scoring the tree"))
    return FittedTree.of(settings, data, grown, validation, own_costs, task.prevalence)


def _read_alike(earlier: FittedTree, table: Table, settings: TreeSettings, setup: Setup) -> bool:
    same_choices = all(getattr(earlier.settings, name) == getattr(settings, name) for name in _READING)
    return earlier.data.table is table and earlier.data.setup == setup and same_choices


def _validated_alike(earlier: FittedTree, settings: TreeSettings, separation: Separation) -> bool:
    """Tell whether a tree was tested on the same rows by the same plan. With a test file, the folds do not matter."""
    same_plan = earlier.method == settings.validated_by == "test" or earlier.settings.plan == settings.plan
    return same_plan and earlier.validation.separation.agrees_with(separation)
