"""The set-up follows the unstacking: a model on stacked columns becomes one for each name, and back again."""

from collections.abc import Callable

from engine.base.problems import Problem
from engine.base.text import Text
from engine.data.preparing.results import Spread
from engine.data.table import name_key
from engine.settings import ModelColumns, Settings


def following(settings: Settings, spread: Spread | None, before: Spread | None) -> Settings:
    if spread is None and before is None:
        return settings
    present = models = settings.setup.identified().models
    if before and (spread is None or (spread.models, spread.columns) != (before.models, before.columns)):
        stacked = {name_key(own): name for name, columns in before.columns.items() for own in columns}
        models = tuple({m.columns: m for m in (_restacked(model, stacked) for model in models)}.values())
    if spread:
        _check_shared(settings, spread)
        known = {model.columns: model for model in present}
        models = tuple(known.get(one.columns, one) for model in models for one in _one_for_each(model, spread))
    return settings if models == present else settings.but(setup=settings.setup.but(models=models).identified())


def _restacked(model: ModelColumns, stacked: dict[str, str]) -> ModelColumns:
    back = _renamed(model, lambda name: stacked.get(name_key(name), name))
    return model if back == model else back.but(id="")


def _one_for_each(model: ModelColumns, spread: Spread) -> list[ModelColumns]:
    own = {name_key(name): columns for name, columns in spread.columns.items()}
    if own.keys().isdisjoint(map(name_key, model.columns)):
        return [model]

    def of(at: int) -> ModelColumns:
        one = _renamed(model, lambda name: own[name_key(name)][at] if name_key(name) in own else name)
        return one.but(id="")

    return [of(at) for at in range(len(spread.models))]


def _renamed(model: ModelColumns, new: Callable[[str], str]) -> ModelColumns:
    return model.but(
        predicted=model.predicted and new(model.predicted),
        score=model.score and new(model.score),
        class_scores=tuple((label, new(name)) for label, name in model.class_scores),
    )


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
