"""Keeping the cards in their places while the cut-off is dragged."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QBoxLayout, QFrame, QWidget
from shiboken6 import isValid


class CardHold(QObject):
    """A sentence that changes its length would move the chart under the mouse, and lay out the whole window anew."""

    def __init__(self, around: QWidget) -> None:
        super().__init__(around)
        self._around = around
        self._held: list[QBoxLayout] = []

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A dialog that opens in the middle of a drag may swallow the mouse's release."""
        if event.type() in (QEvent.Type.WindowDeactivate, QEvent.Type.Resize):
            self.hold(False)
        return False

    def hold(self, held: bool) -> None:
        for layout in filter(isValid, self._held):
            layout.setEnabled(True)
            layout.invalidate()
        frames = self._around.findChildren(QFrame) if held else ()
        owners = (frame.parentWidget() for frame in frames if frame.property("role") == "card" and frame.isVisible())
        self._held = [box for owner in owners if owner and isinstance(box := owner.layout(), QBoxLayout)]
        for layout in self._held:
            layout.activate()
        for layout in self._held:
            layout.setEnabled(False)
        (self._around.installEventFilter if held else self._around.removeEventFilter)(self)
