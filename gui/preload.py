"""The numerical libraries are loaded here, on a worker, after the empty window has opened.

numpy, pyarrow and matplotlib would triple the time to launch. So a module behind the empty window imports whatever
needs them inside the function that uses it, and imports an engine module inside a job, where the worker loads it.
"""

import gc
import threading
from functools import cache
from importlib import import_module

from engine.base.number_format import decimal_mark

_BEHIND_THE_RESULTS = (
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
    for name in _BEHIND_THE_RESULTS:
        import_module(name)
    decimal_mark()  # reads the language's marks
    gc.freeze()  # they stay for good, and the collector would stop the window to go through them
