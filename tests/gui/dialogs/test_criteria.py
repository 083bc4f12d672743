import pytest

from tests.gui.user import Key


@pytest.fixture
def stating(user, table_file):
    rows = ["sick,sick"] * 48 + ["sick,well"] * 2 + ["well,well"] * 198 + ["well,sick"] * 2 + ["well,invalid"] * 20
    user.drop(table_file("\n".join(["truth,predicted", *rows])))
    assert not user.work.overview.criteria.isVisible()
    user.pick(user.work.overview.metrics.view, "Pass or fail…")
    return user


def test_criteria_are_stated_from_lists_and_judged_on_the_overview(stating):
    user, dialog, strip = stating, stating.dialog(), stating.work.overview.criteria
    user.type(dialog.lines[0].target, "90", enter=False)
    user.click("Add a criterion")
    user.type(dialog.lines[1].target, "95%")
    assert strip.verdict.text() == "Does not pass: 1 of 2 criteria is met."
    _, unmet, met = user.words(strip).split("\n")
    assert "not met, at 86.5%" in unmet and "47 more cases that are truly “sick”" in unmet
    assert met.startswith("✓ Specificity") and "no result counted as wrong, it is not" in met
    user.click("Change…", strip)
    user.press_in(user.dialog().exact, Key.Key_Space)
    user.click("Remove", user.dialog())
    user.click("Apply")
    assert "not met, at 86.3%" in user.words(strip) and user.window.commands.exact.isChecked()
    user.press("Ctrl+Z")
    assert len(user.state.settings.criteria) == 2 and not user.window.commands.exact.isChecked()


def test_an_impossible_pass_mark_is_refused_in_the_dialog(stating):
    dialog = stating.dialog()
    stating.type(dialog.lines[0].target, "120")
    assert "can never be" in stating.words(dialog) and stating.state.settings.criteria == ()
