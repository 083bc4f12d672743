import pandas as pd
import pytest

import engine
from engine.analysis import analyse
from engine.base.problems import Problem
from engine.report.json_result import json_result
from engine.storage.saved_analysis import load_analysis, save_analysis

TRUTH = "sample,truth|007,sick|008,well|A9,sick|10,well|11,sick|,well"
RESULTS = "barcode,score|10.0,0.2| a9 ,0.8|007,0.9|8,0.3|,0.5|,0.6"


def cells(analysis, name):
    return analysis.table.column(name).cells.to_pylist()


@pytest.mark.parametrize("seed", range(3))
def test_a_join_gives_what_the_merged_file_gives(two_models, seed):
    whole = pd.DataFrame(two_models(seed)).assign(id=[f"{n:04}" for n in range(300)])
    diagnoses = whole[["id", "y"]].sample(280, random_state=seed, replace=True).reset_index(drop=True)
    results = whole[["id", "s"]].sample(270, random_state=seed + 9).rename(columns={"id": "code"})
    merged = diagnoses.merge(results, left_on="id", right_on="code")
    result = engine.evaluate(diagnoses, join=results, id="id=code")
    assert result["models"] == engine.evaluate(merged, truth="y", score="s")["models"]
    assert (result["rows"]["used"], result["rows"]["skipped"]) == (len(merged), 280 - len(merged))


def test_appending_gives_what_one_file_gives(two_models):
    whole = pd.DataFrame(two_models(1))
    parts = [whole[100:200].iloc[:, ::-1], whole[200:].rename(columns=str.upper)]
    for call, options, key in (
        (engine.evaluate, {"truth": "y", "score": "s"}, "models"),
        (engine.learn, {"target": "y", "ignore": ["s", "t"]}, "gains"),
    ):
        assert call(whole[:100], append=parts, **options)[key] == call(whole, **options)[key]


def test_ids_are_text_and_those_with_no_partner_are_listed(prepared, found):
    analysis = prepared(TRUTH, join=RESULTS, id="sample=barcode", as_is=True)
    assert cells(analysis, "score") == ["0.9", "", "0.8", "0.2", "", ""]
    assert str(found(analysis)["rows_unmatched"].text) == (
        "3 rows of 6 found their id in join.csv. 3 rows of that file have no partner, and were not used. "
        "Not in that file: “008” and “11”. Only in that file: “8”. "
        "Some ids differ only by leading zeros, which a spreadsheet removes unless the column is text."
    )
    assert [(str(one.reason), one.rows) for one in analysis.account.removals] == [("the id is not in join.csv", 3)]


def test_ids_that_differ_in_letter_case_keep_their_own_partners(prepared):
    analysis = prepared("id,truth|ab,sick|AB,well|Ab,well", join="id,score|AB,0.1|ab,0.9", id="id")
    assert cells(analysis, "score") == ["0.9", "0.1", ""]


def test_a_column_of_both_files_is_doubled_only_where_they_disagree(prepared, found):
    analysis = prepared(
        "id,truth,site|1,sick,x|2,well,y", join="id,Truth,site,score|2,Well,x,0.1|1,sick,x,0.9", id="id"
    )
    assert analysis.table.names == ("id", "truth", "site", "site (2)", "score")
    assert "rows_unmatched" not in found(analysis)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"join": RESULTS + "|007,0.1", "id": "sample=barcode"}, "“007” more than once in “barcode”, on lines 4 and 8"),
        (
            {"join": "barcode,score|7,0.1|8,0.2", "id": "sample=barcode", "as_is": True},
            "No id of first.csv .* leading zeros",
        ),
        ({"join": "barcode,score|,0.1|,0.2", "id": "sample=barcode"}, "No id of first.csv"),
        ({"join": RESULTS, "id": "sample"}, "join.csv has no column “sample”"),
        ({"join": RESULTS}, "need --id"),
        ({"id": "sample"}, "--id goes with"),
        ({"append": RESULTS}, "no column in common"),
    ],
)
def test_files_that_do_not_fit_name_the_cause(prepared, options, words):
    with pytest.raises(Problem, match=words):
        prepared(TRUTH, **options)


def test_each_file_keeps_its_own_decimal_mark(prepared, found):
    options = {"truth": "truth", "score": "score"}
    commas, points = "id;truth;score|1;a;1.500|2;b;2,25", "id,truth,score|1,a,1.500|2,b,3.5"
    appended = prepared(commas, append=points, **options)
    assert appended.evaluation.cases.models[0].score.tolist() == [1500, 2.25, 1.5, 3.5]
    assert not {"number_marks_mixed", "number_ambiguous"} & set(found(appended))
    joined = prepared("id;truth|1;a|2;b", join=points, id="id", decimal=",", **options)
    assert joined.evaluation.cases.models[0].score.tolist() == [1.5, 3.5]


def test_appended_rows_keep_their_file_and_line(prepared, found):
    analysis = prepared(
        "truth,predicted,score|a,a,0.9|b,b,0.1|Total,,1", append="predicted,truth|a,b|b,b", group="file"
    )
    assert (cells(analysis, "file"), list(analysis.table.lines)) == (
        ["first.csv"] * 3 + ["append.csv"] * 2,
        [2, 3, 4, 2, 3],
    )
    assert str(analysis.evaluation.cases.left_out.reason(3)) == "append.csv has no column “score”"
    assert "columns_unmatched" in found(analysis)


def test_the_same_rows_twice_are_warned_of(prepared, found):
    assert "file_repeated" in found(prepared("truth,predicted|a,a|b,b", append="truth,predicted|a,a|b,b"))


def test_added_files_are_saved_and_never_written_over(prepared, tmp_path):
    analysis = prepared(TRUTH, append="sample,truth|8,well", join=RESULTS, id="sample=barcode", where="sample!=10")
    for name in ("join.csv", "append.csv"):
        with pytest.raises(Problem, match="will not replace"):
            save_analysis(analysis, tmp_path / name)
    save_analysis(analysis, tmp_path / "a.gabarito")
    for table in tmp_path.glob("*.csv"):
        table.unlink()
    assert json_result(analyse(*load_analysis(tmp_path / "a.gabarito"))) == json_result(analysis)
    assert analysis.account.used == 3


def test_a_joined_column_that_disagrees_with_its_namesake_is_named(saved_as_csv):
    first = saved_as_csv("id,truth,score|a,1,0.9|b,0,0.2|c,1,0.7")
    second = saved_as_csv("id,truth,score|a,1,0.1|b,0,0.2|c,1,0.7", "repeat.csv")
    with pytest.raises(engine.Problem, match="Which is meant"):
        engine.evaluate(first, join=second, id="id")
    findings = engine.evaluate(first, join=second, id="id", truth="truth", score="score")["findings"]
    (text,) = (finding["text"] for finding in findings if finding["code"] == "columns_disagree")
    assert "“score (2)”" in text and "truth" not in text
