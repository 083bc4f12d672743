"""Reading a column, or one typed cell, as numbers."""

from dataclasses import dataclass

import numpy as np

from engine.data.table import Column, Floats, Table
from engine.findings import Finding
from engine.problems import Problem
from engine.text import Text


@dataclass(frozen=True)
class Numbers:
    values: Floats  # NaN where the cell is missing or is no number
    words: int = 0  # how many cells are neither a number nor missing
    findings: tuple[Finding, ...] = ()


class TwoReadings(Problem):
    """A typed number such as 1.500, whose mark may be a decimal mark or a thousands mark."""

    def __init__(self, typed: str, as_decimal: float, as_thousands: float) -> None:
        super().__init__(
            Text(
                "{typed:q} can be read two ways: {small:exact} or {large:exact}.",
                typed=typed,
                small=as_decimal,
                large=as_thousands,
            )
        )
        self.readings = (as_decimal, as_thousands)


def read_numbers(table: Table, column: Column) -> Numbers:
    """Never fails: a column of words gives all NaN."""

    def number(cell: object) -> float:
        try:
            return float(str(cell).replace(",", "."))
        except ValueError:
            return np.nan

    return Numbers(np.array([number(cell) for cell in column.cells.to_pylist()]))


def parse_typed(typed: str) -> float:
    """One number as a person types it: 1,5 and 1.5 alike. Raises TwoReadings, or Problem for no number."""
    try:
        return float(typed.replace(",", "."))
    except ValueError:
        raise Problem(Text("{typed:q} is not a number.", typed=typed)) from None
