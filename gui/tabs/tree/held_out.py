"""This dialog asks for a condition, such as "date ≥ 2024-07", that picks the rows to test a tree on.

The other rows train the tree. The dialog starts from the condition in force or else, if the table has dates, from the
last months. The user edits it in a `ConditionLine`: a column, an operator and a value. `then` is called with the
condition that is accepted.
"""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from engine.base.problems import Problem
from engine.base.text import Text
from engine.data.preparing.column_values import ConditionChoices
from engine.data.preparing.conditions import condition_choices
from engine.data.preparing.held_out import count_outcomes, later_months, split_rows
from engine.data.table import Table
from engine.settings import Condition, Preparation, Settings, TreeSettings
from gui.dialogs.dialog import Dialog
from gui.runner import Runner
from gui.tabs.data.condition_line import ConditionLine
from gui.widgets.basics import button, column, label
from gui.widgets.signs import SignedLine


class HeldOutDialog(Dialog):
    """A condition can be accepted once a worker has counted the training and the test rows that have a target value."""

    def __init__(
        self,
        parent: QWidget,
        table: Table,
        settings: Settings,
        tree: TreeSettings,
        then: Callable[[Condition], None],
    ) -> None:
        super().__init__(parent, Text("Rows to test on"), 640, 170)
        self._table = table
        self._target = tree.target
        self._month_first = settings.preparation.month_first  # whether 03/04 is read as the 4th of March
        self._grade_orders = settings.setup.grades  # the order of each graded column's values, for < and >
        self._then = then
        self._runner = Runner(self)
        self.line: ConditionLine | None = None
        self.counted = SignedLine()
        self.take = button(Text("Test on them"), self._accept_condition, "primary")
        self.take.setDefault(True)
        self.take.setEnabled(False)
        heading = label(Text("Test on the rows where…"), "heading")
        self._layout = column(heading, self.counted, None, self.ending(self.take), margin=12)
        self.setLayout(self._layout)
        if tree.held_out:
            self._start(tree.held_out[0])
        else:
            self._runner.run(
                lambda _: later_months(table, tree.target, month_first=self._month_first), self._start, self._refused
            )

    def _start(self, offered: Condition | None) -> None:
        """Add the line that edits the condition, filled with the one offered if there is one."""
        parts = (
            (self._table.column(offered.column).name, offered.operator, offered.value)
            if offered
            else (None, None, None)
        )
        self.line = ConditionLine(self._table.names, *parts)
        self._layout.insertWidget(1, self.line)
        self.line.stand(first=True, is_alternative=False, offers_another=False)
        self.line.remove.hide()
        self.line.column.setFocus()
        self.line.edited.connect(self._count)
        self._count()

    def _count(self) -> None:
        """After each edit, count the training and the test rows on a worker.

        If the column is new, the line has no `offer` yet: the operators and values that suit the column. Those are
        fetched first, and the count follows.
        """
        line = self.line
        assert line
        table = self._table
        month_first = self._month_first
        orders = self._grade_orders
        target = self._target
        self.take.setEnabled(False)
        self.counted.say("")
        self._runner.drop()
        if (name := line.name) is not None and line.offer is None:
            self._runner.run(
                lambda _: condition_choices(table, name, month_first=month_first, orders=orders),
                self._offer_choices,
                self._refused,
            )
        elif condition := line.condition:
            conditions = Preparation(where=(condition,), month_first=month_first)
            self._runner.run(
                lambda _: count_outcomes(split_rows(table, conditions, orders), target),
                self._show_counts,
                self._refused,
            )

    def _offer_choices(self, offer: ConditionChoices) -> None:
        assert self.line
        self.line.know(offer)
        self._count()

    def _show_counts(self, counts: tuple[int, int]) -> None:
        training, tested = counts
        text = Text(
            "The tree learns from {training} rows, and is tested on {tested}.",
            training=training,
            tested=tested,
        )
        self.counted.say(text)
        self.take.setEnabled(True)

    def _refused(self, problem: Problem) -> None:
        self.counted.say(problem, "warning")

    def _accept_condition(self) -> None:
        if self.line and self.line.commit() and (condition := self.line.condition):
            self.accept()
            self._then(condition)
