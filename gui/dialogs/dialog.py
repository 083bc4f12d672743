"""The base of Gabarito's dialogs."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from engine.base.text import Text
from gui.style import scaled


class Dialog(QDialog):
    """Shown with `open()`, which does not block, and deleted once it is closed."""

    def __init__(self, parent: QWidget, title: Text, width: int = 0, height: int = 0) -> None:
        super().__init__(parent)
        self.setWindowTitle(str(title))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if width:
            room = parent.screen().availableGeometry()
            self.resize(min(scaled(width), room.width() - 40), min(scaled(height), room.height() - 60))
