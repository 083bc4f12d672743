"""The Rows tab lists the table's rows, with the mistakes marked and the reasons for leaving any out."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor, QFont

from engine.analysis import Analysis
from engine.base.text import Text, shorten
from engine.data.preparing.wording import describe_briefly
from engine.evaluation.row_outcomes import RowFilter
from engine.features.blocks import Listing
from engine.features.charts.theme import blend
from engine.features.rows.rows_view import RowsView, filtered_rows
from gui.file_writing import ask_to_write_table
from gui.panel import Panel
from gui.state import State
from gui.style import theme
from gui.widgets.basics import button, card, column, label, row, tooltip
from gui.widgets.drop_down import DropDown
from gui.widgets.progress import AsyncPage
from gui.widgets.reflow import Reflow
from gui.widgets.signs import icon
from gui.widgets.table_view import LEFT, LONGEST_CELL, ROOT, Index, Role, TableView

_FILTERS = (
    (RowFilter(), Text("All rows")),
    (RowFilter("wrong"), Text("Mistakes")),
    (RowFilter("right"), Text("Right answers")),
    (RowFilter("left_out"), Text("Left out")),
)
_FILTERED = (RowFilter("filtered"), Text("Not meeting the conditions"))


class RowsModel(QAbstractTableModel):
    """This hands a view's cells to Qt one at a time, so that a table of any length costs nothing to show."""

    def __init__(self) -> None:
        super().__init__()
        self.view: RowsView | None = None
        self.header: tuple[object, ...] = ()
        self._rows = 0

    def set_view(self, view: RowsView) -> None:
        """Show other rows."""
        self.beginResetModel()
        self.view = view
        self.header = (*view.leading, *view.table.names)
        self._rows = len(view.picked)
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.header)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        view = self.view
        place = index.row()
        assert view
        match role:
            case Role.DisplayRole:
                return shorten(str(view.cell(place, index.column())), LONGEST_CELL)
            case Role.DecorationRole if index.column() == 1 and view.is_wrong(place):
                return icon("failed")
            case Role.ToolTipRole:
                return tooltip(view.cell(place, index.column()))
            case Role.BackgroundRole if view.is_wrong(place):
                return QColor(blend(theme().paper, theme().wrong, 0.13))
            case Role.ForegroundRole if index.column() == 0 or view.is_left_out(place):
                return QColor(theme().faint)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.header):
            return None
        if role == Role.FontRole and isinstance(self.header[section], Text):
            font = QFont()
            font.setItalic(True)
            return font
        if role == Role.TextAlignmentRole:
            return LEFT
        return shorten(str(self.header[section]), 40) if role == Role.DisplayRole else None


class RowsTab(Panel):
    """The user picks which rows to list, or comes here from a cell, a finding or a weak spot."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._wanted = RowFilter()
        self._has_conditions = False
        self._model = RowsModel()
        self.table = TableView(Text("Rows"), self._model, self._to_copy)
        self.table.as_list()
        self.filter = DropDown(Text("Which rows"))
        self.filter.setSizeAdjustPolicy(DropDown.SizeAdjustPolicy.AdjustToContents)
        self.count = label(role="faint")
        copy = button(Text("Copy"), self.table.copy, "link", Text("Copy this table for a spreadsheet"))
        save = button(Text("Save…"), self._ask_to_save, "link", Text("Write these rows as a CSV file"))
        links = row(self.count, None, copy, save)
        heading = Reflow(row(label(Text("Show")), self.filter, None), (links, 1))
        self.page = AsyncPage(card(heading, (self.table, 1)))
        self.setLayout(column(self.page))
        self.filter.picked.connect(self.show_only)
        state.opened.connect(self._show_all)

    def show_only(self, wanted: RowFilter) -> None:
        """List only the rows that a filter picks."""
        self._wanted = wanted
        self.refresh()

    def redraw(self, analysis: Analysis) -> None:
        evaluation = analysis.evaluation
        prepared = analysis.prepared
        self._has_conditions = bool(analysis.settings.preparation.where)
        if self._wanted == _FILTERED[0] and not self._has_conditions:
            self._wanted = RowFilter()
        wanted = self._wanted
        if analysis.table is None:
            self.page.say(Text("A typed matrix has counts, but no rows."))
        elif evaluation is None:
            self.page.reveal()
            self._show(RowsView(analysis.table))
        elif prepared and wanted == _FILTERED[0]:
            self.page.compute(lambda _: filtered_rows(prepared), self._show)
        else:
            self.page.compute(lambda _: RowsView.of(evaluation, wanted), self._show)

    def _show_all(self) -> None:
        self.show_only(RowFilter())

    def _show(self, view: RowsView) -> None:
        is_judged = self.state.evaluation is not None
        wanted = self._wanted if is_judged else RowFilter()
        first, second = wanted.names
        special = {
            "cell": Text("Truly {true:q}, predicted {predicted:q}", true=first, predicted=second),
            "disagree": Text("Where {first:q} and {second:q} disagree", first=first, second=second),
            "spot": describe_briefly(wanted.where) if wanted.where else None,
        }
        usual = (*_FILTERS, _FILTERED) if self._has_conditions else _FILTERS
        self.filter.fill([*usual, *([(wanted, special[wanted.kind])] if wanted.kind in special else [])], wanted)
        self.filter.setEnabled(is_judged)
        self._model.set_view(view)
        self.table.fit_columns()
        self.count.setText(str(view.size))

    def _to_copy(self) -> Listing | None:
        return self._model.view.listing() if self._model.view else None

    def _ask_to_save(self) -> None:
        assert self._model.view
        ask_to_write_table(self, self.state, Text("Save the rows"), "rows.csv", self._model.view.listing)
