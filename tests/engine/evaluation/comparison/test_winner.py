from itertools import product

import numpy as np
import pytest

from engine.evaluation.comparison.paired_tests import compare
from engine.evaluation.comparison.winner import judge_pairs
from engine.evaluation.direction import auc_of
from engine.settings import Decision, ModelColumns

DEAR_MISS = [("1", "0", 20.0)]


def only_verdict(evaluation):
    (verdict,) = judge_pairs(compare(evaluation))
    return verdict


def test_the_same_ranking_on_another_scale_wins_nothing_whatever_the_costs(judged, two_models):
    columns = two_models(0, rows=3000)
    scores = {"y": columns["y"], "s": columns["s"], "t": columns["s"] / 2}
    for costs in ((), DEAR_MISS):
        verdict = only_verdict(judged(scores, costs=costs))
        assert verdict.pair.mcnemar.p < 0.001
        assert (list(verdict.leads), verdict.better) == (["auc"], None)
    chosen = tuple((name, Decision.at(0.5)) for name in "st")
    verdict = only_verdict(judged(scores, costs=DEAR_MISS, decisions=chosen))
    assert (verdict.question, verdict.better.name) == ("cost", "s")


def test_answers_are_judged_by_cost_once_it_is_typed(judged):
    columns = {
        "y": np.repeat([1, 0], [200, 800]),
        "p": np.repeat([1, 0], [120, 880]),
        "q": np.repeat([1, 0], [400, 600]),
    }
    assert only_verdict(judged(columns)).is_trade
    assert only_verdict(judged(columns, costs=DEAR_MISS)).better.name == "q"


def test_answers_against_a_default_cutoff_get_no_verdict(judged, two_models):
    columns = two_models(0, rows=3000)
    models = [ModelColumns("p"), ModelColumns(score="t")]
    assert only_verdict(judged(columns, models)).question is None
    assert only_verdict(judged(columns, models, decisions=(("t", Decision.at(0.5)),))).better.name == "p"


def test_a_score_that_runs_backwards_neither_loses_nor_wins(judged, two_models):
    columns = two_models(0, rows=3000)
    verdict = only_verdict(judged({"y": columns["y"], "s": -columns["s"], "t": columns["t"]}))
    assert verdict.better is None and [model.name for model in verdict.backwards] == ["s"]


def test_the_difference_of_two_mean_aucs_has_the_jackknifes_error(judged):
    random = np.random.default_rng(3)
    columns = {"y": np.arange(90) % 3}
    for model, label in product("ab", range(3)):
        columns[f"{model}{label}"] = np.round(random.standard_normal(90) + (columns["y"] == label), 4)
    models = [ModelColumns(class_scores=tuple((str(k), f"{model}{k}") for k in range(3))) for model in "ab"]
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


def kit(caught, cleared):
    """Return answers to 100 positives and then 400 negatives, of which so many are right."""
    return np.repeat(["1", "0", "0", "1"], [caught, 100 - caught, cleared, 400 - cleared]).astype(object)


KIT_TRUTH = np.repeat([1, 0], [100, 400])


@pytest.mark.parametrize(
    ("rival", "better", "is_trade"),
    [
        ((70, 300), "p", False),
        ((90, 300), "p", False),
        ((91, 300), None, True),
        ((60, 399), None, True),
        ((88, 359), None, False),
    ],
)
def test_a_winner_is_clearly_ahead_on_one_rate_and_not_behind_on_the_other(judged, rival, better, is_trade):
    verdict = only_verdict(judged({"y": KIT_TRUTH, "p": kit(90, 360), "q": kit(*rival)}))
    assert verdict.question == "sensitivity_and_specificity"
    assert (verdict.better and verdict.better.name, verdict.is_trade) == (better, is_trade)


def test_with_no_class_looked_for_accuracy_decides(judged):
    y = np.arange(90) % 3
    verdict = only_verdict(judged({"y": y, "p": y, "q": np.where(np.arange(90) < 30, 0, y)}))
    assert (verdict.question, verdict.better.name) == ("accuracy", "p")


@pytest.mark.parametrize("costs", [(), DEAR_MISS])
@pytest.mark.parametrize(("unanswered", "better"), [(3, "p"), (80, None)])
def test_a_win_must_hold_with_no_result_counted_as_wrong(judged, costs, unanswered, better):
    answers = kit(95, 390)
    answers[: unanswered // 2] = answers[100 : 100 + unanswered] = "equivocal"
    columns = {"y": KIT_TRUTH, "p": list(answers), "q": list(kit(80, 350))}
    verdict = only_verdict(judged(columns, [ModelColumns("p"), ModelColumns("q")], costs=costs))
    assert (verdict.better and verdict.better.name, verdict.falls_in_worst_case) == (better, better is None)


def test_a_score_with_no_result_ranks_those_cases_wrongly_in_the_worst_case(judged, two_models):
    columns = two_models(0)
    is_open = np.arange(300) < 100
    rival = {"y": columns["y"], "t": columns["t"]}
    models = [ModelColumns(score="s"), ModelColumns(score="t")]
    (pair,) = compare(judged(rival | {"s": np.where(is_open, "invalid", columns["s"].astype(str))}, models))
    (wrong,) = compare(judged(rival | {"s": np.where(is_open, 1.001 - 1.002 * columns["y"], columns["s"])}, models))
    assert (pair.cases, pair.worst_case.cases) == (200, 300)
    assert pair.worst_case.delong.z == pytest.approx(wrong.delong.z)


def test_a_cutoff_chosen_on_these_rows_can_lose_but_not_win(judged, two_models):
    columns = two_models(0, rows=3000)
    scores = {"y": columns["y"], "s": columns["s"], "t": np.random.default_rng(1).permutation(columns["t"])}
    costs = [("1", "0", 2.0)]
    tuned = Decision.aiming("youden")
    flattered = only_verdict(judged(scores, costs=costs, decisions=(("s", tuned), ("t", Decision.at(0.5)))))
    assert flattered.better is None and flattered.conclusion.verdict == "not_verifiable"
    beaten = only_verdict(judged(scores, costs=costs, decisions=(("s", Decision.at(0.5)), ("t", tuned))))
    assert beaten.better.name == "s"


def test_costs_are_compared_at_the_prevalence_of_real_use(judged):
    columns = {"y": KIT_TRUTH, "p": kit(90, 320), "q": kit(60, 396)}
    assert only_verdict(judged(columns, costs=DEAR_MISS)).better.name == "p"
    rare = only_verdict(judged(columns, costs=DEAR_MISS, prevalence=0.01, population=1000))
    assert rare.better.name == "q"
    assert rare.pair.costs == pytest.approx((10 * 0.1 * 20 + 990 * 0.2, 10 * 0.4 * 20 + 990 * 0.01))
    error = np.hypot(200 * np.sqrt(0.3 * 0.7 / 100), 990 * np.sqrt(0.19 * 0.81 / 400))
    assert np.ptp(rare.pair.cost_interval) == pytest.approx(2 * 1.96 * error, rel=0.06)
