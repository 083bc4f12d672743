"""A tree is tested on the last months of its own file."""

from tests.engine.models.test_held_out import LOANS
from tests.gui.user import cells


def test_the_last_months_are_offered_and_both_figures_are_shown(user, table_file):
    user.grow(table_file(LOANS.to_csv(index=False)))
    tab = user.work.tree
    user.pick(tab.controls.method, "Later months")
    assert "learns from 1,600 rows, and is tested on 800" in user.words(user.dialog())
    user.click("Test on them")
    assert tab.controls.method.currentText() == "Later months"
    user.tab(tab.pages.validation)
    assert cells(tab.pages.validation.folds.table)[0] == ["Cases", "1,600", "800"]
    user.pick(tab.controls.method, "Cross-validation")
    assert user.state.shown.matrix.cases == 2400
