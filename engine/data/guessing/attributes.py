"""Picks a table's attributes: the columns that describe the cases, such as age or site.

The search for subgroups where a model errs most tries only these. A true class, a prediction, a score or a copy of one
would trivially "explain" the errors, and an id or a fold would mean nothing.

Columns are judged on a random sample of rows. `name_hints` is what a column's name suggests, `filled` is its numbers
without the missing ones, and `cells.spellings.values` is its distinct cells.
"""

import numpy as np

from engine.data.derived import DerivedTable
from engine.data.guessing.agreement import cramers_v, rank_correlation
from engine.data.guessing.case_roles import role_by_name
from engine.data.guessing.models import find_models
from engine.data.guessing.names import Hint
from engine.data.guessing.predictions import evident_predictions
from engine.data.guessing.row_sample import FEW_VALUES, RowSample, SampledColumn
from engine.data.table import Table
from engine.settings import Setup

_ALIKE = 0.98  # the Cramér's V or rank correlation above which one column repeats another
_MOST_COMPARED = 8  # of the evaluated columns, which each other column is compared with
# A name with one of these words may describe the case, even if it also reads like a check of the model.
_ABOUT_THE_CASE = frozenset({"date", "time", "weight", "selected"})
_TWO_FACED = frozenset({"loss", "match", "hit"})  # alone they judge the model, but not in `hearing_loss`


def attribute_columns(table: Table, setup: Setup) -> list[str]:
    """Return the names of the columns that describe the cases, in the file's order."""
    sample = RowSample(table, setup.labels)
    # The true class comes first, and then the models' columns.
    judged = [sample.column(name) for name in setup.but(count=None, subject=None, amount=None).columns]
    taken = {*judged, *(sample.column(name) for name in (setup.count, setup.subject) if name)}
    # Other models in the file, which the user did not choose to evaluate.
    rivals = find_models(sample, judged[0], evident_predictions(sample), {column.name for column in judged}).evident
    taken |= {sample.column(name) for model in rivals for name in model.columns}
    if isinstance(table, DerivedTable):
        taken |= {sample.column(name) for one in table.derived for name in (*one.sources, *one.names)}
    scores = {name for model in setup.models for name in model.score_columns}

    def repeats(column: SampledColumn, evaluated: SampledColumn) -> bool:
        return _repeats_score(column, evaluated) if evaluated.name in scores else _repeats_labels(column, evaluated)

    return [
        column.name
        for column in sample.considered
        if column not in taken and not (column.full_column.model or _is_named_for_a_part(column))
        if not any(repeats(column, evaluated) for evaluated in judged[:_MOST_COMPARED])
    ]


def _is_named_for_a_part(column: SampledColumn) -> bool:
    """Return whether a column is a true class, a check of the model such as `error`, an id or a fold."""
    hints = column.name_hints
    values = len(column.cells.spellings.values)
    is_two_faced = len(hints.words) > 1 and "log" not in hints.words and not _TWO_FACED.isdisjoint(hints.words)
    checks_model = hints.checks_model and _ABOUT_THE_CASE.isdisjoint(hints.words) and not is_two_faced
    if hints.truth == Hint.CLEAR or checks_model:
        return True
    is_id = hints.names_an_id or role_by_name(column.name) == "subject"
    # An id with few values, such as `site_id`, is an attribute. A fold has few values too, but is never one.
    is_fold = hints.names_an_id and hints.keeps_records and {"id", "codigo"}.isdisjoint(hints.words)
    is_fold |= not {"fold", "particao"}.isdisjoint(hints.words)
    return is_fold or (is_id and values > FEW_VALUES) or _numbers_the_rows(column)


def _numbers_the_rows(column: SampledColumn) -> bool:
    """Return whether a column is many whole numbers that only rise down the file."""
    steps = np.diff(column.filled)
    return len(steps) > FEW_VALUES and not column.has_fractions and bool((steps > 0).all())


def _repeats_labels(column: SampledColumn, other: SampledColumn) -> bool:
    """Return whether a column holds the same classes as the other, perhaps in other words."""
    has_few_values = len(column.cells.spellings.values) <= len(other.cells.spellings.values) + FEW_VALUES
    return has_few_values and len(column.labels) == len(other.labels) and cramers_v(column, other) > _ALIKE


def _repeats_score(column: SampledColumn, score: SampledColumn) -> bool:
    """Return whether a column is the score on another scale, or cut into bands."""
    if score.numbers is None:
        return _repeats_labels(column, score)
    if abs(rank_correlation(column, score)) > _ALIKE:
        return True
    spellings = column.cells.spellings
    if not 1 < len(spellings.values) <= min(FEW_VALUES, len(np.unique(score.filled)) / 4):
        return False
    # Sorted by the score, k bands of it change value k − 1 times. Up to twice as many changes are allowed.
    in_order = spellings.codes[np.lexsort((spellings.codes, score.numbers))]
    return bool(np.count_nonzero(np.diff(in_order)) < 2 * len(spellings.values) - 1)
