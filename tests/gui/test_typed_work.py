"""What the user typed is not lost to a key, a dialog or the next file."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent

from tests.gui.user import BIOPSIES, cells

MONTH = "truth,score\nsick,0.9\nsick,0.3\nhealthy,0.2\nhealthy,0.1\n"


def test_costs_are_not_called_kept_while_a_third_class_puts_them_in_doubt(user, table_file):
    user.drop(table_file(MONTH))
    user.type_cell(user.work.costs.table, 0, 1, "50")
    user.window.files.open_path(table_file(MONTH + "other,0.4\n", "april.csv"))
    user.settle()
    assert "costs were kept" not in user.message
    user.click("As “healthy”: a miss costs 50, a false alarm 1")
    assert cells(user.work.costs.table) == [["0", "50"], ["1", "0"]]


def test_a_model_s_name_being_typed_is_taken_before_a_command(biopsies):
    biopsies.type(biopsies.data_page("labels").models.fields["predicted"], "Rapid test", enter=False)
    biopsies.press("Ctrl+E")
    assert biopsies.state.shown.name == "Rapid test"


def test_escape_from_export_keeps_what_was_typed_and_changes_nothing_else(biopsies):
    biopsies.press("Ctrl+E")
    biopsies.press("Escape")
    assert not biopsies.state.unsaved

    biopsies.press("Ctrl+E")
    form = biopsies.dialog().form
    biopsies.type(form.title, "March", enter=False)
    biopsies.write("Lot 7 was rerun", form.notes)
    biopsies.press("Escape")

    assert not biopsies.dialogs() and biopsies.state.unsaved
    biopsies.press("Ctrl+E")
    choices = biopsies.dialog().form.choices()
    assert (choices.title, choices.notes) == ("March", "Lot 7 was rerun")


def test_the_title_and_notes_are_asked_about_and_do_not_follow_the_next_file(biopsies, table_file):
    settings = biopsies.state.settings
    biopsies.state.change(settings.but(report=settings.report.but(title="March", notes="Lot 7", analyst="Lab 2")))
    biopsies.window.files.open_path(table_file(BIOPSIES.read_text(), "april.csv"))
    biopsies.settle()
    biopsies.click("Discard", biopsies.dialog())
    report = biopsies.state.settings.report
    assert (biopsies.state.name, report.title, report.notes, report.analyst) == ("april.csv", "", "", "Lab 2")


class LinuxKeys(QObject):
    """Has a text field claim Ctrl+E, as it does on a Linux desktop and does not offscreen."""

    def eventFilter(self, watched, event):
        claims = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride
        if claims and event.key() == Qt.Key.Key_E:
            event.accept()
            return True
        return False


def test_export_opens_from_a_field_that_is_being_typed_in(biopsies):
    field = biopsies.work.decision.cutoff
    field.installEventFilter(LinuxKeys(field))
    biopsies.type(field, "0.77", enter=False)
    biopsies.press("Ctrl+E")
    assert biopsies.dialog().windowTitle() == "Export report" and biopsies.state.shown.rule.cutoff == 0.77
