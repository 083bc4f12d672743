"""These steps of the self-check open the same twenty rows in each kind of file, since each has a reader of its own."""

import csv
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import xlsxwriter

from engine.report.json_result import json_result
from gui.self_check.driver import Driver, Step, expect
from resources import FOLDER

_ILL = "infecção"
_WELL = "saudável"
# The files in resources/self_check hold these rows too.
_ROWS = [("diagnóstico", "previsão"), *[(_ILL, _ILL)] * 6, *[(_ILL, _WELL)] * 2, *[(_WELL, _WELL)] * 12]


def format_steps(driver: Driver) -> Iterator[Step]:
    """Yield a step for each kind of file. The last three are those of SPSS, Stata and SAS."""
    yield "a workbook", partial(_workbook, driver)
    for encoding in ("cp1252", "utf-16"):
        yield f"a text file in {encoding}", partial(_text_file, driver, encoding)
    for kind in ("ods", "parquet", "arff", "zsav", "dta", "xpt"):
        yield f"a file in .{kind}", partial(_read_back, driver, FOLDER / "self_check" / f"results.{kind}")


def _workbook(driver: Driver) -> None:
    path = driver.table_path("workbook.xlsx")
    with xlsxwriter.Workbook(path) as workbook:
        sheet = workbook.add_worksheet()
        for number, cells in enumerate(_ROWS):
            sheet.write_row(number, 0, cells)
    _read_back(driver, path)


def _text_file(driver: Driver, encoding: str) -> None:
    path = driver.table_path(f"{encoding}.csv")
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=";").writerows(_ROWS)
    _read_back(driver, path)


def _read_back(driver: Driver, path: Path) -> None:
    """Open a file, and check its confusion matrix (the cells, sorted) and that the accented labels survived."""
    driver.open(path)
    driver.expect_counts(path.name, [0, 2, 6, 12])
    expect(set(json_result(driver.analysis)["setup"]["classes"]), {_ILL, _WELL})
