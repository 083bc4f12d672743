import pytest

from gui.widgets.pending_edit import commit_pending_edit
from tests.gui.user import cells


def commit(user):
    taken = commit_pending_edit(user.window)
    user.settle()
    return taken


def test_nothing_typed_changes_nothing(biopsies):
    assert commit(biopsies)
    biopsies.click_cell(biopsies.work.costs.table, 0, 1)
    assert commit(biopsies)
    assert not biopsies.state.can_undo


def test_a_cost_and_a_cut_off_are_taken(biopsies):
    biopsies.type_cell(biopsies.work.costs.table, 0, 1, "77", enter=False)
    assert commit(biopsies)
    assert biopsies.state.shown.binary_costs.miss == 77
    biopsies.type(biopsies.work.decision.cutoff, "0.77", enter=False)
    assert commit(biopsies)
    assert biopsies.state.shown.rule.cutoff == 0.77


@pytest.mark.parametrize("typed", ["dear", "1.500"])
@pytest.mark.parametrize("focus_leaves", [False, True])
def test_a_refused_or_ambiguous_cost_stops_one_command(biopsies, typed, focus_leaves):
    table = biopsies.work.costs.table
    biopsies.type_cell(table, 0, 1, typed, enter=False)
    if focus_leaves:
        biopsies.work.decision.slider.setFocus()
    assert not commit(biopsies)
    assert "⚠" in biopsies.words(biopsies.work.costs)
    assert cells(table)[0][1] == "1"
    assert commit(biopsies)


@pytest.mark.parametrize("focus_leaves", [False, True])
def test_a_refused_cut_off_stops_one_command(biopsies, focus_leaves):
    biopsies.type(biopsies.work.decision.cutoff, "high", enter=False)
    if focus_leaves:
        biopsies.work.decision.slider.setFocus()
    assert not commit(biopsies)
    assert "⚠" in biopsies.words(biopsies.work.decision)
    assert commit(biopsies)


def test_a_refusal_seen_after_enter_stops_nothing(biopsies):
    biopsies.type_cell(biopsies.work.costs.table, 0, 1, "dear")
    biopsies.type(biopsies.work.decision.cutoff, "high")
    assert commit(biopsies)
