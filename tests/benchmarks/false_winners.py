"""How often a winner is declared among equally good models: `python -m tests.benchmarks.false_winners [DRAWS]`."""

import sys

import numpy as np

from engine.analysis import Inputs, analyse_table
from engine.data.table import Table
from engine.evaluation.comparison.paired_tests import compare
from engine.evaluation.comparison.winner import judge_pairs
from engine.settings import Costs, Decision, ModelColumns, ModelSettings, Settings, Setup

DEAR_MISS = Costs((("1", "0", 5.0),))


def _measured(random, positives, negatives, models=2, separation=1.2):
    y = np.repeat([1, 0], [positives, negatives])
    noise = 0.6 * random.standard_normal(len(y)) + 0.8 * random.standard_normal((models, len(y)))
    return y, separation * y + noise


def _scores(y, values, **settings):
    columns = {f"s{place}": np.round(score, 4) for place, score in enumerate(values)}
    return {"y": y, **columns}, [ModelColumns(score=name) for name in columns], settings


def _answers(random, rates, **settings):
    """Each model has its own sensitivity and specificity, on 100 positives and 300 negatives."""
    y = np.repeat([1, 0], [100, 300])
    right = [random.random(len(y)) < np.where(y, *rate) for rate in rates]
    columns = {f"p{place}": np.where(hit, y, 1 - y) for place, hit in enumerate(right)}
    return {"y": y, **columns}, [ModelColumns(name) for name in columns], settings


def probabilities_on_different_scales(random, **settings):
    y, values = _measured(random, 60, 240)
    return _scores(y, 1 / (1 + np.exp(np.array([[2.5], [0.0]]) - values)), **settings)


def costs_typed_but_cutoffs_default(random):
    return probabilities_on_different_scales(random, costs=DEAR_MISS)


def markers_in_a_small_study(random):
    return _scores(*_measured(random, 12, 28))


def grades(random):
    y, values = _measured(random, 40, 80)
    return _scores(y, np.digitize(values, [0, 0.8, 1.6]))


def five_markers(random):
    return _scores(*_measured(random, 40, 80, models=5))


def answers_of_equal_accuracy(random):
    return _answers(random, [(0.9, 0.8), (0.6, 0.9)])


def answers_of_equal_cost(random):
    return _answers(random, [(0.9, 0.6), (0.75, 0.85)], costs=DEAR_MISS)


def each_at_its_cheapest_cutoff(random):
    by_model = tuple((name, ModelSettings(Decision.aiming("cheapest"))) for name in ("s0", "s1"))
    return _scores(*_measured(random, 60, 240), costs=DEAR_MISS, by_model=by_model)


def scores_for_three_classes(random):
    y, columns, models = np.arange(90) % 3, {}, []
    for model in "ab":
        scores = np.round(random.standard_normal((3, len(y))) + np.eye(3)[:, y], 4)
        columns |= {f"{model}{label}": scores[label] for label in range(3)}
        models.append(ModelColumns(class_scores=tuple((str(label), f"{model}{label}") for label in range(3))))
    return {"y": y, **columns}, models, {}


KINDS = (
    *(probabilities_on_different_scales, costs_typed_but_cutoffs_default, markers_in_a_small_study, grades),
    *(five_markers, answers_of_equal_accuracy, answers_of_equal_cost, each_at_its_cheapest_cutoff),
    scores_for_three_classes,
)


def false_winners(kind, draws):
    random, declared = np.random.default_rng(KINDS.index(kind)), 0
    for _ in range(draws):
        columns, models, settings = kind(random)
        analysis = analyse_table(Inputs(), Table.of(columns), Settings(setup=Setup("y", tuple(models)), **settings))
        declared += any(verdict.better for verdict in judge_pairs(compare(analysis.evaluation)))
    return declared / draws


if __name__ == "__main__":
    for kind in KINDS:
        print(f"{kind.__name__:36}{false_winners(kind, int(sys.argv[1]) if sys.argv[1:] else 1000):.1%}", flush=True)
