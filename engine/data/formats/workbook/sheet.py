"""Gives one sheet of an .xlsx, .xlsb, .xls or .ods workbook as rows of text cells, just as a CSV file is given.

The caller takes `head()` to find the header, works out the table's `Shape` (its first line and width), and takes the
rows from `blocks(shape)`. A "line" is a row's number, from 1. The library calamine reads the values. `Markup` adds
what it leaves out: hidden rows and columns, merged cells, currencies, and formulas with no stored result.
"""

import datetime
import io
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from itertools import islice

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from engine.base.findings import Finding, Remedy, Severity
from engine.base.problems import Problem
from engine.base.text import Text
from engine.data import limits
from engine.data.formats.workbook import ods, xlsx
from engine.data.formats.workbook.markup import Markup
from engine.data.formats.workbook.workbook_limits import checked_archive, damaged, protected
from engine.data.layout.raw_rows import HEAD_ROWS, Row, RowBatch, Shape
from engine.data.source import Source
from engine.data.table import name_key
from engine.settings import ReadOptions

_CELLS_A_BLOCK = 100_000
_SURELY_A_TABLE = 20  # rows; a cover sheet or a cost matrix has fewer


class Sheet:
    """The `RawRows` of one sheet: the chosen one, or else the one that looks most like a table."""

    def __init__(self, source: Source, options: ReadOptions) -> None:
        self.number_columns: set[int] = set()
        self.findings: list[Finding] = []
        self._file = source.name
        markup_of = _markup_by_sheet(source)
        with _opening(source), CalamineWorkbook.from_filelike(io.BytesIO(source.content)) as book:
            sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
            self.sheets = tuple(sheet.name for sheet in sheets)
            shown = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
            if options.sheet is None:
                self._sheet = _likeliest(book, shown or list(self.sheets))
            else:
                self._sheet = book.get_sheet_by_name(self._named(options.sheet))
        limits.check_columns(self._file, self._sheet.width)
        limits.check_rows(self._file, self._sheet.height - 1)
        self.first_column = (self._sheet.start or (0, 0))[1]  # of its filled cells, counted from 0
        self.markup = markup_of(self._sheet.name)
        self.reading = options.but(encoding=None, separator=None, sheet=self._sheet.name)
        if len(shown) > 1:
            text = Text("The workbook has several sheets, and {sheet:q} was read.", sheet=self._sheet.name)
            remedy = Remedy(Text("Choose the sheet"), "reading")
            self.findings.append(Finding("sheet_chosen", Severity.NOTE, text, remedy))

    def first_rows(self, count: int) -> list[Row]:
        """Return the first rows as they stand, empty ones included."""
        return [_row(line, values) for line, values in islice(_values(self._sheet, 1, self.markup), count)]

    def head(self) -> list[Row]:
        """Return the first rows that are not empty, from the header's line on if that is known."""
        return _head(self._sheet, self.reading.header_line or 1, self.markup)

    def blocks(self, shape: Shape) -> Generator[RowBatch, None, None]:
        """Yield the table's rows a batch at a time, noting the columns that store fractions as numbers."""
        rows = _values(self._sheet, shape.first_line, self.markup)
        while batch := list(islice(rows, max(100, _CELLS_A_BLOCK // shape.width))):
            for index, column in enumerate(zip(*(values for _, values in batch), strict=True)):
                if index not in self.number_columns and any(_has_fraction(value) for value in column):
                    self.number_columns.add(index)
            done = min(1.0, batch[-1][0] / (self._sheet.total_height + 1))
            yield RowBatch.of([_row(line, values) for line, values in batch], shape, done)

    def values(self) -> Iterator[tuple[int, list[float | str]]]:
        """Yield each row's number and its cells from `first_column` on, all as text but the stored numbers."""
        for line, values in _values(self._sheet, 1, self.markup):
            yield line, [value if isinstance(value, float) else _text(value) for value in values]

    def heading(self, line: int, column: int) -> str:
        """Return the cell on this line, in a column counted from the sheet's left edge."""
        index = column - self.first_column
        cells = self.first_rows(line)[-1].cells if line else []
        return " ".join(cells[index].strip().splitlines()) if 0 <= index < len(cells) else ""

    def _named(self, wanted: str) -> str:
        """Return the workbook's spelling of a sheet's name, or refuse a name that it lacks."""
        alike = [name for name in self.sheets if name_key(name) == name_key(wanted)]
        if not alike:
            raise Problem(
                Text(
                    "{file} has no sheet {sheet:q}. Choose among its sheets: {sheets:q}.",
                    file=self._file,
                    sheet=wanted,
                    sheets=self.sheets,
                ),
                "reading",
            )
        return wanted if wanted in alike else alike[0]


def _markup_by_sheet(source: Source) -> Callable[[str], Markup]:
    """Return a function from a sheet's name to its markup, which only the XML formats have.

    A workbook that calamine could not hold in memory is refused.
    """
    if not source.content.startswith(b"PK"):
        return lambda _: Markup()
    with checked_archive(source) as archive:
        if "content.xml" in archive.namelist():
            sheets = ods.read_markup(source.name, archive)
            return lambda name: sheets.get(name, Markup())
        xlsx.check_spans(source.name, archive)

    def of_xlsx(name: str) -> Markup:
        with checked_archive(source) as archive:
            return xlsx.read_markup(archive, name)

    return of_xlsx


@contextmanager
def _opening(source: Source) -> Iterator[None]:
    """Turn calamine's errors into the Problem that the file is damaged or protected."""
    try:
        yield
    except (Problem, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in calamine's Rust is no Exception
        encrypted = "EncryptedPackage".encode("utf-16-le") in source.content
        locked = encrypted or isinstance(error, PasswordError)
        raise (protected if locked else damaged)(source.name) from error


def _likeliest(book: CalamineWorkbook, names: list[str]) -> CalamineSheet:
    """Return the first sheet that is surely a table, or else the one that looks most like one.

    A sheet is surely a table if enough of its first rows have two or more filled cells. Otherwise the sheet with most
    cells in such rows wins, and in a tie the one with most rows.
    """
    candidates = []
    for name in names:
        sheet = book.get_sheet_by_name(name)
        filled = [len(row.filled) for row in _head(sheet, 1, Markup())]
        in_rows = [cells for cells in filled if cells > 1]
        if len(in_rows) >= _SURELY_A_TABLE:
            return sheet
        candidates.append(((sum(in_rows), len(filled)), sheet))
    return max(candidates, key=lambda candidate: candidate[0])[1]


def _head(sheet: CalamineSheet, first_line: int, markup: Markup) -> list[Row]:
    rows = (_row(line, values) for line, values in _values(sheet, first_line, markup))
    return list(islice((row for row in rows if any(map(str.strip, row.cells))), HEAD_ROWS))


def _values(sheet: CalamineSheet, first_line: int, markup: Markup) -> Iterator[tuple[int, list[object]]]:
    """Yield each row's number and values. A cell merged downwards counts in each of its rows, as it is seen."""
    if sheet.start is None:
        return
    first_column = sheet.start[1]
    merged_below = _merged_downwards(sheet, first_column, markup)
    running: list[tuple[int, int, object]] = []  # the column, last row and value of each merged cell under way
    for index, cells in enumerate(sheet.iter_rows()):
        values: list[object] = list(cells)
        for column in markup.uncalculated.get(index + 1, ()):
            if 0 <= column - first_column < len(values):
                values[column - first_column] = ""  # some writers leave a zero in place of the result
        if running:  # copy their values down, except into a row that is otherwise empty
            running = [(column, bottom, value) for column, bottom, value in running if bottom >= index]
            if any(value != "" for value in values):
                for column, _, value in running:
                    values[column] = value
        running += [(column, bottom, values[column]) for column, bottom in merged_below.get(index, ())]
        if index + 1 >= first_line:
            yield index + 1, values


def _merged_downwards(sheet: CalamineSheet, first_column: int, markup: Markup) -> dict[int, list[tuple[int, int]]]:
    """Return the column and the last row of each cell that is merged over several rows, by its first row."""
    by_top = defaultdict(list)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or markup.merged:
        if bottom > top and 0 <= left - first_column < sheet.width:
            by_top[top].append((left - first_column, bottom))
    return by_top


def _row(line: int, values: list[object]) -> Row:
    return Row(line, [value if isinstance(value, str) else _text(value) for value in values], line)


def _has_fraction(value: object) -> bool:
    return isinstance(value, float) and not value.is_integer()


def _text(value: object) -> str:
    """Return a cell's value as a CSV file of the sheet would hold it."""
    if isinstance(value, float):
        # Excel shows and compares 15 digits, so 3.3 / 3 is 1.1. A whole number may be an id, and keeps them all.
        return str(int(value)) if value.is_integer() and abs(value) < 1e16 else f"{value:.15g}"
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return str(value)
