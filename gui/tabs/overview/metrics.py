"""This card lists the metrics, and a click on one tells what it means and how it was worked out.

It is on the Overview tab. A row reads like "Sensitivity, 90%, 82–95%, 90 of 100", and comes from an engine
`MetricLine`. The view is the main metrics, all of them, or a table for each class. The last two expand the card to fill
the tab (`fill.filling`). "Figures" are the few key metrics that the headline shows large. A risk model is one whose
predicted probabilities are judged with no cut-off, so its calibration metrics are listed instead.
"""

from functools import partial
from typing import Any, Literal

from PySide6.QtCore import QModelIndex, Qt, QTimer, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QScrollArea, QSizePolicy, QWidget

from engine.analysis import Analysis
from engine.base.text import Joined, Text
from engine.evaluation.metrics import METRICS
from engine.evaluation.model_result import ModelResult
from engine.evaluation.wording import caveat
from engine.features.blocks import Grid
from engine.features.calibration.feature import CalibrationFeature
from engine.features.overview.headline import MOST_FIGURES, key_figures
from engine.features.overview.metrics import INTERVAL_HINT, MetricLine, metric_lines, metrics_grid, per_class_grid
from gui.dragging import DragDebouncer
from gui.panel import Panel
from gui.state import State
from gui.style import scaled, theme
from gui.widgets.basics import button, card, column, framed, label, paragraph, row, tooltip
from gui.widgets.cell_model import CellModel, Look, bold
from gui.widgets.column_fit import ANY_DIGIT
from gui.widgets.filling import FillLink
from gui.widgets.grid_view import GridView
from gui.widgets.progress import AsyncPage
from gui.widgets.reflow import PageStack, Reflow
from gui.widgets.signs import icon, sign_link
from gui.widgets.table_view import CENTRE, LEFT, RIGHT, ROOT, Index, Role, TableView

_HEADER = (Text("Metric"), Text("Value"), Text("95% interval"), Text("Counts"))
_FEWEST_LINES = 4
_NAME, _VALUE, _INTERVAL, _COUNTS = range(4)  # the columns
_ROOM_FOR_COUNTS = 620  # the table's least width, in pixels, at which the counts are shown
_View = Literal["main", "all", "classes"]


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
        if column == _NAME:
            return {Role.DisplayRole: str(line.name), Role.TextAlignmentRole: LEFT}
        if column == _VALUE:
            return {
                Role.DisplayRole: str(line.value),
                Role.DecorationRole: icon("warning") if line.misleading else None,
                Role.TextAlignmentRole: RIGHT,
                Role.ForegroundRole: QColor(theme().wrong) if line.misleading else None,
                Role.FontRole: bold(),
            }
        return {
            Role.DisplayRole: str(line.interval if column == _INTERVAL else line.estimate.working),
            Role.TextAlignmentRole: CENTRE if column == _INTERVAL else LEFT,
            Role.ForegroundRole: QColor(theme().faint),
        }

    def describe(self, row: int, column: int, role: int) -> str | None:
        line = self.lines[row]
        if role != Role.ToolTipRole:
            return None
        if column == _INTERVAL and line.estimate.interval:
            return tooltip(Joined(INTERVAL_HINT, Text("Method: {method}.", method=line.estimate.method)))
        return tooltip(Joined(line.metric.meaning, line.worked, between="\n"))

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        if role == Role.TextAlignmentRole:
            return (LEFT, RIGHT, CENTRE, LEFT)[section]
        if role == Role.ToolTipRole and section == _INTERVAL:
            return tooltip(INTERVAL_HINT)
        return str(_HEADER[section]) if role == Role.DisplayRole else None


class MetricsPanel(Panel):
    """The card lists the main metrics, and sends the key ones to the headline, which shows them large.

    Their rows are hidden here if height is short. The longer tables expand the card over the whole tab.
    """

    figures_changed = Signal(object)  # the lines to show large

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.view: _View = "main"
        self._model = _MetricsModel()
        self._explained_key: str | None = None
        self._shown_large: set[str] = set()
        self._debouncer = DragDebouncer(self, state)
        self.table = TableView(Text("Metrics"), self._model, self._grid)
        self.table.as_list()
        self.table.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.table.horizontalHeader().setFixedHeight(self.fontMetrics().height() + 4)
        self.table.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self._widths = [0, 0, 0]  # that the name, the value and the interval need
        self._counts_width = 0
        self._measured_texts: list[set[str]] = []  # each column's texts as last measured, with every digit as 0
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.classes = GridView(Text("Each class"), sortable=True, titled=False)
        self._classes_page = AsyncPage(self.classes)
        self.meaning = paragraph()
        self.worked = paragraph(role="faint")
        self._explanation = framed(column(self.meaning, self.worked, margin=6, gap=1), "notice")
        self._list_page = framed(column((self.table, 1000), self._explanation, None, gap=0))
        self._pages = PageStack(self._list_page, self._classes_page)
        self.caveat = paragraph(role="warning")
        self.criteria = button(Text("Criteria…"), partial(state.asked_for.emit, "criteria"), "link")
        self.all = button(Text("All"), partial(self._enlarge, "all"), "link", Text("Show every metric"))
        self.each_class = button(Text("Each class"), partial(self._enlarge, "classes"), "link")
        self.copy = sign_link("copy", Text("Copy"), self._copy, Text("Copy this table for a spreadsheet"))
        view = QWidget()
        self.fill = FillLink(view)
        self.fill.filling_changed.connect(self._filling_changed)
        links = (self.all, self.each_class, self.criteria, self.copy, self.fill)
        top = Reflow((label(Text("Metrics"), "heading"), 1), row(*links, gap=0), gap=0)
        view.setLayout(column(top, self.caveat, (self._pages, 1), gap=0))
        self.setLayout(column(card(view)))
        self.table.resized.connect(self._drop_what_has_no_room)
        self._model.modelReset.connect(lambda: self._measured_texts.clear())
        self.table.clicked.connect(self._choose)
        self.table.selectionModel().selectionChanged.connect(self._follow_selection)
        state.opened.connect(self._choose_none)

    def redraw(self, analysis: Analysis) -> None:
        if analysis.evaluation is None:
            return
        shown = analysis.evaluation.shown
        self.caveat.setText(str(caveat(shown) or ""))
        self.caveat.setVisible(bool(self.caveat.text()))
        self.all.setVisible(self.view != "all")
        self.each_class.setVisible(self.view == "all" or (self.view == "main" and len(shown.matrix.names) > 2))
        self.copy.setVisible(self.fill.filling)
        self.fill.setVisible(self.fill.filling)
        self._pages.turn_to(self._classes_page if self.view == "classes" else self._list_page)
        if self.view == "classes":
            self._classes_page.compute(lambda _: per_class_grid(shown), self.classes.show_grid)
        risks = CalibrationFeature(analysis)
        show = partial(self._show_lines, shown, risks.leading_metrics if risks.leads else ())
        if self._debouncer.dragging:
            show(quick=True)
        self._debouncer.call(show)

    def space_rows(self, padding: int) -> None:
        """Give each row so many pixels more than its text takes."""
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + padding)
        self._set_height()
        self._drop_what_has_no_room()

    def explain(self, key: str) -> None:
        """Say beneath the table what a metric means, and scroll there."""
        self._explained_key = key
        self._show_explanation()
        QTimer.singleShot(0, self, self._scroll_to_explanation)

    def _show_lines(self, shown: ModelResult, of_risks: tuple[str, ...], *, quick: bool = False) -> None:
        """List the metrics of the predicted classes or, for a risk model, those keyed in `of_risks`.

        `quick`, used while the cut-off is dragged, skips the intervals that need random draws.
        """
        if of_risks:
            lines = [MetricLine(METRICS[key], shown.metric(key)) for key in of_risks]
            figures = lines[:MOST_FIGURES]
        else:
            lines = metric_lines(shown, everything=False, quick=quick)
            figures = key_figures(shown, lines)
        self.figures_changed.emit(figures)
        keys = [line.metric.key for line in figures]
        self._shown_large = {*keys, *(key.removeprefix("held_out_") for key in keys)}
        if self.view == "all":
            lines = metric_lines(shown, quick=quick)
        self._model.set_lines(lines)
        self._size_columns(lines, quick=quick)
        if not quick:
            self._set_height()
            self._drop_what_has_no_room()
        self._show_explanation()

    def _set_height(self) -> None:
        """Keep room at least for the metrics that the headline lacks, and at most for all the rows."""
        lines = self._model.lines
        rows_not_in_headline = sum(line.metric.key not in self._shown_large for line in lines)
        self.table.setMinimumHeight(self.table.height_for(_FEWEST_LINES if self.fill.filling else rows_not_in_headline))
        self.table.setMaximumHeight(self.table.height_for(len(lines)))

    def _enlarge(self, view: _View) -> None:
        self.view = view
        if self.fill.filling:
            self.refresh()
        else:
            self.fill.click()

    def _filling_changed(self) -> None:
        if not self.fill.filling:
            self.view = "main"
        self.refresh()

    def _size_columns(self, lines: list[MetricLine], *, quick: bool) -> None:
        """Size each column by its longest text, which is much quicker than asking the view during a drag.

        Digits are all measured as 0, and wide sample texts are added, so that widths stay still as the values change. A
        `quick` update lacks some intervals, so it also allows for those last measured.
        """
        model = self._model
        names, values, intervals, counts = (
            [str(model.kept_look(at, part)[Role.DisplayRole]) for at in range(len(lines))]
            for part in range(len(_HEADER))
        )
        values.append("000000.0%" if any(line.misleading for line in lines) else "000.0%")
        earlier_intervals = self._measured_texts[_INTERVAL] if quick and self._measured_texts else ()
        intervals += [str(_HEADER[_INTERVAL]), "00.00–100.0%", *earlier_intervals]
        counts.append(str(_HEADER[_COUNTS]))
        digitless = [{text.translate(ANY_DIGIT) for text in texts} for texts in (names, values, intervals, counts)]
        if digitless == self._measured_texts:
            return
        self._measured_texts = digitless
        *widths, counts_width = (max(map(self.fontMetrics().horizontalAdvance, texts)) for texts in digitless)
        self._widths = [width + scaled(extra) for width, extra in zip(widths, (10, 16, 16), strict=True)]
        self._counts_width = counts_width + 10
        self._drop_what_has_no_room()

    def _drop_what_has_no_room(self) -> None:
        """Hide what does not fit, and spread any spare width over the columns.

        A narrow table loses the counts first and then the intervals. A short one loses the rows that the headline
        shows.
        """
        table = self.table
        spare = table.viewport().width() - sum(self._widths)
        has_counts = spare >= self._counts_width and table.width() >= scaled(_ROOM_FOR_COUNTS)
        table.setColumnHidden(_COUNTS, not has_counts)
        extra = (spare - (self._counts_width if has_counts else 0)) // len(_HEADER)
        for place, width in enumerate(self._widths):
            table.setColumnWidth(place, width + max(0, extra))
        table.setColumnHidden(_INTERVAL, spare < 0)
        lines = self._model.lines
        is_short = table.height() < table.height_for(len(lines)) and not self.fill.filling
        for place, line in enumerate(lines):
            table.setRowHidden(place, is_short and line.metric.key in self._shown_large)
            table.setRowHeight(place, table.verticalHeader().defaultSectionSize())  # a hidden row keeps its old one

    def _choose(self, index: QModelIndex) -> None:
        """Explain a row's metric. The rows keep their places, so that the explanation moves none from the pointer."""
        self.table.setMinimumHeight(self.table.minimumHeight() if self.fill.filling else self.table.height())
        self.explain(self._model.lines[index.row()].metric.key)

    def _follow_selection(self) -> None:
        for index in self.table.selectionModel().selectedRows():
            if self._model.lines[index.row()].metric.key != self._explained_key:
                self._choose(index)

    def _choose_none(self) -> None:
        self._explained_key = None
        self._show_explanation()

    def _show_explanation(self) -> None:
        keys = [line.metric.key for line in self._model.lines]
        self._explanation.setVisible(self._explained_key in keys)
        if self._explained_key is None or self._explained_key not in keys:
            self.table.clearSelection()
            return
        place = keys.index(self._explained_key)
        line = self._model.lines[place]
        if not self.table.selectionModel().isRowSelected(place):
            self.table.selectRow(place)
        self.meaning.setText(str(line.metric.meaning))
        self.worked.setText(str(line.worked))

    def _scroll_to_explanation(self) -> None:
        around = self._explanation.parentWidget()
        while around and not isinstance(around, QScrollArea):
            around = around.parentWidget()
        if isinstance(around, QScrollArea):
            around.ensureWidgetVisible(self._explanation, 0, 0)

    def _grid(self) -> Grid | None:
        return metrics_grid(self.state.shown, everything=self.view == "all") if self.state.shown else None

    def _copy(self) -> None:
        (self.classes.table if self.view == "classes" else self.table).copy()
