"""Unsaved work is written to disk a second after each change, and offered back after a crash.

The recovery note holds the settings and the paths of the tables, with a copy of any table that has no file. A LeftWork
is such a note, read from the folder of a window that crashed.
"""

from __future__ import annotations

import glob
import os
import shutil
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from engine.base.files import make_private_folder
from engine.base.problems import Problem
from engine.base.progress import Checkpoint
from engine.base.text import Text
from gui import preferences
from gui.files import Files
from gui.runner import Runner
from gui.state import Message, State
from gui.widgets.file_dialogs import ask_where

if TYPE_CHECKING:
    from engine.analysis import Analysis
    from engine.storage.recovery_note import LeftWork

_QUIET_MS = 1000  # after the last change, before the note is written


class Recovery(QObject):
    """Each window has a locked folder of its own. One whose lock is free was left by a crash."""

    offered = Signal(object)  # a Message, or None to withdraw it

    def __init__(self, state: State, files: Files, window: QWidget) -> None:
        super().__init__(window)
        self._state = state
        self._files = files
        self._window = window
        self._folder = preferences.own_folder() / "unsaved" / os.urandom(8).hex()
        self._lock = _lock_of(self._folder)
        self.runner = Runner(self)
        self._timer = QTimer(self, singleShot=True, interval=_QUIET_MS)
        self._timer.timeout.connect(self.keep)
        state.changed.connect(self._timer.start)
        state.stored.connect(self._timer.start)

    def keep(self) -> None:
        """Write the note in the background, or delete it if nothing is unsaved."""
        from engine.storage.recovery_note import write_recovery_note

        folder = self._folder
        if not self._state.unsaved:
            self.runner.run(lambda _: shutil.rmtree(folder, ignore_errors=True), _ignore, _ignore)
            return
        # A note that cannot be written, on a locked-down machine, must not get in the way of the work.
        with suppress(OSError):
            make_private_folder(folder.parent)
            make_private_folder(folder)
            if self._lock.isLocked() or self._lock.tryLock(0):
                inputs = self._state.inputs
                sources = (inputs.source, inputs.test_source, *inputs.added, inputs.new_cases)
                work = partial(write_recovery_note, folder, sources, self._state.settings, self._state.saved_file)
                self.runner.run(lambda _: work(), _ignore, _ignore)

    def left_work(self) -> list[LeftWork]:
        """Return the work that crashed windows left behind, the newest first."""
        if not glob.glob("*", root_dir=self._folder.parent):  # noqa: PTH207 (never raises)
            return []  # as at most launches, which then need not wait for the notes' reader to load
        from engine.storage.recovery_note import find_left_work

        return [left for left in find_left_work(self._folder.parent) if _lock_of(left.folder).tryLock(0)]

    def offer(self, left: LeftWork | None = None) -> None:
        """Offer this work back, or else the newest that was left. With none, withdraw the offer."""
        left = left or next(iter(self.left_work()), None)
        if left is None:
            self.offered.emit(None)
            return
        text = Text("Gabarito did not close properly, and {name:q} had unsaved changes.", name=left.name)
        restore = partial(self.restore, left)
        discard = partial(self._discard, left)
        self.offered.emit(
            Message(text, action=(Text("Bring them back"), restore), other_action=(Text("Discard"), discard))
        )

    def restore(self, left: LeftWork) -> None:
        self._restore(left, left)

    def _restore(self, offered: LeftWork, left: LeftWork) -> None:
        """Reopen the work as an unsaved analysis, first asking where any missing table is.

        `left` is the work with the new paths that the user has given so far. `offered` is the work as it was found,
        which is offered again if this fails. The user is warned of tables that changed since the note was written.
        """
        if missing := left.missing_table():
            self._ask_for_table(offered, left, missing)
            return

        def restored(analysis: Analysis) -> None:
            self._state.mark_stored(None, left.saved_file)
            self._adopt(left.folder)
            self.offer()
            if changed := left.changed_among(analysis.inputs.sources):
                text = Text(
                    "Your settings are back, but {names} changed after they were made. "
                    "The numbers are those of today's rows, so check the columns and cut-offs.",
                    names=changed,
                )
                self._state.refuse(Problem(text))

        def failed(problem: Problem) -> None:
            self.offer(offered)
            self._state.refuse(problem)

        def work(checkpoint: Checkpoint, _: object) -> Analysis:
            from engine.api.opening import recover

            return recover(left, checkpoint)

        self._files.open_unsaved(work, restored, failed)

    def _ask_for_table(self, offered: LeftWork, left: LeftWork, missing: Path) -> None:
        def found(path: Path) -> None:
            self._restore(offered, left.with_table_moved(missing, path))

        self.offer(offered)
        text = Text("{file} was not found. It may have been moved, renamed or deleted.", file=str(missing))
        self._state.refuse(Problem(text), (Text("Find it…"), partial(ask_where, self._window, missing.name, found)))

    def forget(self) -> None:
        """Delete this window's note, once its work is saved or discarded."""
        self._timer.stop()
        self.runner.drop()
        shutil.rmtree(self._folder, ignore_errors=True)
        self._lock.unlock()

    def _adopt(self, folder: Path) -> None:
        """Make the note that was used this window's own, so that a second crash loses nothing."""
        lock = _lock_of(folder)
        if lock.tryLock(0):
            self.forget()
            self._folder = folder
            self._lock = lock

    def _discard(self, left: LeftWork) -> None:
        lock = _lock_of(left.folder)
        if lock.tryLock(0):  # another window may have taken up the offer
            shutil.rmtree(left.folder, ignore_errors=True)
            lock.unlock()
        self.offer()


def _lock_of(folder: Path) -> QLockFile:
    """Return a folder's lock, which is released when the last reference to it goes."""
    lock = QLockFile(str(folder.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only when its process is gone, however old it is
    return lock


def _ignore(_: object) -> None:
    pass
