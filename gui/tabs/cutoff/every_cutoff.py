"""This page lists every cut-off, and a click on a line uses it.

A cut-off is the score at which a case starts to be predicted positive. The engine's `EveryCutoff` builds the table,
with a line of counts and metrics for each cut-off of the model on show. A model with no `cutoff_sweep` has no score to
cut. The table is rebuilt only when the model, the costs, the interval method or the wording changes.
"""

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QAbstractItemView

from engine.analysis import Analysis
from engine.base.text import Text
from engine.features.blocks import Listing
from engine.features.cutoff.every_cutoff import COUNT_COLUMNS, TITLE, EveryCutoff
from gui.actions import decide
from gui.file_writing import ask_to_write_table
from gui.panel import Panel
from gui.state import State
from gui.widgets.basics import card, column
from gui.widgets.grid_view import GridView
from gui.widgets.memo import Memo
from gui.widgets.signs import sign_link


class EveryCutoffPage(Panel):
    """The page keeps its table while the cut-off moves, and only selects the line in use."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._lines: EveryCutoff | None = None
        self._lines_memo = Memo[None]()
        self.grid = GridView(TITLE, to_copy=self._listing)
        self.grid.dispensable = COUNT_COLUMNS
        self.table = self.grid.table
        self.table.setAlternatingRowColors(True)
        self.grid.heading.insertWidget(
            2, sign_link("download", Text("Save…"), self._ask_to_save, Text("Write this table as a CSV file"))
        )
        self.setLayout(column(card(self.grid)))
        self.table.resized.connect(self._show_line_in_use)
        self.table.clicked.connect(self._use_cutoff_at)
        self.table.activated.connect(self._use_cutoff_at)

    def redraw(self, analysis: Analysis) -> None:
        shown = self.state.shown
        settings = analysis.settings
        if shown is None or shown.cutoff_sweep is None:
            return
        if (
            self._lines_memo.changed(shown.model, settings.costs, settings.interval, settings.vocabulary)
            or self._lines is None
        ):
            self._lines = EveryCutoff(shown)
            self.grid.show_grid(self._lines.grid())
        place = self._lines.place_of(shown)
        if place is None:
            self.table.clearSelection()
        elif [index.row() for index in self.table.selectedIndexes()[:1]] != [place]:
            self.table.selectRow(place)
            self._show_line_in_use()

    def _show_line_in_use(self) -> None:
        if self.table.selectionModel().hasSelection():
            self.table.scrollTo(self.table.currentIndex(), QAbstractItemView.ScrollHint.PositionAtCenter)

    def _use_cutoff_at(self, index: QModelIndex) -> None:
        assert self._lines and self.state.shown
        decide(self.state, self.state.shown.choosing(self._lines.cutoff(index.row())))

    def _listing(self) -> Listing:
        assert self._lines
        return self._lines.listing()

    def _ask_to_save(self) -> None:
        assert self._lines
        ask_to_write_table(self, self.state, Text("Save the cut-offs"), "every_cutoff.csv", self._lines.listing)
