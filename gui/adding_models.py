"""Adding models to compare: one, several, or every marker of a table of measurements."""

from functools import partial

from engine.base.text import Text
from engine.settings import ModelColumns
from engine.workflow import editing
from gui.state import Action, State


def add_and_compare(state: State, *models: ModelColumns) -> None:
    assert state.suggestions
    settings, shown = state.settings, state.shown.identity if state.shown else None
    for model in models:
        settings = editing.adding_model(settings, model, state.suggestions.setup.truth, shown)
    state.change(settings)
    state.asked_for.emit("compare")


def ranking_offer(state: State) -> Action | None:
    suggestions = state.suggestions
    if suggestions is None or len(suggestions.to_rank) < 2:
        return None
    count = len(suggestions.to_rank) + len(suggestions.setup.models)
    return Text("Rank all {n} markers", n=count), partial(add_and_compare, state, *suggestions.to_rank)
