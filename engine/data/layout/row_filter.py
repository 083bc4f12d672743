"""Remove empty lines and repeats of the header from each batch of rows as it is read.

Files that were joined end to end repeat their header, which would otherwise be counted as a case. A batch holds its
rows as Arrow columns, and a column of few values is dictionary-encoded, so that only its different values need testing.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.base.array_types import Flags
from engine.base.problems import Problem
from engine.base.text import Text
from engine.data import limits
from engine.data.arrays import from_texts, pick, to_numpy
from engine.data.layout.column_profile import has_letter
from engine.data.layout.raw_rows import RowBatch
from engine.data.layout.table_layout import Layout
from engine.data.table import name_key

# Limits on the shortcut in `_holds_only_values`, which runs in Python and so is slow on many values.
_FEW_VALUES = 20
_MOST_COLUMNS_TRIED = 20

_MOST_SAMPLED_CELLS = 10**5


class NonRowFilter:
    """Removes empty lines and repeated headers from the batches of one file."""

    def __init__(self, file: str, layout: Layout) -> None:
        self._file = file
        self._names = _keys(from_texts(layout.names))
        self._blank_or_names = {"", *map(name_key, layout.names)}
        self._header_stands_out = _stands_out(layout)

    def sift(self, block: RowBatch) -> RowBatch:
        """Return the batch without the lines that are no rows."""
        self._check_cells(block)
        if any(map(self._holds_only_values, block.columns[:_MOST_COLUMNS_TRIED])):
            return block
        dropped = _rows_where(block, is_blank)
        if self._header_stands_out:
            named = _rows_where(block, lambda cells: to_numpy(pc.is_in(_keys(cells), self._names)))
            for row in np.flatnonzero(named & ~dropped).tolist():
                dropped[row] = self._is_header(block, row)
        if not dropped.any():
            return block
        columns = [pick(cells, ~dropped) for cells in block.columns]
        return replace(block, columns=columns, lines=np.asarray(block.lines)[~dropped])

    def _holds_only_values(self, cells: pa.Array) -> bool:
        """Return whether a column of a few values has no blank and no name, which proves every line a row at once."""
        if not pa.types.is_dictionary(cells.type) or len(cells.dictionary) > _FEW_VALUES:
            return False
        return self._blank_or_names.isdisjoint(map(name_key, cells.dictionary.to_pylist()))

    def _is_header(self, block: RowBatch, row: int) -> bool:
        """Return whether a row repeats the header. Refuse one that repeats it in another order."""
        cells = _keys(from_texts([column[row].as_py() for column in block.columns])).to_pylist()
        names = self._names.to_pylist()
        if cells != names and sorted(cells) == sorted(names):
            raise Problem(
                Text(
                    "In {file}, line {line:plain} repeats the header with the columns in another order. "
                    "Put the columns of both parts in the same order.",
                    file=self._file,
                    line=int(block.lines[row]),
                )
            )
        return bool(cells == names)

    def _check_cells(self, block: RowBatch) -> None:
        """Refuse a cell that is longer than the limit."""
        for cells in block.columns:
            texts = cells.dictionary if pa.types.is_dictionary(cells.type) else cells
            if texts.get_total_buffer_size() > limits.LONGEST_CELL:
                long = _cells_where(cells, lambda values: to_numpy(pc.binary_length(values)) > limits.LONGEST_CELL)
                if long.any():
                    raise limits.long_cell(self._file, int(block.lines[int(long.argmax())]))


def is_blank(cells: pa.Array) -> Flags:
    """Return which cells are empty or hold only spaces."""
    return np.asarray(to_numpy(pc.binary_length(pc.utf8_trim_whitespace(cells))) == 0)


def _stands_out(layout: Layout) -> bool:
    """Return whether a repeated header could be told from a row.

    It can if some name with a letter occurs nowhere in the sampled rows, other than in repeats of the header. Columns
    named A and B may hold the classes A and B, and then a line `A, B` is data.
    """
    keys = [name_key(name) for name in layout.names]
    words = {key for key in keys if has_letter(key)}
    sample = [row.cells[: len(keys)] for row in layout.sample[: _MOST_SAMPLED_CELLS // len(keys)]]
    if words.difference(map(name_key, set().union(*sample))):
        return True
    rows = (list(map(name_key, cells)) for cells in sample)
    return bool(words.difference(*(cells for cells in rows if sorted(cells) != sorted(keys))))


def _keys(cells: pa.Array) -> pa.Array:
    return pc.utf8_lower(pc.utf8_trim_whitespace(cells))


def _rows_where(block: RowBatch, test: Callable[[pa.Array], Flags]) -> Flags:
    """Return the rows whose every cell passes. Few-valued columns go first, and as a rule settle it."""
    rows = np.ones(len(block.lines), np.bool_)
    for cells in sorted(block.columns, key=lambda cells: not pa.types.is_dictionary(cells.type)):
        if not rows.any():
            break
        passed = _cells_where(pick(cells, rows), test)
        if len(passed) == len(rows):
            rows = passed.copy()
        else:
            rows[np.flatnonzero(rows)] = passed
    return rows


def _cells_where(cells: pa.Array, test: Callable[[pa.Array], Flags]) -> Flags:
    """Return which cells pass. Of a dictionary-encoded column, only the different values are tested."""
    if not pa.types.is_dictionary(cells.type):
        return test(cells)
    passed = test(cells.dictionary)
    return passed[to_numpy(cells.indices)] if passed.any() else np.zeros(len(cells), np.bool_)
