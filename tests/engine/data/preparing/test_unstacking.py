import pandas as pd
import pytest

import engine
from engine.analysis import analyse
from engine.base.findings import Severity
from engine.base.problems import Problem
from engine.settings import Condition, Decision
from engine.workflow.editing import preparing

STACKED = (
    "model,id,truth,score|rf,1,a,0.9|rf,2,b,0.2|rf,3,a,0.6|knn,3,A,0.1|knn,2,b,0.3|knn,1,a,0.8|svm,1,a,0.7|svm,2,b,0.4"
)
OPTIONS = {"models_in": "model", "id": "id"}


def names(analysis):
    return [result.name for result in analysis.evaluation.model_results]


def followed(analysis, finding):
    return analyse(analysis.inputs, finding.remedy.does(analysis.settings), analysis)


@pytest.mark.parametrize("seed", range(3))
def test_stacked_models_give_what_their_own_columns_give(two_models, seed):
    wide = pd.DataFrame(two_models(seed)).rename_axis("id").reset_index()
    parts = [
        pd.DataFrame({"model": p, "id": wide["id"], "truth": wide["y"], "predicted": wide[p], "score": wide[s]})
        for p, s in ("ps", "qt")
    ]
    result = engine.evaluate(pd.concat([parts[0], parts[1].sample(frac=1, random_state=seed)]), **OPTIONS)
    expected = engine.evaluate(wide, truth="y", predicted=["p", "q"], score=["s", "t"])
    for found in (result, expected):
        del found["comparisons"]["p|q"]["verdict"]  # it names the scores, whose columns differ
    assert (result["models"], result["comparisons"]) == (expected["models"], expected["comparisons"])


def test_one_click_compares_them_and_the_change_can_be_taken_back(prepared, found):
    pooled = prepared(STACKED, group="model")
    apart = followed(pooled, found(pooled)["rows_mixed"])
    assert "subjects_repeat" not in found(pooled)
    assert names(apart) == ["rf", "knn", "svm"]
    assert found(apart)["rows_mixed"].severity == Severity.NOTE
    assert str(found(apart)["rows_skipped"].text).startswith("“svm”: 1 row of 3 was left out")
    assert [(one.cause, one.rows) for one in apart.account.removals] == [("merged", 5)]
    assert names(analyse(apart.inputs, preparing(apart, stacking=None), apart)) == ["score"]
    assert analyse(pooled.inputs, pooled.settings, apart).settings == pooled.settings


def test_a_model_filtered_out_and_back_leaves_the_others_their_cut_offs(prepared):
    first = prepared(STACKED, score="score", **OPTIONS)
    first = analyse(first.inputs, first.settings.deciding(first.evaluation.model_results[1].identity, Decision.at(0.2)))
    fewer = analyse(first.inputs, preparing(first, where=(Condition("model", "!=", "rf"),)), first)
    again = analyse(first.inputs, preparing(fewer, where=()), fewer)
    assert [(r.name, r.rule.cutoff) for r in fewer.evaluation.model_results] == [("knn", 0.2), ("svm", 0.5)]
    assert [r.rule.cutoff for r in again.evaluation.model_results] == [0.5, 0.2, 0.5]


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        (STACKED + "|knn,2,b,0.5", "“knn” has the id “2” more than once in “id”, again on line 10"),
        (STACKED + "|svm,3,b,0.5", "id “3” differ in “truth”"),
        ("model,id,truth,score|rf,1,a,0.9|knn,2,b,0.1", "not tried on the same cases"),
    ],
)
def test_rows_that_cannot_be_paired_name_the_cause(prepared, rows, words):
    with pytest.raises(Problem, match=words):
        prepared(rows, **OPTIONS)


@pytest.mark.parametrize(
    ("name", "training", "test"),
    [
        ("split", "train", "test"),
        ("Amostra", "Treino", "Validação"),
        ("x", "1_Training", "2_Testing"),
        ("is_train", 1, 0),
    ],
)
def test_training_rows_are_noticed_and_one_click_leaves_them_out(prepared, found, name, training, test):
    pooled = prepared(
        f"{name},truth,predicted|" + f"{training},a,a|{training},b,b|" * 3 + f"{test},a,b|{test},b,b", as_is=True
    )
    assert name in str(found(pooled)["rows_mixed"].text)
    apart = followed(pooled, found(pooled)["rows_mixed"])
    assert (apart.account.used, apart.evaluation.shown.matrix.right) == (2, 1)


@pytest.mark.parametrize(("first", "second"), [("rf", "knn"), ("old", "new"), (0, 1)])
def test_the_names_of_two_models_are_not_taken_for_predictions(prepared, found, first, second):
    rows = [f"{model},{id},{id % 2},0.{id}{at}" for at, model in enumerate((first, second)) for id in range(8)]
    pooled = prepared("model,id,truth,score|" + "|".join(rows), as_is=True)
    assert names(followed(pooled, found(pooled)["rows_mixed"])) == [str(first), str(second)]


def test_a_prediction_called_model_stays_one(prepared):
    assert names(prepared("id,truth,model|1,a,a|2,b,b|3,a,b|4,b,a|5,a,a")) == ["model"]


def test_models_with_no_id_are_offered_one_at_a_time(prepared, found):
    pooled = prepared("modelo,truth,predicted|v1,a,a|v1,a,b|v1,b,b|v2,a,b|v2,a,a|v2,b,a", as_is=True)
    assert followed(pooled, found(pooled)["rows_mixed"]).account.used == 3


@pytest.mark.parametrize(
    ("name", "values"),
    [("model", "Gol Uno Gol Uno"), ("transport", "train bus car train"), ("test", "1 0 1 0"), ("split", "test " * 4)],
)
def test_no_false_alarm(prepared, found, name, values):
    columns = {"id": [1, 2, 3, 4], name: values.split(), "truth": "abba", "predicted": "abab"}
    assert "rows_mixed" not in found(prepared(columns, truth="truth", predicted="predicted"))
