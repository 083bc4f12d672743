"""A table with the true classes down its side and the predicted classes along its top, both titled."""

from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QHeaderView, QStyleOptionHeader, QWidget

from engine.present.overview.matrix import PREDICTED_AXIS, TRUE_AXIS
from engine.text import shorten
from gui.style import theme
from gui.widgets.basics import label, tooltip
from gui.widgets.cell_model import CellModel
from gui.widgets.table_view import CENTRE, RIGHT, ROOT, Index, Role, TableView, wrap_header

_NARROWEST_COLUMN = 46
_MOST_NAMED_COLUMNS = 4
_SHORT_NAME = 4
_LONGEST_LINE = 10
_PADDING = 12
_TITLES_MEASURED = 100
_WIDEST_SIDE = 0.42  # of the table's width


class ClassTableModel(CellModel):
    def __init__(self) -> None:
        super().__init__()
        self.titles: tuple[object, ...] = ()
        self._numbered = False

    def set_titles(self, titles: tuple[object, ...]) -> None:
        """Keeps the current cell, and an open editor, while the classes stay the same."""
        if titles != self.titles:
            self.beginResetModel()
            self.titles = titles
            names = [title for title in titles if isinstance(title, str)]
            self._numbered = len(names) > _MOST_NAMED_COLUMNS and max(map(len, names)) > _SHORT_NAME
            self.endResetModel()
        elif titles:
            self.update_cells()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.titles)

    def columnCount(self, parent: Index = ROOT) -> int:
        return self.rowCount(parent)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if section >= len(self.titles):
            return None
        title = self.titles[section]
        if role == Role.DisplayRole and self._numbered and isinstance(title, str):
            # Many long names cannot stand side by side, so a column goes by the number of its row.
            number = f"#{section + 1}"
            return number if orientation == Qt.Orientation.Horizontal else f"{shorten(title)}  {number}"
        if role == Role.DisplayRole:
            name = shorten(str(title))
            return wrap_header(name, _LONGEST_LINE) if orientation == Qt.Orientation.Horizontal else name
        if role == Role.ForegroundRole:
            return QColor(theme().ink)
        if role == Role.TextAlignmentRole:
            return CENTRE if orientation == Qt.Orientation.Horizontal else RIGHT
        return tooltip(title) if role == Role.ToolTipRole else None


class ClassTable(QWidget):
    """Its columns share the width while they can, and scroll once there are too many."""

    def __init__(self, table: TableView, narrowest: int = _NARROWEST_COLUMN) -> None:
        super().__init__()
        self.table = table
        self.narrowest = narrowest
        table.setHorizontalHeader(_ElidingHeader(table))
        table.verticalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._above = label(PREDICTED_AXIS, "faint")
        self._above.setAlignment(CENTRE)
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self._above, 0, 1)
        layout.addWidget(_VerticalLabel(str(TRUE_AXIS), table), 1, 0)
        layout.addWidget(table, 1, 1)
        table.model().modelReset.connect(self.size_columns)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.size_columns()

    def size_columns(self) -> None:
        table, columns = self.table, self.table.model().columnCount()
        if not columns:
            return
        header, measured = table.verticalHeader(), range(min(columns, _TITLES_MEASURED))
        two_lines = any("\n" in table.model().headerData(at, Qt.Orientation.Horizontal) for at in measured)
        table.horizontalHeader().setFixedHeight((2 if two_lines else 1) * self.fontMetrics().height() + 8)
        wanted = max(map(header.sectionSizeFromContents, measured), key=QSize.width)
        side = min(wanted.width(), round(_WIDEST_SIDE * table.width()))
        header.setFixedWidth(side)
        table.updateGeometries()
        self._above.setContentsMargins(side, 0, 0, 0)
        scrolls = table.height_for(columns) > table.height()
        room = table.width() - side - (table.verticalScrollBar().sizeHint().width() if scrolls else 0) - 1
        table.horizontalHeader().setDefaultSectionSize(max(self.narrowest, room // columns))


class _ElidingHeader(QHeaderView):
    """Shortens each line of a title on its own. Qt would measure the lines as if they stood end to end."""

    def __init__(self, table: TableView) -> None:
        super().__init__(Qt.Orientation.Horizontal, table)

    def initStyleOptionForIndex(self, option: QStyleOptionHeader, logicalIndex: int) -> None:
        super().initStyleOptionForIndex(option, logicalIndex)
        room, elide = self.sectionSize(logicalIndex) - _PADDING, self.fontMetrics().elidedText
        option.text = "\n".join(elide(line, Qt.TextElideMode.ElideMiddle, room) for line in option.text.split("\n"))


class _VerticalLabel(QWidget):
    def __init__(self, text: str, table: TableView) -> None:
        super().__init__()
        self._text, self._table = text, table
        self.setFixedWidth(self.fontMetrics().height() + 2)

    def minimumSizeHint(self) -> QSize:
        return QSize(self.width(), self.fontMetrics().horizontalAdvance(self._text))

    def paintEvent(self, event: QPaintEvent) -> None:
        filled = self._table.height_for(self._table.model().rowCount())
        length = max(self.minimumSizeHint().height(), min(self.height(), filled))
        with QPainter(self) as painter:
            painter.setPen(QColor(theme().faint))
            painter.translate(0, length)
            painter.rotate(-90)
            painter.drawText(0, 0, length, self.width(), CENTRE, self._text)
