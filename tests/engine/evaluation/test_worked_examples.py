"""The examples whose answers are printed in their sources."""

import pytest

from engine.api.opening import open_example
from engine.evaluation.result import evaluate
from engine.workflow.examples import EXAMPLES


def example(key):
    return open_example(next(example for example in EXAMPLES if example.key == key)).evaluation


def codes(evaluation):
    return [finding.code for finding in evaluation.findings()]


def test_rain_forecast():
    evaluation = example("rain")
    t = evaluation.shown.one_vs_rest
    assert (evaluation.positive, t.tp, t.fp, t.fn, t.tn) == ("rain", 40, 15, 10, 35)
    wanted = {"accuracy": 0.75, "sensitivity": 0.8, "specificity": 0.7, "precision": 40 / 55, "f1": 80 / 105}
    assert {key: evaluation.shown.metric(key).value for key in wanted} == pytest.approx(wanted)
    assert str(evaluation.shown.metric("f1").working) == "2 × 40 / (2 × 40 + 15 + 10)"
    assert codes(evaluation) == []


def test_high_accuracy_on_a_rare_class_is_an_alarm():
    evaluation = example("rare")
    metric = evaluation.shown.metric
    assert (metric("accuracy").value, metric("sensitivity").value, metric("f1").value) == (0.999, 0, 0)
    assert (metric("precision").value, metric("mcc").value) == (None, None)
    assert str(metric("precision").working) == "nothing was predicted “1”"
    assert codes(evaluation) == ["no_better_than_majority"]


def test_the_more_accurate_matrix_costs_more():
    evaluation = example("m1_m2")
    found = [(o.metric("accuracy").value, o.metric("total_cost").value) for o in evaluation.model_results]
    assert found == [(0.8, 3910), (0.9, 4255)]
    assert "class_totals_differ" in codes(evaluation)


def test_an_ordinary_file_raises_no_doubt_about_its_intervals():
    evaluation = example("biopsies")
    assert "interval_unreliable" not in codes(evaluation)
    costs = evaluation.settings.costs.but(cells=(("sick", "healthy", 20.0),))
    assert "interval_unreliable" not in codes(evaluate(evaluation.sample, evaluation.settings.but(costs=costs)))
