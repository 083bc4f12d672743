"""Whether a model is given a weak spot."""

import numpy as np
from scipy.special import expit

from tests.benchmarks.conclusions.study import evaluate, false_at_most, found_at_least, labels

_ROWS = 2000
_RUNS = {"runs": 50, "quick_runs": 5}
_RUNS_WHEN_TRUE = {"runs": 20, "quick_runs": 5}


def _attributes(random, rows=_ROWS):
    """Return three columns of words and two of numbers."""
    return {
        "device": random.choice(["old", "new", "pilot"], rows),
        "channel": random.choice(["branch", "web", "phone", "broker"], rows),
        "ward": random.choice(list("abcdef"), rows),
        "age": random.integers(18, 90, rows),
        "dose": random.lognormal(size=rows).round(2),
    }


def _spots(is_positive, columns, **options):
    return evaluate(labels(is_positive), columns, weak_spots=True, **options)["weak_spots"]


def _spots_of_answers(is_positive, is_wrong, columns):
    return _spots(is_positive, columns | {"test": labels(is_positive ^ is_wrong)}, predicted="test")


def _leads(spots, *columns):
    return bool(spots) and set(columns) <= set(spots[0]["columns"])


def _true_risks(random, rows, mean, cutoff):
    columns = _attributes(random, rows)
    risk = expit(mean + 0.05 * (columns["age"] - 54) + (columns["device"] == "old") + random.normal(0, 1.1, rows))
    return _spots(random.random(rows) < risk, columns | {"risk": risk.round(4)}, score="risk", threshold=cutoff)


@false_at_most(0.05, "weak_spot", **_RUNS)
def answers_that_are_wrong_at_random(random):
    return _spots_of_answers(random.random(_ROWS) < 0.5, random.random(_ROWS) < 0.1, _attributes(random))


@false_at_most(0.05, "weak_spot", **_RUNS)
def a_hard_class_gathers_in_some_rows(random):
    columns = _attributes(random)
    is_positive = random.random(_ROWS) < np.where((columns["device"] == "old") & (columns["age"] >= 60), 0.6, 0.08)
    return _spots_of_answers(is_positive, random.random(_ROWS) < np.where(is_positive, 0.5, 0.04), columns)


@false_at_most(0.05, "weak_spot", **_RUNS)
def a_marker_where_one_ward_has_far_more_positives(random):
    columns = _attributes(random)
    is_positive = random.random(_ROWS) < np.where(columns["ward"] == "a", 0.5, 0.1)
    marker = (10 + random.normal(size=_ROWS) + 1.5 * is_positive).round(2)
    return _spots(is_positive, columns | {"marker": marker}, score="marker", threshold=11.5)


@false_at_most(0.05, "weak_spot", **_RUNS)
def the_true_risk_model(random):
    return _true_risks(random, _ROWS, -2.5, 0.15)


@false_at_most(0.05, "weak_spot", **_RUNS)
def the_true_risk_model_in_300_rows(random):
    return _true_risks(random, 300, -1, 0.5)


@false_at_most(0.05, "weak_spot", **_RUNS)
def patients_seen_eight_times_of_whom_some_are_hard(random):
    columns = {name: values.repeat(8) for name, values in _attributes(random, 150).items()}
    columns["patient_id"] = np.repeat([f"P{number}" for number in range(150)], 8)
    is_wrong = random.random(1200) < np.where(random.random(150) < 0.15, 0.8, 0.03).repeat(8)
    return _spots_of_answers((random.random(150) < 0.4).repeat(8), is_wrong, columns)


@found_at_least(0.9, "weak_spot", **_RUNS_WHEN_TRUE)
def a_tenth_of_the_rows_with_three_times_the_mistakes(random):
    columns = _attributes(random)
    is_weak = (columns["device"] == "old") & (columns["age"] >= 68)
    is_wrong = random.random(_ROWS) < np.where(is_weak, 0.3, 0.1)
    return _leads(_spots_of_answers(random.random(_ROWS) < 0.5, is_wrong, columns), "device", "age")


@found_at_least(0.9, "weak_spot", **_RUNS_WHEN_TRUE)
def a_score_that_is_noise_in_one_channel_at_any_cut_off(random):
    columns = _attributes(random, 4000)
    logit = random.normal(-3.2, 1.3, 4000)
    risk = expit(np.where(columns["channel"] == "broker", random.permutation(logit), logit)).round(4)
    options = {"score": "risk", "threshold": float(random.choice([0.01, 0.05, 0.2, 0.5]))}
    return _leads(_spots(random.random(4000) < expit(logit), columns | {"risk": risk}, **options), "channel")
