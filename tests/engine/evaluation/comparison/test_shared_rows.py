"""Each model keeps its own rows, and a pair is compared as if the file held only the rows that both have."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from statsmodels.stats.contingency_tables import mcnemar

import engine
from engine.evaluation.comparison.proportions import newcombe_interval
from engine.evaluation.row_outcomes import RowFilter, row_outcomes
from engine.settings import ModelColumns

DESIGNS = [{}, {"count": "n"}, {"subject": "patient"}, {"prevalence": 0.05}]
BOTH = {"truth": "y", "predicted": ["p", "q"], "score": ["s", "t"]}


@pytest.fixture
def table(two_models):
    """Return two models with gaps of their own, some of them where the truth is missing too."""
    random = np.random.default_rng(1)
    rows = pd.DataFrame(two_models(0)).astype(str).assign(patient=np.arange(300) // 3)
    for column in "ypst":
        rows.loc[random.random(300) < 0.1, column] = ""
    rows.loc[random.random(300) < 0.1, "q"] = "invalid"
    return rows


def designed(table, design):
    return table.assign(n=1 + np.arange(len(table)) % 4) if "count" in design else table


@pytest.mark.parametrize("design", DESIGNS)
def test_adding_a_model_changes_none_of_anothers_numbers(table, design):
    table = designed(table, design)
    together = engine.evaluate(table, as_is=True, **BOTH, **design)["models"]
    for predicted, score in ("ps", "qt"):
        alone = engine.evaluate(table, as_is=True, truth="y", predicted=predicted, score=score, **design)
        assert together[predicted] == alone["models"][predicted]
        assert together[predicted]["cases"] == alone["rows"]["cases"]


@pytest.mark.parametrize("design", DESIGNS)
def test_a_pair_is_compared_on_the_rows_that_both_have(table, design):
    table = designed(table, design)
    complete = table[~table.isin(["", "invalid"]).any(axis=1)]
    found, wanted = (
        engine.evaluate(rows, as_is=True, **BOTH, **design)["comparisons"]["p|q"] for rows in (table, complete)
    )
    for key in ("cases", "delong", "mcnemar", "sensitivity", "specificity", "cost_difference", "disagreements"):
        assert found[key] == approx(wanted[key])


def test_the_rows_follow_the_model_that_is_shown(judged):
    columns = {"y": [1, 1, 0, 0, 1], "p": ["1", "", "0", "1", "0"], "q": ["0", "1", "", "1", ""]}
    evaluation = judged(columns, [ModelColumns("p"), ModelColumns("q")], shown_model="q")
    assert row_outcomes(evaluation, RowFilter("left_out")).picked.tolist() == [2, 4]
    assert row_outcomes(evaluation, RowFilter("disagree", ("p", "q"))).picked.tolist() == [0]


def test_models_with_no_row_in_common_are_judged_but_not_compared():
    rows = pd.DataFrame({"y": [1, 0] * 4, "s": [3, 1, 4, 2, *[None] * 4], "t": [*[None] * 4, 8, 5, 6, 7]})
    result = engine.evaluate(rows, truth="y", score=["s", "t"])
    assert [model["metrics"]["auc"]["value"] for model in result["models"].values()] == [1, 0.75]
    pair = result["comparisons"]["s|t"]
    assert (pair["cases"], pair["better"], pair["mcnemar"]["p"]) == (0, None, None)
    assert "no row in common" in pair["verdict"]


def test_each_rate_is_tested_within_its_class(two_models):
    rows = pd.DataFrame(two_models(2))
    pair = engine.evaluate(rows, truth="y", predicted=["p", "q"])["comparisons"]["p|q"]
    for key, label in (("sensitivity", 1), ("specificity", 0)):
        right = rows.loc[rows.y == label, ["p", "q"]] == label
        assert pair[key]["difference"] == approx(right.p.mean() - right.q.mean())
        assert pair[key]["p"] == approx(mcnemar(pd.crosstab(right.p, right.q), exact=True).pvalue)
    only_first = rows[(rows.p == 1) & (rows.q == 0)]
    assert pair["swaps"]["only_first"] == {"cases": len(only_first), "positives": only_first.y.sum()}


def test_copies_of_a_subjects_rows_add_no_evidence(two_models):
    rows = pd.DataFrame(two_models(2)).assign(patient=np.arange(300))
    once, often = (
        engine.evaluate(table, truth="y", predicted=["p", "q"], subject="patient")["comparisons"]["p|q"]
        for table in (rows, pd.concat([rows] * 4))
    )
    assert often["sensitivity"] == approx(once["sensitivity"])


@pytest.mark.parametrize("chances", [(0.7, 0.2, 0.05, 0.05), (0.9, 0.02, 0.06, 0.02), (0.25, 0.25, 0.25, 0.25)])
def test_the_interval_of_a_paired_difference_holds(chances):
    intervals = [newcombe_interval(*cells) for cells in np.random.default_rng(0).multinomial(60, chances, 1000)]
    assert 0.935 < np.mean([low <= chances[1] - chances[2] <= high for low, high in intervals]) < 0.995
