from PySide6.QtWidgets import QApplication

from tests.gui.user import cells, metrics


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
    for page in (user.work.cutoff, user.work.curves, user.work.groups, user.work.data):
        user.tab(page)
        assert "typed matrix" in user.words(page)


def test_a_refused_count_keeps_the_dialog_open(user):
    dialog = user.open_typed_dialog()
    user.type_cell(dialog.table, 0, 0, "40")
    user.type_cell(dialog.table, 1, 1, "3o", enter=False)
    user.click(dialog.use)
    assert user.dialogs() == [dialog] and "“3o” is not a number" in user.words(dialog)
    user.type_cell(dialog.table, 1, 1, "30", enter=False)
    user.click(dialog.use)
    assert user.state.settings.typed.matrices == (("M1", ((40, 0), (0, 30))),)


def test_a_count_being_typed_stays_with_its_matrix(user):
    dialog = user.open_typed_dialog()
    user.type_cell(dialog.table, 0, 0, "11", enter=False)
    user.click(dialog.add)
    user.type_cell(dialog.table, 1, 1, "22", enter=False)
    user.click(dialog.tabs, at=dialog.tabs.tabRect(0).center())
    assert cells(dialog.table) == [["11", "0"], ["0", "0"]]
    user.type_cell(dialog.table, 0, 1, "33", enter=False)
    user.click(dialog.remove)
    assert cells(dialog.table) == [["0", "0"], ["0", "22"]]


def test_a_saved_matrix_opens_once_its_sides_are_known_and_is_swapped_in_one_click(user, table_file):
    user.drop(path := table_file(",no,yes\nno,140,10\nyes,5,45\n"))
    assert user.window.state.evaluation is None
    user.click("The rows: 150 cases are truly “no”")
    assert metrics(user)["Precision"] == "81.8%"
    user.click("Swap them")
    assert metrics(user)["Precision"] == "90.0%"
    path.write_text(",no,yes\nno,140,10\nyes,15,45\n")
    user.window.commands.reload.trigger()
    user.settle()
    assert metrics(user)["Precision"] == "75.0%"


def test_any_square_of_counts_is_opened_as_a_matrix_from_the_preview(user, table_file):
    user.drop(table_file("1,3\n2,1\n"))
    assert user.window.state.settings.typed is None
    form = user.data_page("reading").form
    user.pick(form.choices["true_in"], "Yes, with the true class in columns")
    user.click(form.use)
    user.tab(user.work.overview)
    assert user.window.state.settings.typed.matrices[0][1] == ((1, 2), (3, 1))
    assert metrics(user)["Accuracy"] == "28.6%"
    user.press("Ctrl+Z")
    assert user.window.state.analysis.table.names == ("column 1", "column 2")
