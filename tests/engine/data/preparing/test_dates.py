from calendar import monthrange
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from engine.analysis import analyse
from engine.data.preparing.column_values import ColumnValues
from engine.data.preparing.dates import _DateParts, read_dates
from engine.data.table import Column, Table


def read(*cells, month_first=False):
    dates = read_dates(Column.of("day", cells), month_first=month_first)
    return [str(day) for day in dates.days], [str(finding.text) for finding in dates.findings]


@pytest.mark.parametrize(
    "cell",
    [
        *("2025-01-31", "2025/1/31", "2025-01-31T23:59:00-03:00", "2025-01-31 08:00:00", "20250131", " 31/01/2025 "),
        *("31.1.25", "1/31/2025 4:05 PM", "31-Jan-25", "31JAN2025:10:00:00", "January 31, 2025", "31/01/2025 14h30"),
        *("31 de janeiro de 2025", "31 ene 2025", "Jan. 31 2025"),
        *("Friday, January 31, 2025", "sexta-feira, 31 de janeiro de 2025", "Fri 31/01/2025"),
    ],
)
def test_spellings_of_one_day(cell):
    assert read(cell) == (["2025-01-31"], [])


def test_a_month_is_its_first_day_and_anything_else_is_no_date():
    assert read("out/24", "2024-10", "10/2024", "Oct 2024")[0] == ["2024-10-01"] * 4
    assert read("", "NA", "31/02/2025", "20000", "13/13/2025", "soon 25", "0000-00-00", "1.5")[0] == ["NaT"] * 8


@pytest.mark.parametrize("month_first", [False, True])
def test_one_cell_settles_the_whole_column(month_first):
    assert read("01/02/2025", "13/02/2025", month_first=month_first) == (["2025-02-01", "2025-02-13"], [])
    assert read("01/02/2025", "02/13/2025", month_first=month_first) == (["2025-01-02", "2025-02-13"], [])
    assert read("02/02/2025", "2025-01-02", month_first=month_first) == (["2025-02-02", "2025-01-02"], [])


def test_a_column_written_both_ways_is_warned_of():
    days, (text,) = read("01/02/2025", "13/02/2025", "02/14/2025")
    assert days == ["2025-02-01", "2025-02-13", "2025-02-14"]
    assert "some may be wrong" in text


def test_a_doubt_is_told_and_one_click_reads_the_other_way(prepared, found):
    first = prepared(
        "truth,predicted,day|a,a,01/03/2025|b,b,02/01/2025|a,b,04/01/2025|b,b,05/01/2025", where="day>=2025-02-01"
    )
    doubt = found(first)["date_ambiguous"]
    assert "“01/03/2025” were read day first" in str(doubt.text)
    assert (first.account.used, analyse(first.inputs, doubt.remedy.does(first.settings), first).account.used) == (1, 3)


def test_rows_filtered_out_still_settle_the_order(prepared):
    analysis = prepared("truth,predicted,site,day|a,a,x,01/02/2025|b,b,x,01/03/2025|a,b,y,01/30/2025", where="site=x")
    dates = read_dates(analysis.table.column("day"))
    assert (list(map(str, dates.days)), dates.findings) == (["2025-01-02", "2025-01-03"], ())


@pytest.mark.parametrize("spelling", ["{0:04}-{1:02}-{2:02}", "{2}/{1}/{0:04}", "{1}/{2}/{0:04}"])
def test_just_the_days_of_the_calendar_are_dates(spelling):
    numbers = list(product((0, 1, 1900, 2000, 2024, 2025, 9999), range(1, 13), range(33)))
    expected = [
        f"{year:04}-{month:02}-{day:02}" if year and 1 <= day <= monthrange(year, month)[1] else "NaT"
        for year, month, day in numbers
    ]
    assert read(*(spelling.format(*date) for date in numbers)) == (expected, [])


def test_a_column_of_no_rows_has_no_dates():
    assert read() == ([], [])


def test_telling_ids_from_dates_parses_no_row_that_was_filtered_out(monkeypatch):
    whole = Column.of("id", [f"B{number}" for number in range(1000)])
    kept = replace(whole.take(np.arange(10)), taken_from=whole)
    parsed = []
    monkeypatch.setattr("engine.data.preparing.dates._parse", lambda text: parsed.append(text) or _DateParts())
    assert ColumnValues(Table("t", (kept,), range(10)), kept, month_first=False).kind == "text"
    assert len(parsed) == 10
