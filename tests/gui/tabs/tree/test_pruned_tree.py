import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollBar

from engine.settings import Costs, Decision
from engine.workflow.examples import EXAMPLES
from gui.widgets.pending_edit import commit_pending_edit
from tests.gui.user import cells


@pytest.fixture
def applicants(table_file):
    """Twenty attributes, of which three set the risk."""
    random = np.random.default_rng(0)
    kinds = ["real estate", "life insurance", "car", "no known property"]
    columns = {f"property_magnitude_{at}": random.choice(kinds, 1500) for at in range(19)}
    columns["duration"] = random.integers(4, 60, 1500)
    risk = sum(np.isin(columns[f"property_magnitude_{at}"], kinds[:2]) for at in range(2)) + (columns["duration"] > 24)
    columns["class"] = np.where(random.random(1500) < np.array([0.02, 0.12, 0.4, 0.8])[risk], "bad", "good")
    return table_file("\n".join(",".join(map(str, row)) for row in (columns, *zip(*columns.values(), strict=True))))


def open_example(user, key):
    user.window.files.open_example(next(example for example in EXAMPLES if example.key == key))
    user.settle()


def names(user):
    return [result.name for result in user.state.evaluation.model_results]


def test_the_default_is_pruned_above_fifty_cases(user, applicants, table_file):
    counted = table_file("a,class,count\np,u,90\np,v,5\nq,u,7\nq,v,80")
    for file, learner in (("emprestimo.csv", "id3"), (applicants, "pruned"), (counted, "pruned")):
        user.open_for_tree(file)
        assert user.work.tree.controls.learner.value == learner
    user.click(user.work.tree.controls.grow)
    assert "182 cases" in user.work.tree.controls.explanation.text()
    assert user.button("4 rows used")


def test_the_drawing_has_the_room_and_the_working_scrolls_as_one(user, applicants):
    user.grow(applicants)
    page = user.work.tree.pages.drawing
    tree = page.drawing.tree
    assert tree.leaves > 6 and len(page.drawing.boxes) == len(tree.nodes)
    assert not page.pane.isVisible() and page.drawing.transform().m11() >= 0.8
    user.press_in(page.drawing, Qt.Key.Key_Right, Qt.Key.Key_Right)
    assert tree.nodes.depth[page.drawing.node] == 2 and not page.pane.entropy.visibleRegion().isEmpty()
    assert f"{tree.split_attribute(page.drawing.node).name}” wins, with a gain ratio" in page.pane.verdict.text()
    assert sum(bar.isVisible() for bar in page.pane.findChildren(QScrollBar)) <= 1
    user.click(page.pane.more)
    assert len(cells(page.pane.gains.table)) == 20
    user.click(page.working)
    assert not page.pane.isVisible()


@pytest.mark.parametrize(("click", "is_used"), [("Leave it out", False), ("Known beforehand", True)])
def test_one_click_resolves_a_leak(user, table_file, click, is_used):
    lines = [f"{row * 37 % 101},{'monthly' * (row % 6 == 0)},{'good' if row % 3 else 'bad'}" for row in range(150)]
    user.grow(table_file("\n".join(["income,plan,class", *lines])))
    headline = user.work.tree.headline
    assert "“plan” is filled in only for “bad”" in headline.findings.lines[0].words.text()
    user.click(click, headline)
    assert ("plan" in user.state.analysis.fitted.attributes) == is_used
    assert "attribute_leaks" not in [finding.code for finding in user.state.evaluation.findings()]


def test_one_click_compares_the_pruned_tree_with_id3(user, applicants):
    user.grow(applicants)
    user.click("Compare with ID3")
    assert user.work.tabs.currentWidget() is user.work.compare
    assert "“Pruned” is better than “ID3”" in user.words()
    user.tab(user.work.tree)
    user.click("Show it")
    assert names(user) == ["ID3", "Pruned"] and user.work.tree.controls.learner.value == "id3"
    user.click("Forget it")
    assert names(user) == ["ID3"]


def test_a_tree_is_kept_while_another_is_grown(user):
    user.grow("emprestimo.csv")
    user.click("Keep this tree")
    user.click(user.work.tree.pages.drawing.pane.own.leaf)
    assert names(user) == ["By hand", "ID3"]
    assert "Kept: ID3, 100.0% right (14 of 14); 5 leaves" in user.words()


def test_the_leaves_and_the_predictions_follow_the_cutoff(user, applicants):
    user.grow(applicants)
    tab = user.work.tree
    user.click("Apply to new cases…")
    user.choose_file(applicants)
    by_leaves = user.dialog().decisions.totals[0]
    user.click("Close")
    user.state.change(user.state.settings.deciding(user.state.shown.identity, Decision.aiming("youden")))
    user.settle()
    user.click("Apply to new cases…")
    cutoff, grid = user.state.shown.rule.cutoff, user.dialog().rows.model.grid
    assert grid.header[1] == "Probability of bad"
    assert all((row[0] == "bad") == (row[1].value >= round(cutoff, 6)) for row in grid.rows)
    assert user.dialog().decisions.totals[0] > by_leaves
    user.click("Close")
    assert f"({np.trace(user.state.shown.matrix.counts):,} of 1,500)" in tab.headline.figures[0].text()
    user.click("Drop the cut-off")
    user.click("Apply to new cases…")
    assert user.dialog().decisions.totals[0] == by_leaves


def test_costs_say_why_a_leaf_answers_against_its_majority(user, applicants):
    user.grow(applicants)
    user.state.change(user.state.settings.but(costs=Costs((("bad", "good", 5.0),))))
    user.settle()
    tree = user.work.tree.tree
    leaf = int(np.argmax(tree.nodes.is_leaf & (2 * tree.errors > tree.nodes.sizes)))
    user.click_node(*tree.steps(leaf))
    assert "“bad”, the cheapest with your costs" in user.work.tree.pages.drawing.pane.verdict.text()
    assert "over 16.7%" in user.work.tree.headline.remark.text()


def test_a_threshold_is_typed_and_the_regions_follow(user):
    open_example(user, "plane")
    pages = user.work.tree.pages
    own = pages.drawing.pane.own
    assert own.threshold.text() == "0.43"
    user.type(own.threshold, "7")
    assert "runs from" in own.error.words.text() and not user.state.settings.tree.edits
    user.type(own.threshold, "0,6", enter=False)
    assert commit_pending_edit(user.window)
    user.settle()
    assert user.work.tree.tree.nodes.threshold[0] == 0.6 and not own.error.isVisible()
    user.tab(pages.regions)
    assert len(pages.regions.view.canvas.figure.axes[0].patches) == user.work.tree.tree.leaves > 4


def test_an_exercise_opens_with_its_own_tree_beside_id3s(user):
    open_example(user, "payers")
    user.click("Skip the exercise")
    assert user.work.tree.isVisible() and names(user) == ["By hand", "ID3"]
    assert user.work.tree.tree.split_attribute(0).name == "casa_própria"
