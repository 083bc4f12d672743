"""The Qt application around the window is set up here, with its look, its error handler and its garbage collection."""

import gc
import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

import resources
from engine.base.language import LANGUAGES, closest_language
from gui import preferences
from gui.dialogs.error import catch_errors
from gui.language import set_ui_language, system_language_name
from gui.window import Window

_COLLECT_EVERY_MS = 250
_SWITCH_SECONDS = 0.001  # the longest that a worker's Python keeps the window waiting, each time Qt calls into it
_PREPARE_AFTER_MS = 150  # long enough for the empty window to be painted before it prepares for its first file


def make_application() -> QApplication:
    application = QApplication([sys.argv[0], "-style", "Fusion"])  # `setStyle` would first wrap QStyle's enums
    application.setApplicationName("Gabarito")
    application.setWindowIcon(QIcon(str(resources.FOLDER / "icons" / "gabarito.png")))
    _collect_on_this_thread(application)
    sys.setswitchinterval(_SWITCH_SECONDS)
    return application


def run(file: Path | None, language: str | None, self_check: Path | None = None) -> int:
    """Open the window, or run the self-check, and return the exit status."""
    application = make_application()
    if self_check:
        from gui.self_check import check_everything

        return check_everything(self_check)

    preferred = preferences.text("language")
    set_ui_language(language or (preferred if preferred in LANGUAGES else closest_language(system_language_name())))
    window = Window()
    catch_errors(window)
    window.show()
    if file:
        window.files.open_path(file)
    QTimer.singleShot(_PREPARE_AFTER_MS, window, window.prepare)
    window.recovery.offer()
    return application.exec()


def _collect_on_this_thread(application: QApplication) -> None:
    """Collect garbage from a timer.

    Python would do it on any thread, and finalising a widget on a worker crashes Qt.

    So automatic collection is turned off, and the timer imitates it: once the youngest generation is over its
    threshold, it collects up to the oldest generation that is over its own.
    """

    def collect() -> None:
        young_due, middle_due, old_due = (
            count > limit for count, limit in zip(gc.get_count(), gc.get_threshold(), strict=True)
        )
        if young_due:
            oldest_generation_due = 2 if old_due else 1 if middle_due else 0
            gc.collect(oldest_generation_due)

    gc.disable()
    timer = QTimer(application, interval=_COLLECT_EVERY_MS)
    timer.timeout.connect(collect)
    timer.start()
