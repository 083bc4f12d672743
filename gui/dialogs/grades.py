"""In this dialog the user puts a score's grades in order.

A graded score has ordered words in place of numbers, such as "neg", "+" and "++".
"""

from PySide6.QtWidgets import QAbstractItemView, QListWidget, QWidget

from engine.base.text import Text
from engine.features.sidebar.grade_lists import grade_lists
from engine.workflow import editing
from gui.dialogs.dialog import Dialog
from gui.state import State
from gui.widgets.basics import accessible, button, column, label, paragraph, row
from gui.widgets.drop_down import DropDown


class GradesDialog(Dialog):
    """The dialog keeps an order for each graded score, and applies them together."""

    def __init__(self, state: State, parent: QWidget) -> None:
        super().__init__(parent, Text("Order of the grades"), 420, 380)
        assert state.analysis
        self._state = state
        self._orders = grade_lists(state.analysis)
        self._before = dict(self._orders)
        self._shown = next(iter(self._orders), None)
        self.score = DropDown(Text("Score"))
        self.score.fill_names(list(self._orders), self._shown)
        self.grades = accessible(QListWidget(), Text("Grades, from the lowest"))
        self.grades.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.up = button(Text("Move up"), lambda: self._move(-1))
        self.down = button(Text("Move down"), lambda: self._move(1))
        self.use = button(Text("Use this order"), self._use, "primary")
        self.use.setDefault(True)
        about = Text("Drag the grades, or move them, until the lowest is first and the highest last.")
        self.setLayout(
            column(
                row(label(Text("Score")), (self.score, 1)),
                paragraph(about, "faint"),
                (row((self.grades, 1), column(self.up, self.down, None)), 1),
                self.ending(self.use),
                margin=12,
            )
        )
        self.score.picked.connect(self._show)
        self.grades.currentRowChanged.connect(self._enable)
        self.grades.model().rowsMoved.connect(self._enable)
        self._fill()
        self.grades.setFocus()

    def _fill(self) -> None:
        self.grades.clear()
        self.grades.addItems(self._orders.get(self._shown or "", []))
        self.grades.setCurrentRow(0)

    def _keep(self) -> None:
        """Note the order that the list shows."""
        if self._shown is not None:
            self._orders[self._shown] = [self.grades.item(place).text() for place in range(self.grades.count())]

    def _show(self, name: str) -> None:
        self._keep()
        self._shown = name
        self._fill()

    def _enable(self) -> None:
        self.up.setEnabled(self.grades.currentRow() > 0)
        self.down.setEnabled(self.grades.currentRow() < self.grades.count() - 1)

    def _move(self, by: int) -> None:
        place = self.grades.currentRow()
        self.grades.insertItem(place + by, self.grades.takeItem(place))
        self.grades.setCurrentRow(place + by)
        self._enable()

    def _use(self) -> None:
        """Apply the orders that were changed or, while there is no result yet, all of them as they stand."""
        self._keep()
        settings = self._state.settings
        for name, order in self._orders.items():
            if self._state.evaluation is None or order != self._before[name]:
                settings = editing.with_grades(settings, name, order)
        self._state.change(settings)
        self.accept()
