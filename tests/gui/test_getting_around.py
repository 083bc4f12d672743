"""The start page, dimmed tabs, the wheel and the one strong button."""

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QWheelEvent
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QApplication, QComboBox, QSlider, QTabBar

from gui.style import dimmed, theme
from tests.gui.user import EXAMPLES, cells


def dimmed_tabs(user):
    bar = user.work.tabs.tabBar()
    return [bar.tabText(at) for at in range(bar.count()) if bar.tabTextColor(at) == QColor(dimmed())]


def test_the_start_page_leaves_the_analysis_as_it_is(biopsies):
    user = biopsies
    user.type_cell(user.work.costs.table, 0, 1, "20", enter=False)
    user.click("Start page")
    assert "Drop a table here" in user.words() and not user.work.isVisible() and not user.dialogs()
    user.window.switch_language("pt_BR")
    user.settle()
    user.click("Voltar a “invented_biopsies.csv”")
    assert user.work.isVisible() and cells(user.work.costs.table)[0][1] == "20"


def test_an_example_opens_from_the_start_page(biopsies):
    biopsies.press("Alt+Home")
    biopsies.click("Rain forecast")
    assert biopsies.work.isVisible() and biopsies.state.name == "rain.csv"
    assert not biopsies.window.commands.start.isChecked()


def test_a_tab_that_cannot_apply_is_dimmed_and_says_why(biopsies):
    user, tabs = biopsies, biopsies.work.tabs
    assert dimmed_tabs(user) == []
    user.drop(EXAMPLES / "rain.csv")
    assert dimmed_tabs(user) == ["Cut-off && cost", "Compare", "Curves"]
    for tab in (user.work.cutoff, user.work.compare, user.work.curves):
        user.tab(tab)
        assert tab.page.reason.isVisible() and tab.page.reason.text() in tabs.tabToolTip(tabs.indexOf(tab))
    user.type_cell(user.work.costs.table, 0, 1, "5")
    assert dimmed_tabs(user) == ["Compare", "Curves"]


def test_the_wheel_changes_no_control(biopsies):
    user, work = biopsies, biopsies.work
    user.decide_by_cutoff()
    user.tab(work.cutoff)
    user.pick(work.cutoff.goal.kind, "Sensitivity of at least")
    before = user.state.settings
    kinds = (QComboBox, QSlider, QAbstractSpinBox, QTabBar)
    controls = [control for kind in kinds for control in work.findChildren(kind) if control.isVisible()]
    assert work.decision.slider in controls and work.cutoff.goal.share in controls
    for control in controls:
        at, how = QPointF(5, 5), (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase)
        notch = QWheelEvent(at, control.mapToGlobal(at), QPoint(), QPoint(0, -120), *how, False)
        QApplication.sendEvent(control, notch)
        assert not notch.isAccepted()
    assert user.state.settings == before and work.cutoff.one_cutoff.isVisible()


@pytest.mark.pixels
def test_export_is_the_one_strong_button(biopsies):
    biopsies.tab(biopsies.work.tree)
    picture = biopsies.window.grab().toImage()
    strong = [
        button.text()
        for button in biopsies.window.findChildren(QAbstractButton)
        if button.isVisible()
        and picture.pixelColor(button.mapTo(biopsies.window, QPoint(button.width() - 7, 6))) == QColor(theme().right)
    ]
    assert strong == ["Export report"]
