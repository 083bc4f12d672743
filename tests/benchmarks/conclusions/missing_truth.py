"""Studies in which only some of the cases get a true class."""

import numpy as np
from scipy.special import expit

from tests.benchmarks.conclusions.study import answers, evaluate, false_at_most, first_model, found_at_least, labels


def _partly_verified(random, sensitivity, if_flagged, if_not):
    is_positive = random.random(2000) < 0.15
    test = answers(random, is_positive, sensitivity, 0.9)
    is_verified = random.random(2000) < np.where(test == "yes", if_flagged, if_not)
    truth = np.where(is_verified, labels(is_positive), "")
    return first_model(evaluate(truth, {"test": test}, predicted="test", require="sensitivity.low>=0.9"))


@false_at_most(0.025, "passes")
def a_poor_test_whose_negatives_are_seldom_verified(random):
    return _partly_verified(random, 0.7, 1, 0.1)["criteria"][0]["met"]


@found_at_least(0.9, "passes")
def a_good_test_with_the_truth_missing_at_random(random):
    return _partly_verified(random, 0.97, 0.8, 0.8)["criteria"][0]["met"]


@false_at_most(0.05, "interval")
def a_corrected_sensitivity_misses_the_true_one(random):
    corrected = _partly_verified(random, 0.7, 1, 0.1)["corrected_for_verification"]["sensitivity"]
    return not corrected["low"] <= 0.7 <= corrected["high"]


def _loans_pass(logits, is_known, random, **columns):
    truth = np.where(is_known, labels(random.random(len(logits)) < expit(logits)), "")
    result = evaluate(truth, {"score": logits.round(3), **columns}, score="score", require="auc>=0.55")
    return first_model(result)["criteria"][0]["met"]


@false_at_most(0.025, "passes")
def a_score_judged_on_approved_loans_alone(random):
    logits = random.normal(-2, 1.2, 1500)
    return _loans_pass(logits, logits + random.normal(0, 0.7, 1500) < -0.5, random)


@found_at_least(0.95, "passes")
def a_score_whose_latest_month_has_shifted_and_awaits_its_outcomes(random):
    month = random.integers(1, 5, 1500)
    logits = random.normal(-2, 1.2, 1500) + (month == 4)
    return _loans_pass(logits, month < 4, random, month=[f"2025-0{number}" for number in month])
