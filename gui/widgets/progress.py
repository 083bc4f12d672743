"""These widgets show that work is under way, with a way to stop it.

A `Runner` runs one job at a time on a worker thread. The job is given a `Checkpoint` to call, through which it reports
progress and is stopped. If it raises a `Problem`, an error with a message for the user, that is shown.
"""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from engine.base.problems import Problem
from engine.base.progress import Checkpoint
from engine.base.text import Text
from gui.runner import Runner
from gui.widgets.basics import ElidedLabel, button, clear_layout, column, framed, label, row
from gui.widgets.reflow import PageStack, Reflow

T = TypeVar("T")
_PROGRESS_DELAY_MS = 200  # work that ends sooner shows no progress, which would only flicker
_STEPS = 1000


class ProgressStrip(QWidget):
    """The strip shows a bar and a Cancel link while a runner is busy."""

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self._activity = ElidedLabel(Text("Working"), "faint")
        self._bar = QProgressBar()
        self._bar.setTextVisible(False)
        self._bar.setFixedSize(160, 10)
        self._bar.setAccessibleName(str(Text("Progress")))
        self.cancel = button(Text("Cancel"), runner.cancel, "link")
        self._contents = framed(row(self._activity, self._bar, self.cancel))
        self.setLayout(row(self._contents))
        self._delay = QTimer(self, singleShot=True, interval=_PROGRESS_DELAY_MS)
        self._delay.timeout.connect(self._contents.show)
        runner.busy_changed.connect(self._busy_changed)
        runner.progressed.connect(self._progressed)
        self._busy_changed(runner.busy)

    def _busy_changed(self, busy: bool) -> None:
        self._contents.hide()
        self._progressed(Text("Working"), None)
        if busy:
            self._delay.start()
        else:
            self._delay.stop()

    def _progressed(self, doing: Text, done: float | None) -> None:
        """Show what is being done and the share that is done. With None, the bar only shows that it is busy."""
        self._activity.show_text(f"{doing}…")
        self._bar.setRange(0, 0 if done is None else _STEPS)
        self._bar.setValue(round(_STEPS * (done or 0)))


class AsyncPage(PageStack):
    """This holds content that is computed in the background, and shows progress or a reason while there is none."""

    def __init__(self, content: QWidget) -> None:
        super().__init__()
        self.content = content
        self.runner = Runner(self)
        self.reason = label(role="lead", wrap=True)
        self.reason.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._actions = Reflow()
        self._progress = framed(column(None, row(None, ProgressStrip(self.runner), None), None))
        self._placeholder = framed(
            column(None, row(None, (self.reason, 4), None), self._actions, None, margin=12, gap=14)
        )
        for page in (content, self._progress, self._placeholder):
            self.add(page)
        self._retry: Callable[[], None] | None = None
        self._delay = QTimer(self, singleShot=True, interval=_PROGRESS_DELAY_MS)
        self._delay.timeout.connect(self._show_progress)
        self.runner.cancelled.connect(self._cancelled)

    def compute(self, work: Callable[[Checkpoint], T], show: Callable[[T], None]) -> None:
        """Run `work` in the background, and then reveal the content and call `show` with the result."""

        def done(result: T) -> None:
            self.reveal()
            show(result)

        self._retry = lambda: self.compute(work, show)
        if not self._delay.isActive():
            self._delay.start()
        self.runner.run(work, done, self._refused)

    def reveal(self) -> None:
        """Show the content, and stop any work."""
        self._switch_to(self.content)

    def say(self, reason: Text, *actions: tuple[object, Callable[[], object]]) -> None:
        """Say why there is no content, with buttons for what would bring it."""
        self.reason.setText(str(reason))
        clear_layout(self._actions.box)
        self._actions.box.addStretch()
        for title, action in actions:
            self._actions.box.addWidget(button(title, action), alignment=Qt.AlignmentFlag.AlignCenter)
        self._actions.box.addStretch()
        self._switch_to(self._placeholder)

    def _switch_to(self, page: QWidget) -> None:
        self.runner.drop()
        self._delay.stop()
        self._retry = None
        self.turn_to(page)

    def _show_progress(self) -> None:
        self.turn_to(self._progress)

    def _refused(self, problem: Problem) -> None:
        self.say(problem.text)

    def _cancelled(self) -> None:
        assert self._retry
        self.say(Text("Stopped before the end."), (Text("Try again"), self._retry))
