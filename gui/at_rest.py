"""Work that waits while the cut-off is dragged, until it rests or is let go."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

from gui.state import State

_REST_MS = 150


class AtRest(QObject):
    def __init__(self, parent: QObject, state: State) -> None:
        super().__init__(parent)
        self.dragging = False
        self._work: Callable[[], object] | None = None
        self._timer = QTimer(self, singleShot=True, interval=_REST_MS)
        self._timer.timeout.connect(self._catch_up)
        state.dragging_changed.connect(self._set_dragging)

    def call(self, work: Callable[[], object]) -> None:
        """At once, unless the cut-off is held. It takes the place of any that still waits."""
        self._work = work
        if self.dragging:
            self._timer.start()
        else:
            self._catch_up()

    def _catch_up(self) -> None:
        work, self._work = self._work, None
        if work:
            work()

    def _set_dragging(self, held: bool) -> None:
        self.dragging = held
        self._catch_up()
