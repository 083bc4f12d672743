"""A line beneath an input refuses what was typed, or asks which of two numbers it meant."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from engine.base.number_format import Number
from engine.base.problems import Problem
from engine.base.text import Text, shorten
from engine.data.numbers import TwoReadings
from gui.widgets.basics import button, clear_layout, column, framed, row
from gui.widgets.signs import SignedLine

_LONGEST_OPTION = 32


class ProblemWithChoices(Problem):
    """This is a refusal that comes with the clicks that settle it."""

    def __init__(self, text: Text, options: Sequence[tuple[Text, Callable[[], object]]]) -> None:
        super().__init__(text)
        self.options = options


class InlineError(QWidget):
    """This shows a Problem with its buttons, and is hidden while there is none."""

    def __init__(self) -> None:
        super().__init__()
        self.words = SignedLine()
        self._reading_buttons = row(gap=4)
        self._choice_buttons = column(gap=4)
        self.setLayout(
            column(framed(column(self.words, self._reading_buttons, self._choice_buttons, margin=6, gap=4), "problem"))
        )
        self.hide()

    def attempt(self, enter: Callable[[int | None], object], reading: int | None = None) -> bool:
        """Call `enter`, and return True if it raised no Problem.

        `enter` is first given None. If the typed number has two readings, as 1,500 has, each gets a button that calls
        `enter` again with that reading's index.
        """
        try:
            enter(reading)
        except Problem as problem:
            self.refuse(problem)
            for place, value in enumerate(problem.readings if isinstance(problem, TwoReadings) else ()):
                self._reading_buttons.addWidget(button(Number(value, "exact"), partial(self.attempt, enter, place)))
            return False
        self.hide()
        return True

    def refuse(self, problem: Problem) -> None:
        """Show a problem's message, with a button for each way to settle it that it offers."""
        clear_layout(self._reading_buttons)
        clear_layout(self._choice_buttons)
        for title, choose in problem.options if isinstance(problem, ProblemWithChoices) else ():
            self._choice_buttons.addWidget(button(shorten(str(title), _LONGEST_OPTION), choose))
        self.words.say(problem, "warning")
        self.show()
