"""A currency sign that is only in the number format of a workbook's cells."""

import io
from pathlib import Path
from zipfile import ZipFile

import pytest
import xlsxwriter

from engine.base.progress import unwatched
from engine.data.currency import currency_of
from engine.data.formats import read_table
from engine.data.formats.workbook.lone_sheet import with_one_sheet
from engine.data.loading import open_source
from engine.settings import ReadOptions


def signs(source):
    return {column.name: currency_of(column) for column in read_table(source).columns}


@pytest.mark.parametrize(
    "formats, sign",
    [
        (['"R$"\\ #,##0.00'], "R$"),
        (['_-"R$"\\ * #,##0.00_-;\\-"R$"\\ * #,##0.00_-;_-"R$"\\ * "-"??_-;_-@_-'], "R$"),
        (["[$R$-416]\\ #,##0.00", "R\\$ 0"], "R$"),
        (["#,##0.00\\ [$€-407]"], "€"),
        (["[$$-409]#,##0.00"], "$"),
        (["[$-416]#,##0.00"], ""),
        (["#,##0.00\\ _€"], ""),
        (['"£"0', '"€"0'], ""),
    ],
)
def test_the_sign_is_read_and_outlasts_saving(tmp_path, formats, sign):
    with xlsxwriter.Workbook(tmp_path / "loans.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(2, 1, ["score", "amount"], book.add_format({"num_format": '"£"0'}))
        for row in range(3, 9):
            sheet.write(row, 1, 600 + row)
            sheet.write(row, 2, 100.5 * row, book.add_format({"num_format": formats[row % len(formats)]}))
    source = open_source(tmp_path / "loans.xlsx")
    for kept in (source, with_one_sheet(source, ReadOptions(), unwatched)):
        assert signs(kept) == {"score": "", "amount": sign}
        assert read_table(kept).column("amount").text(0) == "301.5"


def test_an_ods_cell_names_its_currency(tmp_path):
    content = (Path(__file__).parent / "workbooks" / "results.ods").read_bytes()
    with ZipFile(io.BytesIO(content)) as plain, ZipFile(tmp_path / "loans.ods", "w") as money:
        for name in plain.namelist():
            money.writestr(
                name,
                plain.read(name).replace(
                    b'office:value-type="float"', b'office:value-type="currency" office:currency="BRL"'
                ),
            )
    assert "R$" in signs(open_source(tmp_path / "loans.ods")).values()
