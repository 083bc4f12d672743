"""A text file's rows.

pyarrow parses it piece by piece, on several threads. It cannot pad a short row or say on which line a
row stood, so a piece whose lines are not one row each is split by Python's csv module.
"""

import io
import os
import re
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import islice

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from engine.data import limits
from engine.data.arrays import from_texts
from engine.data.reading.dialect import SEPARATOR_LINE, OpenQuote, settle_dialect, unclosed_quote
from engine.data.reading.encoding import count_lines, decode, pieces, settle_encoding
from engine.data.reading.footer import notes_finding
from engine.data.reading.grid import HEAD_ROWS, Block, Row, Shape
from engine.data.reading.weka import SECTION, find_weka_table
from engine.data.source import Source
from engine.findings import Finding
from engine.problems import Problem
from engine.settings import ReadOptions
from engine.text import Text

PIECE = 2**21
_PIECE_PER_COLUMN = 2**11  # or a wide table would end up in millions of tiny arrays
_HEAD_PIECE = 2**18
_HEAD_LINES = 5000
_WIDE = 50
_THREADS = min(8, os.cpu_count() or 1)
_WEKA_SECTION = re.compile(rb"(?<![^\r\n])" + SECTION.encode())
_COMMA_NUMBER = re.compile(r"\s*-?[\d.]+(?:,\d+)?%?\s*")


class TextFile:
    def __init__(self, source: Source, options: ReadOptions) -> None:
        self.sheets: tuple[str, ...] = ()
        self.number_columns: set[int] = set()
        self.findings: list[Finding] = []
        self._source = source
        self._encoding = settle_encoding(source, options.encoding)
        self._top = self._lines_from(1)
        self._weka = find_weka_table(self._top)
        self._start = options.header_line or (self._weka.header_line if self._weka else 1)
        lines = self._weka.lines if self._weka else self._top
        self._dialect = settle_dialect(lines, options.separator or _one_column_of_numbers(lines))
        self.reading = options.but(encoding=self._encoding, separator=self._dialect.separator, sheet=None)

    def first_rows(self, count: int) -> list[Row]:
        with suppress(Problem, OpenQuote):
            return list(islice(self._dialect.rows(self._top, 1, self._source.name), count))
        lines = enumerate(self._top[:count], 1)
        return [Row(line, self._dialect.split(text.rstrip("\r\n")), line) for line, text in lines]

    def head(self) -> list[Row]:
        lines = self._top if self._start == 1 else self._lines_from(self._start)
        rows: list[Row] = []
        try:
            for row in self._dialect.rows(lines, self._start, self._source.name):
                text = lines[row.line - self._start]
                if len(rows) == HEAD_ROWS or (self._weka and text.startswith(SECTION)):
                    break
                if any(map(str.strip, row.cells)) and not SEPARATOR_LINE.fullmatch(text):
                    limits.check_columns(self._source.name, len(row.cells))
                    rows.append(row)
        except OpenQuote as quote:
            if len(rows) < 2:  # further down, the rest of the file may close it
                raise unclosed_quote(self._source.name, quote.line) from None
        if rows and self._weka and self._weka.names and rows[0].line == self._weka.header_line:
            rows[0] = rows[0]._replace(cells=self._weka.names)
        return rows

    def blocks(self, shape: Shape) -> Generator[Block, None, None]:
        content = memoryview(self._source.content)
        if len(content) > 2 * limits.MOST_ROWS:
            parts = (content[at : at + _HEAD_PIECE] for at in range(0, len(content), _HEAD_PIECE))
            limits.check_lines(self._source.name, parts)
        line = shape.first_line
        unfinished: list[str] = []
        with ThreadPoolExecutor(_THREADS) as pool:
            for piece, done, parsing in self._parse_ahead(pool, shape):
                if not unfinished and (columns := parsing.result()) is not None:
                    yield Block(columns, range(line, line + len(columns[0])), done)
                    line += len(columns[0])
                else:
                    text = decode(piece, line + len(unfinished), self._source.name, self._encoding)
                    lines = unfinished + _split_lines(text)
                    rows, unfinished = self._split(lines, line, shape)
                    yield Block.of(rows, shape, done)
                    line += len(lines) - len(unfinished)
        if unfinished:
            raise unclosed_quote(self._source.name, line)

    def _lines_from(self, line: int) -> list[str]:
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

    def _pieces_from(self, first_line: int, size: int, checked: bool) -> Iterator[tuple[bytes, float]]:
        line = 1
        for piece, done in pieces(self._source, self._encoding, size):
            if line < first_line:
                ends = list(islice(re.finditer(rb"\r\n?|\n", piece), first_line - line))
                cut = ends[-1].end() if ends else 0
                if checked:
                    decode(piece[:cut], line, self._source.name, self._encoding)
                piece, line = piece[cut:], line + len(ends)
            if piece:
                yield piece, done

    def _body(self, shape: Shape) -> Iterator[tuple[bytes, float]]:
        line = shape.first_line
        for piece, done in self._pieces_from(line, max(PIECE, shape.width * _PIECE_PER_COLUMN), checked=True):
            if self._weka:
                section = _WEKA_SECTION.search(piece)
                line += count_lines(piece[: section.start()] if section else piece)
                if section:
                    self.findings.append(notes_finding(line))
                    yield piece[: section.start()], 1.0
                    return
            yield piece, done

    def _parse_ahead(
        self, pool: ThreadPoolExecutor, shape: Shape
    ) -> Iterator[tuple[bytes, float, Future[list[pa.Array] | None]]]:
        waiting: deque[tuple[bytes, float, Future[list[pa.Array] | None]]] = deque()
        for piece, done in self._body(shape):
            waiting.append((piece, done, pool.submit(self._parse, piece, shape)))
            if len(waiting) > _THREADS + 1:
                yield waiting.popleft()
        yield from waiting

    def _parse(self, piece: bytes, shape: Shape) -> list[pa.Array] | None:
        """The piece's columns, if each of its lines is one row of the usual number of cells."""
        dialect = self._dialect
        quoted = dialect.quote.encode() in piece
        if quoted and dialect.padded and f"{dialect.separator} {dialect.quote}".encode() in piece:
            return None
        if (dialect.separator == " " and b"  " in piece) or (dialect.escape and b"\\" in piece):
            return None
        if shape.usual_cells > _WIDE and (b"\n\n" in piece or b"\n\r" in piece or b"\r\r" in piece):
            return None  # pyarrow would fill each empty line with cells
        few_valued = pa.dictionary(pa.int32(), pa.string())
        types = {
            str(at): few_valued if at in shape.few_valued and not dialect.padded else pa.string()
            for at in range(shape.usual_cells)
        }
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(piece),
                pyarrow.csv.ReadOptions(
                    column_names=list(types), block_size=len(piece) + 1, use_threads=False
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=dialect.separator, quote_char=dialect.quote, ignore_empty_lines=False
                ),
                pyarrow.csv.ConvertOptions(column_types=types),
            )
        except pa.ArrowInvalid:
            return None
        columns = [cells.chunk(0) if cells.num_chunks == 1 else cells.combine_chunks() for cells in table]
        if quoted and (len(table) != count_lines(piece) or columns[-1][-1].as_py().endswith(("\r", "\n"))):
            return None
        return self._fit(columns, shape)

    def _fit(self, columns: list[pa.Array], shape: Shape) -> list[pa.Array] | None:
        if any(pc.max(pc.binary_length(extra)).as_py() for extra in columns[shape.width :]):
            return None
        if self._dialect.padded:
            columns = [pc.ascii_ltrim(cells, " ") for cells in columns]
        if len(columns) < shape.width:
            if self._dialect.separator == " ":
                return None
            columns += [from_texts([""] * len(columns[0]))] * (shape.width - len(columns))
        return [
            pc.dictionary_encode(cells) if at in shape.few_valued else cells
            for at, cells in enumerate(columns[: shape.width])
        ]

    def _split(self, lines: list[str], first_line: int, shape: Shape) -> tuple[list[Row], list[str]]:
        """The rows, and the lines of a last one that goes on in the next piece."""
        rows = []
        try:
            for row in self._dialect.rows(lines, first_line, self._source.name):
                if any(row.cells):
                    if len(row.cells) < shape.width:
                        self._check_short(row, shape)
                    rows.append(row)
        except OpenQuote as quote:
            return rows, lines[quote.line - first_line :]
        return rows, []

    def _check_short(self, row: Row, shape: Shape) -> None:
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
    """Unlike `splitlines`, at CR and LF only."""
    return io.StringIO(text, newline="").readlines()


def _one_column_of_numbers(lines: Sequence[str]) -> str | None:
    """Under a single name, 0,91 is one number: any separator but the comma will do."""
    name, *cells = [line for line in lines[:HEAD_ROWS] if line.strip()] or [""]
    alone = cells and not re.search(r"[,;\t|]", name) and all(map(_COMMA_NUMBER.fullmatch, cells))
    return ";" if alone and not all(re.fullmatch(r"\d,\d\s*", cell) for cell in cells) else None
