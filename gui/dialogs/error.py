"""An error that nobody foresaw is shown to the user here."""

import platform
import sys
import traceback
from types import TracebackType

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from engine.base.problems import Problem, out_of_memory
from engine.base.text import Text
from engine.base.version import VERSION
from gui.dialogs.dialog import Dialog
from gui.widgets.basics import button, column, paragraph
from gui.widgets.file_dialogs import show_problem


class ErrorDialog(Dialog):
    """The dialog says that the work is safe, and offers the traceback to copy."""

    def __init__(self, parent: QWidget, error: BaseException) -> None:
        super().__init__(parent, Text("Unexpected error"), 640, 380)
        about = f"Gabarito {VERSION}, Python {platform.python_version()}, {platform.platform()}"
        self.details = QPlainTextEdit("".join([about, "\n", *traceback.format_exception(error)]), readOnly=True)
        self.details.setAccessibleName(str(Text("Details")))
        apology = Text(
            "Something went wrong inside Gabarito, and the last action was not completed. Your analysis is "
            "still open. If it happens again, send these details to whoever gave you the program."
        )
        self.copy = button(Text("Copy the details"), self._copy)
        self.setLayout(column(paragraph(apology), (self.details, 1), self.ending(aside=self.copy), margin=12))

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.details.toPlainText())


def catch_errors(window: QWidget) -> None:
    """Show every uncaught exception in a dialog over the window.

    Ctrl+C in the terminal closes the window instead. A Problem, which is a refusal worded for the user, and a lack of
    memory get a plain message with no traceback.
    """

    def show(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, KeyboardInterrupt):
            window.close()
        elif isinstance(error, Problem | MemoryError):
            show_problem(window, error if isinstance(error, Problem) else out_of_memory())
        elif window.findChild(ErrorDialog) is None:  # an error in painting would repeat without end
            sys.__excepthook__(kind, error, trace)
            ErrorDialog(window, error).open()

    sys.excepthook = show
