"""Studies in which only some of the cases get a true class."""

import numpy as np
import pandas as pd
from scipy.special import expit

import engine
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


def _at_two_sites(random, **options):
    """Return the JSON of a test that is as good at both sites, of which one seldom verifies a negative answer."""
    is_positive = random.random(1000) < 0.3
    test = answers(random, is_positive, 0.8, 0.9)
    is_later = random.random(1000) < 0.5
    is_verified = ~is_later | (test == "yes") | (random.random(1000) < 0.15)
    columns = {"test": test, "site": np.where(is_later, "B", "A"), "month": np.where(is_later, "2025-02", "2025-01")}
    return evaluate(np.where(is_verified, labels(is_positive), ""), columns, predicted="test", **options)


@false_at_most(0.01, "differs", runs=50, quick_runs=4)
def a_site_that_seldom_verifies_its_negatives(random):
    return any(group["stands_out"] for group in _at_two_sites(random, group="site")["groups"]["each"])


@false_at_most(0.05, "changed", runs=50, quick_runs=4)
def a_month_from_which_negatives_are_seldom_verified(random):
    changes = _at_two_sites(random, group="month")["groups"]["over_time"]["changes"]
    return any(change["metric"] != "share_positive" for change in changes)


def _tree_passes(random, is_known):
    """Return whether a fair tree passes a low mark, given which of its cases' logits get a true class."""
    logits = random.normal(0, 1.5, 600)
    truth = np.where(is_known(logits), labels(random.random(600) < expit(logits)), "")
    cases = pd.DataFrame({"truth": truth, "debt": logits.round(2), "age": random.integers(20, 70, 600)})
    result = engine.learn(cases, target="truth", positive="yes", method="pruned", require="auc>=0.55")
    return result["validation"]["criteria"][0]["met"]


@false_at_most(0.025, "passes", runs=50, quick_runs=4)
def a_tree_judged_on_approved_loans_alone(random):
    return _tree_passes(random, lambda logits: logits + random.normal(0, 0.7, len(logits)) < 1)


@found_at_least(0.9, "passes", quick_runs=4)
def a_tree_with_the_truth_missing_at_random(random):
    return _tree_passes(random, lambda logits: random.random(len(logits)) < 0.7)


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
