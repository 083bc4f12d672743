"""The main window holds the state, and swaps between the welcome page and the workspace.

The welcome page, or start page, offers files and examples. The workspace has the open analysis's panels and tabs. One
of the two is the window's page. A cover hides that page for a while without deleting it: the start page over an open
analysis, or the page about a file that could not be read.

`State` holds the analysis and its settings, and signals their changes. A vocabulary is the wording of a field, such as
the laboratory's "sensitivity" for "recall". Dialogs are imported where they are used, so that the window opens fast.
"""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QWidget

from engine.base.text import Text, shorten
from engine.base.vocabulary import Vocabulary, switch_currency, switch_wording
from gui import preferences
from gui.commands import Commands
from gui.files import Files
from gui.language import set_ui_language
from gui.message_strip import MessageStrip
from gui.preload import load_libraries
from gui.recovery import Recovery
from gui.runner import Runner, finish_jobs
from gui.saving import Saving
from gui.state import State
from gui.style import style_sheet, theme
from gui.text_size import use_chosen_text_size
from gui.unseen_workspace import UnseenWorkspace
from gui.welcome import Welcome
from gui.widgets.basics import column, framed, scrolling
from gui.widgets.pending_edit import commit_pending_edit

if TYPE_CHECKING:
    from engine.settings import TypedMatrices
    from gui.workspace import Workspace

_PREFERRED_SIZE = (1366, 768)


class Window(QMainWindow):
    """The window owns all that outlasts a change of language or theme, and rebuilds the rest."""

    def __init__(self) -> None:
        super().__init__()
        self.state = State(self)
        self.saving = Saving(self.state, self)
        self.files = Files(self.state, self.saving, self)
        self.recovery = Recovery(self.state, self.files, self)
        self.workspace: Workspace | None = None
        self._library_loader = Runner(self)
        self._unseen: UnseenWorkspace | None = None  # what `prepare` has built so far
        self._theme = theme()
        self._vocabulary: Vocabulary = preferences.last_field()
        switch_wording(vocabulary=self._vocabulary)
        self._may_close = False
        use_chosen_text_size()
        self.setStyleSheet(style_sheet())
        self.commands = self._make_commands()
        self.message = MessageStrip(self.state.message_changed, Text("Dismiss"))
        self.recovery_offer = MessageStrip(self.recovery.offered, Text("Later"))
        self._page = scrolling(Welcome(self.files, self.type_matrices, self.plan_study))
        self._cover: QWidget | None = None  # stands in the page's place for a while
        self._contents = column(self.recovery_offer, self.message, (self._page, 1), gap=0)
        self._centre = framed(self._contents)
        self.setCentralWidget(self._centre)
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

    def prepare(self) -> None:
        """Load the libraries on a worker and then build the workspace unseen, while the user looks for a file."""
        import engine.settings  # noqa: F401 (on this thread, which may want it while the worker is half way through)

        Runner(self).run(lambda _: load_libraries(), self._build_unseen, lambda _: None)

    def switch_start_page(self) -> None:
        """Show the start page over the open analysis, which stays as it is, or go back to the analysis."""
        wanted = self.commands.start.isChecked() and self.saving.take_what_is_typed()
        self._uncover()
        if wanted:
            back = (Text("Back to {name:q}", name=shorten(str(self.state.name), 40)), self._uncover)
            self._cover_with(scrolling(Welcome(self.files, self.type_matrices, self.plan_study, back)))
            self.commands.start.setChecked(True)

    def switch_language(self, code: str) -> None:
        set_ui_language(code)
        preferences.set_text("language", code)
        self._rebuild()

    def export(self) -> None:
        """Enter any text still being typed, wait for the results, and open the Export dialog."""
        if self.saving.take_what_is_typed():
            self.state.when_computed(self._ask_to_export)

    def type_matrices(self) -> None:
        """Open the dialog for typing confusion matrices. It edits the analysis's own, or else starts a new analysis."""
        from gui.dialogs.typed import TypedDialog

        state = self.state

        def changed(typed: TypedMatrices) -> None:
            state.change(state.settings.but(typed=typed))

        typed = state.settings.typed
        TypedDialog(self, typed, changed if typed else self.files.open_typed).open()

    def plan_study(self) -> None:
        """Open the dialog that plans a study, once a worker has loaded the libraries that an empty window lacks."""

        def open_dialog(_: None) -> None:
            from gui.dialogs.plan import PlanDialog

            PlanDialog(self, self.state).open()

        self._library_loader.run(lambda _: load_libraries(), open_dialog, self.state.refuse)

    def show_help(self, topic: str = "") -> None:
        from gui.dialogs.guide import show_guide

        show_guide(self, topic or (self.workspace.help_topic if self.workspace else ""))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        _accept_as_copy(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        _accept_as_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := _accept_as_copy(event):
            self.files.offer_all(paths)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ApplicationPaletteChange:
            QTimer.singleShot(0, self, self._follow_palette)
        return super().event(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        """Close, unless typed text is refused or work is unsaved. `Saving` then asks, and closes the window itself."""
        if not self._may_close:
            if self.state.opening:
                self.state.runner.cancel()
            if not self.saving.take_what_is_typed():
                event.ignore()
                return
            if self.state.unsaved or self.saving.runner.busy:
                event.ignore()
                self.saving.before_leaving(Text("Save your analysis before closing?"), self.close_without_asking)
                return
        preferences.set_geometry(self.saveGeometry())
        self.hide()
        finish_jobs(self)
        self.recovery.forget()

    def close_without_asking(self) -> None:
        self._may_close = True
        self.close()

    def _make_commands(self) -> Commands:
        return Commands(
            self,
            self.state,
            self.files,
            self.saving,
            self.recovery,
            export=self.export,
            switch_start_page=self.switch_start_page,
            type_matrices=self.type_matrices,
            show_help=self.show_help,
            switch_language=self.switch_language,
            restyle=self._restyle,
        )

    def _ask_to_export(self) -> None:
        from gui.dialogs.export import ExportDialog

        if self.state.evaluation:
            ExportDialog(self.state, self).open()

    def _show_analysis(self) -> None:
        """Follow a change of the analysis: rebuild all for a new vocabulary, or put in the first workspace."""
        self._uncover()
        self._show_title()
        vocabulary = preferences.with_field(self.state.settings).vocabulary
        switch_wording(vocabulary=vocabulary)
        switch_currency(self.state.analysis.currency if self.state.analysis else "")
        if vocabulary != self._vocabulary:
            self._vocabulary = vocabulary
            self._rebuild()
        elif self.workspace is None and self.state.analysis:
            self._fill_page()

    def _show_title(self) -> None:
        state = self.state
        title = f"{state.name}{' *' if state.unsaved else ''} – Gabarito"
        self.setWindowTitle(title if state.analysis else "Gabarito")

    def _fill_page(self) -> None:
        """Put a new page in the place of the old: the workspace if an analysis is open, and else the welcome."""
        if self.state.analysis:
            unseen = self._unseen or UnseenWorkspace(self.state, self._centre)
            self._unseen = None
            tab = self.workspace.tabs.currentIndex() if self.workspace else None
            self.workspace = unseen.finish()
            self.workspace.start_following(tab)
            page = unseen.page
        else:
            page = scrolling(Welcome(self.files, self.type_matrices, self.plan_study))
        self._contents.replaceWidget(self._page, page)
        self._page.hide()
        self._page.deleteLater()
        self._page = page
        page.show()

    def _build_unseen(self, _: object = None) -> None:
        if self.workspace is None:
            self._unseen = UnseenWorkspace(self.state, self._centre)

    def _follow_palette(self) -> None:
        """Restyle the window if the system has switched between light and dark."""
        if theme() is not self._theme:
            self._theme = theme()
            self._restyle()

    def _restyle(self) -> None:
        self.setStyleSheet(style_sheet())
        self._rebuild()

    def _rebuild(self) -> None:
        """Make the menus and the page anew, since widgets take their words and colours when they are made."""
        commit_pending_edit(self)
        was_on_start_page = self.commands.start.isChecked()
        self._uncover()
        if self._unseen:
            self._unseen.page.deleteLater()
            self._build_unseen()
        self.commands.remove()
        self.commands = self._make_commands()
        self.message.redraw()
        self.recovery_offer.redraw()
        self._fill_page()
        self._show_title()
        if was_on_start_page:
            self.commands.start.trigger()

    def _bring_forward(self, place: object) -> None:
        """Show what a widget asked for through `State.asked_for`.

        A Path is a file that could not be read. The names below open the window's own dialogs, and the workspace
        handles everything else.
        """
        self._uncover()
        if isinstance(place, Path):
            self._show_refused_file(place)
        elif place == "typed":
            self.type_matrices()
        elif place == "plan":
            self.plan_study()
        elif place == "new_cases":
            self.files.deciding.start()
        elif place == "opened_tree":
            self.files.deciding.by_opened_tree()
        elif place == "added_file":
            self.files.ask_to_add()
        elif self.workspace:
            self.workspace.bring_forward(place)

    def _show_refused_file(self, path: Path) -> None:
        from gui.tabs.data.reading import RefusedFilePage

        self._cover_with(RefusedFilePage(path, partial(self.files.open_path, path), self._uncover))

    def _cover_with(self, cover: QWidget) -> None:
        self._cover = cover
        self._page.hide()
        self._contents.addWidget(cover, 1)

    def _uncover(self) -> None:
        self.commands.start.setChecked(False)
        if self._cover:
            self._cover.hide()
            self._cover.deleteLater()
            self._cover = None
            self._page.show()


def _accept_as_copy(event: QDropEvent) -> list[Path]:
    """Accept a drag as a copy and return its files.

    Were a move accepted, the file manager could delete the originals.
    """
    paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
    if paths and event.possibleActions() & Qt.DropAction.CopyAction:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        return paths
    event.ignore()
    return []
