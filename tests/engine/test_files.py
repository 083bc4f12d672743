"""Every kind of file that is written treats the one that it replaces alike."""

import os
import stat
from pathlib import Path

import pytest

import main
from engine.analysis import analyse, open_analysis
from engine.base.files import write_bytes
from engine.base.problems import Problem
from engine.base.text import Text
from engine.data.source import Source
from engine.features.blocks import Grid
from engine.report.csv_file import write_csv
from engine.report.export import export_report
from engine.settings import ReportChoices
from engine.storage.saved_analysis import load_analysis, save_analysis

CASES = b"true,predicted\na,a\nb,a\nb,b\na,a\n"
posix = pytest.mark.skipif(os.name != "posix", reason="needs links and permission bits")


def analysis():
    opened = open_analysis(Source("cases.csv", CASES))
    return analyse(opened.inputs, opened.settings.but(report=ReportChoices(formats=("csv",))), opened)


WRITERS = {
    "analysis": lambda path: save_analysis(analysis(), path),
    "tree or figure": lambda path: write_bytes(path, b"new"),
    "table": lambda path: write_csv(path, Grid("table", Text("Rows"), ["a"], [["b"]]), "."),
    "report": lambda path: export_report(analysis(), path.parent, overwrite=True),
}


@pytest.fixture(params=WRITERS)
def write(request):
    return WRITERS[request.param]


@pytest.fixture
def earlier(tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "metrics.csv").write_bytes(b"earlier")
    return tmp_path / "out" / "metrics.csv"


def test_a_read_only_file_is_not_replaced(write, earlier):
    earlier.chmod(0o444)
    with pytest.raises(Problem, match=r"metrics\.csv is read-only"):
        write(earlier)
    assert list(earlier.parent.iterdir()) == [earlier]
    assert earlier.read_bytes() == b"earlier"


@posix
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_replaced_file_keeps_its_permissions_and_gets_a_new_date(write, earlier, mode):
    earlier.chmod(mode)
    os.utime(earlier, (0, 0))
    write(earlier)
    assert earlier.read_bytes() != b"earlier"
    assert stat.S_IMODE(earlier.stat().st_mode) == mode
    assert earlier.stat().st_mtime > 0


@posix
def test_a_link_stays_and_its_file_is_replaced(write, earlier, tmp_path):
    kept = earlier.rename(tmp_path / "kept")
    kept.chmod(0o640)
    earlier.symlink_to(kept)
    write(earlier)
    assert earlier.is_symlink()
    assert kept.read_bytes() != b"earlier"
    assert stat.S_IMODE(kept.stat().st_mode) == 0o640
    assert {path.name for path in tmp_path.iterdir()} == {"out", "kept"}


def test_no_scratch_name_starts_with_a_dot_and_none_is_left(write, earlier, tmp_path, monkeypatch):
    names = []
    replace = Path.replace

    def noting(path, to):
        names.extend((*path.relative_to(tmp_path).parts, to.name))
        return replace(path, to)

    monkeypatch.setattr(Path, "replace", noting)
    write(earlier)
    assert names
    assert not [name for name in names if name.startswith(".")]
    assert not list(tmp_path.rglob("gabarito-*"))


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "cases.csv").write_bytes(CASES)
    return lambda options, file="cases.csv": main.main(["evaluate", file, "--formats", "csv", *options.split()])


@pytest.mark.parametrize(
    "options",
    [
        "--out report --save nowhere/a.gabarito",
        "--out report --save cases.csv/a.gabarito",
        f"--out report --save {'a' * 300}.gabarito",
        "--out report --save report",
        "--out a/report --save a",
        "--out report --save report/metrics.csv --overwrite",
        "--out report --save report/../report/About.csv",
        "--out cases.csv/report --save a.gabarito",
    ],
)
def test_a_report_and_a_save_are_both_written_or_neither(command, tmp_path, options):
    assert command(options) == 2
    assert [path.name for path in tmp_path.iterdir()] == ["cases.csv"]


@pytest.mark.parametrize("saved", ["a.gabarito", "new/report/a.gabarito", "new/a.gabarito"])
def test_an_analysis_may_be_saved_in_a_folder_that_the_report_makes(command, tmp_path, saved):
    assert command(f"--out new/report --save {saved}") == 0
    assert command(f"--out new/report --save {saved} --overwrite", saved) == 0
    assert load_analysis(tmp_path / saved)[0].source.content == CASES
    assert (tmp_path / "new" / "report" / "metrics.csv").exists()


def test_no_report_lands_on_the_analysis_that_it_is_made_from(command, tmp_path):
    assert command("--save metrics.csv") == 0
    assert command("--out . --overwrite", "metrics.csv") == 2
    assert load_analysis(tmp_path / "metrics.csv")[0].source.content == CASES
