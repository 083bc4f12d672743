"""The level-by-level ID3 against a slow, obvious one, written from the rules in the manual."""

import math
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from engine.data.table import Table
from engine.models.fitted import LearningTask
from engine.models.tree import gains
from engine.models.tree.learning import learn_tree
from engine.models.tree.split_explanation import explain_split
from engine.settings import Costs, Setup, TreeSettings


def entropy(rows):
    return -sum(n / len(rows) * math.log2(n / len(rows)) for n in Counter(r["y"] for r in rows).values())


def branch_of(value, threshold):
    if value is None or threshold is None:
        return value
    return "<=" if value <= threshold else ">"


def candidates(rows, names, min_leaf):
    for name in names:
        values = sorted({row[name] for row in rows} - {None})
        cuts = [(a + b) / 2 for a, b in pairwise(values)] + [math.inf] if name.startswith("x") else [None]
        for cut in cuts:
            parts = {}
            for row in rows:
                parts.setdefault(branch_of(row[name], cut), []).append(row)
            if len(parts) > 1 and min(map(len, parts.values())) >= min_leaf:
                gain = entropy(rows) - sum(len(part) / len(rows) * entropy(part) for part in parts.values())
                yield gain, name, cut, parts


def slow_id3(rows, names, settings, cost, above=()):
    line = (rows, *above)
    tied = list(dict.fromkeys(row["y"] for row in line[-1]))
    for group in line:
        losses = {label: sum(cost(row["y"], label) for row in group) for label in tied}
        tied = [label for label in tied if losses[label] == min(losses.values())]
    node = {"answer": tied[0], "rows": rows, "children": {}}
    options = list(candidates(rows, names, settings.min_leaf))
    if entropy(rows) > 0 and options and len(above) != settings.max_depth:
        best = max(option[0] for option in options)
        node["gain"], node["name"], node["cut"], parts = next(o for o in options if o[0] >= best - 1e-12)
        node["children"] = {key: slow_id3(part, names, settings, cost, line) for key, part in parts.items()}
    return node


def slow_answer(node, row):
    while node["children"] and (key := branch_of(row[node["name"]], node["cut"])) in node["children"]:
        node = node["children"][key]
    return node["answer"]


def random_case(seed):
    random = np.random.default_rng(seed)
    size = int(random.integers(12, 60))
    columns = {"y": ["k0", "k1", *(f"k{k}" for k in random.integers(0, random.integers(2, 5), size - 2))]}
    for place in range(random.integers(1, 5)):
        numeric, holes = random.random() < 0.5, random.choice([0, 0.2])
        drawn = [0, 1, 1, *random.integers(0, random.choice([2, 3, 6, 30]), size - 3).tolist()]
        values = [value / 4 - 1 if numeric else f"v{value}" for value in drawn]
        cells = [None if at > 2 and random.random() < holes else value for at, value in enumerate(values)]
        columns[f"x{place}" if numeric else f"c{place}"] = cells
    table = Table.of({name: ["" if c is None else c for c in cells] for name, cells in columns.items()})
    rows = [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]
    settings = TreeSettings(
        "y", folds=3, seed=seed, max_depth=[None, None, 2][seed % 3], min_leaf=[1, 1, 1, 2, 4][seed % 5]
    )
    settings = settings.but(included=tuple(columns))
    prices = {("k0", "k1"): 3.0, ("k1", "k1"): -1.0} if seed % 4 == 0 else {}
    costs = Costs(tuple((*pair, price) for pair, price in prices.items()))
    return table, rows, list(columns)[1:], settings, costs, lambda *pair: prices.get(pair, pair[0] != pair[1])


@pytest.fixture(params=[0, 10**6], ids=["sorted counts", "tabled counts"])
def either_way_of_counting(request, monkeypatch):
    monkeypatch.setattr(gains, "_CELLS_A_ROW", request.param)


@pytest.mark.usefixtures("either_way_of_counting")
def test_the_trees_are_the_same_node_for_node():
    for seed in range(60):
        table, rows, names, settings, costs, cost = random_case(seed)
        fitted = learn_tree(LearningTask(table, Setup(), costs), settings.but(validation="training"))
        tree = fitted.tree
        pairs = [(0, slow_id3(rows, names, settings, cost))]
        for node, slow in pairs:
            assert (tree.answer(node), tree.nodes.sizes[node]) == (slow["answer"], len(slow["rows"])), seed
            children = {tree.step(child)[1]: child for child in tree.nodes.children(node)}
            assert children.keys() == slow["children"].keys(), seed
            if children:
                best = explain_split(fitted, node).best[0]
                assert tree.split_attribute(node).name == best.attribute.name == slow["name"], seed
                assert best.gain == pytest.approx(slow["gain"], abs=1e-12)
                assert slow["cut"] is None or tree.nodes.threshold[node] == slow["cut"]
            pairs += [(child, slow["children"][key]) for key, child in children.items()]


@pytest.mark.parametrize(("method", "seeds"), [("cv", 30), ("holdout", 15), ("loo", 5)])
def test_each_tested_row_gets_the_answer_of_a_tree_grown_without_its_fold(method, seeds):
    for seed in range(seeds):
        table, rows, names, settings, costs, cost = random_case(seed)
        fitted = learn_tree(LearningTask(table, Setup(), costs), settings.but(validation=method))
        folds = fitted.validated.fold.tolist()
        trees = {
            fold: slow_id3([r for r, f in zip(rows, folds, strict=True) if f != fold], names, settings, cost)
            for fold in set(folds) - {-1}
        }
        expected = [slow_answer(trees[f], row) for row, f in zip(rows, folds, strict=True) if f >= 0]
        assert fitted.table.column("ID3").cells.to_pylist() == expected, seed
