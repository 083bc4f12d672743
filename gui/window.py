"""The main window: it holds the state, and swaps between the welcome page and the workspace."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QMessageBox

from engine.problems import Problem
from engine.settings import TypedMatrices
from engine.text import Text
from gui import preferences
from gui.commands import Commands
from gui.files import Files
from gui.language import set_ui_language
from gui.message_strip import MessageStrip
from gui.recovery import Recovery
from gui.runner import finish_jobs
from gui.state import State
from gui.style import style_sheet, theme
from gui.welcome import Welcome
from gui.widgets.basics import column, framed, scrolling

if TYPE_CHECKING:
    from gui.workspace import Workspace

Button = QMessageBox.StandardButton
_PREFERRED_SIZE = (1366, 768)


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.state = State(self)
        self.files = Files(self.state, self)
        self.recovery = Recovery(self.state, self.files, self)
        self.workspace: Workspace | None = None
        self._theme = theme()
        self._may_close = False
        self.setStyleSheet(style_sheet())
        self.commands = Commands(self)
        self.message = MessageStrip(self.state)
        self._page = scrolling(Welcome(self.files, self.type_matrices))
        self.setCentralWidget(framed(column(self.message, (self._page, 1), gap=0)))
        self.setAcceptDrops(True)
        self.state.changed.connect(self._show_analysis)
        self.state.stored.connect(self._show_title)
        self.state.asked_for.connect(self._bring_forward, Qt.ConnectionType.QueuedConnection)
        self._show_title()
        if not self.restoreGeometry(preferences.geometry()):
            room = self.screen().availableGeometry()
            self.resize(room.size().boundedTo(QSize(*_PREFERRED_SIZE)))
            if self.size() == room.size():
                self.setWindowState(Qt.WindowState.WindowMaximized)

    def switch_language(self, code: str) -> None:
        set_ui_language(code)
        preferences.set_text("language", code)
        self._rebuild()

    def export(self) -> None:
        from gui.dialogs.export import ExportDialog

        ExportDialog(self.state, self).open()

    def type_matrices(self) -> None:
        from gui.dialogs.typed import TypedDialog

        state = self.state

        def changed(typed: TypedMatrices) -> None:
            state.change(state.settings.but(typed=typed))

        TypedDialog(self, state.settings.typed, changed if state.settings.typed else self.files.open_typed).open()

    def show_help(self, topic: str = "") -> None:
        from gui.dialogs.guide import show_guide

        show_guide(self, topic or (self.workspace.help_topic if self.workspace else ""))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        event.acceptProposedAction()
        if len(paths) > 1:
            self.state.refuse(Problem(Text("Several files were dropped. Drop one at a time.")))
        else:
            self.files.open_path(paths[0])

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ApplicationPaletteChange:
            QTimer.singleShot(0, self, self._follow_palette)
        return super().event(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.state.unsaved and not self._may_close:
            event.ignore()
            self._ask_to_save()
            return
        preferences.set_geometry(self.saveGeometry())
        self.hide()
        finish_jobs(self)
        self.recovery.forget()

    def close_without_asking(self) -> None:
        self._may_close = True
        self.close()

    def _ask_to_save(self) -> None:
        question = str(Text("Save the changes to this analysis before closing?"))
        box = QMessageBox(
            QMessageBox.Icon.Question, "Gabarito", question, Button.Save | Button.Discard | Button.Cancel, self
        )
        box.button(Button.Discard).setText(str(Text("Discard")))  # Qt leaves it in English on GNOME and macOS
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.finished.connect(self._answered)
        box.open()

    def _answered(self, answer: int) -> None:
        if answer == Button.Save:
            self.files.save(then=self.close_without_asking)
        elif answer == Button.Discard:
            self.close_without_asking()

    def _show_analysis(self) -> None:
        self._show_title()
        if self.workspace is None and self.state.analysis:
            self._fill_page()

    def _show_title(self) -> None:
        analysis, path = self.state.analysis, self.state.saved_path
        source = analysis and analysis.inputs.source
        name = path.name if path else source.name if source else str(Text("Typed matrices"))
        self.setWindowTitle(f"{name}{' *' if self.state.unsaved else ''} – Gabarito" if analysis else "Gabarito")

    def _fill_page(self) -> None:
        old, earlier = self._page.takeWidget(), self.workspace
        if self.state.analysis:
            from gui.workspace import Workspace

            self.workspace = Workspace(self.state, earlier.tabs.currentIndex() if earlier else 0)
        self._page.setWidget(self.workspace or Welcome(self.files, self.type_matrices))
        old.setParent(self)  # so that Qt deletes it later, and not Python while one of its slots runs
        old.deleteLater()

    def _follow_palette(self) -> None:
        if theme() is not self._theme:
            self._theme = theme()
            self.setStyleSheet(style_sheet())
            self._rebuild()

    def _rebuild(self) -> None:
        """Widgets take their words and colours when they are made. The state is all that must last."""
        self.commands.remove()
        self.commands = Commands(self)
        self.message.redraw()
        self._fill_page()
        self._show_title()

    def _bring_forward(self, place: object) -> None:
        if place == "typed":
            self.type_matrices()
        elif self.workspace:
            self.workspace.bring_forward(place)
