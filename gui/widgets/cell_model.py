"""The models of the window's tables are built on this class, which caches how each cell looks.

A subclass gives `look`, such as {DisplayRole: "93%", TextAlignmentRole: RIGHT}, and may give `describe` for tooltips.
"""

from collections.abc import Mapping
from functools import cache
from typing import Any

from PySide6.QtCore import QAbstractTableModel
from PySide6.QtGui import QFont

from gui.widgets.table_view import Index, Role

Look = Mapping[int, object]
"""A look holds a cell's text, alignment, colours and font, by role."""
_UNCACHED_ROLES = frozenset((Role.ToolTipRole, Role.AccessibleDescriptionRole))
_MOST_KEPT = 4000  # cached cells; beyond this, the older half is dropped
_MOST_COMPARED = 300  # with more cached cells, an update repaints all without comparing


class CellModel(QAbstractTableModel):
    """Qt calls `data` for seven roles of each cell that it paints, so this model caches what `look` returns."""

    def __init__(self) -> None:
        super().__init__()
        self._looks: dict[tuple[int, int], Look] = {}
        self.modelAboutToBeReset.connect(self._clear_cache)

    def look(self, row: int, column: int) -> Look:
        """Return a cell's text, alignment, colours and font, by role. Each subclass says how."""
        raise NotImplementedError

    def describe(self, row: int, column: int, role: int) -> str | None:
        """Return a cell's words for a tooltip or a screen reader."""
        return None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        cell = index.row(), index.column()
        if role in _UNCACHED_ROLES:
            return self.describe(*cell, role)
        return (self._looks.get(cell) or self._cache_look(*cell)).get(role)

    def kept_look(self, row: int, column: int) -> Look:
        """Return a cell's look as `data` gives it, without the way through Qt."""
        return self._looks.get((row, column)) or self._cache_look(row, column)

    def update_cells(self) -> set[int]:
        """Repaint the cells that differ, after a change that keeps the table's shape, and return their columns.

        Only cached cells are compared. With none or too many of them, every cell counts as changed.
        """
        before = self._looks
        self._looks = {}
        if not 0 < len(before) <= _MOST_COMPARED:
            if (last := self.index(self.rowCount() - 1, self.columnCount() - 1)).isValid():
                self.dataChanged.emit(self.index(0, 0), last)
            return set(range(self.columnCount()))
        self._looks = {cell: self.look(*cell) for cell in before}
        changed = [cell for cell in before if self._looks[cell] != before[cell]]
        for cell in changed:
            index = self.index(*cell)
            self.dataChanged.emit(index, index)
        return {column for _, column in changed}

    def _cache_look(self, row: int, column: int) -> Look:
        if len(self._looks) > _MOST_KEPT:
            self._looks = dict(list(self._looks.items())[_MOST_KEPT // 2 :])
        look = self._looks[row, column] = self.look(row, column)
        return look

    def _clear_cache(self) -> None:
        self._looks = {}


@cache
def bold() -> QFont:
    """Return a font that is bold, and takes all else from the table's own."""
    font = QFont()
    font.setBold(True)
    return font
