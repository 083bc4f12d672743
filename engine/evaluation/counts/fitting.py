"""What an evaluation knows of a model that Gabarito fitted, beyond its validated answers.

The *delivered* model is the final one, which the user takes away. Under cross-validation, the answers that are judged
come instead from the models of the folds, each answering rows that it did not learn from.

`Fitting` is the interface through which the evaluation asks about such a model, without importing the code that fits
it. To *flag* a case is to predict it positive. A `Sweep` holds a score's running counts at every cut-off, each of which
is a *step*. A *goal* is a rule for choosing one, such as "the cheapest" or "sensitivity of at least 90%".
"""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from engine.base.array_types import Flags, Floats, Ints
from engine.data.table import Table
from engine.evaluation.conclusions.conclusion import Obstacle
from engine.evaluation.counts.sweep import Sweep

ChooseStep = Callable[[Sweep], int | None]
"""Return the step of a sweep that best meets a goal, or None if none does."""


class RepeatedAccuracy(NamedTuple):
    """The mean accuracy over the repeats of a cross-validation, with its 95% interval."""

    repeats: int
    mean: float
    low: float
    high: float


class LearntCutoff(NamedTuple):
    """The cut-offs that a goal gives a fitted model, each chosen without the rows that test it."""

    final: float | None  # of the delivered model. None flags no one.
    by_fold: Floats  # repeat × fold. Infinity flags no one.
    by_row: Floats  # that of the model which answered each row
    flags_everyone: bool  # the final cut-off flags all of the delivered model's training rows


class Fitting(Protocol):
    """How a model's answers came about. Each array has one value for each of the rows that it is judged on."""

    @property
    def obstacles(self) -> tuple[Obstacle, ...]:
        """What is wrong with the way that it was fitted or tested."""

    @property
    def is_trained_here(self) -> bool:
        """Whether the rows that judge it also trained it."""

    @property
    def is_refitted(self) -> bool:
        """Whether the answers came from models of part of the rows, while the one delivered is of them all."""

    @property
    def learns_cutoffs_quickly(self) -> bool:
        """Whether `learn_cutoff` fits nothing again, or so little that a goal can be tried unasked."""

    def learn_cutoff(self, choose: ChooseStep) -> LearntCutoff | None:
        """Let each model's own training rows choose its cut-off. Return None if the delivered model's cannot."""

    def delivered_answers(self) -> Ints:
        """Return the delivered model's own answers."""

    def delivered_for(self, table: Table) -> tuple[Ints, Floats | None]:
        """Return the delivered model's answer for each row of any table, or -1, and its score of the positive class."""

    def delivered_sweep(self) -> Sweep:
        """Return the sweep of the delivered model's probability of the positive class, on the rows that it learnt."""

    def delivered_flags(self, cutoff: float | None) -> Flags:
        """Return whether the delivered model flags each row at a cut-off."""
