"""What Gabarito says about an analysis: findings beside its figures, and doubts that it asks in place of them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING

from engine.base.finding_codes import FindingCode
from engine.base.problems import Place, Question
from engine.base.text import Text

if TYPE_CHECKING:
    from engine.settings import Settings


class Severity(IntEnum):
    """How much a finding matters. The worst sorts first."""

    ALARM = 0  # the headline numbers mislead
    WARNING = 1  # the numbers may not be the ones that the user meant
    NOTE = 2  # worth knowing; nothing is wrong


@dataclass(frozen=True)
class Remedy:
    """A button: it either changes the settings or leads to a place in the window."""

    label: Text
    does: Callable[[Settings], Settings] | Place
    then: Place | None = None  # where the outcome of a change is to be seen


@dataclass(frozen=True)
class Finding:
    """Something that the user should know about the figures, with the button that deals with it, if any."""

    code: FindingCode
    severity: Severity
    text: Text
    remedy: Remedy | None = None
    dismissal: Remedy | None = None  # for an alarm that only the user can know to be false


@dataclass(frozen=True)
class Answer:
    """One reading of a doubtful table, as a button in the window and as an option on the command line."""

    label: Text
    does: Callable[[Settings], Settings]
    option: str  # as it would be typed, such as "--true-in rows"


class Doubt(Question):
    """The table has two readings that give different figures, so none is shown until the user chooses."""

    def __init__(self, text: Text, answers: Sequence[Answer], place: Place | None = None) -> None:
        super().__init__(text, place)
        self.answers = tuple(answers)  # the likeliest first
