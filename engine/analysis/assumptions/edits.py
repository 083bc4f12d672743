"""Assumptions are written into the settings here, and taken out again.

An assumption is recorded in `Setup.assumed`, and applied as the user would have applied it: a subject, a filter on
the training rows, or stacked models made into columns. One that is recorded but not applied was undone or declined.
"""

from engine.data.preparing.mixed import StackedModels, TrainingRows
from engine.data.table import name_key
from engine.settings import Condition, Settings, Setup, Stacking
from engine.settings.setup import Assumption


def judged_setup(settings: Settings) -> Setup:
    """Return the set-up with the true column that is being judged, which is a fitted model's target if there is one."""
    return settings.setup.but(truth=settings.truth)


def assumption_about(found: TrainingRows | StackedModels) -> Assumption:
    """Return the assumption that sets these rows apart."""
    if isinstance(found, TrainingRows):
        return Assumption("test_rows", found.column, left_out=(*found.training, *found.tuning))
    return Assumption("models", found.column, id=found.id or "")


def is_in_force(made: Assumption, settings: Settings) -> bool:
    """Tell whether the settings still do what was assumed, which the user may have undone."""
    if made.kind == "subject":
        return settings.setup.subject == made.column
    if made.kind == "models":
        return settings.preparation.stacking == Stacking(made.column, made.id)
    return set(filter_of(made)) <= set(settings.preparation.where)


def recording(made: Assumption, settings: Settings) -> Settings:
    """Record the assumption without applying it, so that it is not made or asked about again."""
    others = (other for other in settings.setup.assumed if (other.kind, other.column) != (made.kind, made.column))
    return settings.but(setup=settings.setup.but(assumed=(*others, made)))


def forgetting(made: Assumption, settings: Settings) -> Settings:
    """Return the settings without the assumption's record, so that it may be made again."""
    others = tuple(other for other in settings.setup.assumed if other != made)
    return settings.but(setup=settings.setup.but(assumed=others))


def assuming(made: Assumption, settings: Settings) -> Settings:
    """Return the settings with the assumption recorded and applied."""
    settings = recording(made, settings)
    if made.kind == "subject":
        return settings.but(setup=settings.setup.but(subject=made.column))
    if made.kind == "models":
        return settings.prepared_by(settings.preparation.but(stacking=Stacking(made.column, made.id)))
    return settings.but(preparation=settings.preparation.narrowed(filter_of(made)))


def undoing(made: Assumption, settings: Settings) -> Settings:
    """Return the settings with the assumption no longer applied. Its record stays, so it is not made again."""
    preparation = settings.preparation
    if made.kind == "subject":
        return settings.but(setup=settings.setup.but(subject=None))
    if made.kind == "models":
        return settings.but(preparation=preparation.but(stacking=None))
    where = tuple(condition for condition in preparation.where if condition not in filter_of(made))
    return settings.but(preparation=preparation.but(where=where))


def without_assumed_rows(settings: Settings) -> Settings:
    """Take back the subject and the filter that were assumed, for a file that will show its own need of them."""
    for made in settings.setup.assumed:
        if made.kind != "models" and is_in_force(made, settings):
            settings = undoing(made, forgetting(made, settings))
    return settings


def filter_of(made: Assumption) -> tuple[Condition, ...]:
    """Return the filter. It names the rows to leave out, so an appended file with no such column keeps its rows."""
    return tuple(Condition(made.column, "!=", value) for value in made.left_out)


def held_out_conditions(found: TrainingRows) -> tuple[Condition, ...]:
    """Return the conditions that pick the test rows."""
    return tuple(Condition(found.column, "=", value) for value in found.held_out)


def testing_on(conditions: tuple[Condition, ...], settings: Settings) -> Settings:
    """Return the settings with the fitted model tested on the rows that meet the conditions."""
    return settings.with_learning(settings.learning and settings.learning.testing_where(conditions))


def is_tested_by(found: TrainingRows, settings: Settings) -> bool:
    """Whether the fitted model's test rows are chosen by that column."""
    conditions = settings.learning.held_out if settings.learning else ()
    return any(name_key(condition.column) == name_key(found.column) for condition in conditions)
