"""What the columns outside the set-up are good for: more models, groups, or a tree's target."""

from engine.data.guessing.direction import positive_place, scored_class
from engine.data.guessing.models import find_models, is_named_score
from engine.data.guessing.names import Hint
from engine.data.guessing.predictions import evident_predictions, predictions_of
from engine.data.guessing.row_sample import FEW_VALUES, RowSample, SampledColumn
from engine.data.guessing.truth import choose_truth
from engine.data.table import Table
from engine.settings import LabelRules, ModelColumns, Setup

_MOST_GROUPS = 50


def other_models(table: Table, setup: Setup) -> tuple[ModelColumns, ...]:
    """The unused predictions and scores, the likeliest first."""
    sample = RowSample(table, setup.labels)
    truth = None if setup.truth is None else sample.column(setup.truth)
    predictions = predictions_of(sample, truth) if truth else evident_predictions(sample)
    models = find_models(sample, truth, predictions, {table.column(name).name for name in setup.columns})
    if truth and len(truth.labels) > 2 and not setup.against_rest:
        # One score cannot judge three classes.
        return tuple(model for model in models.evident if model.predicted or model.class_scores)
    has_named_score = any(map(is_named_score, sample.number_columns))
    markers = [] if has_named_score else models.markers
    evident = [_turned(sample, truth, setup, model) if truth else model for model in models.evident]
    return (*evident, *(ModelColumns(score=column.name) for column in markers))


def _turned(sample: RowSample, truth: SampledColumn, setup: Setup, model: ModelColumns) -> ModelColumns:
    scored = scored_class(sample, truth, model)
    return model.but(lower_is_positive=True) if scored and 1 - scored[0] == positive_place(truth, setup) else model


def guess_target(table: Table) -> str | None:
    """The column that a tree should learn: the one named like a class, else the last with few values."""
    sample = RowSample(table, LabelRules())
    if declared := [column for column in sample.considered if column.is_declared_class]:
        return declared[0].name
    predictions = evident_predictions(sample)
    if predictions and (truth := choose_truth(sample, predictions, ()).truth):
        return truth.name
    columns = [c for c in sample.label_columns if c not in predictions and len(c.labels) > 1 and c.whole.role != "meta"]
    if named := [column for column in columns if column.says.truth >= Hint.FAIR]:
        return max(reversed(named), key=lambda column: column.says.truth).name
    few = [column for column in columns if _has_few_values(sample, column, FEW_VALUES)]
    # `chest_pain_type` is a feature, but `Survived` is a class wherever it stands.
    named = [column for column in few if column.says.truth and len(column.says.words) == 1]
    named = [column for column in few if column.says.names_an_event] or named
    return (named or few)[-1].name if few else None


def group_columns(table: Table, setup: Setup) -> tuple[str, ...]:
    """The unused columns with few values, in the file's order."""
    sample = RowSample(table, setup.labels)
    used = {table.column(name).name for name in setup.columns}
    return tuple(
        column.name
        for column in sample.considered
        if column.name not in used and _has_few_values(sample, column, _MOST_GROUPS)
    )


def _has_few_values(sample: RowSample, column: SampledColumn, most: int) -> bool:
    """Values must repeat, and more so for numbers: 40 different ages are a measurement."""
    values = len(column.cells.spellings.values)
    if values > most or values == len(sample.rows) or column.has_fractions:
        return False
    if column.numbers is not None and values > min(FEW_VALUES, max(2, len(sample.rows) // 2)):
        return False
    return values > 1 or len(column.labels) > 1
