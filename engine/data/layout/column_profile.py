"""What each column holds in a sample of rows, to tell a row of the table from the text around it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from engine.data.layout.raw_rows import Row
from engine.data.missing import is_missing
from engine.data.notation import looks_like_number
from engine.data.table import name_key

PROFILED_ROWS = 100
MOST_PROFILED_COLUMNS = 100  # enough to judge a row by


@dataclass(frozen=True)
class ColumnProfile:
    """One column's values, without the missing ones."""

    values: Counter[str]

    @cached_property
    def numbers(self) -> bool:
        numbers = sum(count for value, count in self.values.items() if looks_like_number(value))
        return 3 * numbers >= 2 * self.values.total() > 0

    @cached_property
    def measures(self) -> bool:
        """Numbers that cannot be the codes of classes, among which a word may be one more class."""
        varied = len(self.values) == self.values.total() > 3 or len(self.values) > 20
        return self.numbers and (varied or any(map(has_fraction, self.values)))

    @cached_property
    def labels(self) -> bool:
        repeated = sum(count for count in self.values.values() if count > 1)
        return not self.numbers and 2 * repeated >= self.values.total() > 0

    def has(self, cell: str) -> bool:
        return name_key(cell) in self.values

    def fits(self, cell: str) -> bool:
        return looks_like_number(cell) if self.numbers else self.has(cell)


class TableProfile:
    def __init__(self, rows: Sequence[Row]) -> None:
        columns: list[Counter[str]] = []
        for row in rows[:PROFILED_ROWS]:
            cells = row.cells[:MOST_PROFILED_COLUMNS]
            columns += [Counter() for _ in range(len(cells) - len(columns))]
            for values, cell in zip(columns, cells, strict=False):
                if not is_missing(cell):
                    values[name_key(cell)] += 1
        self.columns = [ColumnProfile(values) for values in columns]

    def beside(self, row: Row) -> list[tuple[str, ColumnProfile]]:
        """Each of the row's values, with what its column holds."""
        pairs = zip(row.cells, self.columns, strict=False)
        return [(cell.strip(), holds) for cell, holds in pairs if not is_missing(cell)]

    def fitting(self, row: Row) -> int:
        return sum(holds.fits(cell) for cell, holds in self.beside(row))

    def words_among_numbers(self, row: Row) -> int:
        return sum(holds.numbers and not holds.fits(cell) for cell, holds in self.beside(row))


def has_fraction(cell: str) -> bool:
    return re.fullmatch(r"[-+]?\d*[.,]0*[1-9]\d*(?:e[-+]?\d+|%)?", cell) is not None


def has_letter(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and not looks_like_number(cell)
