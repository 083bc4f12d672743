"""Testing on some rows of the file gives what two files give, and a pruned tree's leaves are large."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import engine
from engine.data.preparing.held_out import count_outcomes, later_months, split_rows
from engine.data.table import Table
from engine.settings import Condition, Preparation

_RANDOM = np.random.default_rng(4)
_DEBT = _RANDOM.random(2400).round(4)
_AGE = _RANDOM.integers(18, 80, 2400)
LOANS = pd.DataFrame(
    {
        "month": np.repeat([f"2025-0{month}" for month in range(1, 7)], 400),
        "debt": _DEBT,
        "age": _AGE,
        "outcome": np.where((_RANDOM.random(2400) < _DEBT**3) | (_DEBT < 0.003), "bad", "good"),
    }
)
IS_LATER = LOANS["month"] >= "2025-05"
TREE = {"target": "outcome", "method": "pruned", "positive": "bad"}
LATER = TREE | {"test_where": "month>=2025-05"}


def test_later_months_test_as_a_file_of_their_own_would():
    result = engine.learn(LOANS, **LATER)
    apart = engine.learn(LOANS[~IS_LATER], **TREE, ignore="month", test=LOANS[IS_LATER])
    assert (result["validation"], result["tree"]) == (apart["validation"], apart["tree"])
    assert "month" not in result["gains"]


def test_training_and_test_stand_side_by_side_for_the_tree_and_for_each_rule():
    tables = engine.tables(LOANS, **LATER, apply=LOANS)
    rows = tables["decisions"].assign(is_bad=LOANS["outcome"] == "bad")
    figures = tables["tree_training_and_test"].set_index("Metric")
    rules = tables["tree_rules"].set_index("Rule")
    for part, side, rate in ((rows[~IS_LATER], "Training", ""), (rows[IS_LATER], "Test", " in the test")):
        assert figures.loc["Cases", side] == len(part)
        assert figures.loc["AUC", side] == pytest.approx(roc_auc_score(part["is_bad"], part["Probability of bad"]))
        assert figures.loc["Accuracy", side] == pytest.approx((part["Answer"] == part["outcome"]).mean())
        assert rules[f"Share of “bad”{rate}"].tolist() == pytest.approx(part.groupby("Rule")["is_bad"].mean().tolist())


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"test_where": "month>=2026-01"}, "No row meets"),
        ({"test_where": "month>=2025-01"}, "none is left to learn from"),
        ({"test_where": "month>=2025-05", "validation": "cv"}, "takes the place of"),
    ],
)
def test_a_test_that_cannot_be_made_is_refused(options, words):
    with pytest.raises(engine.Problem, match=words):
        engine.learn(LOANS, **TREE, **options)


def test_a_column_of_training_and_test_rows_is_followed_unless_a_validation_is_chosen():
    marked = LOANS.drop(columns="month").assign(split=np.where(IS_LATER, "test", "train"))
    result = engine.learn(marked, **TREE)
    assert result["validation"] == engine.learn(LOANS, **LATER)["validation"]
    assert [one["severity"] for one in result["findings"] if one["code"] == "rows_mixed"] == ["note"]
    for chosen in ({"validation": "cv"}, {"folds": 5}, {"as_is": True}):
        assert engine.learn(marked, **TREE, **chosen)["validation"]["cases"] == 2400


def test_the_last_months_are_offered():
    table = Table.of(LOANS.to_dict("list"))
    assert later_months(table, "outcome", month_first=False) == Condition("month", ">=", "2025-05-01")


def test_months_that_await_their_outcome_are_neither_the_test_nor_counted_in_it():
    table = Table.of(LOANS.assign(outcome=LOANS["outcome"].where(~IS_LATER, "")).to_dict("list"))
    offered = later_months(table, "outcome", month_first=False)
    assert offered == Condition("month", ">=", "2025-04-01")
    assert count_outcomes(split_rows(table, Preparation(where=(offered,)), ()), "outcome") == (1200, 400)
    awaiting = Preparation(where=(Condition("month", ">=", "2025-05-01"),))
    with pytest.raises(engine.Problem, match="need some values of “outcome”"):
        count_outcomes(split_rows(table, awaiting, ()), "outcome")


def test_a_pruned_tree_has_large_leaves_unless_smaller_ones_are_asked_for():
    assert engine.tables(LOANS, **TREE)["tree_rules"]["Rows"].min() >= 30
    assert engine.tables(LOANS, **TREE, min_leaf=2)["tree_rules"]["Rows"].min() < 30
