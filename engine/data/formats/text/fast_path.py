"""Parses a piece (a run of whole lines) of a delimited text file with pyarrow, which is fast.

It gives up, returning None, unless each line is one row and the result is what Python's csv module would give. The
caller then uses that slower parser. `Shape` says what to expect: the table's number of columns (`width`), the number
of cells on most lines (`usual_cells`, which trailing separators can change), and the columns to dictionary-encode
(`few_valued`).
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from engine.data.arrays import from_texts
from engine.data.formats.text.dialect import Dialect
from engine.data.formats.text.encoding import count_lines
from engine.data.layout.raw_rows import Shape

_WIDE = 50  # cells in a line, beyond which a piece with empty lines goes to the slower parser
_MOST_GROWTH = 3  # separators that may be added to short lines, as a multiple of the piece's size


def parse_regular(piece: bytes, dialect: Dialect, shape: Shape) -> list[pa.Array] | None:
    """Return the piece's columns, with one cell for each line, or None if it needs the slower parser."""
    has_quotes = dialect.quote.encode() in piece
    if _is_irregular(piece, dialect, shape, has_quotes=has_quotes):
        return None
    columns = _parse(piece, dialect, shape, shape.usual_cells)
    if columns is None and not has_quotes and dialect.separator != " ":
        cells = max(shape.usual_cells, shape.width)
        filled = _fill_short_lines(piece, dialect.separator, cells)
        columns = _parse(filled, dialect, shape, cells) if filled else None
    if columns is None or (has_quotes and _breaks_inside_cells(piece, columns)):
        return None
    if b" " in piece:
        columns = list(map(_trimmed, columns))
    return _to_table_width(columns, dialect, shape)


def _is_irregular(piece: bytes, dialect: Dialect, shape: Shape, *, has_quotes: bool) -> bool:
    """Return whether the piece holds something that pyarrow would read otherwise than the csv module, or slowly."""
    # pyarrow does not skip the spaces after a separator, so it would miss a quote there, or see extra cells.
    if has_quotes and b" " in piece and f"{dialect.separator} {dialect.quote}".encode() in piece:
        return True
    if dialect.separator == " " and b"  " in piece:
        return True
    if dialect.escape and b"\\" in piece:
        return True
    # pyarrow would fill each empty line with cells.
    return shape.usual_cells > _WIDE and (b"\n\n" in piece or b"\n\r" in piece or b"\r\r" in piece)


def _parse(piece: bytes, dialect: Dialect, shape: Shape, cells: int) -> list[pa.Array] | None:
    """Parse the piece with pyarrow, or return None unless every line has so many `cells`."""
    few_valued = pa.dictionary(pa.int32(), pa.string())
    types = {str(index): few_valued if index in shape.few_valued else pa.string() for index in range(cells)}
    quote = dialect.quote.encode() in piece and dialect.quote  # the parser is quicker with none to look for
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(piece),
            pyarrow.csv.ReadOptions(column_names=list(types), block_size=len(piece) + 1, use_threads=False),
            pyarrow.csv.ParseOptions(delimiter=dialect.separator, quote_char=quote, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types=types, check_utf8=not piece.isascii()),
        )
    except pa.ArrowInvalid:
        return None
    return [column.chunk(0) if column.num_chunks == 1 else column.combine_chunks() for column in table]


def _fill_short_lines(piece: bytes, separator: str, cells: int) -> bytes | None:
    """Add separators to the short lines. Return None if none is short, one is long, or too many are needed."""
    codes = np.frombuffer(piece.replace(b"\r\n", b"\n").replace(b"\r", b"\n"), np.uint8)
    ends = np.flatnonzero(codes == ord("\n"))
    separators_before_end = np.searchsorted(np.flatnonzero(codes == ord(separator)), ends)
    separators_per_line = np.diff(separators_before_end, prepend=0)
    lacking = cells - 1 - separators_per_line
    if not lacking.any() or lacking.min() < 0 or lacking.sum() > _MOST_GROWTH * len(piece):
        return None
    return np.insert(codes, np.repeat(ends, lacking), ord(separator)).tobytes()


def _breaks_inside_cells(piece: bytes, columns: list[pa.Array]) -> bool:
    """Return whether some quoted cell holds a line break, so that lines and rows differ."""
    return len(columns[0]) != count_lines(piece) or columns[-1][-1].as_py().endswith(("\r", "\n"))


def _trimmed(cells: pa.Array) -> pa.Array:
    """Return the cells without the spaces that follow a separator."""
    texts = cells.dictionary if pa.types.is_dictionary(cells.type) else cells
    return pc.ascii_ltrim(cells.cast(pa.string()), " ") if pc.any(pc.starts_with(texts, " ")).as_py() else cells


def _to_table_width(columns: list[pa.Array], dialect: Dialect, shape: Shape) -> list[pa.Array] | None:
    """Drop extra columns or add empty ones, up to the table's width. Return None if an extra one is not empty."""
    if any(pc.max(pc.binary_length(extra)).as_py() for extra in columns[shape.width :]):
        return None
    if len(columns) < shape.width:
        if dialect.separator == " ":
            return None
        columns += [from_texts([""] * len(columns[0]))] * (shape.width - len(columns))
    return [
        pc.dictionary_encode(cells) if index in shape.few_valued else cells
        for index, cells in enumerate(columns[: shape.width])
    ]
