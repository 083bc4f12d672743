"""Dates that a spreadsheet saved as its own running numbers, such as 45658 for the first of January of 2025."""

import re
from collections.abc import Sequence

import numpy as np

from engine.base.findings import Finding, Severity
from engine.base.text import Text

SERIAL = re.compile(r"([0-9]{5})(?:[.,][0-9]+)?")  # the fraction is the time of day
# Excel's day 1 is 1900-01-01, but it counts a 29 February 1900 that never was, which moves the origin back a day.
_DAY_ZERO = np.datetime64("1899-12-30")
# From 1982 to 2050. SAS, Stata and R count from 1960 or 1970, so their dates lie below these and are not mistaken.
_LATEST_SERIALS = range(30_000, 55_000)
_DATE_WORD = re.compile(r"(?<![^\W\d_])(?:dates?|datetime|data|fecha|dt|day|dia|día|month|mês|mes)(?![^\W\d_])")


def are_serials(cells: Sequence[str]) -> bool:
    """Return whether all the cells are such numbers, and the latest of them falls in a likely year."""
    return bool(cells) and all(map(SERIAL.fullmatch, cells)) and int(max(cells)[:5]) in _LATEST_SERIALS


def is_named_as_dates(column: str) -> bool:
    """Return whether a column's name says that it holds dates, since its numbers alone could as well be salaries."""
    return bool(_DATE_WORD.search(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column).lower()))


def serial_day(cell: str) -> np.datetime64:
    """Return the date that a spreadsheet's running number stands for."""
    return _DAY_ZERO + np.timedelta64(int(cell[:5]), "D")


def serials_note(column: str, cell: str) -> Finding:
    """Return the note that a column was read as such dates, with one cell as an example."""
    text = Text(
        "The numbers in column {column:q} were read as a spreadsheet's dates: {cell} is {day}.",
        column=column,
        cell=cell,
        day=str(serial_day(cell)),
    )
    return Finding("date_serials", Severity.NOTE, text)
