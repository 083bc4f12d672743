"""Drawing a background export's figures on the window's thread, since matplotlib is not thread-safe."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from queue import SimpleQueue

from PySide6.QtCore import QObject, QTimer

from engine.report.export import Drawing
from engine.report.rendering import Picture
from gui.runner import Runner

_LOOK_EVERY_MS = 10


class FigureQueue(QObject):
    """Draws one figure a turn of the event loop, while the runner is busy."""

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self._waiting: SimpleQueue[tuple[Drawing, Future[Picture]]] = SimpleQueue()
        # A timer, not a signal: the worker must not touch a QObject that a closing dialog may delete.
        self._timer = QTimer(self, interval=_LOOK_EVERY_MS)
        self._timer.timeout.connect(self._draw_next)
        runner.busy_changed.connect(self._busy_changed)

    def draw(self, drawing: Drawing, still_wanted: Callable[[], None]) -> Picture:
        """Called by the worker, which a cancel must free even if the window's thread never draws again."""
        drawn: Future[Picture] = Future()
        self._waiting.put((drawing, drawn))
        try:
            while not wait([drawn], timeout=0.05).done:
                still_wanted()
        finally:
            drawn.cancel()
        return drawn.result()

    def _busy_changed(self, busy: bool) -> None:
        if busy:
            self._timer.start()
        else:
            self._timer.stop()

    def _draw_next(self) -> None:
        if self._waiting.empty():
            return
        drawing, drawn = self._waiting.get()
        if drawn.set_running_or_notify_cancel():
            try:
                drawn.set_result(drawing())
            except Exception as error:
                drawn.set_exception(error)
