"""Deciding new cases, against the same rule worked out with pandas."""

import json
import zipfile
from datetime import datetime

import numpy as np
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

import engine
from engine.analysis.new_cases import decisions_of, with_new_cases
from engine.api.options import Options
from engine.api.run import run
from engine.base.vocabulary import worded
from engine.data.formats import read_table
from engine.data.loading import open_source
from engine.features.new_cases.listing import decisions_preview
from main import main

LOW = {"truth": "outcome", "score": "score", "positive": "bad", "lower_is_positive": True}
TYPED = ["--truth", "outcome", "--score", "score", "--positive", "bad", "--lower-is-positive", "--threshold", "560"]


def loans(rows, seed, shift=0):
    random = np.random.default_rng(seed)
    is_bad = random.random(rows) < 0.3
    return pd.DataFrame(
        {
            "loan": [f"L{seed}-{number}" for number in range(rows)],
            "score": (random.normal(640 - 120 * is_bad + shift, 80)).round(1),
            "outcome": np.where(is_bad, "bad", "good"),
        }
    )


JUDGED = loans(900, 1)
NEW = loans(400, 2, shift=-70).drop(columns="outcome")


def decided(new, judged=JUDGED, **options):
    return engine.tables(judged, apply=new, **options)["decisions"]


def applied(new, judged=JUDGED, **options):
    return engine.evaluate(judged, apply=new, **options)["applied"]


def test_a_cutoff_answers_and_a_row_with_no_score_says_why():
    new = NEW.astype({"score": object})
    new.loc[:2, "score"] = [None, "soon", 560]
    table = decided(new, **LOW, threshold=560)
    scores = pd.to_numeric(new["score"], errors="coerce")
    assert table["Answer"][2:].tolist() == np.where(scores <= 560, "bad", "good")[2:].tolist()
    assert table[["Answer", "Band", "Probability of bad"]][:2].isna().all(axis=None)
    assert table["Why undecided"][:2].tolist() == ["“score” is empty", "“soon” in “score” cannot be used to decide"]
    result = applied(new, **LOW, threshold=560)
    assert (result["rows"], result["undecided"]) == (400, 2)
    assert result["answers"] == {"bad": (scores <= 560).sum(), "good": (scores > 560).sum()}


@pytest.mark.parametrize("edges", [(), (500, 600.5)])
@pytest.mark.parametrize("lower", [True, False])
def test_the_judged_rows_fall_in_their_own_bands_and_get_the_band_s_rate(edges, lower):
    score = JUDGED["score"] if lower else (1100 - JUDGED["score"]).round(1)
    judged = JUDGED.assign(score=np.where(JUDGED.index < 9, 500, score))
    options = LOW | {"lower_is_positive": lower, "score_bands": edges}
    tables = engine.tables(judged, apply=judged, **options)
    table = tables["decisions"]
    rates = (table["outcome"] == "bad").groupby(table["Band"]).transform("mean")
    assert table["Probability of bad"].to_numpy() == pytest.approx(rates.to_numpy(), abs=1e-6)
    bands = tables["score_bands"]
    assert table["Band"].value_counts().to_dict() == dict(zip(bands["score"], bands["Cases"], strict=True))


def test_the_stability_index_is_over_the_judged_tenths():
    edges = [-np.inf, *np.sort(JUDGED["score"])[89:-1:90], np.inf]
    before, now = (pd.cut(one["score"], edges).value_counts(normalize=True, sort=False) for one in (JUDGED, NEW))
    stability = applied(NEW, **LOW)["stability"]
    assert stability["index"] == pytest.approx(((now - before) * np.log(now / before)).sum(), rel=0.03)
    assert stability["shifted"]
    assert not applied(loans(400, 3), **LOW)["stability"]["shifted"]


def test_a_goal_s_cutoff_decides_at_the_number_that_is_shown():
    judged = pd.DataFrame({"outcome": ["bad"] * 3 + ["good"] * 3, "score": [400, 500, 609.7, 640, 700, 800]})
    result = applied(pd.DataFrame({"score": [609.9, 610, 610.1]}), judged, **LOW, goal="youden")
    assert (result["threshold"], result["answers"]) == (610, {"bad": 2, "good": 1})


def test_two_cutoffs_give_three_zones():
    options = LOW | {"rule_out": 0.95, "rule_in": 0.95}
    tables = engine.tables(JUDGED, apply=JUDGED, **options)
    zones = tables["grey_zone"].set_index("Result").tail(3)  # after the cross-validated lines
    assert tables["decisions"]["Answer"].value_counts().to_dict() == (zones["bad"] + zones["good"]).to_dict()
    result = applied(JUDGED, **options)
    assert result["grey"] == zones.loc["Grey zone", ["bad", "good"]].sum() == 900 - sum(result["answers"].values())


def test_ranked_rows_start_with_the_likeliest_and_end_with_the_undecided():
    table = decided(NEW.assign(score=NEW["score"].mask(NEW.index == 0)), **LOW, ranked=True)
    assert table["score"][:-1].is_monotonic_increasing
    assert table["loan"].iloc[-1] == "L2-0"


@pytest.mark.parametrize(
    ("new", "words"),
    [
        (NEW.rename(columns={"score": "age"}), "lacks the column “score”"),
        (NEW.assign(score=""), "“score” is empty on every row"),
        (NEW.assign(score="high"), "No row of .* can be decided: “high” in “score”"),
        (NEW.assign(score=NEW["score"] / 1000), "another scale.*--as-is"),
    ],
)
def test_a_file_that_does_not_fit_is_refused_with_the_cause(new, words):
    with pytest.raises(engine.Problem, match=words):
        applied(new, **LOW)


def test_a_score_that_runs_backwards_decides_nothing():
    with pytest.raises(engine.Problem, match=r"runs the other way.*--lower-is-positive"):
        applied(NEW, truth="outcome", score="score", positive="bad")


def test_a_code_for_missing_is_no_score_unless_the_file_is_taken_as_it_is():
    new = NEW.assign(score=NEW["score"].mask(NEW.index < 5, -1))
    assert applied(new, **LOW)["undecided"] == 5
    assert applied(new, **LOW, as_is=True)["undecided"] == 0


def test_a_limit_decides_only_where_the_cutoff_is_not_beyond_it():
    judged = pd.DataFrame({"y": ["sick"] * 4 + ["well"] * 4, "marker": [9, 7, 6, 2, 4, 1.5, 1, 0.5]})
    new = pd.DataFrame({"id": list("abc"), "marker": ["<5", "8", ">20"]})
    answers = decided(new, judged, truth="y", score="marker", positive="sick", threshold=3)["Answer"]
    assert answers.fillna("").tolist() == ["", "sick", "sick"]


def test_a_lone_grade_keeps_its_place():
    judged = pd.DataFrame({"y": ["sick"] * 3 + ["well"] * 3, "strip": ["+++", "++", "+", "++", "+", "+"]})
    new = pd.DataFrame({"id": ["a", "b"], "strip": ["++", "++"]})
    assert applied(new, judged, truth="y", score="strip", positive="sick", threshold="++")["answers"]["sick"] == 2


def test_a_cutoff_needs_no_predicted_column():
    judged = JUDGED.assign(policy=np.where(JUDGED["score"] < 500, "bad", "good"))
    assert applied(NEW, judged, **LOW, predicted="policy", threshold=560)["undecided"] == 0


def test_a_tree_gives_its_rule_and_leaves_a_gap_that_it_never_met_undecided():
    judged = pd.DataFrame({"a": list("ppppqq"), "y": list("uuuvvv")})
    new = pd.DataFrame({"a": ["p", "q", "r", None], "Rule": list("wxyz")})
    options = {"target": "y", "validation": "training", "positive": "v"}
    table = decided(new, judged, **options).astype(object).fillna("")
    assert table["Answer"].tolist() == ["u", "v", "u", ""]
    assert table["Probability of v"].tolist() == [0.25, 1, 0.5, ""]
    assert table["Rule (2)"].tolist() == [1, 2, "", ""]
    assert table["Because"].tolist() == ["a = p", "a = q", "new value of a", ""]
    assert decided(new, judged, **options, goal="sensitivity=1")["Answer"][0] == "v"
    with pytest.raises(engine.Problem, match="“a” is empty on every row"):
        decided(new.assign(a=None), judged, **options)


def test_a_cross_validated_tree_finds_no_shift_in_its_own_rows():
    result = engine.learn(JUDGED, target="outcome", method="pruned", apply=JUDGED.drop(columns="outcome"))
    assert result["applied"]["stability"]["index"] == pytest.approx(0)


def test_a_file_of_scores_alone_is_not_judged_against_its_months():
    with pytest.raises(engine.Problem, match=r"may be new cases.*--apply"):
        engine.evaluate(NEW.assign(month=["2025-05", "2025-06"] * 200))


def test_sums_of_money_are_numbers_in_the_workbook_and_dates_follow_the_language_in_the_window(tmp_path):
    JUDGED.to_csv(judged := tmp_path / "judged.csv", index=False)
    (new := tmp_path / "new.csv").write_text("day;sum;score\n31/01/2025;R$ 1.500,50;512,5\n01/02/2025;-R$ 20,00;700\n")
    assert (
        main(
            ["evaluate", str(judged), *TYPED, "--apply", str(new), "--out", str(tmp_path / "out"), "--formats", "xlsx"]
        )
        == 0
    )
    written = open_source(tmp_path / "out" / "decisions.xlsx")
    sums = read_table(written).column("sum")
    assert (sums.cells.to_pylist(), sums.currency) == (["1500.5", "-20"], "R$")
    analysis = with_new_cases(
        run(judged, Options(truth="outcome", score=["score"], positive="bad", lower_is_positive=True), learning=False),
        written,
    )
    with worded("pt_BR"):
        first = decisions_preview(decisions_of(analysis), 1, ranked=False).rows[0]
        assert list(map(str, first[-3:])) == ["31/01/2025", "1500,5", "512,5"]


def test_the_rows_are_written_only_when_they_are_asked_for(tmp_path, capsys):
    JUDGED.to_csv(judged := tmp_path / "judged.csv", index=False)
    (new := tmp_path / "new.csv").write_text("loan;day;score\n007;31/01/2025;512,5\n008;01/02/2025 08:30;700\n")
    saved = str(tmp_path / "saved.gabarito")
    out = ["--out", str(tmp_path / "first"), "--formats", "xlsx", "--save", saved]
    assert main(["evaluate", str(judged), *TYPED, "--apply", str(new), *out]) == 0
    assert pd.read_csv(tmp_path / "first" / "decisions.csv")["score"].tolist() == [512.5, 700]
    _, first, second = (
        CalamineWorkbook.from_path(tmp_path / "first" / "decisions.xlsx").get_sheet_by_index(0).to_python()
    )
    assert (first[0], first[-3], first[-1]) == ("bad", "007", 512.5)
    assert (str(first[-2]), second[-2]) == ("2025-01-31", datetime(2025, 2, 1, 8, 30))
    with zipfile.ZipFile(tmp_path / "first" / "report.xlsx") as report:
        assert not any(b">007<" in report.read(name) for name in report.namelist())
    capsys.readouterr()
    assert main(["evaluate", saved, "--json", "--out", str(tmp_path / "second"), "--formats", "csv"]) == 0
    assert json.loads(capsys.readouterr().out)["applied"]["answers"] == {"bad": 1, "good": 1}
    assert (tmp_path / "second" / "new_cases.csv").exists()
    assert not (tmp_path / "second" / "decisions.csv").exists()
