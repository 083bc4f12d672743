from itertools import product

from gui.widgets.pending_edit import commit_pending_edit
from tests.gui.user import cells


def commit(user):
    taken = commit_pending_edit(user.window)
    user.settle()
    return taken


def test_what_is_typed_is_taken_and_nothing_else(biopsies):
    assert commit(biopsies)
    biopsies.click_cell(biopsies.work.costs.table, 0, 1)
    assert commit(biopsies)
    assert not biopsies.state.can_undo

    biopsies.type_cell(biopsies.work.costs.table, 0, 1, "77", enter=False)
    assert commit(biopsies)
    assert biopsies.state.shown.binary_costs.miss == 77
    biopsies.type(biopsies.work.decision.cutoff, "0.77", enter=False)
    assert commit(biopsies)
    assert biopsies.state.shown.rule.cutoff == 0.77


def test_a_refused_or_ambiguous_cost_stops_one_command(biopsies):
    for typed, focus_leaves in product(("dear", "1.500"), (False, True)):
        table = biopsies.work.costs.table
        biopsies.type_cell(table, 0, 1, typed, enter=False)
        if focus_leaves:
            biopsies.work.decision.by_answers.setFocus()
        assert not commit(biopsies)
        assert "⚠" in biopsies.words(biopsies.work.costs)
        assert cells(table)[0][1] == "1"
        assert commit(biopsies)


def test_a_refused_cut_off_stops_one_command(biopsies):
    for focus_leaves in (False, True):
        biopsies.type(biopsies.work.decision.cutoff, "high", enter=False)
        if focus_leaves:
            biopsies.work.decision.by_answers.setFocus()
        assert not commit(biopsies)
        assert "⚠" in biopsies.words(biopsies.work.decision)
        assert commit(biopsies)


def test_a_goal_s_target_and_the_prevalence_are_taken(biopsies):
    user, tab = biopsies, biopsies.work.cutoff
    user.tab(tab)
    user.pick(tab.goal.kind, "Sensitivity of at least")
    user.type(tab.goal.share, "92,5", enter=False)
    assert commit(user)
    assert user.state.shown.rule.goal.target == 0.925
    user.pick(tab.goal.kind, "Flag at most")
    user.type(tab.goal.rows, "77", enter=False)
    assert commit(user)
    assert user.state.shown.rule.goal.target == 77
    prevalence = user.work.real_use.prevalence
    user.type(prevalence, "3.5", enter=False)
    assert commit(user)
    assert user.state.settings.prevalence == 0.035
    user.type(prevalence, "0", enter=False)
    assert not commit(user)
    assert user.state.settings.prevalence == 0.035


def test_a_tree_s_options_are_taken(user):
    user.grow("emprestimo.csv")
    controls = user.work.tree.controls
    user.click(controls.more)
    controls.options.numbers["max_depth"].setFocus()
    before = user.state.settings
    assert commit(user)
    assert user.state.settings == before
    for field, typed in (("max_depth", 1), ("min_leaf", 2), ("folds", 3), ("repeats", 4), ("seed", 77)):
        user.type(controls.options.numbers[field], str(typed), enter=False)
        assert commit(user)
        assert getattr(user.state.analysis.settings.tree, field) == typed
    user.type(controls.options.numbers["folds"], "1", enter=False)
    assert not commit(user)


def test_a_result_that_arrives_leaves_half_a_number_alone(biopsies):
    user, work = biopsies, biopsies.work

    def finish_with(rest):
        user.state.changed.emit()
        user.write(rest)
        assert commit(user)

    user.type_cell(work.costs.table, 0, 1, "2", enter=False)
    finish_with("5")
    assert user.state.shown.binary_costs.miss == 25
    user.type(work.decision.cutoff, "0.2", enter=False)
    finish_with("5")
    assert user.state.shown.rule.cutoff == 0.25
    user.type(work.real_use.prevalence, "2", enter=False)
    finish_with("5")
    assert user.state.settings.prevalence == 0.25


def test_the_costs_are_saved_with_the_one_being_typed(biopsies, tmp_path):
    biopsies.type_cell(biopsies.work.costs.table, 0, 1, "77", enter=False)
    biopsies.click(biopsies.work.costs.save)
    biopsies.choose_file(tmp_path / "costs.csv")
    assert "sick,0,77" in (tmp_path / "costs.csv").read_text("utf-8-sig")


def test_a_refusal_seen_after_enter_stops_nothing(biopsies):
    biopsies.type_cell(biopsies.work.costs.table, 0, 1, "dear")
    biopsies.type(biopsies.work.decision.cutoff, "high")
    assert commit(biopsies)
