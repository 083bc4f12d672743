"""What the columns outside the set-up are good for: more models, markers, groups, or a tree's target.

The set-up names the columns already in use: the true class and the models being judged. The functions here supply what
can be added to it: further models to compare, markers (measurements such as a blood test, judged as scores), columns by
which to break the results down, and the column that a decision tree should learn.

`name_hints.truth` rates how strongly a name suggests the true class. A column's `spellings` are its different cell
texts (`values`) and each row's index among them (`codes`), and `filled` holds its numbers that are not missing.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from engine.base.progress import Checkpoint, unwatched
from engine.base.text import Text
from engine.data.guessing.agreement import auc_by_label
from engine.data.guessing.case_roles import role_by_name
from engine.data.guessing.direction import class_rising_with_score, positive_place
from engine.data.guessing.models import find_models, is_named_score
from engine.data.guessing.names import Hint
from engine.data.guessing.predictions import evident_predictions, predictions_of
from engine.data.guessing.row_sample import FEW_VALUES, RowSample, SampledColumn
from engine.data.guessing.truth import choose_truth
from engine.data.table import Table
from engine.settings import LabelRules, ModelColumns, Setup

_MOST_GROUPS = 50


def other_models(table: Table, setup: Setup) -> tuple[ModelColumns, ...]:
    """Return the unused predictions and scores as models, the likeliest first.

    Unless some column is named as a score, the other columns of numbers follow as markers.
    """
    sample = RowSample(table, setup.labels)
    truth = None if setup.truth is None else sample.column(setup.truth)
    predictions = predictions_of(sample, truth) if truth else evident_predictions(sample)
    judged = [sample.column(model.predicted) for model in setup.models if model.predicted]
    predictions = [column for column in predictions if not any(_is_recoding(column, in_use) for in_use in judged)]
    models = find_models(sample, truth, predictions, {table.column(name).name for name in setup.columns})
    if truth and len(truth.labels) > 2 and not setup.against_rest:
        # One score cannot judge three classes.
        return tuple(model for model in models.evident if model.predicted or model.class_scores)
    has_named_score = any(map(is_named_score, sample.number_columns))
    markers = [] if has_named_score else models.markers
    evident = [_facing_positive_class(sample, truth, setup, model) if truth else model for model in models.evident]
    return (*evident, *(ModelColumns(score=column.name) for column in markers))


def _is_recoding(column: SampledColumn, other: SampledColumn) -> bool:
    """Tell whether a column gives another's answers under other labels, as the classes' numbers beside their names.

    The two must share no label and match one to one, so that there are as many different pairs as values in each.
    """
    if not column.labels.isdisjoint(other.labels):
        return False
    spellings = column.cells.spellings
    other_spellings = other.cells.spellings
    pairs = np.unique(spellings.codes.astype(np.int64) * len(other_spellings.values) + other_spellings.codes)
    return len(pairs) == len(spellings.values) == len(other_spellings.values)


def _facing_positive_class(sample: RowSample, truth: SampledColumn, setup: Setup, model: ModelColumns) -> ModelColumns:
    """Return the model, reversed if its score rises with the negative class."""
    scored = class_rising_with_score(sample, truth, model)
    return model.but(lower_is_positive=True) if scored and 1 - scored[0] == positive_place(truth, setup) else model


def guess_target(table: Table) -> str | None:
    """Return the column that a tree should learn: the one named like a class, else the last with few values.

    A class that the file declares goes first, and then the true column of any predictions in the table.
    """
    sample = RowSample(table, LabelRules())
    if declared := [column for column in sample.considered if column.is_declared_class]:
        return declared[0].name
    predictions = evident_predictions(sample)
    if predictions and (truth := choose_truth(sample, predictions, ()).truth):
        return truth.name
    columns = [
        column
        for column in sample.label_columns
        if column not in predictions and len(column.labels) > 1 and column.full_column.role != "meta"
    ]
    if named := [column for column in columns if column.name_hints.truth >= Hint.FAIR]:
        return max(reversed(named), key=lambda column: column.name_hints.truth).name
    few = [column for column in columns if _has_few_values(sample, column, FEW_VALUES)]
    # `chest_pain_type` is a feature, but `Survived` is a class wherever it stands.
    named = [column for column in few if column.name_hints.truth and len(column.name_hints.words) == 1]
    named = [column for column in few if column.name_hints.names_an_event] or named
    return (named or few)[-1].name if few else None


def group_columns(table: Table, setup: Setup) -> tuple[str, ...]:
    """Return the unused columns with few values, in the file's order."""
    sample = RowSample(table, setup.labels)
    used = {table.column(name).name for name in setup.columns}
    return tuple(
        column.name
        for column in sample.considered
        if column.name not in used and _has_few_values(sample, column, _MOST_GROUPS)
    )


def _has_few_values(sample: RowSample, column: SampledColumn, most: int) -> bool:
    """Return whether a column could divide the rows into groups.

    Values must repeat, and more so for numbers: 40 different ages are a measurement.
    """
    values = len(column.cells.spellings.values)
    if values > most or values == len(sample.rows) or column.has_fractions:
        return False
    if column.numbers is not None and values > min(FEW_VALUES, max(2, len(sample.rows) // 2)):
        return False
    return values > 1 or len(column.labels) > 1


def other_markers(
    table: Table, setup: Setup, *, in_every_column: bool = False, checkpoint: Checkpoint = unwatched
) -> Iterator[ModelColumns]:
    """Yield a model for each unused column of measurements or grades, or none if no class is looked for.

    The middle of a very wide table is searched only with `in_every_column`, since that can take seconds.
    """
    sample = RowSample(table, setup.labels)
    if setup.truth is None or (len(sample.column(setup.truth).labels) > 2 and setup.positive is None):
        return
    used = {table.column(name).name for name in setup.columns}
    searched = sample.columns if in_every_column else sample.considered
    for done, column in enumerate(searched):
        checkpoint(Text("Looking for markers"), done / len(searched))
        if column.name not in used and not column.full_column.is_hidden and _is_measurement(column):
            yield ModelColumns(score=column.name)


def strongest_first(table: Table, setup: Setup, models: Sequence[ModelColumns]) -> list[ModelColumns]:
    """Sort models by how well their scores separate the true classes in the sampled rows, in either direction."""
    sample = RowSample(table, setup.labels)
    truth = sample.column(str(setup.truth))

    def distance_from_chance(model: ModelColumns) -> float:
        aucs = auc_by_label(sample.column(model.score), truth) if model.score else {}
        return max((abs(auc - 0.5) for auc in aucs.values()), default=0)

    return sorted(models, key=distance_from_chance, reverse=True)


def _is_measurement(column: SampledColumn) -> bool:
    """Return whether a column holds measurements or grades.

    Ids, dates, subjects and named scores are not. Grades and varying fractions are. Whole numbers need three different
    values, and must not be row numbers: all different, and either rising or consecutive.
    """
    if column.name_hints.keeps_records or role_by_name(column.name) == "subject" or is_named_score(column):
        return False
    if column.is_graded:
        return True
    values = np.unique(column.filled)
    if column.has_fractions or len(values) <= 2:
        return column.has_fractions and len(values) > 1
    looks_like_row_numbers = (np.diff(column.filled) > 0).all() or (np.diff(values) == 1).all()
    return not (len(values) == len(column.filled) and looks_like_row_numbers)
