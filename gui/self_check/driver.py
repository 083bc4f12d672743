"""The self-check's steps use the real window through this module.

The self-check (`gabarito --self-check DIR`) tests an installed copy on the user's machine. Its steps open files and
press buttons through a Driver, which writes their tables and screenshots into that folder.
"""

import math
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtWidgets import QDialog, QWidget

from engine.analysis import Analysis
from engine.api.options import Options
from engine.api.run import run
from engine.report.json_result import json_result
from engine.workflow.examples import EXAMPLES
from gui.runner import Runner
from gui.state import Message
from gui.widgets.canvas import Canvas
from gui.window import Window
from gui.workspace import Workspace

Step = tuple[str, Callable[[], None]]
"""A step has a name for the log, and a function that raises if the step fails."""

_Dialog = TypeVar("_Dialog", bound=QDialog)
_PATIENCE_SECONDS = 600
_QUIET_TURNS = 5  # one job's result may start the next a few turns of the event loop later
_LAYOUTS_A_TURN = 4  # a new size goes up through the nested layouts one at a time
_TOLERANCE = 1e-6


def expect(found: object, expected: object, what: str = "") -> None:
    """Raise an AssertionError unless two values are equal, or are floats that are close."""
    close = isinstance(found, float) and isinstance(expected, float)
    if found != expected and not (close and math.isclose(found, expected, abs_tol=_TOLERANCE)):  # type: ignore[arg-type]
        raise AssertionError(f"{what} expected {expected!r}, found {found!r}".lstrip())


class Driver:
    """The driver owns a window, waits for its background work, and collects whatever goes wrong in it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.faults: list[str] = []  # what went wrong in a slot or on a thread, where no step can catch it
        sys.excepthook = lambda _, error, __: self._crashed(error)
        threading.excepthook = lambda thread: self._crashed(thread.exc_value)
        self.window = Window()
        self.state = self.window.state
        self.state.message_changed.connect(self._told)

    @property
    def analysis(self) -> Analysis:
        assert self.state.analysis
        return self.state.analysis

    @property
    def workspace(self) -> Workspace:
        assert self.window.workspace
        return self.window.workspace

    def table_path(self, name: str) -> Path:
        (self.folder / "tables").mkdir(exist_ok=True)
        return self.folder / "tables" / name

    def write_table(self, name: str, lines: str) -> Path:
        """Write a CSV file whose lines are given with spaces between them, and return its path."""
        path = self.table_path(name)
        path.write_text(lines.replace(" ", "\n"), "utf-8")
        return path

    def open(self, path: Path) -> None:
        self._discard()
        self.window.files.open_path(path)
        self.wait()

    def open_example(self, key: str) -> None:
        self._discard()
        self.window.files.open_example(next(example for example in EXAMPLES if example.key == key))
        self.wait()

    def open_with(self, path: Path, options: Options) -> None:
        """Open a file, set up as the command line would set it up."""
        self.state.open(lambda _: run(path, options, learning=options.target is not None, keep_bytes=True))
        self.wait()

    def show_tab(self, name: str) -> None:
        self.workspace.tabs.setCurrentWidget(getattr(self.workspace, name))
        self.wait()

    @contextmanager
    def dialog(self, kind: type[_Dialog]) -> Iterator[_Dialog]:
        """Give the dialog that was just asked for, and close it afterwards, or it would block the later steps."""
        self.wait()
        (dialog,) = (child for child in self.window.findChildren(kind) if child.isVisible())
        try:
            yield dialog
        finally:
            dialog.close()

    def expect_counts(self, file: str, counts: list[int]) -> None:
        """Check which file is open, and the cells of its one model's confusion matrix, from the smallest."""
        source = self.analysis.inputs.source
        expect(source and source.name, file)
        (model,) = json_result(self.analysis)["models"].values()
        expect(sorted(count for row in model["confusion"].values() for count in row.values()), counts)

    def expect_result(self, values: Mapping[str, object]) -> None:
        """Check values, each given under its path in the JSON result, as in {"groups/each/0/rows": 40}."""
        result = json_result(self.analysis)
        for path, value in values.items():
            keys = (int(key) if key.isdigit() else key for key in path.split("/"))
            expect(reduce(getitem, keys, result), value, path)  # type: ignore[arg-type]

    def photograph(self, widget: QWidget, name: str) -> None:
        """Save a screenshot of a widget, once the window is idle."""
        self.wait()
        expect(widget.grab().save(str(self.folder / f"{name}.png")), True)

    def wait(self, until: Callable[[], bool] = lambda: True) -> None:
        """Process events until `until()` holds and no job or chart is busy, for several turns of the loop in a row."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        quiet = 0
        while quiet < _QUIET_TURNS:
            if time.monotonic() > deadline:
                raise TimeoutError(f"nothing came in {_PATIENCE_SECONDS} seconds")
            QCoreApplication.processEvents()
            for _ in range(_LAYOUTS_A_TURN):
                QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
            QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            parts: list[Runner | Canvas] = [*self.window.findChildren(Runner), *self.window.findChildren(Canvas)]
            busy = any(part.busy for part in parts)
            quiet = quiet + 1 if until() and not busy else 0
            time.sleep(0.02 if busy else 0.002)

    def _discard(self) -> None:
        """Mark the analysis as saved, so that nothing is asked before the next file."""
        self.state.mark_stored(self.state.analysis)

    def _crashed(self, error: BaseException | None) -> None:
        self.faults.append("".join(traceback.format_exception(error)))

    def _told(self, message: Message | None) -> None:
        if message and message.is_problem:
            self.faults.append(str(message.text))
