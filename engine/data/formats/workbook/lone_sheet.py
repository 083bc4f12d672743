"""A copy of one sheet as an .xlsx file of its own, which reads as that sheet does and holds nothing else.

The copy is written afresh, since a workbook also keeps other sheets' cells in its shared strings, pivot caches and
links. Formulas, comments, styles and authors are left behind.
"""

import io
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from html import escape
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from engine.base.progress import Checkpoint
from engine.base.text import Text
from engine.data.formats import workbook
from engine.data.formats.workbook.sheet import Sheet
from engine.data.source import Source
from engine.settings import ReadOptions

_FORMATS = "http://schemas.openxmlformats.org"
_MAIN = f"{_FORMATS}/spreadsheetml/2006/main"
_LINKS = f"{_FORMATS}/officeDocument/2006/relationships"
_KINDS = "application/vnd.openxmlformats"
_CONTENT_TYPES = (
    f'<Types xmlns="{_FORMATS}/package/2006/content-types">'
    f'<Default Extension="rels" ContentType="{_KINDS}-package.relationships+xml"/>'
    f'<Override PartName="/xl/workbook.xml" ContentType="{_KINDS}-officedocument.spreadsheetml.sheet.main+xml"/>'
    '<Override PartName="/xl/worksheets/sheet1.xml" '
    f'ContentType="{_KINDS}-officedocument.spreadsheetml.worksheet+xml"/></Types>'
)
# What XML cannot hold is written as _x000D_, and so is the underscore of a text that already looks like that.
_UNWRITABLE = re.compile(r"[\0-\x08\x0b-\x1f]|_(?=x[0-9A-Fa-f]{4})")
_ROWS_A_CHECKPOINT = 2000


def with_one_sheet(source: Source, options: ReadOptions, checkpoint: Checkpoint) -> Source:
    """Return a workbook cut down to the sheet that these options read, and any other file as it is."""
    if source.copied_from or not workbook.recognises(source):
        return source
    sheet = Sheet(source, options)
    book = (
        f'<workbook xmlns="{_MAIN}" xmlns:r="{_LINKS}"><sheets>'
        f'<sheet name="{escape(sheet.reading.sheet or "")}" sheetId="1" r:id="rId1"/></sheets></workbook>'
    )
    packed = io.BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(ZipInfo("[Content_Types].xml"), _CONTENT_TYPES)
        archive.writestr(ZipInfo("_rels/.rels"), _link("officeDocument", "xl/workbook.xml"))
        archive.writestr(ZipInfo("xl/workbook.xml"), book)
        archive.writestr(ZipInfo("xl/_rels/workbook.xml.rels"), _link("worksheet", "worksheets/sheet1.xml"))
        with io.TextIOWrapper(
            archive.open("xl/worksheets/sheet1.xml", "w", force_zip64=True), "utf-8", newline=""
        ) as out:
            for count, part in enumerate(_worksheet(sheet)):
                if count % _ROWS_A_CHECKPOINT == 0:
                    checkpoint(Text("Reading {file}", file=source.name))
                out.write(part)
    return replace(source, content=packed.getvalue(), copied_from=source.checksum)


def _link(kind: str, target: str) -> str:
    """Return the XML of a relationships part with one target."""
    return (
        f'<Relationships xmlns="{_FORMATS}/package/2006/relationships">'
        f'<Relationship Id="rId1" Type="{_LINKS}/{kind}" Target="{target}"/></Relationships>'
    )


def _worksheet(sheet: Sheet) -> Iterator[str]:
    """Yield the sheet's XML a row at a time. Each cell keeps its place, and what was hidden stays hidden."""
    markup = sheet.markup
    yield f'<worksheet xmlns="{_MAIN}">'
    if markup.hidden_columns:
        spans = (f'<col min="{span.start + 1}" max="{span.stop}" hidden="1"/>' for span in markup.hidden_columns)
        yield f"<cols>{''.join(spans)}</cols>"
    yield "<sheetData>"
    hidden = iter(markup.hidden)
    span = next(hidden, None)
    for line, values in sheet.values():
        while span is not None and span.stop <= line:
            span = next(hidden, None)
        cells: dict[int, float | str | None] = {
            column: value for column, value in enumerate(values, sheet.first_column) if value != ""
        }
        if line == 1 and values:
            # The outermost cells may be errors, which read as empty, and columns are numbered from the first.
            cells = {sheet.first_column: "", sheet.first_column + len(values) - 1: ""} | cells
        cells |= dict.fromkeys(markup.uncalculated.get(line, ()))
        yield _row(line, cells, is_hidden=span is not None and line in span)
    yield "</sheetData></worksheet>"


def _row(line: int, cells: Mapping[int, float | str | None], *, is_hidden: bool) -> str:
    written = (_cell(f"{_letters(column)}{line}", cells[column]) for column in sorted(cells))
    hidden = ' hidden="1"' if is_hidden else ""
    return f'<row r="{line}"{hidden}>{"".join(written)}</row>'


def _cell(place: str, value: float | str | None) -> str:
    """Return a cell's XML. None stands for a formula that was never calculated."""
    if value is None:
        return f'<c r="{place}"><f>NA()</f></c>'
    if isinstance(value, float):
        return f'<c r="{place}"><v>{value!r}</v></c>'
    text = _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(value))
    return f'<c r="{place}" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'


@cache
def _letters(column: int) -> str:
    """Return A for column 0, and AA for column 26."""
    before, last = divmod(column, 26)
    return (_letters(before - 1) if before else "") + chr(ord("A") + last)
