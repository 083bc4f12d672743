"""What is judged: how the file is read, which columns play which part, and what the labels mean."""

from typing import Annotated, Literal

from msgspec import Meta

from engine.settings.value import Value

Count = Annotated[int, Meta(ge=0, le=10**12)]


class ReadOptions(Value, frozen=True):
    """`None` leaves a choice to the reader."""

    encoding: str | None = None
    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    header_line: Count | None = None  # the file's line or the sheet's row, from 1; 0 for no header
    sheet: str | None = None
    skip_hidden: bool = False  # leave out the rows that a sheet hides or filters


class LabelRules(Value, frozen=True):
    renames: tuple[tuple[str, str], ...] = ()  # (old, new), applied once each and never chained
    keep: tuple[str, ...] = ()  # markers such as NA that are classes here
    missing: tuple[str, ...] = ()  # values that mean "missing" here
    exact: bool = False  # merge no spellings


class ModelColumns(Value, frozen=True):
    predicted: str | None = None
    score: str | None = None
    is_confidence: bool = False  # `score` is the probability of whichever class was predicted
    lower_is_positive: bool = False
    class_scores: tuple[tuple[str, str], ...] = ()  # (label, column)

    @property
    def score_columns(self) -> tuple[str, ...]:
        return (self.score,) if self.score is not None else tuple(name for _, name in self.class_scores)

    @property
    def columns(self) -> tuple[str, ...]:
        return self.score_columns if self.predicted is None else (self.predicted, *self.score_columns)


class Setup(Value, frozen=True):
    truth: str | None = None
    models: tuple[ModelColumns, ...] = ()
    positive: str | None = None  # None: guessed
    against_rest: bool = False  # take every class but the positive one as a single class
    labels: LabelRules = LabelRules()

    @property
    def columns(self) -> tuple[str, ...]:
        chosen = (self.truth, *(name for model in self.models for name in model.columns))
        return tuple(dict.fromkeys(name for name in chosen if name is not None))

    def with_model(self, index: int, model: ModelColumns | None) -> "Setup":
        """Replace, append (at the index past the last) or, with `None`, remove a model."""
        new = () if model is None else (model,)
        return self.but(models=(*self.models[:index], *new, *self.models[index + 1 :]))


class TypedMatrices(Value, frozen=True):
    """Confusion matrices typed in with no file. Rows are the true class, in the order of `classes`."""

    classes: tuple[str, ...]
    matrices: tuple[tuple[str, tuple[tuple[Count, ...], ...]], ...]  # (name, counts)
