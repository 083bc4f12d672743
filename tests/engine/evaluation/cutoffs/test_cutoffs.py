"""The sweep and all that is read from it, against trying every cut-off on the rows."""

from dataclasses import astuple
from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from pytest import approx
from scipy.spatial import ConvexHull
from sklearn import metrics as sk

from engine.evaluation.costs.cost_matrix import BinaryCosts
from engine.evaluation.counts import sweep as sweep_module
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.cutoffs import training_fold
from engine.evaluation.cutoffs.cheapest import cheapest_step
from engine.evaluation.cutoffs.cross_validation import cross_validated_cutoff
from engine.evaluation.cutoffs.goals import best_step
from engine.evaluation.cutoffs.stability import cutoff_stability
from engine.evaluation.folds import assign_by_score
from engine.settings import Decision, Goal, ModelColumns

COSTS = [
    BinaryCosts(0, 1, 1, 0),
    BinaryCosts(0, 20, 1, 0),
    BinaryCosts(0, 0.1, 0.3, 0),  # ties that floats miss
    BinaryCosts(-1, 100, 1, 0),
    BinaryCosts(-5, -2, 4, 1),
    BinaryCosts(0, 0, 1, 0),
    BinaryCosts(0, 1, 0, 0),
    BinaryCosts(3, 1, 0, 2),  # mistakes are the cheaper
    BinaryCosts(1, 1, 1, 1),
]
GOALS = [
    *(Goal(kind) for kind in ("cheapest", "youden", "f1")),
    *(Goal(kind, share) for kind in ("sensitivity", "specificity", "precision") for share in (0.3, 0.7, 0.9, 1)),
    *(Goal("flag_at_most", rows) for rows in (0, 7, 1000)),
    *(Goal(kind, share) for kind in ("flag_share", "npv") for share in (0.25, 0.8, 1)),
]


@pytest.fixture(autouse=True)
def short_blocks(monkeypatch):
    """So that a few dozen rows cross the boundaries that millions do."""
    monkeypatch.setattr(sweep_module, "_BLOCK", 7)
    monkeypatch.setattr(training_fold, "_STRIDE", 4)


def invent(seed):
    random = np.random.default_rng(seed)
    rows = random.integers(20, 90)
    positive = np.concatenate([[True, True, False, False], random.random(rows - 4) < 0.4])
    score = np.round(random.standard_normal(rows) + random.choice([-1, 0, 1, 2]) * positive, seed % 3)
    score[random.integers(rows, size=2)] = np.inf, -np.inf
    return score, positive


def counts_at(score, positive, cutoff):
    flagged = np.zeros(len(score), bool) if cutoff is None else score >= cutoff
    return [int(np.count_nonzero(truly & said)) for truly in (positive, ~positive) for said in (flagged, ~flagged)]


@cache
def as_fractions(binary_costs):
    return [Fraction(str(cost)) for cost in astuple(binary_costs)[:4]]


def cost_of(counts, binary_costs):
    return sum(count * cost for count, cost in zip(counts, as_fractions(binary_costs), strict=True))


def every_cutoff(score):
    return [None, *sorted(set(score.tolist()), reverse=True)]


def slow_best(score, positive, goal, binary_costs):
    """The best cut-off in exact arithmetic, the first of equals. Raises LookupError when the goal is out of reach."""
    target, merits = Fraction(str(goal.target)), {}
    judge = {
        "cheapest": lambda *counts: (True, -cost_of(counts, binary_costs)),
        "youden": lambda tp, fn, fp, tn: (True, Fraction(tp, tp + fn) + Fraction(tn, tn + fp)),
        "f1": lambda tp, fn, fp, tn: (True, Fraction(2 * tp, 2 * tp + fp + fn)),
        "sensitivity": lambda tp, fn, fp, tn: (tp >= target * (tp + fn), (tn, tp)),
        "specificity": lambda tp, fn, fp, tn: (tp and tn >= target * (tn + fp), tp),
        "precision": lambda tp, fn, fp, tn: (tp and tp >= target * (tp + fp), tp),
        "flag_at_most": lambda tp, fn, fp, tn: (tp and tp + fp <= target, tp),
        "flag_share": lambda tp, fn, fp, tn: (tp and tp + fp <= target * (tp + fn + fp + tn), tp),
        "npv": lambda tp, fn, fp, tn: (tn + fn and tn >= target * (tn + fn), -tp - fp),
    }[goal.kind]
    for cutoff in every_cutoff(score):
        allowed, merit = judge(*counts_at(score, positive, cutoff))
        if allowed:
            merits[cutoff] = merit
    if not merits:
        raise LookupError
    return max(merits, key=merits.get)


@pytest.mark.parametrize("seed", range(12))
def test_each_step_counts_the_rows_at_or_above_its_cutoff(seed):
    score, positive = invent(seed)
    rising, falling = Sweep.of(score, positive), Sweep.of(-score, positive, lower_is_positive=True)
    for step, cutoff in enumerate(every_cutoff(score)):
        mirrored = cutoff and -cutoff
        assert (rising.cutoff(step), rising.step_at(cutoff)) == (cutoff, step)
        assert (falling.cutoff(step), falling.step_at(mirrored)) == (mirrored, step)
        assert np.ravel(rising.counts(step)).tolist() == counts_at(score, positive, cutoff)
        assert falling.counts(step) == rising.counts(step)
    assert np.ravel(rising.counts(rising.step_at(0.123))).tolist() == counts_at(score, positive, 0.123)


@pytest.mark.parametrize("block", [7, 1 << 16])
def test_a_long_sweep_and_its_hull_against_libraries(monkeypatch, block):
    monkeypatch.setattr(sweep_module, "_BLOCK", block)
    random = np.random.default_rng(0)
    positive = random.random(2 * block + 3000) < 0.6
    score = random.standard_normal(len(positive)) + positive
    sweep = Sweep.of(score, positive)
    false_positive_rate, sensitivity, _ = sk.roc_curve(positive, score, drop_intermediate=False)
    assert np.allclose(sweep.roc(np.arange(sweep.last_step + 1)), [false_positive_rate, sensitivity], atol=1e-12)
    below = [sweep.negatives, 0]
    corners = ConvexHull([*zip(sweep.fp.tolist(), sweep.tp.tolist(), strict=True), below]).vertices
    assert sweep.hull.tolist() == sorted(corners)[:-1]
    assert set(sweep.hull) <= set(sweep.drawn_steps)


@pytest.mark.parametrize("seed", range(20))
def test_every_goal_picks_the_best_cutoff_that_flags_fewest(seed):
    score, positive = invent(seed)
    sweep = Sweep.of(score, positive)
    for goal, binary_costs in [
        *((goal, COSTS[0]) for goal in GOALS),
        *((GOALS[0], binary_costs) for binary_costs in COSTS),
    ]:
        step = best_step(sweep, goal, binary_costs)
        if step is None:
            with pytest.raises(LookupError):
                slow_best(score, positive, goal, binary_costs)
        else:
            assert sweep.cutoff(step) == slow_best(score, positive, goal, binary_costs), (goal, binary_costs)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("miss", [1, 3.5])
def test_stability(seed, miss):
    score, positive = invent(seed)
    sweep, binary_costs = Sweep.of(score, positive), BinaryCosts(0, miss, 1, 0)
    stability, step = cutoff_stability(sweep, binary_costs), cheapest_step(sweep, binary_costs)
    costs = [cost_of(counts_at(score, positive, cutoff), binary_costs) for cutoff in every_cutoff(score)]
    near = [place for place, cost in enumerate(costs) if cost <= min(costs) * Fraction(105, 100)]
    first, last = stability.near_steps
    assert first <= step <= last and set(range(first, last + 1)) <= set(near)
    assert first - 1 not in near and last + 1 not in near

    def still_cheapest(ratio):
        return slow_best(score, positive, Goal("cheapest"), BinaryCosts(0, ratio, 1, 0)) == sweep.cutoff(step)

    low, high = stability.ratios
    assert low <= miss <= high
    assert still_cheapest(low + 1e-6) and still_cheapest(min(high, 1e6) - 1e-6)
    assert low == 0 or not still_cheapest(low - 1e-6)
    assert high == np.inf or not still_cheapest(high + 1e-6)


@pytest.mark.parametrize("seed", range(6))
def test_no_cutoff_in_the_near_range_loses_over_a_twentieth_of_a_thin_profit(seed):
    random = np.random.default_rng(seed)
    positive = random.random(2000) < 0.2
    sweep, binary_costs = Sweep.of(random.normal(size=2000) + positive, positive), BinaryCosts(0, 6, 0, -1)
    first, last = cutoff_stability(sweep, binary_costs).near_steps
    profits = sweep.negatives - sweep.fp - 6 * (sweep.positives - sweep.tp)
    assert first < last and profits[first : last + 1].min() >= 0.95 * profits.max() > 0


def test_there_is_no_stability_without_a_trade_off():
    assert cutoff_stability(Sweep.of(*invent(0)), BinaryCosts(0, 0, 1, 0)) is None


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(
    ("goal", "binary_costs"),
    [
        *((GOALS[0], binary_costs) for binary_costs in COSTS[:4]),
        *((goal, COSTS[1]) for goal in GOALS[1:12:2]),
        (GOALS[2], COSTS[0]),
    ],
)
def test_the_cross_validated_cutoff_against_choosing_on_each_fold_s_rows(seed, goal, binary_costs):
    score, positive = invent(seed)
    sweep = Sweep.of(score, positive)
    found = cross_validated_cutoff(sweep, goal, binary_costs)
    if found is None:
        assert best_step(sweep, goal, binary_costs) is None
        return
    fold = np.empty(len(score), int)
    for members, dealt in zip(
        (positive, ~positive), assign_by_score(sweep.positives, sweep.negatives, found.folds), strict=True
    ):
        rows = np.flatnonzero(members)
        fold[rows[np.argsort(-score[rows])]] = dealt
        assert np.ptp(np.bincount(dealt)) <= 1
    total = np.zeros(4, int)
    for held in (fold == each for each in range(found.folds)):
        try:
            cutoff = slow_best(score[~held], positive[~held], goal, binary_costs)
        except LookupError:
            cutoff = None
        total += counts_at(score[held], positive[held], cutoff)
    tp, fn, fp, tn = total.tolist()
    assert found.cost == approx(float(cost_of([tp, fn, fp, tn], binary_costs)))
    assert (found.sensitivity, found.specificity) == (tp / (tp + fn), tn / (tn + fp))


def test_where_the_cutoff_starts(judged):
    y = [1, 1, 0, 0]
    assert judged({"y": y, "p": y, "s": [0.4, 0.3, 0.2, 0.1]}).shown.rule.by == "answers"
    probabilities = judged({"y": y, "s": [0.4, 0.3, 0.2, 0.1]}).shown.rule
    assert (probabilities.cutoff, probabilities.goal) == (0.5, None)
    measurements = judged({"y": y, "s": [4, 3, 2, 1]})
    assert (measurements.shown.rule.cutoff, measurements.shown.rule.goal) == (3, Goal("youden"))
    assert "cutoff_tuned" in [finding.code for finding in measurements.findings()]
    assert judged({"y": [1, 1], "s": [4, 3]}).shown.rule.goal is None


def test_a_goal_out_of_reach_says_so(judged):
    decisions = (("s", Decision.aiming("precision", 0.9)),)
    evaluation = judged({"y": [0, 1, 1, 0], "s": [0.9, 0.8, 0.7, 0.1]}, decisions=decisions)
    assert evaluation.shown.rule.cutoff == 0.5
    assert "goal_unmet" in [finding.code for finding in evaluation.findings()]


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("cutoff", [None, 0.4, 0.405])
def test_the_rows_agree_with_the_matrix(judged, two_models, lower, cutoff):
    columns, models = two_models(0), [ModelColumns("p", "s", lower_is_positive=lower)]
    model_result = judged(columns, models, decisions=(("p", Decision.at(cutoff)),)).shown
    flagged = np.zeros(300, bool) if cutoff is None else columns["s"] <= cutoff if lower else columns["s"] >= cutoff
    assert (model_result.decided() == 0).tolist() == flagged.tolist()
    assert model_result.matrix.counts.tolist() == sk.confusion_matrix(columns["y"], flagged, labels=[1, 0]).tolist()


def test_least_expected_cost_row_by_row(judged, several_classes, monkeypatch):
    monkeypatch.setattr("engine.evaluation.counts.model_counts._BLOCK", 64)
    columns, model = several_classes(0)
    costs = np.random.default_rng(0).integers(1, 9, (4, 4)) * (1 - np.eye(4))
    cells = [(f"c{true}", f"c{answer}", cost) for (true, answer), cost in np.ndenumerate(costs)]
    model_result = judged(columns, [model], costs=cells, decisions=(("p", Decision("least_cost")),)).shown
    wanted = [
        min(range(4), key=lambda answer: sum(columns[f"of_c{true}"][row] * costs[true, answer] for true in range(4)))
        for row in range(300)
    ]
    assert model_result.decided().tolist() == wanted
    assert model_result.matrix.counts.tolist() == sk.confusion_matrix(columns["y"], [f"c{n}" for n in wanted]).tolist()
