import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from sklearn import metrics as reference

from tests.gui.user import BIOPSIES, metrics


def test_least_expected_cost_over_three_classes(user, table_file):
    rows = ["a,a,.6,.3,.1", "b,a,.5,.4,.1", "c,c,.1,.1,.8", "b,b,.1,.8,.1", "a,a,.98,.01,.01"]
    user.drop(table_file("\n".join(["actual,predicted,p_a,p_b,p_c", *rows])))
    assert "mean AUC" in user.work.overview.roc.canvas.accessibleName()
    user.type_cell(user.work.costs.table, 1, 0, "10")
    assert metrics(user)["Total cost"] == "10"
    user.click(user.work.decision.by_least_cost)
    assert metrics(user)["Total cost"] == "1"


def test_the_slider_and_the_two_best_cut_offs(biopsies):
    user, decision = biopsies, biopsies.work.decision
    assert not decision.slider.isVisible()
    user.decide_by_cutoff()
    QTest.keyClick(decision.slider, Qt.Key.Key_Home)
    assert metrics(user)["Sensitivity (recall)"] == "100.0%"
    QTest.keyClick(decision.slider, Qt.Key.Key_End)
    assert (metrics(user)["Sensitivity (recall)"], decision.cutoff.text()) == ("0.0%", "")

    rows = pd.read_csv(BIOPSIES).dropna()
    false_alarms, caught, cutoffs = reference.roc_curve(rows.diagnosis == "sick", rows.score_a)
    user.aim_at("youden")
    assert float(decision.cutoff.text()) == cutoffs[(caught - false_alarms).argmax()]
    user.type_cell(user.work.costs.table, 0, 1, "10")
    user.click("Use it")
    assert float(decision.cutoff.text()) == cutoffs[(1000 * (1 - caught) + 400 * false_alarms).argmin()]
    assert "Optimistic" in user.words() and "Cross-validated: the model costs" in user.words()


def test_a_cut_off_that_is_no_number_changes_nothing_and_a_typed_one_is_undone(biopsies):
    biopsies.type(biopsies.work.decision.cutoff, "half")
    assert "“half”" in biopsies.words(biopsies.work.decision)
    assert not biopsies.state.unsaved

    biopsies.type(biopsies.work.decision.cutoff, "0.2")
    assert biopsies.state.unsaved
    biopsies.press("Ctrl+Z")
    assert biopsies.work.decision.by_answers.isChecked()


def test_a_cut_off_stays_with_its_model_as_others_come_and_go(biopsies):
    user, setup, cutoff = biopsies, biopsies.work.setup, biopsies.work.decision.cutoff

    def add(score):
        user.click(setup.add)
        dialog = user.dialog()
        user.pick(dialog.predicted, "predicted")
        user.pick(dialog.score, score)
        user.click(dialog.use)

    def cutoffs():
        shown = []
        for place in range(setup.model.count()):
            user.pick(setup.model, place)
            shown.append((setup.score.currentText(), cutoff.text()))
        return shown

    user.type(cutoff, "0.2")
    add("score_b")  # both are now named after "predicted"
    user.pick(setup.model, 1)
    user.type(cutoff, "0.7")
    assert cutoffs() == [("score_a", "0.2"), ("score_b", "0.7")]
    user.pick(setup.model, 0)
    user.click(setup.remove)
    assert (setup.score.currentText(), cutoff.text()) == ("score_b", "0.7")
    add("score_a")
    first, second = cutoffs()
    assert first == ("score_b", "0.7") and second[1] not in ("0.2", "0.7")
