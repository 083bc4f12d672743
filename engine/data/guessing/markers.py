"""The measurements of a table, each of which may tell two classes apart."""

import numpy as np

from engine.data.guessing.case_roles import role_by_name
from engine.data.guessing.models import is_named_score
from engine.data.guessing.row_sample import RowSample, SampledColumn
from engine.data.table import Table
from engine.settings import ModelColumns, Setup


def other_markers(table: Table, setup: Setup) -> tuple[ModelColumns, ...]:
    """Every unused column of measurements or grades, in the file's order. None where there is no class to look for."""
    sample = RowSample(table, setup.labels)
    if setup.truth is None or (len(sample.column(setup.truth).labels) > 2 and setup.positive is None):
        return ()
    used = {table.column(name).name for name in setup.columns}
    return tuple(ModelColumns(score=c.name) for c in sample.considered if c.name not in used and _measures(c))


def _measures(column: SampledColumn) -> bool:
    """`Prothrombin time` and `Body mass index` are measurements, though `time` and `index` alone are not."""
    if column.says.keeps_records or role_by_name(column.name) == "subject" or is_named_score(column):
        return False
    if column.is_graded:
        return True
    values = np.unique(column.filled)
    if column.has_fractions or len(values) <= 2:
        return column.has_fractions and len(values) > 1
    numbers_rows = (np.diff(column.filled) > 0).all() or (np.diff(values) == 1).all()
    return not (len(values) == len(column.filled) and numbers_rows)
