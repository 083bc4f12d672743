"""Each box of the drawn tree is painted here."""

from functools import cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPainterPath, QPen, QPolygonF
from PySide6.QtWidgets import QApplication, QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from engine.base.number_format import Number
from engine.base.text import Joined
from engine.features.charts.theme import Theme, blend
from engine.features.tree.geometry import LETTERS, LINE, PlacedBox, Words
from engine.features.tree.layout import class_colour
from engine.models.tree.tree import Tree
from gui.widgets.basics import tooltip

_SIGN = 6  # the radius of the + or − button that folds a node
_LEFT_OF_ANCHOR = {"left": 0, "center": 0.5, "right": 1}


def measure(text: str, *, bold: bool) -> float:
    """Return the width of some text in the drawing's font."""
    return QFontMetricsF(_font(bold=bold)).horizontalAdvance(text)


class NodeItem(QGraphicsItem):
    """An item is one box with the branch that leads to it, in the scene's own coordinates."""

    def __init__(self, tree: Tree, part: PlacedBox, theme: Theme) -> None:
        super().__init__()
        self.tree = tree
        self.part = part
        self.box = part.box
        self.theme = theme
        self.chosen = False
        self.frame = QRectF(*part.frame)
        self.sign = QRectF(part.sign[0] - _SIGN, part.sign[1] - _SIGN, 2 * _SIGN, 2 * _SIGN)
        self._places = [_place(words) for words in part.words]
        self._bounds = self.frame.united(self.sign).adjusted(-2, -2, 2, 2)
        for place in self._places:
            self._bounds = self._bounds.united(place)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        counts = (Joined(line.name, Number(line.count, "count"), between=": ") for line in self.box.lines)
        self.setToolTip(
            tooltip(
                Joined(
                    Joined(*self.box.branch, between=", ") if self.box.branch else None,
                    self.box.title,
                    *counts,
                    between="\n",
                )
            )
        )

    @property
    def can_fold(self) -> bool:
        return self.box.node is not None and not self.tree.nodes.is_leaf[self.box.node]

    def branch_line(self) -> QPainterPath:
        path = QPainterPath()
        path.addPolygon(QPolygonF([QPointF(*point) for point in self.part.branch]))
        return path

    def boundingRect(self) -> QRectF:
        return self._bounds

    def shape(self) -> QPainterPath:
        """Return the area that a click must hit."""
        path = QPainterPath()
        path.setFillRule(Qt.FillRule.WindingFill)
        for rect in (self.frame, *([self.sign] if self.can_fold else [])):
            path.addRect(rect)
        return path

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None) -> None:
        self._paint_frame(painter)
        for bar, of_class in self.part.bars:
            painter.fillRect(QRectF(*bar), QColor(class_colour(self.tree, of_class, self.theme)))
        if option.levelOfDetailFromTransform(painter.worldTransform()) < 0.25:
            return  # too small to read
        for words, place in zip(self.part.words, self._places, strict=True):
            if words.style == "backed":
                painter.fillRect(place, QColor(self.theme.paper))
            painter.setFont(_font(bold=words.style == "bold"))
            painter.setPen(QColor(self.theme.faint if words.style == "faint" else self.theme.ink))
            painter.drawText(place, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, words.text)
        if self.can_fold:
            self._paint_sign(painter)

    def _paint_frame(self, painter: QPainter) -> None:
        theme = self.theme
        is_leaf = self.box.answer is not None
        colour = class_colour(self.tree, self.box.answer, theme)
        pen = QPen(QColor(theme.ink if self.chosen else colour), 2.4 if self.chosen else 1)
        if self.box.node is None:
            pen.setStyle(Qt.PenStyle.DashLine)
        painter.setPen(pen)
        painter.setBrush(QColor(blend(theme.paper, colour, 0.12) if is_leaf else theme.paper))
        radius = 9 if is_leaf else 2
        painter.drawRoundedRect(self.frame, radius, radius)

    def _paint_sign(self, painter: QPainter) -> None:
        theme = self.theme
        centre = self.sign.center()
        folded = self.box.folded > 0
        painter.setPen(QPen(QColor(theme.faint), 1))
        painter.setBrush(QColor(theme.faint if folded else theme.paper))
        painter.drawEllipse(self.sign)
        painter.setPen(QPen(QColor(theme.paper if folded else theme.faint), 1.4))
        for arm in (QPointF(3, 0), QPointF(0, 3))[: 1 + folded]:
            painter.drawLine(centre - arm, centre + arm)


def _place(words: Words) -> QRectF:
    width = measure(words.text, bold=words.style == "bold")
    return QRectF(words.x - _LEFT_OF_ANCHOR[words.align] * width - 2, words.y - LINE / 2, width + 4, LINE)


@cache
def _font(*, bold: bool) -> QFont:
    """Return the font unhinted, so that a text's width grows with the zoom exactly as its box does."""
    font = QFont(QApplication.font())
    font.setPixelSize(LETTERS)
    font.setBold(bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font
