"""A drop-down list here holds values, each shown by its title."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QRect, QStringListModel, Qt, Signal
from PySide6.QtGui import QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox, QStyle, QStyleOptionComboBox, QStylePainter

from engine.base.text import Text, shorten
from gui.widgets.basics import tooltip

_LONGEST_ITEM = 70


class DropDown(QComboBox):
    """The list emits `picked` only when the user picks, and never when it is filled."""

    picked = Signal(object)

    def __init__(self, name: Text, options: Sequence[tuple[Any, object]] = (), tip: Text | None = None) -> None:
        """Each option is a value and its title. Fixed options size the list; later ones must fit it."""
        super().__init__()
        self._titles = QStringListModel(self)
        self._values: list[Any] = []
        self.setModel(self._titles)
        self.setAccessibleName(str(name))
        self.setToolTip(tooltip(tip))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMaxVisibleItems(20)
        if not options:
            self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            self.setMinimumContentsLength(8)
        self.fill(options, options[0][0] if options else None)
        self.activated.connect(self._activated)

    @property
    def value(self) -> Any:
        return self._values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def fill(self, options: Sequence[tuple[Any, object]], current: Any) -> None:
        """Replace the options, each a value and its title, and select the value `current`."""
        titles = [shorten(str(title), _LONGEST_ITEM) for _, title in options]
        self._values = [value for value, _ in options]
        if titles != self._titles.stringList():
            self._titles.setStringList(titles)
        self.select(current)

    def fill_names(self, names: Sequence[str], current: str | None, nothing: Text | None = None) -> None:
        """List names that are their own titles, after `nothing` as the title of None if it is given."""
        self.fill([*([(None, nothing)] if nothing else []), *((name, name) for name in names)], current)

    def select(self, value: Any) -> None:
        """Show a value, or show nothing if the list lacks it."""
        self.setCurrentIndex(self._values.index(value) if value in self._values else -1)

    def showPopup(self) -> None:
        """Open the list as wide as its longest title, which may be wider than the box."""
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 40)
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Ignore the wheel, since scrolling past a list must not change the analysis."""
        event.ignore()

    def _activated(self, index: int) -> None:
        self.picked.emit(self._values[index])


class NameList(DropDown):
    """This lists the user's own names, which may be of any length."""

    def paintEvent(self, event: QPaintEvent) -> None:
        """Draw the closed list. A name too long for it ends in an ellipsis, where Qt would cut a letter in two."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        field = QStyle.SubControl.SC_ComboBoxEditField
        room = self.style().subControlRect(QStyle.ComplexControl.CC_ComboBox, option, field, self)
        metrics = self.fontMetrics()
        option.currentText = metrics.elidedText(self.currentText(), Qt.TextElideMode.ElideRight, room.width())
        painter = QStylePainter(self)
        with painter:
            painter.setPen(self.palette().text().color())
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)
            self.paint_beside(painter, room)

    def paint_beside(self, painter: QStylePainter, room: QRect) -> None:
        """Draw whatever a subclass shows beside the name in the closed list."""
