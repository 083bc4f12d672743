"""New."""

from functools import partial

from engine.base.text import Text
from engine.evaluation.cutoffs.rounding import short_cutoff
from engine.settings import Decision, ModelColumns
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


def decide(state: State, decision: Decision, gesture: object = None) -> None:
    if state.shown:
        state.change(state.settings.deciding(state.shown.identity, decision), gesture=gesture)


def drag_to(state: State, cutoff: float | None) -> None:
    if state.shown and state.shown.cutoff_sweep:
        decide(state, Decision.at(short_cutoff(state.shown.cutoff_sweep, cutoff)), gesture="drag")


def change_preparation(state: State, gesture: object = None, **changes: object) -> None:
    assert state.analysis
    settings = state.settings
    if settings == state.analysis.settings:
        settings = editing.keeping_positive(state.analysis)
    changed = settings.but(preparation=settings.preparation.but(**changes))
    state.change(state.settings if changed == settings else changed, gesture=gesture)
