"""A copy of one sheet as an .xlsx file of its own, which reads as that sheet does and holds nothing else.

A saved analysis embeds its input file. It embeds this copy, so that sharing it does not disclose the other sheets.

The copy is written afresh, since a workbook also keeps other sheets' cells in its shared strings, pivot caches and
links. Formulas, comments and authors are left behind, and so are all styles but the columns' currencies.
"""

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from html import escape
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from engine.base.progress import Checkpoint
from engine.base.text import Text
from engine.data.formats import workbook
from engine.data.formats.workbook.currency_formats import signs_by_column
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
    f'<Override PartName="/xl/styles.xml" ContentType="{_KINDS}-officedocument.spreadsheetml.styles+xml"/>'
    '<Override PartName="/xl/worksheets/sheet1.xml" '
    f'ContentType="{_KINDS}-officedocument.spreadsheetml.worksheet+xml"/></Types>'
)
# What XML cannot hold is written as _x000D_, and so is the underscore of a text that already looks like that.
_UNWRITABLE = re.compile(r"[\0-\x08\x0b-\x1f]|_(?=x[0-9A-Fa-f]{4})")
_ROWS_A_CHECKPOINT = 2000
_FIRST_OWN_FORMAT = 164  # lower numbers are kept for Excel's built-in formats


def with_one_sheet(source: Source, options: ReadOptions, checkpoint: Checkpoint) -> Source:
    """Return a workbook cut down to the sheet that these options read, and any other file as it is."""
    is_already_a_copy = bool(source.copied_from)
    if is_already_a_copy or not workbook.recognises(source):
        return source
    sheet = Sheet(source, options)
    book = (
        f'<workbook xmlns="{_MAIN}" xmlns:r="{_LINKS}"><sheets>'
        f'<sheet name="{escape(sheet.reading.sheet or "")}" sheetId="1" r:id="rId1"/></sheets></workbook>'
    )
    signs = signs_by_column(sheet.markup.currencies)
    styles = {column: style for style, column in enumerate(signs, 1)}
    packed = io.BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(ZipInfo("[Content_Types].xml"), _CONTENT_TYPES)
        archive.writestr(ZipInfo("_rels/.rels"), _links(officeDocument="xl/workbook.xml"))
        archive.writestr(ZipInfo("xl/workbook.xml"), book)
        archive.writestr(
            ZipInfo("xl/_rels/workbook.xml.rels"), _links(worksheet="worksheets/sheet1.xml", styles="styles.xml")
        )
        archive.writestr(ZipInfo("xl/styles.xml"), _styles(list(signs.values())))
        with io.TextIOWrapper(
            archive.open("xl/worksheets/sheet1.xml", "w", force_zip64=True), "utf-8", newline=""
        ) as out:
            for count, part in enumerate(_worksheet(sheet, styles)):
                if count % _ROWS_A_CHECKPOINT == 0:
                    checkpoint(Text("Reading {file}", file=source.name))
                out.write(part)
    return replace(source, content=packed.getvalue(), copied_from=source.checksum)


def _links(**targets: str) -> str:
    """Return the XML of a relationships part, given each target under its kind. The first is `rId1`."""
    links = (
        f'<Relationship Id="rId{number}" Type="{_LINKS}/{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(targets.items(), 1)
    )
    return f'<Relationships xmlns="{_FORMATS}/package/2006/relationships">{"".join(links)}</Relationships>'


def _styles(signs: Sequence[str]) -> str:
    """Return the XML of the cell styles: the plain one, and then one that shows each of these currency signs.

    The empty font, fill and border, and the style called Normal, are what spreadsheet programs expect to find.
    """
    numbered = list(enumerate(signs, _FIRST_OWN_FORMAT))
    formats = "".join(f'<numFmt numFmtId="{number}" formatCode="[${sign}] 0.00"/>' for number, sign in numbered)
    styles = "".join(f'<xf numFmtId="{number}"/>' for number, _ in numbered)
    return (
        f'<styleSheet xmlns="{_MAIN}"><numFmts>{formats}</numFmts>'
        "<fonts><font/></fonts><fills><fill><patternFill/></fill></fills><borders><border/></borders>"
        f'<cellStyleXfs><xf/></cellStyleXfs><cellXfs><xf numFmtId="0"/>{styles}</cellXfs>'
        '<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
    )


def _worksheet(sheet: Sheet, styles: Mapping[int, int]) -> Iterator[str]:
    """Yield the sheet's XML a row at a time, given the style of each column that has one.

    Each cell keeps its place, and what was hidden stays hidden.
    """
    markup = sheet.markup
    yield f'<worksheet xmlns="{_MAIN}">'
    if markup.hidden_columns:
        spans = (f'<col min="{span.start + 1}" max="{span.stop}" hidden="1"/>' for span in markup.hidden_columns)
        yield f"<cols>{''.join(spans)}</cols>"
    yield "<sheetData>"
    # The hidden lines are ranges in rising order. `span` is the first range that does not end before the current line.
    hidden = iter(markup.hidden)
    span = next(hidden, None)
    for line, values in sheet.values():
        while span is not None and span.stop <= line:
            span = next(hidden, None)
        cells: dict[int, float | str | None] = {
            column: value for column, value in enumerate(values, sheet.first_column) if value != ""
        }
        if line == 1 and values:
            # Write both ends of the first row even if empty. A column of errors reads as empty, and without this the
            # copy would be narrower than the sheet, and its unnamed columns would get other numbers.
            cells = {sheet.first_column: "", sheet.first_column + len(values) - 1: ""} | cells
        cells |= dict.fromkeys(markup.uncalculated.get(line, ()))
        yield _row(line, cells, styles, is_hidden=span is not None and line in span)
    yield "</sheetData></worksheet>"


def _row(line: int, cells: Mapping[int, float | str | None], styles: Mapping[int, int], *, is_hidden: bool) -> str:
    written = (_cell(f"{_letters(column)}{line}", cells[column], styles.get(column)) for column in sorted(cells))
    hidden = ' hidden="1"' if is_hidden else ""
    return f'<row r="{line}"{hidden}>{"".join(written)}</row>'


def _cell(place: str, value: float | str | None, style: int | None) -> str:
    """Return a cell's XML. None stands for a formula that was never calculated."""
    if value is None:
        return f'<c r="{place}"><f>NA()</f></c>'
    if isinstance(value, float):
        styled = f' s="{style}"' if style else ""
        return f'<c r="{place}"{styled}><v>{value!r}</v></c>'
    text = _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(value))
    return f'<c r="{place}" t="inlineStr"><is><t xml:space="preserve">{text}</t></is></c>'


@cache
def _letters(column: int) -> str:
    """Return A for column 0, and AA for column 26."""
    before, last = divmod(column, 26)
    return (_letters(before - 1) if before else "") + chr(ord("A") + last)
