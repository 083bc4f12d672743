"""Numbers and percentages are typed into these controls.

A number such as 1,500 has two readings, 1.5 and 1500. `InlineError.attempt` asks which is meant.
"""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QLocale, QSignalBlocker, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QValidator
from PySide6.QtWidgets import QDoubleSpinBox, QLineEdit

from engine.base.text import Text
from gui.widgets.inline_error import InlineError
from gui.widgets.pending_edit import TypedInput

_PERCENT = 100


class TypedLine(QLineEdit, TypedInput):
    """This line takes effect on Enter or on losing the focus, and says beneath itself why it was refused."""

    def __init__(self, name: Text, enter: Callable[[str, int | None], None], if_empty: Text | str = "") -> None:
        """`enter` takes the text and which of two readings is meant. The caller lays out `inline_error`."""
        super().__init__(placeholderText=str(if_empty))
        self.setAccessibleName(str(name))
        self.setAcceptDrops(False)
        self._enter = enter
        self._refused = False
        self._shown = ""
        self.inline_error = InlineError()
        self.returnPressed.connect(self.commit)
        self.editingFinished.connect(self._enter_if_modified)

    def show_text(self, text: str) -> None:
        """Show a value. What is being typed stays, unless the value itself has changed."""
        if text != self._shown or not self.isModified():
            self._shown = text
            self.setText(text)
            self.setCursorPosition(0)
        self.inline_error.hide()

    def commit(self) -> bool:
        """Enter the text before a command runs, and return False if it is refused.

        A click on the command's button may have entered it already, so a refusal is remembered until this call. It is
        reported only once, so that it cannot block the command for ever.
        """
        self._enter_if_modified()
        refused = self._refused
        self._refused = False
        return not (refused and self.inline_error.isVisible())

    def _enter_if_modified(self) -> None:
        if self.isModified():
            self.setModified(False)
            self._refused = not self.inline_error.attempt(partial(self._enter, self.text()))

    def event(self, event: QEvent) -> bool:
        """Leave Ctrl+Z to the window once the text is entered, so that it undoes the change."""
        is_undo = isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Undo)
        if is_undo and event.type() == QEvent.Type.ShortcutOverride and not self.isModified():
            return False
        return super().event(event)


class PercentBox(QDoubleSpinBox):
    """This box shows a share as a percentage, and takes 2,5 and 2.5 alike, in any language."""

    entered = Signal()

    def __init__(self, name: Text, lowest: float, highest: float, share: float = 0.1) -> None:
        super().__init__(suffix="%", decimals=2)
        self.setKeyboardTracking(False)
        self.setAccessibleName(str(name))
        self.setRange(lowest * _PERCENT, highest * _PERCENT)
        self.show_share(share)
        self.valueChanged.connect(self.entered)

    @property
    def share(self) -> float:
        return round(self.value() / _PERCENT, 4)

    def show_share(self, share: float) -> None:
        if round(share, 4) != self.share:  # or what is being typed would be wiped out
            with QSignalBlocker(self):
                self.setValue(share * _PERCENT)

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        """Read both a comma and a point as the locale's decimal mark."""
        mark = self.locale().decimalPoint()
        return super().validate(text.replace(",", mark).replace(".", mark), position)

    def textFromValue(self, value: float) -> str:
        """Write the number without trailing zeros."""
        return self.locale().toString(value, "f", QLocale.FloatingPointPrecisionOption.FloatingPointShortest)
