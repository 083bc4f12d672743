"""`empty_window.py qt` or `empty_window.py gabarito`: the process ends once its window is painted and idle."""

import os
import sys

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMainWindow

real_loop = QApplication.exec


def leave_when_usable():
    shown = [window for window in QApplication.topLevelWidgets() if window.isVisible()]
    if not any(window.windowHandle().isExposed() for window in shown):
        QTimer.singleShot(1, leave_when_usable)
        return
    QApplication.processEvents()
    os._exit(0)


def watched_loop(_):
    QTimer.singleShot(0, leave_when_usable)
    return real_loop()


QApplication.exec = watched_loop
if sys.argv[1] == "gabarito":
    from main import main

    main([])
else:
    application = QApplication([])
    window = QMainWindow()
    window.show()
    application.exec()
sys.exit("The window was never shown.")
