import io
import zipfile
from pathlib import Path

import openpyxl
import pytest

from engine.base.problems import Problem
from engine.data import limits
from engine.data.formats import preview, read_table
from engine.data.numbers import read_numbers
from engine.data.source import Source
from engine.settings import ReadOptions

KINDS = ("xlsx", "xls", "ods")


def saved(kind):
    """Written by LibreOffice: a cover sheet, then a table at B4 under a title. The name tells nothing."""
    return Source("results.csv", (Path(__file__).parent / "workbooks" / f"results.{kind}").read_bytes())


def made(rows, change=None):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    if change:
        change(book.active)
    book.save(out)
    return Source("made.xlsx", out.getvalue())


@pytest.mark.parametrize("kind", KINDS)
def test_the_table_is_found_on_its_sheet(kind):
    table = read_table(saved(kind))
    assert (table.sheets, table.reading) == (
        ("About", "Results"),
        ReadOptions(header_line=4, sheet="Results"),
    )
    assert (table.names, list(table.lines)) == (("real", "previsto", "escore", "dia", "ok"), [5, 6, 8, 9])
    assert table.column("previsto").cells.to_pylist() == ["sim", "1", "não", "não"]
    assert table.column("dia").text(0) == "2024-03-01"
    assert preview(saved(kind)).rows[3][0] == 4


@pytest.mark.parametrize("decimal", [None, ","])
def test_stored_numbers_are_never_ambiguous(decimal):
    table = read_table(saved("xlsx"), ReadOptions(decimal=decimal))
    numbers = read_numbers(table, table.column("escore"))
    assert (numbers.values[:3].tolist(), numbers.words, numbers.findings) == ([1.234, 2.125, 3], 0, ())


def test_numbers_typed_as_text_beside_stored_ones():
    table = read_table(made([["y", "s"], [True, 1.234], [False, "0,7"], [True, 0.1 + 0.7]]))
    assert read_numbers(table, table.column("s")).values.tolist() == [1.234, 0.7, 0.8]
    assert table.column("y").spellings.values == ["TRUE", "FALSE"]


def test_a_number_is_what_the_spreadsheet_shows_and_compares():
    values = [3.3 / 3, 0.57 * 100, 1 / 3, 2e-7, 1234567890123456, -0.0]
    table = read_table(made([["y", "s"], *(["a", value] for value in values)]))
    assert table.column("s").cells.to_pylist() == ["1.1", "57", "0.333333333333333", "2e-07", "1234567890123456", "0"]


def test_choosing_a_sheet():
    assert read_table(saved("ods"), ReadOptions(sheet="about")).names == ("Results of March",)
    with pytest.raises(Problem, match="“About” and “Results”") as raised:
        read_table(saved("ods"), ReadOptions(sheet="April"))
    assert raised.value.place == "reading"
    assert preview(saved("ods"), ReadOptions(sheet="April")).sheets == ("About", "Results")


def test_a_cell_merged_downwards_counts_in_each_row():
    rows = [["y", "s"], ["a", 1], [None, 2], ["b", 3]]
    table = read_table(made(rows, lambda sheet: sheet.merge_cells("A2:A3")))
    assert table.column("y").cells.to_pylist() == ["a", "a", "b"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_cut_off_workbook(kind):
    with pytest.raises(Problem, match="cut off"):
        read_table(Source("half", saved(kind).content[:3000]))


def test_a_workbook_with_a_password():
    content = (Path(__file__).parent / "workbooks" / "password.xlsx").read_bytes()
    with pytest.raises(Problem, match="password"):
        read_table(Source("locked.xlsx", content))


def test_an_empty_workbook_and_a_zip_that_is_none():
    with pytest.raises(Problem, match="empty"):
        read_table(made([]))
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("table.csv", "y,p\na,b\n")
    with pytest.raises(Problem, match="archive"):
        read_table(Source("table.zip", out.getvalue()))


def test_the_unpacked_size_is_limited(monkeypatch):
    monkeypatch.setattr(limits, "MOST_BYTES", len(saved("xlsx").content) + 1)
    with pytest.raises(Problem, match=r"Unpacked.*4 GB"):
        read_table(saved("xlsx"))


def test_a_far_cell_is_refused_if_it_holds_a_value_and_harmless_if_only_formatted():
    rows = [["y", "p"], ["a", "b"]]
    with pytest.raises(Problem, match="stray cells as far as row 1000000"):
        read_table(made(rows, lambda sheet: sheet.cell(1_000_000, 16_000, "x")))
    formatted = made(rows, lambda sheet: setattr(sheet.cell(1_000_000, 16_000), "number_format", "0.0"))
    assert read_table(formatted).names == ("y", "p")


def test_a_csv_file_pasted_into_the_first_column_is_split():
    table = read_table(made([["real,previsto,escore"], ["sim,sim,0.9"], [], ["não,sim,0.6"]]))
    assert (table.names, list(table.lines)) == (("real", "previsto", "escore"), [2, 4])
    assert table.column("escore").cells.to_pylist() == ["0.9", "0.6"]
