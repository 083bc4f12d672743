"""A model that Gabarito fitted, with its validation: all that the rest of the program may know of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from engine.base.findings import Finding
from engine.base.text import Text
from engine.data.table import Table
from engine.models.interface import Model
from engine.models.labelled_rows import LabelledRows
from engine.models.validated_table import ValidatedTable, validated_table
from engine.models.validation_result import ValidationResult
from engine.settings import ModelColumns
from engine.settings.learning import LearningSettings, ValidationMethod


@dataclass(frozen=True, eq=False, kw_only=True)
class FittedModel:
    """A kind of model with more to tell, such as a tree, extends this."""

    settings: LearningSettings
    data: LabelledRows
    model: Model  # fitted to all of `data`
    validated: ValidationResult[Any]
    attributes: tuple[str, ...]  # the columns that it was offered
    findings: tuple[Finding, ...] = ()
    kept: tuple["FittedModel", ...] = ()  # earlier models to compare with, tested on the same folds
    has_stepped_scores: bool = False  # its probabilities take a few values, so no curve is fitted through them

    @property
    def method(self) -> ValidationMethod:
        return self.validated.validation.plan.method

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
    def repeated(self) -> tuple[int, float, float] | None:
        """The number of repeats, with the mean and the standard deviation of their accuracies; None for one repeat."""
        spread = self.validated.over_repeats
        return (self.settings.repeats, spread.mean, spread.deviation) if spread else None

    @property
    def caveat(self) -> Text | None:
        """A warning short enough for the one line beside the metrics. The findings say more."""
        if self.method == "training":
            return Text("Optimistic: tested on training rows.")
        return Text("Intervals approximate: folds pooled.") if self.pools_folds else None

    @property
    def pools_folds(self) -> bool:
        return self.method in ("cv", "loo")

    def methods(self) -> Iterator[Text]:
        """Yield the sentences of a paper's methods that say how the model was made."""
        yield self.model.describe().summary

    def methods_of_validation(self) -> Iterator[Text]:
        """Yield the sentences of a paper's methods that say how the tested cases were drawn."""
        if self.method not in ("cv", "holdout"):
            return
        seed = self.settings.seed
        if self.settings.stratified:
            yield Text("The cases to test were drawn at random within each class, with seed {seed:plain}.", seed=seed)
        else:
            yield Text("The cases to test were drawn at random, with seed {seed:plain}.", seed=seed)

    def cautions(self) -> Iterator[Text]:
        """Yield the sentences of a paper's methods that say how far the estimates can be trusted."""
        if self.pools_folds:
            yield Text("Predictions were pooled over the folds, so the intervals are approximate.")

    @cached_property
    def _validated_table(self) -> ValidatedTable:
        return validated_table([(own.settings, own.validated) for own in (self, *self.kept)])
