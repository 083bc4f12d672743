"""Put files such as monthly exports in order, and group the results by period so that they show as a time line.

`Bands` says how a column is grouped: by "month", or by "auto" for whichever period suits it. `times_of` gives a
column's cells as numbers that grow with time (days, for dates), or None if the column does not tell time.
"""

from collections.abc import Sequence

import numpy as np

from engine.data.awaiting import times_of
from engine.data.calendar_names import MONTHS, NAME_WORD, YEAR, month_in_name
from engine.data.preparing.column_values import ColumnValues
from engine.data.table import Table
from engine.settings import Bands, Settings

_MOST_COLUMNS = 40  # only this many columns are searched for dates
_MONTHLY = (20, 200)  # days between files that suggest monthly groups; wide, as the first may hold several months


def name_order(name: str) -> tuple[int, list[tuple[int, str]]]:
    """Return the key that sorts files' names by their year, and then by their numbers, months and words."""
    words = NAME_WORD.findall(name.casefold())
    parts = [
        (int(word), "") if word.isdecimal() else (MONTHS[word], "") if word in MONTHS else (0, word) for word in words
    ]
    year = YEAR.search(name)
    return int(year[0]) if year else 0, parts


def with_time_line(settings: Settings, files: Sequence[Table], joined: Sequence[Table] = ()) -> Settings:
    """Group by the dates that advance from the first file to the last, or by the files if they are named for months.

    The dates may be in the `joined` files, so that a late diagnosis counts in the month of its sample. A grouping that
    the user chose stays as it is.
    """
    if settings.groupings:
        return settings
    if dates := _advancing_dates(files) or _advancing_dates(joined):
        name, bands = dates
        return settings.with_bands(name, bands).grouped_by(name)
    origin = settings.preparation.file_column
    if len(files) > 1 and all(month_in_name(file.name) and not file.find(origin) for file in files):
        return settings.grouped_by(origin)
    return settings


def _advancing_dates(files: Sequence[Table]) -> tuple[str, Bands] | None:
    """Return the first column whose dates advance from the first file to the last, and the periods that suit it."""
    if len(files) < 2:
        return None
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
            is_months_apart = _MONTHLY[0] <= step <= _MONTHLY[1]  # the step is the mean time from a file to the next
            is_monthly = is_months_apart and ColumnValues(first, column, month_first=False).holds_dates
            return column.name, Bands("month" if is_monthly else "auto")
    return None
