from PySide6.QtWidgets import QApplication

from engine.settings import Criterion
from tests.gui.fit_faults import faults


def fill_in(user, dialog, **typed):
    for name, text in typed.items():
        user.type(getattr(dialog.form, name), text, enter=False)
    dialog.pause.stop()
    dialog.pause.timeout.emit()
    user.settle()


def test_a_study_is_planned_with_no_file_open(user, tmp_path):
    user.click("Plan a study…")
    dialog = user.dialog()
    dialog.resize(871, 390)
    assert "Type the value that you expect" in user.words(dialog) and not dialog.copy.isEnabled()
    fill_in(user, dialog, expected="96", goal="0.9")
    assert "Is that 90% or 0.9%?" in user.words(dialog)
    fill_in(user, dialog, goal="97%")
    assert "no better than the pass mark" in user.words(dialog)
    fill_in(user, dialog, goal="90", prevalence="20")
    assert "166 positive cases" in dialog.answer.text() and "830 cases" in dialog.answer.text()
    assert faults(dialog) == [] and dialog.size().toTuple() == (871, 390)
    user.click("Copy the paragraph")
    assert "up to 9 errors" in QApplication.clipboard().text()
    user.click("Save…", dialog.chart)
    user.click(user.dialog().save)
    user.choose_file(tmp_path / "power.png")
    assert (tmp_path / "power.png").stat().st_size and user.dialogs() == [dialog]
    user.pick(dialog.form.purpose, "A narrow interval")
    fill_in(user, dialog, goal="5")
    assert "72 positive cases" in dialog.answer.text() and not dialog.form.power.isVisible()


def test_an_undecided_criterion_fills_the_plan_in(user, table_file):
    rows = ["sick,sick"] * 198 + ["sick,well"] * 2 + ["well,well"] * 48 + ["well,sick"] * 2
    user.drop(table_file("\n".join(["truth,predicted", *rows])))
    criteria = (Criterion("sensitivity", "low", ">=", 0.9), Criterion("specificity", "low", ">=", 0.9))
    user.state.change(user.state.settings.but(criteria=criteria))
    user.settle()
    strip = user.work.overview.headline.criteria
    assert "116 more cases" in user.words(strip)
    user.click(strip.plan)
    dialog = user.dialog()
    assert "166 negative cases" in dialog.answer.text() and "830 cases" in dialog.answer.text()
    user.pick(dialog.form.measure, "Sensitivity")
    assert (dialog.form.expected.text(), dialog.form.goal.text()) == ("99%", "90%")
