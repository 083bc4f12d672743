"""Whether risks are called off, and whether the intervals of calibration hold."""

import numpy as np
from scipy.special import expit

from tests.benchmarks.conclusions.study import evaluate, false_at_most, first_model, found_at_least, has_finding, labels


def _judge(random, rows, *, mean=-0.8, repeats=1, true_logit=lambda logit: logit):
    """Return the JSON for some risks. With repeats, each subject's row stands several times over."""
    logit = random.normal(mean, 1.3, rows // repeats)
    is_positive = random.random(len(logit)) < expit(true_logit(logit))
    is_positive[logit.argmax()] |= not is_positive.any()
    columns = {"risk": expit(logit).round(6).repeat(repeats), "patient": np.arange(len(logit)).repeat(repeats)}
    subject = "patient" if repeats > 1 else None
    return evaluate(labels(is_positive.repeat(repeats)), columns, score="risk", subject=subject)


def _is_off(result):
    return has_finding(result, "miscalibrated")


def _misses(result, key, truth):
    estimate = first_model(result)["metrics"][key]
    return estimate["low"] is not None and not estimate["low"] <= truth <= estimate["high"]


@false_at_most(0.01, "miscalibrated")
def right_risks_in_60_rows(random):
    return _is_off(_judge(random, 60))


@false_at_most(0.01, "miscalibrated")
def right_risks_in_2000_rows(random):
    return _is_off(_judge(random, 2000))


@false_at_most(0.01, "miscalibrated")
def right_risks_of_a_rare_event(random):
    return _is_off(_judge(random, 1000, mean=-4.5))


@false_at_most(0.01, "miscalibrated")
def right_risks_with_each_patient_four_times(random):
    return _is_off(_judge(random, 800, repeats=4))


@found_at_least(0.9, "miscalibrated")
def risks_at_half_the_true_odds(random):
    return _is_off(_judge(random, 500, true_logit=lambda logit: logit + np.log(2)))


@found_at_least(0.9, "miscalibrated")
def risks_whose_curve_bends_around_a_right_level_and_slope(random):
    return _is_off(_judge(random, 3000, mean=0, true_logit=lambda logit: 1.1 * logit + 0.2 * (logit**2 - 1.2)))


@false_at_most(0.05, "interval")
def observed_over_expected_in_300_rows(random):
    return _misses(_judge(random, 300), "observed_expected", 1)


@false_at_most(0.05, "interval")
def a_calibration_intercept_of_a_rare_event(random):
    return _misses(_judge(random, 1000, mean=-4.5), "calibration_intercept", 0)


@false_at_most(0.05, "interval")
def a_calibration_slope_with_each_patient_four_times(random):
    return _misses(_judge(random, 400, repeats=4), "calibration_slope", 1)


@false_at_most(0.05, "interval")
def a_brier_score_in_300_rows(random):
    risks = expit(random.normal(-0.8, 1.3, 200_000))
    return _misses(_judge(random, 300), "brier", (risks * (1 - risks)).mean())
