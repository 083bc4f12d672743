"""The dates in the user's own columns are found here, so that a workbook can hold them as dates."""

import re
from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np

from engine.data.preparing.dates import read_dates
from engine.data.table import Column

_GLANCE = 200  # the first cells of a column, over half of whose filled ones must be dates
# A month alone, or a time with a zone, would not be the same value as a sheet's date.
_DATE = re.compile(
    r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d)"
    r"(?:[T ](?P<hours>[01]?\d|2[0-3]):(?P<minutes>[0-5]\d)(?::(?P<seconds>[0-5]\d))?)?"
)
_FIRST_DAY = np.datetime64("1900-03-01")  # Excel miscounts the days before it


def dates_in(column: Column) -> dict[str, datetime]:
    """Map each distinct text that is a full date, such as "31/01/2025" or "2025-01-31 14:30", to its datetime.

    The result is empty if the column is not mostly dates, or if reading them raises a doubt, as when no cell tells the
    day from the month. The workbook then keeps the cells as text.
    """
    head = [cell for cell in map(str, column.cells.slice(0, _GLANCE).to_pylist()) if cell.strip()]
    if 2 * sum(bool(_DATE.fullmatch(cell.strip())) for cell in head) <= len(head):
        return {}
    matches = {cell: parts for cell in column.spellings.values if (parts := _DATE.fullmatch(cell.strip()))}
    # `taken_from` is the column before rows were filtered out, whose other cells may tell the day from the month.
    dates = read_dates(replace(Column.of(column.name, list(matches)), taken_from=column.taken_from))
    if dates.findings:
        return {}
    return {
        cell: datetime.fromisoformat(str(day)) + _time_of_day(parts)
        for (cell, parts), day in zip(matches.items(), dates.days, strict=True)
        if day >= _FIRST_DAY
    }


def _time_of_day(parts: re.Match[str]) -> timedelta:
    """Return the hours, minutes and seconds that `_DATE` matched, with 0 for any that the cell lacks."""
    return timedelta(**{unit: int(number) for unit, number in parts.groupdict("0").items()})
