"""Gabarito's calculations, with no Qt.

The names in `__all__` keep working in every later release. Every module inside is private, and may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from engine.base.problems import Problem
from engine.base.version import VERSION as __version__

if TYPE_CHECKING:
    from engine.api import evaluate, learn, plan, tables

__all__ = ["Problem", "__version__", "evaluate", "learn", "plan", "tables"]


def __getattr__(name: str) -> Any:
    """Load the calls at their first use. The window imports this package too, and should not wait for them."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("engine.api"), name)


def __dir__() -> list[str]:
    return __all__
