from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QLineEdit, QWidget

from engine.analysis import open_analysis
from engine.data.source import open_source
from gui import preferences
from gui.runner import Runner, finish_jobs
from gui.state import State
from gui.tabs.tree import TreeTab
from gui.widgets.basics import column
from resources import FOLDER


class User:
    """Works the tab by mouse and keyboard, and waits for the background after each step."""

    def __init__(self, qtbot):
        self.qtbot, self.window, self.messages = qtbot, QWidget(), []
        self.state = State(self.window)
        self.state.message_changed.connect(self.messages.append)
        self.tab = TreeTab(self.state)
        self.window.setLayout(column(self.tab))
        self.window.resize(1050, 640)
        self.window.show()

    @property
    def learned(self):
        return self.state.analysis.tree

    def wait(self):
        self.qtbot.waitUntil(lambda: not any(runner.busy for runner in self.window.findChildren(Runner)))

    def open(self, file):
        source = open_source(file if isinstance(file, Path) else FOLDER / "examples" / file)
        self.state.open(lambda checkpoint: open_analysis(source, checkpoint))
        self.wait()

    def grow(self, file):
        self.open(file)
        self.click(self.tab.controls.grow)

    def click(self, widget, at=None):
        assert widget.isVisible() and widget.isEnabled()
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, pos=at or widget.rect().center())
        self.wait()

    def press(self, widget, *keys):
        for key in keys:
            self.qtbot.keyClick(widget, key)
            self.wait()

    def pick(self, choice, title):
        choice.showPopup()
        choice.view().setCurrentIndex(choice.model().index(choice.findText(title), 0))
        self.press(choice.view(), Qt.Key.Key_Return)

    def click_node(self, *steps):
        drawing = self.tab.pages.drawing.drawing
        node = drawing.tree.follow(steps)
        assert drawing.tree.steps(node) == steps
        item = drawing.boxes[node]
        drawing.ensureVisible(item)
        self.click(drawing.viewport(), drawing.mapFromScene(item.mapToScene(item.frame.center())))

    def turn_to(self, page):
        bar = self.tab.pages.tabBar()
        self.click(bar, bar.tabRect(self.tab.pages.indexOf(page)).center())

    def name_file(self, path):
        (dialog,) = (dialog for dialog in self.window.findChildren(QFileDialog) if dialog.isVisible())
        dialog.findChild(QLineEdit).setText(str(path))
        dialog.accept()
        self.wait()


@pytest.fixture
def user(qtbot, monkeypatch, tmp_path):
    monkeypatch.setattr(preferences, "folder", lambda purpose: tmp_path)
    monkeypatch.setattr(preferences, "set_folder", lambda purpose, folder: None)
    user = User(qtbot)
    qtbot.addWidget(user.window)
    yield user
    finish_jobs(user.window)
