import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea

from tests.gui.user import EXAMPLES, cells


@pytest.mark.parametrize("language", ["en", "pt_BR"])
@pytest.mark.parametrize("file", ["invented_biopsies.csv", "rare_class.csv"])
def test_no_tab_needs_scrolling_on_a_small_laptop(user, language, file):
    user.window.switch_language(language)
    user.drop(EXAMPLES / file)
    user.type_cell(user.work.costs.table, 0, 1, "20")
    page = user.window.centralWidget().findChild(QScrollArea, options=Qt.FindChildOption.FindDirectChildrenOnly)
    for place in range(user.work.tabs.count()):
        user.tab(user.work.tabs.widget(place))
        assert (page.verticalScrollBar().maximum(), page.horizontalScrollBar().maximum()) == (0, 0)
    user.tab(user.work.overview)
    assert user.work.overview.metrics.table.verticalScrollBar().maximum() == 0


def test_a_tree_s_validation_is_an_ordinary_evaluation(biopsies):
    user, work = biopsies, biopsies.work
    user.tab(work.tree)
    user.pick(work.tree.controls.method, "Holdout")
    user.click("Grow")
    user.tab(work.overview)
    assert cells(work.overview.matrix.table)[2][2] == "167"
    user.click("2 left out")
    assert len(cells(work.data.rows.table)) == 2
    user.tab(work.compare)
    assert [row[0] for row in cells(work.compare.models.table)] == ["Pruned", "predicted"]
