"""These are the changes to the analysis that several parts of the window can make.

Each function hands new settings to `state.change`, which recomputes the results and adds an undo step. The shown model
is the one selected in the sidebar. Consecutive changes with the same `gesture` are undone as one. A Problem is a
refusal to show to the user, and a Doubt is one that the user can settle by answering a question.
"""

from functools import partial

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
    """Give columns a role, such as true class or score, or with None take theirs away.

    A Doubt is put to the user in the Data tab. After any refusal the window is redrawn with the old choice.
    """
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
    """Return the title and callback of a link that compares all markers, or None if fewer than two are unused.

    A marker is a numeric column, such as a laboratory measurement, that is judged as a score by itself. Those of a very
    wide table are not all known before the click, so its link gives no count, and stays until some are compared.
    """
    suggestions = state.suggestions
    if suggestions is None:
        return None
    unused = len(suggestions.to_rank)
    in_use = len(suggestions.setup.models)
    rank = partial(state.when_computed, partial(_rank_markers, state))
    if suggestions.may_have_more_markers:
        return (Text("Rank all the markers"), rank) if unused > 1 or in_use < 2 else None
    if unused < 2:
        return None
    count = unused + in_use
    return Text("Rank both markers") if count == 2 else Text("Rank all {n} markers", n=count), rank


def _rank_markers(state: State) -> None:
    """Find all the markers in the background, and then compare them."""
    assert state.suggestions

    def found(markers: list[ModelColumns]) -> None:
        if markers:
            add_and_compare(state, *markers)
        else:
            state.tell(Text("The table has no other markers."))

    state.read(state.suggestions.all_to_rank_in_order, found)


def decide(state: State, decision: Decision, gesture: object = None) -> None:
    """Set the rule, such as a cut-off, by which the shown model gives each row a class."""
    if state.shown:
        state.change(state.settings.deciding(state.shown.identity, decision), gesture=gesture)


def match_today(state: State, scored: ModelResult) -> None:
    """Set a score's cut-off to flag the same share of cases as today's policy, or say why that share is unknown.

    Today's policy is the decisions already being made, such as the loans that a lender now refuses.
    """
    assert state.evaluation
    try:
        state.change(state.settings.deciding(scored.identity, as_many_as_today(state.evaluation.model_results, scored)))
    except Problem as problem:
        state.changed.emit()  # takes back the pick in a list
        state.refuse(problem)


def drag_to(state: State, cutoff: float | None) -> None:
    """Move the shown model's cut-off to the roundest number that flags the same cases as `cutoff`.

    The decision records that it was tuned on these rows, which flatters its results. One drag is one undo step.
    """
    if state.shown and state.shown.cutoff_sweep:
        decide(state, state.shown.choosing(short_cutoff(state.shown.cutoff_sweep, cutoff)), gesture="drag")


def change_preparation(state: State, gesture: object = None, **changes: object) -> None:
    """Change fields of the table's preparation, such as its row filter, starting from the newest settings."""
    assert state.analysis
    state.change(editing.preparing(state.analysis, state.settings, **changes), gesture=gesture)
