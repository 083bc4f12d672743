"""Time the window's default export, from the press of Export until the report is ready."""

import json
import sys
import time
from pathlib import Path

from PySide6.QtWidgets import QApplication

from gui.dialogs.export import ExportDialog
from gui.runner import Runner, finish_jobs
from gui.window import MainWindow


def wait(window):
    quiet = 0
    while quiet < 3:
        QApplication.processEvents()
        quiet = 0 if any(runner.busy for runner in window.findChildren(Runner)) else quiet + 1
        time.sleep(0.002)


application = QApplication([])
window = MainWindow()
window.show()
window.files.open_path(Path(sys.argv[1]))
wait(window)
dialog = ExportDialog(window.state, window)
dialog.open()
dialog.form.folder.setText(sys.argv[2])
wait(window)
started = time.perf_counter()
dialog.overwrite.click()
wait(window)
print(json.dumps({"seconds": time.perf_counter() - started, "files": len(dialog.exported.files)}))
finish_jobs(window)
