"""Gathers dates into days, weeks, months, quarters or years, so that a model's results can be followed over time."""

from datetime import date
from typing import cast, get_args

import numpy as np
from numpy.typing import NDArray

from engine.base.array_types import Ints
from engine.settings.groups import Period

Days = NDArray[np.datetime64]
_MOST_PERIODS = 24
_ENOUGH_CASES = 40  # in an average period
_THURSDAY = 3  # days after Monday. Day 0, the first of January of 1970, was a Thursday.


def period_numbers(days: Days, period: Period) -> Ints:
    """Return the number of each day's period, counted from 1970. A week starts on Monday."""
    unit = {"day": "D", "week": "D", "month": "M", "quarter": "M", "year": "Y"}[period]
    numbers = days.astype(f"datetime64[{unit}]").astype(np.int64)
    if period == "week":
        return (numbers + _THURSDAY) // 7
    return numbers // 3 if period == "quarter" else numbers


def first_day(number: int, period: Period) -> np.datetime64:
    """Return the first day of the period with this number."""
    if period in ("day", "week"):
        return np.datetime64(number if period == "day" else 7 * number - _THURSDAY, "D")
    years, month = divmod(number * {"month": 1, "quarter": 3, "year": 12}[period], 12)
    return np.datetime64(f"{1970 + years:04}-{month + 1:02}-01")


def period_name(number: int, period: Period) -> str:
    """Return a period's name, such as 2025-W05, 2025-01 or 2025-Q1."""
    day = cast(date, first_day(number, period).item())
    if period == "week":
        return "{}-W{:02}".format(*day.isocalendar())
    if period == "quarter":
        return f"{day.year}-Q{(day.month + 2) // 3}"
    return day.isoformat()[: {"day": 10, "month": 7, "year": 4}[period]]


def suitable_period(days: Days, cases: float, most: int = _MOST_PERIODS) -> Period:
    """Choose the length of period by which to group these dates, which hold so many `cases`.

    Only lengths that give at most `most` groups are considered, or else years. The first choice is the shortest that
    gives three groups or more, with enough cases in the average one; up to five groups always pass. The second is the
    longest that gives three or more, and the last is the shortest of all.
    """
    distinct = np.unique(days)
    groups = {period: len(np.unique(period_numbers(distinct, period))) for period in get_args(Period)}  # shortest first
    considered: list[Period] = [period for period, count in groups.items() if count <= most] or ["year"]
    three_or_more = [period for period in considered if groups[period] >= 3]
    well_filled = [period for period in three_or_more if groups[period] <= max(5, cases / _ENOUGH_CASES)]
    if well_filled:
        chosen = well_filled[0]
    elif three_or_more:
        chosen = three_or_more[-1]
    else:
        chosen = considered[0]
    # Dates that are all the first of a month are months.
    return "month" if chosen in ("day", "week") and (distinct == distinct.astype("datetime64[M]")).all() else chosen
