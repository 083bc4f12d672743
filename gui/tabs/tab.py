"""What the window's tabs have in common: each makes its widgets apart from itself.

To make all of them takes half a second, and only one tab is seen at a time. So a tab is an empty page with a title
until it is shown or asked for, or until the window has a spare moment for it.
"""

from typing import Self

from PySide6.QtWidgets import QLayout, QWidget

from gui.panel import Panel
from gui.widgets.basics import column
from gui.widgets.filling import TabFrame
from gui.widgets.wheel import keep_wheel_for_scrolling


class Tab(Panel):
    """A subclass makes its widgets in `build`. Its `why_not` must need none of them."""

    def build(self) -> QLayout:
        """Make the tab's widgets, and return their layout."""
        raise NotImplementedError

    def built(self) -> Self:
        """Return the tab, with its widgets made now if they were not yet."""
        if self.layout() is None:
            frame = TabFrame(self.build())
            self.setContentsMargins(0, 6, 0, 0)
            self.setLayout(column(frame))
            finish_part(self)
        return self

    def setVisible(self, visible: bool) -> None:
        if visible:
            self.built()
        super().setVisible(visible)


def finish_part(part: QWidget) -> None:
    """Keep the wheel and dropped files from a new part's controls, and style the part.

    Qt would put off the styling until everything is shown at once.
    """
    keep_wheel_for_scrolling(part)
    for field in part.findChildren(QWidget):
        field.setAcceptDrops(False)  # it would take a file's name as text, and accept a move
    part.ensurePolished()
    part.sizeHint()
