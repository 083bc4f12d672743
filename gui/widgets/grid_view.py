"""A Grid in the window, with its title and note. It can be sorted and copied."""

from collections.abc import Callable, Collection
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QWidget

from engine.number_format import Number
from engine.present.blocks import Cell, Grid, Listing, Ranged, interval_text
from engine.text import Joined, Text, shorten
from gui.style import theme
from gui.widgets.basics import ElidedLabel, button, column, paragraph, row, tooltip
from gui.widgets.cell_model import CellModel, Look
from gui.widgets.table_view import LEFT, LONGEST_CELL, RIGHT, ROOT, Index, Role, TableView, wrap_header

_LONGEST_TITLE_LINE = 9
_PADDING = 4


class GridModel(CellModel):
    def __init__(self) -> None:
        super().__init__()
        self.grid: Grid | None = None
        self.intervals_beside: Collection[int] | None = None

    def set_grid(self, grid: Grid, may_stay: bool) -> Collection[int]:
        """Gives the columns that changed. If its rows `may_stay`, a grid of the same shape is updated in place."""
        if may_stay and self.grid and _shape(grid) == _shape(self.grid):
            self.grid = grid
            return self.update_cells()
        self.beginResetModel()
        self.grid = grid
        self.endResetModel()
        return range(len(grid.header))

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.grid.rows) if self.grid and not parent.isValid() else 0

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.grid.header) if self.grid and not parent.isValid() else 0

    def look(self, row: int, column: int) -> Look:
        assert self.grid
        cell = self.grid.rows[row][column]
        if not (isinstance(cell, Ranged) and cell.interval):
            text = shorten(str(cell), LONGEST_CELL)
        elif self.intervals_beside is None:
            text = f"{Number(cell.value, cell.style)}\n{interval_text(cell.interval, cell.style)}"
        else:
            text = str(cell if column in self.intervals_beside else Number(cell.value, cell.style))
        return {Role.DisplayRole: text, Role.TextAlignmentRole: _alignment(cell)}

    def describe(self, row: int, column: int, role: int) -> str | None:
        assert self.grid
        cell = self.grid.rows[row][column]
        if role != Role.ToolTipRole or cell == "":
            return None
        working = cell.working if isinstance(cell, Ranged) else ""
        return tooltip(Joined(cell, self._hint(column), working or None, between="\n"))

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if self.grid is None or orientation != Qt.Orientation.Horizontal:
            return None
        if role == Role.DisplayRole:
            return wrap_header(shorten(str(self.grid.header[section]), 40), _LONGEST_TITLE_LINE)
        if role == Role.TextAlignmentRole and self.grid.rows:
            return _alignment(self.grid.rows[-1][section])
        return tooltip(self._hint(section)) if role == Role.ToolTipRole else None

    def _hint(self, place: int) -> Text | None:
        return self.grid.hints[place] if self.grid and self.grid.hints else None


class _ValueOverInterval(QStyledItemDelegate):
    """Draws a cell's second line, which is its interval, more faintly than the value."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if "\n" in index.data():
            option.text = ""
        elif index.column() and option.displayAlignment & Qt.AlignmentFlag.AlignLeft:
            option.text = f" {option.text}"  # keeps words clear of a number in the column before

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return option.fontMetrics.size(0, index.data()) + QSize(3 * _PADDING, 0)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        value, _, interval = index.data().partition("\n")
        if interval:
            room = option.rect.adjusted(0, 2, -_PADDING, -2)
            painter.save()
            painter.setPen(QColor(theme().ink))
            painter.drawText(room, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignTop, value)
            painter.setPen(QColor(theme().faint))
            painter.drawText(room, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom, interval)
            painter.restore()


def _shape(grid: Grid) -> object:
    return grid.key, len(grid.rows), [str(title) for title in grid.header]


def _alignment(cell: Cell) -> Qt.AlignmentFlag:
    return RIGHT if isinstance(cell, Number | Ranged) else LEFT


class GridView(QWidget):
    """A Grid with its title, a Copy button and its note."""

    def __init__(
        self, name: Text, sortable: bool = False, titled: bool = True, to_copy: Callable[[], Listing] | None = None
    ) -> None:
        super().__init__()
        self.model = GridModel()
        self.table = TableView(name, self.model, to_copy or (lambda: self.model.grid))
        self.table.as_list()
        self.table.setItemDelegate(_ValueOverInterval(self))
        self.title, self.note = ElidedLabel(name, "heading"), paragraph(role="faint")
        layout = column((self.table, 1), self.note, gap=2)
        self.setLayout(layout)
        if titled:
            copy = button(Text("Copy"), self.table.copy, "link", Text("Copy this table for a spreadsheet"))
            self.heading = row((self.title, 1), copy)
            layout.insertLayout(0, self.heading)
        self._grid: Grid | None = None
        header = self.table.horizontalHeader()
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSectionsClickable(sortable)
        header.sortIndicatorChanged.connect(self._sort)

    def show_grid(self, grid: Grid, intervals_beside: Collection[int] | None = None) -> None:
        """Naming the columns that keep their intervals puts each row on one line. The rest are in tooltips."""
        self._grid, self.model.intervals_beside = grid, intervals_beside
        self.title.show_text(grid.title)
        self.note.setText(str(grid.note or ""))
        self.note.setVisible(grid.note is not None)
        line = self.fontMetrics().height()
        has_intervals = any(isinstance(cell, Ranged) and cell.interval for row in grid.rows[:20] for cell in row)
        long_titles = any("\n" in wrap_header(str(title), _LONGEST_TITLE_LINE) for title in grid.header)
        self.table.verticalHeader().setDefaultSectionSize(
            line * (2 if has_intervals and intervals_beside is None else 1) + 6
        )
        self.table.horizontalHeader().setFixedHeight(line * (2 if long_titles else 1) + 8)
        self._fill(may_stay=not self.table.currentIndex().isValid())

    def fit_height(self, most_rows: int) -> None:
        """As tall as its rows, with room for a scroll bar beneath them."""
        bar = self.table.horizontalScrollBar().sizeHint().height()
        self.table.setFixedHeight(self.table.height_for(min(most_rows, self.model.rowCount())) + bar)

    def fit_width(self, most: int) -> None:
        """As wide as its columns, with room for a scroll bar beside them."""
        bar = self.table.verticalScrollBar().sizeHint().width()
        self.setFixedWidth(min(most, self.table.horizontalHeader().length() + bar + 2))

    def _sort(self) -> None:
        self._fill(may_stay=False)

    def _fill(self, may_stay: bool) -> None:
        """A row that the user picked may mean something else in the new grid, so the pick never stays."""
        if self._grid:
            header = self.table.horizontalHeader()
            header.setSortIndicatorShown(header.sortIndicatorSection() >= 0)  # it widens every column
            falling = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
            grid = self._grid.sorted_by(header.sortIndicatorSection(), falling)
            self.table.fit_columns(self.model.set_grid(grid, may_stay))
