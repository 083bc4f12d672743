"""The sidebar's drop-down list of a table's columns, with a few of each column's values in grey beside its name.

The values, as in "diagnosis    sick, healthy", help the user to pick the right column.
"""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QComboBox,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QStylePainter,
)

from engine.base.text import Text
from gui.style import scaled, theme
from gui.widgets.drop_down import NameList
from gui.widgets.table_view import RIGHT, Index

# In pixels.
_ROOM_FOR_VALUES = 210
_LEAST_ROOM = 44  # with less, no values are drawn
_GAP = 14  # between a name and its values


class ColumnList(NameList):
    """`describe` gives the values to show for a column. It is called only while drawing, so long lists stay quick.

    The base class keeps the items' captions in `_titles`, and what they stand for in `_values`.
    """

    def __init__(self, name: Text, describe: Callable[[Any], object], tip: Text) -> None:
        super().__init__(name, tip=tip)
        self._describe = describe
        self.setView(QListView(uniformItemSizes=True))
        self.setItemDelegate(_NameAndValues(self))

    def sample(self, place: int) -> str:
        """Return the values that stand beside an item."""
        return str(self._describe(self._values[place]) or "") if 0 <= place < len(self._values) else ""

    def showPopup(self) -> None:
        """Make room for the longest name and its values, without measuring every item."""
        longest = max(self._titles.stringList(), key=len, default="")
        self.view().setMinimumWidth(self.fontMetrics().horizontalAdvance(longest) + scaled(_ROOM_FOR_VALUES))
        QComboBox.showPopup(self)

    def paint_beside(self, painter: QStylePainter, room: QRect) -> None:
        painter.setPen(QColor(theme().faint))
        _write_beside(painter, room, self.currentText(), self.sample(self.currentIndex()))


class _NameAndValues(QStyledItemDelegate):
    """This draws an item of the open list."""

    def __init__(self, columns: ColumnList) -> None:
        super().__init__(columns)
        self._columns = columns

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return super().sizeHint(option, index) + QSize(0, 6)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        is_selected = option.state & QStyle.StateFlag.State_Selected
        painter.save()
        painter.setPen(option.palette.highlightedText().color() if is_selected else QColor(theme().faint))
        _write_beside(painter, option.rect.adjusted(0, 0, -6, 0), index.data(), self._columns.sample(index.row()))
        painter.restore()


def _write_beside(painter: QPainter, line: QRect, name: str, values: str) -> None:
    """Write values at the end of a line, in the room that its name leaves."""
    metrics = painter.fontMetrics()
    room = line.adjusted(metrics.horizontalAdvance(name) + _GAP, 0, -2, 0)
    if room.width() >= scaled(_LEAST_ROOM):
        painter.drawText(room, RIGHT, metrics.elidedText(values, Qt.TextElideMode.ElideRight, room.width()))
