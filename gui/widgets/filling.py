"""Any chart or table can be enlarged to fill its tab. A stand-in widget keeps its place in the layout meanwhile.

Each tab's contents stand in a `TabFrame`, which has two layers: the usual page, and a card in front that is hidden
until a view is moved into it. Each view has a `FillLink`, the button that moves it there and back.
"""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLayout, QPushButton, QStackedLayout, QWidget
from shiboken6 import isValid

from engine.base.text import Text
from gui.widgets.basics import caption, card, framed
from gui.widgets.reflow import VerticalScrollArea
from gui.widgets.signs import show_sign

_FILL = Text("Fill the tab")
_BACK = Text("Back to the whole tab")


class FillLink(QPushButton):
    """This link stands in the heading of a `view`, and moves the view to the front of its tab and back."""

    filling_changed = Signal()

    def __init__(self, view: QWidget) -> None:
        super().__init__(autoDefault=False)
        self.view = view
        self.filling = False
        self.setProperty("role", "link")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        show_sign(self, "enlarge", _FILL)
        self.clicked.connect(self._toggle)

    def set_filling(self, filling: bool) -> None:
        self.filling = filling
        self.setToolTip("")
        self.setText(caption(_BACK) if filling else "")
        show_sign(self, *(("shrink", _BACK) if filling else ("enlarge", _FILL)))
        self.filling_changed.emit()

    def showEvent(self, event: QEvent) -> None:
        """Hide the link in a dialog, which has no tab to fill."""
        if self._frame() is None:
            QTimer.singleShot(0, self, self.hide)

    def _frame(self) -> "TabFrame | None":
        """Return the TabFrame that this link is inside, or None if there is none."""
        ancestor = self.parentWidget()
        while ancestor and not ancestor.isWindow() and not isinstance(ancestor, TabFrame):
            ancestor = ancestor.parentWidget()
        return ancestor if isinstance(ancestor, TabFrame) else None

    def _toggle(self) -> None:
        if frame := self._frame():
            frame.put_back() if self.filling else frame.fill_with(self)


class TabFrame(QWidget):
    """The frame holds a tab's contents, to scroll them when too tall and to let one view cover the rest."""

    def __init__(self, contents: QLayout) -> None:
        super().__init__()
        self.page = VerticalScrollArea(framed(contents))
        self._front = card()
        self._stand_in = QWidget(self)
        self._link: FillLink | None = None
        layers = QStackedLayout(self, stackingMode=QStackedLayout.StackingMode.StackAll)
        layers.addWidget(self.page)
        layers.addWidget(self._front)
        self._front.hide()
        self._stand_in.hide()
        QShortcut(QKeySequence.StandardKey.Cancel, self._front).activated.connect(self.put_back)

    def fill_with(self, link: FillLink) -> None:
        """Move a link's view to the front layer, and leave the stand-in in its place.

        The page underneath is disabled but still updated. If an update hides the view or the stand-in, the view is put
        back.
        """
        self._link = link
        _swap(link.view, self._stand_in)
        front = self._front.layout()
        assert front
        front.addWidget(link.view)
        self.page.setEnabled(False)
        self._front.show()
        self._front.raise_()
        link.set_filling(True)
        link.setFocus()
        for watched in (link.view, self._stand_in):
            watched.installEventFilter(self)

    def put_back(self) -> None:
        """Return the view at the front to its own place."""
        if link := self._link:
            self._link = None
            link.view.removeEventFilter(self)
            self.page.setEnabled(True)
            if isValid(self._stand_in):
                self._stand_in.removeEventFilter(self)
                _swap(self._stand_in, link.view, shown=not link.view.isHidden())
            else:  # it went with the view's page, as when a tree is removed
                self._stand_in = QWidget(self)
                link.view.deleteLater()
            self._stand_in.setParent(self)
            self._stand_in.hide()
            self._front.hide()
            link.set_filling(False)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Put the view back when the program hides it or its stand-in, but not when the window is minimised."""
        if event.type() == QEvent.Type.Hide and not event.spontaneous():
            QTimer.singleShot(0, self, self.put_back)
        return False


def _swap(old: QWidget, new: QWidget, *, shown: bool = True) -> None:
    owner = old.parentWidget()
    layout = owner.layout() if owner else None
    assert layout
    layout.replaceWidget(old, new)
    new.setVisible(shown)
