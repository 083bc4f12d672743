"""This card shows the confusion matrix, and a click on a cell shows its rows."""

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QColor, QFontMetrics
from PySide6.QtWidgets import QAbstractItemView, QMenu, QWidget

from engine.analysis import Analysis
from engine.base.text import Joined, Text
from engine.evaluation.row_outcomes import RowFilter
from engine.features.blocks import Chart, Grid
from engine.features.overview.matrix import SHOWINGS, TOTAL, MatrixCells, confusion_grid
from engine.features.overview.matrix_chart import matrix_chart
from gui.dialogs.figure import ask_to_save_picture, copy_picture
from gui.panel import Panel
from gui.state import State
from gui.style import scaled, theme
from gui.widgets.basics import button, card, column, label, row, tooltip
from gui.widgets.cell_model import Look, bold
from gui.widgets.class_table import ClassTable, ClassTableModel
from gui.widgets.drop_down import DropDown
from gui.widgets.filling import FillLink
from gui.widgets.reflow import Reflow
from gui.widgets.table_view import CENTRE, Role, TableView

_MOST_WITH_ZEROS = 12  # in a larger matrix they would hide the counts
_MOST_IN_VIEW = 9  # rows, unless there is room for more
_GAPS = ("  ", " ")
_PADDING = 8
FEW_CLASSES = 4  # as many as fit without scrolling, with the metrics beneath


class _MatrixModel(ClassTableModel):
    """This shows the matrix's cells and totals, with tags such as TP where there is room."""

    def __init__(self) -> None:
        super().__init__()
        self.cells: MatrixCells | None = None
        self.before_tag: str | None = _GAPS[0]  # None where there is no room for tags

    def look(self, row: int, column: int) -> Look:
        cells = self.cells
        colours = theme()
        assert cells
        number = cells.number(row, column)
        is_blank = len(cells.names) > _MOST_WITH_ZEROS and not number.value
        stands_out = number.value and len(cells.names) not in (row, column)
        tag = cells.tag(row, column) if self.before_tag else None
        return {
            Role.DisplayRole: "" if is_blank else str(Joined(number, tag, between=self.before_tag or "")),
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


class MatrixPanel(Panel):
    """The panel holds the matrix, the choice of counts or shares, and a menu to copy or save it."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._model = _MatrixModel()
        self.table = TableView(Text("Confusion matrix"), self._model, self._grid)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.table.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.showing = DropDown(Text("Show the cells as"), list(SHOWINGS.items()))
        self._class_table = ClassTable(self.table)
        copy = button(Text("Copy"), lambda: None, "link", Text("Copy or save the matrix"))
        menu = QMenu(copy)
        menu.addAction(str(Text("Copy the table")), self.table.copy)
        menu.addAction(str(Text("Copy as a picture…")), lambda: copy_picture(self, state, self._chart()))
        menu.addAction(str(Text("Save as a picture…")), lambda: ask_to_save_picture(self, state, self._chart()))
        copy.setMenu(menu)
        view = QWidget()
        self.fill = FillLink(view)
        self.fill.filling_changed.connect(self.refresh)
        top = Reflow((label(Text("Confusion matrix"), "heading"), 1), row(self.showing, copy, self.fill, gap=2), gap=2)
        view.setLayout(column(top, (self._class_table, 1), gap=2))
        self.setLayout(column(card(view)))
        self.showing.picked.connect(self.refresh)
        self.table.horizontalHeader().sectionResized.connect(self._fit_tags)
        self.table.clicked.connect(self._show_rows)
        self.table.activated.connect(self._show_rows)

    def redraw(self, analysis: Analysis) -> None:
        if analysis.evaluation is None:
            self._model.set_titles(())
            return
        cells = self._model.cells = MatrixCells(analysis.evaluation.shown, self.showing.value)
        classes = len(cells.names)
        metrics = self.fontMetrics()
        titles = (*cells.names, TOTAL)
        if titles != self._model.titles:
            self.table.verticalHeader().setDefaultSectionSize(metrics.height() + (7 if classes > 2 else 15))
        self._model.set_titles(titles)
        self._class_table.show_rows(
            min(classes + 1, _MOST_IN_VIEW), may_grow=self.fill.filling or classes > FEW_CLASSES
        )
        narrowest = max(self._width_for(cells.number(classes, classes)), scaled(28))
        if narrowest != self._class_table.narrowest:
            self._class_table.narrowest = narrowest
            self._class_table.size_columns()
        self._fit_tags()

    def _width_for(self, text: object) -> int:
        font = self.table.font()
        font.setBold(True)
        return QFontMetrics(font).horizontalAdvance(str(text)) + _PADDING

    def _fit_tags(self) -> None:
        """Fit the tags by each true class's total, so that they do not come and go while the cut-off is dragged."""
        cells = self._model.cells
        if cells and len(self._model.titles) == 3:
            room = min(self.table.columnWidth(0), self.table.columnWidth(1))
            longest = max((str(cells.number(row, 2)) for row in (0, 1)), key=len)
            fitting = (gap for gap in _GAPS if self._width_for(f"{longest}{gap}{cells.tag(1, 1)}") <= room)
            if (gap := next(fitting, None)) != self._model.before_tag:
                self._model.before_tag = gap
                self._model.update_cells()

    def _show_rows(self, index: QModelIndex) -> None:
        cells = self._model.cells
        if cells and cells.model_result.sample.cases and max(index.row(), index.column()) < len(cells.names):
            self.state.asked_for.emit(RowFilter("cell", (cells.names[index.row()], cells.names[index.column()])))

    def _grid(self) -> Grid | None:
        return confusion_grid(self.state.shown, self.showing.value) if self.state.shown else None

    def _chart(self) -> Chart:
        assert self._model.cells
        return matrix_chart(self._model.cells.model_result, self.showing.value)
