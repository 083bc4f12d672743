"""Conclusions and intervals from a case-control sample, at the prevalence of real use."""

from functools import cache

import numpy as np
import pandas as pd
from scipy.special import expit

from tests.benchmarks.conclusions.study import (
    answers,
    evaluate,
    false_at_most,
    first_model,
    found_at_least,
    has_finding,
    labels,
)

_PREVALENCE = 0.03
_IS_POSITIVE = np.arange(300) < 150
_COSTS = pd.DataFrame({"true": ["yes", "no"], "yes": [0, 1], "no": [20, 0]})


def _kit(random, sensitivity, specificity, **options):
    columns = {"test": answers(random, _IS_POSITIVE, sensitivity, specificity)}
    return first_model(evaluate(labels(_IS_POSITIVE), columns, predicted="test", prevalence=_PREVALENCE, **options))


def _cells(sensitivity, specificity):
    """Return the shares of TP, FN, FP and TN in real use."""
    rest = 1 - _PREVALENCE
    return _PREVALENCE * sensitivity, _PREVALENCE * (1 - sensitivity), rest * (1 - specificity), rest * specificity


def _misses(model, key, truth):
    estimate = model["at_prevalence"]["metrics"][key]
    return not estimate["low"] <= truth <= estimate["high"]


@false_at_most(0.05, "interval")
def precision_at_a_prevalence(random):
    tp, _, fp, _ = _cells(0.8, 0.85)
    return _misses(_kit(random, 0.8, 0.85), "precision", tp / (tp + fp))


@false_at_most(0.05, "interval")
def precision_at_a_prevalence_with_a_handful_of_false_alarms(random):
    tp, _, fp, _ = _cells(0.8, 0.98)
    return _misses(_kit(random, 0.8, 0.98), "precision", tp / (tp + fp))


@false_at_most(0.05, "interval")
def accuracy_at_a_prevalence(random):
    tp, _, _, tn = _cells(0.8, 0.85)
    return _misses(_kit(random, 0.8, 0.85), "accuracy", tp + tn)


@false_at_most(0.05, "interval")
def f1_at_a_prevalence(random):
    tp, fn, fp, _ = _cells(0.8, 0.95)
    return _misses(_kit(random, 0.8, 0.95), "f1", 2 * tp / (2 * tp + fn + fp))


@false_at_most(0.05, "interval")
def kappa_at_a_prevalence(random):
    tp, fn, fp, tn = _cells(0.8, 0.95)
    chance = (tp + fn) * (tp + fp) + (tn + fp) * (tn + fn)
    return _misses(_kit(random, 0.8, 0.95), "kappa", (tp + tn - chance) / (1 - chance))


@false_at_most(0.05, "interval")
def cost_at_a_prevalence(random):
    _, fn, fp, _ = _cells(0.8, 0.9)
    return _misses(_kit(random, 0.8, 0.9, costs=_COSTS), "mean_cost", 20 * fn + fp)


@false_at_most(0.05, "interval")
def precision_in_a_group_at_a_prevalence(random):
    site = np.where(random.random(300) < np.where(_IS_POSITIVE, 0.6, 0.3), "a", "b")
    columns = {"test": answers(random, _IS_POSITIVE, 0.8, 0.8), "site": site}
    result = evaluate(labels(_IS_POSITIVE), columns, predicted="test", group="site", prevalence=_PREVALENCE)
    (estimate,) = (group["metrics"]["precision"] for group in result["groups"]["each"] if group["name"] == "a")
    tp, _, fp, _ = _cells(0.8, 0.8)
    return not estimate["low"] <= 0.6 * tp / (0.6 * tp + 0.3 * fp) <= estimate["high"]


@false_at_most(0.025, "passes")
def a_precision_that_only_the_sample_has(random):
    return _kit(random, 0.8, 0.97, require="precision.low>=0.5")["criteria"][0]["met"]  # 45% in real use


@found_at_least(0.9, "passes")
def a_precision_that_real_use_has(random):
    return _kit(random, 0.8, 0.97, require="precision.low>=0.15")["criteria"][0]["met"]


@cache
def _population():
    """Return a grid of true logits, the chance of each among the positives and the negatives, and the prevalence."""
    logits = np.linspace(-11, 3, 4000)
    density = np.exp(-0.5 * ((logits + 4.2) / 1.3) ** 2)
    positives = density * expit(logits)
    negatives = density - positives
    return logits, positives / positives.sum(), negatives / negatives.sum(), positives.sum() / density.sum()


def _risks(random, shift=0.0):
    logits, *classes, prevalence = _population()
    drawn = np.concatenate([random.choice(logits, 150, p=chances) for chances in classes])
    return evaluate(labels(_IS_POSITIVE), {"risk": expit(drawn + shift)}, score="risk", prevalence=prevalence)


@false_at_most(0.05, "interval")
def observed_over_expected_at_a_prevalence(random):
    return _misses(first_model(_risks(random)), "observed_expected", 1)


@false_at_most(0.05, "interval")
def calibration_slope_at_a_prevalence(random):
    return _misses(first_model(_risks(random)), "calibration_slope", 1)


@false_at_most(0.05, "miscalibrated")
def right_risks_in_a_case_control_sample(random):
    return has_finding(_risks(random), "miscalibrated")


@found_at_least(0.9, "miscalibrated")
def risks_twice_too_high_in_a_case_control_sample(random):
    return has_finding(_risks(random, np.log(2)), "miscalibrated")
