"""Assumptions are written into the settings here, and taken out again.

An assumption is recorded in `Setup.assumed`, and applied as the user would have applied it: a subject, a filter on
the training rows, or stacked models made into columns. One that is recorded but not applied was undone or declined.

An assumption is what Gabarito concludes by itself from one column, so that the figures do not mislead. Its kind is:

    "subject"     rows that share the column's value, such as a patient's id, are not independent
    "test_rows"   the column's `left_out` values, such as "train", mark rows that are not to be judged
    "models"      the column names each row's model, and the column `id` pairs the rows of one case

Settings are immutable: `but` returns a changed copy. `preparation.where` holds the filters on the rows.
"""

from engine.data.preparing.mixed import StackedModels, TrainingRows
from engine.data.table import name_key
from engine.settings import Condition, Settings, Setup, Stacking
from engine.settings.setup import Assumption


def judged_setup(settings: Settings) -> Setup:
    """Return the set-up with the true column that is being judged, which is a fitted model's target if there is one."""
    return settings.setup.but(truth=settings.truth)


def assumption_about(mixture: TrainingRows | StackedModels) -> Assumption:
    """Return the assumption that sets these rows apart."""
    if isinstance(mixture, TrainingRows):
        return Assumption("test_rows", mixture.column, left_out=(*mixture.training, *mixture.tuning))
    return Assumption("models", mixture.column, id=mixture.id or "")


def is_in_force(assumption: Assumption, settings: Settings) -> bool:
    """Tell whether the settings still do what was assumed, which the user may have undone."""
    if assumption.kind == "subject":
        return settings.setup.subject == assumption.column
    if assumption.kind == "models":
        return settings.preparation.stacking == Stacking(assumption.column, assumption.id)
    return set(filter_of(assumption)) <= set(settings.preparation.where)


def recording(assumption: Assumption, settings: Settings) -> Settings:
    """Record the assumption without applying it, so that it is not made or asked about again."""
    others = (
        other for other in settings.setup.assumed if (other.kind, other.column) != (assumption.kind, assumption.column)
    )
    return settings.but(setup=settings.setup.but(assumed=(*others, assumption)))


def forgetting(assumption: Assumption, settings: Settings) -> Settings:
    """Return the settings without the assumption's record, so that it may be made again."""
    others = tuple(other for other in settings.setup.assumed if other != assumption)
    return settings.but(setup=settings.setup.but(assumed=others))


def assuming(assumption: Assumption, settings: Settings) -> Settings:
    """Return the settings with the assumption recorded and applied."""
    settings = recording(assumption, settings)
    if assumption.kind == "subject":
        return settings.but(setup=settings.setup.but(subject=assumption.column))
    if assumption.kind == "models":
        return settings.prepared_by(settings.preparation.but(stacking=Stacking(assumption.column, assumption.id)))
    return settings.but(preparation=settings.preparation.narrowed(filter_of(assumption)))


def undoing(assumption: Assumption, settings: Settings) -> Settings:
    """Return the settings with the assumption no longer applied. Its record stays, so it is not made again."""
    preparation = settings.preparation
    if assumption.kind == "subject":
        return settings.but(setup=settings.setup.but(subject=None))
    if assumption.kind == "models":
        return settings.but(preparation=preparation.but(stacking=None))
    where = tuple(condition for condition in preparation.where if condition not in filter_of(assumption))
    return settings.but(preparation=preparation.but(where=where))


def without_assumed_rows(settings: Settings) -> Settings:
    """Take back the subject and the filter that were assumed, for a file that will show its own need of them."""
    for assumption in settings.setup.assumed:
        if assumption.kind != "models" and is_in_force(assumption, settings):
            settings = undoing(assumption, forgetting(assumption, settings))
    return settings


def filter_of(assumption: Assumption) -> tuple[Condition, ...]:
    """Return the filter. It names the rows to leave out, so an appended file with no such column keeps its rows."""
    return tuple(Condition(assumption.column, "!=", value) for value in assumption.left_out)


def held_out_conditions(mixture: TrainingRows) -> tuple[Condition, ...]:
    """Return the conditions that pick the test rows."""
    return tuple(Condition(mixture.column, "=", value) for value in mixture.held_out)


def testing_on(conditions: tuple[Condition, ...], settings: Settings) -> Settings:
    """Return the settings with the fitted model tested on the rows that meet the conditions."""
    return settings.with_learning(settings.learning and settings.learning.testing_where(conditions))


def is_tested_by(mixture: TrainingRows, settings: Settings) -> bool:
    """Whether the fitted model's test rows are chosen by that column."""
    conditions = settings.learning.held_out if settings.learning else ()
    return any(name_key(condition.column) == name_key(mixture.column) for condition in conditions)
