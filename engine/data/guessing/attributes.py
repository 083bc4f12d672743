"""The columns that describe the cases, as against those that judge them, number them or repeat one that does."""

import numpy as np

from engine.data.derived import DerivedTable
from engine.data.guessing.agreement import association, rank_correlation
from engine.data.guessing.case_roles import role_by_name
from engine.data.guessing.models import find_models
from engine.data.guessing.names import Hint
from engine.data.guessing.predictions import evident_predictions
from engine.data.guessing.row_sample import FEW_VALUES, RowSample, SampledColumn
from engine.data.table import Table
from engine.settings import Setup

_ALIKE = 0.98
_ABOUT_THE_CASE = frozenset({"date", "time", "weight", "selected"})  # words that may also speak of a prediction
_TWO_FACED = frozenset({"loss", "match", "hit"})  # alone they judge the model, but not in `hearing_loss`


def attribute_columns(table: Table, setup: Setup) -> list[str]:
    sample = RowSample(table, setup.labels)
    judged = [sample.column(name) for name in setup.but(count=None, subject=None, amount=None).columns]
    taken = {*judged, *(sample.column(name) for name in (setup.count, setup.subject) if name)}
    rivals = find_models(sample, judged[0], evident_predictions(sample), {column.name for column in judged}).evident
    taken |= {sample.column(name) for model in rivals for name in model.columns}
    if isinstance(table, DerivedTable):
        taken |= {sample.column(name) for one in table.derived for name in (*one.sources, *one.names)}
    scores = {name for model in setup.models for name in model.score_columns}
    return [
        column.name
        for column in sample.considered
        if column not in taken and not (column.whole.model or _is_named_for_a_part(column))
        if not any((_repeats_score if own.name in scores else _repeats_labels)(column, own) for own in judged[:8])
    ]


def _is_named_for_a_part(column: SampledColumn) -> bool:
    says, values = column.says, len(column.cells.spellings.values)
    is_two_faced = len(says.words) > 1 and "log" not in says.words and not _TWO_FACED.isdisjoint(says.words)
    if says.truth == Hint.CLEAR or (says.checks_model and _ABOUT_THE_CASE.isdisjoint(says.words) and not is_two_faced):
        return True
    is_id = says.numbers_rows or role_by_name(column.name) == "subject"
    # `site_id` is a site, and `fold` says nothing of the case.
    is_fold = says.numbers_rows and says.keeps_records and {"id", "codigo"}.isdisjoint(says.words)
    return is_fold or "fold" in says.words or (is_id and values > FEW_VALUES) or _numbers_the_rows(column)


def _numbers_the_rows(column: SampledColumn) -> bool:
    steps = np.diff(column.filled)
    return len(steps) > FEW_VALUES and not column.has_fractions and bool((steps > 0).all())


def _repeats_labels(column: SampledColumn, own: SampledColumn) -> bool:
    few = len(column.cells.spellings.values) <= len(own.cells.spellings.values) + FEW_VALUES
    return few and len(column.labels) == len(own.labels) and association(column, own) > _ALIKE


def _repeats_score(column: SampledColumn, score: SampledColumn) -> bool:
    """The score on another scale, or cut into bands."""
    if score.numbers is None:
        return _repeats_labels(column, score)
    if abs(rank_correlation(column, score)) > _ALIKE:
        return True
    spellings = column.cells.spellings
    if not 1 < len(spellings.values) <= min(FEW_VALUES, len(np.unique(score.filled)) / 4):
        return False
    in_order = spellings.codes[np.lexsort((spellings.codes, score.numbers))]
    return bool(np.count_nonzero(np.diff(in_order)) < 2 * len(spellings.values) - 1)
