"""A question whose wrong answer would lose work is asked here."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from engine.base.text import Text

Choice = tuple[Text, Callable[[], object]]  # a button's caption, and what a click on it calls


def ask(parent: QWidget, question: Text, safe: Choice, destructive: Choice) -> None:
    """Ask without blocking. Enter gives the safe answer, and Esc or Cancel gives neither."""
    box = QMessageBox(QMessageBox.Icon.Question, "Gabarito", "", QMessageBox.StandardButton.Cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(str(question))
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    default = box.addButton(str(safe[0]), QMessageBox.ButtonRole.AcceptRole)
    box.addButton(str(destructive[0]), QMessageBox.ButtonRole.DestructiveRole)
    default.setProperty("role", "primary")
    default.style().polish(default)
    box.setDefaultButton(default)

    def answered() -> None:
        role = box.buttonRole(box.clickedButton())
        if role == QMessageBox.ButtonRole.AcceptRole:
            safe[1]()
        elif role == QMessageBox.ButtonRole.DestructiveRole:
            destructive[1]()

    box.finished.connect(answered)
    box.open()
