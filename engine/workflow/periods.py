"""Files that follow each other in time: their order, and the time line that they call for."""

import re
from collections.abc import Sequence

import numpy as np

from engine.data.calendar_names import MONTHS
from engine.data.preparing.appending import FILE_COLUMN
from engine.data.preparing.column_values import ColumnValues
from engine.data.table import Table
from engine.data.unverified import times_of
from engine.settings import Bands, Settings

_WORD = re.compile(r"\d{1,20}|[^\W\d_]+")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_YEAR_AND_MONTH = re.compile(r"(?<!\d)((?:19|20)\d\d[-_. ]?[01]\d|[01]\d[-_. ](?:19|20)\d\d)(?!\d)")
_MOST_COLUMNS = 40  # only this many columns are searched for dates
_MONTHLY = (20, 200)  # days between files that suggest monthly groups; wide, as the first may hold several months


def name_order(name: str) -> tuple[int, list[tuple[int, str]]]:
    """Return the key that sorts files' names by their year, and then by their numbers, months and words."""
    words = _WORD.findall(name.casefold())
    parts = [
        (int(word), "") if word.isdecimal() else (MONTHS[word], "") if word in MONTHS else (0, word) for word in words
    ]
    year = _YEAR.search(name)
    return int(year[0]) if year else 0, parts


def with_time_line(settings: Settings, files: Sequence[Table]) -> Settings:
    """Group by the dates that advance from the first file to the last, or by the files if they are named for months.

    A grouping that the user chose stays as it is.
    """
    if settings.groupings or len(files) < 2:
        return settings
    first = files[0]
    last = files[-1]
    for column in first.columns[:_MOST_COLUMNS]:
        later = last.find(column.name)
        before = times_of(first, column) if later else None
        after = times_of(last, later) if later and before is not None else None
        if before is None or after is None or np.isnan(before).all() or np.isnan(after).all():
            continue
        # The dates advance if the last file's median is later than 90% of the first file's dates.
        if np.nanmedian(after) > np.nanquantile(before, 0.9):
            step = (np.nanmedian(after) - np.nanmedian(before)) / (len(files) - 1)
            is_monthly = (
                _MONTHLY[0] <= step <= _MONTHLY[1] and ColumnValues(first, column, month_first=False).holds_dates
            )
            return settings.with_bands(column.name, Bands("month" if is_monthly else "auto")).grouped_by(column.name)
    if all(_names_a_month(file.name) and not file.find(FILE_COLUMN) for file in files):
        return settings.grouped_by(FILE_COLUMN)
    return settings


def _names_a_month(name: str) -> bool:
    return bool(_YEAR_AND_MONTH.search(name)) or any(word in MONTHS for word in _WORD.findall(name.casefold()))
