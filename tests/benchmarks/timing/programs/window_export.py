"""`window_export.py FILE FOLDER`: the seconds from the press of Export until the default report is ready."""

import json
import runpy
import sys
import time
from pathlib import Path

from gui.application import make_application

# By its path, since putting the source tree on the import path would hide the installed copy.
User = runpy.run_path(str(Path(__file__).parents[3] / "gui" / "user.py"))["User"]

application = make_application()
user = User()
user.drop(sys.argv[1])
user.press("Ctrl+E")
dialog = user.dialog()
dialog.form.folder.setText(sys.argv[2])
user.settle()
started = time.perf_counter()
dialog.overwrite.click()  # as Export, in a folder that the last round has filled
user.settle()
print(json.dumps({"seconds": time.perf_counter() - started, "files": len(dialog.exported.files)}))
user.leave()
