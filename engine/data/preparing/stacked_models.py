"""The set-up follows the unstacking: a model on stacked columns becomes one for each name, and back again."""

from engine.base.problems import Problem
from engine.base.text import Text
from engine.data.preparing.results import Spread
from engine.data.table import name_key
from engine.settings import ModelColumns, Settings, Setup
from engine.settings.columns import NewName, follow_columns


def follow_unstacking(settings: Settings, spread: Spread | None, before: Spread | None) -> Settings:
    """Return the settings for the columns of `spread`, given settings for those of `before`."""
    if spread is None and before is None:
        return settings
    present = settings.setup.identified().models
    models = present
    if before and (spread is None or (spread.models, spread.columns) != (before.models, before.columns)):
        restacked = (_renamed(model, _stacked_names(before)) for model in models)
        models = tuple({model.columns: model for model in restacked}.values())
    if spread:
        _check_shared(settings, spread)
        known = {model.columns: model for model in present}
        models = tuple(known.get(one.columns, one) for model in models for one in _one_for_each(model, spread))
    if models == present:
        return settings
    if spread:
        settings = settings.but(setup=_with_meanings_copied(settings.setup, spread))
    return settings.with_models(models)


def _stacked_names(spread: Spread) -> NewName:
    """Return the renaming from any model's own columns to the stacked ones."""
    stacked = {name_key(own): name for name, columns in spread.columns.items() for own in columns}
    return lambda name: stacked.get(name_key(name), name)


def _own_names(spread: Spread, place: int) -> NewName:
    """Return the renaming from the stacked columns to those of the model at this place."""
    own = {name_key(name): columns[place] for name, columns in spread.columns.items()}
    return lambda name: own.get(name_key(name), name)


def _renamed(model: ModelColumns, new_name: NewName) -> ModelColumns:
    """Return the model on its renamed columns, where it is another model and so needs another identity."""
    renamed = follow_columns(model, new_name)
    return model if renamed == model else renamed.but(id="")


def _one_for_each(model: ModelColumns, spread: Spread) -> list[ModelColumns]:
    """Return a model for each stacked one, or this one alone if all share its columns."""
    return list(dict.fromkeys(_renamed(model, _own_names(spread, place)) for place in range(len(spread.models))))


def _with_meanings_copied(setup: Setup, spread: Spread) -> Setup:
    """Return the set-up with what it says of a stacked column's values said of each model's own column too."""
    for place in range(len(spread.models)):
        own = follow_columns(setup, _own_names(spread, place))
        # The last order of grades for a column wins, so one that the user gave a model's own column stays.
        grades = (*(entry for entry in own.grades if entry not in setup.grades), *setup.grades)
        real_values = dict.fromkeys((*setup.real_values, *own.real_values))
        setup = setup.but(grades=grades, real_values=tuple(real_values))
    return setup


def _check_shared(settings: Settings, spread: Spread) -> None:
    """What belongs to the case cannot differ between its rows."""
    setup = settings.setup
    truth = settings.truth
    of_the_case = filter(None, (truth, setup.count, setup.subject, setup.amount, *settings.groupings))
    differs_at = {name_key(name): case for name, case in spread.differs_at.items()}
    if name := next((name for name in of_the_case if name_key(name) in differs_at), None):
        text = Text(
            "The models' rows with the id {id:q} differ in {column:q}, so they do not seem to be one case. "
            "Choose another id, or correct the file.",
            id=differs_at[name_key(name)],
            column=name,
        )
        raise Problem(text)
