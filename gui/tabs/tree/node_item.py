"""One box of the drawn tree, with the branch that leads to it."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from engine.number_format import Number
from engine.present.charts.theme import Theme, blend
from engine.present.tree.layout import Box, class_colour
from engine.text import Joined, shorten
from gui.widgets.basics import tooltip

_NARROWEST, _WIDEST = 110, 190
_BESIDE, _BELOW = 12, 58  # between boxes
_LETTERS = 12  # pixels high
_TITLE, _LINE, _PAD, _SIGN = 36, 16, 8, 8
_Align = Qt.AlignmentFlag


def box_size(boxes: Sequence[Box], lines: int, font: QFont) -> QSizeF:
    """One for all, and wide enough for the classes' names beside their counts."""
    font = QFont(font)
    font.setPixelSize(_LETTERS)
    measure = QFontMetrics(font).horizontalAdvance
    counts = (measure(f"{_line(line.name)}{Number(line.count, 'count')}") for box in boxes for line in box.lines)
    width = max(counts, default=0) + 2 * _PAD + 18
    return QSizeF(min(max(width, _NARROWEST), _WIDEST), _TITLE + _LINE * lines + _PAD)


class NodeItem(QGraphicsItem):
    """Its origin is the middle of the box's top edge."""

    def __init__(self, box: Box, size: QSizeF, theme: Theme) -> None:
        super().__init__()
        self.box, self.theme = box, theme
        self.chosen = False
        self._width, height = size.width(), size.height()
        self.frame = QRectF(-self._width / 2, 0, self._width, height)
        self.sign = QRectF(-_SIGN, height - _SIGN + 2, 2 * _SIGN, 2 * _SIGN)
        self.setPos(box.x * (self._width + _BESIDE), box.depth * (height + _BELOW))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        counts = (Joined(line.name, Number(line.count, "count"), between=": ") for line in box.lines)
        self.setToolTip(tooltip(Joined(box.branch or None, box.title, *counts, between="\n")))

    @property
    def can_fold(self) -> bool:
        return self.box.node is not None and self.box.answer is None

    def branch_line(self) -> QPainterPath:
        """From the parent's box down to this one, in the scene's coordinates."""
        path = QPainterPath(self.pos())
        if self.box.parent is not None:
            above, elbow = self.box.parent.x * (self._width + _BESIDE), self.y() - _BELOW + 20
            for x, y in ((self.x(), elbow), (above, elbow), (above, self.y() - _BELOW)):
                path.lineTo(x, y)
        return path

    def boundingRect(self) -> QRectF:
        return self.frame.adjusted(-5, -30, 5, 2 * _SIGN)

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        self._paint_frame(painter)
        if option.levelOfDetailFromTransform(painter.worldTransform()) < 0.25:
            return  # too small to read
        font = QFont(painter.font())
        font.setPixelSize(_LETTERS)
        painter.setFont(font)
        self._paint_branch(painter)
        if self.box.node is None:
            painter.drawText(
                self.frame.adjusted(_PAD, 0, -_PAD, 0),
                _Align.AlignCenter | Qt.TextFlag.TextWordWrap,
                str(self.box.title),
            )
            return
        self._paint_counts(painter)
        font.setBold(True)
        for size in (13, 12, 11, 10):
            font.setPixelSize(size)
            painter.setFont(font)
            if painter.fontMetrics().horizontalAdvance(_line(self.box.title)) < self._width - 8:
                break
        _write(painter, QRectF(-self._width / 2 + 4, 3, self._width - 8, 20), self.box.title, _Align.AlignHCenter)
        if self.can_fold:
            self._paint_sign(painter)

    def _paint_frame(self, painter: QPainter) -> None:
        theme, is_leaf = self.theme, self.box.answer is not None
        colour = class_colour(self.box.answer, theme)
        pen = QPen(QColor(theme.ink if self.chosen else colour), 3 if self.chosen else 1.2)
        if self.box.node is None:
            pen.setStyle(Qt.PenStyle.DashLine)
        painter.setPen(pen)
        painter.setBrush(QColor(blend(theme.paper, colour, 0.14) if is_leaf else theme.paper))
        radius = 11 if is_leaf else 2
        painter.drawRoundedRect(self.frame, radius, radius)

    def _paint_branch(self, painter: QPainter) -> None:
        painter.setPen(QColor(self.theme.ink))
        if self.box.parent is not None:
            width = min(self._width + 8, painter.fontMetrics().horizontalAdvance(_line(self.box.branch)) + 8)
            place = QRectF(-width / 2, -28, width, 17)
            painter.fillRect(place, QColor(self.theme.paper))
            _write(painter, place, self.box.branch, _Align.AlignHCenter)

    def _paint_counts(self, painter: QPainter) -> None:
        left, room = self.frame.left() + _PAD, self._width - 2 * _PAD
        start = left
        for row, line in enumerate(self.box.lines):
            colour, top = QColor(class_colour(line.colour, self.theme)), _TITLE + _LINE * row
            painter.fillRect(QRectF(start, 26, line.share * room, 6), colour)
            painter.fillRect(QRectF(left, top + 4, 8, 8), colour)
            count = str(Number(line.count, "count"))
            _write(painter, QRectF(left, top, room, _LINE), count, _Align.AlignRight)
            beside = room - 16 - painter.fontMetrics().horizontalAdvance(count)
            _write(painter, QRectF(left + 12, top, beside, _LINE), line.name, _Align.AlignLeft)
            start += line.share * room

    def _paint_sign(self, painter: QPainter) -> None:
        theme, centre, folded = self.theme, self.sign.center(), self.box.folded > 0
        painter.setPen(QPen(QColor(theme.faint), 1))
        painter.setBrush(QColor(theme.faint if folded else theme.paper))
        painter.drawEllipse(self.sign)
        painter.setPen(QPen(QColor(theme.paper if folded else theme.faint), 1.6))
        for arm in (QPointF(4, 0), QPointF(0, 4))[: 1 + folded]:
            painter.drawLine(centre - arm, centre + arm)


def _line(text: object) -> str:
    return shorten(str(text), 80)


def _write(painter: QPainter, place: QRectF, text: object, align: Qt.AlignmentFlag) -> None:
    shown = painter.fontMetrics().elidedText(_line(text), Qt.TextElideMode.ElideMiddle, int(place.width()))
    painter.drawText(place, align | _Align.AlignVCenter, shown)
