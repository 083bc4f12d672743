"""The modules that bring numpy, pyarrow or matplotlib with them, each loaded when it is first named.

What stands behind the empty window reaches them through here, so that it opens at once. Name an engine module
inside a job, not beside it, so that the worker does the loading.
"""

import gc
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from engine.base.number_format import decimal_mark

__all__ = [
    "analysis",
    "clipboard",
    "export",
    "guide",
    "names",
    "opening",
    "reading",
    "saved_analysis",
    "second_file",
    "self_check",
    "suggestions",
    "typed",
    "workspace",
]

if TYPE_CHECKING:
    from engine import analysis
    from engine.api import opening
    from engine.report import clipboard
    from engine.storage import saved_analysis
    from engine.workflow import suggestions
    from gui import self_check, workspace
    from gui.dialogs import export, guide, names, reading, second_file, typed
else:
    _PACKAGES = {
        "analysis": "engine",
        "opening": "engine.api",
        "suggestions": "engine.workflow",
        "clipboard": "engine.report",
        "saved_analysis": "engine.storage",
        **dict.fromkeys(("self_check", "workspace"), "gui"),
        **dict.fromkeys(("export", "guide", "names", "reading", "second_file", "typed"), "gui.dialogs"),
    }

    def __getattr__(name: str) -> object:
        if name not in _PACKAGES:
            raise AttributeError(name)
        return import_module(f"{_PACKAGES[name]}.{name}")


_BEHIND_THE_RESULTS = (
    "engine.workflow.suggestions",
    "engine.features.outputs.document",
    "engine.report.csv_file",
    "engine.report.pictures",
)


@cache
def load_libraries() -> None:
    """On a worker and before any table is read, so that the window finds them loaded when it first shows a result."""
    for name in _BEHIND_THE_RESULTS:
        import_module(name)
    decimal_mark()  # reads the language's marks
    gc.freeze()  # they stay for good, and the collector would stop the window to go through them
