import csv

import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QScrollArea
from sklearn import metrics as reference

from tests.gui.user import BIOPSIES, EXAMPLES, cells, metrics


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row[0]: row[1:] for row in csv.reader(file)}


def test_open_pick_cost_cut_off_and_export(user, tmp_path):
    user.click("Open a file…")
    user.choose_file(BIOPSIES)
    work = user.work
    user.pick(work.setup.predicted, "(none)")
    user.pick(work.setup.score, "score_b")
    user.type_cell(work.costs.table, 0, 1, "20,5")
    user.type(work.decision.cutoff, "0,25")
    user.press("Ctrl+E")
    dialog = user.dialog()
    user.type(dialog.form.folder, str(tmp_path / "report"))

    rows = pd.read_csv(BIOPSIES).dropna()
    sick, flagged = rows.diagnosis == "sick", rows.score_b >= 0.25
    tn, fp, fn, tp = reference.confusion_matrix(sick, flagged).ravel()
    matrix, numbers = read(tmp_path / "report/confusion_matrix.csv"), read(tmp_path / "report/metrics.csv")
    assert [matrix["sick"][:2], matrix["healthy"][:2]] == [[str(tp), str(fn)], [str(fp), str(tn)]]
    assert float(numbers["Total cost"][0]) == 20.5 * fn + fp
    assert float(numbers["F1"][0]) == pytest.approx(reference.f1_score(sick, flagged))
    assert float(numbers["AUC"][0]) == pytest.approx(reference.roc_auc_score(sick, rows.score_b))
    assert read(tmp_path / "report/about.csv")["Decided by"] == ["“score_b” ≥ 0.25"]
    assert {"summary.png", "roc_curve.png", "confusion_matrix.png"} <= {p.name for p in (tmp_path / "report").iterdir()}
    assert cells(work.overview.matrix.table)[0][:2] == [f"{tp}  TP", f"{fn}  FN"]


def test_the_main_job_needs_no_mouse(biopsies, tmp_path):
    user, work = biopsies, biopsies.work

    def tab_to(widget):
        for _ in range(60):
            if QApplication.focusWidget() is widget:
                return
            user.press("Tab")
        raise AssertionError(f"Tab never reaches {widget.accessibleName() or widget}")

    tab_to(work.setup.score)
    user.press("Down")
    tab_to(work.costs.table)
    for keys in ("Right", "7", "Return"):
        user.press(keys)
    tab_to(work.decision.cheapest)
    user.press("Space")
    tab_to(work.overview.matrix.table)
    user.press("Return")
    assert work.rows.isVisible()
    user.press("Ctrl+1")
    assert user.state.evaluation.shown.model.score_name == "score_b"
    assert user.state.evaluation.costs[0, 1] == 7
    assert user.state.evaluation.shown.rule.goal.kind == "cheapest"
    user.press("Ctrl+E")
    user.type(user.dialog().form.folder, str(tmp_path / "report"))
    assert (tmp_path / "report/summary.png").exists()


def test_the_rain_example(user):
    user.click("Rain forecast")
    assert cells(user.work.overview.matrix.table) == [
        ["40  TP", "10  FN", "50"],
        ["15  FP", "35  TN", "50"],
        ["55", "45", "100"],
    ]
    shown = metrics(user)
    assert (shown["Accuracy"], shown["Sensitivity (recall)"], shown["Precision"]) == ("75.0%", "80.0%", "72.7%")
    assert "TP / (TP + FN) = 40 / 50 = 80.0%" in user.words()
    assert "⚠" not in user.words()
    user.pick(user.work.overview.matrix.showing, "% of true class")
    assert cells(user.work.overview.matrix.table)[1][:2] == ["30.0%  FP", "70.0%  TN"]


def test_nobody_takes_the_rare_class_for_a_success(user):
    user.click("9,990 against 10")
    assert user.work.overview.summary.text().startswith("Misses every “1” (0 of 10 caught)")
    assert "99.9% is no achievement" in user.words()
    assert (metrics(user)["Accuracy"], metrics(user)["Precision"]) == ("⚠ 99.9%", "—")
    user.click_cell(user.work.overview.metrics.table, 4, 0)
    assert "nothing was predicted “1”" in user.words()


def test_a_cell_leads_to_its_rows(biopsies):
    biopsies.click_cell(biopsies.work.overview.matrix.table, 1, 0)
    rows = cells(biopsies.work.rows.table)
    assert biopsies.work.rows.isVisible()
    assert len(rows) == 15
    assert {(row[1], row[5], row[6]) for row in rows} == {("✗ wrong (FP)", "healthy", "sick")}


def test_rows_left_out_come_with_their_line_and_reason(biopsies):
    biopsies.click("2 left out")
    lines = [str(at) for at, line in enumerate(BIOPSIES.read_text().splitlines(), 1) if ",," in line]
    assert [row[:2] for row in cells(biopsies.work.rows.table)] == [
        [n, "left out: “diagnosis” is empty"] for n in lines
    ]


def test_dragging_the_point_moves_everything_and_is_one_undo(biopsies):
    user, work = biopsies, biopsies.work
    before = metrics(user)
    user.drag(work.overview.roc, (0.05, 0.55), (0.2, 0.75), (0.45, 0.93))
    cutoff, rows = float(work.decision.cutoff.text()), pd.read_csv(BIOPSIES).dropna()
    caught = ((rows.score_a >= cutoff) & (rows.diagnosis == "sick")).sum()
    assert caught == 93
    assert metrics(user)["Sensitivity (recall)"] == "93.0%"
    assert work.decision.by_cutoff.isChecked()
    assert work.overview.roc.live.artists[0].get_ydata()[0] == 0.93
    user.press("Ctrl+Z")
    assert metrics(user) == before


def test_the_slider_and_the_two_best_cut_offs(biopsies):
    user, decision = biopsies, biopsies.work.decision
    QTest.keyClick(decision.slider, Qt.Key.Key_Home)
    assert metrics(user)["Sensitivity (recall)"] == "100.0%"
    QTest.keyClick(decision.slider, Qt.Key.Key_End)
    assert (metrics(user)["Sensitivity (recall)"], decision.cutoff.text()) == ("0.0%", "")

    rows = pd.read_csv(BIOPSIES).dropna()
    false_alarms, caught, cutoffs = reference.roc_curve(rows.diagnosis == "sick", rows.score_a)
    user.click(decision.youden)
    assert float(decision.cutoff.text()) == cutoffs[(caught - false_alarms).argmax()]
    user.type_cell(user.work.costs.table, 0, 1, "10")
    user.click("Use it")
    assert float(decision.cutoff.text()) == cutoffs[(1000 * (1 - caught) + 400 * false_alarms).argmin()]
    assert "optimistic" in user.words()


def test_a_typed_cut_off_is_undone_from_its_own_box(biopsies):
    biopsies.type(biopsies.work.decision.cutoff, "0.2")
    assert biopsies.state.unsaved
    biopsies.press("Ctrl+Z")
    assert biopsies.work.decision.by_answers.isChecked()


def test_a_cut_off_that_is_no_number_changes_nothing(biopsies):
    biopsies.type(biopsies.work.decision.cutoff, "half")
    assert "“half”" in biopsies.words(biopsies.work.decision)
    assert not biopsies.state.unsaved


def test_many_classes_get_a_full_matrix_and_a_table_of_classes(user, table_file):
    names = [f"a long name for class number {n}" for n in range(50)]
    lines = [f"{names[n % 50]},{names[(n + (n % 7 == 0)) % 50]}" for n in range(1000)]
    user.drop(table_file("\n".join(["actual,predicted", *lines])))
    overview = user.work.overview
    assert len(cells(overview.matrix.table)) == 51
    assert len(cells(user.work.costs.table)) == 50
    user.pick(overview.metrics.view, "Each class")
    assert [row[0] for row in cells(overview.metrics.classes.table)][:50] == names


def test_a_table_and_a_chart_can_be_copied_or_saved_alone(biopsies, tmp_path):
    user, overview = biopsies, biopsies.work.overview
    overview.matrix.table.setFocus()
    user.press("Ctrl+C")
    assert QApplication.clipboard().text().splitlines()[1] == "sick\t54\t46\t100"
    user.click("Copy", overview.roc)
    assert QApplication.clipboard().image().width() > 1000
    user.click("Save…", overview.roc)
    user.choose_file(tmp_path / "curve")
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("language", ["en", "pt_BR"])
@pytest.mark.parametrize("file", ["invented_biopsies.csv", "rare_class.csv"])
def test_no_tab_needs_scrolling_on_a_small_laptop(user, language, file):
    user.window.switch_language(language)
    user.drop(EXAMPLES / file)
    user.type_cell(user.work.costs.table, 0, 1, "20")
    page = user.window.centralWidget().findChild(QScrollArea, options=Qt.FindChildOption.FindDirectChildrenOnly)
    for place in range(user.work.tabs.count()):
        user.tab(user.work.tabs.widget(place))
        assert (page.verticalScrollBar().maximum(), page.horizontalScrollBar().maximum()) == (0, 0)
    user.tab(user.work.overview)
    assert user.work.overview.metrics.table.verticalScrollBar().maximum() == 0
