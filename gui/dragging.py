"""While the cut-off is dragged, slow work waits and the cards keep their places.

The user can drag a score's cut-off (its decision threshold) on a chart or a slider, and the results follow live. The
panels use these helpers to keep that smooth. A card is a framed box of results.
"""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QBoxLayout, QFrame, QLabel, QWidget
from shiboken6 import isValid

from gui.actions import drag_to
from gui.state import State
from gui.widgets.chart_view import ChartView

_REST_MS = 150  # how long a held cut-off must stay still before the waiting work is done


class DragDebouncer(QObject):
    """This puts work off while the cut-off is dragged, until it rests or is let go."""

    def __init__(self, parent: QObject, state: State) -> None:
        super().__init__(parent)
        self.dragging = False
        self._work: Callable[[], object] | None = None
        self._timer = QTimer(self, singleShot=True, interval=_REST_MS)
        self._timer.timeout.connect(self._catch_up)
        state.dragging_changed.connect(self._set_dragging)

    def call(self, work: Callable[[], object]) -> None:
        """Do the work at once, unless the cut-off is held. It takes the place of any work that still waits."""
        self._work = work
        if self.dragging:
            self._timer.start()
        else:
            self._catch_up()

    def _catch_up(self) -> None:
        work = self._work
        self._work = None
        if work:
            work()

    def _set_dragging(self, held: bool) -> None:
        self.dragging = held
        self._catch_up()


class LayoutFreezer(QObject):
    """This freezes the layout during a drag.

    A sentence that changes its length would move the chart under the mouse.
    """

    def __init__(self, around: QWidget) -> None:
        super().__init__(around)
        self._around = around
        self._held: list[tuple[QObject, Callable[[], None]]] = []  # each frozen part, and the function that frees it

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Let go if the window is resized or loses the focus, since a dialog may swallow the mouse's release."""
        if event.type() in (QEvent.Type.WindowDeactivate, QEvent.Type.Resize):
            self.hold(False)
        return False

    def hold(self, held: bool) -> None:
        """Freeze the visible cards and paragraphs, or let them go."""
        for part, let_go in self._held:
            if isValid(part):
                let_go()
        if held:
            self._freeze()
            self._around.installEventFilter(self)
        else:
            self._held = []
            self._around.removeEventFilter(self)

    def _freeze(self) -> None:
        """Disable each layout that holds a visible card, once it is up to date, and fix each wrapping label's size."""
        frames = [frame for frame in self._around.findChildren(QFrame) if frame.isVisible()]
        owners = (frame.parentWidget() for frame in frames if frame.property("role") == "card")
        layouts = [box for owner in owners if owner and isinstance(box := owner.layout(), QBoxLayout)]
        for layout in layouts:
            layout.activate()
        for layout in layouts:
            layout.setEnabled(False)
        self._held = [(layout, partial(_resume, layout)) for layout in layouts]
        self._held += [(words, _pinned(words)) for words in frames if isinstance(words, QLabel) and words.wordWrap()]


def _resume(layout: QBoxLayout) -> None:
    layout.setEnabled(True)
    layout.invalidate()


def _pinned(words: QLabel) -> Callable[[], None]:
    """Fix a label's size, so that new text asks for no layout, and return the function that frees it.

    It is also made unselectable, so that Qt paints it once and without a document.
    """
    least = words.minimumSize()
    most = words.maximumSize()
    flags = words.textInteractionFlags()
    focus = words.focusPolicy()
    words.setFixedSize(words.size())
    words.setTextInteractionFlags(Qt.TextInteractionFlag.NoTextInteraction)

    def let_go() -> None:
        words.setTextInteractionFlags(flags)
        words.setFocusPolicy(focus)
        words.setMinimumSize(least)
        words.setMaximumSize(most)

    return let_go


def connect_dragging(state: State, chart: ChartView) -> None:
    """Let a drag on the chart move the shown model's cut-off."""
    chart.canvas.dragged.connect(partial(drag_to, state))
    chart.canvas.dragging_changed.connect(state.set_dragging)
