"""What the first rows say about the table: its columns' names, and where its rows begin.

The rest of the file is read by this `Layout`. It allows for titles above the header, a row of units below it, R's row
names, and the "declarations" of each column's type and role that the Orange program writes. Whatever was assumed is
reported to the user as a `Finding`.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.base.findings import Finding, Remedy, Severity
from engine.base.text import Text
from engine.data.layout.column_profile import PROFILED_ROWS, TableProfile
from engine.data.layout.header import find_header, table_start, usual_cells
from engine.data.layout.lost_rows import header_too_long, rows_above_header
from engine.data.layout.orange import Declaration, declared_in_names, declared_in_rows
from engine.data.layout.raw_rows import Row, Shape
from engine.data.table import name_key
from engine.settings import ReadOptions

_UNIT = re.compile(r"[-–—:= ]*|[(\[].*[)\]]|[%#]")


@dataclass(frozen=True)
class Layout:
    """A table's header and shape, with a sample of its first rows."""

    header_line: int  # 0 for no header
    names: list[str]  # one a column, empty where the file gives none
    shape: Shape
    sample: Sequence[Row]
    findings: tuple[Finding, ...] = ()
    declarations: Sequence[Declaration] = ()


def find_layout(rows: Sequence[Row], reading: ReadOptions) -> Layout:
    """Find the table in a file's first rows, which start at the header's line if `reading` gives one."""
    start, has_header = _locate_table(rows, reading)
    layout = _with_header(rows[start:], reading.separator) if has_header else _without_header(rows[start:])
    lost = rows_above_header(rows[:start], rows[start], layout.sample)
    return replace(layout, findings=(*lost, *layout.findings))


def _locate_table(rows: Sequence[Row], reading: ReadOptions) -> tuple[int, bool]:
    """Return the index of the table's first row, and whether that row is a header."""
    if reading.header_line == 0:
        return table_start(rows), False
    if reading.header_line is not None:
        return 0, True
    declaring_rows, _ = declared_in_rows(rows[0], rows[1:])
    return (0, True) if declaring_rows else find_header(rows)


def _with_header(rows: Sequence[Row], separator: str | None) -> Layout:
    """Return the layout of rows that start with a header, which rows of types or units may follow."""
    header = rows[0]
    below = rows[1:]
    declaring, declarations = declared_in_rows(header, below)
    skipped = declaring or _unit_rows(below)
    sample = below[skipped : skipped + PROFILED_ROWS]
    names, in_names = declared_in_names([" ".join(cell.strip().splitlines()) for cell in header.cells])
    declarations = declarations or in_names
    findings = [_units_finding(below[0].line)] if skipped and not declaring else []
    longest = max((len(row.cells) for row in below[skipped:] if row.cells != header.cells), default=len(names))
    if _has_row_names(header, sample, separator):
        names = ["", *names]
        declarations = [Declaration(), *declarations]
        findings += [] if header.quoted else [_row_names_finding()]
    elif len(names) == longest + 1 and not names[0] and names[-1]:
        names = names[1:]
        declarations = declarations[1:]
        findings.append(header_too_long(None))
    shape = _shape(rows[skipped].last_line + 1, names, sample)
    return Layout(header.line, names, shape, sample, tuple(findings), declarations)


def _without_header(rows: Sequence[Row]) -> Layout:
    """Return the layout of rows that have no header, so that their columns have no names."""
    sample = rows[:PROFILED_ROWS]
    names = [""] * max(usual_cells(sample), len(rows[0].cells))
    text = Text("The table has no header, so its columns are named by their number.")
    finding = Finding("no_header", Severity.NOTE, text, Remedy(Text("Choose the header row"), "reading"))
    return Layout(0, names, _shape(rows[0].line, names, sample), sample, (finding,))


def _shape(first_line: int, names: Sequence[str], sample: Sequence[Row]) -> Shape:
    """Return the shape of a table with these names and first rows.

    A column is `few_valued`, and so stored as a dictionary, if it has at most one different value for every four rows.
    """
    few_valued = frozenset(
        index
        for index in range(len(names))
        if 4 * len({row.cells[index] for row in sample if index < len(row.cells)}) <= len(sample)
    )
    named = max((index + 1 for index, name in enumerate(names) if name), default=len(names))
    return Shape(first_line, len(names), usual_cells(sample) if sample else len(names), named, few_valued)


def _unit_rows(below: Sequence[Row]) -> int:
    """Return 1 if the row under the names holds units or is a ruled line, and else 0.

    None of its cells may fit its column, and each must stand above measurements or look like `(mg/dL)`, `%` or `---`.
    """
    if len(below) < 2:
        return 0
    profile = TableProfile(below[1:])
    cells = profile.beside(below[0])
    only_units = all(column.is_measurement or _UNIT.fullmatch(cell) for cell, column in cells)
    return int(bool(cells) and only_units and not profile.fitting(below[0]))


def _units_finding(line: int) -> Finding:
    text = Text("Line {line:plain} was taken for part of the header, such as a row of units.", line=line)
    return Finding("units_row", Severity.NOTE, text, Remedy(Text("See how it was read"), "reading"))


def _has_row_names(header: Row, sample: Sequence[Row], separator: str | None) -> bool:
    """Return whether each row starts with a name that has no heading, as R's write.table leaves it.

    Every row must be one cell longer than the header. Then either all lines start with a quote, or the first cells are
    all different and the extra cell is not explained by a decimal comma.
    """
    width = len(header.cells) + 1
    rows = [row.cells for row in sample if row.cells != header.cells]
    if not rows or any(len(cells) != width for cells in rows) or not any(cells[-1].strip() for cells in rows):
        return False
    if header.quoted and all(row.quoted for row in sample):
        return True
    # An unquoted decimal comma also makes each row one cell longer.
    split_number = separator == "," and any(
        all(re.fullmatch(r" *-?\d+,\d+%?", f"{cells[index]},{cells[index + 1]}") for cells in rows)
        for index in range(1, width - 1)
    )
    return not split_number and len({cells[0] for cells in rows}) == len(rows) > 1


def _row_names_finding() -> Finding:
    text = Text(
        "The header has one name fewer than the rows have cells. The first column was taken to be the "
        "one with no name, as R writes tables. Check that the names stand over the right columns."
    )
    return Finding("header_one_short", Severity.WARNING, text, Remedy(Text("See how it was read"), "reading"))


def distinct_names(names: dict[int, str]) -> list[str]:
    """Return the names, which are keyed by column position, with empty and repeated ones numbered.

    For example, `score`, `score` and an empty name become `score`, `score (2)` and `column 3`. They are not translated,
    since settings refer to them.
    """
    taken = {name_key(name) for name in names.values()}
    copies: dict[str, int] = {}
    result = []
    for index, name in names.items():
        distinct = stem = name or f"column {index + 1}"
        key = name_key(stem)
        if key in copies or (not name and key in taken):
            while name_key(distinct) in taken:
                copies[key] = copies.get(key, 1) + 1
                distinct = f"{stem} ({copies[key]})"
        copies.setdefault(key, 1)
        taken.add(name_key(distinct))
        result.append(distinct)
    return result
