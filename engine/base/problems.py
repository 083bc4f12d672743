"""Refusals: what went wrong and what to do about it, in the user's words."""

from typing import Literal

from engine.base.text import Text

Place = Literal[
    "labels", "reading", "rows", "left_out", "columns", "grades", "tree", "compare", "cutoff", "groups", "calibration"
]
"""A part of the window where something can be looked at or put right."""


class Problem(Exception):
    """The input cannot give an answer. `str()` names the cause and what to do."""

    def __init__(self, text: Text, place: Place | None = None) -> None:
        super().__init__(text.message)
        self.text = text
        self.place = place

    def __str__(self) -> str:
        return str(self.text)


class Question(Problem):
    """The table is fine but the set-up is unfinished: the window keeps the file open and asks."""


def out_of_memory() -> Problem:
    return Problem(
        Text("There is not enough memory for this. Close other programs, or use a file with fewer rows or columns.")
    )
