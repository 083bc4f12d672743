"""A `Grid` is shown in the window here. It can be sorted and copied.

A `Grid` is the engine's table of results: a title, a header and rows of texts and numbers, some with intervals.

The intervals are confidence intervals. Usually each stands on a second line under its value. A grid that is shown
`on_one_line` has them beside the values instead, if there is room for them all. None is ever left out.

Each column is measured as a `ColumnNeeds`, which has three widths: `roomy`, `whole_cells` (the title wraps) and `least`
(the cells wrap too). The columns narrow together through these before the table scrolls. A `place` is a column's index.
"""

from collections.abc import Callable, Collection, Mapping
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QWidget

from engine.base.number_format import Number
from engine.base.text import Joined, Text, shorten
from engine.features.blocks import Cell, Grid, Listing, ValueWithInterval, interval_text
from engine.features.text_layout import share_width
from gui.style import theme
from gui.widgets.basics import UNBOUNDED, column, heading, paragraph, row, tooltip
from gui.widgets.cell_model import CellModel, Look
from gui.widgets.column_fit import ColumnNeeds
from gui.widgets.filling import FillLink
from gui.widgets.signs import sign_link
from gui.widgets.table_view import LEFT, LONGEST_CELL, RIGHT, ROOT, Index, Role, TableView

_ROWS_MEASURED = 60
_ROWS_SPREAD = 20  # measured too, from the last one up: a ratio may have most digits midway
_LONGEST_TITLE = 60
_PADDING = 4
_FEWEST_ROWS = 4


class GridModel(CellModel):
    """This shows a grid's cells, with each interval under its value or, with `intervals_beside`, beside it."""

    def __init__(self) -> None:
        super().__init__()
        self.grid: Grid | None = None
        self.titles: list[str] = []  # in lines that fit their columns
        self.intervals_beside = False
        self.short_names: Mapping[str, str] = {}  # shown for long ones, which a tooltip and a copy have whole

    def set_grid(self, grid: Grid, *, may_stay: bool) -> Collection[int]:
        """Show a grid and return the columns that changed.

        With `may_stay`, a grid of the same kind, row count and header is updated in place, and the model is not reset.
        """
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
        if not (isinstance(cell, ValueWithInterval) and cell.interval):
            text = shorten(self.short_names.get(str(cell), str(cell)), LONGEST_CELL)
        elif self.intervals_beside:
            text = str(cell)
        else:
            text = f"{Number(cell.value, cell.style)}\n{interval_text(cell.interval, cell.style)}"
        return {Role.DisplayRole: text, Role.TextAlignmentRole: _alignment(cell)}

    def describe(self, row: int, column: int, role: int) -> str | None:
        """Return a cell's tooltip: its whole text, its column's hint, and the arithmetic behind its value."""
        assert self.grid
        cell = self.grid.rows[row][column]
        if role != Role.ToolTipRole or cell == "":
            return None
        working = cell.working if isinstance(cell, ValueWithInterval) else ""
        return tooltip(Joined(cell, self._hint(column), working or None, between="\n"))

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        """Return a column's title, its hint, or its alignment, which is that of its last cell that is not empty."""
        if self.grid is None or orientation != Qt.Orientation.Horizontal:
            return None
        if role == Role.DisplayRole:
            return self.titles[section] if section < len(self.titles) else ""
        if role == Role.TextAlignmentRole and self.grid.rows:
            last_cells = (cells[section] for cells in reversed(self.grid.rows[-_FEWEST_ROWS:]))
            return _alignment(next((cell for cell in last_cells if cell != ""), ""))
        return tooltip(self._hint(section)) if role == Role.ToolTipRole else None

    def _hint(self, place: int) -> Text | None:
        return self.grid.hints[place] if self.grid and self.grid.hints else None


class _ValueOverInterval(QStyledItemDelegate):
    """This draws a cell's second line, which is its interval, more faintly than the value."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if "\n" in index.data():
            option.text = ""
        elif index.column() and option.displayAlignment & Qt.AlignmentFlag.AlignLeft:
            option.text = f" {option.text}"  # keeps words clear of a number in the column before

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
    return RIGHT if isinstance(cell, Number | ValueWithInterval) else LEFT


class GridView(QWidget):
    """The view has a title, a Copy link, the table and its note. The table's columns share its width."""

    def __init__(
        self, name: Text, *, sortable: bool = False, titled: bool = True, to_copy: Callable[[], Listing] | None = None
    ) -> None:
        super().__init__()
        self.model = GridModel()
        self.table = TableView(name, self.model, to_copy or (lambda: self._whole or self.model.grid))
        self.table.as_list()
        self.table.setItemDelegate(_ValueOverInterval(self))
        self.title = heading(name)
        self.note = paragraph(role="faint")
        layout = column((self.table, 1000), self.note, None, gap=2)
        self.setLayout(layout)
        self.fill = FillLink(self)
        self.fill.filling_changed.connect(self._set_height)
        if titled:
            copy = sign_link("copy", Text("Copy"), self.table.copy, Text("Copy this table"))
            self.heading = row((self.title, 1), copy, self.fill, gap=0)
            layout.insertLayout(0, self.heading)
        self.dispensable: Collection[int] = ()  # columns that go, all together, before the table scrolls sideways
        self.wraps_cells = True  # before the table scrolls sideways
        self._grid: Grid | None = None
        self._whole: Grid | None = None
        self._needs: dict[int, ColumnNeeds] = {}
        self._was_dispensable: Collection[int] = ()  # when the width was last shared, perhaps for another grid
        self._most_rows: int | None = None
        self._on_one_line = False
        self.table.setWordWrap(True)
        self.table.resized.connect(self._resized)
        header = self.table.horizontalHeader()
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSectionsClickable(sortable)
        header.sortIndicatorChanged.connect(self._sort)

    def show_grid(self, grid: Grid, *, on_one_line: bool = False, whole: Grid | None = None) -> None:
        """Show a grid. With `on_one_line`, the intervals stand beside their values if they all fit there.

        If the grid is the brief form of a `whole` one, that is the one that is copied.
        """
        self._grid = grid
        self._whole = whole
        self._on_one_line = on_one_line
        self.title.setText(str(grid.title))
        self.note.setText(str(grid.note or ""))
        self.note.setVisible(grid.note is not None)
        self._sort_and_show(may_stay=not self.table.currentIndex().isValid())

    def hide_if_empty(self, place: int) -> None:
        assert self._grid
        self.table.setColumnHidden(place, not any(str(cells[place]) for cells in self._grid.rows))
        self._share_width()

    def fit_height(self, most_rows: int | None) -> None:
        """Be as tall as the rows, up to so many. With None, take the room that there is."""
        self._most_rows = most_rows
        self._set_height()

    @property
    def roomy_width(self) -> int:
        """Return the width at which no column has to give way."""
        return sum(column.roomy for column in self._needs.values()) + 2

    def sizeHint(self) -> QSize:
        return QSize(self.roomy_width, super().sizeHint().height())

    def _sort(self) -> None:
        self._sort_and_show(may_stay=False)

    def _sort_and_show(self, *, may_stay: bool) -> None:
        """Sort and show the grid, and fit its columns.

        Without `may_stay` the model is reset, which clears the selection: a selected row could mean something else now.
        """
        if self._grid:
            header = self.table.horizontalHeader()
            header.setSortIndicatorShown(header.sortIndicatorSection() >= 0)  # it widens every column
            falling = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
            grid = self._grid.sorted_by(header.sortIndicatorSection(), falling=falling)
            changed = self.model.set_grid(grid, may_stay=may_stay)
            self._needs = {place: needs for place, needs in self._needs.items() if place < len(grid.header)}
            self._place_intervals(changed)
            self._share_width()

    def _resized(self) -> None:
        if self._grid:
            self._place_intervals(())
            self._share_width()

    def _place_intervals(self, changed: Collection[int]) -> None:
        """Measure the changed columns, with the intervals beside their values if that is wanted and fits."""
        model = self.model
        for beside in (True, False) if self._on_one_line else (False,):
            if beside != model.intervals_beside:
                model.intervals_beside = beside
                changed = {*changed, *model.update_cells()}
            self._needs |= {place: self._measure(place) for place in changed}
            changed = ()
            if sum(column.whole_cells for column in self._needs.values()) <= self.table.viewport().width():
                return

    def _measure(self, place: int) -> ColumnNeeds:
        """Measure a column from a sample: its first rows, and some that are spread evenly over all of them."""
        model = self.model
        grid = self.model.grid
        assert grid
        words = list[str]()
        numbers = list[str]()
        rows = range(len(grid.rows))
        stride = 1 + len(rows) // _ROWS_SPREAD
        for at in {*rows[:_ROWS_MEASURED], *rows[::-stride]}:
            look = model.kept_look(at, place)
            (words if look[Role.TextAlignmentRole] == LEFT else numbers).append(str(look[Role.DisplayRole]))
        return ColumnNeeds.of(shorten(str(grid.header[place]), _LONGEST_TITLE), words, numbers, self.fontMetrics())

    def _share_width(self) -> None:
        """Set the columns' widths. The dispensable ones are hidden if not even the least widths would fit."""
        table = self.table
        columns = [self._needs[at] for at in range(len(self._needs))]
        too_narrow = sum(column.least for column in columns) > table.viewport().width()
        for place in {*self.dispensable, *self._was_dispensable}:
            table.setColumnHidden(place, too_narrow and place in self.dispensable)
        self._was_dispensable = self.dispensable
        shown = {place: needs for place, needs in enumerate(columns) if not table.isColumnHidden(place)}
        width_choices = [
            (needs.roomy, needs.whole_cells, needs.least if self.wraps_cells else needs.whole_cells)
            for needs in shown.values()
        ]
        shared = dict(zip(shown, share_width(width_choices, table.viewport().width()), strict=True))
        widths = [int(shared.get(place, needs.roomy)) for place, needs in enumerate(columns)]
        for place, width in enumerate(widths):
            table.setColumnWidth(place, width)
        self._set_lines(list(zip(columns, widths, strict=True)))

    def _set_lines(self, sized: list[tuple[ColumnNeeds, int]]) -> None:
        """Wrap the titles at their columns' widths, and make the header and the rows as tall as their lines."""
        table = self.table
        metrics = self.fontMetrics()
        titles = [column.title_lines(metrics, width) for column, width in sized]
        if titles != self.model.titles:
            self.model.titles = titles
            self.model.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(titles) - 1)
        lines = max((column.cell_lines(metrics, width) for column, width in sized), default=1)
        title_lines = max((title.count("\n") + 1 for title in titles), default=1)
        if lines * metrics.height() + 6 != table.verticalHeader().defaultSectionSize():
            table.verticalHeader().setDefaultSectionSize(lines * metrics.height() + 6)
        table.horizontalHeader().setFixedHeight(title_lines * metrics.height() + 8)
        self._set_height()

    def _set_height(self) -> None:
        """Be as tall as `fit_height` asked. With no limit, or when filling the tab, be at least a few rows tall."""
        table = self.table
        row_limit = None if self.fill.filling else self._most_rows
        height = table.height_for(min(row_limit or _FEWEST_ROWS, self.model.rowCount()))
        if table.horizontalHeader().length() > table.viewport().width():
            height += table.horizontalScrollBar().sizeHint().height()
        table.setMinimumHeight(height)
        table.setMaximumHeight(height if row_limit else UNBOUNDED)
