"""A table as it was read: every cell is still the user's text.

Every file reader produces a `Table`, and the analysis later reads its columns as labels, numbers or dates. Keeping the
text and the line numbers lets a message quote a cell as the user wrote it, and say where it is.
"""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.base.array_types import Flags, Ints
from engine.base.findings import Finding
from engine.base.language import LANGUAGES
from engine.base.problems import Problem
from engine.base.text import Text
from engine.base.vocabulary import worded
from engine.data.arrays import from_numpy, from_texts, to_numpy
from engine.settings import ReadOptions

_FEW_CODES = 8  # up to so many, a pass over a long column for each code is quicker than one `bincount`


@dataclass(frozen=True)
class Spellings:
    """A column's different cells in the order first seen, and each row's place among them.

    The cells yes, no, yes give the values ["yes", "no"], the codes [0, 1, 0] and the counts [2, 1].
    """

    values: list[str]
    codes: Ints
    counts: Ints


@dataclass(frozen=True, eq=False)
class Absence:
    """Why a column that was put together from several files or rows has nothing for some rows."""

    rows: Flags
    reason: Text
    searched: tuple[str, ...] = ()  # the joined files that lack those rows' ids


@dataclass(frozen=True, eq=False)
class Column:
    """A named column of cells, with what its file declares about it."""

    name: str
    # Text with no nulls, plain or dictionary-encoded. A column computed by Gabarito may hold floats.
    cells: pa.ChunkedArray
    has_decimal_point: bool = False  # its numbers were stored or computed as such, whatever the file's own mark
    # What the file itself declares, as ARFF and Orange's files do.
    role: Literal["class", "meta"] | None = None  # the true class; or a remark that is no attribute
    categories: tuple[str, ...] | None = None  # it is nominal, even in digits; empty where its values are not listed
    codes: tuple[tuple[str, float], ...] = ()  # the number behind each value label, as in SPSS, from the lowest
    description: str = ""  # its variable label
    is_hidden: bool = False  # its sheet does not show it, so it plays no part unless it is chosen
    currency: str = ""  # the sign that its sheet's number format shows beside the cells, which do not hold it
    # What preparing the table leaves behind.
    absences: tuple[Absence, ...] = ()
    taken_from: "Column | None" = None  # before rows were filtered out; all its cells say how it is written
    model: str | None = None  # the model it belongs to, where the file had a row for each case and model
    is_origin: bool = False  # it names the added file that each row came from
    is_join_key: bool = False  # another file was joined by it
    wording: Text | None = None  # of its name, where Gabarito added the column and named it in the reader's language

    @classmethod
    def of(cls, name: str, cells: Sequence[str]) -> "Column":
        """Return a column of these Python strings."""
        return cls(name, pa.chunked_array([from_texts(cells)]))

    def text(self, row: int) -> str:
        """Return one row's cell."""
        return str(self.cells[row].as_py())

    def take(self, rows: Ints) -> "Column":
        """Return the column with only these rows."""
        absences = tuple(replace(absence, rows=absence.rows[rows]) for absence in self.absences)
        return replace(self, cells=self.cells.take(from_numpy(rows)), absences=absences)

    def has_more_values_than(self, limit: int) -> bool:
        """Return whether there are over `limit` different cells.

        This stops early on an identifier, where listing every value would take seconds.
        """
        if len(self.cells) <= limit:
            return False
        is_encoded = pa.types.is_dictionary(self.cells.type)
        if is_encoded and sum(len(chunk.dictionary) for chunk in self.cells.chunks) <= limit:
            return False
        head = self.cells.slice(0, 20 * limit).cast(pa.string())
        return len(pc.unique(head)) > limit or len(self.spellings.values) > limit

    @cached_property
    def spellings(self) -> Spellings:
        """The different cells, with each row's code and the number of rows of each."""
        cells = self.cells.cast(pa.string()) if pa.types.is_floating(self.cells.type) else self.cells
        encoded = pc.dictionary_encode(cells).unify_dictionaries()
        if not len(encoded):
            return Spellings([], np.empty(0, code_type(0)), np.empty(0, np.int64))
        dictionary = encoded.chunk(0).dictionary
        indices = [chunk.indices for chunk in encoded.chunks if len(chunk)]
        # Once rows were taken from a column, its dictionary has values to spare, in another order.
        seen = pc.unique(pa.chunked_array(indices))
        codes = np.concatenate([to_numpy(chunk_indices) for chunk_indices in indices], dtype=code_type(len(dictionary)))
        if not np.array_equal(to_numpy(seen), np.arange(len(dictionary))):
            places = np.zeros(len(dictionary), code_type(len(seen)))
            places[to_numpy(seen)] = np.arange(len(seen))
            codes = places[codes]
        return Spellings(dictionary.take(seen).to_pylist(), codes, count_codes(codes, len(seen)))


@dataclass(frozen=True)
class SavedMatrix:
    """A confusion matrix that was found in a file, or the reason that its counts cannot be used."""

    classes: tuple[str, ...]
    counts: tuple[tuple[int, ...], ...]  # a row for each true class; none where a cell is no count
    is_transposed: bool = False  # in the file, the true classes are the columns
    is_titled: bool = False  # the file says for certain which side is which
    fault: Text | None = None  # why there are no counts
    holds_shares: bool = False
    name: str = ""  # its own title, if it has one
    is_training: bool = False  # the file says that it counts the training data
    others: tuple["SavedMatrix", ...] = ()  # the file's later matrices, with the same classes in the same order


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of equal length, with where each row stood in the file and how the file was read."""

    name: str
    columns: tuple[Column, ...]  # their names are distinct, whatever the letter case
    # Where each row starts in the file or sheet, counted from 1. A range when no line was passed over.
    lines: range | Ints
    reading: ReadOptions = field(default_factory=ReadOptions)  # what the reader settled on
    sheets: tuple[str, ...] = ()
    totals_rows: tuple[int, ...] = ()  # rows that sum up the others; every analysis leaves them out
    findings: tuple[Finding, ...] = ()
    hidden_rows: int = 0  # those of the sheet that were left out at the user's wish
    matrix: SavedMatrix | None = None  # where the file has the shape of a confusion matrix

    @classmethod
    def of(cls, columns: Mapping[str, Sequence[object]], name: str = "table") -> "Table":
        """Return a table of these cells as text, with lines numbered as if below a header."""
        built_columns = tuple(Column.of(key, [str(cell) for cell in cells]) for key, cells in columns.items())
        return cls(name, built_columns, range(2, 2 + len(built_columns[0].cells)))

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    def find(self, name: str) -> Column | None:
        """Return the column of this name, whatever its letter case, or None."""
        return self._by_key.get(name_key(name)) or self._by_translation.get(name_key(name))

    @cached_property
    def _by_translation(self) -> dict[str, Column]:
        """Gabarito's own columns by their names in each language, since a saved analysis may name one in any."""
        found = {}
        for column in (column for column in self.columns if column.wording):
            for language in LANGUAGES:
                with worded(language):
                    found[name_key(str(column.wording))] = column
        return found

    def column(self, name: str) -> Column:
        """Return the column of this name, or raise a Problem that lists the columns."""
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
        """Return the line of the file on which each of these rows starts."""
        return rows + self.lines.start if isinstance(self.lines, range) else self.lines[rows]

    def take(self, rows: Ints) -> "Table":
        """Return the table with only these rows."""
        rows = np.asarray(rows, np.int64)
        return replace(
            self,
            columns=tuple(column.take(rows) for column in self.columns),
            lines=self.lines_of(rows),
            totals_rows=tuple(np.flatnonzero(np.isin(rows, self.totals_rows)).tolist()),
        )

    @cached_property
    def _by_key(self) -> dict[str, Column]:
        return {name_key(column.name): column for column in self.columns}


def name_key(name: str) -> str:
    """Return the form in which names match, whatever their letter case, Unicode form and surrounding spaces."""
    return unicodedata.normalize("NFC", name.strip().casefold())


def code_type(values: int) -> np.dtype[Any]:
    """Return the smallest integer type that holds -1 and a code for each of so many values."""
    return np.min_scalar_type(-max(values, 1) - 1)


def count_codes(codes: Ints, values: int) -> Ints:
    """Return how often each code occurs. All must lie from 0 to one below `values`, so none may be a missing -1."""
    step = max(2**16, values)  # bincount widens what it is given to eight bytes a row
    if values <= _FEW_CODES and len(codes) > step:
        return np.array([np.count_nonzero(codes == code) for code in range(values)], np.int64)
    counts = np.zeros(values, np.int64)
    for start in range(0, len(codes), step):
        counts += np.bincount(codes[start : start + step], minlength=values)
    return counts
