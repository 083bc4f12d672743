import datetime
import io
import random
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter

from engine.base.progress import unwatched
from engine.data.formats import read_table
from engine.data.formats.workbook.lone_sheet import with_one_sheet
from engine.data.source import Source
from engine.settings import ReadOptions


def as_read(source, options):
    table = read_table(source, options)
    columns = [(one.name, one.cells.to_pylist(), one.has_decimal_point, one.is_hidden) for one in table.columns]
    findings = [str(finding.text) for finding in table.findings if finding.code != "sheet_chosen"]
    return columns, list(table.lines), table.reading, table.totals_rows, findings


def check_copy(source, options=ReadOptions()):
    copy = with_one_sheet(source, options, unwatched)
    assert as_read(copy, options) == as_read(source, options)
    assert len(read_table(copy).sheets) == 1
    return copy


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
@pytest.mark.parametrize("sheet", [None, "About"])
def test_each_kind_of_workbook_is_copied_as_one_that_other_programs_open(kind, sheet):
    content = (Path(__file__).parent / "workbooks" / f"results.{kind}").read_bytes()
    copy = check_copy(Source("results", content), ReadOptions(sheet=sheet))
    assert openpyxl.load_workbook(io.BytesIO(copy.content)).sheetnames == [sheet or "Results"]


def test_any_text_is_copied_to_the_letter():
    dice = random.Random(0)
    letters = [*"ab <>&\"'\n\r\t\x01é😀", "_x0041_", "_x000D_", "_x005F_", "_x4E2D_", "_", "&amp;"]
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        sheet = book.add_worksheet('R&D "1" <a>')
        sheet.write_row(0, 0, ["id", "note"])
        for row in range(1, 400):
            sheet.write_row(row, 0, [row, "".join(dice.choices(letters, k=dice.randrange(6)))])
    check_copy(Source("a.xlsx", out.getvalue()))


@pytest.mark.parametrize("options", [ReadOptions(), ReadOptions(skip_hidden=True), ReadOptions(header_line=0)])
def test_places_types_merges_and_what_is_hidden_are_copied(options):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.append([])
    sheet.append([None, None, "truth", None, "score", "day", "ok"])
    for row in range(12):
        day = datetime.datetime(2025, 1, 1 + row, row)
        sheet.append([None, "#N/A", "ab"[row % 2], 10**15 + row, 1.234 * row, day, row % 3 == 0])
    sheet["E5"] = "=1+1"
    sheet.merge_cells("C7:C9")
    sheet.column_dimensions["F"].hidden = True
    for line in (4, 10, 11):
        sheet.row_dimensions[line].hidden = True
    out = io.BytesIO()
    book.save(out)
    check_copy(Source("a.xlsx", out.getvalue()), options)
