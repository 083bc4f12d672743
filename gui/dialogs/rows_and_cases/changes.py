"""Changing how the table is prepared, on top of whatever is still being computed."""

from engine.workflow import editing
from gui.state import State


def change_preparation(state: State, gesture: object = None, **changes: object) -> None:
    assert state.analysis
    settings = state.settings
    if settings == state.analysis.settings:
        settings = editing.keeping_positive(state.analysis)
    changed = settings.but(preparation=settings.preparation.but(**changes))
    state.change(state.settings if changed == settings else changed, gesture=gesture)
