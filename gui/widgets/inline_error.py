"""A line beneath an input that refuses what was typed, or asks which of two numbers it meant."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from engine.data.numbers import TwoReadings
from engine.number_format import Number
from engine.problems import Problem
from gui.widgets.basics import button, column, empty, framed, paragraph, row


class InlineError(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.words = paragraph()
        self._answers = row(gap=4)
        self.setLayout(column(framed(column(self.words, self._answers, margin=6, gap=4), "problem")))
        self.hide()

    def attempt(self, enter: Callable[[int | None], object], reading: int | None = None) -> bool:
        """`enter` takes which of two readings is meant, or None the first time. True if it raised no Problem."""
        try:
            enter(reading)
        except Problem as problem:
            self.refuse(problem)
            for place, value in enumerate(problem.readings if isinstance(problem, TwoReadings) else ()):
                self._answers.addWidget(button(Number(value, "exact"), partial(self.attempt, enter, place)))
            return False
        self.hide()
        return True

    def refuse(self, problem: Problem) -> None:
        empty(self._answers)
        self.words.setText(f"⚠ {problem}")
        self.show()
