import pandas as pd
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.gui.user import BIOPSIES, LEFT, cells, metrics


def test_is_a_better_than_b_takes_one_click(biopsies):
    biopsies.click("Compare with score_b")
    compare = biopsies.work.compare
    assert compare.headline.text().startswith("“predicted + score_a” is better than “score_b”")
    biopsies.click(compare.disagreements)
    rows = pd.read_csv(BIOPSIES).dropna()
    disagree = rows.biopsy[(rows.predicted == "sick") != (rows.score_b >= 0.5)]
    table = cells(biopsies.work.rows.table)
    assert [row[4] for row in table] == list(disagree)
    assert all(row[1] == ("“predicted” is right" if row[2] == row[6] else "“score_b” is right") for row in table)


def test_models_are_added_sorted_shown_and_removed(user, table_file):
    lines = [f"{n % 2},{(n % 2 + n % 7 / 3) / 4},{(n % 2 + n % 5) / 6},{n % 11 / 11}" for n in range(200)]
    user.drop(table_file("\n".join(["y_true,score_1,score_2,score_3", *lines])))
    compare, setup = user.work.compare, user.work.setup
    user.tab(compare)
    assert "Add a second model" in user.words()
    user.click("Add them all")
    assert compare.headline.text() == "“score_1” is better than each of the other models."
    header = compare.models.table.horizontalHeader()
    QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionPosition(1) + 20, 5))
    assert [row[0] for row in cells(compare.models.table)] == ["score_3", "score_2", "score_1"]
    user.click_cell(compare.tests.table, 2, 0)
    assert "“score_2”" in compare.details.text()
    user.pick(setup.model, "score_2")
    user.click(setup.remove)
    assert sorted(row[0] for row in cells(compare.models.table)) == ["score_1", "score_3"]


def test_a_goal_is_met_or_says_that_it_cannot_be(biopsies):
    user, tab = biopsies, biopsies.work.cutoff
    user.tab(tab)
    user.pick(tab.goal.kind, "Sensitivity of at least")
    user.type(tab.goal.share, "92,5")
    assert cells(tab.matrix.table)[0][0] == "93  TP"
    assert "cross-validation" in tab.advice.text()
    user.pick(tab.goal.kind, "Flag at most")
    user.type(tab.goal.rows, "0")
    assert tab.goal.unmet.isVisible()
    assert cells(tab.matrix.table)[0][0] == "54  TP"


def test_the_guide_leads_from_the_situation_to_the_goal(biopsies):
    biopsies.tab(biopsies.work.cutoff)
    biopsies.click("Which number matters for me?")
    biopsies.click("Catch at least 95%")
    assert biopsies.state.evaluation.shown.metric("sensitivity").value >= 0.95


def test_dragging_on_the_cost_chart_moves_the_roc_point(biopsies):
    work = biopsies.work
    biopsies.tab(work.cutoff)
    biopsies.drag(work.cutoff.chart, (0.5, 100), (0.2, 100))
    assert abs(float(work.decision.cutoff.text()) - 0.2) < 0.01
    biopsies.tab(work.overview)
    assert work.overview.roc.live.artists[0].get_ydata()[0] == biopsies.state.evaluation.shown.one_vs_rest.tp / 100


def test_another_prevalence(biopsies):
    tab = biopsies.work.cutoff
    biopsies.tab(tab)
    biopsies.type(tab.prevalence, "1")
    assert f"precision would be {0.54 * 0.01 / (0.54 * 0.01 + 15 / 400 * 0.99):.1%}" in tab.prevalence_effect.text()


def test_the_cheapest_cut_off_for_another_prevalence_is_one_click(biopsies):
    user, tab = biopsies, biopsies.work.cutoff
    user.tab(tab)
    user.type_cell(user.work.costs.table, 0, 1, "20")
    user.click(user.work.decision.cheapest)
    user.type(tab.prevalence, "2")
    user.click("Use it")
    rows = pd.read_csv(BIOPSIES).dropna()
    sick, healthy = (rows.score_a[rows.diagnosis == label] for label in ("sick", "healthy"))
    best = min(rows.score_a, key=lambda cut: (0.02 * 20 * (sick < cut).mean() + 0.98 * (healthy >= cut).mean(), -cut))
    assert float(user.work.decision.cutoff.text()) == best
    assert "cheapest where 2.0% are positive" in tab.savings.text()


def test_least_expected_cost_over_three_classes(user, table_file):
    rows = ["a,a,.6,.3,.1", "b,a,.5,.4,.1", "c,c,.1,.1,.8", "b,b,.1,.8,.1", "a,a,.98,.01,.01"]
    user.drop(table_file("\n".join(["actual,predicted,p_a,p_b,p_c", *rows])))
    assert "mean AUC" in user.work.overview.roc.title.text()
    user.type_cell(user.work.costs.table, 1, 0, "10")
    assert metrics(user)["Total cost"] == "10"
    user.click(user.work.decision.by_least_cost)
    assert metrics(user)["Total cost"] == "1"


def test_curves_and_groups(biopsies):
    work = biopsies.work
    biopsies.tab(work.curves)
    for view in work.curves.charts:
        view.canvas.draw()
    assert "average precision is 0.713" in biopsies.words()
    biopsies.tab(work.groups)
    biopsies.click("site")
    sites = pd.read_csv(BIOPSIES).dropna().site.value_counts()
    table = cells(work.groups.grid.table)
    assert {row[0]: int(row[2]) for row in table} == sites.to_dict()
    assert {row[0]: row[1] for row in table if row[1]} == {"Island": "small"}
    assert work.groups.sentence.text().startswith("No “site” stands out")


def test_m1_and_m2(user):
    user.click("M1 against M2")
    compare = user.work.compare
    assert [[cell.split("\n")[0] for cell in row[:3]] for row in cells(compare.models.table)] == [
        ["M1", "80.0%", "3,910"],
        ["M2", "90.0%", "4,255"],
    ]
    assert "the dearer one" in compare.headline.text()
    assert "do not come from the same rows" in user.words()


def test_a_typed_matrix_gets_its_metrics(user):
    user.press("Ctrl+M")
    dialog = user.dialog()
    user.click(dialog.use)
    assert "no counts yet" in user.words(dialog)
    user.type_cell(dialog.table, 0, 0, "1,5")
    assert "not a count" in user.words(dialog)
    QApplication.clipboard().setText("40\t10\n15\t30")
    dialog.table.setFocus()
    user.press("Ctrl+V")
    user.type_cell(dialog.table, 1, 1, "35")
    user.click(dialog.use)
    assert (metrics(user)["Accuracy"], metrics(user)["F1"]) == ("75.0%", "0.762")
    for page in (user.work.cutoff, user.work.curves, user.work.groups, user.work.rows):
        user.tab(page)
        assert "typed matrix" in user.words(page)


def test_a_tree_s_validation_is_an_ordinary_evaluation(biopsies):
    user, work = biopsies, biopsies.work
    user.tab(work.tree)
    user.pick(work.tree.controls.method, "Holdout")
    user.click("Grow")
    user.tab(work.overview)
    assert cells(work.overview.matrix.table)[2][2] == "167"
    user.click("2 left out")
    assert len(cells(work.rows.table)) == 2
    user.tab(work.compare)
    assert [row[0] for row in cells(work.compare.models.table)] == ["ID3", "predicted + score_a"]
