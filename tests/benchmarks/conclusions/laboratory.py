"""Two readers' weighted kappa, two sites' AUCs, and the calibration of risks that are printed as `<1` and `>99`."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import expit
from scipy.stats import norm

from engine.data.cases import Cases
from engine.data.classes import Classes
from engine.data.ordered_classes import Grading, as_borne_out
from engine.data.predictions import Predictions
from engine.data.sample_design import SampleDesign
from engine.evaluation.counts.counting import count_cases
from engine.evaluation.result import evaluate as evaluate_counts
from engine.settings import ModelColumns, Settings, Setup
from tests.benchmarks.conclusions.study import evaluate, false_at_most, found_at_least, has_finding, labels

_KEYS = ("kappa_linear", "kappa_quadratic", "within_one_grade")
_SUBJECTS_OF_A_POPULATION = 100_000

interval = false_at_most(0.05, "interval", runs=300)


@dataclass(frozen=True)
class Readers:
    """Two readers, who each cut a noisy view of a case into grades that have these shares."""

    shares: tuple[float, ...]
    correlation: float  # between their two views
    slips: float = 0  # the share of cases on which the second reads something unrelated
    rows: int = 1  # of a subject, whose rows share most of their noise


def _grading(grades, *, is_evident=True):
    return Grading(tuple(map(str, range(grades))), tuple(range(grades)), is_evident)


def _read(random, readers, subjects):
    """Return the result of both readers' grades for some new subjects."""
    subject = np.repeat(np.arange(subjects), readers.rows)
    first, noise = 0.8 * random.normal(size=(2, subjects))[:, subject] + 0.6 * random.normal(size=(2, len(subject)))
    second = readers.correlation * first + np.sqrt(1 - readers.correlation**2) * noise
    second = np.where(random.random(len(subject)) < readers.slips, noise, second)
    truth, answers = np.searchsorted(norm.ppf(np.cumsum(readers.shares)[:-1]), (first, second))
    grading = _grading(len(readers.shares))
    classes = Classes(grading.classes, None, two_way=False, grading=grading)
    columns = ModelColumns("second", id="second")
    design = SampleDesign(len(subject), given_subjects=subject if readers.rows > 1 else None)
    models = (Predictions("second", columns, answers),)
    cases = Cases(None, Setup(models=(columns,)), classes, truth, design, models, None, ())
    return evaluate_counts(count_cases(cases), Settings()).shown


@cache
def _true_values(readers):
    whole = _read(np.random.default_rng(0), readers, _SUBJECTS_OF_A_POPULATION)
    return {key: whole.metric(key).value for key in _KEYS}


def _misses(random, readers, subjects):
    key = _KEYS[random.integers(len(_KEYS))]
    ends = _read(random, readers, subjects).metric(key).interval
    return ends is not None and not ends[0] <= _true_values(readers)[key] <= ends[1]


@interval
def fair_readers_of_20_cases(random):
    return _misses(random, Readers((0.25,) * 4, 0.8), 20)


@interval
def close_readers_with_rare_slips_in_40_cases(random):
    return _misses(random, Readers((0.25,) * 4, 0.98, slips=0.06), 40)


@interval
def readers_of_30_mostly_negative_cases(random):
    return _misses(random, Readers((0.75, 0.15, 0.07, 0.03), 0.9, slips=0.02), 30)


@interval
def unrelated_readers_of_30_cases(random):
    return _misses(random, Readers((0.5, 0.3, 0.2), 0), 30)


@interval
def readers_of_ten_grades_in_50_cases(random):
    return _misses(random, Readers((0.1,) * 10, 0.93, slips=0.03), 50)


@interval
def readers_of_15_subjects_with_five_cases_each(random):
    return _misses(random, Readers((0.25,) * 4, 0.85, rows=5), 15)


@found_at_least(0.9, "interval")
def close_readers_of_60_cases_are_shown_to_agree(random):
    return _read(random, Readers((0.25,) * 4, 0.97), 60).metric("kappa_linear").low > 0.6


@false_at_most(0.01, "grades", runs=300)
def codes_for_five_unordered_classes(random):
    truth = random.integers(5, size=300)
    answers = np.where(random.random(300) < 0.7, truth, random.integers(5, size=300))
    counts = np.bincount(5 * truth + answers, minlength=25).reshape(5, 5)
    return as_borne_out(_grading(5, is_evident=False), counts).is_evident


@found_at_least(0.9, "grades", runs=100)
def numbers_for_five_grades_in_60_cases(random):
    counts = _read(random, Readers((0.2,) * 5, 0.9), 60).matrix.counts
    return as_borne_out(_grading(5, is_evident=False), counts).is_evident


def _aucs_differ(random, each, separations, *, is_paired=False):
    """Return whether p is under 0.05 for two groups, a third of each positive, which may be the same patients."""
    is_second = np.arange(2 * each) >= each
    patient = np.arange(2 * each) % (each if is_paired else 2 * each)
    is_positive = patient % 3 == 0
    noise = 0.95 * random.normal(size=2 * each)[patient] + 0.3 * random.normal(size=2 * each)
    marker = 10 + noise + np.where(is_second, *separations) * is_positive
    columns = {"marker": marker.round(3), "site": np.where(is_second, "b", "a"), "patient": patient}
    options = {"score": "marker", "threshold": 10.5, "group": "site", "subject": "patient" if is_paired else None}
    p = evaluate(labels(is_positive), columns, **options)["groups"]["differences"]["auc"]["p"]
    return p is not None and p < 0.05


@false_at_most(0.05, "differs", quick_runs=5)
def equal_aucs_at_two_sites_of_60(random):
    return _aucs_differ(random, 60, (1.2, 1.2))


@false_at_most(0.05, "differs", quick_runs=5)
def equal_aucs_of_two_lots_on_the_same_60_patients(random):
    return _aucs_differ(random, 60, (1.2, 1.2), is_paired=True)


@found_at_least(0.9, "differs", runs=20, quick_runs=5)
def aucs_of_88_and_74_at_two_sites_of_300(random):
    return _aucs_differ(random, 300, (1.66, 0.9))


def _censored_risks_are_off(random, error):
    """Return whether risks are called off, of which about one in six is printed as `<1`."""
    logit = random.normal(-2.8, 1.9, 1500)
    percents = (100 * expit(logit)).round(1)
    cells = np.where(percents < 1, "<1%", np.where(percents > 99, ">99%", np.char.add(percents.astype(str), "%")))
    truth = labels(random.random(len(logit)) < expit(logit + error))
    return has_finding(evaluate(truth, {"risk": cells}, score="risk"), "miscalibrated")


@false_at_most(0.05, "miscalibrated", runs=50, quick_runs=5)
def right_risks_censored_under_one_percent(random):
    return _censored_risks_are_off(random, 0)


@found_at_least(0.9, "miscalibrated", runs=20, quick_runs=5)
def censored_risks_that_are_too_low(random):
    return _censored_risks_are_off(random, 0.7)
