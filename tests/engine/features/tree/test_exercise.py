from collections import Counter

import pytest

from engine.analysis import Inputs, analyse
from engine.api.opening import open_example
from engine.data.source import Source
from engine.features.overview.metrics import metric_lines
from engine.features.tree.exercise import Exercise, exercise_of
from engine.features.tree.growth_steps import growth_step
from engine.settings import Costs, Settings, TreeSettings
from engine.settings.tree import Attempt
from engine.storage.saved_analysis import load_analysis, save_analysis
from engine.workflow.examples import EXAMPLES


def opened(key):
    return open_example(next(example for example in EXAMPLES if example.key == key))


def attempt(leaves, cells):
    return Attempt(tuple(enumerate(leaves)), tuple((*cell, count) for cell, count in cells.items()), is_checked=True)


def test_the_lenses_are_marked_against_the_rows_counted_by_hand():
    fitted = opened("lenses").tree
    assert exercise_of(fitted).chosen == [None] * 4
    truth = fitted.table.column("LENTES").cells.to_pylist()
    answers = "DURA GELAT. DURA NÃO NÃO NÃO GELAT. DURA DURA DURA DURA"
    matrix = Counter(zip(truth, answers.split(), strict=True))
    result = Exercise(fitted, attempt(["DURA", "NÃO", "GELAT.", "NÃO"], matrix)).result()
    assert result.is_right and "9 / 11 = 81.8%" in str(result.text)


def test_a_matrix_that_follows_from_wrong_leaves_is_said_to():
    exercise = Exercise(opened("payers").tree, attempt(["Não"] * 4, {("Não", "Não"): 7, ("Sim", "Não"): 3}))
    assert str(exercise.result().text).startswith("Right: 2 of 4 leaves, and 0 of 4 cells. Your matrix is counted")
    assert str(exercise.leaf_mark(1).text) == "Sim (2 of 3); you: Não"


def test_costs_leave_the_commonest_class_right():
    analysis = opened("payers")
    costly = analyse(analysis.inputs, analysis.settings.but(costs=Costs((("Não", "Sim", 5.0),))), analysis)
    assert exercise_of(costly.tree).solution == ["Não", "Sim", "Não", "Sim"]


@pytest.mark.parametrize("choice", ["u", "v"])
def test_either_class_of_a_tie_is_right(choice):
    source = Source("tie.csv", b"a,class\np,u\np,v\nq,u\nq,u\n")
    fitted = analyse(Inputs(source), Settings(tree=TreeSettings("class", validation="training"))).tree
    assert Exercise(fitted, attempt([choice, "u"], {("u", "u"): 2}).counting("v", choice, 1)).leaf_mark(0).is_right


def test_an_attempt_is_saved(tmp_path):
    analysis = opened("payers")
    tree = analysis.settings.tree.but(attempt=Attempt().choosing(2, "Sim").counting("Sim", "Não", 4))
    save_analysis(analyse(analysis.inputs, analysis.settings.but(tree=tree), analysis), tmp_path / "mine.gabarito")
    assert load_analysis(tmp_path / "mine.gabarito")[1].tree == tree


def test_each_step_splits_one_node_and_the_last_gives_the_whole_tree():
    whole = opened("loans").tree.tree
    steps = [growth_step(whole, done) for done in range(4)]
    assert [step.tree.leaves for step in steps] == [1, 3, 4, 5]
    assert [step.tree.split_attribute(step.newest).name for step in steps[1:]] == ["montante", "salário", "conta"]
    assert [sum(map(step.is_waiting, range(len(step.tree.nodes)))) for step in steps] == [1, 2, 1, 0]
    assert all(whole.steps(old) == step.tree.steps(new) for step in steps for new, old in enumerate(step.originals))


def test_f1_is_also_worked_from_precision_and_sensitivity_where_it_can_be():
    rain, rare = (
        next(str(line.worked) for line in metric_lines(opened(key).evaluation.shown) if line.metric.key == "f1")
        for key in ("rain", "rare")
    )
    assert rain.endswith("2PS / (P + S) = 2 × 0.727 × 0.800 / (0.727 + 0.800) = 0.762")
    assert "2PS" not in rare
