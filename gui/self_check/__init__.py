"""`gabarito --self-check DIR` tells whether each part of this copy works on this machine.

It drives the real window, so a library or file missing from a bundle shows here and not in front of a user. The log is
for whoever mends the fault, and stays in English, as its tracebacks do.
"""

import platform
import tempfile
import traceback
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtGui import QGuiApplication

from engine.base.problems import Problem
from engine.base.text import Text
from engine.base.version import VERSION
from gui.language import set_ui_language
from gui.self_check.driver import Driver
from gui.self_check.tour import steps

LOG = "self-check.log"


def check_everything(folder: Path) -> int:
    """Run every step, and return the exit status, which is 0 if all passed."""
    folder = folder.absolute()
    _claim(folder)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as preferences:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, preferences)
        set_ui_language("en")
        _log(folder, f"Gabarito {VERSION}, Python {platform.python_version()}, {QGuiApplication.platformName()}")
        driver = Driver(folder)
        passed = [_attempt(folder, name, step, driver.faults) for name, step in steps(driver)]
        driver.window.close_without_asking()
    _log(folder, f"{sum(passed)} of {len(passed)} checks passed")
    return 0 if all(passed) else 1


def _claim(folder: Path) -> None:
    """Start the log in a folder that is empty, or that an earlier check wrote in. Refuse any other."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if (folder / LOG).exists() or not any(folder.iterdir()):
            (folder / LOG).write_bytes(b"")
            return
    except OSError:
        pass
    raise Problem(
        Text("The self-check needs a new or empty folder that it can write in, unlike {path}.", path=str(folder))
    )


def _attempt(folder: Path, name: str, step: Callable[[], None], faults: list[str]) -> bool:
    """Run and log one step. It passes if it raises nothing and the window added nothing to `faults` meanwhile."""
    try:
        step()
    except Exception:
        faults.append(traceback.format_exc())
    passed = not faults
    _log(folder, "\n".join([f"{'ok' if passed else 'FAILED':6} {name}", *faults]))
    faults.clear()
    return passed


def _log(folder: Path, line: str) -> None:
    print(line, flush=True)
    with (folder / LOG).open("a", encoding="utf-8") as log:
        print(line, file=log)
