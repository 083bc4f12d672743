"""The base of the tables' models. Qt asks seven questions of each cell that it paints, so the answers are kept."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from PySide6.QtCore import QAbstractTableModel
from PySide6.QtGui import QFont

from gui.widgets.table_view import Index, Role

Look = Mapping[int, object]
"""By role: a cell's text, alignment, colours and font."""
_ON_REQUEST = frozenset((Role.ToolTipRole, Role.AccessibleDescriptionRole))
_MOST_KEPT = 4000
_MOST_COMPARED = 300


class CellModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self._looks: dict[tuple[int, int], Look] = {}
        self.modelAboutToBeReset.connect(self._forget)

    def look(self, row: int, column: int) -> Look:
        raise NotImplementedError

    def describe(self, row: int, column: int, role: int) -> str | None:
        """For a tooltip or a screen reader."""
        return None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        at = index.row(), index.column()
        if role in _ON_REQUEST:
            return self.describe(*at, role)
        return (self._looks.get(at) or self._keep(*at)).get(role)

    def kept_look(self, row: int, column: int) -> Look:
        """As `data` gives it, without the way through Qt."""
        return self._looks.get((row, column)) or self._keep(row, column)

    def update_cells(self) -> set[int]:
        """After a change that keeps the table's shape. Repaints the cells that differ, and gives their columns."""
        before, self._looks = self._looks, {}
        if not 0 < len(before) <= _MOST_COMPARED:
            if (last := self.index(self.rowCount() - 1, self.columnCount() - 1)).isValid():
                self.dataChanged.emit(self.index(0, 0), last)
            return set(range(self.columnCount()))
        self._looks = {at: self.look(*at) for at in before}
        changed = [at for at in before if self._looks[at] != before[at]]
        for at in changed:
            index = self.index(*at)
            self.dataChanged.emit(index, index)
        return {column for _, column in changed}

    def _keep(self, row: int, column: int) -> Look:
        if len(self._looks) > _MOST_KEPT:
            self._looks = dict(list(self._looks.items())[_MOST_KEPT // 2 :])
        look = self._looks[row, column] = self.look(row, column)
        return look

    def _forget(self) -> None:
        self._looks = {}


@cache
def bold() -> QFont:
    """All else is taken from the table's own font."""
    font = QFont()
    font.setBold(True)
    return font
