"""The menus and the toolbar: every command, with its keys."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar

from engine.examples import EXAMPLES
from engine.language import LANGUAGES, current_language
from engine.text import Text
from gui import preferences
from gui.widgets.basics import caption, framed, row, tooltip
from gui.widgets.progress import ProgressStrip

if TYPE_CHECKING:
    from gui.window import Window

Key = QKeySequence.StandardKey


class Commands(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._state = window, window.state
        files, state = window.files, window.state
        self.open = self._action(Text("Open…"), files.ask_to_open, Key.Open)
        self.paste = self._action(Text("Paste a table"), files.paste, Key.Paste)
        self.type_matrix = self._action(Text("Type a confusion matrix…"), window.type_matrices, "Ctrl+M")
        self.reload = self._action(Text("Reload the file"), files.reload, "F5")
        self.go_back = self._action(Text("Go back to the unsaved analysis"), files.go_back)
        self.save = self._action(Text("Save"), files.save, Key.Save)
        self.save_as = self._action(Text("Save as…"), files.save_as, "Ctrl+Shift+S")
        self.export = self._action(Text("Export report…"), window.export, "Ctrl+E")
        self.undo = self._action(Text("Undo"), state.undo, Key.Undo)
        self.redo = self._action(Text("Redo"), state.redo, "Ctrl+Y", "Ctrl+Shift+Z")
        self.labels = self._action(Text("Labels…"), partial(state.asked_for.emit, "labels"), "Ctrl+L")
        self.reading = self._action(Text("How the file is read…"), partial(state.asked_for.emit, "reading"), "Ctrl+I")
        self.guide = self._action(Text("Guide"), window.show_help, "F1")
        self.save.setToolTip(tooltip(Text("Save the data and every setting in one file")))
        self._menus = self._fill_menus()
        self._toolbar = self._fill_toolbar()
        for signal in (state.changed, state.runner.busy_changed):
            signal.connect(self._enable)
        self._enable()

    def remove(self) -> None:
        self._window.menuBar().clear()
        self._window.removeToolBar(self._toolbar)
        for action in self.findChildren(QAction):
            action.setShortcuts([])
        for part in (*self._menus, self._toolbar, self):
            part.deleteLater()

    def _action(self, title: object, slot: Callable[[], object], *keys: Key | str) -> QAction:
        action = QAction(caption(title), self)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.triggered.connect(lambda: slot())
        return action

    def _fill_menus(self) -> list[QMenu]:
        window, bar = self._window, self._window.menuBar()
        titles = (Text("&File"), Text("&Edit"), Text("&Language"), Text("&Help"))
        file, edit, language, help_menu = menus = [bar.addMenu(str(title)) for title in titles]
        file.addAction(self.open)
        self._recent = file.addMenu(str(Text("Recent files")))
        file.aboutToShow.connect(self._list_recent)
        file.addMenu(str(Text("Examples"))).addActions(
            [self._action(example.title, partial(window.files.open_example, example)) for example in EXAMPLES]
        )
        file.addActions([self.paste, self.type_matrix, self.reload, self.go_back])
        file.addSeparator()
        file.addActions([self.save, self.save_as, self.export])
        file.addSeparator()
        file.addAction(self._action(Text("Quit"), window.close, "Ctrl+Q"))
        edit.addActions([self.undo, self.redo])
        edit.addSeparator()
        edit.addActions([self.labels, self.reading])
        languages = QActionGroup(self)
        for code, name in LANGUAGES.items():
            action = languages.addAction(self._action(name, partial(window.switch_language, code)))
            action.setCheckable(True)
            action.setChecked(code == current_language())
        language.addActions(languages.actions())
        help_menu.addActions([self.guide, self._action(Text("About Gabarito"), partial(window.show_help, "about"))])
        return menus

    def _fill_toolbar(self) -> QToolBar:
        bar = QToolBar(str(Text("Commands")), self._window)
        bar.setMovable(False)
        bar.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        bar.toggleViewAction().setVisible(False)
        bar.addActions([self.open, self.save, self.export])
        bar.addSeparator()
        bar.addActions([self.undo, self.redo])
        progress = framed(row(None, ProgressStrip(self._state.runner), ProgressStrip(self._window.files.saver)))
        progress.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        bar.addWidget(progress)
        bar.addAction(self.guide)
        self._window.addToolBar(bar)
        return bar

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in preferences.recent_files():
            self._recent.addAction(caption(path)).triggered.connect(partial(self._open_recent, path))
        self._recent.setEnabled(not self._recent.isEmpty())

    def _open_recent(self, path: Path, *_: object) -> None:
        self._window.files.open_path(path)

    def _enable(self) -> None:
        state, analysis = self._state, self._state.analysis
        source = analysis and analysis.inputs.source
        for action in (self.save, self.save_as):
            action.setEnabled(analysis is not None and not state.runner.busy)
        self.export.setEnabled(state.evaluation is not None and not state.runner.busy)
        self.reload.setEnabled(bool(source and source.path))
        self.go_back.setVisible(self._window.files.put_aside is not None)
        self.labels.setEnabled(source is not None)
        self.reading.setEnabled(source is not None)
        self.undo.setEnabled(state.can_undo)
        self.redo.setEnabled(state.can_redo)
