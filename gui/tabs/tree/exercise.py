"""An exercise has its answer sheet on the left, and its tree and its rows in the tab.

The student follows the rows down the tree, names each leaf's class and fills in the confusion matrix. An `Attempt`
holds these answers in the settings, so that they can be undone and saved.

An `Exercise` pairs a small tree with the attempt, and marks it: a `Mark` says whether one answer is right, with the
words to show. A leaf's `place` is its position from the left, counted from 0.
"""

from collections.abc import Callable
from functools import partial
from itertools import product

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from engine.base.text import Text
from engine.features.overview.matrix import PREDICTED_AXIS, TRUE_AXIS
from engine.features.tree.exercise import TASK, Exercise, Mark, leaf_name, parse_count
from engine.settings.tree import Attempt
from gui.state import State
from gui.style import GAP, scaled, theme
from gui.tabs.tree.drawing import TreeDrawing
from gui.widgets.basics import ElidedLabel, button, card, clear_layout, column, label, row
from gui.widgets.drop_down import DropDown
from gui.widgets.grid_view import GridView
from gui.widgets.memo import Memo
from gui.widgets.number_inputs import TypedLine
from gui.widgets.pending_edit import commit_pending_edit
from gui.widgets.reflow import Reflow
from gui.widgets.signs import SignedLine

_LOWEST_DRAWING = 220
_SIDE_BY_SIDE = 700


def set_attempt(state: State, attempt: Attempt | None) -> None:
    """Put an attempt in force. An empty one starts the exercise, and None leaves it."""
    if tree := state.settings.tree:
        state.change(state.settings.but(tree=tree.but(attempt=attempt)))


class AnswerSheet(QWidget):
    """The sheet has a list for each leaf and a field for each cell. Once checked, it has their marks instead."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.leaves: list[DropDown] = []
        self.cells: dict[tuple[str, str], TypedLine] = {}
        self._shape_memo = Memo[None]()
        self._answers = column(gap=3)
        self.check = button(Text("Check my answers"), self._check)
        self.again = button(Text("Try again"), partial(set_attempt, state, Attempt()))
        self.leave = button("", partial(set_attempt, state, None), "link")
        self._ending = Reflow(row(self.check, self.again, None), row(self.leave), gap=2)
        self.setLayout(column(self._answers, self._ending))

    def show_exercise(self, exercise: Exercise) -> None:
        """Show the answers so far. The widgets are rebuilt only for other classes or leaves, or for new marks."""
        attempt = exercise.attempt
        if self._shape_memo.changed(exercise.classes, len(exercise.leaves), attempt.is_checked and exercise):
            self._lay_out(exercise)
        for choice, chosen in zip(self.leaves, exercise.chosen, strict=False):
            choice.select(chosen)
        newest = self._attempt
        for cell, field in self.cells.items():
            count = newest.count(*cell)
            field.show_text("" if count is None else str(count))
        self.check.setVisible(not attempt.is_checked)
        self.again.setVisible(attempt.is_checked)
        self.leave.setText(str(Text("Explore this tree") if attempt.is_checked else Text("Skip the exercise")))

    @property
    def _attempt(self) -> Attempt:
        """Return the attempt in the current settings, which may be newer than the exercise on show."""
        tree = self.state.settings.tree
        return (tree and tree.attempt) or Attempt()

    def _lay_out(self, exercise: Exercise) -> None:
        """Rebuild both parts of the sheet, so that Tab goes through the leaves, the cells and then the buttons."""
        clear_layout(self._answers)
        self.leaves = []
        self.cells = {}
        self._answers.addWidget(label(Text("1. Each leaf's class"), "heading"))
        self._answers.addLayout(self._leaf_lines(exercise))
        self._answers.addSpacing(6)
        self._answers.addWidget(label(Text("2. The confusion matrix"), "heading"))
        self._answers.addLayout(self._matrix(exercise))
        for field in self.cells.values():
            self._answers.addWidget(field.inline_error)
        in_order: list[QWidget] = [*self.leaves, *self.cells.values()]
        for earlier, later in zip([self._ending, *in_order], [*in_order, self.check], strict=True):
            QWidget.setTabOrder(earlier, later)
        QWidget.setTabOrder(self.check, self.leave)

    def _leaf_lines(self, exercise: Exercise) -> QGridLayout:
        """Return a line for each leaf: its name, and a list of the classes or, once checked, its mark."""
        lines = QGridLayout()
        lines.setVerticalSpacing(4)
        lines.setHorizontalSpacing(GAP)
        lines.setColumnStretch(1, 1)
        for place in range(len(exercise.leaves)):
            lines.addWidget(label(leaf_name(place)), place, 0)
            if exercise.attempt.is_checked:
                lines.addWidget(_marked(exercise.leaf_mark(place)), place, 1)
                continue
            choice = DropDown(leaf_name(place))
            choice.setPlaceholderText(str(Text("Choose a class")))
            choice.fill_names(exercise.classes, None)
            choice.picked.connect(partial(self._set_leaf_class, place))
            self.leaves.append(choice)
            lines.addWidget(choice, place, 1)
        return lines

    def _matrix(self, exercise: Exercise) -> QGridLayout:
        """Return the confusion matrix, with true classes down the side and predicted ones along the top.

        Grid row 0 names the predicted axis, row 1 and column 0 name the classes, and the rest hold a field for each
        count or, once checked, its mark.
        """
        classes = exercise.classes
        grid = QGridLayout()
        grid.setSpacing(4)
        predicted_axis = label(PREDICTED_AXIS, "faint")
        predicted_axis.setAlignment(Qt.AlignmentFlag.AlignCenter)
        row_name_alignment = Qt.AlignmentFlag.AlignTop if exercise.attempt.is_checked else Qt.AlignmentFlag.AlignVCenter
        grid.addWidget(predicted_axis, 0, 1, 1, len(classes))
        grid.addWidget(label(TRUE_AXIS, "faint"), 1, 0)
        for place, name in enumerate(classes):
            title = ElidedLabel(name)
            title.setAlignment(
                Qt.AlignmentFlag.AlignLeft if exercise.attempt.is_checked else predicted_axis.alignment()
            )
            grid.addWidget(title, 1, place + 1)
            grid.addWidget(ElidedLabel(name), place + 2, 0, row_name_alignment)
            grid.setColumnStretch(place + 1, 1)
        for (grid_row, true), (grid_column, predicted) in product(enumerate(classes, 2), enumerate(classes, 1)):
            if exercise.attempt.is_checked:
                grid.addWidget(_marked(exercise.cell_mark(true, predicted)), grid_row, grid_column)
                continue
            about = Text("Truly {true:q}, predicted {predicted:q}", true=true, predicted=predicted)
            field = self.cells[true, predicted] = TypedLine(about, partial(self._set_cell_count, true, predicted))
            field.setAlignment(Qt.AlignmentFlag.AlignCenter)
            grid.addWidget(field, grid_row, grid_column)
        return grid

    def _set_leaf_class(self, place: int, name: str) -> None:
        self._revise(lambda attempt: attempt.choosing(place, name))

    def _set_cell_count(self, true: str, predicted: str, typed: str, _: int | None) -> None:
        count = parse_count(typed)
        self._revise(lambda attempt: attempt.counting(true, predicted, count))

    def _check(self) -> None:
        if commit_pending_edit(self):
            self._revise(lambda attempt: attempt.but(is_checked=True))

    def _revise(self, change: Callable[[Attempt], Attempt]) -> None:
        if (tree := self.state.settings.tree) and tree.attempt is not None:
            set_attempt(self.state, change(tree.attempt))


def _marked(mark: Mark) -> SignedLine:
    """Return a mark's words after a tick or a cross."""
    line = SignedLine(mark.text, "met" if mark.is_right else "failed", "" if mark.is_right else "warning")
    line.setMinimumWidth(1)
    return line


class ExercisePage(QWidget):
    """The page states the task, or else the result, above the tree and the rows to follow down it."""

    def __init__(self) -> None:
        super().__init__()
        self.task = SignedLine(role="lead")
        self.drawing = TreeDrawing()
        self.drawing.setFrameShape(QFrame.Shape.NoFrame)
        self.drawing.setAccessibleName(str(Text("Drawing")))
        self.drawing.setMinimumHeight(scaled(_LOWEST_DRAWING))
        self.rows = GridView(Text("Training rows"), sortable=True, titled=False)
        self.rows.table.setAlternatingRowColors(True)
        self._halves = Reflow((card(self.drawing), 5), card(self.rows), needs=partial(scaled, _SIDE_BY_SIDE))
        self.setLayout(column(card(self.task), (self._halves, 1)))

    def show_exercise(self, exercise: Exercise) -> None:
        if exercise.attempt.is_checked:
            result = exercise.result()
            self.task.say(result.text, "met" if result.is_right else "note")
        else:
            self.task.say(TASK)
        self.drawing.show_tree(exercise.tree, theme(), exercise.reword)
        self._halves.box.setStretch(1, 5 if exercise.attempt.is_checked else 4)  # the check adds a column
        self.rows.show_grid(exercise.rows_grid())
