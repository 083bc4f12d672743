"""This card lists the metrics, and beneath them what the chosen one means and how it was worked out."""

from typing import Any

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QWidget

from engine.analysis import Analysis
from engine.base.text import Joined, Text
from engine.base.vocabulary import current_vocabulary
from engine.evaluation.model_result import ModelResult
from engine.evaluation.wording import caveat
from engine.features.blocks import Grid
from engine.features.overview.metrics import INTERVAL_HINT, MetricLine, metric_lines, metrics_grid, per_class_grid
from gui.dragging import DragDebouncer
from gui.panel import Panel
from gui.state import State
from gui.style import scaled, theme
from gui.widgets.basics import button, card, column, framed, heading, paragraph, row, tooltip
from gui.widgets.cell_model import CellModel, Look, bold
from gui.widgets.column_fit import ANY_DIGIT
from gui.widgets.drop_down import DropDown
from gui.widgets.filling import FillLink
from gui.widgets.grid_view import GridView
from gui.widgets.progress import AsyncPage
from gui.widgets.reflow import PageStack
from gui.widgets.signs import icon
from gui.widgets.table_view import CENTRE, LEFT, RIGHT, ROOT, Index, Role, TableView

_HEADER = (Text("Metric"), Text("Value"), Text("95% interval"), Text("Counts"))
_FEWEST_LINES = 4
_MOST_LINES = 12
_VIEWS = (
    ("main", Text("Main")),
    ("all", Text("All")),
    ("classes", Text("Each class")),
    ("criteria", Text("Pass or fail…")),
)


class _MetricsModel(CellModel):
    """This shows each metric's name, value, interval and counts."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[MetricLine] = []

    def set_lines(self, lines: list[MetricLine]) -> None:
        if [line.metric for line in lines] == [line.metric for line in self.lines]:
            self.lines = lines
            self.update_cells()
        else:
            self.beginResetModel()
            self.lines = lines
            self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.lines)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(_HEADER)

    def look(self, row: int, column: int) -> Look:
        line = self.lines[row]
        if column == 0:
            return {Role.DisplayRole: str(line.name), Role.TextAlignmentRole: LEFT}
        if column == 1:
            return {
                Role.DisplayRole: str(line.value),
                Role.DecorationRole: icon("warning") if line.misleading else None,
                Role.TextAlignmentRole: RIGHT,
                Role.ForegroundRole: QColor(theme().wrong) if line.misleading else None,
                Role.FontRole: bold(),
            }
        return {
            Role.DisplayRole: str(line.interval if column == 2 else line.estimate.working),
            Role.TextAlignmentRole: CENTRE if column == 2 else LEFT,
            Role.ForegroundRole: QColor(theme().faint),
        }

    def describe(self, row: int, column: int, role: int) -> str | None:
        line = self.lines[row]
        if role != Role.ToolTipRole:
            return None
        if column == 2 and line.estimate.interval:
            return tooltip(Joined(INTERVAL_HINT, Text("Method: {method}.", method=line.estimate.method)))
        return tooltip(Joined(line.metric.meaning, line.worked, between="\n"))

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        if role == Role.TextAlignmentRole:
            return (LEFT, RIGHT, CENTRE, LEFT)[section]
        if role == Role.ToolTipRole and section == 2:
            return tooltip(INTERVAL_HINT)
        return str(_HEADER[section]) if role == Role.DisplayRole else None


class MetricsPanel(Panel):
    """The panel lists the main metrics, all of them, or those of each class."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._model = _MetricsModel()
        self._chosen = "ks" if current_vocabulary() == "credit" else "sensitivity"
        self._debouncer = DragDebouncer(self, state)
        self.table = TableView(Text("Metrics"), self._model, self._grid)
        self.table.as_list()
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self._counts_width = 0
        self._shapes: list[set[str]] = []
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.table.horizontalHeader().setSectionResizeMode(3, QHeaderView.ResizeMode.Stretch)
        self._every_line = False
        self.classes = GridView(Text("Each class"), sortable=True, titled=False)
        self._classes_page = AsyncPage(self.classes)
        self.meaning = paragraph()
        self.worked = paragraph(role="faint")
        explanation = framed(column(self.meaning, self.worked, None, margin=6, gap=1), "notice")
        explanation.setMinimumHeight(3 * self.fontMetrics().height() + 14)
        self._list_page = framed(column((self.table, 1000), explanation, None, gap=4))
        self._pages = PageStack(self._list_page, self._classes_page)
        self.view = DropDown(Text("Which metrics"), _VIEWS)
        self.caveat = paragraph(role="warning")
        copy = button(Text("Copy"), self._copy, "link", Text("Copy this table for a spreadsheet"))
        view = QWidget()
        self.fill = FillLink(view)
        self.fill.filling_changed.connect(self._set_height)
        top = row((heading(Text("Metrics")), 1), self.view, copy, self.fill, gap=2)
        view.setLayout(column(top, self.caveat, (self._pages, 1), gap=2))
        self.setLayout(column(card(view)))
        self.table.resized.connect(self._drop_what_has_no_room)
        self._view_shown = self.view.value
        self._model.modelReset.connect(lambda: self._shapes.clear())
        self.view.picked.connect(self._pick)
        self.table.selectionModel().currentRowChanged.connect(self._choose)

    def redraw(self, analysis: Analysis) -> None:
        if analysis.evaluation is None:
            return
        shown = analysis.evaluation.shown
        self.caveat.setText(str(caveat(shown) or ""))
        self.caveat.setVisible(bool(self.caveat.text()))
        self._pages.turn_to(self._classes_page if self.view.value == "classes" else self._list_page)
        if self.view.value == "classes":
            self._classes_page.compute(lambda _: per_class_grid(shown), self.classes.show_grid)
            return
        if self._debouncer.dragging:
            self._show_lines(shown, quick=True)
        self._debouncer.call(lambda: self._show_lines(shown))

    def _show_lines(self, shown: ModelResult, *, quick: bool = False) -> None:
        lines = metric_lines(shown, everything=self.view.value == "all", quick=quick)
        self._model.set_lines(lines)
        self._set_height()
        keys = [line.metric.key for line in lines]
        place = keys.index(self._chosen) if self._chosen in keys else 0
        if self.table.currentIndex().row() != place:
            chosen = self._chosen
            self.table.selectRow(place)
            self._chosen = chosen
        self._explain(lines[place])
        self._size_columns(lines, quick=quick)

    def show_every_line(self, every_line: bool) -> None:
        """Make the table tall enough not to scroll, for a tab that scrolls anyway."""
        self._every_line = every_line
        self.classes.fit_height(_MOST_LINES if every_line else None)
        self._set_height()

    def _set_height(self) -> None:
        lines = len(self._model.lines)
        least = min(lines, _MOST_LINES if self._every_line and not self.fill.filling else _FEWEST_LINES)
        self.table.setMinimumHeight(self.table.height_for(least))
        self.table.setMaximumHeight(self.table.height_for(lines))

    def _pick(self, view: str) -> None:
        if view == "criteria":
            self.view.select(self._view_shown)
            self.state.asked_for.emit("criteria")
        else:
            self._view_shown = view
            self.refresh()

    def _size_columns(self, lines: list[MetricLine], *, quick: bool) -> None:
        """Size each column by its longest text, which is much quicker than asking the view during a drag."""
        model = self._model
        names, values, intervals, counts = (
            [str(model.kept_look(at, part)[Role.DisplayRole]) for at in range(len(lines))]
            for part in range(len(_HEADER))
        )
        values.append("000000.0%" if any(line.misleading for line in lines) else "000.0%")
        intervals += [str(_HEADER[2]), "00.00–100.0%", *(self._shapes[2] if quick and self._shapes else ())]
        counts.append(str(_HEADER[3]))
        shapes = [{text.translate(ANY_DIGIT) for text in texts} for texts in (names, values, intervals, counts)]
        if shapes == self._shapes:
            return
        self._shapes = shapes
        *widths, of_counts = (max(map(self.fontMetrics().horizontalAdvance, texts)) for texts in shapes)
        for place, (width, extra) in enumerate(zip(widths, (10, 16, 16), strict=True)):
            self.table.setColumnWidth(place, width + scaled(extra))
        self._counts_width = of_counts + 10
        self._drop_what_has_no_room()

    def _drop_what_has_no_room(self) -> None:
        """Hide the counts where they do not fit, since the working beneath the table repeats them."""
        others = sum(map(self.table.columnWidth, range(3)))
        no_room = others + self._counts_width > self.table.viewport().width()
        if no_room != self.table.isColumnHidden(3):
            self.table.setColumnHidden(3, no_room)

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid():
            self._chosen = self._model.lines[index.row()].metric.key
            self._explain(self._model.lines[index.row()])

    def _explain(self, line: MetricLine) -> None:
        self.meaning.setText(str(line.metric.meaning))
        self.worked.setText(str(line.worked))

    def _grid(self) -> Grid | None:
        return metrics_grid(self.state.shown, everything=self.view.value == "all") if self.state.shown else None

    def _copy(self) -> None:
        (self.classes.table if self.view.value == "classes" else self.table).copy()
