"""Parquet files. Their typed columns become the text that a CSV file of them would hold."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.base.findings import Finding, Severity
from engine.base.problems import Problem
from engine.base.progress import Checkpoint
from engine.base.text import Text
from engine.data import limits
from engine.data.arrays import from_numpy, from_texts
from engine.data.layout.table_layout import distinct_names
from engine.data.source import Source
from engine.data.table import Column, Table
from engine.settings import ReadOptions

_CELLS_A_BATCH = 2**20
_EMPTY, _TRUE, _FALSE, _POINT_ZERO = from_texts(["", "True", "False", ".0"])
(_FIRST_WITH_EXPONENT,) = from_numpy(np.array([1e16]))  # from here up, Python writes a float with an exponent
_PERIOD = "pandas.period"
_UNNAMED_INDEX = "__index_level_"  # the row numbers that pandas keeps


def recognises(source: Source) -> bool:
    """Return whether a file has Parquet's signature.

    A text file may start with a column named PAR1, so more is required: the byte that opens Parquet's first page, or
    the footer, which ends in a length whose top byte is zero and in PAR1 again (PARE if encrypted).
    """
    content = source.content
    return content.startswith(b"PAR1\x15") or (content[:4] in (b"PAR1", b"PARE") and content[-5:-1] == b"\0PAR")


def read(source: Source, options: ReadOptions, checkpoint: Checkpoint) -> Table:
    """Read every column that has one plain value a cell, and warn of the others."""
    from pyarrow.parquet import ParquetFile  # slow to load, and no other format needs it

    file = source.name
    with _decoding(file):
        parquet = ParquetFile(pa.BufferReader(source.content))
        schema = parquet.schema_arrow
        rows = parquet.metadata.num_rows
        _check_limits(file, parquet.metadata, len(schema))
        kept = {index: field.name for index, field in enumerate(schema) if not field.name.startswith(_UNNAMED_INDEX)}
        # pandas says here which columns of numbers are categories: Parquet itself keeps that only for text.
        described = (schema.pandas_metadata or {}).get("columns", ())
        nominal = {column.get("field_name") for column in described if column.get("pandas_type") == "categorical"}
        names = distinct_names({index: name.strip() for index, name in kept.items()})
        columns = {
            index: _TypedColumn(name, schema.field(index), nominal=kept[index] in nominal)
            for index, name in zip(kept, names, strict=True)
        }
        done = size = 0
        for batch in parquet.iter_batches(max(1000, _CELLS_A_BATCH // len(schema))):
            size += sum(column.add(batch.column(index)) for index, column in columns.items())
            limits.check_unpacked(file, size)
            done += len(batch)
            checkpoint(Text("Reading {file}", file=file), done / rows)
    plain = tuple(column.finished() for column in columns.values() if column.is_plain)
    others = [column.name for column in columns.values() if not column.is_plain]
    nested = Text(
        "These columns of {file} hold lists, records or raw bytes, and cannot be read: {names:q}. "
        "To use one, export it with one plain value a cell.",
        file=file,
        names=others,
    )
    if not plain:
        raise Problem(nested)
    findings = (Finding("columns_nested", Severity.WARNING, nested),) if others else ()
    # Numbered as in a spreadsheet, where the names take the first line.
    return Table(file, plain, range(2, 2 + done), ReadOptions(decimal=options.decimal), findings=findings)


def _check_limits(file: str, metadata: Any, columns: int) -> None:
    """Refuse a file whose metadata shows it to be empty or too large."""
    if not (metadata.num_rows and columns):
        raise Problem(Text("{file} has a header but no rows below it. Export it again with its rows.", file=file))
    limits.check_columns(file, columns)
    limits.check_rows(file, metadata.num_rows)
    limits.check_cells(file, metadata.num_rows * columns)
    limits.check_unpacked(
        file, sum(metadata.row_group(index).total_byte_size for index in range(metadata.num_row_groups))
    )


@contextmanager
def _decoding(file: str) -> Iterator[None]:
    """Turn pyarrow's errors into the Problem that the file is damaged."""
    try:
        yield
    except MemoryError:
        raise
    except (pa.ArrowException, OSError, ValueError) as error:
        text = Text("{file} is a Parquet file that is damaged, cut off or encrypted. Export it again.", file=file)
        raise Problem(text) from error


class _TypedColumn:
    """Gathers a column's batches as text."""

    def __init__(self, name: str, field: pa.Field, *, nominal: bool) -> None:
        kind = field.type
        self.name = name
        self.is_plain = not pa.types.is_nested(kind)
        self._has_decimal_point = pa.types.is_floating(kind) or pa.types.is_decimal(kind)
        self._frequency = _period_frequency(field)
        self._categories: dict[str, None] | None = {} if nominal or pa.types.is_dictionary(kind) else None
        self._few_valued: bool | None = None
        self._chunks: list[pa.Array] = []

    def add(self, values: pa.Array) -> int:
        """Add a batch of values, and return the number of bytes that they take as text."""
        if not self.is_plain:
            return 0
        try:
            if self._categories is not None and pa.types.is_dictionary(values.type):
                self._categories |= dict.fromkeys(_as_text(values.dictionary).to_pylist())
            cells = _periods_as_text(values, self._frequency) if self._frequency else _as_text(values)
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
            self.is_plain = False
            self._chunks = []
            return 0
        # The first batch decides: a column is dictionary-encoded if at most a quarter of its cells are distinct.
        if self._few_valued is None:
            self._few_valued = 4 * len(pc.unique(cells)) <= len(cells)
        self._chunks.append(cells.dictionary_encode() if self._few_valued else cells)
        return int(self._chunks[-1].nbytes)

    def finished(self) -> Column:
        """Return the column of all the batches."""
        cells = pa.chunked_array(self._chunks).unify_dictionaries()
        categories = None if self._categories is None else tuple(self._categories)
        return Column(self.name, cells, self._has_decimal_point, categories=categories)


def _as_text(values: pa.Array) -> pa.Array:
    """Return typed values as a CSV file would hold them, with an empty cell for a null."""
    if pa.types.is_dictionary(values.type):
        return _as_text(values.dictionary).take(values.indices).fill_null(_EMPTY)
    if pa.types.is_boolean(values.type):
        cells = pc.if_else(values, _TRUE, _FALSE)
    elif pa.types.is_timestamp(values.type):
        cells = pc.replace_substring_regex(pc.local_timestamp(values).cast(pa.string()), r"( 00:00:00)?(\.0+)?$", "")
    elif pa.types.is_floating(values.type):
        cells = _floats_as_text(values)
    elif pa.types.is_decimal(values.type):
        # Databases pad every value to the column's scale, and a zero then comes out as 0E-10.
        cells = pc.replace_substring_regex(values.cast(pa.string()), r"^(-?\d+)\.0+$|^(0)E-\d+$", r"\1\2")
    else:
        cells = values.cast(pa.string())
        cells.validate(full=True)
    return cells.fill_null(_EMPTY)


def _floats_as_text(values: pa.Array) -> pa.Array:
    """Write a whole number in full and with ".0", as pandas does. Arrow would write a long id as 1.0000376e+10."""
    wide = values.cast(pa.float64())
    is_whole = pc.and_(pc.equal(pc.trunc(wide), wide), pc.less(pc.abs(wide), _FIRST_WITH_EXPONENT))
    cells = values.cast(pa.string())
    digits = wide.filter(is_whole).cast(pa.int64()).cast(pa.string())
    return pc.replace_with_mask(cells, is_whole, pc.binary_join_element_wise(digits, _POINT_ZERO, _EMPTY))


def _period_frequency(field: pa.Field) -> str | None:
    """Return the length of the periods, such as "M", in a column where pandas stored each as a running number."""
    # Arrow knows the type only once pandas has registered it, and until then leaves it in the metadata.
    if getattr(field.type, "extension_name", None) == _PERIOD:
        return str(field.type.freq)
    metadata = field.metadata or {}
    if metadata.get(b"ARROW:extension:name") == _PERIOD.encode():
        return str(json.loads(metadata.get(b"ARROW:extension:metadata", b"{}")).get("freq", "")) or None
    return None


def _periods_as_text(values: pa.Array, frequency: str) -> pa.Array:
    """Return pandas' running numbers of periods as names such as 2025-01."""
    import pandas as pd  # slow to load, and only its own files hold periods

    numbers = getattr(values, "storage", values).dictionary_encode()
    names = [str(pd.Period(ordinal=number, freq=frequency)) for number in numbers.dictionary.to_pylist()]
    return from_texts(names).take(numbers.indices).fill_null(_EMPTY)
