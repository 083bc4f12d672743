"""Sentences that must stay true where two features meet."""

import numpy as np
import pytest

from engine.evaluation.comparison.paired_tests import compare
from engine.evaluation.comparison.winner import judge_pairs
from engine.evaluation.tuning import held_out
from engine.features.calibration.feature import DecisionCurveFeature
from engine.features.compare.side_by_side import side_by_side
from engine.features.cutoff.advice import advice
from engine.features.overview.roc import roc_chart
from engine.features.overview.summary import summary
from engine.features.prevalence import in_real_use
from engine.settings import Decision, TreeSettings

EQUAL_COSTS = (("yes", "no", 1.0), ("no", "yes", 1.0))


def marker(separation, rows=400):
    random = np.random.default_rng(3)
    is_positive = random.random(rows) < 0.45
    score = 10 + random.normal(size=rows) + separation * is_positive
    return {"y": np.where(is_positive, "yes", "no"), "s": score.round(2)}


def kit(caught, false_alarms):
    """Return the answers for 100 positives and then 100 negatives."""
    return ["yes"] * caught + ["no"] * (100 - caught) + ["yes"] * false_alarms + ["no"] * (100 - false_alarms)


def test_equal_costs_that_were_typed_settle_a_trade(judged):
    columns = {"y": kit(100, 0), "p": kit(95, 50), "q": kit(80, 5)}
    (untyped,) = judge_pairs(compare(judged(columns, positive="yes")))
    (typed,) = judge_pairs(compare(judged(columns, positive="yes", costs=EQUAL_COSTS)))
    assert untyped.is_trade
    assert (typed.question, typed.better.name) == ("cost", "q")


def test_costs_of_other_classes_are_no_costs(judged):
    evaluation = judged({"y": kit(100, 0), "p": kit(95, 50)}, costs=[("cat", "dog", 1.0)])
    assert not evaluation.shown.matrix.has_own_costs


def test_models_on_different_rows_are_listed_by_cost_a_case(judged):
    columns = {"y": kit(100, 0), "p": kit(90, 10), "q": [*kit(80, 20)[:150], *[""] * 50]}
    evaluation = judged(columns, positive="yes", costs=EQUAL_COSTS)
    grid = side_by_side(evaluation, judge_pairs(compare(evaluation))).models
    (place,) = (at for at, title in enumerate(grid.header) if "cost" in str(title).lower())
    assert sorted(row[place].value for row in grid.rows) == pytest.approx([20 / 200, 40 / 150])


def test_the_forecast_for_real_use_is_cross_validated(judged):
    shown = judged(marker(0.8), positive="yes", prevalence=0.01, decisions=[("s", Decision.aiming("youden"))]).shown
    counts = held_out(shown).one_vs_rest
    assert counts.tp != shown.one_vs_rest.tp
    forecast = in_real_use(shown).parts[0]
    assert forecast.values["caught"] == pytest.approx(100 * counts.tp / (counts.tp + counts.fn))


def test_there_is_no_forecast_from_rows_that_were_verified_unevenly(judged):
    columns = marker(1.2)
    columns["y"][(columns["s"] < 10.5) & (np.arange(400) % 5 > 0)] = ""
    shown = judged(columns, positive="yes", prevalence=0.01).shown
    assert str(in_real_use(shown)).startswith("These rows cannot tell what it would catch")


@pytest.mark.parametrize(("caught", "is_doubted"), [(54, True), (80, False)])
def test_a_lead_in_accuracy_is_tested(judged, caught, is_doubted):
    shown = judged({"y": kit(100, 0), "p": kit(caught, 50)}, positive="yes").shown
    assert ("could be chance" in str(summary(shown))) == is_doubted


def test_no_cutoff_is_advised_for_noise(judged):
    evaluation = judged(marker(0), positive="yes", costs=EQUAL_COSTS)
    assert "do not show that any cut-off does better" in str(advice(evaluation.shown)[1])
    assert {"no_better_than_chance", "no_better_than_majority"} & {found.code for found in evaluation.findings()}


@pytest.mark.parametrize(("validation", "has_interval"), [("cv", True), ("training", False)])
def test_a_tree_s_curves_claim_no_more_than_its_validation(analysed, validation, has_interval):
    tree = TreeSettings("y", learner="pruned", validation=validation)
    analysis = analysed(marker(1.2), models=(), positive="yes", tree=tree)
    shown = analysis.evaluation.shown
    benefit = DecisionCurveFeature(analysis).model_json(shown)["net_benefit"][29]
    assert roc_chart(shown).banded is None
    assert (benefit["low"] is not None) == has_interval
