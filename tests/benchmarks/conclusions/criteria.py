"""Whether a test passes its acceptance criteria, and how many more cases an undecided one needs."""

import numpy as np
from scipy.special import ndtri

from tests.benchmarks.conclusions.study import answers, evaluate, false_at_most, first_model, found_at_least, labels

_PROVEN = "sensitivity.low>=0.9"


def _criterion(result):
    return first_model(result)["criteria"][0]


def _study(random, sensitivity, positives):
    is_positive = np.arange(positives + 50) < positives
    return labels(is_positive), answers(random, is_positive, sensitivity, 0.9)


def _judged(truth, test):
    return _criterion(evaluate(truth, {"test": test}, predicted="test", require=_PROVEN))


@false_at_most(0.025, "passes")
def a_sensitivity_just_under_the_mark(random):
    return _judged(*_study(random, 0.895, 200))["met"]


@found_at_least(0.9, "passes")
def a_sensitivity_well_over_the_mark(random):
    return _judged(*_study(random, 0.97, 200))["met"]


@false_at_most(0.025, "passes")
def an_adequate_test_is_failed_on_30_positives(random):
    return _judged(*_study(random, 0.93, 30))["verdict"] == "not_met"


@found_at_least(0.9, "passes")
def a_sensitivity_of_75_percent_is_failed(random):
    return _judged(*_study(random, 0.75, 100))["verdict"] == "not_met"


@found_at_least(0.8, "passes")
def an_undecided_test_passes_with_the_further_cases_asked_for(random):
    truth = labels(np.arange(100) < 50)
    test = labels(np.arange(100) < 48)
    more_truth, more_test = _study(random, 48 / 50, _judged(truth, test)["more_needed"])
    return _judged(np.concatenate([truth, more_truth]), np.concatenate([test, more_test]))["met"]


@false_at_most(0.025, "passes")
def one_of_twelve_sites_at_the_mark_is_failed(random):
    truth, test = _study(random, 0.9, 1200)
    columns = {"test": test, "site": random.choice(list("ABCDEFGHIJKL"), len(test))}
    result = evaluate(truth, columns, predicted="test", group="site", require=_PROVEN)
    return any(group["verdict"] == "not_met" for group in _criterion(result)["groups"])


@false_at_most(0.01, "passes")
def a_backwards_score_passes_by_its_ks(random):
    is_positive = np.arange(200) < 100
    marker = 10 + random.normal(size=200) - 2 * ndtri(0.75) * is_positive
    return _criterion(evaluate(labels(is_positive), {"marker": marker}, score="marker", require="ks>=0.2"))["met"]
