"""The numerical libraries are loaded here, on a worker thread, after the empty window has opened.

Importing numpy, pyarrow and matplotlib at the start would triple the time to launch. So the modules that the empty
window uses import such code only inside functions, preferably in a background job.
"""

import gc
import threading
from functools import cache
from importlib import import_module

from engine.base.number_format import decimal_mark

_NEEDED_FOR_RESULTS = (
    "chardet",
    "engine.api.opening",
    "engine.workflow.suggestions",
    "engine.features.outputs.document",
    "engine.report.csv_file",
    "engine.report.pictures",
)
_LOADING = threading.Lock()  # two threads that import the same circle of modules can see one half loaded


def load_libraries() -> None:
    """Load what the first result needs, or wait for the worker that is. Call it before any table is read."""
    with _LOADING:
        _load_once()


@cache
def _load_once() -> None:
    for name in _NEEDED_FOR_RESULTS:
        import_module(name)
    decimal_mark()  # called only to load the language's number format ahead of time
    gc.freeze()  # the modules are never freed, and the collector would pause the window to scan them
