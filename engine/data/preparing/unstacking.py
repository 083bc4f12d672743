"""The rows of several models, one under another, turned into one row a case with columns for each model.

Paired comparisons of models need this wide form.

    id, model,  truth, score    becomes    id, truth, score (forest), score (svm)
    7,  forest, sick,  0.9                 7,  sick,  0.9,            0.6
    7,  svm,    sick,  0.6
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from engine.base.array_types import Ints
from engine.base.problems import Problem
from engine.base.text import Text
from engine.data.derived import as_read
from engine.data.labels import code_labels
from engine.data.layout.table_layout import distinct_names
from engine.data.left_out import Removal
from engine.data.preparing.mixed import MOST_MODELS
from engine.data.preparing.results import Unstacking
from engine.data.preparing.series import Cells, ids_of, series, take_rows, with_cells
from engine.data.table import Absence, Column, Table
from engine.settings import LabelRules, Stacking

_MOST_LABELS = 10_000


def unstack(table: Table, stacking: Stacking) -> tuple[Table, Unstacking, tuple[Removal, ...]]:
    """Return the table with one row a case, which columns were divided among the models, and the rows removed.

    A column that is the same in all of a case's rows stays one column.
    """
    models_in = table.column(stacking.models_in)
    id_column = table.column(stacking.id)
    _check_columns(models_in, id_column)
    labels = code_labels([models_in], LabelRules())
    ids = ids_of(table, stacking.id)
    long = pd.DataFrame({"case": ids.factorize()[0], "model": labels.codes(), "row": np.arange(len(table))})
    long = long[(long["case"] >= 0) & (long["model"] >= 0)]
    wide = _pivot(table, long, ids, models_in, id_column)
    models = tuple(labels.names[int(code)] for code in wide.columns)
    rows = wide.fillna(-1).to_numpy(np.int64)
    first_rows = wide.min(axis=1).to_numpy(np.int64)

    others = [column for column in table.columns if column not in (models_in, id_column)]
    differing = _differing_columns(others, long, ids)
    shared = [column.take(first_rows) for column in table.columns if column.name not in (*differing, models_in.name)]
    wanted = [*(column.name for column in shared), *(f"{name} ({model})" for name in differing for model in models)]
    new_names = iter(distinct_names(dict(enumerate(wanted)))[len(shared) :])
    names = {name: tuple(next(new_names) for _ in models) for name in differing}
    model_columns = [
        _of_model(table.column(name), names[name][index], model, rows[:, index])
        for name in differing
        for index, model in enumerate(models)
    ]
    lines = table.lines_of(first_rows)
    cases = replace(
        as_read(table), columns=(*shared, *model_columns), lines=lines, totals_rows=(), findings=table.findings
    )
    return cases, Unstacking(models, names, differing), _removals(table, stacking, len(long), len(wide))


def _pivot(table: Table, long: pd.DataFrame, ids: Cells, models_in: Column, id_column: Column) -> pd.DataFrame:
    """Return the table's row for each case and model. Refuse ids that a model repeats, or that no two share."""
    repeated = long["row"][long.duplicated(["case", "model"])]
    if len(repeated):
        row = int(repeated.iloc[0])
        text = Text(
            "Model {model:q} has the id {id:q} more than once in {column:q}, again on line {line:plain}. "
            "Choose a column that tells the cases apart, or keep only some rows.",
            model=models_in.text(row),
            id=ids[row],
            column=id_column.name,
            line=int(table.lines[row]),
        )
        raise Problem(text)
    wide = long.pivot(index="case", columns="model", values="row")
    if wide.empty or (wide.shape[1] > 1 and len(wide) == len(long)):
        text = Text(
            "No id in {column:q} is shared by the models in {models:q}, so they were not tried on the same cases. "
            "Choose another id, or see the results by group.",
            column=id_column.name,
            models=models_in.name,
        )
        raise Problem(text)
    return wide


def _differing_columns(columns: list[Column], long: pd.DataFrame, ids: Cells) -> dict[str, str]:
    """Return the names of the columns that differ between the rows of some case, each with the id of such a case."""
    rows = long["row"].to_numpy()
    firsts = long.groupby("case")["row"].transform("min").to_numpy()
    differences = {column.name: _first_difference(column, rows, firsts) for column in columns}
    return {name: str(ids[row]) for name, row in differences.items() if row >= 0}


def _check_columns(models_in: Column, id_column: Column) -> None:
    """Refuse one column as both the model and the id, and a column of too many models."""
    if models_in is id_column:
        raise Problem(Text("{column:q} cannot name both the model and the case.", column=models_in.name))
    if models_in.has_more_values_than(MOST_MODELS):
        text = Text(
            "{column:q} has more than {limit} different values, which is too many models to compare. "
            "Choose the column with the models' names.",
            column=models_in.name,
            limit=MOST_MODELS,
        )
        raise Problem(text)


def _first_difference(column: Column, rows: Ints, firsts: Ints) -> int:
    """Return the first of `rows` whose cell differs from that in its case's first row, or -1."""
    if column.has_more_values_than(_MOST_LABELS):
        codes = series(column).factorize()[0]
    else:
        codes = code_labels([column], LabelRules()).codes()
    differs = codes[rows] != codes[firsts]
    return int(rows[differs.argmax()]) if differs.any() else -1


def _of_model(column: Column, name: str, model: str, rows: Ints) -> Column:
    """Return one model's cells of a stacked column, given its row for each case or -1."""
    absent = Absence(rows < 0, Text("{model:q} has no row with its id", model=model))
    absences = (absent, *(replace(gap, rows=gap.rows[rows]) for gap in column.absences))
    return with_cells(replace(column, name=name, model=model), take_rows(series(column), rows), absences)


def _removals(table: Table, stacking: Stacking, placed: int, cases: int) -> tuple[Removal, ...]:
    """Count the rows that were totals, that lacked a model or an id, and that were merged into a case's first."""
    totals = len(table.totals_rows)
    unplaced = Text("{model:q} or {id:q} is missing", model=stacking.models_in, id=stacking.id)
    removals = (
        Removal("total", Text("a row of totals"), totals),
        Removal("no_id", unplaced, len(table) - totals - placed),
        Removal("merged", Text("another model's row for the same case"), placed - cases),
    )
    return tuple(removal for removal in removals if removal.rows)
