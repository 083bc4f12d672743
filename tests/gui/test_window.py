import subprocess
import sys

import pytest
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import (
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QScrollBar,
    QWidget,
)

from engine.features.charts.theme import DARK
from gui.dialogs.error import catch_errors
from tests.gui.user import BIOPSIES, User, cells, metrics


def test_the_empty_window_loads_no_heavy_library():
    script = (
        "import sys, main, gui.application; print(*{'numpy', 'pyarrow', 'matplotlib', 'msgspec'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout.strip() == b""


def test_a_saved_analysis_opens_when_its_file_is_gone(user, table_file, tmp_path):
    path = table_file(BIOPSIES.read_text())
    user.drop(path)
    user.type_cell(user.work.costs.table, 0, 1, "20")
    user.aim_at("cheapest")
    before = metrics(user)
    user.press("Ctrl+S")
    user.choose_file(tmp_path / "work.gabarito")
    assert not user.state.unsaved
    path.unlink()
    second = User()
    second.drop(tmp_path / "work.gabarito")
    assert metrics(second) == before
    assert not second.state.unsaved
    second.leave()


def test_closing_with_unsaved_changes_asks(biopsies, tmp_path):
    user = biopsies
    user.aim_at("youden")
    user.press("Ctrl+Q")
    user.click("Cancel", user.dialog())
    assert user.window.isVisible()
    user.press("Ctrl+Q")
    user.click("Save", user.dialog())
    user.choose_file(tmp_path / "work")
    assert (tmp_path / "work.gabarito").exists()
    assert not user.window.isVisible()


def test_the_language_changes_and_the_analysis_stays(biopsies):
    user = biopsies
    user.type_cell(user.work.costs.table, 0, 1, "20.5")
    user.tab(user.work.cutoff)
    user.window.switch_language("pt_BR")
    user.settle()
    assert user.work.cutoff.isVisible()
    assert cells(user.work.costs.table)[0][1] == "20,5"
    user.press("Ctrl+2")
    assert metrics(user)["Acurácia"] == "87,8%"
    user.press("Ctrl+Z")
    assert cells(user.work.costs.table)[0][1] == "1"


@pytest.mark.pixels
def test_charts_follow_a_dark_palette(biopsies, qapp):
    light = qapp.palette()
    qapp.setPalette(QPalette(QColor("#303030")))
    try:
        biopsies.settle()
        canvas = biopsies.work.overview.roc.canvas
        assert canvas.grab().toImage().pixelColor(2, 2).name() == DARK.paper
    finally:
        qapp.setPalette(light)


def test_every_control_has_an_accessible_name(biopsies):
    kinds = (QComboBox, QLineEdit, QAbstractSpinBox, QAbstractSlider, QAbstractItemView)
    biopsies.click("Compare with score_b")
    biopsies.wait_for_every_tab()
    controls = [
        widget
        for widget in biopsies.work.findChildren(QWidget)
        if isinstance(widget, kinds)
        and not isinstance(widget, QHeaderView | QScrollBar)
        and not isinstance(widget.parent(), kinds)
        and widget.window() is biopsies.window
    ]
    assert len(controls) > 20
    assert [widget for widget in controls if not widget.accessibleName()] == []


def test_the_window_outlives_a_lack_of_memory_and_an_unforeseen_error(biopsies, qapp, monkeypatch):
    biopsies.state.open(lambda _: bytearray(1 << 62))
    biopsies.settle()
    assert "not enough memory" in biopsies.message
    assert metrics(biopsies)["Accuracy"] == "87.8%"

    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    catch_errors(biopsies.window)
    biopsies.state.open(lambda _: 1 / 0)
    biopsies.settle()
    biopsies.click(biopsies.dialog().copy)
    assert "ZeroDivisionError" in qapp.clipboard().text()
    biopsies.click("Close")
    biopsies.aim_at("youden")
    assert metrics(biopsies)["Sensitivity (recall)"] == "75.0%"


def test_a_small_screen_scrolls_and_cuts_off_no_chart(biopsies):
    biopsies.window.resize(683, 370)
    biopsies.tab(biopsies.work.cutoff)
    chart = biopsies.work.cutoff.chart
    assert biopsies.work.cutoff.one_cutoff.height() > biopsies.window.height()
    assert chart.rect().contains(chart.canvas.geometry())
    assert chart.parentWidget().rect().contains(chart.geometry())


def test_long_names_are_shown_whole(user, tmp_path):
    rows = [f"{'diabetic' if at % 3 else 'not diabetic'},0.{at % 3}{at},0.{at % 3}{at % 7}1" for at in range(10, 90)]
    (tmp_path / "a.csv").write_text("\n".join(["truth,logistic_probability,forest_probability", *rows]))
    user.drop(tmp_path / "a.csv")
    rival, table = user.button("Compare with forest_probability"), user.work.costs.table
    assert rival.width() >= rival.sizeHint().width()
    assert user.work.setup.rect().contains(rival.geometry())
    header = table.horizontalHeader()
    assert table.model().headerData(1, header.orientation()) == "not\ndiabetic"
    assert header.sectionSize(1) > header.fontMetrics().horizontalAdvance("diabetic")
    assert header.height() >= 2 * header.fontMetrics().height()
    assert table.verticalScrollBar().maximum() == 0
