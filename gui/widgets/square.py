"""A table with the true classes down its side and the predicted classes along its top, both titled."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from engine.present.matrix import PREDICTED_AXIS, TRUE_AXIS
from engine.text import shorten
from gui.style import theme
from gui.widgets.basics import label, tooltip
from gui.widgets.table_view import CENTRE, RIGHT, ROOT, Index, Role, TableView

_NARROWEST_COLUMN = 46
_WIDEST_SIDE = 0.36  # of the table's width


class SquareModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.titles: tuple[object, ...] = ()

    def set_titles(self, titles: tuple[object, ...]) -> None:
        """Keeps the current cell, and an open editor, while the classes stay the same."""
        if titles != self.titles:
            self.beginResetModel()
            self.titles = titles
            self.endResetModel()
        elif titles:
            self.dataChanged.emit(self.index(0, 0), self.index(len(titles) - 1, len(titles) - 1))

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.titles)

    def columnCount(self, parent: Index = ROOT) -> int:
        return self.rowCount(parent)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if section >= len(self.titles):
            return None
        if role == Role.DisplayRole:
            return shorten(str(self.titles[section]))
        if role == Role.ForegroundRole:
            return QColor(theme().ink)
        if role == Role.TextAlignmentRole:
            return CENTRE if orientation == Qt.Orientation.Horizontal else RIGHT
        return tooltip(self.titles[section]) if role == Role.ToolTipRole else None


class Square(QWidget):
    """Its columns share the width while they can, and scroll once there are too many."""

    def __init__(self, table: TableView) -> None:
        super().__init__()
        self.table = table
        self.narrowest = _NARROWEST_COLUMN
        for header in (table.horizontalHeader(), table.verticalHeader()):
            header.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._above = label(PREDICTED_AXIS, "faint")
        self._above.setAlignment(CENTRE)
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self._above, 0, 1)
        layout.addWidget(_Upright(str(TRUE_AXIS)), 1, 0)
        layout.addWidget(table, 1, 1)
        table.model().modelReset.connect(self.share_width)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.share_width()

    def share_width(self) -> None:
        table, columns = self.table, self.table.model().columnCount()
        if not columns:
            return
        side = min(table.verticalHeader().sizeHint().width(), round(_WIDEST_SIDE * table.width()))
        table.verticalHeader().setFixedWidth(side)
        self._above.setContentsMargins(side, 0, 0, 0)
        scrolls = table.height_for(columns) > table.height()
        room = table.width() - side - (table.verticalScrollBar().sizeHint().width() if scrolls else 0) - 1
        table.horizontalHeader().setDefaultSectionSize(max(self.narrowest, room // columns))


class _Upright(QWidget):
    def __init__(self, text: str) -> None:
        super().__init__()
        self._text = text
        self.setFixedWidth(self.fontMetrics().height() + 2)

    def minimumSizeHint(self) -> QSize:
        return QSize(self.width(), self.fontMetrics().horizontalAdvance(self._text))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(QColor(theme().faint))
            painter.translate(0, self.height())
            painter.rotate(-90)
            painter.drawText(0, 0, self.height(), self.width(), CENTRE, self._text)
