"""A model that Gabarito fitted, with its validation: all that the rest of the program may know of it.

A decision tree and a logistic regression both extend `FittedModel`. There is one final model, fitted to all the rows
and *delivered* for new cases. Its figures come from a validation, whose method is "cv" (cross-validation), "loo"
(leave-one-out), "holdout", "test" (a test file, or rows picked by a condition) or "training". The validated answers are
added to the table as columns, and are then evaluated like those of any model in the user's file.

A sweep holds the true and false positives at every cut-off of a score, and a goal is a rule that chooses one, such as
the least cost. A leak is a column that gives away the true class. Copies are equal rows, which share a fold.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from engine.base.findings import Finding
from engine.base.text import Text
from engine.data.table import Table
from engine.evaluation.conclusions.conclusion import Flaw, Obstacle
from engine.evaluation.counts.sweep import Sweep
from engine.models.findings import open_leaks
from engine.models.interface import FoldAnswers, Model, PlainFoldAnswers
from engine.models.labelled_rows import LabelledRows
from engine.models.learnt_cutoffs import TrainingSweeps, training_sweeps
from engine.models.prevalence import Prevalence
from engine.models.validated_table import ValidatedTable, validated_table
from engine.models.validation_result import ValidationResult
from engine.settings import Costs, ModelColumns, Setup
from engine.settings.learning import LearningSettings, ValidationMethod


@dataclass(frozen=True, eq=False)
class LearningTask:
    """What a model of any kind is fitted to and judged by, apart from the settings of that kind."""

    table: Table
    setup: Setup = field(default_factory=Setup)  # the roles of its columns, and the rules for its labels
    costs: Costs = field(default_factory=Costs)
    test: Table | None = None  # the test file
    prevalence: Prevalence | None = None  # a class's share in real use, to which the probabilities are adjusted


@dataclass(frozen=True, eq=False, kw_only=True)
class FittedModel:
    """A kind of model with more to tell, such as a tree, extends this."""

    settings: LearningSettings
    data: LabelledRows
    model: Model  # fitted to all of `data`
    validated: ValidationResult[Any]  # the answers for the tested rows, and their scores by fold
    attributes: tuple[str, ...]  # the columns that it was offered
    findings: tuple[Finding, ...] = ()
    kept: tuple["FittedModel", ...] = ()  # earlier models to compare with, tested on the same folds
    prevalence: Prevalence | None = None  # of real use, at which it gives its probabilities and its answers
    has_stepped_scores: bool = False  # its probabilities take a few values, so no curve is fitted through them

    @property
    def method(self) -> ValidationMethod:
        return self.validated.validation.plan.method

    @property
    def has_test_file(self) -> bool:
        """Whether another file tested it, as against any rows of its own table."""
        return self.method == "test" and not self.settings.held_out

    @property
    def tested(self) -> LabelledRows:
        """The rows of the table that it was tested on, which is the test file if there is one."""
        return self.validated.validation.data

    @property
    def tested_on(self) -> Text:
        """The validation as a phrase: "10-fold cross-validation"."""
        return self.validated.validation.description

    @property
    def table(self) -> Table:
        """The tested rows, with the answers of this model and of those kept."""
        return self._validated_table.table

    @property
    def answer_columns(self) -> tuple[ModelColumns, ...]:
        """Where `table` holds the answers of this model, and then of each one kept."""
        return self._validated_table.models

    @property
    def truth(self) -> str:
        """The name of the true column in `table`."""
        return self.tested.target_name

    @property
    def rows_used(self) -> int:
        return len(self.data.rows)

    @property
    def rows_skipped(self) -> int:
        return len(self.data.left_out)

    @property
    def subject(self) -> str | None:
        """The column of `table` whose values are the independent units, if the rows are not."""
        return self._validated_table.subject

    @property
    def is_trained_here(self) -> bool:
        """Whether the rows that tested it also trained it."""
        return self.validated.validation.separation.is_trained_here

    @property
    def caveat(self) -> Text | None:
        """A warning short enough for the one line beside the metrics. The findings say more."""
        if open_leaks(self.settings, self.data):
            return Text("Optimistic: a column may leak the class.")
        return Text("Optimistic: tested on training rows.") if self.is_trained_here else None

    @cached_property
    def delivered(self) -> FoldAnswers:
        """The answers of `model` for the rows that it learnt from."""
        answers = self.model.predict(self.data.table.take(self.data.rows))
        return PlainFoldAnswers(self.data, (self.model,), (answers,))

    @property
    def learns_cutoffs_quickly(self) -> bool:
        """Whether `training_sweeps` takes no time worth mentioning."""
        return True

    def training_sweeps(self, positive: int) -> TrainingSweeps:
        """Return each model's sweep of a class on its own training rows, from which a goal chooses its cut-off."""
        return training_sweeps(self.validated.validation, positive, final=self.final_sweep)

    def obstacles(self) -> Iterator[Obstacle]:
        """Yield what stops a conclusion from its validated figures."""
        if leaks := open_leaks(self.settings, self.data):
            yield Obstacle(Flaw.LEAK, Text("{name:q} may give away the true class", name=leaks[0].column))
        if self.is_trained_here:
            yield Obstacle(Flaw.TRAINED_HERE, Text("these rows trained the model"))

    def methods(self) -> Iterator[Text]:
        """Yield the sentences of a paper's methods that say how the model was made."""
        yield self.model.describe().summary

    def methods_of_validation(self) -> Iterator[Text]:
        """Yield the sentences of a paper's methods that say how the tested cases were drawn."""
        separation = self.validated.validation.separation
        if separation.copies and self.subject == self.tested.setup.subject:
            yield Text("Rows with equal attributes were taken as copies, and shared a fold.")
        elif separation.copies:
            yield Text(
                "Rows with equal attributes were taken as copies: they shared a fold, and counted as one subject."
            )
        if separation.training_rows and not separation.is_trained_here:
            yield Text("Test rows that were also training rows were left out.")
        if self.method not in ("cv", "holdout"):
            return
        seed = self.settings.seed
        if self.settings.stratified:
            yield Text("The cases to test were drawn at random within each class, with seed {seed:plain}.", seed=seed)
        else:
            yield Text("The cases to test were drawn at random, with seed {seed:plain}.", seed=seed)

    def cautions(self) -> Iterator[Text]:
        """Yield the sentences of a paper's methods that say how far the estimates can be trusted."""
        if leaks := open_leaks(self.settings, self.data):
            names = [leak.column for leak in leaks]
            yield Text("The model was offered {names:q}, which may give away the true class.", names=names)

    def final_sweep(self, positive: int) -> Sweep:
        """Return the sweep of a class by `model`, on the rows that it learnt from."""
        return self.delivered.training_sweeps([self.data.whole_sample], positive)[0]

    @cached_property
    def _validated_table(self) -> ValidatedTable:
        return validated_table([(fitted.settings, fitted.validated) for fitted in (self, *self.kept)])
