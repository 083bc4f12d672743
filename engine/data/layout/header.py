"""Finding the header among titles and notes, or finding that there is none."""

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
_FEWEST_BELOW_DETAILS = 5
_COMMENT = re.compile(r"#+ *\w.*[\s:]|# \w|//|% |@\w+ |```")


def find_header(rows: Sequence[Row]) -> tuple[int, bool]:
    """Return which row starts the table, and whether it is a header."""
    at, is_header = _header_near_the_top(rows)
    below_details = _header_below_details(rows)
    return (below_details, True) if below_details > at else (at, is_header)


def _header_below_details(rows: Sequence[Row]) -> int:
    """Return the row of names that follows an export's details, which may outnumber the table's rows, or else 0."""
    widest = 0
    for at, row in enumerate(rows[:-_FEWEST_BELOW_DETAILS]):
        width = len(row.filled)
        if _COMMENT.match(row.cells[0]):
            continue
        if at > _MOST_TITLES and width > widest and len(_names(row)) == width and _heads_rows(row, rows[at + 1 :]):
            details = [above for above in rows[:at] if not _COMMENT.match(above.cells[0])]
            return 0 if is_table(details) else at
        widest = max(widest, width)
        if widest > _WIDEST_DETAIL:
            break
    return 0


def _heads_rows(row: Row, below: Sequence[Row]) -> bool:
    """Return whether the rows below are as long as it is, and hold numbers or labels unlike its own cells."""
    if any(len(other.cells) != len(row.cells) for other in below[:_FEWEST_BELOW_DETAILS]):
        return False
    profile = TableProfile(below)
    return not profile.fitting(row) and any(holds.numbers or holds.labels for holds in profile.columns)


def _header_near_the_top(rows: Sequence[Row]) -> tuple[int, bool]:
    used = _used_columns(rows)
    first = table_start(rows)
    best = first
    for at in range(first + 1, min(len(rows) - 1, first + _MOST_DETAILS)):
        if _covers(rows[at], used) and _is_better_header(rows, at, best):
            best = at
    if best != first or not _is_data(rows[first], rows[first + 1 :]):
        return best, True
    if first and len(_names(rows[first - 1])) > 1 and rows[first - 1].filled[-1] == max(used):
        return first - 1, True  # a header that lacks most of its names
    return first, False


def table_start(rows: Sequence[Row]) -> int:
    """The first row that is as wide as the table: those above it are titles."""
    used = _used_columns(rows)
    return next((at for at, row in enumerate(rows) if _covers(row, used) or _lacks_corner(rows, at)), 0)


def usual_cells(rows: Sequence[Row]) -> int:
    """The length of the lines that hold most of the cells."""
    weights: Counter[int] = Counter()
    for row in rows:
        weights[len(row.cells)] += len(row.filled)
    return max(weights, key=weights.__getitem__)


def _used_columns(rows: Sequence[Row]) -> set[int]:
    """The columns that are filled about as often as any."""
    usual = usual_cells(rows)
    filled = [row.filled for row in rows if len(row.cells) == usual]
    several = [columns for columns in filled if len(columns) > 1]
    counts = Counter(at for columns in (several if 4 * len(several) > len(filled) else filled) for at in columns)
    most = max(counts.values())
    return {at for at, count in counts.items() if 2 * count >= most}


def _covers(row: Row, used: set[int]) -> bool:
    if _COMMENT.match(row.cells[0]) and len(row.cells) != max(used) + 1:
        return False
    filled = row.filled
    if row.quoted and len(filled) == len(row.cells) == len(used) - 1:
        return True  # R leaves out the name of its row names
    return 2 * len(used.intersection(filled)) > len(used)


def _lacks_corner(rows: Sequence[Row], at: int) -> bool:
    """A header of two columns whose first has no name, as pandas writes one series."""
    below = rows[at + 1 : at + 2]
    return rows[at].filled == [1] and any(row.filled == [0, 1] and looks_like_number(row.cells[0]) for row in below)


def _is_better_header(rows: Sequence[Row], at: int, current: int) -> bool:
    row, earlier = rows[at], rows[current]
    names = _names(row)
    if len(names) < len(row.filled[:MOST_PROFILED_COLUMNS]) or set(names) == set(_names(earlier)):
        return False
    below = rows[at + 1 :]
    profile = TableProfile(below)
    typed = [holds for _, holds in profile.beside(row) if holds.numbers or holds.labels]
    if not typed or profile.fitting(row) or len(below) < at - current - _details(rows[current:at]):
        return False
    set_apart = row.line > rows[at - 1].last_line + 1 and below[0].line == row.last_line + 1
    if any(profile.fitting(between) > len(names) / 2 for between in rows[current + 1 : at]):
        return False  # the table has already begun
    after_prose = _has_prose_commas(earlier) and not _has_prose_commas(row) and len(typed) > 1
    return bool(len(names) > len(_names(earlier)) or set_apart or after_prose or _details([earlier]))


def _has_prose_commas(row: Row) -> bool:
    return row.spaced or any(cell.startswith(" ") for cell in row.cells[1:])


def _details(rows: Sequence[Row]) -> int:
    """How many rows are comments, or read like "Exported: today"."""
    return sum(bool(_COMMENT.match(row.cells[0]) or re.search(r":(\s|$)", row.cells[0])) for row in rows)


def _names(row: Row) -> list[str]:
    cells = (row.cells[at] for at in row.filled[:MOST_PROFILED_COLUMNS])
    return [name_key(cell) for cell in cells if has_letter(cell) or cell.strip() == "#"]


def _is_data(row: Row, below: Sequence[Row]) -> bool:
    """Only on good evidence: most tables have a header, and it may well hold numbers."""
    keys = [name_key(cell) for cell in row.cells]
    below = below[:PROFILED_ROWS]
    others = [other for other in below if [name_key(cell) for cell in other.cells] != keys]
    filled = [key for key in keys if key]
    copies = len(below) - len(others)
    # A few copies of the row are the headers of files that were joined.
    profile = TableProfile(below if len(set(filled)) < len(filled) or 4 * copies > len(below) + 3 else others)
    cells = profile.beside(row)
    if profile.words_among_numbers(row) or _heads_a_square(keys, below) or _is_one_short(row, below):
        return False
    if any(map(has_fraction, keys)):
        return True
    if not cells or (not keys[0] and all(other.cells[0].strip() for other in below)):
        return False
    if keys == [str(at) for at in range(len(keys))]:  # what pandas calls columns that have no name
        return len(keys) < 3 and all(holds.has(cell) for cell, holds in cells)
    return all(holds.fits(cell) or (not holds.labels and any(map(str.isdigit, cell))) for cell, holds in cells) and any(
        holds.fits(cell) for cell, holds in cells
    )


def _heads_a_square(keys: Sequence[str], below: Sequence[Row]) -> bool:
    """A cost matrix: the same classes run across and down."""
    across = [key for key in keys[1:] if key]
    return len(across) > 1 and sorted(across) == sorted(name_key(row.cells[0]) for row in below)


def _is_one_short(row: Row, below: Sequence[Row]) -> bool:
    return bool(below) and all(len(other.cells) == len(row.cells) + 1 for other in below)
