"""Build a `Table` from the raw rows of a text file or a workbook's sheet.

The first rows give the `Layout`: the header and the number of columns. All rows are then read in batches and joined
into columns. Last, what is not data is removed: summaries beside or below the rows, notes at the end, and empty
columns. A file that holds a confusion matrix is recognised too, and the matrix is attached to the table.

`checkpoint` reports progress and lets the user cancel. An "overfull" row has more cells than the table has columns.
"""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

import numpy as np
import pyarrow as pa

from engine.base.array_types import Ints
from engine.base.problems import Problem
from engine.base.progress import Checkpoint
from engine.base.text import Text
from engine.data import limits
from engine.data.layout.beside import without_summaries
from engine.data.layout.blocks import find_matrix
from engine.data.layout.footer import count_notes, count_summary_rows, notes_finding
from engine.data.layout.lost_rows import header_too_long
from engine.data.layout.raw_rows import RawRows, Row
from engine.data.layout.row_filter import NonRowFilter, is_blank
from engine.data.layout.saved_matrix import with_no_result
from engine.data.layout.table_layout import Layout, distinct_names, find_layout
from engine.data.layout.totals import TAIL_ROWS, find_totals
from engine.data.table import Column, SavedMatrix, Table, code_type

_MANY_CELLS = 500_000  # after a table of more, the memory used in reading it is given back to the system


def assemble_table(file: str, raw_rows: RawRows, checkpoint: Checkpoint) -> Table:
    """Find the table in a file's rows and read all of it, with the confusion matrix that it may be.

    A matrix with a class such as `Invalid` becomes a table of (actual, predicted, count) rows instead.
    """
    if not (head := raw_rows.head()):
        raise _nothing_to_read(file, raw_rows)
    matrix = find_matrix(head, is_declared=raw_rows.reading.true_in is not None)
    if matrix and (rows_with_counts := with_no_result(matrix, file, raw_rows.reading.true_in)):
        return replace(rows_with_counts, reading=raw_rows.reading)
    try:
        return replace(_assembled(file, raw_rows, find_layout(head, raw_rows.reading), checkpoint), matrix=matrix)
    except Problem:
        if matrix is None:
            raise
        # The titles of a matrix need not line up as a table's header must.
        return replace(table_of_matrix(file, matrix), reading=raw_rows.reading)


def table_of_matrix(file: str, matrix: SavedMatrix) -> Table:
    """Lay out a matrix's classes and counts, with its sides as the file has them."""
    by_column = matrix.counts if matrix.is_transposed else tuple(zip(*matrix.counts, strict=True))
    names = distinct_names(dict(enumerate(("class", *matrix.classes))))
    columns = dict(zip(names, (matrix.classes, *by_column), strict=False))
    return replace(Table.of(columns, file), matrix=matrix)


def _assembled(file: str, raw_rows: RawRows, layout: Layout, checkpoint: Checkpoint) -> Table:
    """Read the rows of a known layout, and take away the summaries and notes around them."""
    table, overfull = _gather(file, raw_rows, layout, checkpoint)
    if not raw_rows.reading.with_summaries:
        table = without_summaries(table)
        table = _without_last(table, count_summary_rows(table, layout.sample))
    table = _without_last(table, count_notes(table, layout.sample))
    if overfull is not None and overfull.line <= table.lines[-1]:
        raise _extra_cells(file, overfull, layout)
    table = _named(_with_header_checked(table, layout), layout)
    if len(table) * len(table.columns) > _MANY_CELLS:
        pa.default_memory_pool().release_unused()
    return replace(table, totals_rows=find_totals(table))


def _gather(file: str, raw_rows: RawRows, layout: Layout, checkpoint: Checkpoint) -> tuple[Table, Row | None]:
    """Return every row as a table, and the first that has too many cells. Near the end, that may prove to be a note."""
    doing = Text("Reading {file}", file=file)
    non_rows = NonRowFilter(file, layout)
    chunks: list[list[pa.Array]] = [[] for _ in layout.names]
    lines: list[range | Ints] = []
    overfull = None
    rows = 0
    with closing(raw_rows.blocks(layout.shape)) as blocks:
        for block in map(non_rows.sift, blocks):
            checkpoint(doing, block.done)
            overfull = overfull or next(iter(block.overfull), None)
            if len(block.lines):
                rows += len(block.lines)
                limits.check_rows(file, rows)
                lines.append(block.lines)
                for column_chunks, cells in zip(chunks, block.columns, strict=True):
                    column_chunks.append(cells)
                if overfull and len(block.lines) > TAIL_ROWS and block.lines[-TAIL_ROWS] > overfull.line:
                    break  # too far from the end to be a note, so the file will be refused
    if not lines:
        raise _extra_cells(file, overfull, layout) if overfull else _no_rows(file)
    columns = []
    for index, name in enumerate(layout.names):
        checkpoint(doing, 1.0)
        columns.append(Column(name, joined_chunks(chunks[index]), index in raw_rows.number_columns))
        chunks[index].clear()
    reading = raw_rows.reading.but(header_line=layout.header_line)
    findings = (*layout.findings, *raw_rows.findings)
    return Table(file, tuple(columns), _line_numbers(lines), reading, raw_rows.sheets, findings=findings), overfull


def joined_chunks(chunks: list[pa.Array]) -> pa.ChunkedArray:
    """Join a column's chunks: with one dictionary and the smallest codes if its values are few, else as plain text."""
    cells = pa.chunked_array(chunks)
    if not pa.types.is_dictionary(cells.type):
        return cells
    has_many_values = sum(len(chunk.dictionary) for chunk in chunks) > max(1000, len(cells) // 10)
    if has_many_values:
        return cells.cast(pa.string())  # the first rows were not typical
    cells = cells.unify_dictionaries()
    dictionary = cells.chunk(0).dictionary
    small = pa.from_numpy_dtype(code_type(len(dictionary)))
    return pa.chunked_array(
        [pa.DictionaryArray.from_arrays(part.indices.cast(small), dictionary, safe=False) for part in cells.chunks]
    )


def _line_numbers(parts: Sequence[range | Ints]) -> range | Ints:
    """Join the batches' line numbers, as a range if no line was passed over."""
    first = int(parts[0][0])
    last = int(parts[-1][-1])
    if last - first + 1 == sum(map(len, parts)):
        return range(first, last + 1)
    arrays = [np.arange(part.start, part.stop) if isinstance(part, range) else part for part in parts]
    return np.concatenate(arrays, dtype=np.int32 if last < 2**31 else np.int64)


def _without_last(table: Table, notes: int) -> Table:
    """Drop so many rows from the end, and say from which line on the file was not read."""
    rows = len(table) - notes
    if rows == len(table):
        return table
    return replace(
        table,
        columns=tuple(replace(column, cells=column.cells.slice(0, rows)) for column in table.columns),
        lines=_line_numbers([table.lines[:rows]]),
        findings=(
            *(finding for finding in table.findings if finding.code != "notes_below"),
            notes_finding(int(table.lines[rows])),
        ),
    )


def _with_header_checked(table: Table, layout: Layout) -> Table:
    """Warn if no row reaches the last name.

    A name that no row reaches may be one too many anywhere in the header, and shift those after it.
    """
    last = table.columns[layout.shape.named_width - 1]
    if layout.shape.usual_cells < layout.shape.named_width and last.name and _is_empty(last):
        return replace(table, findings=(*table.findings, header_too_long(last.name)))
    return table


def _named(table: Table, layout: Layout) -> Table:
    """Apply the types and roles that the file declares, drop wholly empty columns, and make the names distinct."""
    columns = list(table.columns)
    for index, declaration in enumerate(layout.declarations[: len(columns)]):
        columns[index] = declaration.applied_to(columns[index])
    kept = {index: column.name for index, column in enumerate(columns) if column.name or not _is_empty(column)}
    named = zip(kept, distinct_names(kept), strict=True)
    return replace(table, columns=tuple(replace(columns[index], name=name) for index, name in named))


def _is_empty(column: Column) -> bool:
    return all(is_blank(part.cast(pa.string())).all() for part in column.cells.chunks)


def _nothing_to_read(file: str, raw_rows: RawRows) -> Problem:
    if line := raw_rows.reading.header_line:
        text = Text("{file} is empty from line {line:plain} on. Choose an earlier header row.", file=file, line=line)
        return Problem(text, "reading")
    if len(raw_rows.sheets) > 1:
        text = Text("Sheet {sheet:q} of {file} is empty. Choose another.", sheet=raw_rows.reading.sheet, file=file)
        return Problem(text, "reading")
    return Problem(Text("{file} is empty. Save or export the table again.", file=file))


def _no_rows(file: str) -> Problem:
    text = Text("{file} has a header but no rows below it. Export it again with its rows.", file=file)
    return Problem(text, "reading")


def _extra_cells(file: str, row: Row, layout: Layout) -> Problem:
    """Return the refusal of a row that has more cells than the table has columns."""
    return Problem(
        Text(
            "In {file}, line {line:plain} has {cells} cells, but the table has only {columns}. If a cell "
            "holds the separator, put it in quotes; otherwise check the separator and the header row.",
            file=file,
            line=row.line,
            cells=len(row.cells),
            columns=layout.shape.width,
        ),
        "reading",
    )
