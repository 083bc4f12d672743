"""Read a column, or one typed cell, as numbers.

A "mark" is the decimal separator, a point or a comma. A "word" is a cell that is neither a number nor missing.

Cells arrive as text, and `1.500` is 1.5 with one mark and 1500 with the other. So the mark is settled once for a column
(`settle_mark`) before its cells are converted, and any doubt is returned as a `Finding`, a warning for the user.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from engine.base.array_types import Flags, Floats
from engine.base.findings import Finding, Remedy, Severity
from engine.base.problems import Problem
from engine.base.text import Text
from engine.data.arrays import from_bytes, from_texts, pick, to_bytes, to_numpy
from engine.data.missing import MISSING
from engine.data.notation import OTHER_MARK, Mark, matches, normalise_numbers, values_with, written_with
from engine.data.table import Column, Table
from engine.data.threads import in_parallel

_ROWS_INSPECTED = 1000  # rows enough to see how a column writes its numbers
_SLICE_ROWS = 2**17
_MOST_COLUMNS_ASKED = 200  # columns inspected for the mark of the whole table
_MISSING = "(?i)^[\\s\u00a0]*(?:" + "|".join(map(re.escape, sorted(MISSING))) + ")[\\s\u00a0]*$"
# A fraction whose point cannot be a thousands mark, a whole number, or an empty cell.
_PLAIN = r"^-?(?:0\.\d+|\d+\.(?:\d\d?|\d{4,})|\d*)$"
_USUAL_MARK: dict[str | None, Mark] = {",": ".", ";": ","}  # by the separator between a file's cells
_STARTS_A_NUMBER = np.isin(np.arange(256), list(b"0123456789-+."))


@dataclass(frozen=True)
class Numbers:
    """A column read as numbers, with any doubt about its decimal mark."""

    values: Floats  # NaN where the cell is missing or is no number
    words: int = 0  # how many cells are neither a number nor missing
    findings: tuple[Finding, ...] = ()


class TwoReadings(Problem):
    """A typed number such as 1.500, whose mark may be a decimal mark or a thousands mark."""

    def __init__(self, typed: str, as_decimal: float, as_thousands: float) -> None:
        super().__init__(
            Text(
                "{typed:q} can be read two ways: {small:exact} or {large:exact}.",
                typed=typed,
                small=as_decimal,
                large=as_thousands,
            )
        )
        self.readings = (as_decimal, as_thousands)


class _Converted(NamedTuple):
    """Some consecutive cells read as numbers, with a flag for each cell that is a word."""

    values: Floats
    words: Flags | None = None
    stray: str | None = None  # a number written with the other decimal mark


def read_numbers(table: Table, column: Column) -> Numbers:
    """Read a column as numbers. This never fails: a column of words gives all NaN."""
    if pa.types.is_floating(column.cells.type):
        return Numbers(np.concatenate([np.empty(0), *map(to_numpy, column.cells.chunks)]))
    mark, doubt = settle_mark(table, column)
    values = np.empty(len(column.cells))
    start = 0
    words = 0
    stray = None
    for part in _converted_slices(column, mark):
        values[start : start + len(part.values)] = part.values
        start += len(part.values)
        words += 0 if part.words is None else int(np.count_nonzero(part.words))
        stray = stray or part.stray
    if stray is not None and not column.has_decimal_point:
        doubt = _mixed_marks_finding(column, stray, mark)
    return Numbers(values, words, () if doubt is None else (doubt,))


def decimal_mark(table: Table) -> Mark | None:
    """Return the decimal mark that the user chose, else the one that the columns agree on, else None."""
    if table.reading.decimal is not None:
        return table.reading.decimal
    marks: set[Mark] = set()
    for column in table.columns[:_MOST_COLUMNS_ASKED]:
        if not column.has_decimal_point:
            cells = column.cells.slice(0, _ROWS_INSPECTED).cast(pa.string()).combine_chunks()
            likely, _ = normalise_numbers(cells)
            mostly_numbers = 2 * np.count_nonzero(likely) > np.count_nonzero(~matches(cells, _MISSING))
            if mostly_numbers and (mark := _mark_evidence(cells)[0]):
                marks.add(mark)
    return marks.pop() if len(marks) == 1 else None


def parse_typed(typed: str) -> float:
    """Read one number as a person types it, 1,5 and 1.5 alike.

    Raise TwoReadings for one such as 1.500, and Problem for text that is no number.
    """
    _, texts = normalise_numbers(from_texts([typed.encode(errors="replace").decode()]))
    readings = {float(values_with(texts, mark)[0]) for mark in OTHER_MARK if written_with(texts, mark).any()}
    if not readings:
        raise Problem(Text("{typed:q} is not a number.", typed=typed))
    if len(readings) > 1:
        raise TwoReadings(typed.strip(), *sorted(readings, key=abs))
    return readings.pop()


def settle_mark(table: Table, column: Column) -> tuple[Mark, Finding | None]:
    """Return a column's decimal mark, and a warning if it is in doubt.

    The user's choice decides first, then the column's own cells, then the other columns, and last the separator.
    """
    if column.has_decimal_point:
        return ".", None
    if table.reading.decimal is not None:
        return table.reading.decimal, None
    ambiguous_cell = None
    unfiltered = column.taken_from or column
    for cells in _distinct_or_all(unfiltered):
        mark, example = _mark_evidence(cells)
        if mark is not None:
            return mark, None
        ambiguous_cell = ambiguous_cell or example
    if ambiguous_cell is None:
        return ".", None
    if (mark := decimal_mark(table)) is not None:
        return mark, None
    written: Mark = "." if "." in ambiguous_cell else ","
    usual = _USUAL_MARK.get(table.reading.separator)
    # The separator's usual mark is taken. If that makes the cell's own mark a thousands mark, or if the separator has
    # no usual mark, the user is warned.
    mark = usual or written
    return mark, None if usual == written else _ambiguous_finding(column, ambiguous_cell, mark)


def _distinct_or_all(column: Column) -> Iterator[pa.Array]:
    """Yield a column's distinct cells if it is dictionary-encoded, and else all of them, a few at first."""
    if pa.types.is_dictionary(column.cells.type):
        yield from_texts(column.spellings.values)
    else:
        yield from column.cells.slice(0, _ROWS_INSPECTED).chunks
        yield from _slices(column.cells.slice(_ROWS_INSPECTED))


def _slices(cells: pa.ChunkedArray) -> Iterator[pa.Array]:
    """Yield the cells in slices that are each worth a thread."""
    # A wide file's columns are short and in pieces, which are not worth a thread each.
    for chunk in [cells.combine_chunks()] if 0 < len(cells) <= _SLICE_ROWS else cells.chunks:
        for start in range(0, len(chunk), _SLICE_ROWS):
            yield chunk.slice(start, _SLICE_ROWS)


def _mark_evidence(cells: pa.Array) -> tuple[Mark | None, str | None]:
    """Return (mark, None) by a vote of the cells that fit only one mark, such as 0,25. A tie goes to the point.

    With no such cell, return (None, a cell that fits both, such as 1.500), or (None, None) if there is none either.
    """
    _, content = to_bytes(cells)
    if content.isascii() and b"." not in content and b"," not in content:
        return None, None
    if matches(cells, _PLAIN).all():  # and some cell has a mark, as was just seen
        return ".", None
    _, texts = normalise_numbers(cells)
    point = written_with(texts, ".")
    comma = written_with(texts, ",")
    points = np.count_nonzero(point & ~comma)
    commas = np.count_nonzero(comma & ~point)
    if points or commas:
        return "." if points >= commas else ",", None
    return None, _first(texts, point & comma & matches(texts, "[.,]"))


def _first(texts: pa.Array, chosen: Flags) -> str | None:
    """Return the first chosen text, or None."""
    return str(texts[int(chosen.argmax())].as_py()) if chosen.any() else None


def _converted_slices(column: Column, mark: Mark) -> Iterator[_Converted]:
    """Yield the column as numbers, slice by slice. A dictionary's values are converted only once."""
    if not pa.types.is_dictionary(column.cells.type):
        yield from in_parallel(partial(_convert, mark=mark), _slices(column.cells))
        return
    values, words, stray = _convert(from_texts(column.spellings.values), mark)
    for start in range(0, len(column.cells), _SLICE_ROWS):
        codes = column.spellings.codes[start : start + _SLICE_ROWS]
        yield _Converted(values[codes], None if words is None else words[codes], stray)


def _convert(cells: pa.Array, mark: Mark) -> _Converted:
    """Read cells as numbers. Plain ones are cast at once, and only the rest go through the far slower patterns."""
    offsets, content = to_bytes(cells)
    plain = cells
    if mark == ",":
        # A point is a thousands mark here. As "_" it fails the cast, which sends the cells to the slower patterns.
        content = content.replace(b".", b"_").replace(b",", b".")
        plain = from_bytes(offsets, content)
    codes = np.frombuffer(content or b" ", np.uint8)
    # Cell i is content[offsets[i]:offsets[i + 1]]. It is easy if not empty, starting like a number, ending in a digit.
    easy = offsets[1:] > offsets[:-1]
    easy &= _STARTS_A_NUMBER[codes.take(offsets[:-1], mode="clip")]
    easy &= codes.take(offsets[1:] - 1, mode="clip") - ord("0") < 10  # bytes below "0" wrap around
    if (cast := _cast(pick(plain, easy))) is None:
        return _convert_by_pattern(cells, mark)
    if len(cast) == len(cells):
        return _Converted(cast)
    rest = _convert_by_pattern(pick(cells, ~easy), mark)
    values = np.empty(len(cells))
    words = np.zeros(len(cells), np.bool_)
    values[easy] = cast
    values[~easy] = rest.values
    words[~easy] = rest.words
    return _Converted(values, words, rest.stray)


def _cast(cells: pa.Array) -> Floats | None:
    """Return the cells as floats, or None if Arrow cannot cast every one."""
    with suppress(pa.ArrowInvalid):
        cells.slice(0, 50).cast(pa.float64())  # a cast is slow to fail on a whole column of dates
        return to_numpy(cells.cast(pa.float64()))
    return None


def _convert_by_pattern(cells: pa.Array, mark: Mark) -> _Converted:
    """Read cells that may have currency, grouped digits, a percent sign or the other decimal mark."""
    likely, texts = normalise_numbers(cells)
    fits_mark = written_with(texts, mark)
    stray = ~fits_mark
    stray[~fits_mark] = written_with(pick(texts, ~fits_mark), OTHER_MARK[mark])
    parsed = np.full(len(texts), np.nan)
    parsed[fits_mark] = values_with(pick(texts, fits_mark), mark)
    parsed[stray] = values_with(pick(texts, stray), OTHER_MARK[mark])
    values = np.full(len(cells), np.nan)
    values[likely] = parsed
    words = np.isnan(values)
    words[words.copy()] = ~matches(pick(cells, words), _MISSING)
    return _Converted(values, words, _first(texts, stray))


def _ambiguous_finding(column: Column, cell: str, mark: Mark) -> Finding:
    text = Text(
        "In column {column:q}, {cell:q} can be read two ways. It was read as {value:exact}, with "
        "{mark:q} as the decimal mark. If that is wrong, choose the other decimal mark.",
        column=column.name,
        cell=cell,
        value=float(values_with(from_texts([cell]), mark)[0]),
        mark=mark,
    )
    return Finding("number_ambiguous", Severity.WARNING, text, _choose_mark())


def _mixed_marks_finding(column: Column, cell: str, mark: Mark) -> Finding:
    text = Text(
        "Column {column:q} is read with {mark:q} as its decimal mark, but has numbers written the other "
        "way, such as {cell:q}, which was read as {value:exact}. Check them, or choose the decimal mark.",
        column=column.name,
        mark=mark,
        cell=cell,
        value=float(values_with(from_texts([cell]), OTHER_MARK[mark])[0]),
    )
    return Finding("number_marks_mixed", Severity.WARNING, text, _choose_mark())


def _choose_mark() -> Remedy:
    return Remedy(Text("Choose the decimal mark"), "reading")
