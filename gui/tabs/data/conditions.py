"""The conditions on the rows are built here, with a count of the rows that they keep.

A condition filters the rows, as "age > 40" does. Several "=" conditions on one column are alternatives, joined by
"or". All others are joined by "and".

Each edit goes through up to three steps: examine any newly chosen column to learn its comparisons and values (the
line's `offer`), count the rows that would be kept, and apply the conditions to the analysis if any row is.
"""

from functools import partial

from PySide6.QtWidgets import QWidget

from engine.base.problems import Problem
from engine.base.progress import Checkpoint
from engine.base.text import Text
from engine.data.preparing.column_values import ConditionChoices
from engine.data.preparing.conditions import condition_choices, rows_kept
from engine.data.table import Table
from engine.features.sidebar.conditions import kept_sentence
from engine.settings import Condition
from engine.settings.preparation import Operator
from gui.actions import change_preparation
from gui.runner import Runner
from gui.state import State
from gui.tabs.data.condition_line import ConditionLine
from gui.widgets.basics import button, clear_layout, column, label, row
from gui.widgets.pending_edit import TypedInput
from gui.widgets.signs import SignedLine

Where = tuple[Condition, ...]


class Conditions(QWidget, TypedInput):
    """The rows are counted in the background, and conditions that keep some are then applied."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._table: Table | None = None
        self._in_force: Where = ()
        self._sent: Where = ()  # the conditions last given to the state, which may still be computing
        self._gesture: object = None  # the edits since the lines were last filled, which are undone as one
        self.runner = Runner(self)
        self.lines: list[ConditionLine] = []
        self._list = column(gap=4)
        self.add = button(Text("+ Add a condition"), self._add_condition, "link")
        self.kept = SignedLine()
        heading = row(label(Text("Only rows where…"), "heading"), None, self.add)
        self.setLayout(column(heading, self._list, self.kept, gap=4))

    @property
    def where(self) -> Where:
        """Return the conditions of the complete lines, in order and without repeats."""
        return tuple(dict.fromkeys(filter(None, (line.condition for line in self.lines))))

    def redraw(self) -> None:
        """Show the conditions in force.

        The lines are rebuilt only if the table changed, or the conditions changed from elsewhere, as by an undo.
        Otherwise they stay, so that a half-finished line is not lost.
        """
        assert self._state.analysis and self._state.analysis.prepared
        prepared = self._state.analysis.prepared
        where = prepared.preparation.where
        if prepared.combined is not self._table or where not in (self._in_force, self._sent):
            self._table = prepared.combined
            self._sent = where
            self._gesture = None
            self._clear_lines()
            for condition in where:
                self._add_line(prepared.combined.column(condition.column).name, condition.operator, condition.value)
            self._count()
        self._in_force = where

    def commit(self) -> bool:
        """Apply what is being typed or counted, and return False if a value is refused."""
        refused = [line for line in self.lines if not line.commit()]
        if not refused and self.runner.busy:
            self._apply()
        return not refused

    def forget(self) -> None:
        """Drop what is being built, and let go of the table."""
        self.runner.drop()
        self._table = None
        self._gesture = None
        self._clear_lines()

    def _clear_lines(self) -> None:
        for line in self.lines:
            line.blockSignals(True)  # it may still be told that its editing has ended
        self.lines = []
        clear_layout(self._list)

    def _add_condition(self) -> None:
        line = self._add_line()
        self._count()
        line.column.setFocus()

    def _add_alternative(self, to: ConditionLine) -> None:
        line = self._add_line(to.name, "=")
        self._count()
        line.listed.setFocus()

    def _add_line(
        self, name: str | None = None, operator: Operator | None = None, value: str | None = None
    ) -> ConditionLine:
        assert self._table is not None
        line = ConditionLine(self._table.names, name, operator, value)
        if known := next((other.offer for other in self.lines if other.name == name), None):
            line.know(known)
        line.edited.connect(self._edited)
        line.alternative_asked.connect(partial(self._add_alternative, line))
        line.removed.connect(partial(self._remove, line))
        self.lines.append(line)
        self._list.addWidget(line)
        line.show()
        return line

    def _remove(self, line: ConditionLine) -> None:
        self.add.setFocus()
        self.lines.remove(line)
        line.hide()
        line.deleteLater()
        self._edited()

    def _edited(self) -> None:
        self._gesture = self._gesture or object()
        self._count()

    def _arrange(self) -> None:
        """Put alternatives together, so that each "or" is read with its own column."""
        groups: dict[object, list[ConditionLine]] = {}
        for line in self.lines:
            groups.setdefault(line.equality_on or line, []).append(line)
        self.lines = [line for group in groups.values() for line in group]
        for place, line in enumerate(self.lines):
            self._list.insertWidget(place, line)
            group = groups[line.equality_on or line]
            line.stand(first=place == 0, is_alternative=line is not group[0], offers_another=line is group[-1])

    def _count(self) -> None:
        """Learn what any new column holds, and then count the rows that are kept, both in the background."""
        table = self._table
        preparation = self._state.settings.preparation
        assert table is not None
        self._arrange()
        preparation = preparation.but(where=self.where)
        grade_orders = self._state.settings.setup.grades
        unexamined = {line.name for line in self.lines if line.name is not None and line.offer is None}

        def look(checkpoint: Checkpoint) -> dict[str, ConditionChoices]:
            offers = {}
            for name in unexamined:
                checkpoint(Text("Choosing the rows"))
                offers[name] = condition_choices(table, name, month_first=preparation.month_first, orders=grade_orders)
            return offers

        if unexamined:
            self.runner.run(look, self._offer_choices, self._refused)
        elif preparation.where:
            self.kept.say(f"{Text('Counting')}…")
            self.runner.run(
                lambda _: rows_kept(table, preparation, grade_orders), partial(self._counted, len(table)), self._refused
            )
        else:
            self.runner.drop()
            self.kept.say(Text("With no condition, every row is kept."))
            self._apply()
        self.kept.setEnabled(bool(preparation.where))  # faint while it has nothing to count

    def _offer_choices(self, offers: dict[str, ConditionChoices]) -> None:
        for line in self.lines:
            if line.offer is None and line.name in offers:
                line.know(offers[line.name])
        self._count()

    def _counted(self, rows: int, kept: int) -> None:
        self.kept.say(kept_sentence(kept, rows), None if kept else "warning")
        if kept:
            self._apply()

    def _refused(self, problem: Problem) -> None:
        self.kept.say(problem, "warning")

    def _apply(self) -> None:
        """Give the conditions to the analysis, if the user has edited them and they differ from its own."""
        if self._gesture and set(self.where) != set(self._state.settings.preparation.where):
            self._sent = self.where
            change_preparation(self._state, self._gesture, where=self.where)
