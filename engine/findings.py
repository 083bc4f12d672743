"""A finding: a sentence about this analysis, with the click that acts on it where there is one."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum

from engine.problems import Place
from engine.settings import Settings
from engine.text import Text


class Severity(IntEnum):
    """Sorts the worst first."""

    ALARM = 0  # the headline numbers mislead
    WARNING = 1  # the numbers may not be the ones that the user meant
    NOTE = 2  # worth knowing; nothing is wrong


@dataclass(frozen=True)
class Remedy:
    """A button: it either changes the settings or leads to a place in the window."""

    label: Text
    does: Callable[[Settings], Settings] | Place


@dataclass(frozen=True)
class Finding:
    code: str
    severity: Severity
    text: Text
    remedy: Remedy | None = None
