"""These are the changes to the analysis that several parts of the window can make."""

from engine.base.findings import Doubt
from engine.base.problems import Problem
from engine.base.text import Text
from engine.evaluation.cutoffs.rounding import short_cutoff
from engine.evaluation.model_result import ModelResult
from engine.evaluation.policy import as_many_as_today
from engine.settings import Decision, ModelColumns
from engine.workflow import editing
from engine.workflow.column_roles import Role, with_role
from gui.state import Action, State


def give_role(state: State, names: list[str], role: Role | None) -> None:
    """Give columns a role, or with None take theirs away. A doubt about it is asked in the Data tab."""
    assert state.analysis and state.analysis.table is not None
    try:
        state.change(with_role(state.analysis.table, state.settings, names, role))
    except Doubt as doubt:
        state.changed.emit()  # takes back the pick in a list
        state.asked_for.emit(doubt.with_traceback(None))
    except Problem as problem:
        state.changed.emit()
        state.refuse(problem)


def add_and_compare(state: State, *models: ModelColumns) -> None:
    """Add models to the analysis, and turn to the Compare tab."""
    assert state.suggestions
    settings = state.settings
    shown = state.shown.identity if state.shown else None
    for model in models:
        settings = editing.adding_model(settings, model, state.suggestions.setup.truth, shown)
    state.change(settings)
    state.asked_for.emit("compare")


def ranking_offer(state: State) -> Action | None:
    """Return the offer to compare every marker in the table, or None if there are too few."""
    suggestions = state.suggestions
    if suggestions is None or len(suggestions.to_rank) < 2:
        return None
    count = len(suggestions.to_rank) + len(suggestions.setup.models)
    title = Text("Rank both markers") if count == 2 else Text("Rank all {n} markers", n=count)
    return title, lambda: add_and_compare(state, *suggestions.to_rank_in_order())


def decide(state: State, decision: Decision, gesture: object = None) -> None:
    """Change how the shown model decides."""
    if state.shown:
        state.change(state.settings.deciding(state.shown.identity, decision), gesture=gesture)


def match_today(state: State, scored: ModelResult) -> None:
    """Let a score flag as many as today's policy does, or say why that share is not known."""
    assert state.evaluation
    try:
        state.change(state.settings.deciding(scored.identity, as_many_as_today(state.evaluation.model_results, scored)))
    except Problem as problem:
        state.changed.emit()  # takes back the pick in a list
        state.refuse(problem)


def drag_to(state: State, cutoff: float | None) -> None:
    """Move the shown model's cut-off, which these rows then chose. The steps of one drag are undone as one."""
    if state.shown and state.shown.cutoff_sweep:
        decide(state, state.shown.choosing(short_cutoff(state.shown.cutoff_sweep, cutoff)), gesture="drag")


def change_preparation(state: State, gesture: object = None, **changes: object) -> None:
    """Change how the table is prepared, on top of whatever is still being computed."""
    assert state.analysis
    state.change(editing.preparing(state.analysis, state.settings, **changes), gesture=gesture)
