import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from tests.gui.fit_faults import faults
from tests.gui.user import BIOPSIES, cells, metrics

LAPTOP_AT_125 = (1093, 550)


def figures(user):
    return {tile.texts[0]: tile.texts[1] for tile in user.work.overview.headline.figures.tiles if tile.isVisible()}


def is_whole(widget):
    return widget.visibleRegion().boundingRect() == widget.rect()


def test_the_rain_example(user):
    user.click("Rain forecast")
    assert cells(user.work.overview.matrix.table) == [
        ["40", "10", "50"],
        ["15", "35", "50"],
        ["55", "45", "100"],
    ]
    shown = metrics(user)
    assert (shown["Accuracy"], shown["Sensitivity (recall)"], shown["Precision"]) == ("75.0%", "80.0%", "72.7%")
    assert figures(user) == {"Accuracy": "75.0%", "Sensitivity": "80.0%", "Specificity": "70.0%", "Precision": "72.7%"}
    assert "Judging the column “forecast” against “actual”, 100 cases." in user.words()
    assert user.work.overview.matrix.named_cells.cell_name(0, 1) == "false negatives"
    assert user.work.overview.by_class.isVisible()
    user.click(user.work.overview.headline.figures.tiles[1])
    assert "TP / (TP + FN) = 40 / 50 = 80.0%" in user.words()
    assert "⚠" not in user.words()
    user.pick(user.work.overview.matrix.showing, "% of true class")
    assert cells(user.work.overview.matrix.table)[1][:2] == ["30.0%", "70.0%"]


def test_nobody_takes_the_rare_class_for_a_success(user):
    user.click("9,990 against 10")
    assert user.work.overview.headline.sentence.text().startswith("Misses every “actual = 1” (0 of 10 caught)")
    assert "99.9% is no achievement" in user.words()
    assert (metrics(user)["Accuracy"], metrics(user)["Precision"]) == ("99.9%", "—")
    model, accuracy = user.work.overview.metrics.table.model(), list(metrics(user)).index("Accuracy")
    assert model.index(accuracy, 1).data(Qt.ItemDataRole.DecorationRole)
    user.click_cell(user.work.overview.metrics.table, 4, 0)
    assert "nothing was predicted “1”" in user.words()


def test_dragging_the_point_moves_everything_and_is_one_undo(biopsies):
    user, work = biopsies, biopsies.work
    user.decide_by_cutoff()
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


def test_only_a_deliberate_choice_replaces_the_predictions_and_it_is_said(biopsies):
    user, overview = biopsies, biopsies.work.overview
    user.drag(overview.roc, (0.2, 0.75), (0.45, 0.93))
    assert not user.state.unsaved and not overview.headline.departures.isVisible()
    user.decide_by_cutoff()
    assert "Judging “score_a” ≥ 0.5 against “diagnosis”" in user.words()
    assert "The column “predicted” is not used." in user.words()
    chosen = user.state.settings
    user.drag(overview.roc, (0.45, 0.93))
    notch = (QPoint(), QPoint(0, 120), Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
    wheel = QWheelEvent(QPointF(5, 5), QPointF(5, 5), *notch, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(user.work.decision.slider, wheel)
    assert user.state.settings == chosen


def test_notes_fold_away_and_the_other_metrics_fill_the_tab(biopsies):
    assert "were left out" not in biopsies.words()
    biopsies.click("2 notes")
    assert "2 rows of 502 were left out" in biopsies.words() and "it is right 78.3% of the time" in biopsies.words()
    main = metrics(biopsies)
    biopsies.click("All")
    assert metrics(biopsies).keys() > main.keys()
    biopsies.press("Esc")
    assert metrics(biopsies) == main


@pytest.mark.parametrize(("language", "field"), [("en", "general"), ("pt_BR", "laboratory"), ("pt_BR", "credit")])
def test_every_main_metric_is_in_view_at_125_per_cent(user, language, field):
    user.window.switch_language(language)
    user.drop(BIOPSIES)
    user.window.commands.field.fields[field].trigger()
    user.window.resize(*LAPTOP_AT_125)
    user.type_cell(user.work.costs.table, 0, 1, "3")
    table = user.work.overview.metrics.table
    large = {tile.line.metric.key for tile in user.work.overview.headline.figures.tiles if is_whole(tile)}
    listed = {line.metric.key for at, line in enumerate(table.model().lines) if not table.isRowHidden(at)}
    assert large | listed == {line.metric.key for line in table.model().lines} and "total_cost" in large
    assert is_whole(table) and table.verticalScrollBar().maximum() == 0


def test_a_risk_leads_with_its_calibration_until_a_cut_off_is_chosen(user, table_file):
    draw = np.random.default_rng(1)
    risks = draw.beta(2, 30, 2000).round(4)
    rows = [f"{int(draw.random() < risk / 2)},{risk}" for risk in risks]
    user.drop(table_file("\n".join(["outcome,risk", *rows])))
    overview = user.work.overview
    assert overview.calibration.canvas.figure and not overview.matrix.isVisible()
    assert user.words().count("The risks are too high") == 1 and "Accuracy" not in figures(user)
    user.type(user.work.decision.cutoff, "0.1")
    assert overview.matrix.isVisible() and not overview.calibration.isVisible()
    assert "⚠ The risks are too high" in user.words()


def test_ten_classes_are_shown_whole(user, table_file):
    names = ["airplane", "automobile", "bird", "cat", "deer", "dog", "frog", "horse", "ship", "truck"]
    lines = [f"{names[n % 10]},{names[(n + (n % 7 == 0)) % 10]}" for n in range(1000)]
    user.window.resize(*LAPTOP_AT_125)
    user.drop(table_file("\n".join(["actual,predicted", *lines])))
    table = user.work.overview.matrix.table
    assert is_whole(table) and table.verticalScrollBar().maximum() == 0
    assert [fault for fault in faults(user.window) if "Cost matrix" not in fault] == []


def test_many_classes_get_a_full_matrix_and_a_table_of_classes(user, table_file):
    names = [f"a long name for class number {n}" for n in range(50)]
    lines = [f"{names[n % 50]},{names[(n + (n % 7 == 0)) % 50]}" for n in range(1000)]
    user.drop(table_file("\n".join(["actual,predicted", *lines])))
    overview = user.work.overview
    assert len(cells(overview.matrix.table)) == 51
    assert len(cells(user.work.costs.table)) == 50
    user.click("Each class")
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
