"""Background work is done one job at a time, and only the newest result is delivered.

Each part of the window that computes owns a Runner, so that the window never freezes. A job gets a thread of its own
and a `checkpoint` function to call now and then, which reports progress and raises Cancelled once the job is no longer
wanted. A Problem is a refusal worded for the user. Any other exception is a bug.
"""

import threading
import time
import traceback
from collections.abc import Callable
from contextvars import copy_context
from dataclasses import dataclass, field
from functools import cache
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QObject, Qt, Signal, Slot
from shiboken6 import isValid

from engine.base.problems import Problem, out_of_memory
from engine.base.progress import Cancelled, Checkpoint
from engine.base.text import Text

T = TypeVar("T")
_THREAD_NAME = "gabarito-job"
_SECONDS_BETWEEN_REPORTS = 0.05
DRAWING = threading.Lock()  # held by whichever thread uses matplotlib, which is not thread-safe


class Runner(QObject):
    """A runner calls `done` and `failed` on the window's thread, and never after a cancel or a newer job."""

    progressed = Signal(object, object)  # what is being done, and the share done or None
    busy_changed = Signal(bool)
    cancelled = Signal()

    def __init__(self, parent: QObject, turn: "threading.Lock | None" = None) -> None:
        """`turn` is a lock that each job holds while it works, so runners that share one never work at once."""
        super().__init__(parent)
        self._job: _Job | None = None
        self._turn = turn or threading.Lock()

    @property
    def busy(self) -> bool:
        return self._job is not None

    def run(
        self, work: Callable[[Checkpoint], T], done: Callable[[T], None], failed: Callable[[Problem], None]
    ) -> None:
        """Start `work` in place of any earlier job.

        It runs on another thread, so it must not touch Qt, nor draw without `DRAWING`.
        """
        job = _Job(self, work, done, failed)
        self._start(job)
        try:
            _start_thread(job.run, self._turn, _mailbox())
        except RuntimeError:  # no room for the thread's stack, and the runner would stay busy for good
            job.arrive("failed", out_of_memory())

    def cancel(self) -> None:
        """Stop the job at the user's request, and emit `cancelled`.

        Nobody waits for it to reach its next checkpoint.
        """
        if self.busy:
            self.drop()
            self.cancelled.emit()

    def drop(self) -> None:
        """Stop the job without emitting `cancelled`."""
        self._start(None)

    def _start(self, job: "_Job | None") -> None:
        was_busy = self.busy
        if self._job:
            self._job.stopped.set()
        self._job = job
        if was_busy != self.busy:
            self.busy_changed.emit(self.busy)


def _start_thread(work: Callable[..., None], *arguments: object) -> None:
    """Start a thread that keeps the window's language and field of this moment, whatever is chosen meanwhile."""
    threading.Thread(target=copy_context().run, args=(work, *arguments), name=_THREAD_NAME).start()


def finish_jobs(owner: QObject) -> None:
    """Stop all work under `owner` and wait for the threads to end, as a window must before it closes."""
    for runner in owner.findChildren(Runner):
        runner.drop()
    for thread in threading.enumerate():
        if thread.name == _THREAD_NAME:
            thread.join()


@dataclass(eq=False)
class _Job:
    """A job is one piece of work. It does `run` on its own thread, and `arrive` on the window's."""

    runner: Runner
    work: Callable[[Checkpoint], Any]
    done: Callable[[Any], None]
    failed: Callable[[Problem], None]
    stopped: threading.Event = field(default_factory=threading.Event)
    reported: float = 0.0  # when progress was last posted, by time.monotonic()

    @property
    def wanted(self) -> bool:
        return not self.stopped.is_set() and isValid(self.runner)

    def run(self, turn: threading.Lock, mailbox: "_Mailbox") -> None:
        """Wait for the lock, do the work, and post "done", "failed" or "crashed". A cancelled job posts no outcome."""

        def checkpoint(doing: Text, done: float | None = None) -> None:
            if not self.wanted:
                raise Cancelled
            if time.monotonic() - self.reported > _SECONDS_BETWEEN_REPORTS:
                self.reported = time.monotonic()
                mailbox.posted.emit((self, "progress", (doing, done)))

        with turn:
            try:
                message = ("done", self.work(checkpoint)) if self.wanted else None
            except Cancelled:
                message = None
            except Problem as problem:
                message = ("failed", Problem(problem.text, problem.place))  # without the frames and their arrays
            except MemoryError:
                message = ("failed", out_of_memory())
            except Exception as error:
                traceback.clear_frames(error.__traceback__)
                message = ("crashed", error)
        if message:
            mailbox.posted.emit((self, *message))

    def arrive(self, kind: str, content: Any) -> None:
        """Deliver a posted message, unless the job was stopped. A crash is raised again, for the error dialog."""
        if not self.wanted:
            return
        if kind == "progress":
            self.runner.progressed.emit(*content)
        elif kind == "crashed":
            self.runner.cancel()
            raise content
        else:
            self.runner.drop()
            (self.done if kind == "done" else self.failed)(content)


class _Mailbox(QObject):
    """The mailbox carries messages to the window's thread.

    It lasts as long as the application, so a job can always post.
    """

    posted = Signal(object)

    def __init__(self) -> None:
        super().__init__(QCoreApplication.instance())
        self.posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @Slot(object)
    def _deliver(self, message: tuple[_Job, str, Any]) -> None:
        job, kind, content = message
        job.arrive(kind, content)


@cache
def _mailbox() -> _Mailbox:
    return _Mailbox()
