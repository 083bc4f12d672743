"""Tables are written here as CSV files and as text for the clipboard, ready for a spreadsheet.

A cell that a spreadsheet would run as a formula is guarded: it gets a prefix that makes it plain text.

A `Grid` is a small table of results, which is written cell by cell, with its note beneath. A `Listing` may have
millions of rows, so it is written in batches, a whole Arrow column at a time. Both ways guard and quote their cells.
"""

import codecs
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc

from engine.base.files import replacing
from engine.base.number_format import Number, decimal_mark
from engine.base.progress import Checkpoint, unwatched
from engine.base.text import Text
from engine.data.arrays import text_scalar, to_bytes
from engine.data.formula_guard import FORMULA, GUARD, SIGNED_NUMBER, guarded
from engine.data.notation import Mark
from engine.data.threads import in_parallel
from engine.features.blocks import Cell, Grid, Listing
from engine.report.listing_cells import batches_of, number_marks, with_mark

_NOTHING = text_scalar("")
_QUOTE = text_scalar('"')


@dataclass(frozen=True)
class _Style:
    """A style holds the marks that one kind of delimited text is written with."""

    decimal: Mark
    separator: str
    line_end: str
    quoted: str  # the characters that put a cell of text in quotes


# Either separator is quoted in both styles, or a program that guesses the separator could split a label.
_STYLES = {
    ".": _Style(".", ",", "\r\n", ',;\t|"\r\n'),
    ",": _Style(",", ";", "\r\n", ',;\t|"\r\n'),
}


def write_csv(
    path: Path, block: Grid | Listing, decimal: Mark | None = None, checkpoint: Checkpoint = unwatched
) -> None:
    """Write a table to a file, whole or not at all.

    A decimal comma goes with semicolons, and None follows the language.
    """
    with replacing(path) as scratch, scratch.open("wb") as file:
        stream_csv(file, block, decimal, checkpoint)


def stream_csv(file: BinaryIO, block: Grid | Listing, decimal: Mark | None, checkpoint: Checkpoint) -> None:
    """Write a table to an open binary file, in batches."""
    file.write(codecs.BOM_UTF8)  # without it, Excel garbles accents
    for lines, done in _lines(block, _STYLES[decimal or decimal_mark()]):
        checkpoint(Text("Writing {name}", name=block.title), done)
        file.write(lines)


def as_clipboard_text(block: Grid | Listing, decimal: Mark) -> str:
    """Return a table as tab-separated text."""
    style = _Style(decimal, "\t", "\n", '\t"\r\n')
    return b"".join(lines for lines, _ in _lines(block, style)).decode()


def _lines(block: Grid | Listing, style: _Style) -> Iterator[tuple[bytes, float]]:
    """Yield the table's bytes in pieces, each with the share of the work that is then done."""
    if isinstance(block, Grid):
        grid = block.for_spreadsheets()
        rows = [grid.header, *grid.rows]
        padding = [""] * (len(grid.header) - 1)
        if grid.note:
            rows += [("", *padding), (grid.note, *padding)]
        yield from ((_line(row, style), place / len(rows)) for place, row in enumerate(rows))
        return
    yield _line(block.header, style), 0.0
    marks = number_marks(block)

    def as_lines(batch: list[pa.Array]) -> tuple[bytes, int]:
        *cells, last = (_column(cells, mark, style) for cells, mark in zip(batch, marks, strict=True))
        # The last argument of a join is its separator, so this puts the line's end after each last cell.
        ended = pc.binary_join_element_wise(last, _NOTHING, text_scalar(style.line_end))
        lines = pc.binary_join_element_wise(*cells, ended, text_scalar(style.separator))
        return to_bytes(lines)[1], len(lines)

    written = 0
    for content, count in in_parallel(as_lines, batches_of(block)):
        written += count
        yield content, written / block.length


def _line(cells: Sequence[Cell], style: _Style) -> bytes:
    line = style.separator.join(_cell(cell, style) for cell in cells) + style.line_end
    return line.encode(errors="replace")


def _cell(cell: Cell, style: _Style) -> str:
    """Return one cell as text: a number with all its digits, and anything else guarded and, if need be, quoted."""
    if isinstance(cell, Number):
        if cell.value is None or math.isnan(cell.value):
            return ""
        # Adding 0.0 turns -0.0 into 0.0.
        return guarded(repr(float(cell.value) + 0.0).removesuffix(".0").replace(".", style.decimal))
    text = guarded(str(cell))
    is_quoted = text.startswith(GUARD) or any(sign in text for sign in style.quoted)
    return '"' + text.replace('"', '""') + '"' if is_quoted else text


def _column(cells: pa.Array, mark: Mark | None, style: _Style) -> pa.Array:
    """Return a column as the texts to write.

    `mark` is the decimal mark of the numbers among its texts, if it has any.
    """
    if pa.types.is_string(cells.type):
        if mark is None:
            return _quoted(_guarded(cells), style.quoted)
        return _quoted(_guarded(with_mark(cells, mark, style.decimal)), style.quoted.replace(style.decimal, ""))
    texts = cells.cast(pa.string()).fill_null(_NOTHING)
    if pa.types.is_integer(cells.type):
        return texts
    return _guarded(texts if style.decimal == "." else pc.replace_substring(texts, ".", style.decimal))


def _guarded(cells: pa.Array) -> pa.Array:
    """Guard the cells that a spreadsheet would run as formulas.

    A look at the bytes spares most columns the slow patterns.
    """
    content = to_bytes(cells)[1]
    if content.isascii() and not any(sign in content for sign in b"=+-@\t\r"):
        return cells
    risky = pc.match_substring_regex(cells, FORMULA)
    if pc.any(risky).as_py():
        risky = pc.and_not(risky, pc.match_substring_regex(cells, SIGNED_NUMBER))
        return pc.if_else(risky, pc.binary_join_element_wise(GUARD, cells, ""), cells)
    return cells


def _quoted(cells: pa.Array, signs: str) -> pa.Array:
    """Put in quotes each cell that holds one of the signs."""
    content = to_bytes(cells)[1]
    if not any(sign in content for sign in signs.encode()):
        return cells
    quoted = pc.binary_join_element_wise(_QUOTE, pc.replace_substring(cells, '"', '""'), _QUOTE, _NOTHING)
    return pc.if_else(pc.match_substring_regex(cells, f"[{re.escape(signs)}]"), quoted, cells)
