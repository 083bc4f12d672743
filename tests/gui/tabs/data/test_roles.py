"""Roles are set above the table, where the analysis's question is asked too."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication
from sklearn.metrics import roc_auc_score

from tests.gui.user import metrics

TREES = np.array(["oak", "pine", "birch"])
DRAW = np.random.default_rng(0)
TRUTH = np.arange(150) % 3
ODDS = np.exp(DRAW.normal(size=(150, 3)) + 1.5 * np.eye(3)[TRUTH])
SHARES = (ODDS / ODDS.sum(axis=1, keepdims=True)).round(4)
UNNAMED = "V1,V2,V3,V4,V5\n" + "".join(
    f"{TREES[true]},{TREES[shares.argmax()]},{','.join(map(str, shares))}\n"
    for true, shares in zip(TRUTH, SHARES, strict=True)
)
SCORES = {"V3": "Score: oak", "V4": "Score: pine", "V5": "Score: birch"}
TWO_COLUMNS = "a,b\nx,x\nz,x\nz,z\nx,z\n"


def listed(choice):
    return [choice.itemText(place) for place in range(choice.count())]


@pytest.fixture
def unnamed(user, table_file):
    user.drop(table_file(UNNAMED))
    assert user.work.overview.roc.isVisible()
    user.tab(user.work.data)
    return user


def test_a_question_is_asked_beside_the_table_which_stays_while_roles_are_clicked(user, table_file):
    user.drop(table_file(TWO_COLUMNS))
    assert user.work.data.question.isVisible() and user.work.data.rows.table.isVisible()
    user.click_role("a", "True class")
    user.click_role("b", "Predicted")
    assert user.roles() == {"a": "True class", "b": "Predicted"}
    user.click("See the results")
    assert metrics(user)["Specificity"] == "50.0%"
    user.tab(user.work.data)
    assert not user.work.data.question.isVisible()


def test_a_question_gives_back_the_tab_that_it_interrupted(biopsies):
    user = biopsies
    user.tab(user.work.groups)
    user.pick(user.work.setup.predicted, "(none)")
    user.pick(user.work.setup.score, "(none)")
    assert user.work.data.question.isVisible()
    user.press("Ctrl+Z")
    assert user.work.groups.isVisible()


def test_one_click_gives_each_class_its_probability(unnamed):
    user = unnamed
    user.choose_role("V4", "Not used")
    assert user.roles() == {"V1": "True class", "V2": "Predicted"}
    user.click_role("V5", "Score")
    assert user.roles() == {"V1": "True class", "V2": "Predicted", **SCORES}
    expected = np.mean([roc_auc_score(place == TRUTH, SHARES[:, place]) for place in range(3)])
    assert user.state.shown.metric("auc_ovr_macro").value == pytest.approx(expected)
    user.choose_role("V3", "Score of one class", "pine")
    assert (user.roles()["V3"], user.roles()["V4"]) == ("Score: pine", "Score: oak")


def test_selected_scores_that_nothing_places_are_asked_about(unnamed):
    user = unnamed
    user.choose_role("V3", "Not used")
    user.choose_role("V2", "Not used")
    user.select_column("V3")
    user.select_column("V4", Qt.KeyboardModifier.ShiftModifier)
    user.select_column("V5", Qt.KeyboardModifier.ControlModifier)
    user.click_role("V4", "Score")
    assert user.state.evaluation is None
    user.click("In the order “oak”, “pine” and “birch”")
    assert user.work.overview.roc.isVisible()
    user.tab(user.work.data)
    assert user.roles() == {"V1": "True class", **SCORES}


def test_roles_are_set_from_the_keyboard(user, table_file):
    user.drop(table_file(TWO_COLUMNS))
    header = user.work.data.rows.header
    for _ in range(30):
        if not header.hasFocus():
            user.press("Tab")
    user.press("Right")
    user.press("Return")
    user.press_in(QApplication.activePopupWidget(), Qt.Key.Key_Down, Qt.Key.Key_Return)
    assert user.roles() == {"b": "True class"}
    user.press("Left")
    user.press("Return")
    user.press_in(QApplication.activePopupWidget(), Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Return)
    assert user.roles() == {"a": "Predicted", "b": "True class"}


def test_a_heading_describes_its_column_and_its_menu_reverses_a_score_and_adds_a_rival(biopsies):
    biopsies.tab(biopsies.work.data)
    header, place = biopsies.point_at_column("diagnosis")
    said = str(header.description(place)).splitlines()
    assert said[:5] == ["diagnosis", "True class", "2 labels", "healthy, sick", "2 missing"]
    setup = biopsies.work.setup
    assert listed(setup.truth) == ["site", "diagnosis", "predicted"]
    assert listed(setup.score) == ["(none)", "score_a", "score_b"]
    assert setup.truth.sample(0) == "North, Centre, South, Island"

    user = biopsies
    auc = user.state.shown.metric("auc").value
    user.tab(user.work.data)
    user.choose_role("score_a", "Reversed: a lower score means the class")
    assert user.roles()["score_a"] == "Score, reversed"
    assert user.state.shown.metric("auc").value == pytest.approx(1 - auc)
    user.choose_role("score_b", "Another model, to compare")
    assert user.work.compare.isVisible() and len(user.state.evaluation.model_results) == 2


def test_a_column_of_a_wide_table_is_found_by_name(user, table_file):
    names = [f"gene{n}" for n in range(300)]
    rows = [",".join([*(f"{n * at % 7}.5" for n in range(300)), "ab"[at % 2]]) for at in range(12)]
    user.drop(table_file("\n".join([",".join([*names, "truth"]), *rows])))
    page = user.data_page("rows")
    user.pick(page.go_to, "gene150")
    (place,) = page.header.selected
    assert page.table.model().header[place] == "gene150" and page.header.sectionViewportPosition(place) == 0
    user.click_role("gene150", "Score")
    assert user.state.shown.model.score_name == "gene150"


def test_the_score_stays_on_offer_once_there_are_results(biopsies):
    setup = biopsies.state.settings.setup
    score = setup.models[0].score
    biopsies.state.change(biopsies.state.settings.but(setup=setup.but(models=(setup.models[0].but(score=None),))))
    biopsies.tab(biopsies.work.data)
    header, place = biopsies.point_at_column(score)
    assert biopsies.state.evaluation and header._heading(place, is_active=False).chips[0].title == "Score"
