"""In this dialog the user puts grades in order: the classes, or those of a score.

A graded score has ordered words in place of numbers, such as "neg", "+" and "++".

The order lets such a score have an ROC curve, and lets ordered classes have a weighted kappa. An order is a list of
labels from the lowest. Among the classes it may hold UNUSED, an empty string that stands for a grade that no row has:
["mild", UNUSED, "severe"] puts the two labels two steps apart.
"""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QListWidget, QListWidgetItem, QWidget

from engine.base.text import Text
from engine.data.grades import UNUSED
from engine.data.ordered_classes import with_class_order
from engine.features.sidebar.grade_lists import class_list, grade_lists
from engine.workflow import editing
from gui.dialogs.dialog import Dialog
from gui.state import State
from gui.widgets.basics import accessible, button, column, framed, label, paragraph, row
from gui.widgets.drop_down import DropDown

_GRADE = Qt.ItemDataRole.UserRole  # the data role in which a list item stores its grade
_CLASSES = None  # the key of the true classes in `_orders`, where a score's key is its column's name


class GradesDialog(Dialog):
    """The dialog keeps an order for the classes and for each graded score, and applies them together."""

    def __init__(self, state: State, parent: QWidget) -> None:
        super().__init__(parent, Text("Order of the grades"), 520, 420)
        assert state.analysis
        self._state = state
        self._classes = class_list(state.analysis)
        self._orders: dict[str | None, list[str]] = {_CLASSES: self._classes.ladder} if self._classes else {}
        self._orders.update(grade_lists(state.analysis).items())
        self._before = dict(self._orders)
        self._shown = next(iter(self._orders), None)  # the key of the order that the list shows
        self.whose = DropDown(Text("Grades of"))
        self.whose.fill([(name, name or Text("the classes")) for name in self._orders], self._shown)
        self.grades = accessible(QListWidget(), Text("Grades, from the lowest"))
        self.grades.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.grades.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.up = button(Text("Move up"), lambda: self._move(-1))
        self.down = button(Text("Move down"), lambda: self._move(1))
        tip = Text("A grade of the scale that nobody used still parts its neighbours by a step.")
        self.add = button(Text("Add an unused grade"), self._add_unused, tip=tip)
        self.remove = button(Text("Remove"), self._remove_unused)
        self.no_order = button(Text("They have no order"), self._drop_order)
        self._of_classes = framed(column(self.add, self.remove, None, self.no_order))
        self.use = button(Text("Use this order"), self._use, "primary")
        self.use.setDefault(True)
        about = Text("Drag the grades, or move them, until the lowest is first and the highest last.")
        self.setLayout(
            column(
                row(label(Text("Grades of")), (self.whose, 1)),
                paragraph(about, "faint"),
                (row((self.grades, 1), column(self.up, self.down, (self._of_classes, 1000), None)), 1),
                self.ending(self.use),
                margin=12,
            )
        )
        self.whose.picked.connect(self._show)
        self.grades.currentRowChanged.connect(self._enable)
        self.grades.model().rowsMoved.connect(self._enable)
        self._fill()
        self.grades.setFocus()

    def _fill(self) -> None:
        self.grades.clear()
        for grade in self._orders.get(self._shown, []):
            self.grades.addItem(_item(grade))
        self.grades.setCurrentRow(0)
        self._of_classes.setVisible(self._classes is not None and self._shown is _CLASSES)

    def _keep(self) -> None:
        """Note the order that the list shows."""
        if self._shown in self._orders:
            self._orders[self._shown] = [self.grades.item(place).data(_GRADE) for place in range(self.grades.count())]

    def _show(self, name: str | None) -> None:
        self._keep()
        self._shown = name
        self._fill()

    def _enable(self) -> None:
        place = self.grades.currentRow()
        self.up.setEnabled(place > 0)
        self.down.setEnabled(place < self.grades.count() - 1)
        self.remove.setEnabled(place >= 0 and self.grades.item(place).data(_GRADE) == UNUSED)

    def _move(self, by: int) -> None:
        place = self.grades.currentRow()
        self.grades.insertItem(place + by, self.grades.takeItem(place))
        self.grades.setCurrentRow(place + by)
        self._enable()

    def _add_unused(self) -> None:
        place = self.grades.currentRow() + 1
        self.grades.insertItem(place, _item(UNUSED))
        self.grades.setCurrentRow(place)

    def _remove_unused(self) -> None:
        self.grades.takeItem(self.grades.currentRow())
        self._enable()

    def _drop_order(self) -> None:
        """Declare that the classes are not ordered, and close."""
        self._orders[_CLASSES] = []
        self._apply()

    def _use(self) -> None:
        self._keep()
        self._apply()

    def _apply(self) -> None:
        """Put the orders into the settings, and close.

        An order is applied if the user changed it, or if there are no results yet. The order of the classes is also
        applied if it is on show, since accepting it unchanged is how the user declares them ordered.
        """
        settings = self._state.settings
        for name, order in self._orders.items():
            is_changed = self._state.evaluation is None or order != self._before[name]
            if name is not None and is_changed:
                settings = editing.with_grades(settings, name, order)
            elif name is None and self._classes and (is_changed or self._shown is _CLASSES):
                settings = with_class_order(self._classes.truth, order, settings)
        self._state.change(settings)
        self.accept()


def _item(grade: str) -> QListWidgetItem:
    item = QListWidgetItem(grade or str(Text("(a grade that nobody used)")))
    item.setData(_GRADE, grade)
    return item
