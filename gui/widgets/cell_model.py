"""The tables' models are built on this class."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from PySide6.QtCore import QAbstractTableModel
from PySide6.QtGui import QFont

from gui.widgets.table_view import Index, Role

Look = Mapping[int, object]
"""A look holds a cell's text, alignment, colours and font, by role."""
_ON_REQUEST = frozenset((Role.ToolTipRole, Role.AccessibleDescriptionRole))
_MOST_KEPT = 4000  # cached cells; beyond this, the older half is dropped
_MOST_COMPARED = 300  # with more cached cells, an update repaints all without comparing


class CellModel(QAbstractTableModel):
    """Qt calls `data` for seven roles of each cell that it paints, so this model caches what `look` returns."""

    def __init__(self) -> None:
        super().__init__()
        self._looks: dict[tuple[int, int], Look] = {}
        self.modelAboutToBeReset.connect(self._forget)

    def look(self, row: int, column: int) -> Look:
        """Return a cell's text, alignment, colours and font, by role. Each subclass says how."""
        raise NotImplementedError

    def describe(self, row: int, column: int, role: int) -> str | None:
        """Return a cell's words for a tooltip or a screen reader."""
        return None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        at = index.row(), index.column()
        if role in _ON_REQUEST:
            return self.describe(*at, role)
        return (self._looks.get(at) or self._keep(*at)).get(role)

    def kept_look(self, row: int, column: int) -> Look:
        """Return a cell's look as `data` gives it, without the way through Qt."""
        return self._looks.get((row, column)) or self._keep(row, column)

    def update_cells(self) -> set[int]:
        """Repaint the cells that differ, after a change that keeps the table's shape, and return their columns."""
        before = self._looks
        self._looks = {}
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
    """Return a font that is bold, and takes all else from the table's own."""
    font = QFont()
    font.setBold(True)
    return font
