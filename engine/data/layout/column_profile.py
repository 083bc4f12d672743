"""What each column holds in a sample of rows, to tell a row of the table from the text around it.

The search for a table's header, footer and totals asks whether a row "fits" the columns. Above the rows `yes, 0.9` and
`no, 0.2`, the row `no, 0.7` has two cells that fit, and the header `actual, score` has none. Values are compared by
`name_key`, which ignores case and outer spaces.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

from engine.data.layout.raw_rows import Row
from engine.data.missing import is_missing
from engine.data.notation import looks_like_number
from engine.data.table import name_key

PROFILED_ROWS = 100
MOST_PROFILED_COLUMNS = 100  # enough to judge a row by


@dataclass(frozen=True)
class ColumnProfile:
    """One column of the sample. Each fact about it is worked out when it is first asked for."""

    cells: Sequence[str]

    @cached_property
    def values(self) -> Counter[str]:
        """How often each value comes, without the missing ones."""
        values: Counter[str] = Counter()
        for cell, count in Counter(self.cells).items():
            if not is_missing(cell):
                values[name_key(cell)] += count
        return values

    @cached_property
    def is_numeric(self) -> bool:
        """Whether at least two thirds of the values look like numbers."""
        numbers = sum(count for value, count in self.values.items() if looks_like_number(value))
        return 3 * numbers >= 2 * self.values.total() > 0

    @cached_property
    def is_measurement(self) -> bool:
        """Whether the values are numbers that cannot be codes of classes, being varied or having fractions.

        Varied means more than 20 different values, or more than 3 of which none repeats.
        """
        varied = len(self.values) == self.values.total() > 3 or len(self.values) > 20
        return self.is_numeric and (varied or any(map(has_fraction, self.values)))

    @cached_property
    def is_categorical(self) -> bool:
        """Whether the values are words, of which at least half are repeated."""
        repeated = sum(count for count in self.values.values() if count > 1)
        return not self.is_numeric and 2 * repeated >= self.values.total() > 0

    def has(self, cell: str) -> bool:
        """Return whether the sample has this value."""
        return name_key(cell) in self.values

    def fits(self, cell: str) -> bool:
        """Return whether a cell is a number in a numeric column, or a known value in any other."""
        return looks_like_number(cell) if self.is_numeric else self.has(cell)


class TableProfile:
    """The profile of each column in the first of some rows."""

    def __init__(self, rows: Sequence[Row]) -> None:
        cells = (row.cells[:MOST_PROFILED_COLUMNS] for row in rows[:PROFILED_ROWS])
        self.columns = list(map(ColumnProfile, zip_longest(*cells, fillvalue="")))

    def beside(self, row: Row) -> list[tuple[str, ColumnProfile]]:
        """Return each of the row's values that is not missing, with the profile of its column."""
        pairs = zip(row.cells, self.columns, strict=False)
        return [(cell.strip(), column) for cell, column in pairs if not is_missing(cell)]

    def fitting(self, row: Row) -> int:
        """Count the row's cells that fit their columns."""
        return sum(column.fits(cell) for cell, column in self.beside(row))

    def words_among_numbers(self, row: Row) -> int:
        """Count the row's cells that are words in numeric columns."""
        return sum(column.is_numeric and not column.fits(cell) for cell, column in self.beside(row))


def has_fraction(cell: str) -> bool:
    """Return whether a cell is a number that is not whole."""
    return re.fullmatch(r"[-+]?\d*[.,]0*[1-9]\d*(?:e[-+]?\d+|%)?", cell) is not None


def has_letter(cell: str) -> bool:
    """Return whether a cell has a letter and is no number, as 1e5 is."""
    return any(map(str.isalpha, cell)) and not looks_like_number(cell)
