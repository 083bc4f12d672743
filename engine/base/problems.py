"""Refusals: what went wrong and what to do about it, in the user's words."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from engine.base.text import Text
from engine.base.vocabulary import Vocabulary, Wording, current_wording, in_currency, worded

Place = Literal[
    "labels",
    "reading",
    "rows",
    "left_out",
    "columns",
    "grades",
    "tree",
    "compare",
    "cutoff",
    "groups",
    "calibration",
    "recalibration",
]
"""A part of the window where something can be looked at or put right."""


class Problem(Exception):
    """The input cannot give an answer. `str()` names the cause and what to do."""

    wording: Wording | None = None  # that of the call that it ended; with None it follows the current one

    def __init__(self, text: Text, place: Place | None = None) -> None:
        super().__init__(text.message)
        self.text = text
        self.place = place

    def __str__(self) -> str:
        with worded(*(self.wording or current_wording())):
            return str(self.text)


class Question(Problem):
    """The table is fine but the set-up is unfinished: the window keeps the file open and asks."""


@contextmanager
def in_field(vocabulary: Vocabulary, currency: str = "") -> Iterator[None]:
    """Use a field's words until the block ends. A Problem that leaves the block keeps them, wherever it is shown."""
    with worded(vocabulary=vocabulary), in_currency(currency):
        try:
            yield
        except Problem as problem:
            problem.wording = problem.wording or current_wording()
            raise


def out_of_memory() -> Problem:
    """Return the Problem that stands for a MemoryError."""
    return Problem(
        Text("There is not enough memory for this. Close other programs, or use a file with fewer rows or columns.")
    )
