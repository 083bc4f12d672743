"""The Data tab has the table on its first page, and what is seldom needed on three more.

The other pages edit the labels, choose the rows, and set how the file is parsed. An analysis has a question when it
cannot go on without the user, as when no column is the true class. Once a question shown here is settled, its strip
offers the results until the user leaves the tab.
"""

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QLayout

from engine.analysis import Analysis
from engine.base.text import Text
from engine.data.source import Source
from engine.evaluation.row_outcomes import RowFilter
from gui.tabs.data.cases import CasesPage
from gui.tabs.data.labels import LabelsPage
from gui.tabs.data.question import QuestionStrip
from gui.tabs.data.reading import ReadingPage
from gui.tabs.data.table import TablePage
from gui.tabs.tab import Tab
from gui.widgets.basics import caption, column
from gui.widgets.tab_bars import FittedTabs


class DataTab(Tab):
    """The analysis's question stands above every page, since any of them may hold its answer."""

    answered = Signal()  # the question was answered here
    role_asked = Signal()  # the user is giving a column a role

    def build(self) -> QLayout:
        state = self.state
        self._has_asked = False  # since the tab was last brought forward
        self.question = QuestionStrip(state)
        self.rows = TablePage(state)
        self.labels = LabelsPage(state)
        self.cases = CasesPage(state)
        self.reading = ReadingPage(state)
        self.pages = FittedTabs()
        self.pages.tabBar().setAccessibleName(str(Text("Data")))
        for page, title in (
            (self.rows, Text("Table")),
            (self.labels, Text("Labels and names")),
            (self.cases, Text("Rows and cases")),
            (self.reading, Text("How the file is read")),
        ):
            page.setContentsMargins(0, 4, 0, 0)
            self.pages.addTab(page, caption(title))
        self.question.answered.connect(self.show_table)
        self.question.answered.connect(self.answered)
        self.rows.role_asked.connect(self.role_asked)
        self.reading.read.connect(self.show_table)
        self.cases.reading_asked.connect(self._show_reading)
        state.opened.connect(self._start_afresh)
        return column(self.question, (self.pages, 1), gap=2)

    def show_table(self, wanted: RowFilter | None = None) -> None:
        """Turn to the table, and list the `wanted` rows if any are named."""
        if wanted is not None:
            self.rows.show_only(wanted)
        self.pages.setCurrentWidget(self.rows)

    def redraw(self, analysis: Analysis) -> None:
        for page in (self.labels, self.cases):
            self.pages.setTabVisible(self.pages.indexOf(page), analysis.table is not None)
        self.pages.setTabVisible(self.pages.indexOf(self.reading), analysis.inputs.source is not None)
        if analysis.question:
            self._has_asked = True
            self.question.ask(analysis.question)
        elif self._has_asked:
            self.question.offer_results()
        else:
            self.question.hide()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self._has_asked = False
            self.refresh()

    def _start_afresh(self) -> None:
        self._has_asked = False
        self.show_table()
        self.refresh()

    def _show_reading(self, source: Source) -> None:
        self.pages.setCurrentWidget(self.reading)
        self.reading.turn_to(source)
