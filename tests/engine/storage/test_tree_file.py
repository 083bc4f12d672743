import json
import random
from pathlib import Path

import pytest

from engine.base.problems import Problem
from engine.data.table import Table
from engine.models.tree.rules import rules
from engine.settings import LabelRules, Setup
from engine.storage.tree_file import open_tree, save_tree

TRAINING = {"a": ["p", "p", "q", "q", "", "r.", "r"], "x": [1, 2, 3, "", 5, 6, 6], "y": "uvuvvuu"}
NEW = Table.of({"X": [1, 9, "", 7, 1], " a": ["p", "P", "q", "r.", "new"]})


@pytest.fixture
def saved(learn, tmp_path):
    tree = learn(TRAINING, attribute_rules=(("a", LabelRules(renames=(("r.", "r"),))),)).tree
    save_tree(tree, tmp_path / "tree.json")
    return tree, tmp_path / "tree.json"


def test_a_saved_tree_answers_as_before(saved):
    tree, path = saved
    opened = open_tree(path)
    assert list(rules(opened)) == list(rules(tree))
    assert opened.predict(NEW).reached.tolist() == tree.predict(NEW).reached.tolist()


def test_a_tree_file_of_version_1_still_opens(example):
    tree = open_tree(Path(__file__).parent / "samples" / "v1-loans.json")
    assert tree.predict(example("emprestimo_teste")).totals == {"sim": 6, "não": 1}


def test_the_renamed_categories_of_a_version_1_tree_are_still_reached():
    tree = open_tree(Path(__file__).parent / "samples" / "v1-renamed-tree.json")
    predictions = tree.predict(Table.of({"smokes": ["1", "0", "sick"]}))
    assert [tree.answer(node) for node in predictions.reached] == ["sick", "well", "sick"]
    assert not predictions.findings


def test_a_pruned_tree_of_version_2_opens_with_its_groups_its_probabilities_and_its_cutoff():
    tree = open_tree(Path(__file__).parent / "samples" / "v2-pruned-tree.json")
    reached = tree.predict(Table.of({"job": ["clerk", "", "nurse", "farmer"], "age": [20, 20, "", 60]})).reached
    assert [tree.answer(node) for node in reached] == ["good", "good", "bad", "bad"]
    assert tree.nodes.probabilities(reached)[:, tree.positive] == pytest.approx(
        [0.3 / 41, 0.3 / 41, 20.3 / 21, 4.3 / 21]
    )
    assert tree.cutoff == 0.2


def test_a_pruned_tree_with_billions_of_cases_is_saved_whole(learn, tmp_path):
    columns = {"a": ["p", "q", "r", ""], "y": "uvuv", "n": [10**10] * 4}
    tree = learn(columns, learner="pruned", setup=Setup(count="n")).tree
    save_tree(tree, path := tmp_path / "tree.json")
    assert list(rules(open_tree(path))) == list(rules(tree))
    assert (open_tree(path).nodes.probabilities() == tree.nodes.probabilities()).all()
    content = json.loads(path.read_text())
    content["nodes"][1]["also"] = content["nodes"][2]["also"]
    path.write_text(json.dumps(content))
    with pytest.raises(Problem, match="two branches"):
        open_tree(path)


def test_class_rules_are_not_saved_for_the_attributes(learn, tmp_path):
    tree = learn({"a": "ppqq", "y": "ppqq"}, rules=LabelRules(renames=(("p", "q"), ("q", "p")))).tree
    save_tree(tree, tmp_path / "tree.json")
    assert json.loads((tmp_path / "tree.json").read_text())["version"] == 2
    assert open_tree(tmp_path / "tree.json").predict(Table.of({"a": "p"})).totals == {"q": 1, "p": 0}


def test_an_endless_threshold_survives(learn, tmp_path):
    save_tree(learn({"x": [4, 4, "", ""], "y": "uuvv"}).tree, tmp_path / "tree.json")
    predictions = open_tree(tmp_path / "tree.json").predict(Table.of({"x": [99, "NA", -3]}))
    assert predictions.totals == {"u": 2, "v": 1}


def test_only_the_columns_that_the_tree_asks_about_are_needed(learn, example):
    tree = learn(example("emprestimo"), "empréstimo").tree
    row = {"montante": ["enorme"], "salário": ["alto"]}
    with pytest.raises(Problem, match="lacks the column “conta”"):
        tree.predict(Table.of(row))
    predictions = tree.predict(Table.of(row | {"conta": ["sim"]}))
    assert (predictions.totals["sim"], predictions.findings[0].code) == (1, "unseen_values")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text[:200], "damaged"),
        (lambda text: "", "damaged"),
        (lambda text: "{}", "not a tree"),
        (lambda text: text.replace('"version": 2', '"version": 3'), "newer version"),
        (lambda text: text.replace('"parent": 0', '"parent": 5'), "node 1 does not fit"),
    ],
)
def test_a_damaged_file_names_the_cause(saved, change, cause):
    path = saved[1]
    path.write_text(change(path.read_text()))
    with pytest.raises(Problem, match=cause):
        open_tree(path)


def test_any_changed_node_is_refused_or_still_works(saved):
    tree, path = saved
    text, chance, refused = path.read_text(), random.Random(0), 0
    for _ in range(300):
        content = json.loads(text)
        field = chance.choice(["counts", "answer", "parent", "branch", "attribute", "threshold"])
        chance.choice(content["nodes"])[field] = chance.choice([None, 0, 1, 2, 7, -1, 1.5, "x", [], [9, 9]])
        path.write_text(json.dumps(content))
        try:
            opened = open_tree(path)
        except Problem:
            refused += 1
        else:
            assert len(opened.predict(NEW).reached) == len(NEW)
            assert len(list(rules(opened))) == opened.leaves == tree.leaves
    assert 150 < refused < 300
