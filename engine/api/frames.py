"""DataFrames in and out. One that comes in is packed as Parquet, and then read like any such file.

This serves the Python calls, which take a pandas DataFrame wherever they take a file, and can return the report's
tables as DataFrames. A `Grid` is a small table of results. A `Listing` has a line for each of the user's rows.
"""

import io
from typing import Any

import pandas as pd
import pyarrow as pa
from pandas.api import types
from pyarrow import parquet

from engine.analysis import Analysis
from engine.base.number_format import Number
from engine.base.text import withholding
from engine.data.layout.table_layout import distinct_names
from engine.data.missing import MISSING
from engine.data.notation import Mark
from engine.data.source import Source
from engine.features.blocks import Cell, Grid, Listing
from engine.features.outputs.document import build_document
from engine.report.listing_cells import batches_of, number_marks, with_mark

_IDENTIFIER_LIKE = r"\s*[-+]?(?:0\d|\d{16,}$)"  # as numbers, 007 and long identifiers would lose digits


def rows_source(frame: object, name: str) -> Source:
    """Pack a DataFrame as Parquet. A named index becomes a column; an unnamed one only numbers the rows."""
    frame = _checked(frame)
    levels = [index for index, level in enumerate(frame.index.names) if level is not None and level not in list(frame)]
    columns = [(frame.index.names[index], frame.index.get_level_values(index).to_series()) for index in levels]
    columns += frame.items()
    packed = io.BytesIO()
    table = pa.table([_as_arrow(values) for _, values in columns], _column_names([label for label, _ in columns]))
    parquet.write_table(table, packed, compression="none")
    return Source(name, packed.getvalue())


def costs_source(frame: object) -> Source:
    """Pack a DataFrame of costs. The true classes are its index or, if that only numbers rows, its first column.

    The first column is taken for the classes only if it is not numeric, or the frame has more columns than rows.
    """
    frame = _checked(frame)
    unlabelled = not frame.empty and frame.index.equals(pd.RangeIndex(len(frame)))
    if unlabelled and (frame.shape[1] > len(frame) or not types.is_numeric_dtype(frame.iloc[:, 0])):
        frame = frame.set_index(frame.columns[0])
    return rows_source(frame.rename_axis(index="true class"), "costs DataFrame")


def report_tables(analysis: Analysis, *, rows: bool) -> dict[str, pd.DataFrame]:
    """Return the report's tables by name. Without `rows`, whatever names a person or an id is withheld."""
    with withholding(withheld=not rows):
        tables = build_document(analysis, rows=rows).tables()
        return {table.key: _of_grid(table) if isinstance(table, Grid) else _of_listing(table) for table in tables}


def _checked(frame: object) -> pd.DataFrame:
    if not isinstance(frame, pd.DataFrame):
        raise TypeError(f"expected a path or a pandas DataFrame, not {type(frame).__name__}")
    return frame


def _column_names(labels: Any) -> list[str]:
    names = (" ".join(map(str, label)) if isinstance(label, tuple) else str(label) for label in labels)
    return distinct_names({index: name.strip() for index, name in enumerate(names)})


def _as_arrow(values: "pd.Series[Any]") -> pa.Array:
    """Convert a column to Arrow. Categories, booleans, numbers and dates keep their type, and the rest become text."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        codes = values.cat.codes.to_numpy()
        return pa.DictionaryArray.from_arrays(pa.array(codes, mask=codes < 0), list(map(str, values.cat.categories)))
    if isinstance(values.dtype, pd.SparseDtype):
        values = pd.Series(values.to_numpy())
    if types.infer_dtype(values) == "decimal":  # or a padded zero would become 0E-10
        values = values.map("{:f}".format, na_action="ignore")
    return pa.array(values if values.dtype.kind in "biufM" else values.astype("string"), from_pandas=True)


def _of_grid(grid: Grid) -> pd.DataFrame:
    def plain(cell: Cell) -> object:
        return cell.value if isinstance(cell, Number) else str(cell) or None

    grid = grid.for_spreadsheets()
    frame = pd.DataFrame([list(map(plain, row)) for row in grid.rows], columns=_column_names(grid.header))
    for name in frame.columns[frame.isna().all()]:
        frame[name] = frame[name].astype(float)
    return frame


def _of_listing(listing: Listing) -> pd.DataFrame:
    names = _column_names(listing.header)
    parts = [pa.table(batch, names) for batch in batches_of(listing)]
    if not parts:
        return pd.DataFrame(columns=names)
    columns = zip(names, pa.concat_tables(parts).columns, number_marks(listing), strict=True)
    return pd.DataFrame({name: _series(cells, mark) for name, cells, mark in columns})


def _series(cells: pa.ChunkedArray, mark: Mark | None) -> Any:
    """Return a listing's column for pandas, with text turned into integers or floats where that loses nothing.

    `mark` is the decimal mark of a column whose texts are numbers, and None for any other. Empty cells become missing.
    """
    values = cells.to_pandas()
    if not pa.types.is_string(cells.type):
        return values
    if mark and not values.str.match(_IDENTIFIER_LIKE).any():
        with_decimal_point = pa.chunked_array([with_mark(chunk, mark, ".") for chunk in cells.chunks]).to_pandas()
        numbers = with_decimal_point.mask(values.str.strip().str.lower().isin(MISSING))
        for kind in ("int64", "float64"):
            try:
                return numbers.astype(kind)
            except (ValueError, TypeError):
                continue
    return values.mask(values == "")
