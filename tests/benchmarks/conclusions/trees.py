"""What is concluded of a tree that Gabarito grew, and whether its intervals hold for the tree that is delivered."""

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.metrics import roc_auc_score

import engine
from engine.analysis import analyse
from engine.api.frames import rows_source
from engine.api.options import Options
from engine.api.run import run
from engine.data.formats import read_table
from engine.evaluation.calibration.net_benefit import net_benefits
from engine.evaluation.saving import saving
from engine.features.overview.summary import summary
from engine.features.tree.decision import decided
from engine.settings import Costs
from tests.benchmarks.conclusions.study import false_at_most, found_at_least, has_finding, labels

_RUNS = {"runs": 50, "quick_runs": 4}
_RUNS_WHEN_TRUE = {"runs": 20, "quick_runs": 4}
_BEATS_A_COIN = "balanced_accuracy.low>=0.5"


def _cases(random, rows, signal=1.0):
    """Return five numbers a row, of which two bear on the class unless the signal is 0."""
    x = random.normal(size=(rows, 5))
    is_positive = random.random(rows) < expit(signal * (1.2 * x[:, 0] + 0.7 * x[:, 1]))
    return pd.DataFrame(x.round(2)).add_prefix("x").assign(truth=labels(is_positive))


def _grown(cases, **options):
    return run(rows_source(cases, "cases"), Options(target="truth", positive="yes", **options), learning=True)


@false_at_most(0.05, "interval", **_RUNS)
def the_net_benefit_of_a_pruned_tree(random):
    analysis = _grown(_cases(random, 300), method="pruned")
    new = _cases(random, 10_000)
    answers = analysis.tree.tree.predict(read_table(rows_source(new, "new")))
    shown = analysis.evaluation.shown
    found = net_benefits(shown.model.sweep, shown.uncertainty.refit_effect)[random.integers(9, 70)]
    flagged = answers.scores(answers.classes.index("yes")) >= found.threshold
    gains = np.where(new.truth == "yes", 1, -found.threshold / (1 - found.threshold))
    return not found.low <= (gains * flagged).mean() <= found.high


def _learn(cases, **options):
    return engine.learn(cases, target="truth", positive="yes", **options)


def _passes(cases, require=_BEATS_A_COIN, **options):
    return all(criterion["met"] for criterion in _learn(cases, require=require, **options)["validation"]["criteria"])


def _misses(random, key, **options):
    """Return whether a metric's interval misses what the final tree does on 10,000 new cases."""
    analysis = _grown(_cases(random, 300), **options)
    new = _cases(random, 10_000)
    answers = decided(analysis).tree.predict(read_table(rows_source(new, "new")))
    positive = answers.classes.index("yes")
    is_positive = (new.truth == "yes").to_numpy()
    is_right = (answers.predicted == positive) == is_positive
    truth = {
        "accuracy": is_right.mean(),
        "sensitivity": is_right[is_positive].mean(),
        "specificity": is_right[~is_positive].mean(),
        "auc": roc_auc_score(is_positive, answers.scores(positive)),
    }[key]
    estimate = analysis.evaluation.shown.metric(key)
    return not estimate.low <= truth <= estimate.high


def _saves(cases):
    analysis = _grown(cases, method="pruned", goal="cheapest")
    priced = analysis.settings.but(costs=Costs((("yes", "no", 1.5),)))
    return saving(analyse(analysis.inputs, priced, analysis).evaluation.shown).is_supported


def _beats_the_majority(cases):
    said = str(summary(_grown(cases, max_depth=3).evaluation.shown))
    return "for always answering" in said and "That lead" not in said


def _winner(cases):
    return _learn(cases, method="pruned", against="id3")["comparisons"]["Pruned|ID3"]["better"]


def _with_a_later_column(random, cases):
    return cases.assign(plan=np.where((cases.truth == "yes") & (random.random(len(cases)) < 0.6), "monthly", ""))


@false_at_most(0.05, "interval", **_RUNS)
def the_sensitivity_of_a_pruned_tree(random):
    return _misses(random, "sensitivity", method="pruned")


@false_at_most(0.05, "interval", **_RUNS)
def the_area_under_the_curve_of_a_pruned_tree(random):
    return _misses(random, "auc", method="pruned")


@false_at_most(0.05, "interval", **_RUNS)
def the_specificity_of_a_tree_at_a_goal(random):
    return _misses(random, "specificity", method="pruned", goal="sensitivity=0.8")


@false_at_most(0.05, "interval", **_RUNS)
def the_sensitivity_of_a_tree_by_a_holdout(random):
    return _misses(random, "sensitivity", method="pruned", validation="holdout")


@false_at_most(0.05, "interval", **_RUNS)
def the_accuracy_of_an_unpruned_tree(random):
    return _misses(random, "accuracy")


@false_at_most(0.025, "passes", **_RUNS)
def a_tree_on_noise_with_copied_rows_beats_a_coin(random):
    noise = _cases(random, 150, signal=0)
    return _passes(pd.concat([noise, *[noise[noise.truth == "yes"]] * 3]))


@false_at_most(0.025, "passes", **_RUNS)
def a_tree_on_noise_beats_a_coin_on_a_test_file_of_half_training_rows(random):
    noise = _cases(random, 300, signal=0)
    return _passes(noise[:200], test=noise[100:])


@false_at_most(0.025, "passes", **_RUNS)
def a_tree_on_noise_and_a_column_filled_in_later_beats_a_coin(random):
    return _passes(_with_a_later_column(random, _cases(random, 200, signal=0)), method="pruned")


@false_at_most(0.025, "passes", **_RUNS)
def a_tree_on_noise_beats_a_coin_at_its_best_cutoff(random):
    return _passes(_cases(random, 200, signal=0), max_depth=3, goal="youden")


@found_at_least(0.9, "passes", **_RUNS_WHEN_TRUE)
def a_tree_on_good_attributes_beats_a_coin_at_its_best_cutoff(random):
    return _passes(_cases(random, 400), method="pruned", goal="youden")


@false_at_most(0.025, "useful", **_RUNS)
def a_tree_on_noise_beats_the_majority(random):
    return _beats_the_majority(_cases(random, 200, signal=0))


@found_at_least(0.9, "useful", **_RUNS_WHEN_TRUE)
def a_tree_on_good_attributes_beats_the_majority(random):
    return _beats_the_majority(_cases(random, 400))


@false_at_most(0.025, "saves", **_RUNS)
def a_tree_on_noise_saves(random):
    return _saves(_cases(random, 300, signal=0))


@found_at_least(0.8, "saves", **_RUNS_WHEN_TRUE)
def a_tree_on_good_attributes_saves(random):
    return _saves(_cases(random, 600, signal=1.5))


@false_at_most(0.05, "better", **_RUNS)
def one_of_two_trees_on_noise_is_better(random):
    return _winner(_cases(random, 200, signal=0)) is not None


@found_at_least(0.8, "better", runs=20, quick_runs=2)
def a_pruned_tree_ranks_better_than_a_whole_one(random):
    return _winner(_cases(random, 1000)) == "Pruned"


@false_at_most(0.05, "overfits", **_RUNS)
def a_tree_of_one_good_question_overfits(random):
    return _grown(_cases(random, 300), max_depth=1).tree.overfitting.is_supported


@found_at_least(0.9, "overfits", **_RUNS_WHEN_TRUE)
def a_whole_tree_overfits(random):
    return _grown(_cases(random, 100)).tree.overfitting.is_supported


@false_at_most(0.01, "leak", **_RUNS)
def a_very_good_attribute_with_gaps_leaks(random):
    cases = _cases(random, 300, signal=5)
    cases["x2"] = cases.x2.where(random.random(300) < np.where(cases.truth == "yes", 0.7, 0.2))
    return has_finding(_learn(cases, method="pruned"), "attribute_leaks")


@found_at_least(0.95, "leak", **_RUNS_WHEN_TRUE)
def a_column_filled_in_later_leaks(random):
    return has_finding(_learn(_with_a_later_column(random, _cases(random, 100)), method="pruned"), "attribute_leaks")


@false_at_most(0.01, "copies", **_RUNS)
def rows_of_a_few_related_values_are_copies(random):
    cases = _cases(random, 400)
    numbers = cases.columns[:-1]
    cases[numbers] = (0.6 * cases[numbers] + random.normal(size=(400, 1))).round()
    return has_finding(_learn(cases, method="pruned"), "rows_duplicated")


@found_at_least(0.95, "copies", **_RUNS_WHEN_TRUE)
def a_tenth_of_the_rows_added_again_are_copies(random):
    cases = _cases(random, 200)
    return has_finding(_learn(pd.concat([cases, cases[:20]]), method="pruned"), "rows_duplicated")
