"""Gabarito's calculations, with no Qt.

The names in `__all__` keep working in every later release. Every module inside is private, and may change.
"""

from engine.api import evaluate, learn, tables
from engine.base.problems import Problem
from engine.base.version import VERSION as __version__

__all__ = ["Problem", "__version__", "evaluate", "learn", "tables"]
