"""The next assumption that a table calls for is chosen here.

Training rows come first, then stacked models, then subjects. What is sure is assumed, and what is not raises a Doubt.
Only one is made at a time, since each changes the rows in which the next is looked for.
"""

from collections.abc import Sequence

import numpy as np

from engine.analysis.assumptions.doubts import learning_doubt, stacking_doubt, training_doubt
from engine.analysis.assumptions.edits import (
    assuming,
    assumption_about,
    filter_of,
    forgetting,
    held_out_conditions,
    is_in_force,
    is_tested_by,
    judged_setup,
    testing_on,
    undoing,
)
from engine.data.guessing.case_findings import repeated_id
from engine.data.labels import code_labels
from engine.data.preparing.mixed import StackedModels, TrainingRows, mixed_rows
from engine.data.table import Table, name_key
from engine.settings import LabelRules, Settings, Setup
from engine.settings.setup import Assumption


def with_next_assumption(table: Table, settings: Settings) -> Settings:
    """Return the settings with one more assumption, or unchanged if none is left. Raise a Doubt where unsure."""
    setup = judged_setup(settings)
    if setup.truth is None or not all(map(table.find, setup.columns)) or not (setup.models or settings.learning):
        return settings
    if tested := _with_test_rows_handed_on(table, settings):
        return tested
    mixed = list(mixed_rows(table, setup, settings.groupings))
    undecided = [found for found in mixed if not _is_decided(found, settings)]
    if set_apart := _with_training_rows_set_apart(table, undecided, settings):
        return set_apart
    for found in undecided:
        if isinstance(found, StackedModels):
            if found.is_sure:
                return assuming(assumption_about(found), settings)
            if setup.models:
                raise stacking_doubt(found)
    # Where the rows of several models stay pooled, that is why the ids repeat.
    if any(isinstance(found, StackedModels) for found in mixed):
        return settings
    repeated = None if any(made.kind == "subject" for made in setup.assumed) else repeated_id(table, setup)
    if repeated and repeated.is_sure:
        return assuming(Assumption("subject", repeated.column), settings)
    return _with_a_subject_in_each_fold(table, settings)


def _with_test_rows_handed_on(table: Table, settings: Settings) -> Settings | None:
    """Have a new model learn from the training rows that were left out, and be tested on the rest.

    The record is forgotten, so that the training rows are left out again if the new model is removed.
    """
    if settings.learning is None:
        return None
    for made in settings.setup.assumed:
        if made.kind == "test_rows" and is_in_force(made, settings):
            if not _may_follow_the_table(settings):
                raise learning_doubt(made, table.name)
            return testing_on(filter_of(made), undoing(made, forgetting(made, settings)))
    return None


def _with_training_rows_set_apart(
    table: Table, undecided: Sequence[TrainingRows | StackedModels], settings: Settings
) -> Settings | None:
    """Test a fitted model on the rows that the table marks for it, or else judge the file's models on those alone."""
    setup = judged_setup(settings)
    splits = [found for found in undecided if isinstance(found, TrainingRows) and _can_be_judged(table, setup, found)]
    sure = [found for found in splits if found.is_sure]
    if sure and _may_follow_the_table(settings):
        return testing_on(held_out_conditions(sure[0]), settings)
    # A fitted model alone is validated on rows that it did not learn from, whatever the file calls them.
    if not (splits and setup.models):
        return None
    if not splits[0].is_sure:
        raise training_doubt(splits[0])
    return assuming(assumption_about(splits[0]), settings)


def _is_decided(found: TrainingRows | StackedModels, settings: Settings) -> bool:
    """Whether the user undid the assumption, groups by that column, or asked for the training rows by name."""
    named = [*(made.column for made in settings.setup.assumed), *settings.groupings]
    if isinstance(found, TrainingRows):
        if is_tested_by(found, settings):
            return True
        named += [condition.column for condition in settings.preparation.where if condition.operator == "="]
    elif settings.preparation.stacking:
        return True
    return name_key(found.column) in map(name_key, named)


def _may_follow_the_table(settings: Settings) -> bool:
    """Whether a model is being fitted, and nobody has said how to validate it."""
    learning = settings.learning
    return learning is not None and learning.validation == "cv" and not learning.is_validation_chosen


def _can_be_judged(table: Table, setup: Setup, found: TrainingRows) -> bool:
    """Whether any held-out row has its true class, which a competition's file withholds."""
    parts = code_labels([table.column(found.column)], LabelRules())
    is_held_out = np.isin(parts.codes(), [parts.names.index(name) for name in found.held_out])
    truth = code_labels([table.column(str(setup.truth))], setup.labels).codes()
    return bool((truth[is_held_out] >= 0).any())


def _with_a_subject_in_each_fold(table: Table, settings: Settings) -> Settings:
    """An assumed subject may have fewer values than there are folds, and then each is a fold of its own."""
    learning = settings.learning
    subject = settings.setup.subject
    if learning is None or subject is None or Assumption("subject", subject) not in settings.setup.assumed:
        return settings
    if learning.validation != "cv" or table.column(subject).has_more_values_than(learning.folds - 1):
        return settings
    return settings.with_learning(learning.but(validation="loo"))
