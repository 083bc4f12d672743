"""A strip tells of a refusal or a finished action, above work that stays as it was."""

from PySide6 import QtGui
from PySide6.QtCore import SignalInstance
from PySide6.QtWidgets import QWidget

from engine.base.text import Text
from gui.state import Message
from gui.widgets.basics import button, clear_layout, column, framed, row
from gui.widgets.signs import SignedLine


class MessageStrip(QWidget):
    """The strip shows the last message that a signal sent, and takes no room when there is none.

    `messages` sends a Message, or None to clear the strip. A Message has a text, may be marked as a problem, and has up
    to two actions, each a (caption, callback) pair that becomes a button. `dismissal` captions the closing link.
    """

    def __init__(self, messages: SignalInstance, dismissal: Text) -> None:
        super().__init__()
        self._dismissal = dismissal
        self.message: Message | None = None
        self._layout = column()
        self._layout.setContentsMargins(8, 6, 8, 0)
        self.setLayout(self._layout)
        self.hide()
        messages.connect(self.tell)

    def tell(self, message: Message | None) -> None:
        """Show a new message and announce it to screen readers, or with None hide the strip."""
        if message is not self.message:
            self.message = message
            self.redraw()
            if message:
                # Named only here, since PySide takes long to make these classes, and the empty window needs neither.
                QtGui.QAccessible.updateAccessibility(QtGui.QAccessibleAnnouncementEvent(self, str(message.text)))

    def redraw(self) -> None:
        message = self.message
        clear_layout(self._layout)
        self.setVisible(message is not None)
        if message is None:
            return
        words = SignedLine(message.text, "warning" if message.is_problem else None)
        actions = [button(*action) for action in (message.action, message.other_action) if action]
        dismiss = button(self._dismissal, lambda: self.tell(None), "link")
        line = row((column(None, words, None, gap=0), 1), *actions, dismiss)
        line.setContentsMargins(10, 3, 6, 3)
        self._layout.addWidget(framed(line, "problem" if message.is_problem else "notice"))
