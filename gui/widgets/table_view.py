"""Every table in the window shares this look, these keys, and this way of copying into a spreadsheet."""

from collections.abc import Callable

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QLocale,
    QMimeData,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QAction, QGuiApplication, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QTableView,
)

from engine.base.problems import Problem
from engine.base.text import Text
from engine.features.blocks import Grid, Listing
from engine.report.clipboard import for_clipboard
from gui.widgets.file_dialogs import show_problem

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
LONGEST_CELL = 200
_FEWEST_ROWS = 4
_MOST_CELLS_COPIED = 500_000


class TableView(QTableView):
    """This is the base of the window's tables. `name` is for screen readers.

    Copy ignores the selection. It takes the whole of the engine's table that `block_to_copy` returns, as tab-separated
    text and, where there is one, as HTML.
    """

    resized = Signal()

    def __init__(
        self, name: Text, model: QAbstractTableModel, block_to_copy: Callable[[], Grid | Listing | None]
    ) -> None:
        super().__init__()
        self._block_to_copy = block_to_copy
        model.setParent(self)
        self.setModel(model)
        self.setAccessibleName(str(name))
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setCornerButtonEnabled(False)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setHighlightSections(False)
            header.setResizeContentsPrecision(60)
        self.verticalHeader().setMinimumSectionSize(self.fontMetrics().height())
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setFixedHeight(self.fontMetrics().height() + 8)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.add_command(Text("Copy the table"), QKeySequence.StandardKey.Copy, self.copy)

    def add_command(self, title: Text, keys: QKeySequence.StandardKey, slot: Callable[[], None]) -> None:
        action = QAction(str(title), self, shortcutContext=Qt.ShortcutContext.WidgetShortcut)
        action.setShortcut(keys)
        action.triggered.connect(slot)
        self.addAction(action)

    def event(self, event: QEvent) -> bool:
        """Take the table's own keys before the window does, so that Ctrl+V in the costs does not open a new table."""
        if isinstance(event, QKeyEvent) and event.type() != QEvent.Type.KeyRelease:
            for action in self.actions():
                if action.shortcut() == QKeySequence(event.keyCombination()):
                    event.accept()
                    if event.type() == QEvent.Type.KeyPress:
                        action.trigger()
                    return True
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.resized.emit()

    def sizeHint(self) -> QSize:
        """Ask for no more than the least height, since the table takes whatever is left."""
        return QSize(super().sizeHint().width(), self.minimumHeight() or self.height_for(_FEWEST_ROWS))

    def as_list(self) -> None:
        """Show whole rows to read, with no lines between the cells."""
        self.setShowGrid(False)
        self.verticalHeader().hide()
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)

    def height_for(self, rows: int) -> int:
        """Return the height of the header and so many rows."""
        return self.horizontalHeader().height() + rows * self.verticalHeader().defaultSectionSize() + 2

    def copy(self) -> None:
        if self.model().rowCount() * self.model().columnCount() > _MOST_CELLS_COPIED:
            show_problem(self, Problem(Text("This table is too large for the clipboard. Save or export it as a file.")))
        elif block := self._block_to_copy():
            # The spreadsheet reads numbers by the computer's region, whichever language Gabarito speaks.
            plain, html = for_clipboard(block, "," if QLocale.system().decimalPoint() == "," else ".")
            copied = QMimeData()
            copied.setText(plain)
            if html:
                copied.setHtml(html)
            QGuiApplication.clipboard().setMimeData(copied)
