"""Scans the XML of an .ods file for what calamine, the library that reads its values, does not pass on.

That is each sheet's `Markup`: hidden rows and columns, merged cells, currencies, and formulas with no stored result.
One element can stand for any number of rows or cells:

    <table:table-row table:number-rows-repeated="1000">
      <table:table-cell table:number-columns-repeated="3" office:value="7"><text:p>7</text:p></table:table-cell>

So a small file can expand beyond the computer's memory, and the same scan refuses one that would.
"""

from xml.parsers import expat
from zipfile import ZipFile

from engine.data import limits
from engine.data.formats.workbook.currency_formats import SIGNS_BY_CODE
from engine.data.formats.workbook.markup import Markup
from engine.data.formats.workbook.workbook_limits import most_cells, stray_cells

_CELLS = ("table:table-cell", "table:covered-table-cell")
_VALUES = frozenset(
    f"office:{name}" for name in ("value-type", "value", "string-value", "date-value", "time-value", "boolean-value")
)


def read_markup(file: str, archive: ZipFile) -> dict[str, Markup]:
    """Return the markup of each sheet, by its name.

    Cells that span more than calamine could hold are refused, since it loads every sheet at once.
    """
    scan = _Scan(file, most_cells(archive.getinfo("content.xml")))
    parser = expat.ParserCreate()
    parser.StartElementHandler = scan.start
    parser.CharacterDataHandler = scan.text
    with archive.open("content.xml") as content:
        parser.ParseFile(content)
    scan.settle_formulas()
    return scan.sheets


class _Scan:
    """The handlers of one pass over content.xml, which gather each sheet's markup and check its size."""

    def __init__(self, file: str, most: int) -> None:
        self.sheets: dict[str, Markup] = {}
        self._file = file
        self._cells_left = most
        self._markup = Markup()
        self._lines = range(1, 1)  # those of this row
        self._column = 0  # that of the next cell
        self._height = self._width = 0  # as far as this sheet's filled cells reach
        self._copies = 0  # the number of cells that the current element stands for
        self._letters = 0  # the characters in all repeated cells so far, once expanded
        self._declared_columns = 0
        self._formulas = range(0)  # the columns of the last cell, if it is a formula with no value

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        """Handle the start of a cell, a row, a column or a sheet."""
        if self._formulas:
            self.settle_formulas(shown=tag == "text:p")
        if tag in _CELLS:
            self._cell(attributes)
        elif tag == "table:table-row":
            first = self._lines.stop
            self._lines = range(first, first + _count(attributes, "table:number-rows-repeated"))
            self._column = 0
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
            self._lines = range(1, 1)
            self._height = 0
            self._width = 0

    def settle_formulas(self, *, shown: bool = False) -> None:
        """Record the last cell's formula as never calculated, unless a paragraph of it is `shown`.

        A result that is empty text has no value either, but it has a paragraph to show.
        """
        if self._formulas and not shown:
            for line in self._lines:
                self._markup.uncalculated.setdefault(line, []).extend(self._formulas)
        self._formulas = range(0)

    def text(self, letters: str) -> None:
        """Count the letters of a repeated cell, and refuse a file that would unpack to too many."""
        if self._copies > 1:
            self._letters += self._copies * len(letters)
            limits.check_unpacked(self._file, self._letters)

    def _cell(self, attributes: dict[str, str]) -> None:
        """Move past one cell element, noting how far it reaches, its currency, merged rows and any empty formula."""
        left = self._column
        self._copies = 0
        self._column += _count(attributes, "table:number-columns-repeated")
        has_value = not _VALUES.isdisjoint(attributes)
        if not has_value and "table:formula" not in attributes:
            return
        self._height = self._lines.stop - 1
        self._width = max(self._width, self._column)
        if self._height * self._width > self._cells_left:
            raise stray_cells(self._file, self._height, self._width)
        self._copies = len(self._lines) * (self._column - left)
        self.text(attributes.get("office:string-value", ""))
        if sign := SIGNS_BY_CODE.get(attributes.get("office:currency", "")):
            self._markup.currencies.update((column, sign) for column in range(left, self._column))
        if "table:number-rows-spanned" in attributes:
            top = self._lines.start - 1
            self._markup.merged.append(((top, left), (top + _count(attributes, "table:number-rows-spanned") - 1, left)))
        if not has_value:
            self._formulas = range(left, self._column)


def _count(attributes: dict[str, str], name: str) -> int:
    """Return how many times an element is repeated or spanned, which is 1 unless the attribute says otherwise."""
    return max(1, min(int(attributes[name]), 2**40)) if name in attributes else 1
