"""DeLong's variances from every pair of rows, and the exact tests against libraries."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests

from engine.evaluation.comparison.paired_tests import compare
from engine.evaluation.counts.rows import Rows
from engine.evaluation.row_outcomes import RowFilter, row_outcomes
from engine.evaluation.uncertainty.delong import mean_auc_variance
from engine.evaluation.uncertainty.significance import fisher_p, holm, mcnemar_p
from engine.settings import ModelColumns

Z = stats.norm.ppf(0.975)


def wins(score, positive):
    """A row for each positive and a column for each negative."""
    return (np.sign(score[positive][:, None] - score[~positive]) + 1) / 2


def delong_variance(won):
    return won.mean(axis=1).var(ddof=1) / won.shape[0] + won.mean(axis=0).var(ddof=1) / won.shape[1]


@pytest.mark.parametrize(("seed", "decimals"), [(0, 1), (1, 2), (2, 9)])
@pytest.mark.parametrize("lower", [False, True])
def test_delong_single_and_paired(judged, two_models, monkeypatch, seed, decimals, lower):
    monkeypatch.setattr("engine.evaluation.counts.sweep._BLOCK", 7)
    columns = two_models(seed, decimals=decimals)
    first, second = (wins(columns[name], columns["y"] == 1) for name in "st")
    models = [ModelColumns("p", "s"), ModelColumns("q", "t", lower_is_positive=lower)]
    (pair,) = compare(judged(columns | {"t": -columns["t"] if lower else columns["t"]}, models))

    half = Z * delong_variance(first) ** 0.5
    assert pair.first.metric("auc").interval == approx((first.mean() - half, first.mean() + half))
    difference, error = (first - second).mean(), delong_variance(first - second) ** 0.5
    assert pair.delong.z == approx(difference / error)
    assert pair.delong.p == approx(2 * stats.norm.sf(abs(difference / error)))
    assert pair.delong.interval == approx((difference - Z * error, difference + Z * error))


def test_the_mean_auc_s_variance_against_a_jackknife_within_each_class(judged, several_classes):
    columns, model = several_classes(0, rows=150, classes=3)
    y = columns["y"]

    def mean_auc(rows):
        return np.mean([wins(columns[column][rows], y[rows] == name).mean() for name, column in model.class_scores])

    without = np.array([mean_auc(np.arange(150) != row) for row in range(150)])
    variance = sum(without[y == name].var() * (np.sum(y == name) - 1) for name, _ in model.class_scores)
    assert mean_auc_variance(judged(columns, [model]).shown.model) == approx(variance, rel=0.03)


def test_with_two_classes_the_mean_auc_is_the_auc(judged, several_classes):
    columns, model = several_classes(1, classes=2)
    metric = judged(columns, [model]).shown.metric
    assert metric("auc_ovr_macro").interval == approx(metric("auc").interval)


def test_decisions_and_costs_against_the_rows(judged, two_models):
    columns = two_models(3, rows=2000)
    y, p, q = columns["y"], columns["p"], columns["q"]
    evaluation = judged(columns, costs=[("1", "0", 5.0), ("0", "0", -1.0)])
    (pair,) = compare(evaluation)
    assert (pair.mcnemar.only_first, pair.mcnemar.only_second) == (sum((p == y) & (q != y)), sum((p != y) & (q == y)))
    assert pair.disagreements == sum(p != q)
    assert row_outcomes(evaluation, RowFilter("disagree", ("p", "q"))).picked.tolist() == list(np.flatnonzero(p != q))
    costs = np.array([[-1, 1], [5, 0]])
    differences = costs[y, p] - costs[y, q]
    half = Z * differences.std() * 2000**0.5
    assert pair.cost_difference == differences.sum()
    assert pair.cost_interval == approx((differences.sum() - half, differences.sum() + half), abs=0.1 * half)


def test_a_difference_that_rests_on_two_costly_rows_could_go_either_way(judged):
    y = [1] * 50 + [0] * 300
    p, q = [0] * 2 + y[2:50] + [1] * 40 + y[90:], [*y[:-30], *[1] * 30]
    (costly,) = compare(judged({"y": y, "p": p, "q": q}, costs=[("1", "0", 100.0)]))
    assert costly.cost_interval[0] < 0 < costly.cost_difference


def test_identical_models_do_not_differ(judged, two_models):
    columns = two_models(4)
    (pair,) = compare(judged(columns | {"q": columns["p"], "t": columns["s"] * 3}))
    assert (pair.delong.z, pair.delong.p, pair.mcnemar.p, pair.cost_difference) == (0, 1, 1, 0)
    assert not pair.curves_cross


def test_pairs_come_in_the_order_given_and_only_made_tests_are_corrected(judged, two_models):
    pairs = compare(judged(two_models(5), [ModelColumns(score="t"), ModelColumns("p"), ModelColumns(score="s")]))
    assert [(pair.first.name, pair.second.name) for pair in pairs] == [("t", "p"), ("t", "s"), ("p", "s")]
    assert (pairs[0].delong, pairs[2].delong, pairs[1].delong.p_holm) == (None, None, pairs[1].delong.p)
    corrected = multipletests([pair.mcnemar.p for pair in pairs], method="holm")[1]
    assert [pair.mcnemar.p_holm for pair in pairs] == approx(corrected)


@pytest.mark.parametrize("decimals", [0, 1, 9])
def test_markers_with_different_gaps_are_tested_on_the_rows_that_each_pair_has(judged, decimals):
    random = np.random.default_rng(decimals)
    sick = random.random(150) < 0.4
    scores = np.round(20 + sick + random.standard_normal((4, 150)), decimals)
    has = random.random((4, 150)) < [[1], [0.9], [0.7], [0.5]]
    columns = {name: np.where(has[at], scores[at].astype(str), "") for at, name in enumerate("abcd")}
    pairs = compare(judged(columns | {"y": sick.astype(int)}, [ModelColumns(score=name) for name in "abcd"]))
    for pair in pairs:
        places = ["abcd".index(model.name) for model in pair.models]
        shared = has[places].all(axis=0)
        first, second = (wins(scores[at, shared], sick[shared]) for at in places)
        flags = [scores[at, shared] >= model.rule.cutoff for at, model in zip(places, pair.models, strict=True)]
        assert (pair.cases, pair.disagreements) == (shared.sum(), (flags[0] != flags[1]).sum())
        assert pair.aucs == approx((first.mean(), second.mean()))
        assert pair.delong.z == approx((first - second).mean() / delong_variance(first - second) ** 0.5)
        assert pair.sensitivity.values == approx([flagged[sick[shared]].mean() for flagged in flags])
    corrected = multipletests([pair.delong.p for pair in pairs], method="holm")[1]
    assert [pair.delong.p_holm for pair in pairs] == approx(corrected)


def test_the_answers_of_markers_are_paired_only_when_asked_for_and_then_once(judged, two_models, monkeypatch):
    evaluation = judged(two_models(5), [ModelColumns(score="t"), ModelColumns(score="s")])
    counted = []
    joint_counts = Rows.joint_counts
    monkeypatch.setattr(Rows, "joint_counts", lambda *given: counted.append(given) or joint_counts(*given))
    (pair,) = compare(evaluation)
    assert pair.delong.p is not None and pair.disagreements and not counted
    assert pair.mcnemar.only_first + pair.mcnemar.only_second == pair.disagreements
    assert pair.cost_interval and len(counted) == 1


def test_curves_that_cross(judged):
    random, y = np.random.default_rng(0), np.repeat([1, 0], 500)
    s, t = (y + random.standard_normal(1000) * np.where(y, spread, 1) for spread in (3, 0.3))
    assert compare(judged({"y": y, "s": s, "t": t}))[0].curves_cross


@pytest.mark.parametrize("only", [(0, 0), (0, 1), (3, 3), (2, 11), (40, 17), (500_000, 501_500)])
def test_mcnemar(only):
    assert mcnemar_p(*only) == approx(mcnemar([[1, only[0]], [only[1], 1]], exact=True).pvalue)


def test_holm():
    ps = [0.04, 0.001, 0.03, 0.03, 0.6, 0.9]
    assert holm([None, *ps]) == [None, *map(approx, multipletests(ps, method="holm")[1])]


@pytest.mark.parametrize(
    "counts", [(0, 5, 10, 30), (5, 5, 10, 30), (12, 40, 90, 200), (3, 3, 9, 9), (49_000, 100_000, 500_000, 1_000_000)]
)
def test_fisher_is_twice_the_smaller_tail(counts):
    part, whole, all_parts, all_wholes = counts
    table = [[part, whole - part], [all_parts - part, all_wholes - whole - all_parts + part]]
    tail = min(stats.fisher_exact(table, side).pvalue for side in ("less", "greater"))
    assert fisher_p(*counts) == approx(min(1, 2 * tail), rel=1e-6)
