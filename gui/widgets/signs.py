"""The icons, called signs, are drawn here with a QPen, since a machine's fonts may lack any of them."""

from collections.abc import Callable
from functools import cache
from typing import Literal

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QLabel, QPushButton

from engine.base.text import Text
from gui.style import dimmed, theme
from gui.widgets.basics import accessible, as_paragraph, button, tooltip

Sign = Literal[
    "warning",
    "note",
    "met",
    "failed",
    "unknown",
    "remove",
    "more",
    "unfold",
    "fold",
    "enlarge",
    "shrink",
    "copy",
    "download",
    "start",
    "open",
    "save",
    "undo",
    "redo",
    "guide",
    "export",
    "table",
]
_SIDE = 16  # of the square that the strokes are placed in
_PIXELS = 64  # of that square's picture
_STROKES: dict[Sign, tuple[tuple[float, ...], ...]] = {  # x, y, x, y…; a lone point is a dot
    "warning": ((8, 1.8, 15, 14, 1, 14, 8, 1.8), (8, 6.2, 8, 9.2), (8, 11.7)),
    "note": ((8, 7.6, 8, 11.4), (8, 4.9)),
    "met": ((2.5, 8.5, 6.5, 12.5, 13.5, 3.5),),
    "failed": ((3.5, 3.5, 12.5, 12.5), (12.5, 3.5, 3.5, 12.5)),
    "unknown": ((4.8, 5, 5.6, 3, 8, 2.2, 10.4, 3, 11.2, 5, 10.2, 7, 8, 8.4, 8, 10.2), (8, 13.4)),
    "remove": ((4, 4, 12, 12), (12, 4, 4, 12)),
    "more": ((3, 8), (8, 8), (13, 8)),
    "unfold": ((4, 6, 8, 10, 12, 6),),
    "fold": ((4, 10, 8, 6, 12, 10),),
    "enlarge": ((9.5, 2.5, 13.5, 2.5, 13.5, 6.5), (2.5, 9.5, 2.5, 13.5, 6.5, 13.5), (13, 3, 3, 13)),
    "shrink": ((9.5, 2.5, 9.5, 6.5, 13.5, 6.5), (2.5, 9.5, 6.5, 9.5, 6.5, 13.5), (14, 2, 10, 6), (2, 14, 6, 10)),
    "copy": ((5.5, 5.5, 13.5, 5.5, 13.5, 13.5, 5.5, 13.5, 5.5, 5.5), (2.5, 10.5, 2.5, 2.5, 10.5, 2.5)),
    "download": ((8, 2, 8, 10), (4.8, 7, 8, 10.2, 11.2, 7), (2.5, 11, 2.5, 13.5, 13.5, 13.5, 13.5, 11)),
    "start": ((1.5, 8, 8, 2, 14.5, 8), (3.5, 7, 3.5, 14, 6.5, 14, 6.5, 10, 9.5, 10, 9.5, 14, 12.5, 14, 12.5, 7)),
    "open": ((1.5, 13, 1.5, 3, 5.5, 3, 7, 4.8, 12.5, 4.8, 12.5, 7), (1.5, 13, 4, 7.5, 14.8, 7.5, 12.5, 13, 1.5, 13)),
    "save": (
        (2.5, 2.5, 11, 2.5, 13.5, 5, 13.5, 13.5, 2.5, 13.5, 2.5, 2.5),
        (5, 13, 5, 9, 11, 9, 11, 13),
        (5, 5.5, 9, 5.5),
    ),
    "undo": ((5.5, 3, 2.5, 6, 5.5, 9), (3, 6, 10, 6, 12.5, 7, 13.5, 9.5, 12.5, 12, 10, 13, 6.5, 13)),
    "redo": ((10.5, 3, 13.5, 6, 10.5, 9), (13, 6, 6, 6, 3.5, 7, 2.5, 9.5, 3.5, 12, 6, 13, 9.5, 13)),
    "guide": ((8, 4.5, 6, 3, 1.5, 3, 1.5, 12, 6, 12, 8, 13.5, 10, 12, 14.5, 12, 14.5, 3, 10, 3, 8, 4.5, 8, 13),),
    "export": ((8, 10, 8, 2), (4.8, 5, 8, 1.8, 11.2, 5), (2.5, 9.5, 2.5, 13.5, 13.5, 13.5, 13.5, 9.5)),
    "table": (
        (1.5, 3, 14.5, 3, 14.5, 13, 1.5, 13, 1.5, 3),
        (1.5, 6.3, 14.5, 6.3),
        (1.5, 9.7, 14.5, 9.7),
        (6, 3, 6, 13),
    ),
}


def icon(sign: Sign, ink: str | None = None) -> QIcon:
    """Return a sign in the colour `ink`, or else in that of a warning or a link."""
    # The theme's two accents are named after right and wrong predictions.
    usual = theme().wrong if sign in ("warning", "failed") else theme().right
    return _icon(sign, ink or usual, dimmed())


@cache
def _icon(sign: Sign, ink: str, disabled_ink: str) -> QIcon:
    result = QIcon(_drawn(sign, QColor(ink)))
    result.addPixmap(_drawn(sign, QColor(disabled_ink)), QIcon.Mode.Disabled)
    return result


def _drawn(sign: Sign, ink: QColor) -> QPixmap:
    """Draw a sign's strokes as polylines and dots on a transparent square. The "note" sign also gets a circle."""
    picture = QPixmap(_PIXELS, _PIXELS)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(_PIXELS / _SIDE, _PIXELS / _SIDE)
        for stroke in _STROKES[sign]:
            points = [QPointF(x, y) for x, y in zip(stroke[::2], stroke[1::2], strict=True)]
            is_line = len(points) > 1
            width = 1.4 if is_line else 2.1
            painter.setPen(QPen(ink, width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin))
            if is_line:
                painter.drawPolyline(points)
            else:
                painter.drawPoint(points[0])
        if sign == "note":
            painter.setPen(QPen(ink, 1.3))
            painter.drawEllipse(QRectF(1.2, 1.2, 13.6, 13.6))
    return picture


def show_sign(link: QPushButton, sign: Sign, name: Text) -> QPushButton:
    """Make a sign the whole of a button, with its name in the tooltip and for screen readers."""
    side = link.fontMetrics().height()
    link.setIcon(icon(sign))
    link.setIconSize(QSize(side, side))
    link.setToolTip(link.toolTip() or tooltip(name))
    return accessible(link, name)


def sign_link(sign: Sign, name: Text, clicked: Callable[[], object], tip: Text | None = None) -> QPushButton:
    """Return a link that is only a sign, as those beside the title of a chart or a table are."""
    return show_sign(button("", clicked, "link", tip), sign, name)


class SignedLine(QLabel):
    """This paragraph may have a sign before its first line."""

    def __init__(self, text: object = "", sign: Sign | None = None, role: str = "") -> None:
        super().__init__()
        as_paragraph(self).setProperty("role", role)
        self.sign: Sign | None = None
        self.say(text, sign)

    def say(self, text: object, sign: Sign | None = None) -> None:
        self.setText(str(text))
        if sign != self.sign:
            self.sign = sign
            self.setContentsMargins(self.fontMetrics().height() + 5 if sign else 0, 0, 0, 0)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Paint the text, and then the sign in the left margin, level with the first line."""
        super().paintEvent(event)
        if self.sign:
            side = self.fontMetrics().height()
            centred = self.alignment() & Qt.AlignmentFlag.AlignVCenter
            words = self.fontMetrics().boundingRect(self.contentsRect(), Qt.TextFlag.TextWordWrap, self.text())
            top = max(0, self.height() - words.height()) // 2 if centred else 0
            with QPainter(self) as painter:
                icon(self.sign).paint(painter, QRect(0, top, side, side))
