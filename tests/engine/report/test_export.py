import csv
import errno
import io
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pypdf
import pytest
from PIL import Image

import main
from engine.analysis import Inputs, analyse
from engine.base import files
from engine.base.problems import Problem
from engine.base.progress import Cancelled
from engine.features.registry import Features
from engine.report import workbook
from engine.report.export import export_report
from engine.report.folder import FilesExist, new_folder
from engine.report.rendering import Picture
from engine.settings import Costs, ModelColumns, ReportChoices, Settings, Setup, TreeSettings, TypedMatrices

EVERY_FORMAT = ("png", "csv", "svg", "pdf", "xlsx")
COLUMNS = Setup("true", (ModelColumns("predicted"),))


def choosing(analysis, formats, sections=None, **choices):
    left_out = tuple(key for key in Features(analysis).section_titles() if sections and key not in sections)
    report = ReportChoices(formats=formats, left_out=left_out, **choices)
    return analyse(analysis.inputs, analysis.settings.but(report=report), analysis)


def blank(drawing, still_wanted):
    """In place of drawing, where a test is not about the pictures."""
    content = io.BytesIO()
    Image.new("RGB", (2, 2)).save(content, "pdf")
    return Picture(content.getvalue, frozenset())


def rows_of(path):
    return list(csv.reader(io.StringIO(path.read_text(encoding="utf-8-sig"))))


def pdf_text(folder):
    return " ".join(" ".join(page.extract_text() for page in pypdf.PdfReader(folder / "report.pdf").pages).split())


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_every_format_has_the_numbers_and_names_the_input(analysed_rows, rain, tmp_path):
    analysis = analysed_rows(rain, costs=Costs((("sim", "não", -2.5),)))
    sections = ("summary", "matrix", "metrics", "roc", "rows")
    exported = export_report(choosing(analysis, EVERY_FORMAT, sections, title="Chuva"), tmp_path, rows=True)
    checksum = analysis.inputs.source.checksum
    tables = ("about", "findings", "confusion_matrix", "costs", "metrics", "roc_points", "rows")
    pictures = [f"{key}.{kind}" for key in ("confusion_matrix", "roc_curve") for kind in ("png", "svg")]
    assert {"summary.png", "report.pdf", "report.xlsx", *pictures, *(f"{key}.csv" for key in tables)} == set(
        contents(tmp_path)
    )
    assert set(exported.files) == set(tmp_path.iterdir()) and not exported.warnings

    assert rows_of(tmp_path / "confusion_matrix.csv")[1:3] == [["sim", "40", "10", "50"], ["não", "15", "35", "50"]]
    assert rows_of(tmp_path / "metrics.csv")[1][:2] == ["Accuracy", "0.75"]
    assert len(rows_of(tmp_path / "rows.csv")) == 101
    assert {"Chuva", "cases.csv", checksum} <= {value for _, value in rows_of(tmp_path / "about.csv")}

    for path in tmp_path.glob("*.png"):
        with Image.open(path) as image:
            assert checksum in image.info["Description"] and round(image.info["dpi"][0]) == 300
            assert image.convert("RGB").getpixel((0, 0)) == (255, 255, 255)
    assert checksum in "".join(ElementTree.parse(tmp_path / "roc_curve.svg").getroot().itertext())

    pages = [page.extract_text() for page in pypdf.PdfReader(tmp_path / "report.pdf").pages]
    assert all(page.count(checksum) == 1 for page in pages) and "Page 2" in pages[1]
    assert "Catches 40 of 50" in pages[0] and "75.0%" in "".join(pages)

    book = openpyxl.load_workbook(tmp_path / "report.xlsx")
    accuracy = book["Metrics, with 95% intervals"]["B2"]
    assert (accuracy.value, accuracy.number_format) == (0.75, "0.0%")
    assert book["Cost matrix"]["C2"].value == -2.5
    assert book["Rows and their outcomes"]["F2"].value == 0.99
    assert ("Checksum (SHA-256)", checksum) in book.worksheets[0].values


@pytest.mark.filterwarnings("ignore:Glyph")  # pytest drops the product's own filter
def test_hostile_text_stays_text_everywhere(analysed_rows, tmp_path):
    labels = ["=cmd()", "<b>x</b> & y", "US$ 5% a US$ 9%", "../x", "<r>x</r>", "http://a.b", "w" * 500, "\U00013000"]
    rows = [("true", "predicted", "code"), *((true, said, "007") for true in labels for said in labels[:3])]
    analysis = analysed_rows(rows, "=<i>\x01.csv", setup=COLUMNS)
    analysis = choosing(analysis, EVERY_FORMAT, ("matrix", "metrics", "rows"), title="<b>T</b>", notes="=1+1\x02")
    exported = export_report(analysis, tmp_path / "report", rows=True)
    assert {path.parent for path in tmp_path.rglob("*.*")} == {tmp_path / "report"}
    assert [str(warning).count("\U00013000") for warning in exported.warnings] == [1]
    assert all(text in pdf_text(exported.folder) for text in ("<b>T</b>", *labels[:5]))
    ElementTree.parse(exported.folder / "confusion_matrix.svg")
    book = openpyxl.load_workbook(exported.folder / "report.xlsx")
    cells = [cell for sheet in book for row in sheet for cell in row]
    assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)
    assert {*labels, "007"} <= {cell.value for cell in cells}
    for path in exported.folder.glob("*.csv"):
        assert not any(cell.startswith("=") for row in rows_of(path) for cell in row)


@pytest.mark.parametrize("own_costs", [1, 900])
def test_a_pdf_of_many_classes_has_every_class_and_cost(analysed_rows, tmp_path, own_costs):
    names = [f"A rather long name for class {number:02}" for number in range(30)]
    pairs = [(true, said) for true in names for said in names][::-1]
    costs = Costs(tuple((*pair, 7000 + at) for at, pair in enumerate(pairs[:own_costs])))
    analysis = analysed_rows([("true", "predicted"), *pairs], setup=COLUMNS, costs=costs)
    export_report(choosing(analysis, ("pdf",)), tmp_path, draw=blank)
    text = pdf_text(tmp_path)
    assert all(name in text for name in names)
    assert {str(7000 + at) for at in range(own_costs)} <= set(text.split())


@pytest.mark.usefixtures("one_layout")
def test_trees_and_typed_matrices_export_too(analysed_rows, rain, tmp_path):
    typed = analyse(Inputs(), Settings(typed=TypedMatrices(("a", "b"), (("M", ((5, 1), (2, 9))),))))
    for name, analysis in (("typed", typed), ("tree", analysed_rows(rain, tree=TreeSettings("true")))):
        export_report(choosing(analysis, EVERY_FORMAT), tmp_path / name, draw=blank)
    assert "Typed in, with no file" in pdf_text(tmp_path / "typed")
    assert {"tree.png", "tree_rules.csv"} <= set(contents(tmp_path / "tree"))


def test_a_listing_too_long_for_a_sheet_is_left_out_and_said_so(analysed_rows, rain, tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "MOST_ROWS", 100)
    (warning,) = export_report(choosing(analysed_rows(rain), ("xlsx",), ("rows",)), tmp_path, rows=True).warnings
    assert "rows.csv" in str(warning)
    assert list(openpyxl.load_workbook(tmp_path / "report.xlsx").worksheets[-1].values) == [(str(warning),)]


def test_nothing_is_overwritten_unasked(analysed_rows, rain, tmp_path):
    analysis = choosing(analysed_rows(rain), ("csv",), ("metrics",))
    for name in ("metrics.csv", "groups.csv"):
        (tmp_path / name).write_text("earlier")
    with pytest.raises(FilesExist) as refusal:
        export_report(analysis, tmp_path)
    assert "metrics.csv" in str(refusal.value)
    assert set(contents(tmp_path).values()) == {b"earlier"}
    (warning,) = export_report(analysis, tmp_path, overwrite=True).warnings
    assert "groups.csv" in str(warning)
    assert rows_of(tmp_path / "metrics.csv")[1][0] == "Accuracy"


@pytest.mark.parametrize(("error", "raised"), [(Cancelled(), Cancelled), (OSError(errno.ENOSPC, "full"), Problem)])
def test_a_stop_in_any_file_leaves_the_earlier_report_whole(analysed_rows, rain, tmp_path, error, raised):
    analysis = choosing(analysed_rows(rain), EVERY_FORMAT, ("matrix",))
    export_report(choosing(analysis, EVERY_FORMAT, ("matrix",), title="Earlier"), tmp_path / "old", draw=blank)
    earlier = contents(tmp_path / "old")
    for share in (0.0, 0.4, 0.8, 0.9, 1.0):

        def stop(doing, done=None, share=share):
            # What a kill at this moment would leave.
            assert {name: (tmp_path / "old" / name).read_bytes() for name in earlier} == earlier
            if done is not None and done >= share:
                raise error

        for folder in ("old", "new/deeper"):
            with pytest.raises(raised):
                export_report(analysis, tmp_path / folder, overwrite=True, checkpoint=stop, draw=blank)
        assert contents(tmp_path / "old") == earlier and not (tmp_path / "new").exists()


def test_files_of_another_report_are_named_though_none_is_replaced(analysed_rows, rain, tmp_path):
    for name in ("groups.csv", "My notes.csv"):
        (tmp_path / name).write_text("earlier")
    (warning,) = export_report(choosing(analysed_rows(rain), ("csv",), ("metrics",)), tmp_path).warnings
    assert "groups.csv" in str(warning) and "notes" not in str(warning)


@pytest.mark.parametrize("refusals", [2, 100])
def test_a_held_file_is_retried_and_then_the_earlier_report_is_put_back(
    analysed_rows, rain, tmp_path, monkeypatch, refusals
):
    analysis, move, left = analysed_rows(rain), Path.replace, iter(range(refusals))
    export_report(choosing(analysis, ("csv",), ("matrix",), title="Earlier"), tmp_path)
    earlier = contents(tmp_path)

    def held(path, to):
        if path.name == "metrics.csv" and next(left, None) is not None:
            raise PermissionError(errno.EACCES, "held")
        return move(path, to)

    monkeypatch.setattr(Path, "replace", held)
    monkeypatch.setattr(files.time, "sleep", lambda _: None)
    if refusals == 2:
        export_report(choosing(analysis, ("csv",)), tmp_path, overwrite=True)
        assert contents(tmp_path)["about.csv"] != earlier["about.csv"] and (tmp_path / "metrics.csv").exists()
    else:
        with pytest.raises(Problem, match=r"metrics\.csv"):
            export_report(choosing(analysis, ("csv",)), tmp_path, overwrite=True)
        assert contents(tmp_path) == earlier


SHORT_OF_MEMORY = """
import resource, sys, pathlib
from engine.analysis import open_analysis
from engine.data.source import Source
from engine.report.export import export_report
analysis = open_analysis(Source("a.csv", b"true,predicted\\na,a\\nb,a\\nb,b"))
held = int(pathlib.Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (held + 25 * 2**20,) * 2)
try:
    export_report(analysis, pathlib.Path(sys.argv[1]))
except MemoryError:
    print("refused", end="")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="limits the address space")
def test_an_export_short_of_memory_raises_and_leaves_nothing(tmp_path):
    arguments = [sys.executable, "-c", SHORT_OF_MEMORY, tmp_path / "report"]
    run = subprocess.run(arguments, cwd=Path(main.__file__).parent, capture_output=True, timeout=120)
    assert (run.stdout, list(tmp_path.iterdir())) == (b"refused", [])


def test_a_folder_that_cannot_be_made_is_named(analysed_rows, rain, tmp_path):
    (tmp_path / "file").write_text("")
    with pytest.raises(Problem, match="Could not write"):
        export_report(analysed_rows(rain), tmp_path / "file" / "report")


@pytest.mark.parametrize(
    ("file", "folder"),
    [("não é.csv", "não-é-report"), ("../x", "x-report"), ("CON.csv", "CON-report"), ("😀", "gabarito-report")],
)
def test_a_new_folder_has_a_harmless_name_that_is_free(analysed_rows, rain, tmp_path, file, folder):
    analysis = analysed_rows(rain, file)
    new_folder(tmp_path, analysis).mkdir()
    assert (tmp_path / folder).is_dir()
    assert new_folder(tmp_path, analysis) == tmp_path / f"{folder}-2"
