"""The largest table that is read, and the refusals that name each limit.

The file readers call these checks as they go, so that a huge or hostile file ends in a message (a `Problem`) and not in
exhausted memory. `file` is the name to show, and "reading" points the user to the options for reading the file.
"""

from collections.abc import Iterable

from engine.base.problems import Problem
from engine.base.text import Text

MOST_BYTES = 4 * 2**30
MOST_ROWS = 50_000_000
MOST_COLUMNS = 20_000
LONGEST_CELL = 2**20
LONGEST_LINE = 32 * 2**20


def check_size(file: str, size: int) -> None:
    """Refuse a file of too many bytes."""
    if size > MOST_BYTES:
        raise Problem(Text("{file} is larger than the limit of 4 GB. Keep only the columns that you need.", file=file))


def check_unpacked(file: str, size: int) -> None:
    """Refuse a file that takes too many bytes once it is unpacked."""
    if size > MOST_BYTES:
        raise Problem(
            Text("Unpacked, {file} is larger than the limit of 4 GB. Keep only the columns that you need.", file=file)
        )


def check_cells(file: str, cells: int) -> None:
    """Refuse a file whose cells alone would take too many bytes."""
    check_unpacked(file, 4 * cells)  # the least that a cell takes once it is read


def check_rows(file: str, rows: int) -> None:
    """Refuse a file of too many rows."""
    if rows > MOST_ROWS:
        raise Problem(Text("{file} has more than the limit of 50 million rows. Split it, or use a sample.", file=file))


def check_lines(file: str, parts: Iterable[bytes | memoryview]) -> None:
    """Refuse a text of too many lines that are not empty. This is a rough, early screen: reading counts exactly."""
    import numpy as np  # here, since the empty window loads this module

    lines = 0
    for part in parts:
        codes = np.frombuffer(part, np.uint8)
        # Only a line break that follows text is counted. Zero bytes are dropped, since UTF-16 pads ASCII with them.
        ends = (codes == ord("\n")) | (codes == ord("\r"))
        if not codes.all():
            ends = ends[codes != 0]
        lines += int(np.count_nonzero(ends[1:] > ends[:-1]))
        check_rows(file, lines - 1)


def check_columns(file: str, columns: int) -> None:
    """Refuse a file of too many columns."""
    if columns > MOST_COLUMNS:
        raise Problem(
            Text(
                "{file} has {n} columns, and the limit is {limit}. Keep only the columns that you need.",
                file=file,
                n=columns,
                limit=MOST_COLUMNS,
            ),
            "reading",
        )


def long_cell(file: str, line: int) -> Problem:
    """Return the refusal of a cell that is too long."""
    return Problem(
        Text(
            "In {file}, a cell on line {line:plain} is longer than the limit of 1 MB. "
            "Shorten it, or remove its column.",
            file=file,
            line=line,
        ),
        "reading",
    )


def long_line(file: str) -> Problem:
    """Return the refusal of a line that is too long."""
    return Problem(
        Text(
            "{file} has a line of more than 32 MB. The limits are {columns} columns and 1 MB a cell. "
            "Save it as a table with one row a line.",
            file=file,
            columns=MOST_COLUMNS,
        )
    )
