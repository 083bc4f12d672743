"""In this dialog the user types in confusion matrices from a paper or an exercise.

They are then analysed with no table of rows. Each matrix is one model and has a tab, and all share the same classes.
`counts[row][column]` is the number of cases of the row's true class that were predicted as the column's.
"""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QSpinBox, QTabBar, QWidget

from engine.base.text import Text, shorten
from engine.evaluation.counts.counting import check_matrices
from engine.features.sidebar.matrix_draft import MatrixDraft
from engine.settings import TypedMatrices
from engine.settings.setup import MOST_TYPED_CLASSES
from gui.dialogs.dialog import Dialog
from gui.widgets.basics import (
    accessible,
    button,
    caption,
    card,
    clear_layout,
    column,
    framed,
    label,
    paragraph,
    row,
    scrolling,
)
from gui.widgets.cell_model import Look
from gui.widgets.class_table import ClassTable, ClassTableModel
from gui.widgets.editable_table import EditableTable
from gui.widgets.pending_edit import commit_pending_edit
from gui.widgets.table_view import CENTRE, Index, Role


class _CountsModel(ClassTableModel):
    """This shows the counts of one matrix, and lets them be edited."""

    def __init__(self) -> None:
        super().__init__()
        self.counts: list[list[int]] = []

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def look(self, row: int, column: int) -> Look:
        """Return a cell's data for each Qt item role."""
        count = str(self.counts[row][column])
        return {Role.DisplayRole: count, Role.EditRole: count, Role.TextAlignmentRole: CENTRE}


class TypedDialog(Dialog):
    """The dialog edits a draft of one or more matrices, and hands them to `then` once they pass the checks."""

    def __init__(self, parent: QWidget, typed: TypedMatrices | None, then: Callable[[TypedMatrices], None]) -> None:
        super().__init__(parent, Text("Type a confusion matrix"), 720, 420)
        self._then = then
        self._draft = MatrixDraft.of(typed)
        self._place = 0  # of the matrix on show
        self.size_box = accessible(QSpinBox(minimum=2, maximum=MOST_TYPED_CLASSES), Text("Classes"))
        self.size_box.setKeyboardTracking(False)
        self.size_box.setValue(len(self._draft.classes))
        self.class_names: list[QLineEdit] = []
        self._names = column(gap=4)
        self.tabs = accessible(QTabBar(expanding=False, drawBase=False), Text("Matrices"))
        self.name = accessible(QLineEdit(), Text("Name"))
        self.add = button(Text("+ Add a matrix"), self._add, "link")
        self.remove = button(Text("Remove"), self._remove, "link")
        self._model = _CountsModel()
        self.table = EditableTable(Text("Counts"), self._model, lambda: None, self._enter)
        self.inline_error = self.table.inline_error
        self.use = button(Text("Show the results"), self._use, "primary")

        classes = card(
            row(label(Text("Classes"), "heading"), self.size_box), scrolling(framed(column(self._names, None)))
        )
        classes.setFixedWidth(200)
        matrices = card(
            row((self.tabs, 1), self.add),
            row(label(Text("Name")), (self.name, 1), self.remove),
            (ClassTable(self.table), 1),
        )
        about = Text("Rows are the true class. Some papers put it in the columns, so check before you type.")
        buttons = self.ending(self.use)
        self.setLayout(
            column(paragraph(about), (row(classes, (matrices, 1)), 1), self.inline_error, buttons, margin=12)
        )
        self.size_box.valueChanged.connect(self._resize)
        self.tabs.currentChanged.connect(self._switch_matrix)
        self.name.textEdited.connect(self._rename_matrix)
        self._resize(len(self._draft.classes))
        for name in self._draft.names:
            self.tabs.addTab(caption(shorten(name, 20)))
        self.table.setCurrentIndex(self._model.index(0, 0))
        self.table.setFocus()

    def _resize(self, classes: int) -> None:
        """Give every matrix this many classes, and rebuild the fields for their names."""
        self._draft.resize(classes)
        clear_layout(self._names)
        self.class_names = [QLineEdit(name) for name in self._draft.classes]
        for number, edit in enumerate(self.class_names, 1):
            edit.setAccessibleName(str(Text("Class {n}", n=number)))
            edit.textEdited.connect(self._rename_classes)
            self._names.addWidget(edit)
        self._show_matrix()

    def _rename_classes(self) -> None:
        self._draft.classes = [edit.text() for edit in self.class_names]
        self._show_matrix()

    def _rename_matrix(self, name: str) -> None:
        self._draft.names[self.tabs.currentIndex()] = name
        self.tabs.setTabText(self.tabs.currentIndex(), caption(shorten(name, 20)))

    def _switch_matrix(self) -> None:
        self.table.commit()  # into the matrix that it was typed in
        self._show_matrix()

    def _show_matrix(self) -> None:
        place = self._place = max(self.tabs.currentIndex(), 0)
        self._model.counts = self._draft.counts[place]
        self._model.set_titles(tuple(self._draft.classes))
        self.name.setText(self._draft.names[place])
        self.remove.setEnabled(len(self._draft.names) > 1)

    def _add(self) -> None:
        if commit_pending_edit(self):
            self.tabs.setCurrentIndex(self.tabs.addTab(self._draft.add()))

    def _remove(self) -> None:
        self.table.commit()
        place = self.tabs.currentIndex()
        self._draft.remove(place)
        self.tabs.removeTab(place)
        self._show_matrix()

    def _enter(self, entered: str, corner: tuple[int, int], _: int | None) -> None:
        """Put a typed count, or a pasted block of counts, into the shown matrix from the (row, column) `corner`."""
        self._draft.enter(self._place, entered, corner)
        self._show_matrix()

    def _use(self) -> None:
        """Finish any cell that is being edited, check the matrices, and hand them over unless a problem is shown."""
        if not commit_pending_edit(self):
            return
        typed = self._draft.typed()
        if self.inline_error.attempt(lambda _: check_matrices(typed)):
            self._then(typed)
            self.accept()
