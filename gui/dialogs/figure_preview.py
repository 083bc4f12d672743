"""The export dialog and the figure dialog show what they will write in this preview."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.base.text import Text
from gui.style import theme


class Preview(QWidget):
    """A preview shows a picture as large as fits, like a sheet of paper, or some words until there is one."""

    def __init__(self, name: Text, waiting: Text | str = "") -> None:
        super().__init__()
        self.setAccessibleName(str(name))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.pixmap = QPixmap()
        self._words = str(waiting)

    def show_picture(self, png: bytes) -> None:
        self.pixmap = QPixmap()
        self.pixmap.loadFromData(png)
        self.update()

    def say(self, words: Text) -> None:
        """Show why there is no picture."""
        self.pixmap = QPixmap()
        self._words = str(words)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.pixmap.isNull():
                painter.setPen(QColor(theme().faint))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self._words)
                return
            ratio = self.devicePixelRatioF()
            how = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
            fitted = self.pixmap.scaled(self.size() * ratio, *how)
            fitted.setDevicePixelRatio(ratio)
            sheet = QRect(self.rect().topLeft(), fitted.deviceIndependentSize().toSize())
            sheet.moveCenter(self.rect().center())
            painter.drawPixmap(sheet.topLeft(), fitted)
            painter.setPen(QColor(theme().rule))
            painter.drawRect(sheet.adjusted(0, 0, -1, -1))
