"""Whether groups are said to differ, a model to change over time, or its scores to shift."""

import numpy as np
import pandas as pd
from scipy.special import expit

import engine
from tests.benchmarks.conclusions.study import answers, evaluate, false_at_most, found_at_least, labels

_RUNS = {"runs": 50, "quick_runs": 5}
_RUNS_WHEN_TRUE = {"runs": 20, "quick_runs": 5}


def _months(each):
    """Return whether each row is in the later four of eight months, and its month."""
    month = np.repeat(np.arange(1, 9), each)
    return month > 4, [f"2025-{number:02}" for number in month]


def _changed(groups):
    return [change["metric"] for change in groups["over_time"]["changes"] if change["metric"] != "share_positive"]


def _marker_over_time(random, *, later_separation=1.8, later_shift=0.0):
    is_later, month = _months(250)
    is_positive = random.random(len(month)) < 0.3
    marker = 10 + random.normal(size=len(month)) + np.where(is_later, later_separation, 1.8) * is_positive
    columns = {"marker": (marker + later_shift * is_later).round(3), "month": month}
    return evaluate(labels(is_positive), columns, score="marker", threshold=11, group="month")["groups"]


def _risks_over_time(random, *, mean=-3.0, later_mean=-3.0, drift=0.0):
    is_later, month = _months(500)
    logit = random.normal(np.where(is_later, later_mean, mean), 1.1)
    truth = labels(random.random(len(month)) < expit(logit + drift * is_later))
    return evaluate(truth, {"risk": expit(logit).round(4), "month": month}, score="risk", group="month")["groups"]


def _three_classes_over_time(random, later_loss):
    is_later, month = _months(150)
    rows = len(month)
    truth = np.where(random.random(rows) < np.where(is_later, 0.45, 0.15), 2, random.integers(2, size=rows))
    is_right = random.random(rows) < np.where(truth == 2, 0.65, 0.95) - later_loss * is_later
    answer = np.where(is_right, truth, (truth + random.integers(1, 3, rows)) % 3)
    names = np.array(["cat", "dog", "fox"])
    table = pd.DataFrame({"truth": names[truth], "predicted": names[answer], "month": month})
    return engine.evaluate(table, truth="truth", predicted="predicted", group="month")["groups"]


def _sites(random, worst_sensitivity):
    site = random.integers(8, size=2400)
    is_positive = random.random(len(site)) < 0.2 + 0.06 * site
    test = answers(random, is_positive, np.where(site == 4, worst_sensitivity, 0.9), 0.85)
    return evaluate(labels(is_positive), {"test": test, "site": site}, predicted="test", group="site")["groups"]


def _two_lots(random, second_separation):
    """Return the groups of a marker that was measured on the same 200 patients with each of two lots."""
    is_positive = np.tile(np.arange(200) < 100, 2)
    is_second = np.arange(400) >= 200
    marker = 10 + np.tile(random.normal(size=200), 2) + np.where(is_second, second_separation, 1.4) * is_positive
    columns = {
        "marker": (marker + random.normal(0, 0.3, 400)).round(3),
        "lot": np.where(is_second, "b", "a"),
        "patient": np.tile(np.arange(200), 2),
    }
    options = {"score": "marker", "threshold": 10.7, "subject": "patient", "group": "lot"}
    return evaluate(labels(is_positive), columns, **options)["groups"]


def _sites_with_risks(random, error):
    site = random.integers(4, size=2400)
    logit = random.normal(-1 + 0.3 * site, 1.1)
    truth = labels(random.random(len(site)) < expit(logit + error * (site == 2)))
    groups = evaluate(truth, {"risk": expit(logit).round(4), "site": site}, score="risk", group="site")["groups"]
    return [group["name"] for group in groups["each"] if group["risks_off"]]


def _stands_out(groups):
    return any(group["stands_out"] for group in groups["each"])


def _shifted(groups):
    return any(group["stability"] and group["stability"]["shifted"] for group in groups["each"])


def _excludes_zero(difference):
    return not difference["low"] <= 0 <= difference["high"]


@false_at_most(0.05, "changed", **_RUNS)
def a_steady_marker(random):
    return _changed(_marker_over_time(random))


@false_at_most(0.05, "changed", **_RUNS)
def a_new_mix_of_three_classes(random):
    return _changed(_three_classes_over_time(random, 0))


@false_at_most(0.05, "changed", **_RUNS)
def right_risks_as_the_cases_grow_riskier(random):
    return "observed_expected" in _changed(_risks_over_time(random, mean=-4, later_mean=-2))


@found_at_least(0.9, "changed", **_RUNS_WHEN_TRUE)
def an_auc_that_falls_from_90_to_80(random):
    return "auc" in _changed(_marker_over_time(random, later_separation=1.2))


@found_at_least(0.9, "changed", **_RUNS_WHEN_TRUE)
def a_loss_of_12_points_in_each_of_three_classes(random):
    return _changed(_three_classes_over_time(random, 0.12))


@found_at_least(0.9, "changed", **_RUNS_WHEN_TRUE)
def risks_that_drift_to_half_the_truth(random):
    return "observed_expected" in _changed(_risks_over_time(random, drift=0.75))


@false_at_most(0.01, "shifted", **_RUNS)
def scores_that_stay(random):
    return _shifted(_marker_over_time(random))


@found_at_least(0.9, "shifted", **_RUNS_WHEN_TRUE)
def scores_that_move_by_half_their_deviation(random):
    return _shifted(_marker_over_time(random, later_shift=0.65))


@false_at_most(0.01, "differs", **_RUNS)
def eight_sites_that_differ_only_in_prevalence(random):
    return _stands_out(_sites(random, 0.9))


@false_at_most(0.01, "differs", **_RUNS)
def two_equal_lots_on_the_same_patients(random):
    return _stands_out(_two_lots(random, 1.4))


@found_at_least(0.9, "differs", **_RUNS_WHEN_TRUE)
def one_of_eight_sites_with_a_sensitivity_of_70_against_90(random):
    return _stands_out(_sites(random, 0.7))


@found_at_least(0.9, "differs", **_RUNS_WHEN_TRUE)
def a_weaker_lot_on_the_same_patients(random):
    return _stands_out(_two_lots(random, 1.05))


@false_at_most(0.01, "miscalibrated", **_RUNS)
def right_risks_at_four_sites(random):
    return _sites_with_risks(random, 0)


@found_at_least(0.9, "miscalibrated", **_RUNS_WHEN_TRUE)
def risks_that_are_too_low_at_one_of_four_sites(random):
    return _sites_with_risks(random, 0.6) == ["2"]


@false_at_most(0.05, "interval", **_RUNS)
def the_difference_in_auc_between_two_lots_on_the_same_patients(random):
    return _excludes_zero(_two_lots(random, 1.4)["differences"]["auc"])


@false_at_most(0.05, "interval", **_RUNS)
def the_difference_in_sensitivity_between_two_lots_on_the_same_patients(random):
    return _excludes_zero(_two_lots(random, 1.4)["differences"]["sensitivity"])
