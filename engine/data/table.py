"""A table as it was read: every cell is still the user's text."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from engine.findings import Finding
from engine.problems import Problem
from engine.settings import ReadOptions
from engine.text import Text

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Spellings:
    """A column's different cells in the order first seen, and each row's place among them."""

    values: list[str]
    codes: Ints
    counts: Ints


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    # Text with no nulls, plain or dictionary-encoded. A column computed by Gabarito may hold floats.
    cells: pa.ChunkedArray

    @classmethod
    def of(cls, name: str, cells: Sequence[str]) -> "Column":
        return cls(name, pa.chunked_array([pa.array(cells, pa.string())]))

    def text(self, row: int) -> str:
        return str(self.cells[row].as_py())

    def has_more_values_than(self, limit: int) -> bool:
        """Stops early on an identifier, where listing every value would take seconds."""
        if len(self.cells) <= limit:
            return False
        head = self.cells.slice(0, 20 * limit).cast(pa.string())
        return len(pc.unique(head)) > limit or len(self.spellings.values) > limit

    @cached_property
    def spellings(self) -> Spellings:
        cells = self.cells.cast(pa.string()) if pa.types.is_floating(self.cells.type) else self.cells
        chunks = pc.dictionary_encode(cells).unify_dictionaries().chunks
        values = chunks[0].dictionary.to_pylist() if chunks else []
        codes = np.empty(len(cells), code_type(len(values)))
        counts = np.zeros(len(values), np.int64)
        start = 0
        for chunk in chunks:
            indices = chunk.indices.to_numpy()
            codes[start : start + len(chunk)] = indices
            np.add.at(counts, indices, 1)
            start += len(chunk)
        return Spellings(values, codes, counts)


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: tuple[Column, ...]  # their names are distinct, whatever the letter case
    # Where each row starts in the file or sheet, counted from 1. A range when no line was passed over.
    lines: range | Ints
    reading: ReadOptions = ReadOptions()  # what the reader settled on
    sheets: tuple[str, ...] = ()
    totals_rows: tuple[int, ...] = ()  # rows that sum up the others; every analysis leaves them out
    findings: tuple[Finding, ...] = ()

    @classmethod
    def of(cls, columns: Mapping[str, Sequence[object]], name: str = "table") -> "Table":
        made = tuple(Column.of(key, [str(cell) for cell in cells]) for key, cells in columns.items())
        return cls(name, made, range(2, 2 + len(made[0].cells)))

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    def find(self, name: str) -> Column | None:
        return self._by_key.get(name_key(name))

    def column(self, name: str) -> Column:
        if (found := self.find(name)) is None:
            raise Problem(
                Text(
                    "{file} has no column {name:q}. Choose among its columns: {names:q}.",
                    file=self.name,
                    name=name,
                    names=self.names,
                )
            )
        return found

    def lines_of(self, rows: Ints) -> Ints:
        return rows + self.lines.start if isinstance(self.lines, range) else self.lines[rows]

    def take(self, rows: Ints) -> "Table":
        return replace(
            self,
            columns=tuple(Column(column.name, column.cells.take(rows)) for column in self.columns),
            lines=self.lines_of(rows),
            totals_rows=tuple(np.flatnonzero(np.isin(rows, self.totals_rows)).tolist()),
        )

    @cached_property
    def _by_key(self) -> dict[str, Column]:
        return {name_key(column.name): column for column in self.columns}


def name_key(name: str) -> str:
    """Column names match whatever their letter case, Unicode form and surrounding spaces."""
    return unicodedata.normalize("NFC", name.strip().casefold())


def code_type(values: int) -> np.dtype[Any]:
    """The smallest integer type that holds -1 and a code for each of so many values."""
    return np.min_scalar_type(-max(values, 1) - 1)
