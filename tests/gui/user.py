"""Drives the real window with clicks and keys, as a user would."""

import threading
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QFileDialog, QLabel, QLineEdit
from shiboken6 import isValid

import resources
from gui.widgets.canvas import Canvas
from gui.window import Window

EXAMPLES = resources.FOLDER / "examples"
BIOPSIES = EXAMPLES / "invented_biopsies.csv"
LEFT = Qt.MouseButton.LeftButton
Key = Qt.Key
_SIGNS = {"warning": "⚠ ", "met": "✓ ", "failed": "✗ ", "unknown": "? "}


class User:
    paints = True  # see late_charts.py

    def __init__(self, size=(1366, 730)):
        self.window = Window()
        self.window.setUpdatesEnabled(self.paints)
        self.window.setWindowState(Qt.WindowState.WindowNoState)
        self.window.resize(*size)
        self.window.show()
        self.state = self.window.state
        self.focus()

    @property
    def work(self):
        return self.window.workspace

    @property
    def message(self):
        message = self.window.message.message
        return str(message.text) if message else ""

    def leave(self):
        for dialog in self.dialogs():
            dialog.reject()
        self.window.close_without_asking()
        self.window.deleteLater()
        self.settle()

    def focus(self):
        (self.dialogs() or [self.window])[-1].activateWindow()
        QApplication.processEvents()

    def settle(self):
        """Until no job runs, no event waits and every chart on show is drawn."""
        quiet = 0
        for _ in range(20_000):
            busy = [thread for thread in threading.enumerate() if thread.name == "gabarito-job" and thread.is_alive()]
            QApplication.processEvents()
            for _ in range(4):  # a new size goes up through the nested layouts one at a time
                QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
            QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            if not quiet:  # the search goes through thousands of objects, so the quiet turns share one
                canvases = self.window.findChildren(Canvas) if not busy and isValid(self.window) else ()
                for canvas in () if self.paints else canvases:
                    _ask_as_if_painted(canvas)
            quiet = 0 if busy or any(isValid(canvas) and canvas.busy for canvas in canvases) else quiet + 1
            if quiet == 3:
                return
            if busy:
                busy[0].join(0.01)
        raise AssertionError("the window never settled")

    def drop(self, *paths, wait=True):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        how = (Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier)
        QApplication.sendEvent(self.window, QDragEnterEvent(QPoint(300, 300), *how))
        QApplication.sendEvent(self.window, QDropEvent(QPointF(300, 300), *how))
        if wait:
            self.settle()

    def click(self, target, within=None, at=None):
        """A widget, or the visible button with this text or, if it is only a sign, this name."""
        widget = self.button(target, within) if isinstance(target, str) else target
        assert widget.isVisible() and widget.isEnabled()
        QTest.mouseClick(widget, LEFT, pos=at or QPoint(8, widget.height() // 2))
        self.settle()

    def button(self, text, within=None):
        buttons = (within or self.window).findChildren(QAbstractButton)
        return [
            button for button in buttons if button.isVisible() and (button.text() or button.accessibleName()) == text
        ][-1]

    def press(self, keys):
        self.focus()
        QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(keys))
        self.settle()

    def press_in(self, widget, *keys):
        for key in keys:
            QTest.keyClick(widget, key)
            self.settle()

    def type(self, field, text, enter=True):
        field.setFocus()
        QTest.keyClick(field, Key.Key_A, Qt.KeyboardModifier.ControlModifier)
        QTest.keyClick(field, Key.Key_Delete)
        self.write(text, field)
        if enter:
            QTest.keyClick(field, Key.Key_Return)
        self.settle()

    def write(self, text, field=None):
        """Letter by letter, into whatever has the focus unless a field is given."""
        for letter in text:
            target = field or QApplication.focusWidget()
            # QTest maps only Latin-1 to keys, so each letter goes as the text of a key event.
            QTest.sendKeyEvent(QTest.KeyAction.Click, target, Key.Key_unknown, letter, Qt.KeyboardModifier.NoModifier)

    def paste(self, text):
        QApplication.clipboard().setText(text)
        self.press("Ctrl+V")

    def pick(self, choice, title):
        assert choice.isVisible() and choice.isEnabled()
        place = title if isinstance(title, int) else choice.findText(title)
        assert place >= 0, [choice.itemText(at) for at in range(choice.count())]
        choice.showPopup()
        choice.view().setCurrentIndex(choice.model().index(place, 0))
        QTest.keyClick(choice.view(), Key.Key_Return)
        self.settle()

    def tab(self, page):
        """One of the window's tabs, or of the pages within one."""
        tabs = page.parent().parent()
        self.click(tabs.tabBar(), at=tabs.tabBar().tabRect(tabs.indexOf(page)).center())

    def wait_for_every_tab(self):
        """Let the tabs that nobody has asked for make their widgets, as they do in the window's spare moments."""
        for _ in self.work.build_other_tabs():
            self.settle()

    def data_page(self, name):
        """Turn to "rows", "labels", "cases" or "reading" in the Data tab."""
        page = getattr(self.work.data, name)
        self.tab(self.work.data)
        self.tab(page)
        return page

    def point_at_column(self, name):
        """Bring a column of the Data tab's table into view, and return its header and its place."""
        page = self.work.data.rows
        place = page.table.model().header.index(name)
        page.table.horizontalScrollBar().setValue(page.header.sectionPosition(place))
        return page.header, place

    def select_column(self, name, modifier=Qt.KeyboardModifier.NoModifier):
        header, place = self.point_at_column(name)
        at = QPoint(header.sectionViewportPosition(place) + 20, header.height() - 8)
        QTest.mouseClick(header.viewport(), LEFT, modifier, at)

    def click_role(self, name, title):
        """The chip with this title above a column."""
        header, place = self.point_at_column(name)
        self.click(header.viewport(), at=next(at.center() for chip, at in header.chips(place) if chip.title == title))

    def choose_role(self, name, *titles):
        """Through a column's menu, and any menu within it."""
        header, place = self.point_at_column(name)
        self.click(header.viewport(), at=header.chips(place)[-1][1].center())
        for title in titles:
            menu = QApplication.activePopupWidget()
            menu.setActiveAction(next(action for action in menu.actions() if action.text() == title))
            if QApplication.activePopupWidget() is menu:
                self.press_in(menu, Key.Key_Return)

    def roles(self):
        """The role that the Data tab shows above each column that has one."""
        page = self.work.data.rows
        places = enumerate(page.table.model().header)
        chips = ((name, chip) for place, name in places for chip, _ in page.header.chips(place))
        return {name: chip.title for name, chip in chips if chip.role and chip.opens_menu}

    def decide_by_cutoff(self):
        """Turn from the predicted column to the score, which brings the slider and the goals."""
        self.click(self.work.decision.by_cutoff)

    def aim_at(self, goal):
        """Press the button for "youden" or "cheapest"."""
        self.decide_by_cutoff()
        self.click(getattr(self.work.decision, goal))

    def open_typed_dialog(self):
        self.press("Ctrl+M")
        return self.dialog()

    def open_for_tree(self, file):
        """A path, or the name of an example's file."""
        self.drop(EXAMPLES / file)
        self.tab(self.work.tree)

    def grow(self, file):
        self.open_for_tree(file)
        self.click(self.work.tree.controls.grow)

    def click_node(self, *steps):
        drawing = self.work.tree.pages.drawing.drawing
        node = drawing.tree.follow(steps)
        assert drawing.tree.steps(node) == steps
        item = drawing.boxes[node]
        drawing.ensureVisible(item)
        self.click(drawing.viewport(), at=drawing.mapFromScene(item.mapToScene(item.frame.center())))

    def click_cell(self, table, row, column):
        index = table.model().index(row, column)
        table.scrollTo(index)
        QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(index).center())
        self.settle()

    def type_cell(self, table, row, column, text, enter=True):
        self.click_cell(table, row, column)
        self.type(table.findChild(QLineEdit), text, enter)

    def click_heading(self, header, section):
        middle = header.sectionViewportPosition(section) + header.sectionSize(section) // 2
        across = header.orientation() == Qt.Orientation.Horizontal
        QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(middle, 8) if across else QPoint(8, middle))
        self.settle()

    def drag(self, chart, *points):
        """Through points of the chart's first axes."""
        canvas = chart.canvas

        def pixel(point):
            x, y = canvas.figure.axes[0].transData.transform(point) / canvas.devicePixelRatioF()
            return QPoint(round(x), round(canvas.height() - y))

        QTest.mousePress(canvas, LEFT, pos=pixel(points[0]))
        for point in points[1:]:
            QTest.mouseMove(canvas, pixel(point))
        QTest.mouseRelease(canvas, LEFT, pos=pixel(points[-1]))
        self.settle()

    def dialogs(self):
        return [dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible()]

    def dialog(self):
        self.focus()
        return self.dialogs()[-1]

    def choose_file(self, path: Path):
        dialog = self.dialog()
        assert isinstance(dialog, QFileDialog)
        self.type(dialog.findChild(QLineEdit, "fileNameEdit"), str(path))

    def words(self, within=None):
        """All the text on show, with a character for each drawn sign."""
        shown = (label for label in (within or self.window).findChildren(QLabel) if label.isVisible())
        return "\n".join(_SIGNS.get(getattr(label, "sign", None), "") + label.text() for label in shown)


def _ask_as_if_painted(canvas):
    if canvas.isVisible() and not canvas.visibleRegion().isEmpty():
        canvas._request_picture()


def cells(table):
    model = table.model()
    return [[model.index(r, c).data() for c in range(model.columnCount())] for r in range(model.rowCount())]


def metrics(user):
    return {name: value for name, value, *_ in cells(user.work.overview.metrics.table)}
