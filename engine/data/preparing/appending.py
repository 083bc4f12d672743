"""Several files' rows, one under another. This needs no pandas, and passes over each row once.

It lets files such as monthly exports be judged together. Columns are matched by name, in any letter case. An `Absence`
records why some rows of a column are empty, so that the user can be told why they were left out.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from engine.base.findings import Finding, Severity
from engine.base.problems import Problem
from engine.base.text import Text
from engine.data.arrays import from_numpy, from_texts
from engine.data.layout.assembly import joined_chunks
from engine.data.layout.table_layout import distinct_names
from engine.data.table import Absence, Column, Table, name_key


def stacked(parts: Sequence[Table]) -> Table:
    """Put the tables' rows one under another. A column that a table lacks is empty in that table's rows."""
    if len(parts) == 1:
        return parts[0]
    starts = np.cumsum([0, *map(len, parts)]).tolist()
    keys = dict.fromkeys(name_key(name) for part in parts for name in part.names)
    return replace(
        parts[0],
        columns=tuple(_stacked_column(parts, key) for key in keys),
        lines=np.concatenate([part.lines_of(np.arange(len(part))) for part in parts]),
        totals_rows=tuple(start + row for start, part in zip(starts, parts, strict=False) for row in part.totals_rows),
    )


def stacked_cells(parts: Sequence[Table], name: str) -> pa.ChunkedArray:
    """Return one column's cells in all the tables. They stay dictionary-encoded if they all are."""
    cells = [column.cells if (column := part.find(name)) else _empty_cells(len(part)) for part in parts]
    if all(pa.types.is_dictionary(part_cells.type) for part_cells in cells):
        return joined_chunks([_with_wide_codes(chunk) for part_cells in cells for chunk in part_cells.chunks])
    return pa.chunked_array(
        [chunk for part_cells in cells for chunk in part_cells.cast(pa.string()).chunks], pa.string()
    )


def _with_wide_codes(cells: pa.Array) -> pa.Array:
    """Widen a dictionary's indices to 32 bits, since several files may have more values than one file's type holds."""
    if cells.type.index_type == pa.int32():
        return cells
    return pa.DictionaryArray.from_arrays(cells.indices.cast(pa.int32()), cells.dictionary, safe=False)


def _empty_cells(rows: int) -> pa.ChunkedArray:
    return pa.chunked_array([pa.DictionaryArray.from_arrays(from_numpy(np.zeros(rows, np.int32)), from_texts([""]))])


def _stacked_column(parts: Sequence[Table], name: str) -> Column:
    """Stack one column, with all the files' declared categories and an absence for the files that lack it."""
    columns = [part.find(name) for part in parts]
    first, *later = filter(None, columns)
    sizes = list(map(len, parts))
    # Only the first table can result from an earlier append or join, so only it can have absences already.
    absences = [replace(gap, rows=np.pad(gap.rows, (0, sum(sizes[1:])))) for gap in first.absences]
    if lacking := [part.name for part, in_part in zip(parts, columns, strict=True) if in_part is None]:
        if len(lacking) == 1:
            reason = Text("{file} has no column {column:q}", file=lacking[0], column=first.name)
        else:
            reason = Text("{files} have no column {column:q}", files=lacking, column=first.name)
        absences.append(Absence(np.repeat([in_part is None for in_part in columns], sizes), reason))
    declared = (value for column in (first, *later) for value in column.categories or ())
    categories = first.categories and tuple(dict.fromkeys(declared))
    cells = stacked_cells(parts, name)
    codes = _shared_codes((first, *later))
    return replace(first, cells=cells, absences=tuple(absences), categories=categories, codes=codes, taken_from=None)


def _shared_codes(columns: Sequence[Column]) -> tuple[tuple[str, float], ...]:
    """Return the codes of all the columns' value labels, or none if the files disagree on one."""
    pairs = {pair for column in columns for pair in column.codes}
    agree = len(pairs) == len({label for label, _ in pairs}) == len({code for _, code in pairs})
    return tuple(sorted(pairs, key=lambda pair: pair[1])) if agree else ()


def append_findings(files: Sequence[Table]) -> Iterator[Finding]:
    """Tell of columns that only some files have, and of a file that repeats an earlier one.

    A file that has no column in common with those before it is refused.
    """
    names = {name_key(name): name for name in files[0].names}
    by_outline = {_outline(files[0]): files[0]}
    for file in files[1:]:
        file_names = {name_key(name): name for name in file.names}
        if not file_names.keys() & names.keys():
            raise _nothing_in_common(file, files[0])
        if unshared := [name for key, name in (names | file_names).items() if not (key in names and key in file_names)]:
            text = Text(
                "{file} does not have the same columns as the rows before it. Where a file lacks {names:q}, "
                "the cells are empty.",
                file=file.name,
                names=unshared,
            )
            yield Finding("columns_unmatched", Severity.NOTE, text)
        twin = by_outline.setdefault(_outline(file), file)
        if twin is not file and len(file) and _have_same_cells(twin, file):
            text = Text(
                "{file} holds the same rows as {twin}. Counted twice, they make every interval too narrow.",
                file=file.name,
                twin=twin.name,
            )
            yield Finding("file_repeated", Severity.WARNING, text)
        names = file_names | names


def _nothing_in_common(file: Table, first: Table) -> Problem:
    text = Text(
        "{file} has no column in common with {first}, so its rows cannot be added. "
        "It has {theirs:q}, and {first} has {ours:q}.",
        file=file.name,
        first=first.name,
        theirs=file.names,
        ours=first.names,
    )
    return Problem(text)


def _outline(file: Table) -> tuple[object, ...]:
    """Return a file's size, names and first cells, so that only files alike in those are compared whole."""
    return len(file), file.names, *(cell for column in file.columns for cell in column.cells[:3].to_pylist())


def _have_same_cells(one: Table, other: Table) -> bool:
    pairs = zip(one.columns, other.columns, strict=True)
    return all(ours.cells.cast(pa.string()).equals(theirs.cells.cast(pa.string())) for ours, theirs in pairs)


def with_file_column(table: Table, files: Sequence[Table], title: str) -> Table:
    """Add a column that names the file which each row came from."""
    names = distinct_names(dict(enumerate(file.name for file in files)))
    codes = np.repeat(np.arange(len(files), dtype=np.int32), [len(file) for file in files])
    cells = pa.chunked_array([pa.DictionaryArray.from_arrays(from_numpy(codes), from_texts(names))])
    name = distinct_names(dict(enumerate((*table.names, title))))[-1]
    return replace(
        table, columns=(*table.columns, Column(name, cells, role="meta", categories=tuple(names), is_origin=True))
    )
