"""Scans the XML of an .xlsx file for what calamine, the library that reads its values, does not pass on.

That is a sheet's `Markup`: hidden rows and columns, currencies, and formulas with no stored result. It also refuses
a sheet whose cells lie so far apart that calamine would run out of memory. The file is a zip archive, and a `member`
is one file in it. A sheet's member holds rows such as:

    <row r="2" hidden="1"><c r="B2" s="3"><f>A2*2</f><v>14</v></c></row>

Here `c` is a cell, `r` its place, `s` its style, `f` its formula and `v` its value (`is` for inline text).
"""

import posixpath
import re
from collections.abc import Iterator
from xml.parsers import expat
from zipfile import ZipFile

from engine.data.formats.workbook.currency_formats import sign_in_format
from engine.data.formats.workbook.markup import Markup, local_name
from engine.data.formats.workbook.workbook_limits import most_cells, stray_cells

_TRUE = ("1", "true")
_DIMENSION = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]*\d*:([A-Z]+)(\d+)"')  # a lone A1 is stated for any sheet
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"[^>]*(?<!/)>')
# A filled cell's column and style. Where it has a type (`t`) other than a number's, it is text, which shows no format.
_STYLED_NUMBER = re.compile(rb'<(?:\w+:)?c (?![^>]*\bt="[^n])r="([A-Z]+)\d+"[^>]*? s="(\d+)"[^>]*(?<!/)>')
# A sheet's XML that has none of these bytes has no hidden row, hidden column or formula.
_MARKUP_BYTES = (b'hidden="1', b'hidden="t', b"hidden='", b' ht="0', b' width="0', b"<f ", b":f ", b"f>")


def check_spans(file: str, archive: ZipFile) -> None:
    """Refuse a workbook in which some sheet's filled cells span more than calamine could hold."""
    for member in archive.infolist():
        if not re.fullmatch(r"xl/worksheets/[^/]+\.xml", member.filename):
            continue
        columns = rows = 0
        for part in _parts(archive, member.filename):
            stated = None if rows else _DIMENSION.search(part)
            if stated and _column_number(stated[1].decode()) * int(stated[2]) <= most_cells(member):
                break
            # The stated size also counts cells that only have a colour, so look at the filled ones.
            for letters, row in dict(_FILLED_CELL.findall(part)).items():
                columns = max(columns, _column_number(letters.decode()))
                rows = max(rows, int(row))
            if columns * rows > most_cells(member):
                raise stray_cells(file, rows, columns)


def read_markup(archive: ZipFile, sheet: str) -> Markup:
    """Return what one sheet hides, which currencies it shows, and which of its formulas have no result."""
    members = {name.replace("\\", "/").lower(): name for name in archive.namelist()}
    if "xl/workbook.xml" not in members:  # an .xlsb file
        return Markup()
    book = _elements(archive, members["xl/workbook.xml"])
    # The workbook gives each sheet a relationship id, and the relationships give the member that each id points to.
    link = next((attributes["id"] for tag, attributes in book if tag == "sheet" and attributes["name"] == sheet), None)
    links = _elements(archive, members["xl/_rels/workbook.xml.rels"])
    target = {attributes.get("Id"): attributes.get("Target", "") for _, attributes in links}[link]
    member = members[posixpath.normpath(posixpath.join("/xl", target)).lstrip("/").lower()]
    styles = members.get("xl/styles.xml")
    currencies = _currencies(archive, member, _signs_by_style(archive, styles)) if styles else set()
    # Parsing takes longer than calamine's whole reading, and most sheets have nothing to find.
    if not any(marker in part for part in _parts(archive, member) for marker in _MARKUP_BYTES):
        return Markup(currencies=currencies)
    scan = _Scan(archive, member)
    # XlsxWriter stores 0 as every formula's result, and asks whoever opens the file to calculate them.
    if any(attributes.get("fullCalcOnLoad") in _TRUE for _, attributes in book) and not scan.has_results:
        scan.blank += scan.zeros
    markup = Markup(scan.hidden, hidden_columns=scan.hidden_columns, currencies=currencies)
    for line, column in scan.blank:
        markup.uncalculated.setdefault(line, []).append(column)
    return markup


def _signs_by_style(archive: ZipFile, member: str) -> dict[int, str]:
    """Return the currency sign of each cell style that shows one. A cell names its style by its place in `cellXfs`."""
    by_format: dict[str | None, str] = {}
    formats: list[str | None] = []
    section = ""
    for tag, attributes in _elements(archive, member):
        if tag in ("numFmts", "cellStyleXfs", "cellXfs", "dxfs"):
            section = tag
        elif (section, tag) == ("numFmts", "numFmt"):
            by_format[attributes.get("numFmtId")] = sign_in_format(attributes.get("formatCode", ""))
        elif (section, tag) == ("cellXfs", "xf"):
            formats.append(attributes.get("numFmtId"))
    return {style: sign for style, number in enumerate(formats) if (sign := by_format.get(number))}


def _currencies(archive: ZipFile, member: str, signs: dict[int, str]) -> set[tuple[int, str]]:
    """Return the column and the sign of the cells formatted as money. For speed, the sheet's first part decides."""
    cells = set(_STYLED_NUMBER.findall(next(_parts(archive, member), b""))) if signs else ()
    return {
        (_column_number(letters.decode()) - 1, signs[int(style)]) for letters, style in cells if int(style) in signs
    }


class _Scan:
    """One pass over a sheet's XML, which gathers its hidden rows and columns and the results of its formulas."""

    def __init__(self, archive: ZipFile, member: str) -> None:
        self.hidden: list[range] = []
        self.hidden_columns: list[range] = []
        self.blank: list[tuple[int, int]] = []  # the line and column of each formula with no result
        self.zeros: list[tuple[int, int]] = []  # the same for each formula whose result is 0
        self.has_results = False  # some formula has a result other than 0
        self._line = 0
        self._in_cells = False
        self._cell: dict[str, str] = {}
        # A cell need not say where it is, so its column is counted on from the last cell of the row that did.
        self._reference = ""  # the place of that last cell, such as B2
        self._cells_since = 0
        self._result: list[str] | None = None
        self._parser = expat.ParserCreate()
        self._parser.StartElementHandler = self._start
        with archive.open(member) as content:
            self._parser.ParseFile(content)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        """Handle the start of an element. Text and ends are listened to only inside a formula's cell, for speed."""
        tag = local_name(tag)
        if tag == "c":
            self._cell = attributes
            self._cells_since = self._cells_since + 1
            if "r" in attributes:
                self._reference = attributes["r"]
                self._cells_since = 0
        elif tag == "row":
            self._line = int(attributes.get("r", self._line + 1))
            self._reference = ""
            self._cells_since = 0
            if attributes.get("hidden") in _TRUE or attributes.get("ht") in ("0", "0.0"):
                self.hidden.append(range(self._line, self._line + 1))
        elif tag == "col":
            if attributes.get("hidden") in _TRUE or attributes.get("width") in ("0", "0.0"):
                self.hidden_columns.append(range(int(attributes.get("min", 1)) - 1, int(attributes.get("max", 0))))
        elif tag == "f" and self._in_cells:
            self._result = None
            self._parser.EndElementHandler = self._end_in_formula
        elif tag in ("sheetData", "extLst"):  # the latter has formulas too, of validation and colouring
            self._in_cells = tag == "sheetData"
        elif tag in ("v", "is") and self._parser.EndElementHandler:
            self._result = []
            self._parser.CharacterDataHandler = self._result.append

    def _end_in_formula(self, tag: str) -> None:
        """At the end of a formula's cell, record whether its result is absent, zero or anything else."""
        if local_name(tag) != "c":
            return
        self._parser.EndElementHandler = self._parser.CharacterDataHandler = None
        result = "".join(self._result or ()).strip()
        kind = self._cell.get("t", "n")
        place = self._line, _column_number(self._reference.rstrip("0123456789")) + self._cells_since - 1
        if self._result is None or (not result and kind == "n"):
            self.blank.append(place)
        elif result == "0" and kind == "n":
            self.zeros.append(place)
        else:
            self.has_results = True


def _elements(archive: ZipFile, member: str) -> list[tuple[str, dict[str, str]]]:
    """Return the name and the attributes of each element in a small XML part, without namespace prefixes."""
    elements: list[tuple[str, dict[str, str]]] = []
    parser = expat.ParserCreate()
    parser.StartElementHandler = lambda tag, attributes: elements.append(
        (local_name(tag), {local_name(name): value for name, value in attributes.items()})
    )
    with archive.open(member) as content:
        parser.ParseFile(content)
    return elements


def _parts(archive: ZipFile, member: str) -> Iterator[bytes]:
    """Yield a member's bytes in parts. Each overlaps the last, so that no tag is seen only in halves."""
    with archive.open(member) as content:
        part = b""
        while more := content.read(2**20):
            part = part[-200:] + more
            yield part


def _column_number(letters: str) -> int:
    """Return 1 for column A, and 27 for column AA."""
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
