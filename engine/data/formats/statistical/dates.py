"""Dates and times in SPSS, Stata and SAS. Each is stored as a plain number, and only its display format tells.

The format says from which origin the number counts, and in which unit. In Stata, 366 under `%td` is 366 days after
1960-01-01, and the reader writes that cell as 1961-01-01.
"""

import re
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.base.array_types import Floats
from engine.data.arrays import from_texts


class _Clock(NamedTuple):
    """What the numbers of the variables with certain display formats count."""

    formats: str  # a pattern for the start of the format
    origin: str  # the moment that is 0
    unit: str  # as NumPy names it
    is_time_of_day: bool = False


_SPSS_ORIGIN = "1582-10-14"
_WIDTH = r"[\d.]*$"  # follows the name of a format of SPSS or SAS
# The first that fits is used. pyreadstat can convert dates too, but knows few of Stata's formats.
_CLOCKS = {
    "SPSS": (
        _Clock(rf"(?:[AEJS]?DATE|DATETIME|YMDHMS|MOYR|QYR|WKYR){_WIDTH}", _SPSS_ORIGIN, "s"),
        _Clock(rf"TIME{_WIDTH}", _SPSS_ORIGIN, "s", is_time_of_day=True),
    ),
    "Stata": (
        _Clock(r"%-?t[cC][Hh][Hh][^DdYy]*$", "1960-01-01", "ms", is_time_of_day=True),
        _Clock(r"%-?t[cC]", "1960-01-01", "ms"),
        _Clock(r"%-?t?d", "1960-01-01", "D"),
        _Clock(r"%-?tm", "1960-01", "M"),
        _Clock(r"%-?tq", "1960-01", "3M"),
        _Clock(r"%-?th", "1960-01", "6M"),
    ),
    "SAS": (
        _Clock(rf"(?:DATETIME|DATEAMPM|MDYAMPM|DTDATE|NLDATM|(?:[BE]|IS)8601D[NTZ]){_WIDTH}", "1960-01-01", "s"),
        _Clock(rf"(?:TIME|TIMEAMPM|HHMM|TOD|(?:[BE]|IS)8601TM){_WIDTH}", "1960-01-01", "s", is_time_of_day=True),
        _Clock(
            r"(?:DATE|NLDATE|(?:DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQ)[BCDNPS]?|MONYY|YYMON|YEAR|JULIAN"
            rf"|(?:WEEK|WORD)DAT[EX]|(?:[BE]|IS)8601DA){_WIDTH}",
            "1960-01-01",
            "D",
        ),
    ),
}
_MOST_STEPS = 2.0**45  # of a clock's unit: a thousand years of milliseconds. More days would overflow as seconds.


def dates_as_text(numbers: Floats, program: str, display_format: str) -> pa.Array | None:
    """Write numbers as 2025-01, 2025-01-31, 2025-01-31 14:30:00 or 14:30:00, or return None if they are no dates.

    What is written for a NaN is arbitrary.
    """
    clocks = [clock for clock in _CLOCKS[program] if re.match(clock.formats, display_format)]
    if not clocks or (np.abs(numbers) > _MOST_STEPS).any():
        return None
    steps = np.floor(np.nan_to_num(numbers)).astype(np.int64)
    for clock in clocks:
        origin = np.datetime64(clock.origin)
        moments = origin + steps.astype(f"timedelta64[{clock.unit}]")
        if clock.is_time_of_day and (moments.astype("datetime64[D]") != origin).any():
            continue  # they are durations, or moments of which only the time is displayed
        texts = from_texts(np.datetime_as_string(moments, unit="M" if clock.unit.endswith("M") else "s").tolist())
        unwanted = r"^.*T" if clock.is_time_of_day else r"T00:00:00$"
        return pc.replace_substring(pc.replace_substring_regex(texts, unwanted, ""), "T", " ")
    return None
