"""`gestures.py SMALL LARGE`: median seconds of each gesture, repaint included, in a real window for each file."""

import gc
import json
import runpy
import sys
import time
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import median

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

# By its path, since putting the source tree on the import path would hide the installed copy.
User = runpy.run_path(str(Path(__file__).parents[3] / "gui" / "user.py"))["User"]
LEFT = Qt.MouseButton.LeftButton
ROUNDS, STEPS, EDITS = 5, 12, 3


def timed(gesture):
    started = time.perf_counter()
    gesture()
    for _ in range(3):  # a change posts a layout or a redraw, which posts the repaint
        QApplication.processEvents()
    return time.perf_counter() - started


def drag(user, chart):
    canvas = chart.canvas

    def pixel(step):
        along = 0.15 + 0.5 * step / STEPS
        x, y = canvas.figure.axes[0].transAxes.transform((along, along + 0.3)) / canvas.devicePixelRatioF()
        return QPoint(round(x), round(canvas.height() - y))

    QTest.mousePress(canvas, LEFT, pos=pixel(0))
    user.settle()
    for step in range(1, STEPS + 1):
        before = user.state.shown.rule.cutoff
        yield timed(partial(QTest.mouseMove, canvas, pixel(step)))
        assert user.state.shown.rule.cutoff != before, "the drag did not move the cut-off"
    QTest.mouseRelease(canvas, LEFT, pos=pixel(STEPS))
    user.settle()


def edit_costs(user, _):
    table = user.work.costs.table
    for miss in range(5, 5 + EDITS):
        user.click_cell(table, 0, 1)
        field = table.findChild(QLineEdit)
        user.type(field, str(miss), enter=False)
        yield timed(partial(QTest.keyClick, field, Qt.Key.Key_Return))
        shown = user.state.shown
        assert shown.matrix.total_cost == miss * shown.one_vs_rest.fn + shown.one_vs_rest.fp, (
            "the cost was not taken at once"
        )
        user.settle()


def redraw(user, chart):
    """The chart alone, built and drawn afresh, which is what a drag step would do without its shortcuts."""
    for _ in range(EDITS):
        yield timed(partial(chart.show_chart, chart.chart))
    user.state.changed.emit()
    user.settle()


def measure(users):
    seconds = defaultdict(list)
    for tab in ("overview", "cutoff") * ROUNDS:
        for size, user in users.items():
            user.focus()
            user.tab(getattr(user.work, tab))
            chart = user.work.overview.roc if tab == "overview" else user.work.cutoff.chart
            for gesture in (drag, edit_costs, redraw):
                seconds[f"{gesture.__name__} {tab} {size}"] += gesture(user, chart)
            gc.collect(1)
    return {name: median(each) for name, each in seconds.items()}


application = QApplication([])
application.setStyle("Fusion")
gc.disable()  # as in the product, which collects between events
users = {"small": User(), "large": User()}
for user, path in zip(users.values(), sys.argv[1:], strict=True):
    user.drop(path)
print(json.dumps(measure(users)))
for user in users.values():
    user.leave()
