import pytest

from engine.settings import Criterion
from tests.gui.user import Key


@pytest.fixture
def stating(user, table_file):
    rows = ["sick,sick"] * 48 + ["sick,well"] * 2 + ["well,well"] * 198 + ["well,sick"] * 2 + ["well,invalid"] * 20
    user.drop(table_file("\n".join(["truth,predicted", *rows])))
    assert not user.work.overview.headline.criteria.isVisible()
    user.click("Criteria…")
    return user


def test_criteria_are_stated_from_lists_and_judged_on_the_overview(stating):
    user, dialog, strip = stating, stating.dialog(), stating.work.overview.headline.criteria
    user.type(dialog.lines[0].target, "90", enter=False)
    user.click("Add a criterion")
    user.type(dialog.lines[1].target, "95%")
    assert strip.verdict.text() == "Undecided: these rows cannot tell whether 1 criterion is met."
    _, unmet, met = user.words(strip).split("\n")
    assert "undecided, at 86.5%" in unmet and "116 more cases that are truly “sick”" in unmet
    assert met.startswith("✓ Specificity") and "no result counted as wrong, it is not" in met
    user.click("Change…", strip)
    user.press_in(user.dialog().exact, Key.Key_Space)
    user.click("Remove", user.dialog())
    user.click("Apply")
    assert "undecided, at 86.3%" in user.words(strip) and user.window.commands.exact.isChecked()
    user.press("Ctrl+Z")
    assert len(user.state.settings.criteria) == 2 and not user.window.commands.exact.isChecked()


def test_an_impossible_pass_mark_is_refused_in_the_dialog(stating):
    dialog = stating.dialog()
    stating.type(dialog.lines[0].target, "120")
    assert "can never be" in stating.words(dialog) and stating.state.settings.criteria == ()


def test_a_cutoff_from_the_slider_verifies_nothing_and_a_typed_one_is_judged_in_each_group(user, table_file, qtbot):
    rows = [f"{'sick' if row % 2 else 'well'},{row + 150 * (row % 2)},{'xy'[row // 100]}" for row in range(200)]
    user.drop(table_file("\n".join(["truth,score,site", *rows])))
    user.state.change(
        user.state.settings.but(criteria=(Criterion("sensitivity", "value", ">=", 0.8),), group_by="site")
    )
    strip = user.work.overview.headline.criteria
    user.press_in(user.work.decision.slider, Key.Key_Left)
    assert strip.verdict.text().startswith("Not verified on these rows. To verify")
    user.type(user.work.decision.cutoff, "100")
    assert strip.verdict.text().startswith("Passes")
    qtbot.waitUntil(lambda: strip.groups.text() == "By “site”: passes in “x” and “y”.")
