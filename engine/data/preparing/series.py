"""Columns as pandas holds them, and back. The cells stay in Arrow's memory, and stay text."""

from dataclasses import replace
from typing import Any, TypeAlias

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from engine.base.array_types import Ints
from engine.data.missing import MISSING
from engine.data.table import Absence, Column, Table

Cells: TypeAlias = "pd.Series[Any]"


def series(column: Column) -> Cells:
    """Return a column's cells as a pandas series of text."""
    return pd.Series(pd.arrays.ArrowExtensionArray(column.cells.cast(pa.string())))


def with_cells(column: Column, cells: Cells, absences: tuple[Absence, ...]) -> Column:
    """Return the column with these cells and absences in place of its own. Nulls become empty cells."""
    texts = _arrow(cells.fillna(""))
    if pa.types.is_dictionary(column.cells.type):
        texts = pc.dictionary_encode(texts).unify_dictionaries()
    return replace(column, cells=texts, absences=absences, taken_from=None)


def take_rows(cells: Cells, rows: Ints) -> Cells:
    """Return the cells of these rows, with a null for row -1."""
    return pd.Series(cells.array.take(rows, allow_fill=True))


def ids_of(table: Table, name: str) -> Cells:
    """Return a column's ids without surrounding spaces. A missing id is null, and so is a totals row's."""
    ids = series(table.column(name)).str.strip()
    is_missing = ids.str.lower().isin(MISSING).to_numpy(bool, copy=True)
    is_missing[list(table.totals_rows)] = True
    return ids.mask(is_missing) if is_missing.any() else ids


def distinct(cells: Cells) -> pa.Array:
    """Return the different cells that are not null."""
    return pc.unique(_arrow(cells.dropna()))


def _arrow(cells: Cells) -> pa.ChunkedArray:
    return pa.table({"cells": cells})["cells"]
