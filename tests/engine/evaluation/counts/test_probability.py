"""What a score's numbers stand for: a probability, a measurement under 1, or values beyond measuring limits."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import engine
from engine.base.problems import Problem


def evaluated(name, values, is_sick, **options):
    table = pd.DataFrame({"truth": np.where(is_sick, "sick", "well"), name: values, "site": np.arange(len(values)) % 2})
    result = engine.evaluate(table, truth="truth", score=name, positive="sick", **options)
    return result["models"][name]["metrics"], {finding["code"]: finding["text"] for finding in result["findings"]}


def risks():
    random = np.random.default_rng(0)
    values = expit(random.normal(-3, 1, 600)).round(4)
    return values, random.random(600) < values


def concentrations():
    is_sick = np.arange(80) < 40
    return np.random.default_rng(0).lognormal(-4.5 + is_sick, 0.8).round(4), is_sick


@pytest.mark.parametrize("name", ["col D", "x", "troponin_risk", "model_b"])
def test_right_risks_are_probabilities_under_any_name_but_a_measurements(name):
    values, is_sick = risks()
    metrics, findings = evaluated(name, values, is_sick)
    assert metrics["brier"]["value"] == pytest.approx(np.mean((values - is_sick) ** 2))
    assert "score_is_measurement" not in findings


@pytest.mark.parametrize("name", ["troponin", "Troponina I", "hs-cTnT", "NGAL (ng/mL)", "debt_ratio"])
def test_a_name_tells_a_measurement_whose_values_could_be_risks(name):
    metrics, findings = evaluated(name, *risks())
    assert metrics["brier"]["value"] is None and name in findings["score_is_measurement"]


def test_values_far_too_low_for_risks_are_a_measurement_unless_named_as_risks():
    metrics, findings = evaluated("marker", *concentrations())
    assert metrics["brier"]["value"] is None and metrics["sensitivity"]["value"] > 0.4
    assert "miscalibrated" not in findings
    assert "miscalibrated" in evaluated("risk", *concentrations())[1]


def test_unnamed_risks_in_a_case_control_sample_are_probabilities_at_the_real_rate():
    assert evaluated("x", *concentrations(), prevalence=0.015)[0]["brier"]["value"] is not None


@pytest.mark.parametrize(("name", "kind"), [("marker", "probability"), ("risk", "measurement")])
def test_the_users_word_decides(name, kind):
    metrics, findings = evaluated(name, *concentrations(), score_is={name: kind}, group="site")
    assert (metrics["brier"]["value"] is not None) == (kind == "probability")
    assert "score_is_measurement" not in findings


@pytest.mark.parametrize(
    ("score_is", "words"), [({"x": "odds"}, "odds"), ({"z": "probability"}, "in use"), ({"x": "probability"}, "0 to 1")]
)
def test_a_kind_that_cannot_apply_is_refused(score_is, words):
    values, is_sick = concentrations()
    with pytest.raises(Problem, match=words):
        evaluated("x", 1000 * values, is_sick, score_is=score_is)


@pytest.mark.parametrize(("sign", "limits"), [("<", (0.1, 0.01)), (">", (0.05, 0.5))])
def test_two_instruments_limits_invent_no_signal(sign, limits):
    is_sick = np.arange(400) < 200
    values = np.tile(np.random.default_rng(0).lognormal(-2.7, 1.2, 200).round(4), 2)
    limit = np.where(is_sick, *limits)
    is_beyond = values < limit if sign == "<" else values > limit
    metrics, findings = evaluated("marker", np.where(is_beyond, np.char.add(sign, limit.astype(str)), values), is_sick)
    assert metrics["auc"]["value"] == 0.5 and "cannot be ranked" in findings["limits_kept"]


def test_one_stray_limit_ties_nothing():
    cells = [*map(str, range(1, 100)), "<500"]
    assert evaluated("marker", cells, np.arange(100) >= 50)[0]["auc"]["value"] == 1
