"""Each box of the drawn decision tree is painted here, as an item of the tree's QGraphicsScene.

The engine has done the layout. A `PlacedBox` gives the frame, the lines of text (`words`), the bars of class shares,
the points of the branch from the parent, and the centre of the + or − button that folds the node (`sign`).

Its `box` says what is shown: `node` is the node's index, or None for a box such as "5 more branches"; `answer` is a
leaf's class; `lines` count the node's rows by class; and `folded` is the number of branches hidden beneath. The theme's
`paper`, `ink` and `faint` are the colours of the background, of text and of lesser text.
"""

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

_BUTTON_RADIUS = 6  # the radius of the + or − button that folds a node
_LEFT_OF_ANCHOR = {"left": 0, "center": 0.5, "right": 1}  # the share of a text's width that lies left of its x
_LEAST_ZOOM_FOR_TEXT = 0.25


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
        self.sign = QRectF(
            part.sign[0] - _BUTTON_RADIUS, part.sign[1] - _BUTTON_RADIUS, 2 * _BUTTON_RADIUS, 2 * _BUTTON_RADIUS
        )
        self._text_rects = [_text_rect(words) for words in part.words]
        self._bounds = self.frame.united(self.sign).adjusted(-2, -2, 2, 2)
        for rect in self._text_rects:
            self._bounds = self._bounds.united(rect)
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
        if option.levelOfDetailFromTransform(painter.worldTransform()) < _LEAST_ZOOM_FOR_TEXT:
            return  # too small to read
        for words, rect in zip(self.part.words, self._text_rects, strict=True):
            if words.style == "backed":  # a branch's label hides the line beneath it
                painter.fillRect(rect, QColor(self.theme.paper))
            painter.setFont(_font(bold=words.style == "bold"))
            painter.setPen(QColor(self.theme.faint if words.style == "faint" else self.theme.ink))
            painter.drawText(rect, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, words.text)
        if self.can_fold:
            self._paint_sign(painter)

    def _paint_frame(self, painter: QPainter) -> None:
        """Paint a leaf rounded and tinted by its class, "more branches" dashed, and the chosen node outlined."""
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
        """Paint the fold button: a + on a filled circle if the node is folded, and else a − on an empty one."""
        theme = self.theme
        centre = self.sign.center()
        folded = self.box.folded > 0
        painter.setPen(QPen(QColor(theme.faint), 1))
        painter.setBrush(QColor(theme.faint if folded else theme.paper))
        painter.drawEllipse(self.sign)
        painter.setPen(QPen(QColor(theme.paper if folded else theme.faint), 1.4))
        across, down = QPointF(3, 0), QPointF(0, 3)
        for arm in (across, down) if folded else (across,):
            painter.drawLine(centre - arm, centre + arm)


def _text_rect(words: Words) -> QRectF:
    """Return the rectangle around a line of text, whose x is its left, centre or right and whose y is its middle."""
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
