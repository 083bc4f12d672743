"""Find the rows that await their outcome: they have no true class, and come later than every row that has one.

Such rows are a month that is too recent to be judged. They are no fault of the file, and no bias of the sample.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from engine.base.array_types import Flags, Floats, Ints
from engine.data.calendar_names import month_in_name
from engine.data.grouping.order import natural_places
from engine.data.labels import Labels
from engine.data.left_out import A_LARGE_SHARE, AWAITING, Exclusion, cases_in
from engine.data.preparing.column_values import ColumnValues
from engine.data.table import Column, Table

_FEWEST_AWAITING = 5  # cases; fewer may be the latest by chance
_MOST_PERIODS = 1_000  # distinct values; a column with more tells time only if it holds dates
_MOST_COLUMNS = 200  # that are searched for dates; in a wider table, the others are features
_ROWS_INSPECTED = 200  # enough to dismiss a column that tells no time, without a pass over all of it


def awaiting_outcome(table: Table, labels: Labels, counts: Ints | None) -> Iterator[Exclusion]:
    """Yield one exclusion with the rows that have no true class and are later than all that have one, if any.

    `labels` has the true class as its first column, where a negative code is a missing one. `counts` is the number of
    cases in each row, or None for one each. Reading dates is slow, so it is only done where files were appended (an
    `is_origin` column then names each row's file), or so many classes are missing that a warning would be due.
    """
    if not (labels.spelling_codes[0] < 0).any():
        return
    is_judged = labels.codes() >= 0
    rows = np.flatnonzero(~is_judged)
    total = len(table) if counts is None else int(counts.sum())
    has_added_rows = any(column.is_origin for column in table.columns)
    if not has_added_rows and cases_in(rows, counts) <= A_LARGE_SHARE * total:
        return
    rows = rows[awaits_outcome(table, rows, is_judged)]
    if cases_in(rows, counts) >= _FEWEST_AWAITING:
        yield Exclusion("no_label", rows, lambda _: AWAITING, awaits=True)


def awaits_outcome(table: Table, rows: Ints, judged: Flags | slice) -> Flags:
    """Flag each of `rows` that, in any column of dates or periods, comes after all the `judged` rows."""
    awaits = np.zeros(len(rows), np.bool_)
    for column in (column for place, column in enumerate(table.columns) if place < _MOST_COLUMNS or column.is_origin):
        if not _may_date_the_rows(table, column) or (times := times_of(table, column)) is None:
            continue
        if not np.isnan(times[judged]).all():
            awaits |= times[rows] > np.nanmax(times[judged])
    return awaits


def name_other_months(file_names: Sequence[str]) -> bool:
    """Tell whether each file is named for a month, and no two for the same one."""
    months = list(map(month_in_name, file_names))
    return all(months) and len(set(months)) == len(months)


def _may_date_the_rows(table: Table, column: Column) -> bool:
    """Tell whether a column starts with dates or, if it names each row's file, whether each is another month's."""
    if column.is_origin:  # with other names, a file that has no outcomes may hold the refused cases
        return name_other_months(column.categories or ())
    head = replace(column, cells=column.cells.slice(0, _ROWS_INSPECTED), taken_from=None)
    return times_of(table, head) is not None


def times_of(table: Table, column: Column) -> Floats | None:
    """Return each row's place on a time line, which is NaN for an empty cell, or None unless the column tells time.

    A column with few distinct values may hold dates or periods, such as months, and each value is placed only once. One
    with many must hold dates, which are given in days.
    """
    if not column.has_more_values_than(_MOST_PERIODS):
        spellings = column.spellings
        filled = [place for place, text in enumerate(spellings.values) if text.strip()]
        names = [spellings.values[place].strip() for place in filled]
        places, is_time, _ = natural_places(table, column, names, month_first=False)
        if not is_time:
            return None
        times = np.full(len(spellings.values), np.nan)
        times[filled] = places
        return times[spellings.codes]
    values = ColumnValues(table, column, month_first=False)
    return np.where(np.isnat(values.days), np.nan, values.days.astype(np.float64)) if values.holds_dates else None
