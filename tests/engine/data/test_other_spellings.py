"""The same results, under the names and in the shapes that other people give them."""

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import roc_auc_score

import engine

RANDOM = np.random.default_rng(0)
TRUTH = (RANDOM.random(80) < 0.4).astype(int)
MARGIN = (2 * TRUTH - 1 + RANDOM.normal(size=80)).round(3)
SHIFT = RANDOM.normal(size=80).round(3)
CELLS = "real;previsto;{}|doente;doente;1.200|doente;sadio;57|sadio;doente;600|sadio;sadio;8.000"


def value(result, key):
    return next(iter(result["models"].values()))["metrics"][key]["value"]


def warnings(result):
    return [finding["code"] for finding in result["findings"] if finding["severity"] != "note"]


@pytest.mark.parametrize("name", ["quantidade", "pacientes", "Contagem de id", "occurrences"])
def test_counts_with_a_thousands_mark_raise_no_warning(saved_as_csv, name):
    result = engine.evaluate(saved_as_csv(CELLS.format(name)))
    assert (result["rows"]["cases"], warnings(result)) == (9857, [])


def test_a_cross_table_s_one_spare_column_is_offered_whatever_its_name(saved_as_csv):
    result = engine.evaluate(saved_as_csv(CELLS.format("size")))
    assert result["rows"]["cases"] == 4
    assert "weights_unused" in warnings(result)


@pytest.mark.parametrize(
    "outputs",
    [
        {"logits": [f"[{a}, {b:.3f}]" for a, b in zip(SHIFT, SHIFT + MARGIN, strict=True)]},
        {"output_0": SHIFT, "output_1": SHIFT + MARGIN},
    ],
)
def test_it_is_the_difference_of_two_raw_outputs_that_decides(saved_as_csv, outputs):
    result = engine.evaluate(saved_as_csv({"label": TRUTH, **outputs}))
    assert value(result, "auc") == approx(roc_auc_score(TRUTH, MARGIN), abs=1e-3)
    assert value(result, "accuracy") == approx(np.mean((MARGIN > 0) == TRUTH))


def test_a_label_beside_its_confidence_is_the_prediction_in_any_coding(saved_as_csv):
    answers, confidence = np.where(MARGIN > 0, "Yes", "No"), 1 / (1 + np.exp(-abs(MARGIN)))
    result = engine.evaluate(saved_as_csv({"Inadimplente": TRUTH, "Label": answers, "Score": confidence}))
    assert value(result, "auc") == approx(roc_auc_score(TRUTH, MARGIN))


def test_two_months_that_code_the_class_differently_are_matched(saved_as_csv):
    first = saved_as_csv({"truth": np.where(TRUTH, "yes", "no"), "score": MARGIN})
    later = MARGIN * 0.99  # the same scores again would be asked about, as a month that is already there
    second = saved_as_csv({"truth": TRUTH, "score": later}, "next.csv")
    result = engine.evaluate(first, append=second)
    assert sorted(result["setup"]["classes"]) == ["no", "yes"]
    assert value(result, "auc") == approx(roc_auc_score([*TRUTH, *TRUTH], [*MARGIN, *later]))


@pytest.mark.parametrize("word", ["no válido", "Inválidos", "invalid test", "Amostra inválida"])
def test_other_forms_of_no_result(saved_as_csv, word):
    result = engine.evaluate(saved_as_csv(f"truth,predicted|1,1|1,0|0,0|0,0|1,{word}"))
    assert value(result, "sensitivity") == 0.5


@pytest.mark.parametrize("grades", [("G1", "G2", "G3"), ("baixo risco", "médio risco", "alto risco")])
def test_other_forms_of_grades(saved_as_csv, grades):
    steps = np.digitize(MARGIN, [-1, 1])
    path = saved_as_csv({"truth": TRUTH, "grade": np.array(grades)[steps]})
    assert value(engine.evaluate(path, score="grade"), "auc") == approx(roc_auc_score(TRUTH, steps))


@pytest.mark.parametrize(
    "text",
    [
        "no,yes,actual|140,10,no|5,45,yes",
        "no,actual,yes|140,no,10|5,yes,45",
        "actual,no,yes,note|no,140,10,checked|yes,5,45,twice",
        "Results|actual,note,no,yes|no,checked,140,10|yes,,5,45",
        "Real;no;yes;Inválido|no;140;10;7|yes;5;45;3",
        ",no,yes|no,140,5|yes,10,45|invalid,7,3",
    ],
)
def test_a_saved_matrix_with_other_columns(saved_as_csv, text):
    result = engine.evaluate(saved_as_csv(text))
    (model,) = result["models"].values()
    assert model["confusion"] == {"no": {"no": 140, "yes": 10}, "yes": {"no": 5, "yes": 45}}
    if "lid" in text:
        assert model["no_result"]["worst_case"]["sensitivity"]["value"] == approx(45 / 53)


@pytest.mark.parametrize("label", ["sick.", "sick*", "<b>sick</b>", "**sick**"])
def test_a_label_with_a_stray_mark_is_warned_of(saved_as_csv, label):
    result = engine.evaluate(saved_as_csv(f"truth,predicted|{label},sick|" + "sick,sick|well,well|" * 5))
    assert warnings(result) == ["labels_look_alike"]


def test_a_test_file_may_be_written_as_the_first_file_was_said_to_be(tmp_path):
    content = ("цвет;исход\n" + "красный;больной\nзелёный;здоровый\n" * 10).encode("cp1251")
    for name in ("train.csv", "test.csv"):
        (tmp_path / name).write_bytes(content)
    result = engine.learn(tmp_path / "train.csv", target="исход", test=tmp_path / "test.csv", encoding="cp1251")
    assert result["validation"]["metrics"]["accuracy"]["value"] == 1
