"""This kind of table has the true classes down its side and the predicted classes along its top.

The confusion matrix, the typed counts and the cost matrix use it. The work here is to fit long class names into a
narrow panel. Where the names cannot stand side by side, the table is `numbered`:

                         #1   #2
       Iris setosa  #1   50    0
    Iris virginica  #2    3   47

The "side" is the vertical header, which holds the rows' names. All widths are pixels.
"""

import math
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from engine.base.text import shorten
from engine.features.overview.matrix import PREDICTED_AXIS, TRUE_AXIS
from engine.features.short_names import short_names
from engine.features.text_layout import share_width
from gui.style import theme
from gui.widgets.basics import UNBOUNDED, label, tooltip
from gui.widgets.cell_model import CellModel
from gui.widgets.column_fit import split_in_two
from gui.widgets.table_view import CENTRE, RIGHT, ROOT, Index, Role, TableView

_NARROWEST_COLUMN = 46
_LONGEST_LINE = 10  # letters; a longer title of a column is broken in two
_PADDING = 8
_TITLES_MEASURED = 100
_MOST_SIDE_SHARE = 0.33  # the largest share of the width for the rows' names, in a table with totals
_MOST_SIDE_SHARE_OF_COSTS = 0.45  # the same in a table without, whose cells are typed into
_LEAST_SIDE_SHARE = 0.2  # the share of the width that long names keep, even if the columns must scroll


class ClassTableModel(CellModel):
    """This is a square model whose rows and columns have the same titles."""

    ends_in_total = False  # its last column then takes no more width than it needs

    def __init__(self) -> None:
        super().__init__()
        self.titles: tuple[object, ...] = ()
        self.numbered = False
        self.short_titles: dict[object, str] = {}  # for the rows whose names have too little room

    def set_titles(self, titles: tuple[object, ...]) -> None:
        """Show new cells under these titles. The current cell and an open editor stay while the titles do."""
        if titles != self.titles:
            self.beginResetModel()
            self.titles = titles
            self.endResetModel()
        elif titles:
            self.update_cells()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.titles)

    def columnCount(self, parent: Index = ROOT) -> int:
        return self.rowCount(parent)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        """Return a title as it is shown, or its look. A class's title is a str, and others are never numbered."""
        if section >= len(self.titles):
            return None
        title = self.titles[section]
        if role == Role.DisplayRole and orientation == Qt.Orientation.Vertical:
            title = self.short_titles.get(title, title)
        if role == Role.DisplayRole and self.numbered and isinstance(title, str):
            # Many long names cannot stand side by side, so a column goes by the number of its row.
            number = f"#{section + 1}"
            return number if orientation == Qt.Orientation.Horizontal else f"{shorten(title)}  {number}"
        if role == Role.DisplayRole:
            name = shorten(str(title))
            return split_in_two(name, _LONGEST_LINE) if orientation == Qt.Orientation.Horizontal else name
        if role == Role.ForegroundRole:
            return QColor(theme().ink)
        if role == Role.TextAlignmentRole:
            return CENTRE if orientation == Qt.Orientation.Horizontal else RIGHT
        return tooltip(title) if role == Role.ToolTipRole else None


class ClassTable(QWidget):
    """This adds the axes' names to a table. Its columns share the width while they can, and then scroll."""

    def __init__(self, table: TableView, narrowest: int = _NARROWEST_COLUMN) -> None:
        super().__init__()
        self.table = table
        self.narrowest = narrowest  # the least width of a column, which the owner may set to fit its numbers
        self.narrowest_last = 0  # the same for the last column, whose totals may be longer
        self._rows = 0  # how many rows to make room for; 0 leaves the height alone
        self._may_grow = True
        table.horizontalHeader().setMinimumSectionSize(1)
        table.horizontalHeader().setStyleSheet("::section { padding: 0 }")
        table.verticalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._predicted_axis = label(PREDICTED_AXIS, "faint")
        self._predicted_axis.setAlignment(CENTRE)
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self._predicted_axis, 0, 1)
        layout.addWidget(_VerticalLabel(str(TRUE_AXIS), table), 1, 0)
        layout.addWidget(table, 1, 1)
        table.model().modelReset.connect(self.size_columns)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.size_columns()

    def show_rows(self, rows: int, *, may_grow: bool) -> None:
        """Ask for the height of so many rows, and for no more unless it `may_grow`."""
        if (rows, may_grow) != (self._rows, self._may_grow):
            self._rows = rows
            self._may_grow = may_grow
            self.size_columns()

    def size_columns(self) -> None:
        """Share the width between the rows' names and the columns, and set the table's height.

        If the names and the columns do not fit, the columns are numbered. If they still do not, the names give way,
        down to their least share, and then the columns scroll.
        """
        table = self.table
        model = table.model()
        assert isinstance(model, ClassTableModel)
        if not model.titles:
            return
        scrolls = len(model.titles) > self._rows and table.height_for(len(model.titles)) > table.height()
        room = table.width() - (table.verticalScrollBar().sizeHint().width() if scrolls else 0) - 1
        model.numbered = False
        model.short_titles = {}
        side_width, widths = self._measure(model, room)
        if side_width + sum(widths) > room:
            model.numbered = True
            side_width, widths = self._measure(model, room)
        side_width = min(side_width, max(room - sum(widths), round(_LEAST_SIDE_SHARE * room)))
        self._shorten_names(model, side_width)
        room -= side_width
        for place, width in enumerate(_column_widths(widths, room, ends_in_total=model.ends_in_total)):
            table.setColumnWidth(place, int(width))
        self._size_headers(model, side_width)
        if self._rows:
            height = table.height_for(self._rows)
            if sum(widths) > room:
                height += table.horizontalScrollBar().sizeHint().height()
            table.setMinimumHeight(height)
            table.setMaximumHeight(UNBOUNDED if self._may_grow else height)
        table.updateGeometries()
        for header in (table.verticalHeader(), table.horizontalHeader()):
            header.viewport().update()

    def _measure(self, model: ClassTableModel, room: int) -> tuple[int, list[int]]:
        """Return the width that the rows' names need, up to their largest share, and the width that each column needs.

        Only the first titles are measured. Later columns take the width of the last one measured.
        """
        metrics = self.fontMetrics()
        titles = _first_titles(model, Qt.Orientation.Horizontal)
        padding = _PADDING // 4 if model.numbered else _PADDING
        widths = [max(self.narrowest, metrics.size(0, title).width() + padding) for title in titles]
        widths += widths[-1:] * (len(model.titles) - len(widths))
        widths[-1] = max(widths[-1], self.narrowest_last)
        name_widths = [metrics.horizontalAdvance(name) for name in _first_titles(model, Qt.Orientation.Vertical)]
        side_width = self.table.verticalHeader().sectionSizeFromContents(name_widths.index(max(name_widths))).width()
        return min(
            side_width, round(room * (_MOST_SIDE_SHARE if model.ends_in_total else _MOST_SIDE_SHARE_OF_COSTS))
        ), widths

    def _shorten_names(self, model: ClassTableModel, side_width: int) -> None:
        """Drop the openings that long names share, or Qt would cut out the middle, which may be all that differs."""
        measure = self.fontMetrics().horizontalAdvance
        names = [title for title in model.titles[:_TITLES_MEASURED] if isinstance(title, str)]
        shown = _first_titles(model, Qt.Orientation.Vertical)
        padding = self.table.verticalHeader().sectionSizeFromContents(0).width() - measure(shown[0])
        room = side_width - padding - (measure(f"  #{len(names)}") if model.numbered else 0)
        model.short_titles = dict(zip(names, short_names(names, lambda name: measure(name) <= room), strict=True))

    def _size_headers(self, model: ClassTableModel, side_width: int) -> None:
        """Size both headers, and centre the name of the predicted axis over the columns as far as it fits."""
        table = self.table
        metrics = self.fontMetrics()
        lines = 2 if any("\n" in title for title in _first_titles(model, Qt.Orientation.Horizontal)) else 1
        table.verticalHeader().setFixedWidth(side_width)
        table.horizontalHeader().setFixedHeight(lines * metrics.height() + 8)
        largest_indent = max(0, table.width() - metrics.horizontalAdvance(self._predicted_axis.text()))
        self._predicted_axis.setContentsMargins(min(side_width, largest_indent), 0, 0, 0)


def _column_widths(widths: list[int], room: int, *, ends_in_total: bool) -> list[float]:
    """Return each column's width: equal if the widest allows, and else its need plus an equal part of any spare room.

    A last column of totals gets only a quarter of an equal part of the spare room, and at most twice its need.
    """
    if ends_in_total and sum(widths) < room:
        total = min(2 * widths[-1], widths[-1] + (room - sum(widths)) // (4 * len(widths)))
        return [*_column_widths(widths[:-1], room - total, ends_in_total=False), total]
    if max(widths) * len(widths) <= room:
        widths = [max(widths)] * len(widths)
    return list(share_width([(width,) for width in widths], room, most_extra=math.inf))


def _first_titles(model: ClassTableModel, orientation: Qt.Orientation) -> list[str]:
    return [model.headerData(at, orientation) for at in range(min(len(model.titles), _TITLES_MEASURED))]


class _VerticalLabel(QWidget):
    """This label reads upwards, centred beside the table's rows."""

    def __init__(self, text: str, table: TableView) -> None:
        super().__init__()
        self._text = text
        self._table = table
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
