"""`gestures.py FILE`: the seconds that each gesture holds up the real window, and those of a plain chart's draw."""

import json
import runpy
import sys
import time
from functools import partial
from pathlib import Path
from statistics import median

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

from gui.application import make_application

# By its path, since putting the source tree on the import path would hide the installed copy.
User = runpy.run_path(str(Path(__file__).parents[3] / "gui" / "user.py"))["User"]
LEFT = Qt.MouseButton.LeftButton
STEPS, PIXELS_A_STEP, WATCHED_SECONDS, LOOKING_SECONDS = 25, 4, 1.5, 3


def timed(*actions):
    started = time.perf_counter()
    for action in actions:
        action()
    return time.perf_counter() - started


def plain_draws():
    # Not before the first drop, which would find matplotlib loaded.
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    canvas = FigureCanvasAgg(Figure((4.6, 4.8)))
    axes = canvas.figure.add_subplot(xlabel="False alarms", ylabel="Sensitivity")
    shares = [step / 500 for step in range(501)]
    axes.plot(shares, [share**0.3 for share in shares], label="score")
    axes.grid()
    axes.legend()
    return [timed(canvas.draw) for _ in range(15)]


def watch(seconds):
    """The longest turn of the event loop in so many seconds."""
    pauses, end = [], time.perf_counter() + seconds
    while time.perf_counter() < end:
        pauses.append(timed(QApplication.processEvents))
        time.sleep(0.002)
    return max(pauses)


def longest_pause(user, gesture):
    """The gesture itself, or any turn of the event loop while what it started arrives."""
    pause = max(timed(gesture), watch(WATCHED_SECONDS))
    user.settle()
    return pause


def first_drop(user, path):
    """The longest pause from the drop until the results are drawn, for a user who took a while to find the file."""
    user.window.prepare()
    watch(LOOKING_SECONDS)
    pauses = [timed(partial(user.drop, path, wait=False))]
    while user.work is None:
        pauses.append(watch(0.1))
    return max(*pauses, longest_pause(user, lambda: None))


def drag_steps(user):
    user.decide_by_cutoff()
    slider = user.work.decision.slider
    handle = QPoint(8 + round((slider.width() - 16) * slider.value() / slider.maximum()), slider.height() // 2)
    step = QPoint(PIXELS_A_STEP if handle.x() < slider.width() / 2 else -PIXELS_A_STEP, 0)
    QTest.mousePress(slider, LEFT, pos=handle)
    user.settle()
    for count in range(1, STEPS + 1):
        before = user.state.shown.rule.cutoff
        # A change posts a layout, which posts the repaint.
        yield timed(partial(QTest.mouseMove, slider, handle + step * count), *[QApplication.processEvents] * 3)
        assert user.state.shown.rule.cutoff != before, "the drag did not move the cut-off"
    QTest.mouseRelease(slider, LEFT)
    user.settle()


def cost_edits(user):
    table = user.work.costs.table
    for miss in (5, 6, 7):
        user.click_cell(table, 0, 1)
        field = table.findChild(QLineEdit)
        user.type(field, str(miss), enter=False)
        yield longest_pause(user, partial(QTest.keyClick, field, Qt.Key.Key_Return))
        counts = user.state.shown.one_vs_rest
        assert user.state.shown.matrix.total_cost == miss * counts.fn + counts.fp, "the cost was not taken"


def measure(user):
    draws, drags, edits, changes = plain_draws(), [], [], []
    tabs, bar = user.work.tabs, user.work.tabs.tabBar()
    for place in (*range(1, tabs.count()), 0):
        changes.append(longest_pause(user, partial(QTest.mouseClick, bar, LEFT, pos=bar.tabRect(place).center())))
        if tabs.currentWidget() in (user.work.overview, user.work.cutoff):
            drags.append(median(drag_steps(user)))
            draws += plain_draws()  # beside the drag, so that a slow spell of the machine falls on both
            edits.append(median(cost_edits(user)))
    return {"draw": median(draws + plain_draws()), "drag": max(drags), "cost": max(edits), "tab": max(changes)}


application = make_application()
user = User()
dropping = first_drop(user, sys.argv[1])
print(json.dumps(measure(user) | {"drop": dropping}))
user.leave()
