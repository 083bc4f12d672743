"""A slice of the coverage simulation, and each cause of the `interval_unreliable` finding."""

import numpy as np
import pytest

from engine.evaluation.counts.margins import Margins
from engine.evaluation.metrics.of_scores import class_auc
from engine.evaluation.uncertainty.dirichlet import posterior_draws, posterior_interval
from engine.evaluation.uncertainty.interval_warnings import why_unreliable
from tests.benchmarks.coverage import Scenario, simulate


@pytest.mark.parametrize("scenario", [Scenario(2, 300, 4, "good"), Scenario(10, 200, 1, "weak")], ids=str)
def test_few_intervals_miss_in_silence(scenario):
    samples = 40
    records = simulate(scenario, samples, size=10_000)
    assert records["accuracy"].warned < samples / 4
    assert sum(record.silent_misses for record in records.values()) < 0.1 * samples * len(records)
    assert max(record.silent_misses for record in records.values()) <= 0.2 * samples


def test_an_average_over_fifty_classes_is_not_led_astray_by_bias():
    """The weighted precision is the most biased of them."""

    def measure(margins):
        return margins.weighted_mean(margins.precisions())

    shares = (0.35 * np.eye(50) + 0.65 / 50) / 50
    true, random, covered = measure(Margins.of(shares)), np.random.default_rng(0), 0
    for counts in random.multinomial(1000, shares.ravel(), 40).reshape(-1, 50, 50):
        low, high = posterior_interval(measure, posterior_draws(counts), float(measure(Margins.of(counts))))
        covered += low <= true <= high
    assert covered >= 36


def rows_of(tp, fn, fp, tn):
    counts = [tp, fn, fp, tn]
    return {"y": np.repeat([1, 1, 0, 0], counts), "p": np.repeat([1, 0, 1, 0], counts)}


@pytest.mark.parametrize(
    ("columns", "miss", "reason"),
    [
        (rows_of(40, 10, 15, 35), 20, "None"),
        (rows_of(4, 5, 15, 80), 1, "“1” has only 9 cases"),
        (rows_of(0, 0, 15, 80), 1, "only one class"),
        (rows_of(48, 2, 3, 47), 1, "handful of mistakes"),
        (rows_of(2, 48, 3, 47), 1, "one of the two answers"),
        (rows_of(48, 2, 30, 170), 1, "None"),
        (rows_of(48, 2, 30, 170), 20, "handful of costly mistakes"),
        (rows_of(50, 0, 30, 170), 20, "handful of costly mistakes"),
        (rows_of(40, 10, 15, 35) | {"s": [7] * 100}, 1, "no width"),
        (rows_of(40, 10, 15, 35) | {"s": [60.5, *range(99, 50, -1), *range(49), 70.5]}, 1, "out of order"),
    ],
)
def test_why_an_interval_is_unreliable(judged, columns, miss, reason):
    assert reason in str(why_unreliable(judged(columns, costs=[("1", "0", miss)]).shown))


def test_one_easy_class_loses_its_auc_s_interval_and_raises_nothing(judged, several_classes):
    columns, model = several_classes(0)
    model_result = judged(columns | {"of_c0": (columns["y"] == "c0") * 1}, [model]).shown
    assert [
        class_auc(model_result.one_vs_rest, place, model_result.uncertainty).interval is None for place in range(4)
    ] == [
        True,
        False,
        False,
        False,
    ]
    assert why_unreliable(model_result) is None
