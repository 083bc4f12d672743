"""Splits a delimited text file into rows of cells, each with its line number, so that messages can point to a line.

The caller first takes `head()` to find the header, and works out the table's `Shape`: its first line and its number
of columns (`width`). It then takes all the rows from `blocks(shape)`.

The file is read in pieces: runs of whole lines in UTF-8, each with `done`, the share of the file read so far. pyarrow
parses them on several threads. It cannot say on which line a row stood, so a piece whose lines are not one row each
is split by Python's csv module.
"""

import io
import re
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from itertools import islice
from typing import BinaryIO

import pyarrow as pa

from engine.base.findings import Finding
from engine.base.problems import Problem
from engine.base.text import Text
from engine.data import limits
from engine.data.formats.text.dialect import SEPARATOR_LINE, OpenQuote, settle_dialect, unclosed_quote
from engine.data.formats.text.encoding import count_lines, decode, settle_encoding, utf8_pieces
from engine.data.formats.text.fast_path import parse_regular
from engine.data.layout.column_profile import TableProfile
from engine.data.layout.lost_rows import rows_inside, rows_inside_cell
from engine.data.layout.raw_rows import HEAD_ROWS, Row, RowBatch, Shape
from engine.data.source import Source
from engine.data.threads import in_parallel
from engine.settings import ReadOptions

PIECE = 2**21  # bytes parsed at a time
_PIECE_PER_COLUMN = 2**11  # least bytes a column in a piece, or a wide table would become millions of tiny arrays
_HEAD_PIECE = 2**18  # bytes read at a time when only looking at the top or counting lines
_HEAD_LINES = 5000  # lines that are enough to find the dialect and the header
_SPLIT_ROWS = 4000  # rows in a batch from the csv module
_OTHER_LINE_BREAKS = "\v\f\x1c\x1d\x1e\x85\u2028\u2029"


class TextFile:
    """The `RawRows` of a delimited text file, whose encoding and dialect are settled when it is opened."""

    def __init__(self, source: Source, options: ReadOptions) -> None:
        self.sheets: tuple[str, ...] = ()
        self.number_columns: set[int] = set()
        self.findings: list[Finding] = []
        self._source = source
        self._encoding = settle_encoding(source, options.encoding)
        self._top = self._lines_from(1)
        self._start = options.header_line or 1
        self._dialect = settle_dialect(self._top, options.separator, source.likely_separators)
        self._unquoted_profile: TableProfile | None = None
        self._swallowing: list[tuple[Row, int]] = []  # rows with other rows inside a cell, and how many
        self.reading = options.but(encoding=self._encoding, separator=self._dialect.separator, sheet=None)

    def first_rows(self, count: int) -> list[Row]:
        """Return the first rows as they stand. Where the quotes are broken, each line is split on its own."""
        with suppress(Problem, OpenQuote):
            return list(islice(self._dialect.rows(self._top, 1, self._source.name), count))
        lines = enumerate(self._top[:count], 1)
        return [Row(line, self._dialect.split(text.rstrip("\r\n")), line) for line, text in lines]

    def head(self) -> list[Row]:
        """Return the first rows that are not empty, from the header's line on if that is known."""
        lines = self._top if self._start == 1 else self._lines_from(self._start)
        rows: list[Row] = []
        try:
            for row in self._dialect.rows(lines, self._start, self._source.name):
                text = lines[row.line - self._start]
                if len(rows) == HEAD_ROWS:
                    break
                if any(map(str.strip, row.cells)) and not ("=" in text and SEPARATOR_LINE.fullmatch(text)):
                    limits.check_columns(self._source.name, len(row.cells))
                    rows.append(row)
        except OpenQuote as quote:
            if len(rows) < 2:  # further down, the rest of the file may close it
                raise unclosed_quote(self._source.name, quote.line) from None
        return rows

    def blocks(self, shape: Shape) -> Generator[RowBatch, None, None]:
        """Yield all the rows from the table's first line on, a batch at a time.

        A piece may end inside a quoted cell. The lines of that `unfinished` row are then put before the next piece.
        """

        def parse(part: tuple[bytes, float]) -> tuple[bytes, float, list[pa.Array] | None]:
            return *part, parse_regular(part[0], self._dialect, shape)

        self._refuse_too_many_lines()
        line = shape.first_line
        unfinished: list[str] = []
        body = self._pieces_from(line, max(PIECE, shape.width * _PIECE_PER_COLUMN), checked=True)
        with closing(in_parallel(parse, body)) as parsed:
            for piece, done, columns in parsed:
                if not unfinished and columns is not None:
                    yield RowBatch(columns, range(line, line + len(columns[0])), done)
                    line += len(columns[0])
                else:
                    text = decode(piece, line + len(unfinished), self._source.name, self._encoding)
                    lines = unfinished + _split_lines(text)
                    unfinished = yield from self._split(lines, line, shape, done)
                    line += len(lines) - len(unfinished)
        if unfinished:
            raise unclosed_quote(self._source.name, line)
        if self._swallowing:
            self.findings.append(rows_inside_cell(self._swallowing[0][0], sum(rows for _, rows in self._swallowing)))

    def check_limits(self, whole: BinaryIO) -> None:
        """Refuse too many lines or too long a cell in the `whole` file, of which this object holds the top.

        It passes over the file once, and keeps nothing.
        """
        file = self._source.name

        def with_short_cells() -> Iterator[bytes]:
            line = 1
            for piece, _ in utf8_pieces(file, whole, self._encoding, _HEAD_PIECE):
                if len(piece) > limits.LONGEST_CELL:  # only a piece's first line can be that long
                    with suppress(OpenQuote):
                        next(self._dialect.rows(_split_lines(piece.decode(errors="replace")), line, file))
                line += count_lines(piece)
                yield piece

        self.head()
        limits.check_lines(file, with_short_cells())

    def _refuse_too_many_lines(self) -> None:
        """Count the lines ahead where the first ones make it likely that there are too many.

        Any other file is refused when its rows reach the limit.
        """
        content = memoryview(self._source.content)
        # The file's size over the mean length of its first lines estimates its lines. Count them above half the limit.
        top_size = sum(map(len, self._top))
        if top_size > 0 and len(content) * len(self._top) > top_size * limits.MOST_ROWS // 2:
            parts = (content[index : index + _HEAD_PIECE] for index in range(0, len(content), _HEAD_PIECE))
            limits.check_lines(self._source.name, parts)

    def _lines_from(self, line: int) -> list[str]:
        """Return enough lines, from this one on, to find the dialect and the header in."""
        lines: list[str] = []
        size = 0
        for piece, _ in self._pieces_from(line, _HEAD_PIECE, checked=False):
            if lines or piece.strip():
                size += len(piece)
            lines += _split_lines(piece.decode(errors="replace"))
            enough = size > limits.LONGEST_CELL + _HEAD_PIECE and len(lines) > 10
            if enough or len(lines) > _HEAD_LINES or size > limits.LONGEST_LINE:
                break
        return lines

    def _pieces_from(self, first_line: int, size: int, *, checked: bool) -> Iterator[tuple[bytes, float]]:
        """Yield UTF-8 pieces from a line on, with the share read. With `checked`, the lines above must decode."""
        line = 1
        for piece, done in utf8_pieces(self._source.name, io.BytesIO(self._source.content), self._encoding, size):
            if line < first_line:
                ends = list(islice(re.finditer(rb"\r\n?|\n", piece), first_line - line))
                cut = ends[-1].end() if ends else 0
                if checked:
                    decode(piece[:cut], line, self._source.name, self._encoding)
                piece = piece[cut:]
                line = line + len(ends)
            if piece:
                yield piece, done

    def _split(
        self, lines: list[str], first_line: int, shape: Shape, done: float
    ) -> Generator[RowBatch, None, list[str]]:
        """Yield the rows of these lines, and return the lines of a last row that goes on in the next piece."""
        rows = []
        unfinished = []
        try:
            for row in self._dialect.rows(lines, first_line, self._source.name):
                if any(row.cells):
                    if len(row.cells) < shape.width:
                        self._check_short(row, shape)
                    if row.last_line > row.line:
                        self._check_breaks(row, lines[row.line - first_line : row.last_line - first_line + 1], shape)
                    rows.append(row)
                if len(rows) == _SPLIT_ROWS:
                    yield RowBatch.of(rows, shape, done)
                    rows = []
        except OpenQuote as quote:
            unfinished = lines[quote.line - first_line :]
        yield RowBatch.of(rows, shape, done)
        return unfinished

    def _check_breaks(self, row: Row, lines: Sequence[str], shape: Shape) -> None:
        """Record a row of several lines if two stray quotes made one cell of other rows between them.

        Its lines are split with the quotes ignored, and compared with what the columns hold at the top of the table.
        """
        if self._unquoted_profile is None:
            top = map(self._dialect.split_ignoring_quotes, self._lines_from(shape.first_line))
            self._unquoted_profile = TableProfile([Row(0, cells, 0) for cells in top if len(cells) == shape.width])
        if inside := rows_inside(list(map(self._dialect.split_ignoring_quotes, lines)), self._unquoted_profile):
            self._swallowing.append((row, inside))

    def _check_short(self, row: Row, shape: Shape) -> None:
        """Refuse a short row that a stray quote caused, or whose missing cell cannot be told."""
        if row.stray_quote and any(self._dialect.separator in cell for cell in row.cells):
            raise unclosed_quote(self._source.name, row.line)
        if self._dialect.separator == " " and len(row.cells) > 1:
            raise Problem(
                Text(
                    "In {file}, line {line:plain} has too few cells, and with spaces between cells there is "
                    "no telling which is missing. Choose another separator, or save the table as CSV.",
                    file=self._source.name,
                    line=row.line,
                ),
                "reading",
            )


def _split_lines(text: str) -> list[str]:
    """Split a text at CR and LF only, unlike `str.splitlines`, and keep the endings."""
    if any(sign in text for sign in _OTHER_LINE_BREAKS):
        return io.StringIO(text, newline="").readlines()
    return text.splitlines(keepends=True)  # which is several times quicker
