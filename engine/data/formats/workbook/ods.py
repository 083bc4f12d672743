"""The XML inside an .ods file, where one element can stand for any number of rows or cells."""

from xml.parsers import expat
from zipfile import ZipFile

from engine.data import limits
from engine.data.formats.workbook.markup import Markup
from engine.data.formats.workbook.workbook_limits import most_cells, stray_cells

_CELLS = ("table:table-cell", "table:covered-table-cell")
_VALUES = frozenset(
    f"office:{name}" for name in ("value-type", "value", "string-value", "date-value", "time-value", "boolean-value")
)


def read_markup(file: str, archive: ZipFile) -> dict[str, Markup]:
    """Of each sheet. Refuses cells that span more than calamine, which loads every sheet at once, could hold."""
    scan = _Scan(file, most_cells(archive.getinfo("content.xml")))
    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.CharacterDataHandler = scan.start, scan.text
    with archive.open("content.xml") as content:
        parser.ParseFile(content)
    scan.settle_formulas()
    return scan.sheets


class _Scan:
    def __init__(self, file: str, most: int) -> None:
        self.sheets: dict[str, Markup] = {}
        self._file, self._cells_left = file, most
        self._markup = Markup()
        self._lines, self._column = range(1, 1), 0  # those of this row, and the next cell's
        self._height = self._width = 0  # as far as this sheet's filled cells reach
        self._copies = self._letters = 0
        self._declared_columns = 0
        self._formulas = range(0)  # the columns of the last cell, if it is a formula with no value

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if self._formulas:
            self.settle_formulas(shown=tag == "text:p")
        if tag in _CELLS:
            self._cell(attributes)
        elif tag == "table:table-row":
            first = self._lines.stop
            self._lines, self._column = range(first, first + _count(attributes, "table:number-rows-repeated")), 0
            if attributes.get("table:visibility") in ("collapse", "filter"):
                self._markup.hidden.append(self._lines)
        elif tag == "table:table-column":
            first = self._declared_columns
            self._declared_columns += _count(attributes, "table:number-columns-repeated")
            if attributes.get("table:visibility") in ("collapse", "filter"):
                self._markup.hidden_columns.append(range(first, self._declared_columns))
        elif tag == "table:table":
            self._declared_columns = 0
            self._markup = self.sheets[attributes.get("table:name", "")] = Markup()
            self._cells_left -= self._height * self._width
            self._lines, self._height, self._width = range(1, 1), 0, 0

    def settle_formulas(self, shown: bool = False) -> None:
        """A result that is empty text has no value either, but it has a paragraph to show."""
        for line in self._lines if self._formulas and not shown else ():
            self._markup.uncalculated.setdefault(line, []).extend(self._formulas)
        self._formulas = range(0)

    def text(self, letters: str) -> None:
        if self._copies > 1:
            self._letters += self._copies * len(letters)
            limits.check_unpacked(self._file, self._letters)

    def _cell(self, attributes: dict[str, str]) -> None:
        left, self._copies = self._column, 0
        self._column += _count(attributes, "table:number-columns-repeated")
        has_value = not _VALUES.isdisjoint(attributes)
        if not has_value and "table:formula" not in attributes:
            return
        self._height, self._width = self._lines.stop - 1, max(self._width, self._column)
        if self._height * self._width > self._cells_left:
            raise stray_cells(self._file, self._height, self._width)
        self._copies = len(self._lines) * (self._column - left)
        self.text(attributes.get("office:string-value", ""))
        if "table:number-rows-spanned" in attributes:
            top = self._lines.start - 1
            self._markup.merged.append(((top, left), (top + _count(attributes, "table:number-rows-spanned") - 1, left)))
        if not has_value:
            self._formulas = range(left, self._column)


def _count(attributes: dict[str, str], name: str) -> int:
    return max(1, min(int(attributes[name]), 2**40)) if name in attributes else 1
