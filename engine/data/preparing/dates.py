"""Reading a column as dates. Whether the day or the month comes first is settled once, for the whole column.

Filters and results by month use these dates. One cell such as 13/02/2025 shows that 03/02/2025 is 3 February. Month
names are read too, and so are *serials*, a spreadsheet's day numbers such as 45658.
"""

import re
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from engine.base.findings import Finding, Remedy, Severity
from engine.base.text import Text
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
    month_first, doubt = _settle_order(column.name, evidence[evidence["either_way"]], month_first=month_first)
    # Bare numbers were parsed day first. Swap them where that is impossible, or the month comes first and can.
    swapped = parts["either_way"] & ((parts["month"] > 12) | (month_first & (parts["day"] <= 12)))
    month = parts["month"].mask(swapped, parts["day"])
    day = parts["day"].mask(swapped, parts["month"])
    days = pd.to_datetime(pd.DataFrame({"year": parts["year"], "month": month, "day": day}), errors="coerce")
    read = days.to_numpy("datetime64[D]")
    findings = [] if doubt is None else [doubt]
    if are_serials([text for text in evidence.index if SERIAL.fullmatch(text)]):
        pairs = zip(texts, read, strict=True)
        read = np.array([serial_day(text) if SERIAL.fullmatch(text) else day for text, day in pairs])
        findings.append(serials_note(column.name, next(filter(SERIAL.fullmatch, evidence.index))))
    return Dates(read.astype("datetime64[D]")[codes], tuple(findings))


def _distinct_dates(column: Column) -> tuple[list[str], NDArray[np.int32]]:
    """Return the different cells without their time of day, and each row's index among them."""
    encoded = pc.dictionary_encode(column.cells).unify_dictionaries().combine_chunks()
    cells = pc.utf8_trim_whitespace(encoded.dictionary.cast(pa.string()))
    dates = pc.replace_substring_regex(cells, rf"{_TIME}|^(\d{{5}})[.,]\d+$", r"\1").dictionary_encode()
    return dates.dictionary.to_pylist(), dates.indices.to_numpy()[encoded.indices.to_numpy()]


def _parts(texts: list[str]) -> pd.DataFrame:
    """Return a frame of each text's year, month and day, indexed by the text."""
    return pd.DataFrame([_parse(text.lower()) for text in texts], index=texts, columns=list(_DateParts._fields))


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


def _settle_order(column: str, dates: pd.DataFrame, *, month_first: bool) -> tuple[bool, Finding | None]:
    """Return whether the month comes first, and a warning if the dates do not settle it.

    `dates` were parsed day first, so a "day" over 12 proves that order and a "month" over 12 proves the other. If some
    dates could be either, and both orders or neither are proved, the given `month_first` decides.
    """
    late_day = dates["day"] > 12
    late_month = dates["month"] > 12
    day_first_dates = dates.index[late_day & ~late_month]
    month_first_dates = dates.index[late_month & ~late_day]
    doubtful = dates.index[~late_day & ~late_month & (dates["day"] != dates["month"])]
    proves_one_order = day_first_dates.empty != month_first_dates.empty
    if doubtful.empty or proves_one_order:
        return not month_first_dates.empty, None
    order = Text("month first") if month_first else Text("day first")
    if day_first_dates.empty:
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
