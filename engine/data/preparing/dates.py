"""Reading a column as dates. Whether the day or the month comes first is settled once, for the whole column.

Filters and results by month use these dates. One cell such as 13/02/2025 shows that 03/02/2025 is 3 February. Month
names are read too, and so are *serials*, a spreadsheet's day numbers such as 45658.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from engine.base.findings import Finding, Remedy, Severity
from engine.base.text import Text
from engine.data.arrays import to_numpy
from engine.data.calendar_names import MONTHS
from engine.data.preparing.date_serials import SERIAL, are_serials, serial_day, serials_note
from engine.data.table import Column
from engine.settings import Settings

_TIME = r"(?:[T\s,]+|:)\d{1,2}[:h]\d\d.*$"
_WEEKDAY = r"^(?:[a-záéç]+(?:-feira)?\.?,|(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*)\s+"
_GAP = r"(?:\s+del?\s+|[-/.,\s]*)"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_SPELLINGS = tuple(
    map(
        re.compile,
        (
            r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
            rf"(?P<first>\d\d?)[-/.](?P<second>\d\d?)[-/.]{_YEAR}",
            r"(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)",
            r"(?P<year>\d{4})[-/](?P<month>\d\d?)",
            r"(?P<month>\d\d?)[-/](?P<year>\d{4})",
            rf"(?P<day>\d\d?){_GAP}(?P<month>[a-zç]+){_GAP}{_YEAR}",
            rf"(?P<month>[a-zç]+){_GAP}(?P<day>\d\d?)[-/.,\s]+{_YEAR}",
            rf"(?P<month>[a-zç]+){_GAP}{_YEAR}",
        ),
    )
)
_LAST_SHORT_YEAR = 68  # 68 is 2068, and 69 is 1969


@dataclass(frozen=True, eq=False)
class Dates:
    """A column read as dates, with any doubt about how it was read."""

    days: NDArray[np.datetime64]  # NaT where the cell is no date. A month alone is its first day.
    findings: tuple[Finding, ...] = ()


class _DateParts(NamedTuple):
    """The numbers of one date, all 0 for a text that is none."""

    year: int = 0
    month: int = 0
    day: int = 0
    either_way: bool = False  # the day and the month are two bare numbers, here taken with the day first


def read_dates(column: Column, *, month_first: bool = False) -> Dates:
    """Read a column as dates, without the time of day. `month_first` decides only where the cells cannot."""
    texts, codes = _distinct_dates(column)
    parts = _parts(texts)
    whole = column.taken_from  # the column before any rows were filtered out, which has more evidence
    evidence = _parts(_distinct_dates(whole)[0]) if whole else parts
    month_first, doubt = _settle_order(column.name, evidence, month_first=month_first)
    days = [_day(parts[text], month_first=month_first) for text in texts]
    findings = [] if doubt is None else [doubt]
    serials = list(filter(SERIAL.fullmatch, evidence))
    if are_serials(serials):
        days = [serial_day(text) if SERIAL.fullmatch(text) else day for text, day in zip(texts, days, strict=True)]
        findings.append(serials_note(column.name, serials[0]))
    return Dates(np.array(days, "datetime64[D]")[codes], tuple(findings))


def _day(parts: _DateParts, *, month_first: bool) -> np.datetime64:
    """Return the day that these numbers name, or NaT if the calendar has none."""
    year, month, day, either_way = parts
    # Bare numbers were parsed day first. Swap them where that is impossible, or the month comes first and can.
    if either_way and (month > 12 or (month_first and day <= 12)):
        month = parts.day
        day = parts.month
    try:
        return np.datetime64(date(year, month, day))
    except ValueError:
        return np.datetime64("NaT", "D")


def _distinct_dates(column: Column) -> tuple[list[str], NDArray[np.int32]]:
    """Return the different cells without their time of day, and each row's index among them."""
    encoded = pc.dictionary_encode(column.cells).unify_dictionaries().combine_chunks()
    cells = pc.utf8_trim_whitespace(encoded.dictionary.cast(pa.string()))
    dates = pc.replace_substring_regex(cells, rf"{_TIME}|^(\d{{5}})[.,]\d+$", r"\1").dictionary_encode()
    return dates.dictionary.to_pylist(), to_numpy(dates.indices)[to_numpy(encoded.indices)]


def _parts(texts: list[str]) -> dict[str, _DateParts]:
    """Return each text's year, month and day."""
    return {text: _parse(text.lower()) for text in texts}


def _parse(text: str) -> _DateParts:
    """Return the numbers of a date in lower case, by the first known spelling that it matches."""
    forms = (text, re.sub(_WEEKDAY, "", text))
    match = next(filter(None, (spelling.fullmatch(form) for form in forms for spelling in _SPELLINGS)), None)
    if match is None:
        return _DateParts()
    named = match.groupdict()
    year = int(named["year"])
    month = named.get("month") or named["second"]
    if len(named["year"]) == 2:
        year += 2000 if year <= _LAST_SHORT_YEAR else 1900
    day = int(named.get("day") or named.get("first") or 1)
    return _DateParts(year, int(month) if month.isdigit() else MONTHS.get(month, 0), day, "first" in named)


def _settle_order(column: str, dates: Mapping[str, _DateParts], *, month_first: bool) -> tuple[bool, Finding | None]:
    """Return whether the month comes first, and a warning if the dates do not settle it.

    `dates` were parsed day first, so a "day" over 12 proves that order and a "month" over 12 proves the other. If some
    dates could be either, and both orders or neither are proved, the given `month_first` decides.
    """
    bare = [(cell, parts.day, parts.month) for cell, parts in dates.items() if parts.either_way]
    day_first_dates = [cell for cell, day, month in bare if day > 12 >= month]
    month_first_dates = [cell for cell, day, month in bare if month > 12 >= day]
    doubtful = [cell for cell, day, month in bare if max(day, month) <= 12 and day != month]
    proves_one_order = bool(day_first_dates) != bool(month_first_dates)
    if not doubtful or proves_one_order:
        return bool(month_first_dates), None
    order = Text("month first") if month_first else Text("day first")
    if not day_first_dates:
        text = Text(
            "In column {column:q}, no date tells the day from the month. Those such as {cell:q} were read {order}.",
            column=column,
            cell=doubtful[0],
            order=order,
        )
    else:
        text = Text(
            "Column {column:q} has dates with the day first ({day:q}) and with the month first ({month:q}). "
            "Those that could be either, such as {cell:q}, were read {order}, and some may be wrong.",
            column=column,
            day=day_first_dates[0],
            month=month_first_dates[0],
            cell=doubtful[0],
            order=order,
        )
    label = Text("Read the day first") if month_first else Text("Read the month first")
    return month_first, Finding(
        "date_ambiguous", Severity.WARNING, text, Remedy(label, partial(_with_date_order, month_first=not month_first))
    )


def _with_date_order(settings: Settings, *, month_first: bool) -> Settings:
    return settings.but(preparation=settings.preparation.but(month_first=month_first))
