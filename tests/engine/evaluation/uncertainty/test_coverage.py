"""The intervals that stand in where the usual ones fail. Their coverage is among the simulated conclusions."""

import numpy as np
import pytest
from scipy import stats
from scipy.optimize import brentq

from engine.evaluation.calibration.net_benefit import net_benefits, useful_range
from engine.evaluation.counts.margins import Margins
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.metrics.of_scores import class_auc
from engine.evaluation.uncertainty.dirichlet import mean_interval, posterior_draws, posterior_interval
from engine.evaluation.uncertainty.interval_warnings import unusual_intervals
from engine.evaluation.uncertainty.ranking_intervals import ks_interval, newcombe_interval
from engine.features.calibration.decision_curve import decision_curve_blocks
from engine.features.curves.ks import ks_blocks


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


def test_a_perfect_ranking_gets_a_score_interval_and_a_note_that_names_it(judged):
    def gap(theta):
        q1, q2 = theta / (2 - theta), 2 * theta**2 / (1 + theta)  # Hanley and McNeil's, for 15 cases a class
        return 1 - theta - 1.959964 * np.sqrt((theta * (1 - theta) + 14 * (q1 + q2 - 2 * theta**2)) / 225)

    shown = judged({"y": np.repeat([0, 1], 15), "s": np.arange(30)}).shown
    low = brentq(gap, 0.5, 0.999)
    assert shown.metric("auc").interval == pytest.approx((low, 1))
    assert shown.metric("gini").interval == pytest.approx((2 * low - 1, 1))
    assert "Newcombe" in str(shown.metric("auc").method) and "Newcombe" in str(unusual_intervals(shown).text)


def test_delongs_interval_stays_where_it_holds(judged, two_models):
    shown = judged({name: two_models(0)[name] for name in "ys"}).shown
    assert "DeLong" in str(shown.metric("auc").method) and unusual_intervals(shown) is None


def test_a_score_interval_widens_to_the_samples_own_variance():
    low, high = newcombe_interval(0.9, 0, 15, 45)
    wider_low, wider_high = newcombe_interval(0.9, 0.01, 15, 45)
    assert wider_low < low < 0.9 < high < wider_high < 1


def test_an_easy_class_keeps_an_interval_of_its_auc(judged, several_classes):
    columns, model = several_classes(0)
    shown = judged(columns | {"of_c0": (columns["y"] == "c0") * 1}, [model]).shown
    easy = class_auc(shown.one_vs_rest, 0, shown.uncertainty)
    assert 0.9 < easy.low < easy.high == 1 and unusual_intervals(shown) is None


def test_a_plain_mean_over_many_small_classes_has_no_interval(judged):
    truth = np.repeat([f"c{place}" for place in range(20)], 4)
    shown = judged({"y": truth, "p": np.roll(truth, 1)}).shown
    assert shown.metric("balanced_accuracy").interval is None and shown.metric("kappa").interval
    assert "many and small" in str(unusual_intervals(shown).text)


def test_a_costly_mistake_that_was_never_made_still_widens_the_interval():
    costs = np.array([0.0, 100.0])
    assert mean_interval(costs, np.array([200, 0]), costs) == pytest.approx(
        (0, 100 * stats.beta.ppf(0.975, 0.5, 200)), rel=0.1
    )


def test_the_interval_of_ks_leaves_out_zero_where_smirnovs_test_rejects():
    critical = stats.kstwobign.ppf(0.95) * np.sqrt(1 / 300 + 1 / 500)
    assert (
        ks_interval(0.5 + 0.99 * critical, 300, 0.5, 500)[0] == 0 < ks_interval(0.5 + 1.01 * critical, 300, 0.5, 500)[0]
    )


def test_the_interval_of_net_benefit_is_the_normal_one_in_a_large_sample():
    random = np.random.default_rng(0)
    risks = random.random(20_000)
    is_positive = random.random(20_000) < risks
    benefits = net_benefits(Sweep.of(risks, is_positive))
    gains = np.where(is_positive, 1, -0.3 / 0.7) * (risks >= 0.3)
    assert (benefits[29].low, benefits[29].high) == pytest.approx(
        stats.norm.interval(0.95, gains.mean(), stats.sem(gains)), abs=1e-4
    )
    low, high = useful_range(benefits)
    assert low < 0.1 and high > 0.9


@pytest.mark.parametrize("has_signal", [False, True])
def test_a_sentence_on_ks_or_net_benefit_needs_more_than_chance(judged, has_signal):
    random = np.random.default_rng(3)
    risks = random.random(300)
    shown = judged({"y": 1 * (random.random(300) < (risks if has_signal else 0.5)), "s": risks}).shown
    sweep = shown.model.sweep
    assert ("does better" in str(next(iter(decision_curve_blocks([shown], sweep))))) == has_signal
    assert ("furthest apart" in str(next(iter(ks_blocks(shown, sweep))))) == has_signal
