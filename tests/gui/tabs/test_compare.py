import numpy as np
import pandas as pd
from matplotlib.legend import Legend
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from engine.storage.saved_analysis import load_analysis, save_analysis
from tests.gui.user import BIOPSIES, LEFT, Key, cells


def test_is_a_better_than_b_takes_one_click(biopsies):
    biopsies.click("Compare with score_b")
    compare = biopsies.work.compare
    assert compare.headline.text().startswith("“score_a” is better than “score_b”")
    biopsies.click(compare.disagreements)
    rows = pd.read_csv(BIOPSIES).dropna()
    disagree = rows.biopsy[(rows.predicted == "sick") != (rows.score_b >= 0.5)]
    table = cells(biopsies.work.data.rows.table)
    assert [row[4] for row in table] == list(disagree)
    assert all(row[1] == ("“predicted” is right" if row[2] == row[6] else "“score_b” is right") for row in table)


def test_models_are_added_sorted_shown_and_removed(user, table_file):
    lines = [f"{n % 2},{(n % 2 + n % 7 / 3) / 4},{(n % 2 + n % 5) / 6},{n % 11 / 11}" for n in range(200)]
    user.drop(table_file("\n".join(["y_true,score_1,score_2,score_3", *lines])))
    compare, setup = user.work.compare, user.work.setup
    user.tab(compare)
    assert "needs a second model" in user.words()
    user.click("Add them all")
    assert compare.headline.text() == "By AUC, “score_1” (0.829) is better than each of the others."
    header = compare.models.table.horizontalHeader()
    QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionPosition(2) + 20, 5))
    assert [row[0] for row in cells(compare.models.table)] == ["score_3", "score_2", "score_1"]
    user.click_cell(compare.tests.table, 2, 0)
    assert "“score_2”" in compare.details.text()
    user.pick(setup.model, "score_2")
    user.click(setup.remove)
    assert sorted(row[0] for row in cells(compare.models.table)) == ["score_1", "score_3"]


def test_m1_and_m2(user):
    user.click("M1 against M2")
    compare = user.work.compare
    assert [[cell.split("\n")[0] for cell in row[:3]] for row in cells(compare.models.table)] == [
        ["M1", "80.0%", "3,910"],
        ["M2", "90.0%", "4,255"],
    ]
    assert "the dearer one" in compare.headline.text()
    assert "do not come from the same rows" in user.words()


def test_a_table_of_measurements_is_ranked_in_one_click_and_turned_in_another(user, table_file):
    random, sick = np.random.default_rng(0), np.arange(120) % 2
    gaps = {"Prothrombin time (s)": 2.5, "Albumin": -2, "Platelets": -1, "CRP": 0.8, "Sodium": 0.1}
    columns = {name: np.round(20 + gap * sick + random.standard_normal(120), 2) for name, gap in gaps.items()}
    user.drop(table_file(pd.DataFrame(columns).assign(diagnosis=np.where(sick, "sick", "healthy")).to_csv(index=False)))
    user.click("Rank all 5 markers")
    user.click("Reverse both")
    compare = user.work.compare
    assert [(row[0], row[3][0]) for row in cells(compare.models.table)][:2] == [
        ("Prothrombin time (s)", "≥"),
        ("Albumin", "≤"),
    ]
    for view, rows in ((compare.models, 5), (compare.tests, 10)):
        assert len(cells(view.table)) == rows
        assert view.table.verticalScrollBar().maximum() == view.table.horizontalScrollBar().maximum() == 0
    user.click_cell(compare.models.table, 1, 0)
    place = compare.models.table.visualRect(compare.models.table.currentIndex()).center()
    QTest.mouseDClick(compare.models.table.viewport(), LEFT, pos=place)
    user.settle()
    assert user.work.overview.isVisible() and user.state.shown.name == "Albumin"


def test_a_trade_leads_to_the_costs(user, table_file):
    rows = ["sick,sick,sick"] * 30 + ["sick,sick,well"] * 20 + ["well,sick,well"] * 40 + ["well,well,well"] * 200
    user.drop(table_file("\n".join(["truth,predicted_a,predicted_b", *rows])))
    compare = user.work.compare
    user.click("Compare with predicted_b")
    assert compare.headline.text().startswith("It is a trade")
    assert [row[2:4] for row in cells(compare.tests.table)] == [["a trade", "sensitivity"], ["a trade", "specificity"]]
    user.click("Type the costs")
    for keys in ("9", "Return"):
        user.press(keys)
    assert user.state.evaluation.costs[0, 1] == 9


def test_the_curves_that_are_picked_are_drawn_saved_and_undone(user, table_file, tmp_path):
    random = np.random.default_rng(0)
    sick = np.arange(80) % 2
    columns = {f"marker {at}": np.round(20 + (4 - at) * sick / 2 + random.normal(size=80), 2) for at in range(4)}
    user.drop(table_file(pd.DataFrame(columns).assign(diagnosis=np.where(sick, "sick", "healthy")).to_csv(index=False)))
    user.click("Rank all 4 markers")
    compare = user.work.compare

    def named():
        (legend,) = compare.roc.canvas.figure.findobj(Legend)
        return [text.get_text().split(" (")[0] for text in legend.texts]

    user.click("Choose the curves…")
    dialog = user.dialog()
    user.click("Untick all", dialog)
    assert not dialog.use.isEnabled()
    for place in (0, 3):
        dialog.curves.setCurrentRow(place)
        QTest.keyClick(dialog.curves, Key.Key_Space)
    user.click(dialog.use)
    assert named() == ["marker 0", "marker 3"] and len(cells(compare.models.table)) == 4
    save_analysis(user.state.analysis, tmp_path / "kept.gabarito")
    assert load_analysis(tmp_path / "kept.gabarito")[1].curves == user.state.settings.curves != ()
    user.press("Ctrl+Z")
    assert named() == list(columns)
