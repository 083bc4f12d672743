"""Gabarito's dialogs share this base class, and this Undo button."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShowEvent
from PySide6.QtWidgets import QDialog, QHBoxLayout, QPushButton, QWidget

from engine.base.text import Text
from gui.state import State
from gui.style import scaled
from gui.widgets.basics import LayoutPart, button, caption, row
from gui.widgets.wheel import keep_wheel_for_scrolling


class Dialog(QDialog):
    """A dialog is shown with `open()`, which does not block, and is deleted once it is closed."""

    def __init__(self, parent: QWidget, title: Text, width: int = 0, height: int = 0) -> None:
        super().__init__(parent)
        self.setWindowTitle(str(title))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if width:
            room = parent.screen().availableGeometry()
            self.resize(min(scaled(width), room.width() - 40), min(scaled(height), room.height() - 60))

    def ending(self, main: QPushButton | None = None, aside: LayoutPart = None) -> QHBoxLayout:
        """Return the dialog's bottom row: `aside` at the left, and at the right `main` and Cancel, or Close alone."""
        leave = button(Text("Cancel") if main else Text("Close"), self.reject)
        buttons = [main, leave] if main else [leave]
        for each in buttons:
            each.setProperty("ending", True)
        return row(aside, None, *buttons)

    def showEvent(self, event: QShowEvent) -> None:
        """Make the mouse wheel scroll the dialog, and not change the value of a control that it passes over."""
        keep_wheel_for_scrolling(self)
        super().showEvent(event)


class UndoButton(QPushButton):
    """This serves a dialog whose changes take effect at once. It takes back only what was done since it was made."""

    def __init__(self, state: State) -> None:
        super().__init__(caption(Text("Undo")))
        self._state = state
        self._step_at_opening = state.undo_step  # the top of the undo history, which this button must leave alone
        self.setAutoDefault(False)
        self.setShortcut(QKeySequence.StandardKey.Undo)
        self.clicked.connect(state.undo)
        state.changed.connect(self._enable)
        state.runner.busy_changed.connect(self._enable)
        self._enable()

    def _enable(self) -> None:
        self.setEnabled(self._state.can_undo and self._state.undo_step is not self._step_at_opening)
