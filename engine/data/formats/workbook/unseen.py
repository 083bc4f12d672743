"""Adjusts a table read from a sheet where the stored values differ from what the user sees in the spreadsheet.

Hidden rows and columns are read although unseen. Currency signs are seen although not stored in the cells. A formula
that was never calculated has no stored result. `sheet.markup` lists all these. A "line" is a row's number in the
sheet, and a `Finding` is a note or warning for the user, whose `Remedy` is a button that changes the settings.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from engine.base.findings import Finding, Remedy, Severity
from engine.base.problems import Problem
from engine.base.text import Plural, Text
from engine.data.formats.workbook.currency_formats import signs_by_column
from engine.data.formats.workbook.sheet import Sheet
from engine.data.layout.table_layout import distinct_names
from engine.data.table import Column, Table
from engine.settings import Settings


def with_column_markup(table: Table, sheet: Sheet) -> Table:
    """Mark the columns that the sheet hides or formats as money. They are found by the names in the header."""
    spans = sheet.markup.hidden_columns
    signs = signs_by_column(sheet.markup.currencies)
    line = table.reading.header_line
    if not (spans or signs) or not line:
        return table
    header = sheet.first_rows(line)[-1].cells
    names = distinct_names({index: " ".join(cell.strip().splitlines()) for index, cell in enumerate(header)})
    places = {name: index for index, name in enumerate(names, sheet.first_column)}

    def marked(column: Column) -> Column:
        place = places.get(column.name, -1)
        return replace(column, is_hidden=any(place in span for span in spans), currency=signs.get(place, ""))

    return replace(table, columns=tuple(map(marked, table.columns)))


def with_hidden_rows(table: Table, hidden: Sequence[range], *, skip: bool) -> Table:
    """Warn of the rows on `hidden` lines or, with `skip`, leave them out unless no row would remain."""
    if not hidden:
        return table
    by_line = np.zeros(table.lines[-1] + 1, np.bool_)
    for lines in hidden:
        by_line[lines.start : lines.stop] = True
    is_hidden = by_line[table.lines_of(np.arange(len(table)))]
    is_hidden[list(table.totals_rows)] = False  # those are left out anyway
    if not (count := int(is_hidden.sum())):
        return table
    can_skip = count < len(table) - len(table.totals_rows)
    if skip and can_skip:
        table = replace(table.take(np.flatnonzero(~is_hidden)), hidden_rows=count)
        text = Plural(
            "{n} row that the sheet hides or filters was left out.",
            "{n} rows that the sheet hides or filters were left out.",
            count,
        )
        remedy = Remedy(Text("Read the hidden rows"), partial(_with_skip_hidden, skip=False))
        finding = Finding("rows_hidden_left_out", Severity.NOTE, text, remedy)
    else:
        text = Plural(
            "{n} row is hidden or filtered in the sheet. It was read with the others.",
            "{n} rows are hidden or filtered in the sheet. They were read with the others.",
            count,
        )
        remedy = Remedy(Text("Leave out the hidden rows"), partial(_with_skip_hidden, skip=True))
        finding = Finding("rows_hidden", Severity.WARNING, text, remedy if can_skip else None)
    return replace(table, findings=(*table.findings, finding))


def _with_skip_hidden(settings: Settings, *, skip: bool) -> Settings:
    return settings.but(reading=settings.reading.but(skip_hidden=skip))


def with_formulas_checked(table: Table, sheet: Sheet) -> Table:
    """Warn of formulas that were never calculated, and refuse a column of nothing else.

    Passed over as empty, such a column would let another be judged in its place.
    """
    if not sheet.markup.uncalculated:
        return table
    lines = np.delete(table.lines_of(np.arange(len(table))), list(table.totals_rows)).tolist()
    counts = Counter(column for line in lines for column in sheet.markup.uncalculated.get(line, ()))
    names = {
        index: sheet.heading(table.reading.header_line or 0, index) or f"column {index + 1}" for index in sorted(counts)
    }
    wholly_uncalculated = [name for index, name in names.items() if counts[index] == len(lines)]
    if wholly_uncalculated:
        text = Text(
            "In {file}, the formulas under {names:q} were never calculated, so the file does not hold their "
            "results. Open it in a spreadsheet program, recalculate, and save it again.",
            file=table.name,
            names=wholly_uncalculated,
        )
        raise Problem(text, "reading" if len(table.sheets) > 1 else None)
    if not counts:
        return table
    text = Plural(
        "{n} formula under {names:q} was never calculated, and was read as missing. "
        "Open the file in a spreadsheet program, recalculate, and save it again.",
        "{n} formulas under {names:q} were never calculated, and were read as missing. "
        "Open the file in a spreadsheet program, recalculate, and save it again.",
        counts.total(),
        names=list(names.values()),
    )
    return replace(table, findings=(*table.findings, Finding("formulas_uncalculated", Severity.WARNING, text)))
