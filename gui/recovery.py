"""Keeping a note of unsaved work, and offering it back after a crash."""

import secrets
import shutil
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from engine import opening
from engine.storage.recovery_note import RecoveryNote, find_recovery_note, inputs_of, write_recovery_note
from engine.text import Text
from gui import preferences
from gui.files import Files
from gui.runner import Runner
from gui.state import State

_QUIET_MS = 1000


class Recovery(QObject):
    """Each window has a locked folder of its own. One whose lock is free was left by a crash."""

    def __init__(self, state: State, files: Files, parent: QObject) -> None:
        super().__init__(parent)
        self._state, self._files = state, files
        self._folder = preferences.own_folder() / "unsaved" / secrets.token_hex(8)
        self._lock = _lock_of(self._folder)
        self._offered: Path | None = None
        self.runner = Runner(self)
        self._timer = QTimer(self, singleShot=True, interval=_QUIET_MS)
        self._timer.timeout.connect(self.keep)
        state.changed.connect(self._timer.start)
        state.stored.connect(self._timer.start)

    def keep(self) -> None:
        if not self._state.unsaved:
            self.runner.run(lambda _: shutil.rmtree(self._folder, ignore_errors=True), _ignore, _ignore)
            return
        # A note that cannot be written, on a locked-down machine, must not get in the way of the work.
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            if self._lock.isLocked() or self._lock.tryLock(0):
                work = partial(write_recovery_note, self._folder, self._state.inputs, self._state.settings)
                self.runner.run(lambda _: work(), _ignore, _ignore)

    def offer(self) -> None:
        folders = (path for path in self._folder.parent.glob("*") if path.is_dir())
        for folder in sorted(folders, key=lambda path: path.stat().st_mtime, reverse=True):
            lock = _lock_of(folder)
            if lock.tryLock(0) and (unsaved := find_recovery_note(folder)):
                self._offered = folder
                text = Text(
                    "Gabarito did not close properly, and {name:q} had unsaved changes.",
                    name=unsaved.name or Text("Typed matrices"),
                )
                self._state.tell(text, (Text("Bring them back"), partial(self._restore, unsaved, folder)))
                return

    def forget(self) -> None:
        """On an orderly close. An offer that was not taken is not made again."""
        self._timer.stop()
        self._lock.unlock()
        for folder in filter(None, (self._folder, self._offered)):
            shutil.rmtree(folder, ignore_errors=True)

    def _restore(self, unsaved: RecoveryNote, folder: Path) -> None:
        self._files.restore(lambda checkpoint: opening.resume(inputs_of(unsaved, folder), unsaved.settings, checkpoint))


def _lock_of(folder: Path) -> QLockFile:
    lock = QLockFile(str(folder.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only when its process is gone, however old it is
    return lock


def _ignore(_: object) -> None:
    pass
