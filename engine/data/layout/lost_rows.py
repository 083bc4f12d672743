"""Warn when reading a file may have lost rows or shifted columns, which would silently change the results.

There are three causes: data above the row taken as the header, a stray quote that makes one cell swallow the following
lines, and a header with more cells than the rows.

A `TableProfile` says what each column holds in a sample of rows. A cell "fits" if it is a number in a numeric column,
or a known value in any other. `Row.filled` holds the positions of the cells that are not blank.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

from engine.base.findings import Finding, Remedy, Severity
from engine.base.text import Plural, Text
from engine.data.layout.column_profile import TableProfile
from engine.data.layout.raw_rows import Row
from engine.data.table import name_key

_SEE = Remedy(Text("See how it was read"), "reading")
_FEWEST_ROWS = 3  # fewer are told from titles only by fitting the table below


def rows_above_header(above: Sequence[Row], header: Row, sample: Sequence[Row]) -> Iterator[Finding]:
    """Yield a warning if some rows above the header look like data.

    Such a row has two or more filled cells, which all fit the table. Or it is one of a run of equally long rows that
    form a table of their own.
    """
    profile = TableProfile(sample)
    lost = [row for row in above if 1 < len(row.filled) == profile.fitting(row)]
    runs = (list(run) for _, run in groupby(above, lambda row: row.filled[-1]))
    lost += [row for run in runs if is_table(run) for row in run]
    if lost:
        text = Text(
            "The table was read from line {line:plain} on. Lines {first:plain} to {last:plain}, above it, look like "
            "data but were not read. If they belong to it, give all rows the same columns under one header.",
            line=header.line,
            first=min(row.line for row in lost),
            last=max(row.line for row in lost),
        )
        yield Finding("rows_above_header", Severity.WARNING, text, Remedy(Text("Choose the header row"), "reading"))


def is_table(rows: Sequence[Row]) -> bool:
    """Return whether some rows are a table of their own, and not an export's details.

    Details are lines such as `Operator, Ana` and `Run, 12`: different names, each with a value of its own kind. In a
    table, the first column holds numbers or repeated labels, or two columns hold those or, in the first, ids.
    """
    if len(rows) < _FEWEST_ROWS:
        return False
    columns = [column for column in TableProfile(rows[1:]).columns if column.values]
    is_uniform = [column.is_numeric or column.is_categorical for column in columns]
    starts_with_ids = bool(columns) and all(any(map(str.isdigit, value)) for value in columns[0].values)
    return any(is_uniform[:1]) or sum(is_uniform) + starts_with_ids > 1


def _is_row(cells: Sequence[str], profile: TableProfile) -> bool:
    """Return whether there is a cell for each column, and half of those under numbers or labels fit."""
    # A label that is there only once may be this very cell.
    fits = [
        column.fits(cell.strip()) if column.is_numeric else column.values[name_key(cell)] > 1
        for cell, column in zip(cells, profile.columns, strict=False)
        if column.is_numeric or column.is_categorical
    ]
    return len(cells) >= len(profile.columns) and 2 * sum(fits) >= len(fits) > 0


def rows_inside(lines: Sequence[Sequence[str]], profile: TableProfile) -> int:
    """Count the rows that one quoted cell has swallowed, given its row's lines split as if they had no quotes.

    The count is 0 unless the first line, and at least half of the later ones that are not empty, look like rows.
    """
    if not _is_row(lines[0], profile):
        return 0
    rows = sum(_is_row(cells, profile) for cells in lines[1:])
    return rows if 2 * rows >= sum(any(cells) for cells in lines[1:]) else 0


def rows_inside_cell(first: Row, count: int) -> Finding:
    """Return the warning that `count` rows were read as text inside cells, starting with one of `first`."""
    text = Plural(
        "{n} line that looks like a row was read as text inside a cell, and not counted. A quote opens on line "
        "{first:plain} and closes only on line {last:plain}. If it is a stray one, remove it from the file.",
        "{n} lines that look like rows were read as text inside a cell, and not counted. A quote opens on line "
        "{first:plain} and closes only on line {last:plain}. If it is a stray one, remove it from the file.",
        count,
        first=first.line,
        last=first.last_line,
    )
    return Finding("rows_inside_cell", Severity.WARNING, text, _SEE)


def header_too_long(last_name: str | None) -> Finding:
    """Return the warning that the header has more cells than the rows.

    `last_name` is the name that is left without values, or None if the header's empty first cell was dropped instead.
    """
    if last_name is None:
        text = Text(
            "The header has one cell more than the rows, so its first one, which is empty, was passed over. "
            "Check that the names stand over the right columns."
        )
    else:
        text = Text(
            "The header has more names than the rows have cells, so {name:q} has no values. "
            "Check that the other names stand over the right columns.",
            name=last_name,
        )
    return Finding("header_too_long", Severity.WARNING, text, _SEE)
