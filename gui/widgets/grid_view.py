"""Tables in the window. Each can be copied into a spreadsheet."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView, QWidget

from engine.formats import Number
from engine.present.blocks import Cell, Grid, Listing, Ranged
from engine.text import Joined, Text, shorten
from gui.widgets.basics import ElidedLabel, button, column, paragraph, row, tooltip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
LONGEST_CELL = 200
_WIDEST_COLUMN = 330


class TableView(QTableView):
    """The look and the keys that every table shares. Copying takes the whole of `copied()`."""

    def __init__(self, name: Text, model: QAbstractTableModel, copied: Callable[[], Grid | Listing | None]) -> None:
        super().__init__()
        self._copied = copied
        model.setParent(self)
        self.setModel(model)
        self.setAccessibleName(str(name))
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setCornerButtonEnabled(False)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setHighlightSections(False)
            header.setResizeContentsPrecision(60)
        self.verticalHeader().setMinimumSectionSize(self.fontMetrics().height())
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.add_command(Text("Copy the table"), QKeySequence.StandardKey.Copy, self.copy)

    def add_command(self, title: Text, keys: QKeySequence.StandardKey, slot: Callable[[], None]) -> None:
        action = QAction(str(title), self, shortcutContext=Qt.ShortcutContext.WidgetShortcut)
        action.setShortcut(keys)
        action.triggered.connect(slot)
        self.addAction(action)

    def as_list(self) -> None:
        """Whole rows to read, with no lines between cells."""
        self.setShowGrid(False)
        self.verticalHeader().hide()
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)

    def fit_columns(self, most: int = 60) -> None:
        for place in range(min(most, self.model().columnCount())):
            wanted = max(self.sizeHintForColumn(place) + 8, self.horizontalHeader().sectionSizeHint(place))
            self.setColumnWidth(place, min(wanted, _WIDEST_COLUMN))

    def height_for(self, rows: int) -> int:
        return self.horizontalHeader().sizeHint().height() + rows * self.verticalHeader().defaultSectionSize() + 2

    def copy(self) -> None:
        from engine.report.csv_file import as_clipboard_text

        if block := self._copied():
            QGuiApplication.clipboard().setText(as_clipboard_text(block))


class GridModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.grid: Grid | None = None

    def set_grid(self, grid: Grid) -> None:
        self.beginResetModel()
        self.grid = grid
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.grid.rows) if self.grid and not parent.isValid() else 0

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.grid.header) if self.grid and not parent.isValid() else 0

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        assert self.grid
        cell = self.grid.rows[index.row()][index.column()]
        if role == Role.DisplayRole:
            return shorten(str(cell), LONGEST_CELL)
        if role == Role.TextAlignmentRole:
            return _alignment(cell)
        if role == Role.ToolTipRole:
            working = cell.working if isinstance(cell, Ranged) else ""
            return tooltip(
                Joined(cell, self._hint(index.column()), working or None, between="\n") if cell != "" else ""
            )
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if self.grid is None or orientation != Qt.Orientation.Horizontal:
            return None
        if role == Role.DisplayRole:
            return shorten(str(self.grid.header[section]), 40)
        if role == Role.TextAlignmentRole and self.grid.rows:
            return _alignment(self.grid.rows[-1][section])
        return tooltip(self._hint(section)) if role == Role.ToolTipRole else None

    def _hint(self, place: int) -> Text | None:
        return self.grid.hints[place] if self.grid and self.grid.hints else None


def _alignment(cell: Cell) -> Qt.AlignmentFlag:
    return RIGHT if isinstance(cell, Number | Ranged) else LEFT


class GridView(QWidget):
    """A Grid with its title, a Copy button and its note."""

    def __init__(self, name: Text, sortable: bool = False, titled: bool = True) -> None:
        super().__init__()
        self.model = GridModel()
        self.table = TableView(name, self.model, lambda: self.model.grid)
        self.table.as_list()
        self.title, self.note = ElidedLabel(name, "heading"), paragraph(role="faint")
        layout = column((self.table, 1), self.note, gap=2)
        self.setLayout(layout)
        if titled:
            copy = button(Text("Copy"), self.table.copy, "link", Text("Copy this table for a spreadsheet"))
            layout.insertLayout(0, row((self.title, 1), copy))
        self._grid: Grid | None = None
        header = self.table.horizontalHeader()
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(sortable)
        header.setSectionsClickable(sortable)
        header.sortIndicatorChanged.connect(self._fill)

    def show_grid(self, grid: Grid) -> None:
        self._grid = grid
        self.title.show_text(grid.title)
        self.note.setText(str(grid.note or ""))
        self.note.setVisible(grid.note is not None)
        self._fill()
        self.table.fit_columns()

    def fit_height(self, most_rows: int) -> None:
        """As tall as its rows, with room for a scroll bar beneath them."""
        bar = self.table.horizontalScrollBar().sizeHint().height()
        self.table.setFixedHeight(self.table.height_for(min(most_rows, self.model.rowCount())) + bar)

    def _fill(self) -> None:
        if self._grid:
            header = self.table.horizontalHeader()
            falling = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
            self.model.set_grid(self._grid.sorted_by(header.sortIndicatorSection(), falling))
