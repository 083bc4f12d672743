import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tests.gui.user import BIOPSIES, cells, metrics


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
    assert user.work.overview.summary.text().startswith("Misses every “actual = 1” (0 of 10 caught)")
    assert "99.9% is no achievement" in user.words()
    assert (metrics(user)["Accuracy"], metrics(user)["Precision"]) == ("99.9%", "—")
    model, accuracy = user.work.overview.metrics.table.model(), list(metrics(user)).index("Accuracy")
    assert model.index(accuracy, 1).data(Qt.ItemDataRole.DecorationRole)
    user.click_cell(user.work.overview.metrics.table, 4, 0)
    assert "nothing was predicted “1”" in user.words()


def test_dragging_the_point_moves_everything_and_is_one_undo(biopsies):
    user, work = biopsies, biopsies.work
    before = metrics(user)
    user.drag(work.overview.roc, (0.05, 0.55), (0.2, 0.75), (0.45, 0.93))
    cutoff, rows = float(work.decision.cutoff.text()), pd.read_csv(BIOPSIES).dropna()
    caught = ((rows.score_a >= cutoff) & (rows.diagnosis == "sick")).sum()
    assert caught == 93
    assert metrics(user)["Sensitivity (recall)"] == "93.0%"
    assert work.decision.by_cutoff.isChecked()
    assert work.overview.roc.canvas.live.artists[0].get_ydata()[0] == 0.93
    user.press("Ctrl+Z")
    assert metrics(user) == before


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
    user.press("Return")
    assert QApplication.clipboard().image().width() > 1000
    user.click("Save…", overview.roc)
    user.press("Return")
    user.choose_file(tmp_path / "curve")
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")
