"""Choose the next thing to assume about a table whose rows are not all independent test cases of one model.

The analysis calls this until the settings stop changing, since each assumption changes the rows in which the next is
looked for. In this order, it looks for:

    training rows    a column such as split = train, test marks rows that the model learned from; they are left out
    stacked models   a column such as model = A, B says whose prediction each row is; each model gets its own columns
    subjects         an id such as patient repeats; intervals and folds then keep a subject's rows together

What is sure is assumed. Unsure training rows or models raise a `Doubt`, which is a question for the user.
`setup.models` are the models whose predictions are in the file, and `settings.learning` describes a new model to be
fitted here, if any. `setup.assumed` records each assumption, even once the user has undone it.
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
    if tested := _with_training_rows_given_to_new_model(table, settings):
        return tested
    mixed = list(mixed_rows(table, setup, settings.groupings))
    undecided = [mixture for mixture in mixed if not _is_decided(mixture, settings)]
    if set_apart := _with_training_rows_set_apart(table, undecided, settings):
        return set_apart
    for mixture in undecided:
        if isinstance(mixture, StackedModels):
            if mixture.is_sure:
                return assuming(assumption_about(mixture), settings)
            if setup.models:
                raise stacking_doubt(mixture)
    # Where the rows of several models stay pooled, that is why the ids repeat.
    if any(isinstance(mixture, StackedModels) for mixture in mixed):
        return settings
    repeated = None if any(assumption.kind == "subject" for assumption in setup.assumed) else repeated_id(table, setup)
    if repeated and repeated.is_sure:
        return assuming(Assumption("subject", repeated.column), settings)
    return _with_a_subject_in_each_fold(table, settings)


def _with_training_rows_given_to_new_model(table: Table, settings: Settings) -> Settings | None:
    """Have a new model learn from the training rows that were left out, and be tested on the rest.

    The record is forgotten, so that the training rows are left out again if the new model is removed.
    """
    if settings.learning is None:
        return None
    for assumption in settings.setup.assumed:
        if assumption.kind == "test_rows" and is_in_force(assumption, settings):
            if not _is_validation_left_open(settings):
                raise learning_doubt(assumption, table.name)
            return testing_on(filter_of(assumption), undoing(assumption, forgetting(assumption, settings)))
    return None


def _with_training_rows_set_apart(
    table: Table, undecided: Sequence[TrainingRows | StackedModels], settings: Settings
) -> Settings | None:
    """Test a fitted model on the rows that the table marks for it, or else judge the file's models on those alone."""
    setup = judged_setup(settings)
    splits = [
        mixture for mixture in undecided if isinstance(mixture, TrainingRows) and _can_be_judged(table, setup, mixture)
    ]
    sure = [mixture for mixture in splits if mixture.is_sure]
    if sure and _is_validation_left_open(settings):
        return testing_on(held_out_conditions(sure[0]), settings)
    # A fitted model alone is validated on rows that it did not learn from, whatever the file calls them.
    if not (splits and setup.models):
        return None
    if not splits[0].is_sure:
        raise training_doubt(splits[0])
    return assuming(assumption_about(splits[0]), settings)


def _is_decided(mixture: TrainingRows | StackedModels, settings: Settings) -> bool:
    """Tell whether the settings already deal with this column, so that nothing should be assumed about it.

    They do if it has a recorded assumption or the results are grouped by it. Training rows are also dealt with if the
    column picks the new model's test rows or has an "=" filter, and stacked models if any are already unstacked.
    """
    named = [*(assumption.column for assumption in settings.setup.assumed), *settings.groupings]
    if isinstance(mixture, TrainingRows):
        if is_tested_by(mixture, settings):
            return True
        named += [condition.column for condition in settings.preparation.where if condition.operator == "="]
    elif settings.preparation.stacking:
        return True
    return name_key(mixture.column) in map(name_key, named)


def _is_validation_left_open(settings: Settings) -> bool:
    """Whether a model is being fitted, and nobody has said how to validate it."""
    learning = settings.learning
    return learning is not None and learning.validation == "cv" and not learning.is_validation_chosen


def _can_be_judged(table: Table, setup: Setup, mixture: TrainingRows) -> bool:
    """Whether any held-out row has its true class, which a competition's file withholds."""
    parts = code_labels([table.column(mixture.column)], LabelRules())
    is_held_out = np.isin(parts.codes(), [parts.names.index(name) for name in mixture.held_out])
    truth = code_labels([table.column(str(setup.truth))], setup.labels).codes()
    return bool((truth[is_held_out] >= 0).any())


def _with_a_subject_in_each_fold(table: Table, settings: Settings) -> Settings:
    """Switch to leaving one subject out at a time if the assumed subjects are fewer than the folds."""
    learning = settings.learning
    subject = settings.setup.subject
    if learning is None or subject is None or Assumption("subject", subject) not in settings.setup.assumed:
        return settings
    if learning.validation != "cv" or table.column(subject).has_more_values_than(learning.folds - 1):
        return settings
    return settings.with_learning(learning.but(validation="loo"))
