"""Keeping the cards in their places while the cut-off is dragged."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QBoxLayout, QFrame, QLabel, QWidget
from shiboken6 import isValid


class CardHold(QObject):
    """A sentence that changes its length would move the chart under the mouse, and lay out the whole window anew."""

    def __init__(self, around: QWidget) -> None:
        super().__init__(around)
        self._around = around
        self._held: list[tuple[QObject, Callable[[], None]]] = []  # each with what lets it go

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A dialog that opens in the middle of a drag may swallow the mouse's release."""
        if event.type() in (QEvent.Type.WindowDeactivate, QEvent.Type.Resize):
            self.hold(False)
        return False

    def hold(self, held: bool) -> None:
        for part, let_go in self._held:
            if isValid(part):
                let_go()
        frames = [frame for frame in self._around.findChildren(QFrame) if frame.isVisible()] if held else []
        owners = (frame.parentWidget() for frame in frames if frame.property("role") == "card")
        layouts = [box for owner in owners if owner and isinstance(box := owner.layout(), QBoxLayout)]
        for layout in layouts:
            layout.activate()
        for layout in layouts:
            layout.setEnabled(False)
        self._held = [(layout, partial(_resume, layout)) for layout in layouts]
        self._held += [(words, _pinned(words)) for words in frames if isinstance(words, QLabel) and words.wordWrap()]
        (self._around.installEventFilter if held else self._around.removeEventFilter)(self)


def _resume(layout: QBoxLayout) -> None:
    layout.setEnabled(True)
    layout.invalidate()


def _pinned(words: QLabel) -> Callable[[], None]:
    """Of a fixed size, new text asks for no layout. Not selectable, it is painted once, and without a document."""
    least, most, flags, focus = (
        words.minimumSize(),
        words.maximumSize(),
        words.textInteractionFlags(),
        words.focusPolicy(),
    )
    words.setFixedSize(words.size())
    words.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)

    def let_go() -> None:
        words.setTextInteractionFlags(flags)
        words.setFocusPolicy(focus)
        words.setMinimumSize(least)
        words.setMaximumSize(most)

    return let_go
