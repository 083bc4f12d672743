"""Reading a column, or one typed cell, as numbers."""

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
from engine.data.notation import OTHER_MARK, Mark, matches, tidy, values_with, written_with
from engine.data.table import Column, Table
from engine.data.threads import in_parallel

_GLANCE = 1000  # rows enough to see how a column writes its numbers
_STEP = 2**17
_MOST_COLUMNS_ASKED = 200
_MISSING = "(?i)^[\\s\u00a0]*(?:" + "|".join(map(re.escape, sorted(MISSING))) + ")[\\s\u00a0]*$"
_USUAL_MARK: dict[str | None, Mark] = {",": ".", ";": ","}  # by separator
_STARTS_A_NUMBER = np.isin(np.arange(256), list(b"0123456789-+."))


@dataclass(frozen=True)
class Numbers:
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


class _Part(NamedTuple):
    values: Floats
    words: Flags | None = None
    stray: str | None = None  # a number written with the other decimal mark


def read_numbers(table: Table, column: Column) -> Numbers:
    """Never fails: a column of words gives all NaN."""
    if pa.types.is_floating(column.cells.type):
        return Numbers(np.concatenate([np.empty(0), *map(to_numpy, column.cells.chunks)]))
    mark, doubt = settle_mark(table, column)
    values = np.empty(len(column.cells))
    start, words, stray = 0, 0, None
    for part in _parts(column, mark):
        values[start : start + len(part.values)] = part.values
        start += len(part.values)
        words += 0 if part.words is None else int(np.count_nonzero(part.words))
        stray = stray or part.stray
    if stray is not None and not column.has_decimal_point:
        doubt = _mixed(column, stray, mark)
    return Numbers(values, words, () if doubt is None else (doubt,))


def decimal_mark(table: Table) -> Mark | None:
    """The mark that the user chose, else the one that the columns agree on, if they do."""
    if table.reading.decimal is not None:
        return table.reading.decimal
    marks: set[Mark] = set()
    for column in table.columns[:_MOST_COLUMNS_ASKED]:
        if not column.has_decimal_point:
            cells = column.cells.slice(0, _GLANCE).cast(pa.string()).combine_chunks()
            likely, _ = tidy(cells)
            mostly_numbers = 2 * np.count_nonzero(likely) > np.count_nonzero(~matches(cells, _MISSING))
            if mostly_numbers and (mark := _evidence(cells)[0]):
                marks.add(mark)
    return marks.pop() if len(marks) == 1 else None


def parse_typed(typed: str) -> float:
    """One number as a person types it: 1,5 and 1.5 alike. Raises TwoReadings, or Problem for no number."""
    _, texts = tidy(from_texts([typed.encode(errors="replace").decode()]))
    readings = {float(values_with(texts, mark)[0]) for mark in OTHER_MARK if written_with(texts, mark).any()}
    if not readings:
        raise Problem(Text("{typed:q} is not a number.", typed=typed))
    if len(readings) > 1:
        raise TwoReadings(typed.strip(), *sorted(readings, key=abs))
    return readings.pop()


def settle_mark(table: Table, column: Column) -> tuple[Mark, Finding | None]:
    if column.has_decimal_point:
        return ".", None
    if table.reading.decimal is not None:
        return table.reading.decimal, None
    two_way = None
    for cells in _distinct_or_all(column.taken_from or column):
        mark, example = _evidence(cells)
        if mark is not None:
            return mark, None
        two_way = two_way or example
    if two_way is None:
        return ".", None
    if (mark := decimal_mark(table)) is not None:
        return mark, None
    written: Mark = "." if "." in two_way else ","
    usual = _USUAL_MARK.get(table.reading.separator)
    # The separator vouches for its usual decimal mark, but is too weak a reason to multiply by 1000.
    mark = usual or written
    return mark, None if usual == written else _ambiguous(column, two_way, mark)


def _distinct_or_all(column: Column) -> Iterator[pa.Array]:
    if pa.types.is_dictionary(column.cells.type):
        yield from_texts(column.spellings.values)
    else:
        yield from column.cells.slice(0, _GLANCE).chunks
        yield from _steps(column.cells.slice(_GLANCE))


def _steps(cells: pa.ChunkedArray) -> Iterator[pa.Array]:
    # A wide file's columns are short and in pieces, which are not worth a thread each.
    for chunk in [cells.combine_chunks()] if 0 < len(cells) <= _STEP else cells.chunks:
        for start in range(0, len(chunk), _STEP):
            yield chunk.slice(start, _STEP)


def _evidence(cells: pa.Array) -> tuple[Mark | None, str | None]:
    """The mark that most cells with only one reading have, and a cell with two readings."""
    _, content = to_bytes(cells)
    if content.isascii() and b"." not in content and b"," not in content:
        return None, None
    _, texts = tidy(cells)
    point, comma = written_with(texts, "."), written_with(texts, ",")
    points, commas = np.count_nonzero(point & ~comma), np.count_nonzero(comma & ~point)
    if points or commas:
        return "." if points >= commas else ",", None
    return None, _first(texts, point & comma & matches(texts, "[.,]"))


def _first(texts: pa.Array, chosen: Flags) -> str | None:
    return str(texts[int(chosen.argmax())].as_py()) if chosen.any() else None


def _parts(column: Column, mark: Mark) -> Iterator[_Part]:
    if not pa.types.is_dictionary(column.cells.type):
        yield from in_parallel(partial(_convert, mark=mark), _steps(column.cells))
        return
    values, words, stray = _convert(from_texts(column.spellings.values), mark)
    for start in range(0, len(column.cells), _STEP):
        codes = column.spellings.codes[start : start + _STEP]
        yield _Part(values[codes], None if words is None else words[codes], stray)


def _convert(cells: pa.Array, mark: Mark) -> _Part:
    """Plain numbers are cast at once; patterns, ten times slower, are kept for the cells left over."""
    offsets, content = to_bytes(cells)
    plain = cells
    if mark == ",":
        content = content.replace(b".", b"_").replace(b",", b".")
        plain = from_bytes(offsets, content)
    codes = np.frombuffer(content or b" ", np.uint8)
    easy = offsets[1:] > offsets[:-1]
    easy &= _STARTS_A_NUMBER[codes.take(offsets[:-1], mode="clip")]
    easy &= codes.take(offsets[1:] - 1, mode="clip") - ord("0") < 10  # bytes below "0" wrap around
    if (cast := _cast(pick(plain, easy))) is None:
        return _convert_by_pattern(cells, mark)
    if len(cast) == len(cells):
        return _Part(cast)
    rest = _convert_by_pattern(pick(cells, ~easy), mark)
    values, words = np.empty(len(cells)), np.zeros(len(cells), np.bool_)
    values[easy], values[~easy], words[~easy] = cast, rest.values, rest.words
    return _Part(values, words, rest.stray)


def _cast(cells: pa.Array) -> Floats | None:
    with suppress(pa.ArrowInvalid):
        cells.slice(0, 50).cast(pa.float64())  # a cast is slow to fail on a whole column of dates
        return to_numpy(cells.cast(pa.float64()))
    return None


def _convert_by_pattern(cells: pa.Array, mark: Mark) -> _Part:
    likely, texts = tidy(cells)
    usual = written_with(texts, mark)
    stray = ~usual
    stray[~usual] = written_with(pick(texts, ~usual), OTHER_MARK[mark])
    found = np.full(len(texts), np.nan)
    found[usual] = values_with(pick(texts, usual), mark)
    found[stray] = values_with(pick(texts, stray), OTHER_MARK[mark])
    values = np.full(len(cells), np.nan)
    values[likely] = found
    words = np.isnan(values)
    words[words.copy()] = ~matches(pick(cells, words), _MISSING)
    return _Part(values, words, _first(texts, stray))


def _ambiguous(column: Column, cell: str, mark: Mark) -> Finding:
    text = Text(
        "In column {column:q}, {cell:q} can be read two ways. It was read as {value:exact}, with "
        "{mark:q} as the decimal mark. If that is wrong, choose the other decimal mark.",
        column=column.name,
        cell=cell,
        value=float(values_with(from_texts([cell]), mark)[0]),
        mark=mark,
    )
    return Finding("number_ambiguous", Severity.WARNING, text, _choose_mark())


def _mixed(column: Column, cell: str, mark: Mark) -> Finding:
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
