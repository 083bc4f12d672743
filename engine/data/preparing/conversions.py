"""Bringing an added file to the first file's decimal mark, scale, labels and order of day and month.

Files must agree in these before their rows can share a column. `how` holds the conversions chosen for one added file:
its `factors` are (column, multiplier) and its `renames` are (column, old label, new label). A file's `place` is its
index among the added files. Cells stay text throughout.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.base.array_types import Floats
from engine.base.findings import Finding, Remedy, Severity
from engine.base.remembered import remembered
from engine.base.text import Joined, Text
from engine.data.arrays import from_numpy, from_texts, to_bytes
from engine.data.labels import label_key
from engine.data.missing_codes import likely_codes
from engine.data.numbers import decimal_mark, read_numbers, settle_mark
from engine.data.preparing.dates import read_dates
from engine.data.preparing.results import taking_as_written
from engine.data.table import Column, Table, name_key
from engine.settings import AddedFile

_DIGITS_KEPT = 13  # 15.2 * 0.01 must be 0.152, to tie with the other file's and to meet a cut-off
_DAY_AND_MONTH_AS_NUMBERS = r"^\s*(?P<first>\d\d?)[-/.](?P<second>\d\d?)[-/.](?:\d{4}|\d\d)(?P<time>[T\s,:].*)?$"
_ROWS_INSPECTED = 1000
_FEWEST_ROWS_INSPECTED = 50  # of each file, where many files share the search for dates
_LIMIT = r"^\s*(?P<sign>[<>≤≥]=?)?(?P<number>.*)$"
_WITH_A_COMMA = (
    r"^(?:[-+−<>≤≥=\s$€£]|R\$|US\$)*(?:[1-9]\d{0,2}(?:[. ']\d{3})+(?:,\d*)?|\d*,\d+(?:[eE][-+]?\d+)?)[%€\s]*$"
)


def apply_conversions(table: Table, how: AddedFile) -> Table:
    """Return the file with its columns rescaled and relabelled. To be rescaled, it must have decimal points."""
    columns = {column.name: column for column in table.columns}
    for name, factor in how.factors:
        column = table.column(name)
        columns[column.name] = _rescaled(table, column, factor)
    for name, renames in _renames_by_column(how).items():
        column = table.column(name)
        columns[column.name] = _relabelled(column, renames)
    return replace(table, columns=tuple(columns.values()))


def conversion_notes(file: str, how: AddedFile, place: int) -> Iterator[Finding]:
    """Yield a note for each converted column, with the click that undoes it."""
    texts = {
        name: Text("In {file}, {column:q} was multiplied by {factor:exact}.", file=file, column=name, factor=factor)
        for name, factor in how.factors
    }
    for name, renames in _renames_by_column(how).items():
        pairs = Joined(*(Text("{old:q} as {new:q}", old=old, new=new) for old, new in renames.items()), between=", ")
        texts[name] = Text("In {file}, {column:q} was read with {pairs}.", file=file, column=name, pairs=pairs)
    for name, text in texts.items():
        remedy = Remedy(Text("Take it as written"), partial(taking_as_written, place, (name,)))
        yield Finding("file_converted", Severity.NOTE, text, remedy)


def with_own_date_orders(files: Sequence[Table], ids: Sequence[str]) -> list[Table]:
    """Where the files disagree on the order of day and month, rewrite each one's dates with the year first.

    A file whose dates do not tell is left as it is, and is then read as any such column is.
    """
    files = list(files)
    shared = dict.fromkeys(name_key(name) for file in files[1:] for name in file.names)
    for name in (name for name in shared if name not in map(name_key, ids)):
        columns = {place: column for place, file in enumerate(files) if (column := file.find(name))}
        # One look at all the files together settles the usual case, in which no two can disagree.
        if len(columns) < 2 or not _may_hold_dates(columns.values()):
            continue
        has_day_first_dates, has_month_first_dates = _parts_over_twelve(columns.values())
        if not (has_day_first_dates and has_month_first_dates):
            continue
        orders = {place: _is_month_first(column) for place, column in columns.items()}
        if not {True, False} <= set(orders.values()):
            continue
        for place, column in columns.items():
            if orders[place] is not None:
                dated = tuple(_with_year_first(one) if one is column else one for one in files[place].columns)
                files[place] = replace(files[place], columns=dated)
    return files


def _may_hold_dates(columns: Collection[Column]) -> bool:
    """Tell whether any of the columns has a date such as 03/02/2025 in its first rows."""
    rows = max(_FEWEST_ROWS_INSPECTED, 2 * _ROWS_INSPECTED // max(len(columns), 2))
    cells = _values_in(column.cells.slice(0, rows) for column in columns)
    return bool(pc.any(pc.match_substring_regex(cells, _DAY_AND_MONTH_AS_NUMBERS)).as_py())


def _values_in(parts: Iterable[pa.ChunkedArray]) -> pa.ChunkedArray:
    """Return some cells as plain text. Where they are dictionary-encoded, their dictionary stands for them."""
    chunks = (chunk for part in parts for chunk in part.chunks)
    values = (chunk.dictionary if pa.types.is_dictionary(chunk.type) else chunk for chunk in chunks)
    texts = [array if pa.types.is_string(array.type) else array.cast(pa.string()) for array in values]
    return pa.chunked_array(texts, pa.string())


def _parts_over_twelve(columns: Iterable[Column]) -> tuple[bool, bool]:
    """Tell whether the first number of any date such as 13/02/2025 is above 12, and whether the second of any is."""
    parts = pc.extract_regex(
        pc.unique(_values_in(column.cells for column in columns)), _DAY_AND_MONTH_AS_NUMBERS
    ).drop_null()
    first, second = (pc.max(part.cast(pa.int8())).as_py() > 12 for part in parts.flatten()[:2])
    return first, second


def _is_month_first(column: Column) -> bool | None:
    """Return None unless the column holds dates such as 13/02/2025 that settle the order one way."""
    if not _may_hold_dates([column]):
        return None
    is_first_late, is_second_late = _parts_over_twelve([column])
    return None if is_first_late == is_second_late else is_second_late


def _with_year_first(column: Column) -> Column:
    """Rewrite dates such as 13/02/2025 as 2025-02-13, keeping any time of day."""
    cells = column.cells.cast(pa.string())
    days = pa.array(read_dates(column).days, from_pandas=True).cast(pa.string())
    times = pc.struct_field(pc.extract_regex(cells, _DAY_AND_MONTH_AS_NUMBERS), "time")
    return replace(column, cells=pc.coalesce(pc.binary_join_element_wise(days, times, ""), cells))


def _renames_by_column(how: AddedFile) -> dict[str, dict[str, str]]:
    renames: dict[str, dict[str, str]] = {}
    for name, old, new in how.renames:
        renames.setdefault(name, {})[old] = new
    return renames


def _relabelled(column: Column, renames: dict[str, str]) -> Column:
    """Return the column with each renamed label, however it is spelt, replaced by its new name."""
    new = {label_key(old): label for old, label in renames.items()}
    spellings = from_texts([new.get(label_key(spelling), spelling) for spelling in column.spellings.values])
    cells = spellings.take(from_numpy(column.spellings.codes))
    return replace(column, cells=pa.chunked_array([cells]), categories=None)


def _rescaled(table: Table, column: Column, factor: float) -> Column:
    """Multiply a column's numbers by the factor.

    A measuring limit such as `<5` keeps its `<`. A word, or a missing-value code such as -1 or 999, stays as it is.
    """
    cells = column.cells.cast(pa.string())
    parts = pc.extract_regex(cells, _LIMIT)
    numbers = pc.coalesce(pc.struct_field(parts, "number"), cells)
    values = read_numbers(table, replace(column, cells=numbers)).values
    codes = [code for code in likely_codes(values) if not 0 <= code <= 100]
    values = _rounded(np.where(np.isin(values, codes), np.nan, values) * factor)
    written = pc.binary_join_element_wise(pc.struct_field(parts, "sign"), from_numpy(values).cast(pa.string()), "")
    return replace(column, cells=pc.if_else(pa.array(np.isfinite(values)), written, cells))


def _rounded(values: Floats) -> Floats:
    """Round to `_DIGITS_KEPT` significant digits."""
    with np.errstate(all="ignore"):
        # 10 ** 22 is the largest power of ten that a float holds exactly.
        unit = 10.0 ** np.clip(_DIGITS_KEPT - np.ceil(np.log10(np.abs(values))), 0, 22)
        return np.asarray(np.round(values * unit) / unit)


def write_numbers_alike(tables: Sequence[Table]) -> bool:
    """Return whether the tables' cells can share a column with no change of decimal mark."""
    return len(tables) == 1 or all(map(_has_only_points, tables)) or len(set(map(_number_habits, tables))) == 1


@remembered
def _has_only_points(table: Table) -> bool:
    """Tell quickly whether commas part a file's cells, and its first rows hold no comma that could be a decimal one."""
    if table.reading.separator != "," or table.reading.decimal or any(one.has_decimal_point for one in table.columns):
        return False
    heads = _values_in(column.cells.slice(0, _ROWS_INSPECTED) for column in table.columns)
    return not any(b"," in to_bytes(chunk)[1] for chunk in heads.chunks)


@remembered
def _number_habits(table: Table) -> tuple[object, ...]:
    return decimal_mark(table), table.reading.separator, any(column.has_decimal_point for column in table.columns)


def with_points(table: Table, keep: str | None = None) -> Table:
    """Settle each column's decimal mark within its own file, and make it a point. `keep` names an id to leave alone."""
    columns = []
    findings = list(table.findings)
    for column in table.columns:
        if keep and column is table.find(keep):
            columns.append(column)
            continue
        mark, doubt = settle_mark(table, column)
        findings += filter(None, [doubt])
        columns.append(
            replace(column, cells=_with_decimal_points(column) if mark == "," else column.cells, has_decimal_point=True)
        )
    return replace(table, columns=tuple(columns), findings=tuple(findings))


def _with_decimal_points(column: Column) -> pa.ChunkedArray:
    """Rewrite the numbers that have a decimal comma with a point, and with no thousands mark."""
    cells = column.cells.cast(pa.string())
    pointed = pc.replace_substring(pc.replace_substring(cells, ".", ""), ",", ".")
    return pc.if_else(pc.match_substring_regex(cells, _WITH_A_COMMA), pointed, cells)
