"""From a labelled table to a tree and its validation, using again whatever an earlier one has that still holds."""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from engine.base.progress import Checkpoint, unwatched
from engine.base.text import Text
from engine.data.table import Table
from engine.models.costs import AnswerCosts
from engine.models.fitted import FittedModel
from engine.models.labelled_rows import learning_setup
from engine.models.prevalence import Prevalence
from engine.models.separation import Separation, require_test_file, separate
from engine.models.training_data import TrainingData, read_training_data
from engine.models.tree.fitted import FittedTree
from engine.models.tree.learner import TreeLearner, growth_rules
from engine.models.validation import estimate_time, validate
from engine.settings import Costs, Setup, TreeSettings

_READING = ("target", "ignored", "included", "as_categories", "attribute_rules")  # the settings that shape the data


def learn_tree(
    table: Table,
    settings: TreeSettings,
    setup: Setup,
    costs: Costs,
    test: Table | None,
    previous: FittedModel | None = None,
    checkpoint: Checkpoint = unwatched,
    prevalence: Prevalence | None = None,
) -> FittedTree:
    """Grow and validate a tree and those kept beside it. If all of `previous` still holds, return it."""
    require_test_file(settings.plan, test)
    earlier = [previous, *previous.kept] if isinstance(previous, FittedTree) else []
    fitted: list[FittedTree] = []
    for own in (settings, *settings.kept_trees):
        known = [*earlier, *fitted]
        data = _read(table, own, learning_setup(setup), known, checkpoint)
        # The first tree's attributes say which rows are copies, since all the trees must share their folds.
        separation = fitted[0].validation.separation if fitted else _separate(data, own, test, earlier)
        fitted.append(_fit(data, own, costs, prevalence, separation, known, checkpoint))
    return fitted[0] if fitted == earlier else replace(fitted[0], kept=tuple(fitted[1:]))


def leave_one_out_time(table: Table, settings: TreeSettings, setup: Setup, checkpoint: Checkpoint) -> tuple[int, float]:
    """Return how many trees leave-one-out would grow, and in about how many seconds."""
    estimates = []
    for own in (settings, *settings.kept_trees):
        data = read_training_data(table, own, setup, checkpoint)
        learner = TreeLearner(data, growth_rules(own, data))
        estimates.append(estimate_time(learner, own.plan.but(method="loo"), checkpoint))
    return sum(trees for trees, _ in estimates), sum(seconds for _, seconds in estimates)


def _read(
    table: Table, settings: TreeSettings, setup: Setup, earlier: Sequence[FittedTree], checkpoint: Checkpoint
) -> TrainingData:
    alike = [other for other in earlier if _read_alike(other, table, settings, setup)]
    return alike[0].data if alike else read_training_data(table, settings, setup, checkpoint)


def _separate(
    data: TrainingData, settings: TreeSettings, test: Table | None, earlier: Sequence[FittedTree]
) -> Separation:
    """Return the rows to test. A test file is not read again while the first tree's attributes stay."""
    for first in earlier[:1]:
        if first.data is data and first.settings.plan == settings.plan and first.tested.table is test:
            return first.validation.separation
    return separate(data, settings.plan, test)


def _fit(
    data: TrainingData,
    settings: TreeSettings,
    costs: Costs,
    prevalence: Prevalence | None,
    separation: Separation,
    earlier: Sequence[FittedTree],
    checkpoint: Checkpoint,
) -> FittedTree:
    """Grow, validate and score in turn. Each step is taken from an earlier tree that agrees so far."""
    learner = TreeLearner(data, growth_rules(settings, data))
    earlier = [other for other in earlier if other.data is data and growth_rules(other.settings, data) == learner.rules]
    started = time.perf_counter()
    growing = partial(checkpoint, Text("Growing the tree"), None)
    grown = earlier[0].grown if earlier else learner.grow(data.whole_sample, growing)
    # Leave-one-out grows only a part of each of ID3's trees, so the whole tree's time says nothing of it.
    is_partial = settings.validated_by == "loo" and not learner.rules.binary
    seconds_a_tree = 0 if is_partial else time.perf_counter() - started

    if earlier := [other for other in earlier if _validated_alike(other, settings, separation)]:
        validation = earlier[0].validation
    else:
        validation = validate(replace(learner, final=grown), settings.plan, separation, checkpoint, seconds_a_tree)

    own_costs = AnswerCosts.of(costs, validation.data.classes, data.setup.labels)
    wanted = (settings, own_costs, prevalence)
    if same := [other for other in earlier if (other.settings, other.costs, other.prevalence) == wanted]:
        return same[0]
    checkpoint(Text("Scoring the tree"))
    return FittedTree.of(settings, data, grown, validation, own_costs, prevalence)


def _read_alike(earlier: FittedTree, table: Table, settings: TreeSettings, setup: Setup) -> bool:
    same_choices = all(getattr(earlier.settings, name) == getattr(settings, name) for name in _READING)
    return earlier.data.table is table and earlier.data.setup == setup and same_choices


def _validated_alike(earlier: FittedTree, settings: TreeSettings, separation: Separation) -> bool:
    same_plan = earlier.method == settings.validated_by == "test" or earlier.settings.plan == settings.plan
    return same_plan and earlier.validation.separation.agrees_with(separation)
