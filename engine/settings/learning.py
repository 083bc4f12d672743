"""The settings that trees and logistic regressions share: the column to predict, the predictors, and the validation.

An attribute is a predictor column. A model's identity is the key under which its cut-off is stored, which a rename does
not change. Settings are immutable, and `but(field=value)` returns a changed copy.

The validation methods are "training" (test on the training rows), "test" (on a test file, or on the rows that meet
`test_where`), "holdout" (on a random share), "cv" (k-fold cross-validation) and "loo" (leave-one-out).
"""

from typing import Annotated, Literal, Self

from msgspec import Meta

from engine.settings.columns import ColumnName
from engine.settings.preparation import Condition
from engine.settings.setup import LabelRules
from engine.settings.value import Value

ValidationMethod = Literal["training", "test", "holdout", "cv", "loo"]
MOST_REPEATS = 100
LARGEST_SEED = 2**32 - 1


class ValidationPlan(Value, frozen=True):
    """Which rows test a model. On the same cases, equal plans give equal folds."""

    method: ValidationMethod = "cv"
    folds: int = 10
    repeats: int = 1
    seed: int = 1
    holdout: float = 1 / 3  # the share of the rows that is tested
    stratified: bool = True
    no_copies: bool = False  # identical rows are separate cases, not duplicates
    test_where: tuple[Condition, ...] = ()


class LearningSettings(Value, frozen=True):
    """The base of the settings of each model that Gabarito fits."""

    target: ColumnName
    ignored: tuple[ColumnName, ...] = ()
    validation: ValidationMethod = "cv"
    folds: Annotated[int, Meta(ge=2, le=10**9)] = 10
    repeats: Annotated[int, Meta(ge=1, le=MOST_REPEATS)] = 1
    seed: Annotated[int, Meta(ge=0, le=LARGEST_SEED)] = 1
    holdout: Annotated[float, Meta(gt=0, lt=1)] = 1 / 3  # the share of the rows that is tested
    stratified: bool = True
    included: tuple[ColumnName, ...] = ()  # used although they look like ids, or the file marks them as remarks
    as_categories: tuple[ColumnName, ...] = ()  # columns of numbers whose every value is a category
    attribute_rules: tuple[tuple[ColumnName, LabelRules], ...] = ()  # how each column's spellings become categories
    name: str = ""  # of the model; empty for its kind's own
    no_copies: bool = False  # the user says that identical rows are separate cases, not duplicates
    no_leak: tuple[ColumnName, ...] = ()  # columns that the user says are no target leakage
    id: str = ""  # the model's identity; empty for `default_id`
    test_where: tuple[Condition, ...] = ()  # with these, the table's own rows take the place of a test file
    is_validation_chosen: bool = False  # by the user, so that a column of training and test rows does not overrule it

    @property
    def title(self) -> str:
        """The model's name, which heads the column of its answers."""
        raise NotImplementedError

    @property
    def default_id(self) -> str:
        """The model's identity unless it has an `id`."""
        return self.title

    @property
    def identities(self) -> tuple[str, ...]:
        """The identity of each model that these settings make."""
        return (self.id or self.default_id,)

    @property
    def validated_by(self) -> ValidationMethod:
        """The method in force, which a kind of model may have reason to change from the one chosen."""
        return self.validation

    @property
    def plan(self) -> ValidationPlan:
        """The validation in force, with all that decides its folds."""
        return ValidationPlan(
            self.validated_by,
            self.folds,
            self.repeats,
            self.seed,
            self.holdout,
            self.stratified,
            self.no_copies,
            self.held_out,
        )

    @property
    def held_out(self) -> tuple[Condition, ...]:
        """The conditions that set the table's own rows apart for the test, or none if it is validated another way."""
        return self.test_where if self.validation == "test" else ()

    def validating_by(self, method: ValidationMethod) -> Self:
        """Return these settings with the user's choice of validation, where "test" means a test file."""
        return self.but(validation=method, test_where=(), is_validation_chosen=True)

    def testing_where(self, conditions: tuple[Condition, ...]) -> Self:
        """Return these settings tested on the rows that meet some conditions.

        Their columns are kept from the model, which would never see the values that they have in the test.
        """
        columns = tuple(condition.column for condition in conditions)
        return self.but(validation="test", test_where=conditions).ignoring(columns)

    def without_model(self, identity: str | None) -> "LearningSettings | None":
        """Return these settings less one of the models that they make, or None if that was the only one."""
        return None

    def using(self, column: str, *, used: bool) -> Self:
        """Return these settings with a column offered to the model, or kept from it."""
        ignored = tuple(name for name in self.ignored if name != column)
        included = tuple(name for name in self.included if name != column)
        if used:
            return self.but(ignored=ignored, included=(*included, column))
        return self.but(ignored=(*ignored, column), included=included)

    def ignoring(self, columns: tuple[str, ...]) -> Self:
        """Return these settings with some columns kept from every model that they make."""
        included = tuple(name for name in self.included if name not in columns)
        return self.but(ignored=tuple(dict.fromkeys((*self.ignored, *columns))), included=included)

    def taking(self, column: str, *, as_categories: bool) -> Self:
        """Return these settings with a column of numbers taken as categories, or as numbers again."""
        others = tuple(name for name in self.as_categories if name != column)
        return self.but(as_categories=(*others, column) if as_categories else others)
