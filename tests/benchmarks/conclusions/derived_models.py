"""Whether a recalibration is said to help, and what is said of two tests in series or in parallel."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from engine.api.frames import costs_source, rows_source
from engine.api.options import Options
from engine.api.run import run
from engine.evaluation.calibration.out_of_fold import judge_recalibration
from engine.evaluation.saving import saving
from tests.benchmarks.conclusions.study import answers, evaluate, false_at_most, found_at_least, labels

_CUTOFF = 0.3


def _risks(random, rows, shift):
    """Return some risks, and outcomes whose log odds are higher by `shift`."""
    risk = expit(random.normal(-1.2, 1.3, rows)).round(6)
    return risk, random.random(rows) < expit(logit(risk) + shift)


def _recalibrated(random, rows, *, shift=0.0, repeats=1, **options):
    """Return the recalibrated model's result. With repeats, each subject's row stands several times over."""
    risk, is_positive = _risks(random, rows // repeats, shift)
    columns = {"truth": labels(is_positive), "risk": risk, "patient": np.arange(len(risk))}
    table = rows_source(pd.DataFrame({name: values.repeat(repeats) for name, values in columns.items()}), "risks")
    subject = "patient" if repeats > 1 else None
    chosen = Options(truth="truth", positive="yes", score="risk", subject=subject, recalibrate="risk", **options)
    return run(table, chosen, learning=False).evaluation.model_results[-1]


def _in_parallel(random, share_missing, **options):
    """Return the JSON for two independent tests that each catch 70%, so that either catches 91%."""
    is_positive = random.random(500) < 0.4
    first, second = (answers(random, is_positive, 0.7, 0.9) for _ in range(2))
    second = np.where(random.random(500) < share_missing(first), "", second)
    return evaluate(labels(is_positive), {"A": first, "B": second}, predicted=["A", "B"], combine="A or B", **options)


def _misses_its_sensitivity(result):
    estimate = result["models"]["A or B"]["metrics"]["sensitivity"]
    return not estimate["low"] <= 0.91 <= estimate["high"]


@false_at_most(0.025, "better")
def recalibrating_right_risks(random):
    return judge_recalibration(_recalibrated(random, 300)).is_supported


@false_at_most(0.025, "better")
def recalibrating_right_risks_with_each_patient_four_times(random):
    return judge_recalibration(_recalibrated(random, 600, repeats=4)).is_supported


@found_at_least(0.9, "better")
def recalibrating_risks_at_a_third_of_the_true_odds(random):
    return judge_recalibration(_recalibrated(random, 500, shift=np.log(3))).is_supported


@false_at_most(0.05, "interval")
def the_sensitivity_of_a_recalibrated_risk(random):
    result = _recalibrated(random, 400, shift=0.7, threshold=_CUTOFF)
    risk, is_positive = _risks(random, 50_000, 0.7)
    line = result.model.derivation
    truth = (expit(line.intercept + line.slope * logit(risk[is_positive])) >= _CUTOFF).mean()
    low, high = result.metric("sensitivity").interval
    return not low <= truth <= high


@false_at_most(0.05, "interval")
def two_tests_in_parallel_with_half_of_one_missing_at_random(random):
    return _misses_its_sensitivity(_in_parallel(random, lambda _: 0.5))


@false_at_most(0.05, "interval")
def two_tests_in_parallel_where_a_positive_spares_the_second(random):
    return _misses_its_sensitivity(_in_parallel(random, lambda first: first == "yes"))


@false_at_most(0.05, "passes")
def two_tests_in_parallel_where_only_negatives_lack_the_second(random):
    result = _in_parallel(random, lambda first: 0.6 * (first == "no"), require="sensitivity.low>=0.91")
    return result["models"]["A or B"]["criteria"][0]["verdict"] == "met"


@false_at_most(0.05, "saves")
def two_useless_markers_in_series_at_their_cheapest_cutoffs(random):
    columns = {"truth": labels(random.random(200) < 0.5), "A": random.normal(9, 1, 200), "B": random.normal(9, 1, 200)}
    costs = costs_source(pd.DataFrame([[0, 1], [1, 0]], index=["yes", "no"], columns=["yes", "no"]))
    options = Options(truth="truth", positive="yes", score=["A", "B"], combine="A and B", goal="cheapest", costs=costs)
    analysis = run(rows_source(pd.DataFrame(columns), "markers"), options, learning=False)
    return saving(analysis.evaluation.model_results[-1]).is_supported


@false_at_most(0.05, "better")
def two_tests_in_parallel_against_one_of_them(random):
    return _in_parallel(random, lambda _: 0)["comparisons"]["A|A or B"]["better"] is not None
