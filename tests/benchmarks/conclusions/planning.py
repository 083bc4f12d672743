"""Whether a planned study, or a pilot with the further cases asked for, passes as often as was promised."""

import math
from functools import cache

import numpy as np
from scipy.special import ndtri

import engine
from tests.benchmarks.conclusions.study import answers, evaluate, first_model, found_at_least, labels

_plan = cache(engine.plan)
_as_promised = found_at_least(0.8, "passes", runs=50, quick_runs=6)


def _passes(is_positive, columns, **options):
    return first_model(evaluate(labels(is_positive), columns, **options))["criteria"][0]["met"]


def _sensitivity_passes(random, interval):
    positives = _plan(metric="sensitivity", expected=0.96, mark=0.9, interval=interval)["cases"]
    is_positive = np.arange(positives + 50) < positives
    columns = {"test": answers(random, is_positive, 0.96, 0.9)}
    return _passes(is_positive, columns, predicted="test", require="sensitivity.low>=0.9", interval=interval)


def _auc_passes(draw, expected, mark, prevalence):
    """`draw` takes which cases are positive, and returns their scores."""
    plan = _plan(metric="auc", expected=expected, mark=mark, prevalence=prevalence)
    is_positive = np.arange(plan["cases"]) < plan["positives"]
    return _passes(is_positive, {"marker": draw(is_positive)}, score="marker", require=f"auc.low>={mark}")


def _normal(random, auc, spread):
    """Return what draws normal scores with this AUC, where the positives' deviation is `spread` times the others'."""

    def draw(is_positive):
        noise = random.normal(size=len(is_positive))
        return 20 + np.where(is_positive, ndtri(auc) * np.hypot(1, spread) + spread * noise, noise)

    return draw


def _skewed(random, auc):
    """Return what draws exponential scores with this AUC."""
    return lambda is_positive: random.exponential(np.where(is_positive, auc / (1 - auc), 1))


@_as_promised
def a_planned_sensitivity(random):
    return _sensitivity_passes(random, "wilson")


@_as_promised
def a_planned_sensitivity_by_the_exact_interval(random):
    return _sensitivity_passes(random, "exact")


@_as_promised
def a_planned_auc_of_normal_scores(random):
    return _auc_passes(_normal(random, 0.85, spread=1), 0.85, 0.75, prevalence=0.5)


@_as_promised
def a_planned_auc_of_few_and_widely_spread_positives(random):
    return _auc_passes(_normal(random, 0.85, spread=2), 0.85, 0.75, prevalence=0.2)


@_as_promised
def a_planned_auc_of_skewed_scores_under_newcombe_s_interval(random):
    return _auc_passes(_skewed(random, 0.95), 0.95, 0.8, prevalence=0.5)


@cache
def _pilot_of_answers(require, prevalence):
    """Return a pilot with a sensitivity of 90% and a specificity of 92%, and the further cases that it needs."""
    is_positive = np.repeat([True, True, False, False], [45, 5, 12, 138])
    test = labels(np.repeat([True, False, True, False], [45, 5, 12, 138]))
    result = evaluate(labels(is_positive), {"test": test}, predicted="test", require=require, prevalence=prevalence)
    return is_positive, test, first_model(result)["criteria"][0]["more_needed"]


def _passes_with_further_answers(random, require, prevalence=None):
    is_positive, test, more = _pilot_of_answers(require, prevalence)
    further = random.random(more) < is_positive.mean()
    columns = {"test": np.append(test, answers(random, further, 0.9, 0.92))}
    return _passes(np.append(is_positive, further), columns, predicted="test", require=require, prevalence=prevalence)


@_as_promised
def further_cases_for_a_precision_at_the_real_rate(random):
    return _passes_with_further_answers(random, "precision.low>=0.3", prevalence=0.05)


@_as_promised
def further_cases_for_a_likelihood_ratio(random):
    return _passes_with_further_answers(random, "lr_positive.low>=8")


@_as_promised
def further_cases_for_a_kappa(random):
    return _passes_with_further_answers(random, "kappa.low>=0.72")


def _three_cases_a_subject(random, subjects, auc):
    """Return which cases are positive, and normal scores of which 70% of the variance is the subject's."""
    is_positive = np.repeat(np.arange(subjects) % 2 == 0, 3)
    noise = np.sqrt(0.7) * np.repeat(random.normal(size=subjects), 3) + np.sqrt(0.3) * random.normal(size=3 * subjects)
    return is_positive, 20 + noise + np.sqrt(2) * ndtri(auc) * is_positive


def _judged_by_subject(is_positive, marker, mark):
    columns = {"marker": marker, "patient": np.arange(len(marker)) // 3}
    result = evaluate(labels(is_positive), columns, score="marker", subject="patient", require=f"auc.low>={mark}")
    return first_model(result)


@cache
def _pilot_of_subjects():
    """Return a pilot, its AUC, a mark 0.05 under that, and the further cases that it needs."""
    is_positive, marker = _three_cases_a_subject(np.random.default_rng(1), 60, 0.8)
    auc = _judged_by_subject(is_positive, marker, 0.5)["metrics"]["auc"]["value"]
    mark = auc - 0.05
    return is_positive, marker, auc, mark, _judged_by_subject(is_positive, marker, mark)["criteria"][0]["more_needed"]


@_as_promised
def further_cases_for_an_auc_with_three_cases_a_subject(random):
    is_positive, marker, auc, mark, more = _pilot_of_subjects()
    further, further_marker = _three_cases_a_subject(random, math.ceil(more / 3), auc)
    judged = _judged_by_subject(np.append(is_positive, further), np.append(marker, further_marker), mark)
    return judged["criteria"][0]["met"]
