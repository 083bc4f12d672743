import numpy as np
import pytest

from engine.evaluation.comparison.paired_tests import compare
from engine.evaluation.comparison.winner import judge_pairs
from engine.evaluation.direction import auc_of
from engine.settings import Decision, ModelColumns
from tests.benchmarks.false_winners import KINDS, false_winners

DEAR_MISS = [("1", "0", 20.0)]


def only_verdict(evaluation):
    (verdict,) = judge_pairs(compare(evaluation))
    return verdict


def test_equally_good_models_rarely_get_a_winner():
    assert np.mean([false_winners(kind, 25) for kind in KINDS]) <= 0.07


def test_the_same_ranking_on_another_scale_wins_nothing_whatever_the_costs(judged, two_models):
    columns = two_models(0, rows=3000)
    scores = {"y": columns["y"], "s": columns["s"], "t": columns["s"] / 2}
    for costs in ((), DEAR_MISS):
        verdict = only_verdict(judged(scores, costs=costs))
        assert verdict.pair.mcnemar.p < 0.001
        assert (list(verdict.leads), verdict.better) == (["auc"], None)
    chosen = tuple((name, Decision.at(0.5)) for name in "st")
    verdict = only_verdict(judged(scores, costs=DEAR_MISS, decisions=chosen))
    assert (verdict.deciding.criterion, verdict.better.name) == ("cost", "s")


def test_answers_are_judged_by_cost_once_it_is_typed(judged):
    columns = {
        "y": np.repeat([1, 0], [200, 800]),
        "p": np.repeat([1, 0], [120, 880]),
        "q": np.repeat([1, 0], [400, 600]),
    }
    assert only_verdict(judged(columns)).better.name == "p"
    assert only_verdict(judged(columns, costs=DEAR_MISS)).better.name == "q"


def test_answers_against_a_default_cutoff_get_no_verdict(judged, two_models):
    columns = two_models(0, rows=3000)
    models = [ModelColumns("p"), ModelColumns(score="t")]
    assert only_verdict(judged(columns, models)).deciding is None
    assert only_verdict(judged(columns, models, decisions=(("t", Decision.at(0.5)),))).better.name == "p"


def test_a_score_that_runs_backwards_neither_loses_nor_wins(judged, two_models):
    columns = two_models(0, rows=3000)
    verdict = only_verdict(judged({"y": columns["y"], "s": -columns["s"], "t": columns["t"]}))
    assert verdict.better is None and [model.name for model in verdict.backwards] == ["s"]


def test_the_difference_of_two_mean_aucs_has_the_jackknifes_error(judged):
    columns, models, _ = KINDS[-1](np.random.default_rng(3))
    verdict = only_verdict(judged(columns, models))
    y = columns["y"]

    def mean_auc(model, kept):
        wins = []
        for label in range(3):
            own, other = (columns[f"{model}{label}"][kept & side] for side in (y == label, y != label))
            wins.append((own[:, None] > other).mean())
        return np.mean(wins)

    without = [mean_auc("a", kept) - mean_auc("b", kept) for kept in ~np.eye(len(y), dtype=bool)]
    test, (first, second) = verdict.pair.delong, verdict.pair.models
    assert test.difference == auc_of(first).value - auc_of(second).value
    assert test.difference / test.z == pytest.approx(np.sqrt(np.var(without) * (len(y) - 1)), rel=0.05)
