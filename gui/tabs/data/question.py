"""The analysis's question is asked above the table that it is about, with one button for each answer.

An analysis has a question when it cannot go on without the user, as when no column is the true class. A `Doubt` is
a question that comes with its own answers. A question's `place` names the part of the window that can settle it.

A model here is a column of predictions or scores. The ranking offer is a button that judges all the numeric
measurements as scores. An `Action` is a button's title and its callback.
"""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from engine.base.findings import Doubt
from engine.base.problems import Question
from engine.base.text import Text, shorten
from engine.settings import ModelColumns, Settings
from engine.workflow import editing
from gui.actions import ranking_offer
from gui.state import Action, State
from gui.widgets.basics import button, clear_layout, column, framed, paragraph, row, tooltip
from gui.widgets.reflow import Reflow

_MOST_OFFERS = 3
_MOST_BESIDE_RANKING = 2
_LONGEST_ANSWER = 76
_NEXT_STEPS = {
    "labels": Text("Match the labels…"),
    "grades": Text("Put the grades in order…"),
    "tree": Text("Grow a tree"),
    "added_file": Text("Add a file…"),
    "new_cases": Text("Decide these cases…"),
    "reading": Text("How the file is read…"),
}


class QuestionStrip(QWidget):
    """The strip asks a question, or says that there are results now. With neither, it takes no room."""

    answered = Signal()

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.words = paragraph(role="lead")
        self.words.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self._how = paragraph(Text("Click a role above its column."), "faint")
        self._answers = Reflow(gap=6)
        self.results = button(Text("See the results"), partial(state.asked_for.emit, "overview"), "primary")
        contents = column(row((self.words, 1), self.results), self._how, self._answers, gap=5)
        contents.setContentsMargins(12, 8, 10, 8)
        self.setLayout(column(framed(contents, "notice")))
        self.hide()

    def ask(self, question: Question) -> None:
        is_doubt = isinstance(question, Doubt)
        answers = self._answers_to(question)
        self._show(question.text, answers, [] if is_doubt else self._next_steps(question))
        self._how.setVisible(not is_doubt and question.place in ("columns", "tree"))
        self.results.hide()

    def offer_results(self) -> None:
        """Say that nothing more is needed, and leave it to the user when to go."""
        self._show(Text("The results are ready."), [], [])
        self._how.hide()
        self.results.show()

    def _show(self, words: Text, answers: Sequence[Action], steps: Sequence[Action]) -> None:
        self.words.setText(str(words))
        box = self._answers.box
        clear_layout(box)
        for title, choose in answers:
            choice = button(shorten(str(title), _LONGEST_ANSWER), partial(self._choose, choose))
            choice.setToolTip(tooltip(title))
            box.addWidget(choice, alignment=Qt.AlignmentFlag.AlignLeft)
        if steps:
            box.addLayout(row(*(button(title, go, "link" if answers else "") for title, go in steps), None, gap=6))
        box.addStretch()
        self._answers.setVisible(bool(answers or steps))
        self.show()

    def _choose(self, choose: Callable[[], object]) -> None:
        self.answered.emit()
        choose()

    def _answers_to(self, question: Question) -> list[Action]:
        """Return a doubt's answers, or else the columns that look like a model."""
        state = self._state
        if isinstance(question, Doubt):
            return [(answer.label, partial(self._change, answer.does)) for answer in question.answers]
        if not (self._lacks_a_model and state.suggestions):
            return []
        offers: list[Action] = [
            (Text("Use {name:q}", name=model.columns[0]), partial(self._use_model, model))
            for model in state.suggestions.models[:_MOST_OFFERS]
        ]
        ranking = ranking_offer(state)
        return [ranking, *offers[:_MOST_BESIDE_RANKING]] if ranking else offers

    def _next_steps(self, question: Question) -> list[Action]:
        """Return buttons that lead to where the question can be settled, starting with its own place.

        With no model, the user may grow a tree or, if no column looks like a model, add a file. With a model but no
        true class, they may have the cases decided or add a file. Columns that are `awaited` also call for another
        file.
        """
        state = self._state
        places: list[str | None] = [question.place]
        if self._lacks_a_model and question.place != "reading":
            has_offers = state.suggestions is not None and bool(state.suggestions.models)
            places += ["tree"] if has_offers else ["tree", "added_file"]
        if state.settings.truth is None and state.settings.setup.models:
            places += ["new_cases", "added_file"]
        if state.settings.preparation.awaited:
            places.append("added_file")
        known = (place for place in dict.fromkeys(places) if place in _NEXT_STEPS)
        return [(_NEXT_STEPS[str(place)], partial(state.asked_for.emit, place)) for place in known]

    @property
    def _lacks_a_model(self) -> bool:
        """Whether no column is chosen as a model, and no tree or regression is being fitted."""
        return not self._state.settings.setup.models and not self._state.settings.learning

    def _change(self, change: Callable[[Settings], Settings]) -> None:
        self._state.change(change(self._state.settings))

    def _use_model(self, model: ModelColumns) -> None:
        self._state.change(editing.with_model(self._state.settings, 0, model))
