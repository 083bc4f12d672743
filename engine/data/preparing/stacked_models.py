"""Keep the set-up's models in step when a table is unstacked, or stacked again.

A stacked table has one row for each case and model. Unstacking gives each model its own columns, so one model chosen
on the stacked columns becomes several: a model on `score` becomes one on `score (forest)` and one on `score (svm)`.

The *set-up* says which columns have which role, and a model in it is a choice of predicted and score columns. An
`Unstacking` lists the models' names and, for each stacked column, the new column of each model.
"""

from engine.base.problems import Problem
from engine.base.text import Text
from engine.data.preparing.results import Unstacking
from engine.data.table import name_key
from engine.settings import ModelColumns, Settings, Setup
from engine.settings.columns import NewName, follow_columns


def remap_unstacked_models(settings: Settings, unstacking: Unstacking | None, before: Unstacking | None) -> Settings:
    """Return the settings for the columns of `unstacking`, given settings for those of `before`.

    None stands for a table that is not unstacked. If the unstacking changed, the models first go back to the stacked
    columns. Each is then spread over the new ones, and a model that is already there keeps its settings.
    """
    if unstacking is None and before is None:
        return settings
    present = settings.setup.identified().models
    models = present
    if before and (unstacking is None or (unstacking.models, unstacking.columns) != (before.models, before.columns)):
        restacked = (_renamed(model, _stacked_names(before)) for model in models)
        models = tuple({model.columns: model for model in restacked}.values())
    if unstacking:
        _check_shared(settings, unstacking)
        known = {model.columns: model for model in present}
        models = tuple(
            known.get(spread.columns, spread) for model in models for spread in _one_for_each(model, unstacking)
        )
    if models == present:
        return settings
    if unstacking:
        settings = settings.but(setup=_with_meanings_copied(settings.setup, unstacking))
    return settings.with_models(models)


def _stacked_names(unstacking: Unstacking) -> NewName:
    """Return the renaming from any model's own columns to the stacked ones."""
    stacked = {name_key(own): name for name, columns in unstacking.columns.items() for own in columns}
    return lambda name: stacked.get(name_key(name), name)


def _own_names(unstacking: Unstacking, place: int) -> NewName:
    """Return the renaming from the stacked columns to those of the model at this place."""
    own = {name_key(name): columns[place] for name, columns in unstacking.columns.items()}
    return lambda name: own.get(name_key(name), name)


def _renamed(model: ModelColumns, new_name: NewName) -> ModelColumns:
    """Return the model on its renamed columns, where it is another model and so needs another identity."""
    renamed = follow_columns(model, new_name)
    return model if renamed == model else renamed.but(id="")


def _one_for_each(model: ModelColumns, unstacking: Unstacking) -> list[ModelColumns]:
    """Return a model for each stacked one, or this one alone if all share its columns."""
    return list(
        dict.fromkeys(_renamed(model, _own_names(unstacking, place)) for place in range(len(unstacking.models)))
    )


def _with_meanings_copied(setup: Setup, unstacking: Unstacking) -> Setup:
    """Copy a stacked column's order of grades, and its values confirmed as real, to each model's own column."""
    for place in range(len(unstacking.models)):
        own = follow_columns(setup, _own_names(unstacking, place))
        # The last order of grades for a column wins, so one that the user gave a model's own column stays.
        grades = (*(entry for entry in own.grades if entry not in setup.grades), *setup.grades)
        real_values = dict.fromkeys((*setup.real_values, *own.real_values))
        setup = setup.but(grades=grades, real_values=tuple(real_values))
    return setup


def _check_shared(settings: Settings, unstacking: Unstacking) -> None:
    """Refuse a true class, count, subject, amount or group that differs between the rows of one case."""
    setup = settings.setup
    truth = settings.truth
    of_the_case = filter(None, (truth, setup.count, setup.subject, setup.amount, *settings.groupings))
    differs_at = {name_key(name): case for name, case in unstacking.differs_at.items()}
    if name := next((name for name in of_the_case if name_key(name) in differs_at), None):
        text = Text(
            "The models' rows with the id {id:q} differ in {column:q}, so they do not seem to be one case. "
            "Choose another id, or correct the file.",
            id=differs_at[name_key(name)],
            column=name,
        )
        raise Problem(text)
