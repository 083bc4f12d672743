"""A candidate set-up that has yet to be checked, and the question that lets the user choose among set-ups.

A set-up says which column holds the true class and which hold a model's predictions and scores. The guessing code
builds a `Proposal` and passes it to checks. A check that doubts it offers alternatives with `question_with_choices`.
"""

from collections.abc import Callable
from dataclasses import dataclass

from engine.base.findings import Answer, Doubt, Finding
from engine.base.problems import Question
from engine.base.text import Text
from engine.data.guessing.answers import answer_with_setup
from engine.data.guessing.class_scores import ClassScores
from engine.data.guessing.row_sample import RowSample, SampledColumn
from engine.settings import ModelColumns, Setup

# Thresholds that the checks share.
ENOUGH_ROWS = 30  # with fewer, two columns may agree or disagree by luck
CLOSE_FIT = 0.75  # of a cut-off on a score to a column of two labels, where 1 reproduces every row
MOST_ANSWERS = 5  # offered in one question


@dataclass(frozen=True)
class Proposal:
    """A proposed set-up for the table, with what the user fixed of it (`known`) and how the rest was come by."""

    sample: RowSample
    known: Setup
    setup: Setup
    may_be_a_check: bool = False  # the true column could also say whether each answer was right
    numbered: ClassScores | None = None  # scores that were given to the classes in sorted order
    findings: tuple[Finding, ...] = ()

    @property
    def truth(self) -> SampledColumn:
        return self.sample.column(str(self.setup.truth))

    @property
    def model(self) -> ModelColumns:
        """The first model, which is the only one that a guess holds."""
        return self.setup.models[0]

    @property
    def prediction(self) -> SampledColumn | None:
        return None if self.model.predicted is None else self.sample.column(self.model.predicted)

    @property
    def score(self) -> SampledColumn | None:
        return None if self.model.score is None else self.sample.column(self.model.score)

    @property
    def guessed(self) -> list[SampledColumn]:
        """The columns whose part was guessed."""
        names = () if self.known.models else self.model.columns
        return ([] if self.known.truth else [self.truth]) + [self.sample.column(name) for name in names]

    def with_models(self, *models: ModelColumns) -> Setup:
        """Return the set-up with these models instead, and with no guessed positive class."""
        return self.setup.but(models=models, positive=self.known.positive)


GuessAgain = Callable[[RowSample, Setup], Setup]


def question_with_choices(text: Text, *choices: tuple[Text, Setup]) -> Question:
    """Return a question whose answers are the complete set-ups among the choices, each once.

    Each choice is a button's label and a set-up, which is complete if it has a true column and a model. Choices with
    the same command-line `option` are duplicates. With no choice left, the question only leads to choosing the columns.
    """
    answers: dict[str, Answer] = {}
    for label, setup in choices:
        if setup.truth and setup.models:
            answer = answer_with_setup(label, setup)
            answers.setdefault(answer.option, answer)
    return Doubt(text, list(answers.values()), "columns") if answers else Question(text, "columns")
