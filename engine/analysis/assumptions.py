"""Rows that must not be pooled: what Gabarito does about them by itself, what it asks, and what it only offers.

Each assumption is written into the settings, as the user would have made it, and recorded in `Setup.assumed`.
It is made once, so one that the user has undone stays undone.
"""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from engine.base.finding_codes import FindingCode
from engine.base.findings import Answer, Doubt, Finding, Remedy, Severity
from engine.base.text import Text
from engine.data.guessing.case_findings import repeated_id
from engine.data.labels import code_labels
from engine.data.preparing.mixed import StackedModels, TrainingRows, mixed_rows
from engine.data.table import Table, name_key
from engine.settings import Condition, LabelRules, Settings, Setup, Stacking
from engine.settings.setup import Assumption

_MOST_MODELS_OFFERED = 8


def with_next_assumption(table: Table, settings: Settings) -> Settings:
    """Return the settings with one more assumption, or unchanged if none is left. Raise a Doubt where unsure."""
    setup = _judged(settings)
    if setup.truth is None or not all(map(table.find, setup.columns)) or not (setup.models or settings.learning):
        return settings
    for made in setup.assumed if settings.learning else ():
        if made.kind == "test_rows" and _is_in_force(made, settings):
            if not _may_follow_the_table(settings):
                raise _learning_doubt(made, table.name)
            # The rows that judged the file's models test the new one too. Without it, they are set apart again.
            others = tuple(other for other in setup.assumed if other != made)
            return _testing(_conditions(made), _undoing(made, settings.but(setup=settings.setup.but(assumed=others))))
    mixed = list(mixed_rows(table, setup, settings.groupings))
    undecided = [found for found in mixed if not _is_decided(found, settings)]
    for found in undecided if _may_follow_the_table(settings) else ():
        if isinstance(found, TrainingRows) and found.is_sure and _can_be_judged(table, setup, found):
            return _testing(_test_conditions(found), settings)
    # A tree is validated on rows that it did not learn from, whatever the file calls them.
    for found in undecided if setup.models else ():
        if isinstance(found, TrainingRows) and _can_be_judged(table, setup, found):
            if not found.is_sure:
                raise _training_doubt(found)
            return _assuming(_assumption(found), settings)
    for found in undecided:
        if isinstance(found, StackedModels):
            if found.is_sure:
                return _assuming(_assumption(found), settings)
            if setup.models:
                raise _stacking_doubt(found)
    # Where the rows of several models stay pooled, that is why the ids repeat.
    if any(isinstance(found, StackedModels) for found in mixed):
        return settings
    repeated = None if any(made.kind == "subject" for made in setup.assumed) else repeated_id(table, setup)
    if repeated and repeated.is_sure:
        return _assuming(Assumption("subject", repeated.column), settings)
    return _with_a_subject_in_each_fold(table, settings)


def without_assumed_rows(settings: Settings) -> Settings:
    """Take back the subject and the filter that were assumed, for a file that will show its own need of them."""
    for made in settings.setup.assumed:
        if made.kind != "models" and _is_in_force(made, settings):
            others = tuple(other for other in settings.setup.assumed if other != made)
            settings = _undoing(made, settings.but(setup=settings.setup.but(assumed=others)))
    return settings


def assumption_notes(settings: Settings) -> Iterator[Finding]:
    """Yield a note for each assumption in force, with the click that undoes it."""
    for made in settings.setup.assumed:
        if not _is_in_force(made, settings):
            continue
        if made.kind == "subject":
            text = Text(
                "Some rows share a value of {column:q}, so it is taken as the subject. "
                "Intervals and tests allow for several rows from one subject.",
                column=made.column,
            )
            label = Text("Take every row as independent")
        elif made.kind == "test_rows":
            text = Text(
                "Rows with {training:q} in {column:q} are left out: a model does better on the rows that it "
                "was trained or tuned on.",
                column=made.column,
                training=made.left_out,
            )
            label = Text("Judge them too")
        else:
            text = Text(
                "Column {column:q} names several models. They are compared, with their rows paired by {id:q}.",
                column=made.column,
                id=made.id,
            )
            label = Text("Pool their rows")
        code: FindingCode = "subjects_repeat" if made.kind == "subject" else "rows_mixed"
        yield Finding(code, Severity.NOTE, text, Remedy(label, partial(_undoing, made)))


def pooling_warnings(table: Table, settings: Settings) -> Iterator[Finding]:
    """Yield a warning for each kind of rows that is still pooled, with the click that sets them apart."""
    for found in mixed_rows(table, _judged(settings), settings.groupings):
        if isinstance(found, StackedModels):
            text = Text(
                "Column {column:q} names several models ({names:q}), whose rows are pooled here as if they were one "
                "model's.",
                column=found.column,
                names=found.models,
            )
            answer = _ways_to_unpool(found)[0]
            remedy = Remedy(answer.label, answer.does)
        elif _is_tested_by(found, settings):
            text = Text(
                "Column {column:q} marks training rows and test rows, so the model learns from the first and is "
                "tested on the second.",
                column=found.column,
            )
            yield Finding(
                "rows_mixed", Severity.NOTE, text, Remedy(Text("Cross-validate on all rows"), _cross_validating)
            )
            continue
        elif settings.learning and not settings.setup.models:
            text = Text(
                "Column {column:q} marks training rows ({training:q}) and test rows ({test:q}). The tree learns from "
                "both, so those test rows are no longer new to it.",
                column=found.column,
                training=found.training,
                test=found.held_out,
            )
            remedy = Remedy(Text("Test on those rows"), partial(_testing, _test_conditions(found)))
        else:
            text = Text(
                "Column {column:q} shows training rows ({training:q}) pooled with test rows ({test:q}). "
                "A model does better on the rows that it learned from, so these numbers are optimistic.",
                column=found.column,
                training=found.training,
                test=found.held_out,
            )
            remedy = Remedy(Text("Leave out the training rows"), partial(_assuming, _assumption(found)))
        yield Finding("rows_mixed", Severity.WARNING, text, remedy)


def _judged(settings: Settings) -> Setup:
    """Return the set-up with the true column that is being judged, which is a fitted model's target if there is one."""
    return settings.setup.but(truth=settings.truth)


def _assumption(found: TrainingRows | StackedModels) -> Assumption:
    if isinstance(found, TrainingRows):
        return Assumption("test_rows", found.column, left_out=(*found.training, *found.tuning))
    return Assumption("models", found.column, id=found.id or "")


def _is_decided(found: TrainingRows | StackedModels, settings: Settings) -> bool:
    """Whether the user undid the assumption, groups by that column, or asked for the training rows by name."""
    named = [*(made.column for made in settings.setup.assumed), *settings.groupings]
    if isinstance(found, TrainingRows):
        if _is_tested_by(found, settings):
            return True
        named += [condition.column for condition in settings.preparation.where if condition.operator == "="]
    elif settings.preparation.stacking:
        return True
    return name_key(found.column) in map(name_key, named)


def _may_follow_the_table(settings: Settings) -> bool:
    """Whether a model is being fitted, and nobody has said how to validate it."""
    learning = settings.learning
    return learning is not None and learning.validation == "cv" and not learning.is_validation_chosen


def _is_tested_by(found: TrainingRows, settings: Settings) -> bool:
    """Whether the fitted model's test rows are chosen by that column."""
    conditions = settings.learning.held_out if settings.learning else ()
    return any(name_key(condition.column) == name_key(found.column) for condition in conditions)


def _test_conditions(found: TrainingRows) -> tuple[Condition, ...]:
    return tuple(Condition(found.column, "=", value) for value in found.held_out)


def _testing(conditions: tuple[Condition, ...], settings: Settings) -> Settings:
    return settings.with_learning(settings.learning and settings.learning.testing_where(conditions))


def _cross_validating(settings: Settings) -> Settings:
    return settings.with_learning(settings.learning and settings.learning.validating_by("cv"))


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


def _training_doubt(found: TrainingRows) -> Doubt:
    made = _assumption(found)
    text = Text(
        "Column {column:q} holds {training:q} and {test:q}. Does it mark the rows that the model learned from? "
        "A model does better on those, so they should not be judged.",
        column=found.column,
        training=found.training,
        test=found.held_out,
    )
    option = " ".join(f'--where "{found.column}!={value}"' for value in made.left_out)
    answers = (
        Answer(Text("Leave out the training rows"), partial(_assuming, made), option),
        Answer(Text("Judge every row"), partial(_recording, made), "--as-is"),
    )
    return Doubt(text, answers)


def _learning_doubt(made: Assumption, file: str) -> Doubt:
    """The rows that were left out for the sake of the file's models are the very ones to learn from."""

    def from_all_rows(settings: Settings) -> Settings:
        return _undoing(made, settings.but(setup=settings.setup.but(models=())))

    def from_test_rows(settings: Settings) -> Settings:
        others = tuple(other for other in settings.setup.assumed if other != made)
        return settings.but(setup=settings.setup.but(assumed=others))

    text = Text(
        "Rows with {training:q} in {column:q} were left out, since the file's model learned from them. "
        "Which rows should the new model learn from?",
        column=made.column,
        training=made.left_out,
    )
    answers = (
        Answer(Text("All rows, without the file's model"), from_all_rows, f'learn "{file}"'),
        Answer(Text("Only the test rows, beside it"), from_test_rows, "--as-is"),
    )
    return Doubt(text, answers)


def _stacking_doubt(found: StackedModels) -> Doubt:
    if found.id:
        text = Text(
            "Column {column:q} may name several models ({names:q}), each with one row for each value of {id:q}. "
            "Which rows should be judged?",
            column=found.column,
            names=found.models,
            id=found.id,
        )
    else:
        text = Text(
            "Column {column:q} names several models ({names:q}), and no id pairs their rows, so they cannot be "
            "compared case by case. Which rows should be judged?",
            column=found.column,
            names=found.models,
        )
    pooled = Answer(Text("All rows, as one model"), partial(_recording, _assumption(found)), "--as-is")
    return Doubt(text, (*_ways_to_unpool(found), pooled))


def _ways_to_unpool(found: StackedModels) -> list[Answer]:
    answers = []
    if found.id:
        option = f'--models-in "{found.column}" --id "{found.id}"'
        answers.append(Answer(Text("Compare them as models"), partial(_assuming, _assumption(found)), option))
    for model in found.models[:_MOST_MODELS_OFFERED]:
        label = Text("Keep only {label:q}", label=model)
        answers.append(Answer(label, partial(_keeping, found.column, (model,)), f'--where "{found.column}={model}"'))
    return answers


def _conditions(made: Assumption) -> tuple[Condition, ...]:
    """Return the filter. It names the rows to leave out, so an appended file with no such column keeps its rows."""
    return tuple(Condition(made.column, "!=", value) for value in made.left_out)


def _is_in_force(made: Assumption, settings: Settings) -> bool:
    if made.kind == "subject":
        return settings.setup.subject == made.column
    if made.kind == "models":
        return settings.preparation.stacking == Stacking(made.column, made.id)
    return set(_conditions(made)) <= set(settings.preparation.where)


def _recording(made: Assumption, settings: Settings) -> Settings:
    """Record the assumption without applying it, so that it is not made or asked about again."""
    others = (other for other in settings.setup.assumed if (other.kind, other.column) != (made.kind, made.column))
    return settings.but(setup=settings.setup.but(assumed=(*others, made)))


def _assuming(made: Assumption, settings: Settings) -> Settings:
    settings = _recording(made, settings)
    if made.kind == "subject":
        return settings.but(setup=settings.setup.but(subject=made.column))
    if made.kind == "models":
        return settings.prepared_by(settings.preparation.but(stacking=Stacking(made.column, made.id)))
    return settings.but(preparation=settings.preparation.narrowed(_conditions(made)))


def _undoing(made: Assumption, settings: Settings) -> Settings:
    preparation = settings.preparation
    if made.kind == "subject":
        return settings.but(setup=settings.setup.but(subject=None))
    if made.kind == "models":
        return settings.but(preparation=preparation.but(stacking=None))
    where = tuple(condition for condition in preparation.where if condition not in _conditions(made))
    return settings.but(preparation=preparation.but(where=where))


def _keeping(column: str, values: Sequence[str], settings: Settings) -> Settings:
    conditions = tuple(Condition(column, "=", value) for value in values)
    return settings.but(preparation=settings.preparation.narrowed(conditions))
