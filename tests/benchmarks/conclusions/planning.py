"""Whether a study of the planned size passes its criterion as often as the plan promised."""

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
