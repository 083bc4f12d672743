import json
import random
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from engine.analysis import Inputs, analyse
from engine.base.problems import Problem
from engine.base.progress import Cancelled
from engine.data.source import Source
from engine.report.json_result import json_result
from engine.settings import (
    Costs,
    Decision,
    ModelColumns,
    ModelSettings,
    ReportChoices,
    Settings,
    Setup,
    TreeSettings,
    TwoCutoffs,
    TypedMatrices,
)
from engine.storage.saved_analysis import FORMAT_VERSION, is_saved_analysis, load_analysis, save_analysis

SAMPLES = sorted((Path(__file__).parent / "samples").glob("*.gabarito"))
# A goal once ignored the prevalence stored beside it. Without that prevalence, it still gives the stored figure.
NOW_AT_THE_PREVALENCE = {("v1-decisions", "models.predicted.metrics.total_cost.value")}
# The invented scores here do not follow the answers, so a guess of the columns would rightly be asked about.
CHOSEN = Setup("true", (ModelColumns("predicted", "score"),))


def numbers(analysis):
    return {key: value for key, value in json_result(analysis).items() if key != "findings"}


def reopened(analysis, tmp_path):
    save_analysis(analysis, tmp_path / "a.gabarito")
    return analyse(*load_analysis(tmp_path / "a.gabarito"))


@pytest.fixture
def saved(analysed_rows, rain, tmp_path):
    save_analysis(analysed_rows(rain), tmp_path / "a.gabarito")
    return tmp_path / "a.gabarito"


def rewrite(path, change=None, **members):
    with zipfile.ZipFile(path) as archive:
        contents = {name: archive.read(name) for name in archive.namelist()} | members
    manifest = json.loads(contents["gabarito.json"])
    if change:
        change(manifest)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (contents | {"gabarito.json": json.dumps(manifest)}).items():
            archive.writestr(name, content)


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_each_stored_sample_gives_the_numbers_beside_it(sample):
    """`NAME.json` maps dotted paths in the JSON result to their values."""
    inputs, settings = load_analysis(sample)
    result = json_result(analyse(inputs, settings))
    expected = json.loads(sample.with_suffix(".json").read_text(encoding="utf-8"))
    assert expected
    for path, value in expected.items():
        found = result
        if (sample.stem, path) in NOW_AT_THE_PREVALENCE:
            found = json_result(analyse(inputs, settings.but(prevalence=None)))
        for key in path.split("."):
            found = found[key]
        assert found == (pytest.approx(value, rel=1e-9) if isinstance(value, float) else value), path


def test_every_format_version_has_a_sample():
    versions = {json.loads(zipfile.Path(sample, "gabarito.json").read_bytes())["version"] for sample in SAMPLES}
    assert versions == set(range(1, FORMAT_VERSION + 1))


def test_the_data_and_every_setting_come_back_with_the_guesses_written_down(analysed_rows, rain, tmp_path):
    chosen = {
        "costs": Costs((("sim", "não", 20.125),)),
        "setup": CHOSEN,
        "by_model": (("predicted", ModelSettings(Decision.at(0.1 + 0.2), TwoCutoffs.aiming(0.9, 0.8), (0.25,))),),
        "report": ReportChoices("=título 猫"),
    }
    before = analysed_rows([("Exported today",), (), *rain], "../x.csv", ";", **chosen)
    after = reopened(before, tmp_path)
    assert numbers(after) == numbers(before)
    assert (after.inputs.source.name, after.inputs.source.content) == ("../x.csv", before.inputs.source.content)
    assert (after.settings.reading.separator, after.settings.reading.header_line) == (";", 3)
    assert after.settings == before.settings.but(
        reading=before.table.reading, setup=before.settings.setup.but(positive="sim")
    )


@pytest.mark.parametrize("labels", ["a", "0", "ab", "abc"])
def test_writing_down_the_positive_class_changes_no_number(analysed_rows, tmp_path, labels):
    pick = random.Random(1)
    rows = [(pick.choice(labels), pick.choice(labels), round(pick.random(), 3)) for _ in range(40)]
    before = analysed_rows([("true", "predicted", "score"), *rows], setup=CHOSEN.but(as_is=True))
    assert numbers(reopened(before, tmp_path)) == numbers(before)


def test_a_tree_keeps_its_test_file(analysed_rows, rain, tmp_path):
    test = Source("test.csv", "true,predicted,score\nsim,sim,0.9\nnão,sim,0.8\nnão,não,0.1\n".encode())
    before = analysed_rows(rain, test_source=test, tree=TreeSettings("true", validation="test"))
    after = reopened(before, tmp_path)
    assert after.inputs.test_source.content == test.content
    assert numbers(after) == numbers(before)


def test_typed_matrices_need_no_table(tmp_path):
    before = analyse(Inputs(), Settings(typed=TypedMatrices(("a", "b"), (("M", ((5, 1), (2, 9))),))))
    after = reopened(before, tmp_path)
    assert after.inputs.source is None
    assert numbers(after) == numbers(before)


def test_a_renamed_file_is_recognised_and_a_table_is_not(saved, tmp_path):
    (tmp_path / "a.csv").write_text("true,predicted\n")
    assert is_saved_analysis(saved.rename(tmp_path / "a.zip"))
    assert not any(is_saved_analysis(tmp_path / name) for name in ("a.csv", "absent", ""))


@pytest.mark.parametrize(
    "change",
    [
        lambda manifest: manifest.update(version=FORMAT_VERSION + 1, written_by="9.0.0"),
        lambda manifest: (manifest.update(written_by="9.0.0"), manifest["settings"].update(novelty=1)),
    ],
)
def test_a_newer_file_is_named_as_such(saved, change):
    rewrite(saved, change)
    with pytest.raises(Problem) as refusal:
        load_analysis(saved)
    assert "newer version of Gabarito, “9.0.0”" in str(refusal.value)


@pytest.mark.parametrize(
    "change",
    [
        lambda manifest: manifest["table"].update(sha256="0" * 64),
        lambda manifest: manifest["table"].update(size=10),
        lambda manifest: manifest.update(table=None),
        lambda manifest: manifest.update(test_table=manifest["table"]),
        lambda manifest: manifest["settings"].update(prevalence=7),
        lambda manifest: manifest["settings"].update(costs={"cells": [["a", "b", 1e300]]}),
    ],
)
def test_an_altered_file_is_named_as_damaged(saved, change):
    rewrite(saved, change)
    with pytest.raises(Problem, match="is damaged"):
        load_analysis(saved)


def test_a_cut_or_a_flipped_bit_is_refused_or_changes_nothing(saved):
    whole, (inputs, settings), pick = saved.read_bytes(), load_analysis(saved), random.Random(2)
    for at in range(0, len(whole), 3):
        flipped = whole[:at] + bytes([whole[at] ^ 1 << pick.randrange(8)]) + whole[at + 1 :]
        saved.write_bytes(flipped if at % 7 else whole[:at])
        try:
            other_inputs, other_settings = load_analysis(saved)
        except Problem as problem:
            assert "is damaged" in str(problem)
        else:
            assert (other_inputs.source.content, other_settings) == (inputs.source.content, settings)


def test_a_cancelled_save_keeps_the_earlier_file(saved, analysed_rows, rain):
    def cancel(doing, done=None):
        if done is not None:
            raise Cancelled

    earlier = saved.read_bytes()
    with pytest.raises(Cancelled):
        save_analysis(analysed_rows(rain, costs=Costs((("sim", "não", 3),))), saved, cancel)
    assert [path.read_bytes() for path in saved.parent.iterdir()] == [earlier]


def test_saving_does_not_wait_for_matplotlib():
    code = "import sys, engine.storage.saved_analysis; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[3]).returncode == 0
