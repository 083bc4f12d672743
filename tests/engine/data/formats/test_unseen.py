"""What calamine does not pass on: hidden rows, formulas with no result, and an .ods file's merges and repeats."""

import io
import zipfile

import openpyxl
import pytest
import xlsxwriter

from engine.base.problems import Problem
from engine.data.formats import read_table
from engine.data.guessing import guess_setup, other_models
from engine.data.source import Source
from engine.settings import ReadOptions, Settings

ROWS = [("truth", "predicted"), ("a", "a"), ("a", "b"), ("b", "b"), ("b", "a"), ("c", "c")]
FORMULA = '<table:table-cell table:formula="of:=[.A2]"/>'


def cell(text, more=""):
    return f'<table:table-cell office:value-type="string" {more}><text:p>{text}</text:p></table:table-cell>'


def row(*cells, more=""):
    return f"<table:table-row {more}>{''.join(c if c[0] == '<' else cell(c) for c in cells)}</table:table-row>"


def ods(*rows):
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="S">'
            f"{''.join(rows)}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return Source("a.ods", out.getvalue())


def xlsx(rows, hidden=(), hidden_columns=""):
    """On the second sheet, from column B."""
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.active.row_dimensions[2].hidden = True
    sheet = book.create_sheet("R&D")
    for cells in rows:
        sheet.append([None, *cells])
    for line in hidden:
        sheet.row_dimensions[line].hidden = True
    for letter in hidden_columns:
        sheet.column_dimensions[letter].hidden = True
    book.save(out)
    return Source("a.xlsx", out.getvalue())


def hiding(kind, lines):
    if kind == "xlsx":
        return xlsx(ROWS, lines)
    return ods(*(row(*cells, more=f'table:visibility="{kind}"' * (at in lines)) for at, cells in enumerate(ROWS, 1)))


@pytest.mark.parametrize("kind", ["xlsx", "filter", "collapse"])
def test_hidden_rows_are_read_until_one_click_leaves_them_out(kind):
    source = hiding(kind, (3, 5, 40))
    table = read_table(source)
    finding = table.findings[-1]
    assert (len(table), finding.code, str(finding.text)[:6]) == (5, "rows_hidden", "2 rows")
    settings = finding.remedy.does(Settings())
    table = read_table(source, settings.reading)
    finding = table.findings[-1]
    assert (list(table.lines), table.column("predicted").cells.to_pylist()) == ([2, 4, 6], ["a", "b", "c"])
    assert "2 rows" in str(finding.text)
    assert finding.remedy.does(settings) == Settings()


def test_a_table_that_is_all_hidden_is_never_emptied():
    table = read_table(hiding("filter", range(2, 7)), ReadOptions(skip_hidden=True))
    assert (len(table), table.findings[-1].code, table.findings[-1].remedy) == (5, "rows_hidden", None)


def by_xlsxwriter(results):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ROWS[0])
        for at, result in enumerate(results, 1):
            sheet.write(at, 0, at % 2)
            sheet.write_formula(at, 1, "=A2", None, result)
    return Source("a.xlsx", out.getvalue())


@pytest.mark.parametrize(
    "source",
    [
        xlsx([ROWS[0], ("a", "=B2"), ("b", "=B3")]),
        by_xlsxwriter([0, 0, 0]),
        ods(row(*ROWS[0]), row("a", FORMULA), row("b", FORMULA)),
    ],
)
def test_a_column_that_was_never_calculated_is_named(source):
    with pytest.raises(Problem, match="“predicted” were never calculated"):
        read_table(source)


@pytest.mark.parametrize("source", [xlsx([*ROWS, ("a", "=B2")]), ods(*(row(*r) for r in ROWS), row("a", FORMULA))])
def test_a_few_such_formulas_are_missing_values(source):
    table = read_table(source)
    assert "1 formula under “predicted”" in str(table.findings[-1].text)


def test_results_of_zero_and_of_empty_text_are_results():
    table = read_table(by_xlsxwriter([0, 1, 0]))
    assert (table.column("predicted").cells.to_pylist(), table.findings) == (["0", "1", "0"], ())
    empty = FORMULA.replace("/>", "><text:p/></table:table-cell>")
    assert read_table(ods(row(*ROWS[0]), row("a", empty), *(row(*r) for r in ROWS[1:]))).findings == ()


def test_a_cell_merged_downwards_in_an_ods_file():
    merged, covered = cell("a", 'table:number-rows-spanned="2"'), "<table:covered-table-cell/>"
    table = read_table(ods(row(*ROWS[0]), row(merged, "a"), row(covered, "b"), row("b", "b")))
    assert table.column("truth").cells.to_pylist() == ["a", "a", "b"]


def repeated(what, times):
    return f'table:number-{what}-repeated="{times}"'


def test_far_or_repeated_cells_are_refused_and_empty_ones_are_not():
    table = [row(*cells) for cells in ROWS]
    gap = f"<table:table-cell {repeated('columns', 30)}/>"
    empty = row(gap, more=repeated("rows", 1_000_000))
    assert len(read_table(ods(*table, empty))) == 5
    for far in (empty + row(gap, "x"), row(cell("x", repeated("columns", 21)), more=repeated("rows", 10**6))):
        with pytest.raises(Problem, match="stray cells as far as row 100000"):
            read_table(ods(*table, far))


@pytest.mark.parametrize("kind", ["xlsx", "ods"])
@pytest.mark.parametrize(("heading", "shown"), [("new_score", "new_score"), ("score", "score (2)")])
def test_a_hidden_column_is_read_but_not_guessed(kind, heading, shown):
    rows = [("truth", "score", heading), *((label, f"0.{at}1", f"0.{9 - at}") for at, label in enumerate("ababab"))]
    columns = '<table:table-column/><table:table-column table:visibility="collapse"/>'
    source = xlsx(rows, hidden_columns="C") if kind == "xlsx" else ods(columns, *(row(*cells) for cells in rows))
    table = read_table(source)
    setup = guess_setup(table).setup
    assert (table.names, setup.columns) == (("truth", "score", shown), ("truth", shown))
    assert other_models(table, setup) == ()
