"""Whether one model is better than another, and whether one of many markers stands out."""

import numpy as np
from scipy.special import expit

from engine.analysis import Inputs, analyse_table
from engine.data.table import Table
from engine.features.compare.feature import CompareFeature
from engine.settings import Costs, Decision, ModelColumns, ModelSettings, Settings, Setup
from tests.benchmarks.conclusions.study import answers, false_at_most, found_at_least, labels

_DEAR_MISS = Costs((("yes", "no", 5.0),))


def _analyse(truth, columns, models, **settings):
    setup = Setup("truth", tuple(models), positive="yes" if "yes" in truth else None)
    return analyse_table(Inputs(), Table.of({"truth": truth, **columns}), Settings(setup=setup, **settings))


def _winners(analysis):
    return {verdict.better.name for verdict in CompareFeature(analysis).verdicts if verdict.better}


def _markers(random, positives, negatives, separations):
    """Return the truth, and markers that share some of their noise."""
    is_positive = np.arange(positives + negatives) < positives
    shared = 0.6 * random.standard_normal(len(is_positive))
    own = 0.8 * random.standard_normal((len(separations), len(is_positive)))
    return is_positive, np.outer(separations, is_positive) + shared + own


def _of_scores(is_positive, scores, **settings):
    columns = {f"s{place}": np.round(score, 4) for place, score in enumerate(scores)}
    return _analyse(labels(is_positive), columns, [ModelColumns(score=name) for name in columns], **settings)


def _kit_winners(random, positives, negatives, first, second, **settings):
    """Return the winners of two kits, each given as its sensitivity and specificity."""
    is_positive = np.arange(positives + negatives) < positives
    columns = {"first": answers(random, is_positive, *first), "second": answers(random, is_positive, *second)}
    return _winners(_analyse(labels(is_positive), columns, map(ModelColumns, columns), **settings))


@false_at_most(0.05, "better")
def equal_rankings_on_different_scales_with_costs_typed(random):
    is_positive, scores = _markers(random, 60, 240, [1.2, 1.2])
    return _winners(_of_scores(is_positive, expit(scores - [[2.5], [0]]), costs=_DEAR_MISS))


@false_at_most(0.05, "better")
def equal_markers_in_a_study_of_forty(random):
    return _winners(_of_scores(*_markers(random, 12, 28, [1.2, 1.2])))


@false_at_most(0.05, "better")
def equal_markers_in_four_grades(random):
    is_positive, scores = _markers(random, 40, 80, [1.2, 1.2])
    return _winners(_of_scores(is_positive, np.digitize(scores, [0, 0.8, 1.6])))


@false_at_most(0.05, "better")
def any_of_five_equal_markers(random):
    return _winners(_of_scores(*_markers(random, 40, 80, [1.2] * 5)))


@false_at_most(0.05, "better")
def an_equal_marker_measured_only_on_easy_cases(random):
    is_positive = np.arange(300) < 150
    is_easy = random.random(300) < 0.5
    first, second = random.standard_normal((2, 300)) + is_positive * np.where(is_easy, 2, 0.3)
    return _winners(_of_scores(is_positive, [first, np.where(is_easy, second, np.nan)]))


@false_at_most(0.05, "better")
def equal_scores_for_three_classes(random):
    truth = np.arange(90) % 3
    columns = {f"{model}{k}": (random.standard_normal(90) + (truth == k)).round(4) for model in "ab" for k in range(3)}
    models = [ModelColumns(class_scores=tuple((str(k), f"{model}{k}") for k in range(3))) for model in "ab"]
    return _winners(_analyse(truth.astype(str), columns, models))


@false_at_most(0.05, "better")
def equal_markers_each_at_its_cheapest_cutoff(random):
    by_model = tuple((name, ModelSettings(Decision.aiming("cheapest"))) for name in ("s0", "s1"))
    return _winners(_of_scores(*_markers(random, 60, 240, [1.2, 1.2]), costs=_DEAR_MISS, by_model=by_model))


@false_at_most(0.05, "better")
def equal_kits(random):
    return _kit_winners(random, 100, 300, (0.85, 0.85), (0.85, 0.85))


@false_at_most(0.05, "better")
def kits_of_equal_cost(random):
    return _kit_winners(random, 100, 300, (0.9, 0.6), (0.75, 0.85), costs=_DEAR_MISS)


@false_at_most(0.05, "better")
def a_more_accurate_kit_that_misses_half(random):
    return _kit_winners(random, 50, 950, (0.95, 0.94), (0.5, 0.995))


@false_at_most(0.05, "better")
def an_equal_assay_that_answers_equivocal_when_unsure(random):
    is_positive, (first, second) = _markers(random, 200, 200, [2, 2])
    columns = {"first": labels(first > 1), "second": np.where(abs(second - 1) < 0.7, "equivocal", labels(second > 1))}
    return _winners(_analyse(labels(is_positive), columns, map(ModelColumns, columns)))


@found_at_least(0.9, "better")
def a_kit_better_on_both(random):
    return _kit_winners(random, 150, 450, (0.93, 0.95), (0.8, 0.85)) == {"first"}


@found_at_least(0.9, "better")
def a_kit_that_costs_half(random):
    return _kit_winners(random, 100, 300, (0.9, 0.8), (0.6, 0.9), costs=_DEAR_MISS) == {"first"}


@found_at_least(0.9, "better")
def a_better_marker_with_a_fifth_missing(random):
    is_positive, (first, second) = _markers(random, 100, 200, [1.6, 0.8])
    return _winners(_of_scores(is_positive, [np.where(random.random(300) < 0.2, np.nan, first), second])) == {"s0"}


def _is_any_reversed(random, separations):
    evaluation = _of_scores(*_markers(random, 30, 30, separations)).evaluation
    return any(finding.code == "score_reversed" for finding in evaluation.findings())


@false_at_most(0.05, "backwards", quick_runs=6)
def any_of_twelve_useless_markers(random):
    return _is_any_reversed(random, [0] * 12)


@found_at_least(0.9, "backwards", quick_runs=6)
def one_of_twelve_markers_that_falls_with_the_disease(random):
    return _is_any_reversed(random, [-1.3] + [0] * 11)


def _is_leader_useful(random, separations):
    headline = str(CompareFeature(_of_scores(*_markers(random, 30, 30, separations))).described.headline)
    return headline.startswith("By AUC") and "coin toss" not in headline


@false_at_most(0.05, "useful", quick_runs=6)
def the_best_of_six_useless_markers(random):
    return _is_leader_useful(random, [0] * 6)


@found_at_least(0.9, "useful", quick_runs=6)
def the_one_good_marker_of_six(random):
    return _is_leader_useful(random, [1.3] + [0] * 5)
