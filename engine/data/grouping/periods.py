"""Days gathered into weeks, months, quarters or years."""

from datetime import date
from typing import cast, get_args

import numpy as np
from numpy.typing import NDArray

from engine.base.array_types import Ints
from engine.settings.groups import Period

Days = NDArray[np.datetime64]
_MOST_PERIODS = 24
_ENOUGH_CASES = 40  # in an average period
_THURSDAY = 3  # day 0, the first of January of 1970, was one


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
    """Return the shortest period that gives few enough groups, and full enough, but at least three."""
    distinct = np.unique(days)
    sizes = {period: len(np.unique(period_numbers(distinct, period))) for period in get_args(Period)}
    few: list[Period] = [period for period, size in sizes.items() if size <= most] or ["year"]
    full = (period for period in few if sizes[period] <= max(5, cases / _ENOUGH_CASES) and sizes[period] > 2)
    chosen = next(full, None) or next((period for period in reversed(few) if sizes[period] > 2), few[0])
    # Dates that are all the first of a month are months.
    return "month" if chosen in ("day", "week") and (distinct == distinct.astype("datetime64[M]")).all() else chosen
