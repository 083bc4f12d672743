"""The pruned tree against slow, obvious searches, and on data whose truth is known."""

import math
from collections import Counter
from itertools import combinations, pairwise

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from engine.data.table import Table
from engine.features.tree.wording import all_of
from engine.models.tree.growing import GrowthRules, Sample, grow
from engine.models.tree.rules import rules
from engine.models.tree.split_explanation import explain_split, rows_at
from engine.settings.tree import Edit


def bits(labels):
    return sum(n * math.log2(len(labels) / n) for n in Counter(labels).values())


def mixed(seed, rows=300, classes=2):
    """A category and a number that both matter, each with holes, and a column of noise."""
    random = np.random.default_rng(seed)
    kind, x = random.integers(0, 6, rows), random.integers(0, 25, rows)
    y = np.where(random.random(rows) < 0.2, random.integers(0, classes, rows), (kind % 3 + (x > 11)) % classes)
    kind, x = (
        np.where(random.random(rows) < 0.08, "", cells) for cells in (np.array(list("pqrstu"))[kind], x.astype(str))
    )
    return {"kind": kind, "x": x, "noise": random.choice(list("vw"), rows), "y": np.char.add("k", y.astype(str))}


def worded(tree):
    return [(str(all_of(conditions)), tree.answer(leaf)) for leaf, conditions in rules(tree)]


def every_side(name, cells):
    """One side of each two-way split."""
    values = sorted(set(cells) - {""}, key=float if name == "x" else None)
    if name != "x":
        values = sorted(set(cells))
        return [set(some) for size in range(1, len(values)) for some in combinations(values, size)]
    lows = [set(values[:at]) for at in range(1, len(values) + 1)]
    return lows + [low | {""} for low in lows]


@pytest.mark.parametrize("seed", range(8))
def test_each_attributes_split_is_the_best_of_all_two_way_splits(learn, seed):
    columns = mixed(seed)
    fitted = learn(columns, learner="pruned", min_leaf=2)
    for node in range(len(fitted.tree.nodes)):
        explanation, y = explain_split(fitted, node), columns["y"][rows_at(fitted, node)]
        assert len(y) == fitted.tree.nodes.sizes[node]
        for candidate in explanation.candidates:
            cells = columns[candidate.attribute.name][explanation.rows]
            sides = [np.isin(cells, list(side)) for side in every_side(candidate.attribute.name, cells.tolist())]
            saved = [bits(y) - bits(y[s]) - bits(y[~s]) for s in sides if 2 <= s.sum() <= len(y) - 2]
            assert candidate.gain * candidate.allowed == pytest.approx(max(saved, default=0) / len(y), abs=1e-9)
        if asked := fitted.tree.split_attribute(node):
            assert explanation.best[0].attribute == asked


def test_the_gain_ratio_as_worked_by_hand(learn):
    root = explain_split(learn({"x": [1, 2, 3, 4, 5] * 8, "y": "uuvvv" * 8}, learner="pruned"), 0)
    weighed, entropy = root.best[0].weighed, bits("uuvvv") / 5
    assert weighed.chance == pytest.approx(math.log2(4) / 40)
    assert weighed.ratio == pytest.approx((entropy - 2 / 40) / entropy)
    assert weighed.price == 3


@pytest.mark.parametrize(("seed", "classes"), [(0, 2), (1, 2), (2, 3), (3, 4)])
def test_pruning_leaves_the_subtree_with_the_shortest_description(learn, seed, classes):
    fitted = learn(mixed(seed, classes=classes), learner="pruned")
    whole = grow(fitted.data, [Sample(fitted.data.rows)], GrowthRules(True, min_leaf=2), lambda: None)

    def shortest(node):
        counts = whole.nodes.counts[node]
        as_leaf = (bits(np.repeat(range(len(counts)), counts).tolist()), [counts.tolist()])
        if not (below := [shortest(child) for child in whole.nodes.children(node)]):
            return as_leaf
        price = whole.ways[node] + np.count_nonzero(counts) - 1
        return min(as_leaf, (price + below[0][0] + below[1][0], below[0][1] + below[1][1]))

    tree = fitted.tree
    assert 2 < tree.leaves < whole.nodes.is_leaf.sum()
    assert [tree.nodes.counts[leaf].tolist() for leaf, _ in rules(tree)] == shortest(0)[1]


def test_each_fold_is_pruned_by_its_own_training_rows(learn):
    columns, costs = mixed(4), (("k1", "k0", 4.0),)
    fitted, table = (
        learn(columns, validation="cv", folds=3, learner="pruned", min_leaf=2, costs=costs),
        Table.of(columns),
    )
    for fold in range(3):
        tested = fitted.validated.fold == fold
        alone = learn(table.take(np.flatnonzero(~tested)), learner="pruned", min_leaf=2, costs=costs).tree
        reached = alone.predict(table.take(np.flatnonzero(tested))).reached
        scores = fitted.table.column("Pruned p(k1)").cells.to_numpy()[tested]
        assert scores == pytest.approx(alone.nodes.probabilities(reached)[:, alone.classes.index("k1")])
        assert np.array(fitted.table.column("Pruned").cells.to_pylist())[tested].tolist() == list(
            map(alone.answer, reached)
        )


@pytest.mark.parametrize("classes", [2, 5])
def test_shuffled_labels_give_a_leaf_or_very_few_and_chance_performance(learn, classes):
    columns, random = mixed(0, 800, classes), np.random.default_rng(1)
    columns |= {f"n{at}": random.random(800).round(3) for at in range(3)}
    leaves = [learn(columns | {"y": random.permutation(columns["y"])}, learner="pruned").tree.leaves for _ in range(10)]
    assert max(leaves) <= 4 and np.median(leaves) == 1
    truth = random.permutation(columns["y"])
    scores = (
        learn(columns | {"y": truth}, validation="cv", learner="pruned").table.column("Pruned p(k0)").cells.to_numpy()
    )
    assert roc_auc_score(truth == "k0", scores) == pytest.approx(0.5, abs=0.06)


def test_it_finds_the_one_question_that_matters(learn, noisy):
    fitted = learn(noisy, validation="cv", learner="pruned")
    assert sorted(answer for _, answer in worded(fitted.tree)) == ["no", "yes"]
    assert fitted.tree.importances == {"a": 1}
    assert fitted.validated.score.accuracy > learn(noisy, validation="cv").validated.score.accuracy + 0.05


def test_a_split_that_gains_nothing_alone_stays_for_those_beneath_it(learn):
    fitted = learn({"a": "ppqq" * 20, "b": "rsrs" * 20, "y": "uvvu" * 20}, learner="pruned")
    assert (fitted.tree.leaves, fitted.training.accuracy) == (4, 1)


def test_missing_values_join_the_side_that_they_resemble(learn):
    table = {"x": [1, 2, 3, 4, ""] * 10, "y": "uuvvu" * 10}
    assert worded(learn(table, learner="pruned").tree) == [("(x ≤ 2.5 or missing)", "u"), ("x > 2.5", "v")]
    table = {"a": ["p", "q", "r", ""] * 10, "y": "uvuv" * 10}
    assert worded(learn(table, learner="pruned").tree) == [("a = (p or r)", "u"), ("a = (q or missing)", "v")]


def test_a_split_that_only_ranks_needs_twice_the_evidence_unless_it_lowers_the_cost(learn):
    table = {"a": "p" * 100 + "q" * 100, "y": "u" * 90 + "v" * 10 + "u" * 83 + "v" * 17}
    assert 1 < bits(table["y"]) - bits(table["y"][:100]) - bits(table["y"][100:]) < 2  # its price is 1
    costs = ((), (("v", "u", 2.0),), (("v", "u", 7.0),), (("v", "u", 30.0),))
    assert [learn(table, learner="pruned", costs=each).tree.leaves for each in costs] == [2, 1, 2, 1]


def test_a_probability_leans_on_the_overall_share_and_never_overturns_the_commonest_class(learn):
    nodes = learn({"a": "p" * 30 + "q" * 10, "y": "u" * 30 + "v" * 10}, learner="pruned").tree.nodes
    assert nodes.probabilities()[:, 1] == pytest.approx([0.25, 0.25 / 31, 10.25 / 11])
    tree = learn(mixed(5, classes=5), learner="pruned").tree
    assert (tree.errors == tree.nodes.sizes - tree.nodes.counts.max(axis=1)).all()


def test_a_split_made_by_hand_is_never_pruned(learn, noisy):
    tree = learn(noisy, learner="pruned", edits=(Edit((), "x", 0.25), Edit((("x", ">"),), None))).tree
    assert [rule for rule, _ in worded(tree)][-1] == "x > 0.25"
    assert tree.split_attribute(tree.follow([("x", "<=")])).name == "a"


@pytest.mark.parametrize("learner", ["id3", "pruned"])
def test_a_cutoff_moves_the_answers_in_order_of_probability(learn, learner):
    fitted = learn(mixed(6), validation="cv", learner=learner, max_depth=3)
    flagged = [np.count_nonzero(fitted.deciding(0, cutoff).tree.answers == 0) for cutoff in (0, 0.3, 0.7, math.inf)]
    assert flagged[0] == len(fitted.tree.nodes) and flagged[-1] == 0
    assert all(more > fewer for more, fewer in pairwise(flagged))
