"""Numbers can be typed or pasted into this table, which holds the cost matrix or a typed confusion matrix.

The table parses nothing. It hands the text and the cell to its owner's `enter`, which may refuse it by raising a
`Problem`; that is shown in a line beneath. A block is several cells pasted from a spreadsheet. A number such as 1,500
has two readings, 1.5 and 1500, and `InlineError.attempt` asks which is meant.
"""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QAbstractItemModel, QAbstractTableModel, QEvent, QObject, Signal
from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from engine.base.text import Text
from engine.features.blocks import Grid
from gui.widgets.basics import UNBOUNDED
from gui.widgets.inline_error import InlineError
from gui.widgets.pending_edit import TypedInput
from gui.widgets.table_view import Index, TableView

Enter = Callable[[str, tuple[int, int], int | None], object]
"""This takes the text, the (row, column) where it starts, and the index of the reading meant, or None at first."""
_NO_HINT = QAbstractItemDelegate.EndEditHint.NoHint


class EditableTable(TableView, TypedInput):
    """The table's model only shows the cells and flags them as editable. What is entered goes to `enter`."""

    def __init__(
        self, name: Text, model: QAbstractTableModel, block_to_copy: Callable[[], Grid | None], enter: Enter
    ) -> None:
        super().__init__(name, model, block_to_copy)
        self._enter = enter
        self._refused = False
        self.inline_error = InlineError()  # for the owner to lay out
        delegate = _CellDelegate(self)
        delegate.entered.connect(self._typed)
        self.setItemDelegate(delegate)
        trigger = self.EditTrigger
        self.setEditTriggers(trigger.DoubleClicked | trigger.EditKeyPressed | trigger.AnyKeyPressed)
        self.clicked.connect(self.edit)
        self.add_command(Text("Paste"), QKeySequence.StandardKey.Paste, self.paste)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.viewport().installEventFilter(_HeadingClicks(header, self._leave_cell))

    def paste(self) -> None:
        at = self.currentIndex()
        self._try_to_enter(QGuiApplication.clipboard().text(), max(at.row(), 0), max(at.column(), 0))

    def commit(self) -> bool:
        """Enter the cell that is being edited, before a command runs. Return False if its text is refused.

        A click on the command's button may have closed the editor already, so a refusal is remembered until this call.
        It is reported only once, so that it cannot block the command for ever.
        """
        self._finish_edit()
        refused = self._refused
        self._refused = False
        return not (refused and self.inline_error.isVisible())

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        if hint != _NO_HINT:  # closed by a key, so a refusal is seen before the next command
            self._refused = False
        super().closeEditor(editor, hint)

    def keyboardSearch(self, search: str) -> None:
        """Do nothing, since Qt would spend a number's first digit on jumping to a cell that starts with it."""

    def _leave_cell(self) -> None:
        self._finish_edit()
        self.selectionModel().clear()

    def _finish_edit(self) -> None:
        if editor := self.indexWidget(self.currentIndex()):
            self.commitData(editor)
            self.closeEditor(editor, _NO_HINT)

    def _typed(self, entered: str, row: int, column: int) -> None:
        self._refused = not self._try_to_enter(entered, row, column)

    def _try_to_enter(self, entered: str, row: int, column: int) -> bool:
        return self.inline_error.attempt(partial(self._enter, entered, (row, column)))


class _CellDelegate(QStyledItemDelegate):
    """This emits what was typed in a cell, and leaves the model alone."""

    entered = Signal(str, int, int)

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = super().createEditor(parent, option, index)
        assert isinstance(editor, QLineEdit)
        editor.setMaxLength(UNBOUNDED)
        editor.textEdited.connect(self._enter_pasted_block)
        return editor

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """Fill the editor only with a new value. A result from the background must not wipe out half a number."""
        if editor.property("shown") != index.data():
            editor.setProperty("shown", index.data())
            super().setEditorData(editor, index)

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        assert isinstance(editor, QLineEdit)
        # Typing a cell's default again makes it the user's own.
        if editor.isModified() or editor.text() != index.data():
            editor.setModified(False)
            self.entered.emit(editor.text(), index.row(), index.column())

    def _enter_pasted_block(self, text: str) -> None:
        """Enter a pasted block at once, without the cell's own text. Tabs and line ends give it away."""
        editor = self.sender()
        assert isinstance(editor, QLineEdit)
        if any(mark in text for mark in "\t\r\n"):
            pasted = QGuiApplication.clipboard().text()
            editor.setText(pasted if pasted.strip() and pasted in text else text)
            self.commitData.emit(editor)
            self.closeEditor.emit(editor, QAbstractItemDelegate.EndEditHint.SubmitModelCache)


class _HeadingClicks(QObject):
    """This reports a click on a heading, so that what is typed after it goes into no cell."""

    def __init__(self, header: QHeaderView, clicked: Callable[[], None]) -> None:
        super().__init__(header)
        self._clicked = clicked
        header.setSectionsClickable(False)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.MouseButtonPress:
            self._clicked()
        return False
