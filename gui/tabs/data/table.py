"""The table is shown under its columns' roles, with the mistakes marked and the reasons for leaving any row out.

This is the Data tab's first page. A role is what the analysis uses a column for, such as the true class. The engine's
`RowsView` holds the rows `picked` by a filter. Its `leading` columns stand before the file's: the line number and, once
there are results, the outcome (right or wrong) and the model's answer, or two answers if it lists where two `rivals`
disagree. Other tabs send the user here with a filter, such as one cell of the confusion matrix, or a "spot", which is a
subgroup in which the model does badly.
"""

from typing import Any

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QColor

from engine.analysis import Analysis
from engine.base.text import Text, shorten
from engine.data.missing import is_missing
from engine.data.preparing.wording import describe_briefly
from engine.evaluation.row_outcomes import RowFilter
from engine.features.blocks import Listing
from engine.features.charts.theme import blend
from engine.features.rows.rows_view import RowsView, filtered_rows
from engine.workflow import column_roles
from gui.actions import give_role
from gui.file_writing import ask_to_write_table
from gui.panel import Panel
from gui.state import State
from gui.style import scaled, theme
from gui.tabs.data.header import Columns, RoleHeader
from gui.tabs.data.heading_painter import PADDING
from gui.tabs.data.role_menu import RoleMenu
from gui.widgets.basics import ElidedLabel, button, card, column, label, row, tooltip
from gui.widgets.cell_model import CellModel, Look
from gui.widgets.drop_down import DropDown
from gui.widgets.progress import AsyncPage
from gui.widgets.signs import icon
from gui.widgets.table_view import LONGEST_CELL, ROOT, Index, Role, TableView

_FILTERS = (
    (RowFilter(), Text("All rows")),
    (RowFilter("wrong"), Text("Mistakes")),
    (RowFilter("right"), Text("Right answers")),
    (RowFilter("left_out"), Text("Left out")),
)
_FILTERED = (RowFilter("filtered"), Text("Not meeting the conditions"))
_OUTCOME = 1  # the index of the column that says whether a row was predicted rightly
_ANSWER = 2  # the index of the column of the model's answers
_MANY_COLUMNS = 15  # with more, the "Go to a column" list is shown
_COLUMNS_FITTED = 30  # only so many columns and rows are measured, so that a huge table opens quickly
_ROWS_MEASURED = 25
_USUAL_WIDTH = 180
_WIDEST_COLUMN = 260


class RowsModel(CellModel):
    """This hands a view's cells to Qt one at a time, so that a table of any size costs nothing to show."""

    def __init__(self) -> None:
        super().__init__()
        self.view: RowsView | None = None
        self.header: tuple[object, ...] = ()
        self._rows = 0

    def set_view(self, view: RowsView | None) -> None:
        """Show other rows, or none."""
        self.beginResetModel()
        self.view = view
        self.header = (*view.leading, *view.table.names) if view else ()
        self._rows = len(view.picked) if view else 0
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.header)

    def look(self, row: int, column: int) -> Look:
        """Return a cell's text and colours. Mistakes are tinted, missing values shaded, and rows left out are faint."""
        view = self.view
        assert view
        colours = theme()
        text = shorten(str(view.cell(row, column)), LONGEST_CELL)
        look: dict[int, object] = {Role.DisplayRole: text}
        if view.is_wrong(row):
            look[Role.BackgroundRole] = QColor(blend(colours.paper, colours.wrong, 0.09))
            look[Role.DecorationRole] = icon("failed") if column == _OUTCOME else None
        if column >= len(view.leading) and is_missing(text):
            look[Role.BackgroundRole] = QColor(blend(colours.paper, colours.faint, 0.14))
        if column == 0 or view.is_left_out(row):
            look[Role.ForegroundRole] = QColor(colours.faint)
        return look

    def describe(self, row: int, column: int, role: int) -> str | None:
        return tooltip(self.view.cell(row, column)) if self.view and role == Role.ToolTipRole else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        is_title = orientation == Qt.Orientation.Horizontal and role == Role.DisplayRole
        return str(self.header[section]) if is_title and section < len(self.header) else None


class TablePage(Panel):
    """The user sets the roles here, and picks which rows to list or comes from a cell, a finding or a weak spot."""

    role_asked = Signal()  # the user turned to the header, and may have more roles to set

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._wanted = RowFilter()
        self._model = RowsModel()
        self.header = RoleHeader()
        self.table = TableView(Text("Rows"), self._model, self._to_copy)
        self.table.setHorizontalHeader(self.header)
        self.table.as_list()
        self.table.setAlternatingRowColors(True)
        self.header.setDefaultSectionSize(scaled(_USUAL_WIDTH))
        self.filter = DropDown(Text("Which rows"))
        self.filter.setSizeAdjustPolicy(DropDown.SizeAdjustPolicy.AdjustToContents)
        self.filter.setMaximumWidth(scaled(_WIDEST_COLUMN))
        self.count = label(role="faint")
        self._sampled = ElidedLabel(role="faint")
        self.go_to = DropDown(Text("Go to a column"))
        self.go_to.setPlaceholderText(str(Text("Go to a column")))
        self.go_to.setMinimumContentsLength(13)
        save = button(Text("Save the rows…"), self._ask_to_save, "link", Text("Write these rows as a CSV file"))
        self.page = AsyncPage(card((self.table, 1), row(self.filter, self.count, (self._sampled, 1), self.go_to, save)))
        self.setLayout(column(self.page))
        self.filter.picked.connect(self.show_only)
        self.go_to.picked.connect(self._go_to)
        self.header.role_picked.connect(self._give_role)
        self.header.menu_asked.connect(self._open_menu)
        self.header.sectionEntered.connect(self._scroll_to)
        state.opened.connect(self._start_afresh)

    def show_only(self, wanted: RowFilter) -> None:
        """List only the rows that a filter picks."""
        self._wanted = wanted
        self.refresh()

    def redraw(self, analysis: Analysis) -> None:
        evaluation = analysis.evaluation
        prepared = analysis.prepared
        if self._wanted == _FILTERED[0] and not analysis.settings.preparation.where:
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

    def _start_afresh(self) -> None:
        """Let go of the last file's table, and of the place that was reached in it."""
        self._model.set_view(None)
        self.header.show_columns(Columns())
        self.show_only(RowFilter())

    def _show(self, view: RowsView) -> None:
        """Show these rows under their header, and keep the sideways scroll if the columns are the same.

        The columns' summaries (`profiles`) are used only if they are of this very table. Roles can be edited only with
        them, and not while a tree or a regression is being fitted.
        """
        suggestions = self.state.suggestions
        assert suggestions
        profiles = suggestions.profiles if suggestions.table is view.table else None
        same_columns = self._model.view is not None and self._model.view.table.names == view.table.names
        scrolled = self.table.horizontalScrollBar().value() if same_columns else 0
        self._model.set_view(view)
        is_editable = profiles is not None and self.state.settings.learning is None
        question = self.state.analysis.question if self.state.analysis else None
        asks_for_roles = question is not None and question.place in ("columns", "tree")
        self.header.show_columns(Columns(self._model.header, profiles, suggestions.setup, is_editable, asks_for_roles))
        self._fit_columns(view)
        self.table.updateGeometries()
        self.table.horizontalScrollBar().setValue(scrolled)
        self._show_filter()
        self.count.setText(str(view.size))
        sampled = Text("The summaries are of {n} rows drawn at random.", n=profiles.rows_looked_at) if profiles else ""
        self._sampled.show_text(sampled if profiles and profiles.is_sampled else "")
        with_roles = filter(view.table.find, suggestions.setup.columns)
        self.go_to.fill_names(list(dict.fromkeys((*with_roles, *view.table.names))), None)
        self.go_to.setVisible(len(view.table.columns) > _MANY_COLUMNS)

    def _show_filter(self) -> None:
        """List the usual filters, and the one that another tab asked for while it is in use."""
        wanted = self._wanted
        first, second = wanted.names
        special = {
            "cell": Text("Truly {true:q}, predicted {predicted:q}", true=first, predicted=second),
            "disagree": Text("Where {first:q} and {second:q} disagree", first=first, second=second),
            "spot": describe_briefly(wanted.where) if wanted.where else None,
        }
        usual = (*_FILTERS, _FILTERED) if self.state.settings.preparation.where else _FILTERS
        self.filter.fill([*usual, *([(wanted, special[wanted.kind])] if wanted.kind in special else [])], wanted)
        self.filter.setVisible(self.state.evaluation is not None)

    def _fit_columns(self, view: RowsView) -> None:
        """Size the first columns and those with a role by their heading, their first rows and their last row.

        The answer column is hidden while it only repeats the file's own column of predictions.
        """
        shown = self.state.shown
        predictions = shown.model.predictions if shown and shown.rule.by == "answers" else None
        repeats_a_column = bool(view.evaluation and predictions and predictions.columns.predicted and not view.rivals)
        names_with_roles = {
            view.table.column(name).name for name in self.state.settings.setup.columns if view.table.find(name)
        }
        with_roles = [place for place, title in enumerate(self._model.header) if title in names_with_roles]
        measured_rows = {*range(len(view.picked))[:_ROWS_MEASURED], *range(len(view.picked))[-1:]}
        measure = self.table.fontMetrics().horizontalAdvance
        for place in {*range(len(self._model.header))[:_COLUMNS_FITTED], *with_roles[:_COLUMNS_FITTED]}:
            text_width = max(
                (measure(shorten(str(view.cell(at, place)), LONGEST_CELL)) for at in measured_rows), default=0
            )
            icon_width = self.table.fontMetrics().height() + PADDING if view.evaluation and place == _OUTCOME else 0
            wanted = min(text_width + icon_width + 2 * PADDING + 2, scaled(_WIDEST_COLUMN))
            self.table.setColumnHidden(place, repeats_a_column and place == _ANSWER)
            self.table.setColumnWidth(place, max(wanted, self.header.width_for(place)))

    def _go_to(self, name: str) -> None:
        assert self._model.view
        place = self._model.header.index(self._model.view.table.column(name).name)
        self.header.select(place)
        self._scroll_to(place)
        self.go_to.setCurrentIndex(-1)

    def _scroll_to(self, place: int) -> None:
        left = self.header.sectionViewportPosition(place)
        if not 0 <= left <= self.table.viewport().width() - self.header.sectionSize(place):
            self.table.horizontalScrollBar().setValue(self.header.sectionPosition(place))

    def _give_role(self, names: list[str], role: column_roles.Role) -> None:
        self.role_asked.emit()
        give_role(self.state, names, role)

    def _open_menu(self, names: list[str], at: QPoint) -> None:
        self.role_asked.emit()
        RoleMenu(self, self.state, names).popup(at)

    def _to_copy(self) -> Listing | None:
        return self._model.view.listing() if self._model.view else None

    def _ask_to_save(self) -> None:
        if self._model.view:
            ask_to_write_table(self, self.state, Text("Save the rows"), "rows.csv", self._model.view.listing)
