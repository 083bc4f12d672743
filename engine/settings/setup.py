"""What is judged: how the file is read, which columns play which part, and what the labels mean.

For a file with the columns `diagnosis, kit, risk`, the set-up might be
`Setup(truth="diagnosis", models=(ModelColumns(predicted="kit"), ModelColumns(score="risk")), positive="ill")`.

A model's answers are its predicted classes. A spelling is a cell's text, and a label is the class that it stands for.
A missing code is a number such as -999 that means "no value". `but(field=value)` returns a changed copy of a record.
"""

from typing import Annotated, Literal

from msgspec import Meta

from engine.settings.columns import ColumnName
from engine.settings.value import Value

Count = Annotated[int, Meta(ge=0, le=10**12)]
MatrixSide = Literal["rows", "columns"]
MOST_TYPED_CLASSES = 100


class ReadOptions(Value, frozen=True):
    """How a file is read into a table. `None` leaves a choice to the reader."""

    encoding: str | None = None
    separator: str | None = None
    decimal: Literal[".", ","] | None = None
    header_line: Count | None = None  # the file's line or the sheet's row, from 1; 0 for no header
    sheet: str | None = None
    skip_hidden: bool = False  # leave out the rows that a sheet hides or filters
    with_summaries: bool = False  # read a summary beside or below the rows as part of the table
    true_in: MatrixSide | None = None  # the file is a confusion matrix, with the true class on that side


class LabelRules(Value, frozen=True):
    """How the spellings in some columns become labels."""

    renames: tuple[tuple[str, str], ...] = ()  # (old, new), applied once each and never chained
    keep: tuple[str, ...] = ()  # markers such as NA that are classes here
    missing: tuple[str, ...] = ()  # values that mean "missing" here
    exact: bool = False  # merge no spellings


class ModelColumns(Value, frozen=True):
    """The columns that hold one model's answers and scores."""

    needs_every_column = True  # the model is dropped if any of its columns leaves the table

    predicted: ColumnName | None = None
    score: ColumnName | None = None
    is_confidence: bool = False  # `score` is the probability of whichever class was predicted
    lower_is_positive: bool = False
    class_scores: tuple[tuple[str, ColumnName], ...] = ()  # each class's label, with its score
    id: str = ""  # the stable key under which its cut-off is stored. `Setup.identified` fills it in.
    name: str = ""  # to show, in place of its first column's
    is_probability: bool | None = None  # whether a `score` from 0 to 1 is one. With None, Gabarito works it out.

    @property
    def score_columns(self) -> tuple[str, ...]:
        """Its one score, or else the score of each class."""
        return (self.score,) if self.score is not None else tuple(name for _, name in self.class_scores)

    @property
    def columns(self) -> tuple[str, ...]:
        """Its predicted column, if it has one, and then its scores."""
        return self.score_columns if self.predicted is None else (self.predicted, *self.score_columns)


class Derived(Value, frozen=True):
    """Columns to work out from the file's own `sources`.

    The one-hot kinds turn 0/1 columns, one for each of `labels`, into a true or a predicted class. "softmax" turns
    columns of logits into probabilities. "list" splits cells such as `[0.3, 0.7]` into columns, and "logit_list" also
    applies softmax. "percent" divides by 100.
    """

    needs_every_column = True

    kind: Literal["one_hot_truth", "one_hot_answers", "softmax", "list", "percent", "logit_list"]
    names: tuple[ColumnName, ...]  # of the new columns
    sources: tuple[ColumnName, ...]
    labels: tuple[str, ...] = ()


class Assumption(Value, frozen=True):
    """What Gabarito did by itself about a column. It stays on record once undone, so that it is not done again.

    It took the column to identify subjects, to mark the test rows, or to name the model that each row belongs to.
    """

    kind: Literal["subject", "test_rows", "models"]
    column: ColumnName
    left_out: tuple[str, ...] = ()  # for test rows: the values that mark the others
    id: ColumnName = ""  # for stacked models: the column that pairs their rows


class Setup(Value, frozen=True):
    """The part that each column plays, and what its values mean."""

    truth: ColumnName | None = None
    models: tuple[ModelColumns, ...] = ()
    positive: str | None = None  # the class looked for, which as None is guessed
    against_rest: bool = False  # take every class but the positive one as a single class
    labels: LabelRules = LabelRules()
    derived: tuple[Derived, ...] = ()
    count: ColumnName | None = None  # the column that says how many cases each row stands for
    subject: ColumnName | None = None  # rows that share this column's value come from one subject
    amount: ColumnName | None = None  # the money at stake in each row, for costs that are given as a share of it
    # Each ordinal score with its grades from the lowest, such as ("low", "medium", "high"). For the true column they
    # are the classes: an empty name is a grade that nobody used, and an empty list says that the classes have no order.
    grades: tuple[tuple[ColumnName, tuple[str, ...]], ...] = ()
    no_result: tuple[str, ...] = ()  # answers that mean "the test gave no result", besides the built-in words for that
    real_values: tuple[tuple[ColumnName, str], ...] = ()  # each with a value that only looks like a missing code
    as_is: bool = False  # assume and ask no subject, filter, unstacking or missing code; only offer them
    assumed: tuple[Assumption, ...] = ()

    @property
    def columns(self) -> tuple[str, ...]:
        """Every column that plays a part, each once."""
        answers = (name for model in self.models for name in model.columns)
        chosen = (self.truth, *answers, self.count, self.subject, self.amount)
        return tuple(dict.fromkeys(name for name in chosen if name is not None))

    def identified(self) -> "Setup":
        """Return the set-up with an id for every model: its first column's name, numbered where that is taken."""
        taken = {model.id for model in self.models if model.id}
        models = []
        for place, model in enumerate(self.models):
            name = model.id or next(iter(model.columns), "")
            while not model.id and name in taken:
                name = f"{name} ({place + 1})"
            taken.add(name)
            models.append(model.but(id=name))
        return self.but(models=tuple(models))

    def with_model(self, index: int, model: ModelColumns | None) -> "Setup":
        """Replace, append (at the index past the last) or, with `None`, remove a model."""
        old = self.identified().models
        new = () if model is None else (model.but(id=old[index].id if index < len(old) else ""),)
        return self.but(models=(*old[:index], *new, *old[index + 1 :])).identified()


class MatrixOrigin(Value, frozen=True):
    """How the first matrices were read from a file."""

    truth_in: MatrixSide
    is_settled: bool  # by its titles, or by the user
    matrices: Count = 1  # how many came from the file


class TypedMatrices(Value, frozen=True):
    """Confusion matrices typed in, or read from a file. Rows are the true class, in the order of `classes`."""

    classes: tuple[str, ...]
    matrices: tuple[tuple[str, tuple[tuple[Count, ...], ...]], ...]  # (name, counts)
    origin: MatrixOrigin | None = None  # None once the counts are the user's own
