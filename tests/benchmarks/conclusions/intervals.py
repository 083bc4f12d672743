"""How often each 95% interval misses its true value, and how often a score is called useful.

A population is large and invented, and its own metrics are the true values. A study draws subjects from it with
replacement. One that names several metrics checks one of them, taken at random, in each run.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import softmax

from engine.data.cases import Cases
from engine.data.classes import Classes
from engine.data.predictions import Predictions
from engine.data.sample_design import SampleDesign
from engine.evaluation.calibration.net_benefit import net_benefits, useful_range
from engine.evaluation.comparison.paired_tests import compare
from engine.evaluation.counts.counting import count_cases
from engine.evaluation.result import evaluate
from engine.settings import Costs, ModelColumns, Settings, Setup
from tests.benchmarks.conclusions.study import false_at_most, found_at_least

PROPORTIONS = ("accuracy", "sensitivity", "specificity", "precision", "npv")
RATIOS = ("lr_positive", "lr_negative")
OF_MATRIX = ("balanced_accuracy", "mcc", "kappa", "macro_f1", "weighted_f1")
OF_RISKS = ("observed_expected", "calibration_intercept", "calibration_slope")
HEAVY = Costs((("0", "1", 50.0),))
BY_AMOUNT = Costs((("0", "1", 0.0), ("1", "0", 0.0)), (("0", "1", 0.6), ("1", "0", 0.08)))
PROFIT = Costs((("0", "1", 0.0), ("1", "0", 0.0)), (("0", "1", 0.6), ("1", "1", -0.1)))
_MOST_ROWS = 200_000
_MOST_CELLS = 1_000_000

interval = false_at_most(0.05, "interval", runs=200)


@dataclass(frozen=True)
class Population:
    """Two models of equal merit, with right probabilities, that share half of their noise. Class 0 is the rarest."""

    lead: float = 1.0  # of the true class's score, in standard deviations. With two classes, the AUC is Φ(lead).
    imbalance: float = 1  # how many times commoner the last class is than the first
    classes: int = 2
    most_rows: int = 1  # of a subject
    correlation: float = 0  # between a subject's rows
    unevenness: float = 1  # the standard deviation of the amounts' logarithm
    costs: Costs | None = None
    has_no_signal: bool = False  # the true classes are shuffled


@cache
def _invented(population):
    """Return the subjects' sizes and, for each row, its true class, both models' probabilities and its amount."""
    random = np.random.default_rng(list(repr(population).encode()))
    rows = min(_MOST_ROWS, _MOST_CELLS // population.classes)
    sizes = random.integers(1, population.most_rows + 1, 2 * rows // (1 + population.most_rows))
    shares = np.geomspace(1, population.imbalance, population.classes)
    truth = random.choice(population.classes, len(sizes), p=shares / shares.sum()).repeat(sizes)

    def noise(lines):
        of_subjects = random.standard_normal((lines, len(sizes))).repeat(sizes, axis=1)
        of_rows = random.standard_normal(of_subjects.shape)
        return np.sqrt(population.correlation) * of_subjects + np.sqrt(1 - population.correlation) * of_rows

    signal = population.lead * (np.arange(population.classes)[:, None] == truth)
    shared = noise(population.classes)
    scores = [signal + (shared + noise(population.classes)) / np.sqrt(2) for _ in "AB"]
    chances = [softmax(population.lead * score + np.log(shares)[:, None], axis=0) for score in scores]
    amounts = np.exp(8 + population.unevenness * noise(1)[0])
    return sizes, random.permutation(truth) if population.has_no_signal else truth, chances, amounts


def _evaluation(population, drawn, models="A"):
    """Return the evaluation of some subjects, given by their places."""
    sizes, truth, chances, amounts = _invented(population)
    subjects = np.repeat(np.arange(len(drawn)), sizes[drawn])
    rows = np.arange(len(subjects)) + (np.cumsum(sizes)[drawn] - np.cumsum(sizes[drawn]))[subjects]
    two_way = population.classes == 2
    predictions = []
    for name, of_model in zip(models, chances, strict=False):
        own = of_model[:, rows]
        columns = ModelColumns(name, id=name)
        if two_way:
            answers = (own[0] < 1 / (1 + population.imbalance)).astype(np.int64)
            predictions.append(Predictions(name, columns, answers, own[0], "probability"))
        else:
            predictions.append(Predictions(name, columns, own.argmax(axis=0), class_scores=dict(enumerate(own))))
    design = SampleDesign(
        len(rows),
        given_subjects=subjects if population.most_rows > 1 else None,
        given_amounts=amounts[rows] if population.costs in (BY_AMOUNT, PROFIT) else None,
    )
    classes = Classes(tuple(map(str, range(population.classes))), 0 if two_way else None, two_way)
    setup = Setup(models=tuple(model.columns for model in predictions))
    cases = Cases(None, setup, classes, truth[rows], design, tuple(predictions), None, ())
    return evaluate(count_cases(cases), Settings(costs=population.costs or Costs()))


def _sample(random, population, subjects, models="A"):
    return _evaluation(population, random.integers(len(_invented(population)[0]), size=subjects), models)


@cache
def _whole(population, models="A"):
    return _evaluation(population, np.arange(len(_invented(population)[0])), models)


def _is_outside(true, ends):
    return ends is not None and not ends[0] <= true <= ends[1]


def _misses(random, population, subjects, *keys):
    key = keys[random.integers(len(keys))]
    true = _whole(population).shown.metric(key).value
    return _is_outside(true, _sample(random, population, subjects).shown.metric(key).interval)


def _cost_difference_misses(random, population, subjects):
    first, second = (result.metric("mean_cost").value for result in _whole(population, "AB").model_results)
    (pair,) = compare(_sample(random, population, subjects, "AB"))
    return _is_outside((first - second) * pair.first.matrix.cases, pair.cost_interval)


def _auc_difference_misses(random, population, subjects):
    (pair,) = compare(_sample(random, population, subjects, "AB"))
    return _is_outside(0, pair.delong and pair.delong.interval)


def _net_benefit_misses(random, population, subjects):
    place = random.integers(60)
    found = net_benefits(_sample(random, population, subjects).shown.model.sweep)[place]
    return _is_outside(_true_benefits(population)[place].model, (found.low, found.high))


@cache
def _true_benefits(population):
    return net_benefits(_whole(population).shown.model.sweep)


def _has_net_benefit(random, population, subjects):
    return useful_range(net_benefits(_sample(random, population, subjects).shown.model.sweep)) is not None


def _has_a_gap(random, population, subjects):
    return bool(_sample(random, population, subjects).shown.metric("ks").low)


FAIR = Population(1.0, 2)
STRONG = Population(1.645, 3)  # an AUC of 0.95
RARE = Population(1.2, 19)
NOISE = Population(0.7, 3, has_no_signal=True)
TEN_CLASSES = Population(2.5, 10, classes=10)
FIFTY_CLASSES = Population(3.0, classes=50)
SUBJECTS = Population(1.0, 2, most_rows=10, correlation=0.6)
STRONG_SUBJECTS = Population(1.7, 5, most_rows=10, correlation=0.8)
COSTLY_MISSES = Population(2.0, 9, costs=HEAVY)
UNEVEN = Population(0.8, 19, unevenness=2, costs=BY_AMOUNT)


@interval
def proportions_in_200_cases(random):
    return _misses(random, FAIR, 200, *PROPORTIONS)


@interval
def proportions_with_five_positives(random):
    return _misses(random, RARE, 100, *PROPORTIONS)


@interval
def proportions_in_30_subjects(random):
    return _misses(random, SUBJECTS, 30, *PROPORTIONS)


@interval
def likelihood_ratios_in_60_cases(random):
    return _misses(random, STRONG, 60, *RATIOS)


@interval
def f1_with_five_positives(random):
    return _misses(random, RARE, 100, "f1")


@interval
def balanced_accuracy_with_five_positives(random):
    return _misses(random, RARE, 100, "balanced_accuracy")


@interval
def matrix_metrics_with_few_mistakes(random):
    return _misses(random, STRONG, 30, *OF_MATRIX)


@interval
def matrix_metrics_of_ten_uneven_classes_in_100_cases(random):
    return _misses(random, TEN_CLASSES, 100, *OF_MATRIX)


@false_at_most(0.05, "interval", quick_runs=6)
def matrix_metrics_of_fifty_classes_in_250_cases(random):
    return _misses(random, FIFTY_CLASSES, 250, *OF_MATRIX)


@interval
def matrix_metrics_in_30_subjects(random):
    return _misses(random, STRONG_SUBJECTS, 30, *OF_MATRIX)


@interval
def a_fair_auc_in_200_cases(random):
    return _misses(random, FAIR, 200, "auc")


@interval
def a_fair_auc_in_60_cases(random):
    return _misses(random, FAIR, 60, "auc")


@interval
def a_high_auc_in_60_cases(random):
    return _misses(random, STRONG, 60, "auc")


@interval
def a_high_auc_in_300_cases(random):
    return _misses(random, STRONG, 300, "auc")


@interval
def an_auc_with_five_positives(random):
    return _misses(random, RARE, 100, "auc")


@interval
def a_high_auc_in_80_subjects(random):
    return _misses(random, STRONG_SUBJECTS, 80, "auc")


@interval
def a_mean_auc_of_ten_uneven_classes_in_200_cases(random):
    return _misses(random, TEN_CLASSES, 200, "auc_ovr_macro")


@interval
def a_difference_of_high_aucs_in_60_cases(random):
    return _auc_difference_misses(random, STRONG, 60)


@interval
def a_difference_of_fair_aucs_in_30_subjects(random):
    return _auc_difference_misses(random, SUBJECTS, 30)


@interval
def ks_of_noise_in_200_cases(random):
    return _misses(random, NOISE, 200, "ks")


@interval
def ks_of_a_strong_score_in_60_cases(random):
    return _misses(random, STRONG, 60, "ks")


@interval
def a_brier_score_with_five_positives(random):
    return _misses(random, RARE, 100, "brier")


@interval
def a_brier_score_with_few_mistakes(random):
    return _misses(random, STRONG, 60, "brier")


@interval
def a_brier_score_in_200_cases(random):
    return _misses(random, FAIR, 200, "brier")


@interval
def calibration_with_five_positives(random):
    return _misses(random, RARE, 100, *OF_RISKS)


@interval
def calibration_in_80_subjects(random):
    return _misses(random, STRONG_SUBJECTS, 80, *OF_RISKS)


@interval
def net_benefit_in_100_cases(random):
    return _net_benefit_misses(random, FAIR, 100)


@interval
def net_benefit_in_30_subjects(random):
    return _net_benefit_misses(random, SUBJECTS, 30)


@interval
def a_cost_with_a_few_costly_misses(random):
    return _misses(random, COSTLY_MISSES, 250, "mean_cost")


@interval
def a_difference_in_cost_with_a_few_costly_misses(random):
    return _cost_difference_misses(random, COSTLY_MISSES, 250)


@interval
def a_cost_by_very_uneven_amounts(random):
    return _misses(random, UNEVEN, 2000, "mean_cost")


@interval
def a_difference_in_cost_by_very_uneven_amounts(random):
    return _cost_difference_misses(random, UNEVEN, 500)


@interval
def a_profit_by_amounts_in_80_subjects(random):
    return _misses(random, Population(1.0, 4, most_rows=10, correlation=0.6, costs=PROFIT), 80, "mean_cost")


@found_at_least(0.95, "interval")
def a_high_auc_in_60_cases_is_shown_to_be_good(random):
    return _sample(random, STRONG, 60).shown.metric("auc").low > 0.7


@found_at_least(0.9, "interval")
def a_cost_by_ordinary_amounts_is_known_within_a_half(random):
    cost = _sample(random, Population(0.8, 4, costs=BY_AMOUNT), 2000).shown.metric("mean_cost")
    return 0.5 * cost.value < cost.low and cost.high < 1.5 * cost.value


@false_at_most(0.05, "useful")
def noise_has_a_net_benefit_in_200_cases(random):
    return _has_net_benefit(random, NOISE, 200)


@false_at_most(0.05, "useful")
def noise_has_a_net_benefit_in_5000_cases(random):
    return _has_net_benefit(random, NOISE, 5000)


@found_at_least(0.95, "useful")
def a_fair_model_has_a_net_benefit_in_200_cases(random):
    return _has_net_benefit(random, FAIR, 200)


@false_at_most(0.05, "useful")
def noise_parts_the_classes_by_ks(random):
    return _has_a_gap(random, NOISE, 1000)


@found_at_least(0.95, "useful")
def a_fair_score_parts_the_classes_by_ks(random):
    return _has_a_gap(random, FAIR, 100)
