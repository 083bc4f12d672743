"""A table is written here for the clipboard, so that Word pastes a table and a spreadsheet pastes numbers."""

import csv
import html
import io
import math
from collections.abc import Sequence

from engine.base.number_format import Number, decimal_mark
from engine.data.formula_guard import guarded
from engine.data.notation import Mark, looks_like_number
from engine.features.blocks import Cell, Grid, Listing
from engine.report.csv_file import as_clipboard_text

_MOST_CELLS = 50_000  # beyond which only the plain text is offered
_START = (
    '<html xmlns:x="urn:schemas-microsoft-com:office:excel"><head><meta charset="utf-8"></head><body>'
    '<table border="1" cellpadding="3" style="border-collapse:collapse">'
)


def for_clipboard(block: Grid | Listing, decimal: Mark) -> tuple[str, str | None]:
    """Return the table as tab-separated text, and as HTML unless it is too large for that."""
    plain = as_clipboard_text(block, decimal)
    return plain, _html(block, plain, decimal)


def _html(block: Grid | Listing, plain: str, decimal: Mark) -> str | None:
    if (len(block.rows) if isinstance(block, Grid) else block.length) * len(block.header) > _MOST_CELLS:
        return None
    if isinstance(block, Listing):
        header, *rows = csv.reader(io.StringIO(plain, newline=""), delimiter="\t")
        body = [[_as_written(cell) for cell in row] for row in rows]
        return _table([_text(name, "th") for name in header], body, None)
    grid = block.for_spreadsheets()
    body = [[_cell(cell, decimal) for cell in row] for row in grid.rows]
    return _table([_text(guarded(str(name)), "th") for name in grid.header], body, grid.note)


def _table(header: Sequence[str], body: Sequence[Sequence[str]], note: object | None) -> str:
    rows = "".join(f"<tr>{''.join(cells)}</tr>" for cells in (header, *body))
    return f"{_START}{rows}</table>{f'<p>{html.escape(guarded(str(note)))}</p>' if note else ''}</body></html>"


def _cell(cell: Cell, decimal: Mark) -> str:
    """Return one cell in HTML. A number is shown rounded, with every digit in `x:num` for Excel and in `sdval` for
    LibreOffice.
    """
    if not isinstance(cell, Number):
        return _text(guarded(str(cell)))
    if cell.value is None or not math.isfinite(cell.value):
        return _text("" if cell.value is None or math.isnan(cell.value) else str(cell))
    own = decimal_mark()
    value = repr(float(cell.value))
    shown = str(cell).replace("," if own == "." else ".", "").replace(own, decimal)
    return f'<td align="right" x:num="{value}" sdval="{value}">{html.escape(shown)}</td>'


def _as_written(cell: str) -> str:
    return f'<td align="right">{html.escape(cell)}</td>' if looks_like_number(cell) else _text(cell)


def _text(text: str, tag: str = "td") -> str:
    """Return a cell that is marked as text, or Excel would make a date of a band such as 1-5."""
    return f"""<{tag} align="left" style='mso-number-format:"\\@"'>{html.escape(text)}</{tag}>"""
