"""A question about how to read the table is asked above the table itself, with one button for each answer."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from engine.base.findings import Answer, Doubt
from engine.base.text import Text
from engine.data.table import Table
from engine.features.rows.rows_view import RowsView
from gui.state import State
from gui.tabs.rows import RowsModel
from gui.widgets.basics import button, card, clear_layout, column, paragraph
from gui.widgets.reflow import Reflow
from gui.widgets.table_view import TableView


class DoubtPage(QWidget):
    """The page takes the Overview's place until the question is answered."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.question = paragraph(role="lead")
        self._answers = Reflow()
        self._rows = RowsModel()
        self.table = TableView(Text("Rows"), self._rows, lambda: self._rows.view.listing() if self._rows.view else None)
        self.table.as_list()
        self.setLayout(column(card(self.question, self._answers, (self.table, 1), gap=10)))

    def ask(self, doubt: Doubt, table: Table | None) -> None:
        self.question.setText(str(doubt.text))
        clear_layout(self._answers.box)
        for answer in doubt.answers:
            choice = button(answer.label, partial(self._choose, answer))
            self._answers.box.addWidget(choice, alignment=Qt.AlignmentFlag.AlignLeft)
        self._answers.box.addStretch()
        self.table.setVisible(table is not None)
        if table is not None:
            self._rows.set_view(RowsView(table))
            self.table.fit_columns()

    def _choose(self, answer: Answer) -> None:
        self._state.change(answer.does(self._state.settings))
