"""A listing's columns are prepared here as a spreadsheet should get them.

A listing is a table with a row for each case. Its last columns may be copied as text from the user's file, and the
numbers among them may need another decimal mark.
"""

from collections.abc import Iterator
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from engine.data.arrays import nan_as_null, text_scalar, to_bytes
from engine.data.missing import is_missing
from engine.data.notation import OTHER_MARK, Mark, looks_like_number, written_with
from engine.data.numbers import decimal_mark
from engine.data.table import Column
from engine.features.blocks import Listing

_GLANCE = 1000  # the first cells of a column, which decide whether it holds numbers


def batches_of(listing: Listing) -> Iterator[list[pa.Array]]:
    """Yield the listing in batches of columns, each of numbers or of plain text."""
    for batch in listing.batches():
        for part in batch.combine_chunks().to_batches():
            yield [_plain(cells) for cells in part.columns]


def number_marks(listing: Listing) -> list[Mark | None]:
    """Return the decimal mark of each column whose texts are numbers from the user's file, and None for any other.

    Where a column's cells do not show the mark, it is the whole file's, or else "," if the file is separated by ";".
    """
    table = listing.table
    if table is None:
        return [None] * len(listing.header)
    usual: Mark = decimal_mark(table) or ("," if table.reading.separator == ";" else ".")

    def mark(column: Column) -> Mark | None:
        if column.has_decimal_point:
            return "."
        return (decimal_mark(replace(table, columns=(column,))) or usual) if _has_numbers(column) else None

    return [None] * (len(listing.header) - len(table.columns)) + [mark(column) for column in table.columns]


def with_mark(cells: pa.Array, written: Mark, wanted: Mark) -> pa.Array:
    """Rewrite numbers with the wanted decimal mark. No digit is lost, and words among the numbers stay as they are.

    `written` is the mark that the column uses. Thousands separators go: from "," to ".", "1.234,5" becomes "1234.5".
    """
    content = to_bytes(cells)[1]
    if OTHER_MARK[wanted].encode() not in content and OTHER_MARK[written].encode() not in content:
        return cells
    trimmed = pc.ascii_trim_whitespace(cells)
    uses_column_mark = written_with(trimmed, written)
    changed = pc.replace_substring(pc.replace_substring(trimmed, OTHER_MARK[written], ""), written, wanted)
    if uses_column_mark.all():
        return changed
    # Some cells may use the opposite convention to the rest of their column, so they are converted the other way.
    stray = pc.replace_substring(pc.replace_substring(trimmed, written, ""), OTHER_MARK[written], wanted)
    return pc.if_else(uses_column_mark, changed, pc.if_else(written_with(trimmed, OTHER_MARK[written]), stray, cells))


def _has_numbers(column: Column) -> bool:
    """Tell whether at least half of a column's first filled cells look like numbers."""
    head = column.cells.slice(0, _GLANCE).cast(pa.string()).to_pylist()
    filled = [cell for cell in head if cell and not is_missing(cell)]
    return 2 * sum(map(looks_like_number, filled)) >= len(filled)


def _plain(cells: pa.Array) -> pa.Array:
    if pa.types.is_floating(cells.type):
        return nan_as_null(cells)
    return cells if pa.types.is_integer(cells.type) else cells.cast(pa.string()).fill_null(text_scalar(""))
