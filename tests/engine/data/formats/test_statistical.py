import datetime
import io
from functools import partial

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from sklearn.metrics import roc_auc_score

import engine
from engine.base.problems import Problem
from engine.data import limits
from engine.data.formats import read_table
from engine.data.formats.statistical import unpacking
from engine.data.scale import read_scores
from engine.data.source import Source
from engine.settings import ReadOptions
from main import main

WRITERS = {
    "sav": pyreadstat.write_sav,
    "zsav": partial(pyreadstat.write_sav, compress=True),
    "por": pyreadstat.write_por,
    "dta": pyreadstat.write_dta,
    "old.dta": partial(pyreadstat.write_dta, version=12),
    "sas7bdat": pyreadstat.write_sas7bdat,
    "xpt": partial(pyreadstat.write_xport, file_format_version=5),
    "v8.xpt": partial(pyreadstat.write_xport, file_format_version=8),
}
DIAGNOSES = {1: "saudável", 2: "doente"}
RATINGS = {1: "surely not", 2: "doubt it", 3: "equivocal", 4: "likely", 5: "certain", 9: "don't know"}
random = np.random.default_rng(3)
SICK = random.random(120) < 0.4
MARKER = np.round(20 + 6 * SICK + 4 * random.normal(size=120), 1)
RATING = np.clip(np.round(2.4 + 1.3 * SICK + random.normal(size=120)), 1, 5)


@pytest.fixture
def saved(tmp_path):
    def save(columns, ending="sav", name="study", **options):
        path = tmp_path / f"{name}.{ending}"
        WRITERS[ending](pd.DataFrame(columns), path, **options)
        return path

    return save


def table_of(path, **options):
    return read_table(Source("no ending", path.read_bytes()), ReadOptions(**options))


def cells_of(path):
    return {column.name: column.cells.to_pylist() for column in table_of(path).columns}


def auc_of(result):
    (model,) = result["models"].values()
    return model["metrics"]["auc"]["value"]


@pytest.mark.parametrize("ending", WRITERS)
def test_each_kind_gives_the_cells_of_the_clean_csv(saved, ending):
    word = "nao" if ending == "por" else "não"  # a portable file has no accents
    columns = {
        "ID": [10000376000.0, 2.0, -3.0],
        "LEVEL": [27.3, np.nan, 0.001],
        "WORD": [word, "", "007"],
        "DAY": [datetime.date(2025, 1, 31), None, datetime.date(1950, 2, 1)],
        "MOMENT": pd.to_datetime(["2025-01-31 14:30:05", None, "2025-02-01 00:00:00"]),
    }
    assert cells_of(saved(columns, ending)) == {
        "ID": ["10000376000", "2", "-3"],
        "LEVEL": ["27.3", "", "0.001"],
        "WORD": [word, "", "007"],
        "DAY": ["2025-01-31", "", "1950-02-01"],
        "MOMENT": ["2025-01-31 14:30:05", "", "2025-02-01"],
    }


@pytest.mark.parametrize("ending", ["sav", "zsav", "dta", "old.dta"])
def test_the_result_is_that_of_the_clean_csv(saved, tmp_path, ending):
    marker = MARKER.copy()
    marker[:30] = 999
    labels = {"dx": DIAGNOSES, "marker": {999: "não medido"}}
    path = saved({"dx": SICK + 1, "marker": marker}, ending, variable_value_labels=labels)
    clean = pd.DataFrame({"dx": np.where(SICK, "doente", "saudável"), "marker": np.where(marker == 999, None, marker)})
    clean.to_csv(tmp_path / "clean.csv", index=False)
    ours, theirs = (engine.evaluate(file, truth="dx", score="marker") for file in (path, tmp_path / "clean.csv"))
    assert (ours["models"], ours["setup"]["positive"]) == (theirs["models"], "doente")
    (note,) = table_of(path).findings
    assert note.code == "labelled_missing" and "999 (“não medido”) in “marker”" in str(note.text)


def test_declared_missing_values_ranges_and_tags_are_empty(saved):
    ranges = {"x": [{"lo": 90, "hi": 99}, -1], "s": ["zz"]}
    path = saved({"x": [1.5, 95, -1, 100], "s": ["a", "zz", "b", "a"]}, missing_ranges=ranges)
    assert cells_of(path) == {"x": ["1.5", "", "", "100"], "s": ["a", "", "b", "a"]}
    tagged = {"missing_user_values": {"x": ["a"]}, "variable_value_labels": {"x": {"a": "refused"}}}
    assert cells_of(saved({"x": [1.5, "a", 2.0]}, "dta", **tagged)) == {"x": ["1.5", "", "2"]}


@pytest.mark.parametrize(
    ("values", "labels", "cells"),
    [
        ([1, 2, 3, 1], {1: "well", 2: "ill", 3: "ill"}, ["well", "ill", "ill", "well"]),
        ([1, 2, 7, 9], {1: "well", 2: "ill", 9: "unknown"}, ["well", "ill", "7", "unknown"]),
        ([1, 2, 4, 5], {1: "never", 5: "always"}, ["1", "2", "4", "5"]),
        ([1, 2, 3, 4, 5], {1: "no", 3: "equivocal", 5: "yes"}, ["1", "2", "3", "4", "5"]),
        ([-1, 0, 1], {-1: "worse"}, ["-1", "0", "1"]),
        ([0, 1.5, 2.5, 4], {0: "none"}, ["0", "1.5", "2.5", "4"]),
        ([0, 1, 8, 1], {8: "Refused"}, ["0", "1", "", "1"]),
        ([20, 22, 25, 999], {999: "tube broke"}, ["20", "22", "25", ""]),
        ([20, 22, 25, -1], {-1: "not detected"}, ["20", "22", "25", "-1"]),
        ([20, 22, -1, 999], {-1: "<0.5", 999: "invalid"}, ["20", "22", "<0.5", "invalid"]),
        (["F", "M", "x", "F"], {"F": "female", "M": "male"}, ["female", "male", "x", "female"]),
    ],
)
def test_what_labels_stand_for(saved, values, labels, cells):
    (column,) = table_of(saved({"x": values}, variable_value_labels={"x": labels})).columns
    assert column.cells.to_pylist() == cells
    assert column.spellings.values == list(dict.fromkeys(cells))


def test_a_labelled_scale_is_a_score_by_its_codes_and_is_guessed_as_one(saved):
    rating = np.where(np.arange(120) < 30, 9, RATING)
    path = saved({"dx": SICK + 1, "score": rating}, variable_value_labels={"dx": DIAGNOSES, "score": RATINGS})
    expected = pytest.approx(roc_auc_score(SICK[30:], RATING[30:]))
    assert auc_of(engine.evaluate(path, truth="dx", score="score")) == expected
    assert auc_of(engine.evaluate(path)) == expected


def test_known_grades_keep_their_order_where_the_codes_are_alphabetical(saved):
    table = table_of(saved({"x": [1, 2, 3]}, variable_value_labels={"x": {1: "high", 2: "low", 3: "medium"}}))
    assert np.argsort(read_scores(table, table.column("x")).values).tolist() == [1, 2, 0]


def test_such_files_are_appended_joined_applied_and_saved(saved, tmp_path):
    ids = np.arange(120)
    is_low = RATING < 3  # so that each file lacks some of the labels
    labels = {"variable_value_labels": {"rating": RATINGS}}
    first = saved({"id": ids[is_low], "rating": RATING[is_low]}, "sav", "first", **labels)
    second = saved({"id": ids[~is_low], "rating": RATING[~is_low].astype(int)}, "dta", "second", **labels)
    diagnoses = saved({"id": ids[::-1], "dx": SICK[::-1] + 1}, "zsav", variable_value_labels={"dx": DIAGNOSES})
    options = {"append": second, "join": diagnoses, "id": "id", "truth": "dx", "score": "rating", "threshold": 4}
    result = engine.evaluate(first, **options)
    flags = [f"--{name}={value}" for name, value in options.items()]
    assert main(["evaluate", str(first), *flags, f"--save={tmp_path / 'a.gabarito'}"]) == 0
    assert auc_of(result) == pytest.approx(roc_auc_score(SICK, RATING))

    in_words = saved({"rating": [1, 4, 5, 9]}, "sav", "words", **labels)
    in_codes = saved({"rating": [1, 4, 5, np.nan], "n": [1, 2, 3, 4]}, "xpt", "codes")
    for new in (in_words, in_codes):
        decided = engine.tables(first, **options, apply=new)["decisions"]
        assert decided["Answer"].tolist()[:3] == ["saudável", "doente", "doente"]
        assert decided["Answer"].iloc[3] not in DIAGNOSES.values()
    for path in (first, second, diagnoses):
        path.unlink()
    assert engine.evaluate(tmp_path / "a.gabarito")["models"] == result["models"]


@pytest.mark.parametrize("version", [114, 117, 118])
def test_what_pandas_writes_for_stata(version):
    frame = pd.DataFrame(
        {
            "p": np.array([0.1, 0.7], np.float32),
            "dx": pd.Categorical(["infecção", "saudável"]),
            "place": ["São José", "café"],
            "month": pd.to_datetime(["2025-01-01", "2025-12-01"]),
            "note": ["long", "text"],
        }
    )
    out = io.BytesIO()
    long_text = {"convert_strl": ["note"]} if version > 114 else {}
    described = {"convert_dates": {"month": "tm"}, "variable_labels": {"dx": "Diagnóstico"}}
    frame.to_stata(out, version=version, write_index=False, **described, **long_text)
    table = read_table(Source("a.dta", out.getvalue()))
    assert [column.text(0) for column in table.columns] == ["0.1", "infecção", "São José", "2025-01", "long"]
    assert (table.column("place").text(1), table.column("dx").description) == ("café", "Diagnóstico")


def test_an_encoding_that_the_file_does_not_declare_can_be_chosen(saved):
    path = saved({"x": ["xxxxxx"]}, "xpt")
    path.write_bytes(path.read_bytes().replace(b"xxxxxx", "Москва".encode("cp1251")))
    assert table_of(path, encoding="cp1251").column("x").text(0) == "Москва"
    with pytest.raises(Problem, match="not valid utf-8"):
        table_of(path, encoding="utf-8")


@pytest.mark.parametrize("ending", WRITERS)
def test_a_file_that_is_cut_off_is_never_read_in_part(saved, ending):
    labels = {"variable_value_labels": {"DX": DIAGNOSES}} if ending.endswith(("sav", "dta")) else {}
    path = saved({"DX": SICK + 1, "MARKER": MARKER, "RATING": RATING}, ending, **labels)
    whole = path.read_bytes()
    refused = 0
    # Every byte of the end, and whole records of 80 bytes before it.
    for size in (*range(len(whole) - 60, len(whole)), *range(800, len(whole), 240)):
        path.write_bytes(whole[:size])
        try:
            cells = cells_of(path)
        except Problem as problem:
            assert "cut off" in str(problem) or "no rows" in str(problem)
            refused += 1
        else:
            path.write_bytes(whole)
            # Version 5 does not count its rows, so a cut just after one leaves a sound file.
            assert cells == cells_of(path) or (ending == "xpt" and len(cells["DX"]) % 10 == 0)
    assert refused


@pytest.mark.parametrize("ending", ["sav", "ZSAV", "por", "dta", "sas7bdat", "xpt"])
def test_a_file_that_only_has_the_ending(ending):
    with pytest.raises(Problem, match="cannot be read as a data file of"):
        read_table(Source(f"a.{ending}", bytes(range(256)) * 9))
    with pytest.raises(Problem, match="empty"):
        read_table(Source(f"a.{ending}", b""))
    assert read_table(Source(f"a.{ending}", b"y,p\n1,0\n0,0\n")).names == ("y", "p")


def test_an_spss_file_that_does_not_count_its_rows(saved):
    content = bytearray(saved({"x": MARKER, "y": RATING}).read_bytes())
    content[80:84] = b"\xff" * 4  # a count of -1
    assert len(read_table(Source("a.sav", bytes(content)))) == 120
    with pytest.raises(Problem, match="cut off"):
        read_table(Source("a.sav", bytes(content[:-8])))


def test_no_rows_and_several_tables_are_refused(saved):
    with pytest.raises(Problem, match="no rows"):
        table_of(saved({"x": np.empty(0)}))
    content = saved({"x": [1.0]}, "xpt").read_bytes()
    with pytest.raises(Problem, match="several tables"):
        read_table(Source("a.xpt", content + content[240:]))


@pytest.mark.parametrize("ending", ["zsav", "por"])
@pytest.mark.parametrize(
    ("limit", "words"), [("MOST_ROWS", "rows"), ("MOST_COLUMNS", "columns"), ("MOST_BYTES", "Unpacked")]
)
def test_the_limits_hold_before_the_rows_are_unpacked(saved, monkeypatch, ending, limit, words):
    path = saved({"A": np.zeros(5000), "B": np.ones(5000)}, ending)
    monkeypatch.setattr(limits, limit, path.stat().st_size if limit == "MOST_BYTES" else 1)
    unpacked = []
    parse = unpacking._parse

    def counting(*arguments, **options):
        variables, metadata = parse(*arguments, **options)
        unpacked.append(len(variables["A"]))
        return variables, metadata

    monkeypatch.setattr(unpacking, "_parse", counting)
    with pytest.raises(Problem, match=words):
        table_of(path)
    assert max(unpacked) < (2000 if ending == "por" else 1)  # a portable file does not count its rows


def test_reading_can_be_cancelled(saved):
    class Cancelled(Exception):
        pass

    def cancel(_, done=None):
        if done:
            raise Cancelled

    content = saved({"x": np.arange(50_000.0)}, "xpt").read_bytes()
    with pytest.raises(Cancelled):
        read_table(Source("a.xpt", content), checkpoint=cancel)
