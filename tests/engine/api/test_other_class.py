"""Looking for the other of two classes leaves the AUC as it was."""

import pytest
from sklearn.metrics import roc_auc_score

import engine
from engine.storage.saved_analysis import save_analysis
from tests.engine.test_assumptions import month, opened

ROWS = month(1)
AUC = roc_auc_score(ROWS["truth"] == "sick", ROWS["score"])


def auc(result):
    (model,) = result["models"].values()
    return model["metrics"]["auc"]["value"]


@pytest.mark.parametrize("name", ["score", "probability", "p_sick"])
@pytest.mark.parametrize("is_given", [False, True])
def test_a_score_stays_that_of_its_class(name, is_given):
    given = {"truth": "truth", "score": name} if is_given else {}
    result = engine.evaluate(ROWS.rename(columns={"score": name}), positive="healthy", **given)
    codes = [finding["code"] for finding in result["findings"]]
    assert auc(result) == pytest.approx(AUC)
    assert codes.count("score_of_other_class") == 1 and "score_reversed" not in codes


def test_a_score_that_rises_with_the_class_looked_for_is_left_alone():
    assert auc(engine.evaluate(ROWS.assign(score=1 - ROWS["score"]), positive="healthy")) == pytest.approx(AUC)


@pytest.mark.parametrize(
    ("name", "options"),
    [("ferritin", {}), ("score", {"as_is": True})],
)
def test_a_measurement_or_a_table_as_it_stands_is_not_turned(name, options):
    result = engine.evaluate(ROWS.rename(columns={"score": name}), score=name, positive="healthy", **options)
    assert auc(result) == pytest.approx(1 - AUC)


def test_a_saved_marker_follows_the_class_that_it_was_saved_with(tmp_path):
    path = tmp_path / "marker.gabarito"
    save_analysis(opened(ROWS.rename(columns={"score": "ferritin"})), path)
    assert auc(engine.evaluate(path, positive="healthy")) == pytest.approx(AUC)
