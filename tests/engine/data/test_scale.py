import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from engine import Problem, evaluate
from engine.analysis import Inputs, analyse, analyse_table
from engine.api.options import Options
from engine.api.run import run
from engine.data.grades import grade_order
from engine.data.source import Source
from engine.data.table import Table
from engine.evaluation.wording import describe_rule, shown_cutoff
from engine.features.cutoff.slider import typed_cutoff
from engine.report.json_result import json_result
from engine.settings import Decision, Settings
from engine.storage.saved_analysis import save_analysis
from tests.engine.outputs import methods

RNG = np.random.default_rng(3)
TRUTH = RNG.integers(0, 2, 150)
LEVEL = np.clip(np.round(RNG.normal(1 + 1.2 * TRUTH)), 0, 3).astype(int)
AMOUNT = np.round(np.exp(RNG.normal(2 * TRUTH - 3)), 3)
CLIPPED = np.where(AMOUNT < 0.03, -1, np.where(AMOUNT > 0.9, 9, AMOUNT))


def limited(below="<0.03", above=">0.9", mark="."):
    return [below if x == -1 else above if x == 9 else str(x).replace(".", mark) for x in CLIPPED]


def analysed(cells, name="marker"):
    return analyse_table(Inputs(Source("a", b"")), Table.of({"truth": TRUTH, name: cells}), Settings())


def cut(analysis, typed):
    decision = Decision.at(typed_cutoff(typed, analysis.evaluation.shown.cutoff_sweep))
    return analyse(analysis.inputs, analysis.settings.deciding("marker", decision), analysis).evaluation


def codes(evaluation):
    return {finding.code for finding in evaluation.findings()}


@pytest.mark.parametrize(
    "cells",
    [
        limited(),
        limited("< 0,03", "> 0,9", ","),
        limited("Inferior a 0,03", "Superior a 0,9", ","),
        limited("<LOD", "≥0.91"),
    ],
)
def test_limits_rank_just_beyond_and_are_no_probabilities(cells):
    evaluation = analysed(cells).evaluation
    assert evaluation.shown.metric("auc").value == pytest.approx(roc_auc_score(TRUTH, CLIPPED))
    assert (len(evaluation.cases), evaluation.shown.metric("brier").value) == (150, None)
    assert "limits_kept" in codes(evaluation)


def test_a_limit_does_not_tie_with_its_own_number():
    result = evaluate(pd.DataFrame({"truth": [0, 1, 0, 1], "x": ["<5", "5", "<5", ">5"]}), score="x")
    assert result["models"]["x"]["metrics"]["auc"]["value"] == 1


@pytest.mark.parametrize(
    ("typed", "rule", "flagged", "warns"),
    [
        ("0.03", "≥ 0.03", CLIPPED > 0, False),
        (">0.9", "> 0.9", CLIPPED == 9, False),
        ("<0.03", "≥ “<0.03”", CLIPPED > -2, False),
        ("0.02", "≥ 0.02", CLIPPED > -2, True),
        ("2", "≥ 2", CLIPPED > 9, True),
    ],
)
def test_cutoffs_at_and_beyond_a_limit(typed, rule, flagged, warns):
    evaluation = cut(analysed(limited()), typed)
    shown = evaluation.shown
    assert (str(describe_rule(shown)), shown.matrix.predicted_totals[0]) == (f"“marker” {rule}", flagged.sum())
    assert str(shown_cutoff(shown, shown.rule.cutoff)) == typed
    assert ("cutoff_beyond_limit" in codes(evaluation)) == warns


@pytest.mark.parametrize(
    "grades",
    [
        ("neg", "+", "++", "+++"),
        ("0", "1+", "2+", "3+"),
        ("Negativo", "Traços", "+", "Positivo (++)"),
        ("I", "II", "IV", "V"),
        ("Grau I", "Grau IIa", "Grau IIb", "Grau III"),
        ("low", "medium", "high", "very high"),
        ("Muito baixo", "Baixo", "Médio", "Alto"),
        ("ausente", "leve", "moderada", "grave"),
        ("negative", "weak positive", "positive", "strong positive"),
    ],
)
@pytest.mark.parametrize("name", ["marker", "predicted"])
def test_usual_grades_are_guessed_as_scores(grades, name):
    evaluation = analysed(np.array(grades)[LEVEL], name).evaluation
    assert evaluation.shown.metric("auc").value == pytest.approx(roc_auc_score(TRUTH, LEVEL))
    assert f"≥ “{grades[2]}”" in str(describe_rule(evaluation.shown))
    assert grade_order(sorted(grades)) == list(grades)


def test_a_grade_is_typed_by_any_of_its_names_and_keeps_its_number_in_another_file():
    grades = np.array(["neg", "+", "++", "+++"])
    first = analysed(grades[LEVEL])
    assert cut(first, "2+").shown.matrix.predicted_totals[0] == (LEVEL >= 2).sum()
    without_one = analysed(grades[np.where(LEVEL == 1, 0, LEVEL)])
    assert cut(without_one, "++").shown.rule.cutoff == cut(first, "++").shown.rule.cutoff
    with pytest.raises(Problem, match="not one of the grades"):
        cut(first, "many")


def test_classes_in_grades_stay_classes():
    grades = np.array(["low", "medium", "high", "high"])
    result = evaluate(pd.DataFrame({"risk": grades[LEVEL], "predicted": grades[LEVEL[::-1]]}))
    assert (result["setup"]["truth"], len(result["setup"]["classes"])) == ("risk", 3)


def test_words_with_no_usual_order_are_asked_about():
    rows = pd.DataFrame({"truth": TRUTH, "colour": np.array(["pale", "straw", "Amber", "brown"])[LEVEL]})
    with pytest.raises(Problem, match="put them in order"):
        evaluate(rows, score="colour")
    with pytest.raises(Problem, match="also holds “brown”"):
        evaluate(rows, score="colour", grades={"colour": "pale,straw,amber"})
    model = evaluate(rows, grades={"Colour": "pale, straw, amber, brown"}, threshold="amber")["models"]["colour"]
    assert model["metrics"]["auc"]["value"] == pytest.approx(roc_auc_score(TRUTH, LEVEL))
    assert model["metrics"]["sensitivity"]["value"] == pytest.approx(np.mean(LEVEL[TRUTH == 1] >= 2))
    assert model["grades"]["Amber"] == model["decision"]["threshold"]
    with pytest.raises(Problem, match="no column “color”"):
        evaluate(rows, grades={"color": "pale,straw"})


@pytest.mark.parametrize("classes", [("<=30", ">30", ">30", ">30"), ("0", "1", "2", ">2")])
def test_classes_written_with_a_sign_stay_classes(classes):
    labels = np.array(classes)
    result = evaluate(pd.DataFrame({"truth": labels[LEVEL], "predicted": labels[LEVEL[::-1]]}))
    assert set(result["setup"]["classes"]) == set(classes)


def test_an_order_of_grades_and_a_no_result_word_are_saved(tmp_path):
    cells = np.array(["pale", "straw", "amber", "void"])[LEVEL]
    pd.DataFrame({"truth": TRUTH, "colour": cells}).to_csv(tmp_path / "a.csv", index=False)
    options = Options(grades={"colour": "pale,straw,amber"}, no_result="void", threshold="straw")
    first = run(tmp_path / "a.csv", options, learning=False, keep_bytes=True)
    save_analysis(first, tmp_path / "a.gabarito")
    assert evaluate(tmp_path / "a.gabarito")["models"] == json_result(first)["models"]
    assert "“pale” < “straw” < “amber”" in str(methods(first)) and "worst-case" in str(methods(first))
