"""Find the header among a file's first rows, or find that there is none.

Above the header there may be titles, and "details": lines of a name and a value, such as an instrument prints.

    Study of March          a title
    Operator:, Ana          a detail
    id, actual, score       the header
    1, yes, 0.93            the first row of data

A header is a row of names that do not "fit" the columns below them. A cell fits if it is a number above numbers, or a
value that comes again further down. `Row.filled` holds the positions of a row's cells that are not blank.
"""

import re
from collections import Counter
from collections.abc import Sequence

from engine.data.layout.column_profile import (
    MOST_PROFILED_COLUMNS,
    PROFILED_ROWS,
    TableProfile,
    has_fraction,
    has_letter,
)
from engine.data.layout.lost_rows import is_table
from engine.data.layout.raw_rows import Row
from engine.data.notation import looks_like_number
from engine.data.table import name_key

_MOST_DETAILS = 60  # lines of "name, value" that an instrument may print above its table
_MOST_TITLES = 8  # so few lines never outweigh the table below them
_WIDEST_DETAIL = 3  # a name, a value and its unit
_FEWEST_BELOW_DETAILS = 5  # rows of equal length that must follow a header found below details
_COMMENT = re.compile(r"#+ *\w.*[\s:]|# \w|//|% |@\w+ |```")


def find_header(rows: Sequence[Row]) -> tuple[int, bool]:
    """Return which row starts the table, and whether it is a header."""
    index, is_header = _header_near_the_top(rows)
    below_details = _header_below_details(rows)
    return (below_details, True) if below_details > index else (index, is_header)


def _header_below_details(rows: Sequence[Row]) -> int:
    """Return the row of names that follows an export's details, which may outnumber the table's rows, or else 0.

    That row lies too far down to follow mere titles, holds only names, and is wider than every line above it. Those
    lines must be narrow, and must not be a table of their own.
    """
    widest = 0
    for index, row in enumerate(rows[:-_FEWEST_BELOW_DETAILS]):
        width = len(row.filled)
        if _COMMENT.match(row.cells[0]):
            continue
        if (
            index > _MOST_TITLES
            and width > widest
            and len(_names(row)) == width
            and _heads_rows(row, rows[index + 1 :])
        ):
            details = [above for above in rows[:index] if not _COMMENT.match(above.cells[0])]
            return 0 if is_table(details) else index
        widest = max(widest, width)
        if widest > _WIDEST_DETAIL:
            break
    return 0


def _heads_rows(row: Row, below: Sequence[Row]) -> bool:
    """Return whether the rows below are as long as it is, and hold numbers or labels unlike its own cells."""
    if any(len(other.cells) != len(row.cells) for other in below[:_FEWEST_BELOW_DETAILS]):
        return False
    profile = TableProfile(below)
    return not profile.fitting(row) and any(column.is_numeric or column.is_categorical for column in profile.columns)


def _header_near_the_top(rows: Sequence[Row]) -> tuple[int, bool]:
    """Return the index of the row that starts the table below a few titles, and whether it is a header.

    The first row as wide as the table is the header, unless a later one is a better header or it looks like data.
    """
    used = _used_columns(rows)
    first = table_start(rows)
    best = first
    for index in range(first + 1, min(len(rows) - 1, first + _MOST_DETAILS)):
        if _spans_table(rows[index], used) and _is_better_header(rows, index, best):
            best = index
    if best != first or not _is_data(rows[first], rows[first + 1 :]):
        return best, True
    if first and len(_names(rows[first - 1])) > 1 and rows[first - 1].filled[-1] == max(used):
        return first - 1, True  # a header that lacks most of its names
    return first, False


def table_start(rows: Sequence[Row]) -> int:
    """Return the index of the first row that is as wide as the table. Those above it are titles."""
    used = _used_columns(rows)
    return next((index for index, row in enumerate(rows) if _spans_table(row, used) or _lacks_corner(rows, index)), 0)


def usual_cells(rows: Sequence[Row]) -> int:
    """Return the number of cells a line among the lines that hold most of the values."""
    if len({len(row.cells) for row in rows}) == 1:
        return len(rows[0].cells)
    weights: Counter[int] = Counter()
    for row in rows:
        weights[len(row.cells)] += len(row.filled)
    return max(weights, key=weights.__getitem__)


def _used_columns(rows: Sequence[Row]) -> set[int]:
    """Return the columns that are filled at least half as often as the fullest.

    Only rows of the usual length count. Those with one filled cell are ignored too, unless they make up three quarters.
    """
    usual = usual_cells(rows)
    filled = [row.filled for row in rows if len(row.cells) == usual]
    several = [columns for columns in filled if len(columns) > 1]
    counts = Counter(index for columns in (several if 4 * len(several) > len(filled) else filled) for index in columns)
    most = max(counts.values())
    return {index for index, count in counts.items() if 2 * count >= most}


def _spans_table(row: Row, used: set[int]) -> bool:
    """Return whether a row fills most of the used columns, and is no comment."""
    if _COMMENT.match(row.cells[0]) and len(row.cells) != max(used) + 1:
        return False
    filled = row.filled
    if row.quoted and len(filled) == len(row.cells) == len(used) - 1:
        return True  # R leaves out the name of its row names
    return 2 * len(used.intersection(filled)) > len(used)


def _lacks_corner(rows: Sequence[Row], index: int) -> bool:
    """Return whether a row is a header of two columns whose first has no name, as pandas writes one series."""
    below = rows[index + 1 : index + 2]
    return rows[index].filled == [1] and any(row.filled == [0, 1] and looks_like_number(row.cells[0]) for row in below)


def _is_better_header(rows: Sequence[Row], index: int, current: int) -> bool:
    """Return whether a later row is likelier the header than the `current` choice.

    It must be all names, above columns of numbers or labels that it does not fit, and must not skip more rows than it
    leaves below, details aside. It must also stand out from the earlier row: it has more names or follows an empty
    line, or the earlier row reads like a sentence or a detail.
    """
    row = rows[index]
    earlier = rows[current]
    names = _names(row)
    if len(names) < len(row.filled[:MOST_PROFILED_COLUMNS]) or set(names) == set(_names(earlier)):
        return False
    below = rows[index + 1 :]
    profile = TableProfile(below)
    typed = [column for _, column in profile.beside(row) if column.is_numeric or column.is_categorical]
    if not typed or profile.fitting(row) or len(below) < index - current - _count_details(rows[current:index]):
        return False
    set_apart = row.line > rows[index - 1].last_line + 1 and below[0].line == row.last_line + 1
    if any(profile.fitting(between) > len(names) / 2 for between in rows[current + 1 : index]):
        return False  # the table has already begun
    after_prose = _has_prose_commas(earlier) and not _has_prose_commas(row) and len(typed) > 1
    return bool(len(names) > len(_names(earlier)) or set_apart or after_prose or _count_details([earlier]))


def _has_prose_commas(row: Row) -> bool:
    """Return whether a space follows a row's separators, as it does in a sentence."""
    return row.spaced or any(cell.startswith(" ") for cell in row.cells[1:])


def _count_details(rows: Sequence[Row]) -> int:
    """Count the rows that are comments, or read like "Exported: today"."""
    return sum(bool(_COMMENT.match(row.cells[0]) or re.search(r":(\s|$)", row.cells[0])) for row in rows)


def _names(row: Row) -> list[str]:
    """Return the row's cells that could be names of columns."""
    cells = (row.cells[index] for index in row.filled[:MOST_PROFILED_COLUMNS])
    return [name_key(cell) for cell in cells if has_letter(cell) or cell.strip() == "#"]


def _is_data(row: Row, below: Sequence[Row]) -> bool:
    """Return whether the first row is data. That takes good evidence, since a header may well hold numbers.

    It is a header if it has words above numbers, heads a square matrix or is one cell short. Otherwise it is data if it
    holds a fraction. Failing that, some cell must fit its column, and each that does not must look like an id: it has a
    digit, and its column is not one of repeated labels.
    """
    keys = [name_key(cell) for cell in row.cells]
    below = below[:PROFILED_ROWS]
    others = [other for other in below if [name_key(cell) for cell in other.cells] != keys]
    filled = [key for key in keys if key]
    copies = len(below) - len(others)
    # A few copies of the row are the headers of files that were joined.
    repeats_a_cell = len(set(filled)) < len(filled)
    has_many_copies = 4 * copies > len(below) + 3
    profile = TableProfile(below if repeats_a_cell or has_many_copies else others)
    cells = profile.beside(row)
    if profile.words_among_numbers(row) or _heads_a_square(keys, below) or _is_one_short(row, below):
        return False
    if any(map(has_fraction, keys)):
        return True
    # An empty first cell above a full column is the corner of a header.
    if not cells or (not keys[0] and all(other.cells[0].strip() for other in below)):
        return False
    if keys == [str(index) for index in range(len(keys))]:  # what pandas calls columns that have no name
        return len(keys) < 3 and all(column.has(cell) for cell, column in cells)
    misfits = [(cell, column) for cell, column in cells if not column.fits(cell)]
    may_be_ids = all(not column.is_categorical and any(map(str.isdigit, cell)) for cell, column in misfits)
    return may_be_ids and len(misfits) < len(cells)


def _heads_a_square(keys: Sequence[str], below: Sequence[Row]) -> bool:
    """Return whether the same classes run across and down, as in a cost matrix."""
    across = [key for key in keys[1:] if key]
    return len(across) > 1 and sorted(across) == sorted(name_key(row.cells[0]) for row in below)


def _is_one_short(row: Row, below: Sequence[Row]) -> bool:
    """Return whether every row below has one cell more than this one."""
    return bool(below) and all(len(other.cells) == len(row.cells) + 1 for other in below)
