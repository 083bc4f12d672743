from datetime import date, timedelta

import pytest

import engine
from engine.base.problems import Problem

DAYS = [date(2025, 1, 1) + timedelta(at) for at in range(90)]


def saved(path, name, written):
    rows = (f"{written(day)},{at % 2},{at % 3 % 2}\n" for at, day in enumerate(DAYS))
    path.write_text(f"{name},truth,predicted\n" + "".join(rows))
    return path


def serial(day):
    return day.toordinal() - date(2025, 1, 1).toordinal() + 45658


@pytest.mark.parametrize(
    "written", [serial, lambda day: serial(day) + 0.75, lambda day: day if day.day > 9 else serial(day)]
)
def test_serials_give_the_periods_and_rows_of_their_dates(tmp_path, written):
    serials = saved(tmp_path / "serials.csv", "VisitDate", written)
    clean = saved(tmp_path / "clean.csv", "VisitDate", str)
    options = {"group": "VisitDate", "bands": "month", "where": "VisitDate>=2025-01-20"}
    result = engine.evaluate(serials, **options)
    assert result["rows"]["used"] == 71
    assert result["groups"] | {"findings": []} == engine.evaluate(clean, **options)["groups"]
    assert "date_serials" in [finding["code"] for finding in result["findings"]]


@pytest.mark.parametrize(
    ("name", "written", "options"),
    [
        ("salary", serial, {"group": "salary", "bands": "month"}),
        ("date", lambda day: (day - date(1960, 1, 1)).days, {"where": "date>=2025-01-20"}),
    ],
)
def test_numbers_that_are_not_surely_dates_are_named_as_the_cause(tmp_path, name, written, options):
    with pytest.raises(Problem, match="serial numbers of days"):
        engine.evaluate(saved(tmp_path / "a.csv", name, written), **options)
