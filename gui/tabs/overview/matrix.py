"""This card shows the confusion matrix, and a click on a cell shows its rows.

Rows are the true classes and columns the predicted ones. A last row and column hold the totals, so n classes make a
table of n + 1 by n + 1, and index n means "total". The engine's `MatrixCells` gives each cell's number and colour, as a
count or a share according to the chosen "showing". The user can expand the card to fill the tab (`fill.filling`).
"""

from PySide6.QtCore import QModelIndex, QRect, Qt
from PySide6.QtGui import QAction, QColor, QFontMetrics, QPainter
from PySide6.QtWidgets import QAbstractItemView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from engine.analysis import Analysis
from engine.base.text import Joined, Text
from engine.evaluation.row_outcomes import RowFilter
from engine.features.blocks import Chart, Grid
from engine.features.overview.matrix import CELL_NAMES, SHOWINGS, TAGS, TOTAL, MatrixCells, confusion_grid, showings
from engine.features.overview.matrix_chart import matrix_chart
from gui.dialogs.figure import ask_to_save_picture, copy_picture
from gui.panel import Panel
from gui.state import State
from gui.style import scaled, theme
from gui.widgets.basics import card, column, framed, label, row, tooltip
from gui.widgets.cell_model import Look, bold
from gui.widgets.class_table import ClassTable, ClassTableModel
from gui.widgets.drop_down import DropDown
from gui.widgets.filling import FillLink
from gui.widgets.memo import Memo
from gui.widgets.reflow import Reflow
from gui.widgets.signs import sign_link
from gui.widgets.table_view import CENTRE, Index, Role, TableView

_MOST_WITH_ZEROS = 12  # classes; with more, zeros are left blank so that the other counts stand out
_SMALL_NAME = 0.88  # the font size of a cell's name where room is short, as a multiple of the table's
_MOST_IN_VIEW = 13  # rows, unless there is room for more
_FEW_CLASSES = 4
_PADDING = 8
_TALLEST_ROW = 110
_AROUND_THE_ROWS = 110  # the height of the titles and the totals


class _MatrixModel(ClassTableModel):
    """This shows the matrix's cells and totals."""

    ends_in_total = True
    cells: MatrixCells | None = None

    def look(self, row: int, column: int) -> Look:
        cells = self.cells
        colours = theme()
        assert cells
        number = cells.number(row, column)
        is_blank = len(cells.names) > _MOST_WITH_ZEROS and not number.value
        is_total = len(cells.names) in (row, column)
        stands_out = number.value and not is_total
        return {
            Role.DisplayRole: "" if is_blank else str(number),
            Role.TextAlignmentRole: CENTRE,
            Role.BackgroundRole: QColor(cells.colour(row, column, colours)),
            Role.ForegroundRole: None if stands_out else QColor(colours.faint),
            Role.FontRole: bold() if stands_out else None,
        }

    def describe(self, row: int, column: int, role: int) -> str | None:
        cells = self.cells
        if cells is None or len(cells.names) in (row, column):
            return None
        more = Text("Click to see the rows.") if cells.model_result.sample.cases else None
        text = Joined(cells.explanation(row, column), more, between="\n")
        return tooltip(text) if role == Role.ToolTipRole else str(text)


class _NamedCells(QStyledItemDelegate):
    """With two classes, each cell has a large number above its name, which is TP, FN, FP or TN if room is short."""

    def __init__(self, table: TableView) -> None:
        super().__init__(table)
        self._table = table
        self._longest_name = Memo[int]()

    def cell_name(self, row: int, column: int) -> str:
        """Return a cell's name. All four are shortened together."""
        room = min(self._table.columnWidth(0), self._table.columnWidth(1))
        widths = (self._table.fontMetrics().horizontalAdvance(str(name)) for pair in CELL_NAMES for name in pair)
        longest = self._longest_name.get((self._table.font(),), lambda: max(widths))
        return str((CELL_NAMES if _SMALL_NAME * longest + 4 <= room else TAGS)[row][column])

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        """Draw a two-class cell as a number, as large as fits, above its name. Qt draws totals and larger matrices."""
        has_two_classes = index.model().rowCount() == 3
        is_total = max(index.row(), index.column()) == 2
        if not has_two_classes or is_total:
            super().paint(painter, option, index)
            return
        box = option.rect
        number = index.data()
        line = self._table.fontMetrics().height()
        font = self._table.font()
        size = font.pointSizeF()
        painter.save()
        painter.fillRect(box, index.data(Role.BackgroundRole))
        painter.setPen(QColor(theme().ink))
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.drawRect(box.adjusted(0, 0, -1, -1))
        font.setBold(True)
        fitting = (box.width() - _PADDING) / max(1, QFontMetrics(font).horizontalAdvance(number))
        font.setPointSizeF(size * max(1, min(2.2, fitting, 0.53 * box.height() / line)))
        painter.setFont(font)
        height = painter.fontMetrics().height()
        top = box.top() + (box.height() - height - line) // 2 + 1
        painter.drawText(QRect(box.left(), top, box.width(), height), CENTRE, number)
        font.setBold(False)
        font.setPointSizeF(size * (1 if box.height() > 4 * line and box.width() > 10 * line else _SMALL_NAME))
        painter.setFont(font)
        name = self.cell_name(index.row(), index.column())
        painter.drawText(QRect(box.left(), top + height - 2, box.width(), line), CENTRE, name)
        painter.restore()


class _MatrixTable(TableView):
    """The row of totals is one line high, however tall the others are."""

    def set_row_height(self, height: int) -> None:
        self.verticalHeader().setDefaultSectionSize(height)
        for place in range(self.model().rowCount()):
            self.setRowHeight(place, self._totals_height if place == self.model().rowCount() - 1 else height)

    def height_for(self, rows: int) -> int:
        """Return the height of so many rows, allowing for the shorter row of totals if it is among them."""
        saved = self.verticalHeader().defaultSectionSize() - self._totals_height
        return super().height_for(rows) - (saved if rows == self.model().rowCount() else 0)

    @property
    def _totals_height(self) -> int:
        return min(self.verticalHeader().defaultSectionSize(), self.fontMetrics().height() + 5)


class MatrixPanel(Panel):
    """The panel holds the matrix and the choice of counts or shares. Filling the tab, it has links to copy and save."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._model = _MatrixModel()
        self._height_to_share = 0
        self._sizes_memo = Memo[None]()
        self.table = _MatrixTable(Text("Confusion matrix"), self._model, self._grid)
        self.named_cells = _NamedCells(self.table)
        self.table.setItemDelegate(self.named_cells)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.table.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.showing = DropDown(Text("Show the cells as"), list(SHOWINGS.items()))
        self._class_table = ClassTable(self.table)
        for title, use in ((Text("Copy as a picture…"), self._copy_picture), (Text("Save as a picture…"), self._save)):
            action = QAction(str(title), self.table)
            action.triggered.connect(use)
            self.table.addAction(action)
        copy = sign_link("copy", Text("Copy"), self.table.copy, Text("Copy this table for a spreadsheet"))
        save = sign_link("download", Text("Save…"), self._save, Text("Save this chart as a picture"))
        self._links = framed(row(copy, save, gap=0))
        self._links.hide()
        view = QWidget()
        self.fill = FillLink(view)
        self.fill.filling_changed.connect(self.refresh)
        top = Reflow(
            (label(Text("Confusion matrix"), "heading"), 1), row(self.showing, self._links, self.fill, gap=2), gap=2
        )
        view.setLayout(column(top, (self._class_table, 1), gap=2))
        self.setLayout(column(card(view)))
        self.showing.picked.connect(self.refresh)
        self.table.clicked.connect(self._show_rows)
        self.table.activated.connect(self._show_rows)

    def redraw(self, analysis: Analysis) -> None:
        if analysis.evaluation is None:
            self._model.set_titles(())
            self._sizes_memo.clear()
            return
        self.showing.fill(list(showings(analysis.evaluation.shown).items()), self.showing.value)
        cells = self._model.cells = MatrixCells(analysis.evaluation.shown, self.showing.value)
        self._model.set_titles((*cells.names, TOTAL))
        self._links.setVisible(self.fill.filling)
        self._size_rows()
        self._size_columns(cells)

    def share_height(self, height: int) -> None:
        """Let the classes' rows grow to so many pixels in all."""
        self._height_to_share = height
        self._size_rows()

    def _size_rows(self) -> None:
        """Divide the available height among the classes' rows, within limits. Two classes need two lines a cell."""
        classes = len(self._model.titles) - 1
        height = self.window().height() - 2 * scaled(_AROUND_THE_ROWS) if self.fill.filling else self._height_to_share
        if classes < 1 or not self._sizes_memo.changed(self._model.titles, height):
            return
        line = self.fontMetrics().height()
        least = 2 * line + 2 if classes == 2 else line + 2
        self.table.set_row_height(max(least, min(scaled(_TALLEST_ROW), height // classes)))
        self._class_table.show_rows(
            min(classes + 1, _MOST_IN_VIEW), may_grow=self.fill.filling or classes > _FEW_CLASSES
        )
        self._class_table.size_columns()

    def _size_columns(self, cells: MatrixCells) -> None:
        """Set the least widths of the class columns and of the column of totals.

        With few classes each allows for the grand total, so that dragging the cut-off changes no width. With more, they
        allow for the longest number on the diagonal or in the row of totals.
        """
        classes = len(cells.names)
        if classes <= _FEW_CLASSES:
            narrowest = self._width_for(cells.number(classes, classes), is_bold=True)
        else:
            diagonal = max((str(cells.number(at, at)) for at in range(classes)), key=len)
            total = max((str(cells.number(classes, at)) for at in range(classes)), key=len)
            narrowest = max(self._width_for(diagonal, is_bold=True), self._width_for(total, is_bold=False))
        total_column_width = self._width_for(cells.number(classes, classes), is_bold=False)
        if (narrowest, total_column_width) != (self._class_table.narrowest, self._class_table.narrowest_last):
            self._class_table.narrowest = narrowest
            self._class_table.narrowest_last = total_column_width
            self._class_table.size_columns()

    def _width_for(self, text: object, *, is_bold: bool) -> int:
        font = self.table.font()
        font.setBold(is_bold)
        return QFontMetrics(font).horizontalAdvance(str(text)) + _PADDING

    def _copy_picture(self) -> None:
        copy_picture(self, self.state, self._chart())

    def _save(self) -> None:
        ask_to_save_picture(self, self.state, self._chart())

    def _show_rows(self, index: QModelIndex) -> None:
        cells = self._model.cells
        if cells and cells.model_result.sample.cases and max(index.row(), index.column()) < len(cells.names):
            self.state.asked_for.emit(RowFilter("cell", (cells.names[index.row()], cells.names[index.column()])))

    def _grid(self) -> Grid | None:
        return confusion_grid(self.state.shown, self.showing.value) if self.state.shown else None

    def _chart(self) -> Chart:
        assert self._model.cells
        return matrix_chart(self._model.cells.model_result, self.showing.value)
