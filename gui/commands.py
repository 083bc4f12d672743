"""The main window's menus, toolbar and keyboard shortcuts are built here, from one QAction for each command.

An action calls a method that it was handed, or emits `state.asked_for` with the name of a page or dialog, such as
"costs", which the window then brings forward.
"""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QDateTime, QEvent, QLocale, QObject, QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from engine.base.language import LANGUAGES, current_language
from engine.base.text import Text
from engine.workflow.examples import EXAMPLES
from gui import preferences
from gui.field_menu import FieldMenu
from gui.files import Files
from gui.recovery import Recovery
from gui.reloading import has_files
from gui.saving import Saving
from gui.state import State
from gui.style import scaled, theme
from gui.text_size import text_size_menu
from gui.widgets.basics import caption, framed, row, tooltip
from gui.widgets.progress import ProgressStrip
from gui.widgets.signs import Sign, icon

Key = QKeySequence.StandardKey


class Commands(QObject):
    """This makes the window's actions, and enables each as the state allows."""

    def __init__(
        self,
        window: QMainWindow,
        state: State,
        files: Files,
        saving: Saving,
        recovery: Recovery,
        *,
        export: Callable[[], None],
        switch_start_page: Callable[[], None],
        type_matrices: Callable[[], None],
        show_help: Callable[[str], None],
        switch_language: Callable[[str], None],
        restyle: Callable[[], None],
    ) -> None:
        super().__init__(window)
        self._window = window
        self._state = state
        self._files = files
        self._recovery = recovery
        self.start = self._action(Text("Start page"), switch_start_page, "Alt+Home")
        self.start.setCheckable(True)
        self.open = self._action(Text("Open…"), files.ask_to_open, Key.Open)
        self.add_file = self._action(Text("Add a file…"), files.ask_to_add)
        self.apply = self._action(Text("Apply to new cases…"), files.deciding.start)
        self.apply_saved = self._action(Text("Apply a saved combination…"), files.deciding.by_saved_combination)
        self.paste = self._action(Text("Paste a table"), files.paste, Key.Paste)
        self.type_matrix = self._action(Text("Type a confusion matrix…"), type_matrices, "Ctrl+M")
        self.plan = self._action(Text("Plan a study…"), partial(state.asked_for.emit, "plan"))
        self.reload = self._action(Text("Reload the file"), files.reload, "F5")
        self.save = self._action(Text("Save"), saving.save, Key.Save)
        self.save_as = self._action(Text("Save as…"), saving.save_as, "Ctrl+Shift+S")
        self.export = self._action(Text("Export report…"), export, "Ctrl+E")
        self.undo = self._action(Text("Undo"), state.undo, Key.Undo)
        self.redo = self._action(Text("Redo"), state.redo, "Ctrl+Y", "Ctrl+Shift+Z")
        self.labels = self._action(Text("Labels and names"), partial(state.asked_for.emit, "labels"), "Ctrl+L")
        self.reading = self._action(Text("How the file is read"), partial(state.asked_for.emit, "reading"), "Ctrl+I")
        self.rows = self._action(Text("Rows and cases"), partial(state.asked_for.emit, "rows"), "Ctrl+R")
        self.grades = self._action(Text("Put the grades in order…"), partial(state.asked_for.emit, "grades"))
        self.costs = self._action(Text("Type the costs"), partial(state.asked_for.emit, "costs"), "Ctrl+K")
        self.criteria = self._action(Text("Pass or fail…"), partial(state.asked_for.emit, "criteria"))
        self.exact = self._action(Text("Exact intervals"), self._switch_intervals)
        self.exact.setCheckable(True)
        self.guide = self._action(Text("Guide"), partial(show_help, ""), "F1")
        self.about = self._action(Text("About Gabarito"), partial(show_help, "about"))
        self.save.setToolTip(tooltip(Text("Save the analysis in a file of its own. Your table is not changed.")))
        self._menus = self._fill_menus(switch_language, restyle)
        self._toolbar = self._fill_toolbar(saving)
        for signal in (state.changed, state.runner.busy_changed):
            signal.connect(self._enable)
        self._enable()
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._watch_keys)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Keep a text field from claiming Ctrl+E, which on Linux would only move its cursor to the end."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            return QKeySequence(event.keyCombination()) == self.export.shortcut()
        return False

    def _watch_keys(self, before: QWidget | None, focused: QWidget | None) -> None:
        """Move the Ctrl+E filter to whichever widget of this window has the focus."""
        if before:
            before.removeEventFilter(self)
        if focused and focused.window() is self._window:
            focused.installEventFilter(self)

    def remove(self) -> None:
        """Take the menus, the toolbar and their keys out of the window, before they are made anew."""
        self._window.menuBar().clear()
        self._window.removeToolBar(self._toolbar)
        for action in (*self.findChildren(QAction), *self.view.actions()):
            action.setShortcuts([])
        for part in (*self._menus, self._toolbar, self):
            part.deleteLater()

    def _action(self, title: object, slot: Callable[[], object], *keys: Key | str) -> QAction:
        action = QAction(caption(title), self)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.triggered.connect(lambda: slot())
        return action

    def _fill_menus(self, switch_language: Callable[[str], None], restyle: Callable[[], None]) -> list[QMenu]:
        window = self._window
        bar = self._window.menuBar()
        titles = (Text("&File"), Text("&Edit"), Text("&Language"), Text("&Help"))
        file, edit, language, help_menu = menus = [bar.addMenu(str(title)) for title in titles]
        file.addActions([self.start, self.open])
        self._recent = file.addMenu(str(Text("Recent files")))
        self._recoverable = file.addMenu(str(Text("Recover unsaved work")))
        file.aboutToShow.connect(self._list_files)
        file.addMenu(str(Text("Examples"))).addActions(
            [self._action(example.title, partial(self._files.open_example, example)) for example in EXAMPLES]
        )
        file.addActions([self.add_file, self.apply, self.apply_saved, self.paste, self.type_matrix, self.reload])
        file.addSeparator()
        file.addAction(self.plan)
        file.addSeparator()
        file.addActions([self.save, self.save_as, self.export])
        file.addSeparator()
        file.addAction(self._action(Text("Quit"), window.close, "Ctrl+Q"))
        edit.addActions([self.undo, self.redo])
        edit.addSeparator()
        edit.addActions([self.labels, self.grades, self.rows, self.reading])
        edit.addSeparator()
        edit.addActions([self.costs, self.criteria, self.exact])
        languages = QActionGroup(self)
        for code, name in LANGUAGES.items():
            action = languages.addAction(self._action(name, partial(switch_language, code)))
            action.setCheckable(True)
            action.setChecked(code == current_language())
        language.addActions(languages.actions())
        help_menu.addActions([self.guide, self.about])
        self.field = FieldMenu(self._state, bar)
        bar.insertMenu(language.menuAction(), self.field)
        self.view = text_size_menu(bar, restyle)
        bar.insertMenu(self.field.menuAction(), self.view)
        return [*menus, self.view, self.field]

    def _fill_toolbar(self, saving: Saving) -> QToolBar:
        bar = QToolBar(str(Text("Commands")), self._window)
        bar.setMovable(False)
        bar.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        bar.toggleViewAction().setVisible(False)
        bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        bar.setIconSize(QSize(scaled(16), scaled(16)))
        signs: dict[Sign, QAction] = {
            "start": self.start,
            "open": self.open,
            "save": self.save,
            "undo": self.undo,
            "redo": self.redo,
            "guide": self.guide,
            "export": self.export,
        }
        for sign, action in signs.items():
            action.setIcon(icon(sign, theme().paper if action is self.export else theme().faint))
            action.setIconVisibleInMenu(False)
        bar.addActions([self.start, self.open, self.save])
        bar.addSeparator()
        bar.addActions([self.undo, self.redo])
        progress = framed(row(None, ProgressStrip(self._state.runner), ProgressStrip(saving.runner)))
        progress.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        bar.addWidget(progress)
        bar.addActions([self.guide, self.export])
        for action in (self.undo, self.redo):
            sign_only = bar.widgetForAction(action)
            assert isinstance(sign_only, QToolButton)
            sign_only.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
        bar.widgetForAction(self.export).setProperty("role", "primary")
        self._window.addToolBar(bar)
        return bar

    def _list_files(self) -> None:
        """Refill the submenus of recent files and of work left by a crash, each time the File menu opens."""
        _fill(self._recent, [(path, partial(self._files.open_path, path)) for path in preferences.recent_files()])
        unsaved = self._recovery.left_work()
        restore = self._recovery.restore
        _fill(self._recoverable, [(f"{work.name} ({_when(work.written)})", partial(restore, work)) for work in unsaved])

    def _switch_intervals(self) -> None:
        """Switch the confidence intervals of proportions between Clopper-Pearson ("exact") and Wilson."""
        self._state.change(self._state.settings.but(interval="exact" if self.exact.isChecked() else "wilson"))

    def _enable(self) -> None:
        """Enable each action only if what it needs exists: an analysis, a table of rows, or results.

        Nothing is saved or exported while another file is being read. Results do not count while a student's exercise
        is unsolved, since they would give its answer away, and nor do the pages of the Data tab, which is closed then.
        """
        state = self._state
        analysis = self._state.analysis
        reading = state.opening and state.runner.busy
        self.start.setEnabled(analysis is not None)
        for action in (self.save, self.save_as):
            action.setEnabled(analysis is not None and not reading)
        has_results = state.evaluation is not None and not reading and not state.is_exercise_unsolved
        self.export.setEnabled(has_results)
        self.apply.setEnabled(has_results and bool(state.evaluation and state.evaluation.cases))
        self.reload.setEnabled(bool(analysis and not analysis.is_typed_in and has_files(analysis.inputs)))
        has_table = analysis is not None and analysis.table is not None
        self.add_file.setEnabled(has_table)
        for action in (self.rows, self.labels, self.reading):
            action.setEnabled(has_table and not state.is_exercise_unsolved)
        for action in (self.costs, self.criteria, self.exact):
            action.setEnabled(has_results)
        self.grades.setEnabled(has_results and _has_grades(state))
        self.exact.setChecked(analysis is not None and state.settings.interval == "exact")
        self.undo.setEnabled(state.can_undo)
        self.redo.setEnabled(state.can_redo)


def _has_grades(state: State) -> bool:
    """Tell whether the result has classes, or a score's grades, that can be put in order."""
    if state.analysis is None or state.evaluation is None:
        return False
    from engine.features.sidebar.grade_lists import class_list, grade_lists  # the empty window does not wait for numpy

    return bool(class_list(state.analysis) or grade_lists(state.analysis))


def _fill(menu: QMenu, entries: Sequence[tuple[object, Callable[[], object]]]) -> None:
    """Replace a menu's items with (title, callback) pairs, and disable the menu if there are none."""
    menu.clear()
    for title, chosen in entries:
        menu.addAction(caption(title)).triggered.connect(lambda _=False, chosen=chosen: chosen())
    menu.setEnabled(bool(entries))


def _when(seconds: float) -> str:
    moment = QDateTime.fromSecsSinceEpoch(int(seconds))
    return QLocale(current_language()).toString(moment, "d MMM yyyy, HH:mm")
