import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.base.problems import Problem
from engine.base.text import Text
from gui.runner import DRAWING
from tests.gui.user import LEFT, cells, metrics

pytestmark = pytest.mark.pixels


@pytest.fixture
def roc(biopsies):
    biopsies.decide_by_cutoff()
    return biopsies.work.overview.roc


def noting(chart, notes):
    def draw(figure, theme):
        notes.append((threading.current_thread() is threading.main_thread(), DRAWING.locked()))
        return chart.draw(figure, theme)

    return replace(chart, draw=draw)


def test_a_chart_is_drawn_once_in_turn_on_a_worker_and_only_when_it_is_seen(biopsies, roc):
    notes = []
    biopsies.tab(biopsies.work.data)
    roc.canvas.show_chart(noting(roc.chart, notes), None)
    biopsies.settle()
    assert not notes
    biopsies.tab(biopsies.work.overview)
    assert notes == [(False, True)]
    assert roc.canvas.figure.bbox.size.round().tolist() == [roc.canvas.width(), roc.canvas.height()]


def test_a_chart_that_is_out_of_date_takes_no_drag_and_the_new_one_marks_the_newest_cut_off(biopsies, roc):
    before = biopsies.state.settings
    with DRAWING:
        roc.canvas.show_chart(replace(roc.chart), biopsies.state.shown)
        for _ in range(3):
            QApplication.processEvents()
        QTest.mouseClick(roc.canvas, LEFT)
        assert biopsies.state.settings == before
        QTest.mouseClick(biopsies.work.decision.youden, LEFT)
    biopsies.settle()
    assert biopsies.state.settings != before
    assert roc.canvas.live.artists[0].get_ydata()[0] == biopsies.state.shown.one_vs_rest.tp / 100


def test_a_chart_that_cannot_be_drawn_leaves_no_old_picture_and_is_not_tried_for_ever(biopsies, roc):
    def refuse(*_):
        raise Problem(Text("Working"))

    notes = []
    roc.canvas.show_chart(noting(replace(roc.chart, draw=refuse), notes), None)
    biopsies.settle()
    assert roc.canvas.figure is None and len(notes) == 1


def test_the_numbers_follow_a_held_slider_while_the_chart_stays_put(biopsies, roc):
    user, slider = biopsies, biopsies.work.decision.slider
    figure, place = roc.canvas.figure, roc.canvas.mapToGlobal(QPoint())
    slider.setSliderDown(True)
    slider.setSliderPosition(0)
    user.settle()
    assert metrics(user)["Sensitivity (recall)"] == "100.0%"
    assert cells(user.work.overview.matrix.table)[0][0] == "100"
    assert roc.canvas.figure is figure and roc.canvas.mapToGlobal(QPoint()) == place
    slider.setSliderDown(False)
    user.settle()
    assert user.work.overview.headline.sentence.textInteractionFlags() == Qt.TextInteractionFlag.TextSelectableByMouse
    width = roc.canvas.width()
    user.window.resize(1600, 800)
    user.settle()
    assert roc.canvas.width() > width


def test_slow_intervals_and_findings_arrive_once_the_held_slider_rests(biopsies, qtbot):
    user, slider = biopsies, biopsies.work.decision.slider
    user.type_cell(user.work.costs.table, 0, 1, "8")
    user.aim_at("cheapest")

    def f1():
        return next(row[1:3] for row in cells(user.work.overview.metrics.table) if row[0] == "F1")

    slider.setSliderDown(True)
    slider.setSliderPosition(0)
    assert f1() == ["0.333", ""] and "would cost" not in user.words()
    qtbot.waitUntil(lambda: "–" in f1()[1] and "would cost" in user.words())
    slider.setSliderDown(False)


@pytest.mark.parametrize("tab", ["overview", "cutoff"])
def test_a_moved_mark_leaves_no_trace(biopsies, tab):
    page = getattr(biopsies.work, tab)
    biopsies.decide_by_cutoff()
    biopsies.tab(page)
    canvas = (page.roc if tab == "overview" else page.chart).canvas
    biopsies.drag(canvas.parent(), (0.1, 0.8), (0.3, 0.85))
    before, around = canvas.grab().toImage(), canvas._region(canvas._picture.marked_boxes)
    biopsies.drag(canvas.parent(), (0.3, 0.7), (0.2, 0.85))
    after, around = canvas.grab().toImage(), around.united(canvas._region(canvas._picture.marked_boxes))
    assert before != after
    for image in (before, after):
        with QPainter(image) as painter:
            painter.setClipRegion(around)
            painter.fillRect(image.rect(), "black")
    assert before == after
