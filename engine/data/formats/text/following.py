"""The short way through a text file that is laid out like an earlier one, as each month's export is.

Looking for the header, a row of units, notes and totals takes longer than parsing a month's rows. A "plain" file has
none of those: it is the earlier file's line of names, and then one whole row on every line. Each file is checked for
that, and any doubt sends it to the full reading, so both ways give the same table.
"""

from contextlib import suppress
from dataclasses import replace
from io import BytesIO

import pyarrow as pa

from engine.base.problems import Problem
from engine.base.progress import unwatched
from engine.data.formats import text
from engine.data.formats.text.dialect import Dialect
from engine.data.formats.text.encoding import settle_encoding, utf8_pieces
from engine.data.formats.text.fast_path import parse_regular
from engine.data.formats.weka_classes import with_whole_classes
from engine.data.layout.column_profile import PROFILED_ROWS, TableProfile
from engine.data.layout.footer import reads_like_a_remark
from engine.data.layout.raw_rows import HEAD_ROWS, Row, RowBatch, Shape
from engine.data.layout.row_filter import NonRowFilter
from engine.data.layout.table_layout import Layout
from engine.data.layout.totals import TAIL_ROWS, find_totals, mentions_a_summary, rows_of
from engine.data.source import Source
from engine.data.table import Column, Table
from engine.settings import ReadOptions

_FIRST_ROW = 2  # its line, right below the names


class FollowingReader:
    """Reads short text files that start with the line of names of the `earlier` table's file."""

    def __init__(self, earlier: Table) -> None:
        self.options = ReadOptions(separator=earlier.reading.separator, header_line=1)
        self._dialect = Dialect(str(earlier.reading.separator))
        self._names = list(earlier.names)
        self._profile = TableProfile(rows_of(earlier, 0, PROFILED_ROWS))
        width = len(self._names)
        encoded = (place for place, column in enumerate(earlier.columns) if pa.types.is_dictionary(column.cells.type))
        self._shape = Shape(_FIRST_ROW, width, width, width, frozenset(encoded))
        self._non_rows = NonRowFilter(earlier.name, Layout(1, self._names, self._shape, sample=()))

    def read(self, source: Source) -> Table:
        """Read a file the short way if it is plain, and else in full, which also words any refusal."""
        encoding = settle_encoding(source, None)
        options = self.options.but(encoding=encoding)
        with suppress(Problem):
            pieces = utf8_pieces(source.name, BytesIO(source.content), encoding, len(source.content))
            header, _, body = b"".join(piece for piece, _ in pieces).partition(b"\n")
            if (table := self._plain_table(source.name, header, body)) is not None:
                return replace(table, reading=options)
        return text.read(source, options, unwatched)

    def _plain_table(self, file: str, header: bytes, body: bytes) -> Table | None:
        """Return the table in a file's first line and its other lines, or None unless the file is plain.

        The names must be the earlier file's, every line a whole row, and the first and last rows must look like data.
        Rows of totals are looked for only if the last lines have a word such as "total".
        """
        # The reader alters a name that is empty or repeated, or that declares a role.
        if [name.strip() for name in self._cells(header)] != self._names:
            return None
        if (batch := self._whole_rows(body)) is None:
            return None
        last_lines = body.rsplit(b"\n", TAIL_ROWS + 1)[1:-1]
        first_and_last = (body[: body.index(b"\n")], *last_lines[-1:])
        if not all(map(self._is_data, first_and_last)):
            return None
        named = zip(self._names, batch.columns, strict=True)
        table = Table(file, tuple(Column(name, pa.chunked_array([cells])) for name, cells in named), batch.lines)
        if mentions_a_summary(b"\n".join(last_lines).decode()):
            table = replace(table, totals_rows=find_totals(table))
        return with_whole_classes(table)

    def _whole_rows(self, body: bytes) -> RowBatch | None:
        """Parse the lines below the names, or return None unless each is a row with a cell for every column."""
        separator = self._dialect.separator
        # An apostrophe may be this file's quote, a backslash its escape, and a lone CR would end a line unseen here.
        has_lone_cr = b"\r" in body and body.count(b"\r") != body.count(b"\r\n")
        if not body or separator == " " or b"'" in body or b"\\" in body or has_lone_cr:
            return None
        columns = parse_regular(body, self._dialect, self._shape)
        if columns is None:
            return None
        rows = len(columns[0])
        has_short_lines = body.count(separator.encode()) < rows * (len(columns) - 1)
        if has_short_lines or rows < HEAD_ROWS:  # with so few rows, it may be a confusion matrix
            return None
        batch = RowBatch(columns, range(_FIRST_ROW, _FIRST_ROW + rows), 1.0)
        # `sift` drops lines that are no rows, such as blank ones, and returns the same object if there are none.
        return batch if self._non_rows.sift(batch) is batch else None

    def _is_data(self, line: bytes) -> bool:
        """Tell whether a line is like the earlier file's rows, and so neither a row of units nor a note.

        It needs two filled cells, some cell like those of its column, and no word in a column of numbers.
        """
        row = Row(0, self._cells(line), 0)
        if len(row.filled) < 2 or reads_like_a_remark(row.cells[row.filled[0]]):
            return False
        return self._profile.fitting(row) > 0 and not self._profile.words_among_numbers(row)

    def _cells(self, line: bytes) -> list[str]:
        return self._dialect.split(line.decode(errors="replace").rstrip("\r"))
