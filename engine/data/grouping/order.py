"""Orders a column's distinct values as a reader expects: Jan before Feb, low before high, `<18` before `18-30`.

Results by group are listed in this order, and values that are times can be put on a time line.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from engine.base.array_types import Floats
from engine.base.findings import Finding
from engine.data.arrays import from_texts
from engine.data.calendar_names import MONTHS, WEEKDAYS
from engine.data.grades import known_grades
from engine.data.preparing.column_values import ColumnValues
from engine.data.table import Column, Table

# The start of a range's name, such as `<18`, `18-30`, `[30, 45)` or `over 65`.
_BAND = re.compile(
    r"[\[(]?\s*(?P<below>[<≤]=?|under|up to|até|menos de)?(?P<above>[>≥]=?|over|mais de)?\s*(?P<end>-?\d+(?:[.,]\d+)?)"
)
_YEAR_AND_MONTH = re.compile(r"((?:19|20)\d\d)(0[1-9]|1[0-2])")


def natural_places(
    table: Table, column: Column, names: Sequence[str], *, month_first: bool
) -> tuple[Floats, bool, list[Finding]]:
    """Return where each name stands on an axis, whether that axis is time, and any doubt about the dates.

    `names` are the column's distinct values, and `month_first` says how to read a date such as 01/02/2025.
    They are tried as months written 202501, as dates, and as numbers. Then they are tried as month names, weekdays,
    grades and ranges, and the kind that fits most wins, if it fits them all (all but one, from four names up).

    A name that has no place is NaN. Words with no order of their own stay as they are given. So do the names of
    appended files (an `is_origin` column), whose order counts as time.
    """
    given = np.arange(len(names), dtype=np.float64)
    if column.is_origin or not names:
        return given, column.is_origin, []
    if all(months := [_YEAR_AND_MONTH.fullmatch(name) for name in names]):
        return np.array([12.0 * int(found[1]) + int(found[2]) for found in months if found]), True, []
    of_names = replace(column, cells=pa.chunked_array([from_texts(names)]), taken_from=column.taken_from or column)
    values = ColumnValues(table, of_names, month_first=month_first)
    if values.holds_dates:
        return np.where(np.isnat(values.days), np.nan, values.days.astype(np.float64)), True, values.findings
    if values.kind == "number":
        return values.numbers, False, []
    words = {name: name.casefold().rstrip(".") for name in names}
    calendars = [
        {name: float(calendar[word]) for name, word in words.items() if word in calendar}
        for calendar in (MONTHS, WEEKDAYS)
    ]
    bands = {name: _band_position(found) for name, word in words.items() if (found := _BAND.match(word))}
    positions = max(*calendars, known_grades(names), bands, key=len)
    fewest_placed = len(names) if len(names) < 4 else len(names) - 1  # one may be "unknown"
    if len(positions) < fewest_placed:
        return given, False, []
    return np.array([positions.get(name, np.nan) for name in names]), False, []


def _band_position(band: re.Match[str]) -> float:
    """Return the number by which a band's name sorts, so that `<18` comes before `18-30`, and `>65` after `65`."""
    end = float(band["end"].replace(",", "."))
    if band["below"]:
        return float(np.nextafter(end, -np.inf))
    return float(np.nextafter(end, np.inf)) if band["above"] else end
