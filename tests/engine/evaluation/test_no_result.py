import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.proportion import proportion_confint

from engine import evaluate

CELLS = [
    ("pos", "pos", 40),
    ("pos", "neg", 6),
    ("pos", "?!", 4),
    ("neg", "pos", 9),
    ("neg", "neg", 80),
    ("neg", "?!", 11),
]


def counted(word):
    return pd.DataFrame(CELLS, columns=["truth", "predicted", "count"]).replace("?!", word)


def written_out(word):
    rows = counted(word)
    return rows.loc[rows.index.repeat(rows.pop("count"))].reset_index(drop=True)


def wilson(part, whole):
    low, high = proportion_confint(part, whole, method="wilson")
    return pytest.approx({"value": part / whole, "low": low, "high": high})


@pytest.mark.parametrize("word", ["Invalid", "indeterminate", "EQUIVOCAL", "Inválido", "inconclusivo", "dudoso"])
@pytest.mark.parametrize("table", [counted, written_out])
def test_no_result_is_set_aside_with_the_worst_case(word, table):
    result = evaluate(table(word))
    model = result["models"]["predicted"]
    assert (result["setup"]["classes"], result["rows"]["cases"]) == (["pos", "neg"], 135)
    assert (model["metrics"]["sensitivity"], model["metrics"]["specificity"]) == (wilson(40, 46), wilson(80, 89))
    assert model["no_result"] == {
        "cases": 15,
        "share": wilson(15, 150),
        "worst_case": {"sensitivity": wilson(40, 50), "specificity": wilson(80, 100), "accuracy": wilson(120, 150)},
    }
    codes = {finding["code"] for finding in result["findings"]}
    assert "no_result" in codes and not codes & {"rows_skipped", "unknown_predicted_label"}


@pytest.mark.parametrize(("word", "options"), [("maybe", {}), ("invalid", {"keep_label": "invalid"})])
def test_a_third_answer_is_wrong_for_both(word, options):
    result = evaluate(written_out(word).assign(site="a"), group="site", **options)
    model = result["models"]["predicted"]
    assert (model["metrics"]["sensitivity"], model["metrics"]["specificity"]) == (wilson(40, 50), wilson(80, 100))
    assert (model["metrics"]["precision"], model["no_result"]) == (wilson(40, 49), None)
    assert model["per_class"]["neg"]["specificity"] == wilson(40, 50)
    assert result["groups"]["each"][0]["metrics"]["specificity"] == wilson(80, 100)


def test_a_word_of_the_users_own_joins_the_usual_ones():
    rows = written_out("ZZ")
    rows.loc[149, "predicted"] = "invalid"
    assert evaluate(rows, no_result="zz")["models"]["predicted"]["no_result"]["share"] == wilson(15, 150)


def test_the_same_word_in_the_true_column_is_no_class_unless_it_is_kept():
    rows = written_out("equivocal")
    rows.loc[0, "truth"] = "equivocal"
    result = evaluate(rows)
    assert len(result["setup"]["classes"]) == 2
    assert result["models"]["predicted"]["no_result"]["share"] == wilson(15, 149)
    assert evaluate(rows, keep_label="equivocal")["rows"]["used"] == 150


def test_no_result_among_grades_and_beside_digits():
    rows = written_out("invalid").replace({"truth": {"pos": 1, "neg": 0}})
    assert evaluate(rows)["models"]["predicted"]["no_result"]["worst_case"]["specificity"] == wilson(80, 100)
    rows["predicted"] = rows["predicted"].mask(rows["predicted"] == "pos", np.where(rows.index % 2, "+", "++"))
    model = evaluate(rows, threshold=1)["models"]["predicted"]
    assert model["no_result"]["worst_case"]["specificity"] == wilson(80, 100)


def test_one_models_lack_of_a_result_costs_the_others_no_case():
    rows = written_out("invalid").assign(other=lambda rows: rows["truth"])
    result = evaluate(rows, predicted=["other", "predicted"])
    assert [model["cases"] for model in result["models"].values()] == [150, 135]
    assert result["models"]["other"]["no_result"] is None
    assert any(finding["text"].startswith("“predicted”: 15 answers") for finding in result["findings"])


def test_with_subjects_the_worst_case_is_that_of_wrong_answers():
    rows = written_out("invalid").assign(patient=lambda rows: rows.index // 3)
    wrong = rows["predicted"].mask(rows["predicted"] == "invalid", rows["truth"].map({"pos": "neg", "neg": "pos"}))
    wanted = evaluate(rows.assign(predicted=wrong), subject="patient")["models"]["predicted"]["metrics"]
    worst = evaluate(rows, subject="patient")["models"]["predicted"]["no_result"]["worst_case"]
    assert worst["specificity"]["low"] < wilson(80, 100).expected["low"]
    for key in worst:
        assert worst[key] == pytest.approx(wanted[key])
