"""Costs that are shares of each row's amount, against adding them up row by row."""

import numpy as np
import pytest
from pytest import approx

import engine
from engine.analysis import Inputs, analyse, analyse_table
from engine.base.number_format import Number
from engine.base.problems import Problem
from engine.data.source import Source
from engine.data.table import Table
from engine.evaluation.costs.cost_input import costs_from_source
from engine.evaluation.cutoffs.cross_validation import cross_validated_cutoff
from engine.evaluation.folds import assign_by_score
from engine.features.cutoff.advice import savings
from engine.features.overview.matrix import cost_grid
from engine.report.csv_file import write_csv
from engine.settings import Costs, Decision, Goal, ModelColumns, ModelSettings, Settings, Setup
from engine.workflow.editing import renaming

FILE = "true,1,0|1,15,60%|0,15,-10%"
SCORE = (ModelColumns(score="s"),)
COSTS = Costs(
    (("1", "1", 15.0), ("0", "1", 15.0), ("1", "0", 0.0), ("0", "0", 0.0)), (("1", "0", 0.6), ("0", "0", -0.1))
)


def row_costs(loans, refused):
    return np.where(refused, 15, np.where(loans["y"], 0.6, -0.1) * loans["stake"])


def cheapest_cutoff(loans):
    cutoffs = [np.inf, *np.unique(loans["s"])[::-1]]
    return min(cutoffs, key=lambda cutoff: round(row_costs(loans, loans["s"] >= cutoff).sum(), 6))


def analysis(loans, costs=COSTS, models=SCORE, **settings):
    setup = Setup("y", models, amount="stake")
    return analyse_table(Inputs(), Table.of(loans), Settings(setup=setup, costs=costs, **settings))


@pytest.fixture
def loans(two_models):
    stakes = np.round(np.random.default_rng(0).lognormal(6, 1.5, 300) - 40, 2)  # a few are negative
    return two_models(0) | {"stake": stakes, "site": np.arange(300) % 2}


def test_totals_cutoffs_groups_and_comparisons_use_each_amount(loans, saved_as_csv):
    options = {"truth": "y", "predicted": ["p", "q"], "score": ["s", "t"], "group": "site"}
    result = engine.evaluate(saved_as_csv(loans), costs=saved_as_csv(FILE, "costs.csv"), amount="stake", **options)
    model, own = result["models"]["p"], row_costs(loans, loans["p"])
    total = model["metrics"]["total_cost"]
    assert total["value"] == approx(own.sum())
    assert 1 <= (total["high"] - total["low"]) / (2 * 1.96 * own.std() * 300**0.5) < 1.6
    assert model["fixed_answer_costs"] == approx({"1": 4500, "0": row_costs(loans, False).sum()})
    assert model["cutoffs"]["min_cost"]["threshold"] == cheapest_cutoff(loans)
    assert [g["metrics"]["total_cost"]["value"] for g in result["groups"]["each"]] == approx(
        [own[::2].sum(), own[1::2].sum()]
    )
    paired, found = own - row_costs(loans, loans["q"]), result["comparisons"]["p|q"]["cost_difference"]
    assert found["value"] == approx(paired.sum())
    assert 1 <= (found["high"] - found["low"]) / (2 * 1.96 * paired.std() * 300**0.5) < 1.7
    assert "right_costs_more" not in [finding["code"] for finding in result["findings"]]


@pytest.mark.parametrize("stride", [3, 512])
def test_the_cross_validated_cost_against_choosing_on_each_fold_s_rows(loans, stride, monkeypatch):
    monkeypatch.setattr("engine.evaluation.cutoffs.training_fold._STRIDE", stride)
    shown, folds = analysis(loans).evaluation.shown, np.empty(300, int)
    order, sweep = np.lexsort((loans["stake"], -loans["s"])), shown.model.sweep
    for label, dealt in zip((1, 0), assign_by_score(sweep.positives, sweep.negatives, 10), strict=True):
        folds[order[loans["y"][order] == label]] = dealt
    cutoffs = np.array([cheapest_cutoff({k: v[folds != fold] for k, v in loans.items()}) for fold in range(10)])
    found = cross_validated_cutoff(sweep, Goal("cheapest"), shown.binary_costs)
    assert found.cost == approx(row_costs(loans, loans["s"] >= cutoffs[folds]).sum())


def test_the_least_expected_cost_follows_the_amount(several_classes):
    columns, model = several_classes(0, classes=3)
    columns["stake"] = np.arange(300)
    costs = Costs((("c0", "c1", 0.0), ("c0", "c2", 0.0)), (("c0", "c1", 0.05), ("c0", "c2", 0.05)))
    shown = analysis(
        columns, costs, (model,), by_model=(("p", ModelSettings(decision=Decision("least_cost"))),)
    ).evaluation.shown
    a, b, c = (columns[f"of_c{place}"] for place in range(3))
    missed = 0.05 * columns["stake"] * a
    assert shown.decided().tolist() == np.argmin([b + c, missed + c, missed + b], axis=0).tolist()


@pytest.mark.parametrize("decimal", [".", ","])
def test_exported_shares_are_read_back(loans, tmp_path, decimal):
    costs = COSTS.but(shares=(("1", "0", 0.575), ("0", "0", -0.07)))
    evaluation = analysis(loans, costs).evaluation
    write_csv(tmp_path / "costs.csv", cost_grid(evaluation.shown), decimal)
    assert costs_from_source(Source("costs.csv", (tmp_path / "costs.csv").read_bytes()), evaluation) == costs


def test_a_renamed_class_keeps_its_shares(loans):
    before = analysis(loans)
    after = analyse(Inputs(), renaming(before.settings, ["1"], "bad", "1"), before)
    assert after.evaluation.shown.matrix.total_cost == approx(before.evaluation.shown.matrix.total_cost)


def test_a_share_with_no_amount_is_refused_and_a_likely_column_named(loans, saved_as_csv):
    path = saved_as_csv({"truth": loans["y"], "score": loans["s"], "loan_amount": loans["stake"]})
    with pytest.raises(Problem, match=r"“loan_amount”.*--amount"):
        engine.evaluate(path, costs=saved_as_csv(FILE, "costs.csv"))


def test_a_negative_total_is_called_a_profit():
    loans = {"y": [1, 0, 0], "s": [0.9, 0.2, 0.1], "stake": [1000, 10_000, 5]}
    words = str(savings(analysis(loans).evaluation.shown))
    assert "makes a profit of 985.50." in words
    assert "would cost 45, and flagging no one would make a profit of 400.50." in words


@pytest.mark.parametrize(
    ("value", "written"), [(1200.5, "1,200.50"), (1200, "1,200"), (0.5, "0.50"), (0.0123, "0.0123")]
)
def test_money_has_both_its_decimals_or_none(value, written):
    assert str(Number(value, "money")) == written
