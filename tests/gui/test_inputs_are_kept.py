"""No way of writing a file from the window replaces a table that the analysis reads."""

import shutil
import threading

import pytest
from PySide6.QtWidgets import QFileDialog

from gui.sidebar.costs import CostsPanel
from tests.gui.user import EXAMPLES

RAIN = "true,predicted\n" + "yes,yes\n" * 4 + "yes,no\n" + "no,no\n" * 3


def refuses(user, path):
    before = path.read_bytes()
    user.dialog().setOption(QFileDialog.Option.DontConfirmOverwrite)
    user.choose_file(path)
    return "will not replace it" in user.dialog().text() and path.read_bytes() == before


def test_the_rows_are_not_saved_over_their_table(user, table_file):
    user.drop(file := table_file(RAIN))
    user.tab(user.work.data)
    user.click("Save the rows…", user.work.data.rows)
    assert refuses(user, file)


@pytest.mark.parametrize("how", ["costs", "report"])
def test_a_loaded_cost_file_is_kept(user, table_file, how):
    user.drop(table_file(RAIN))
    file = table_file("true,yes,no\nyes,0,9\nno,1,0\n", "metrics.csv")  # a name that the report uses too
    costs = user.window.findChild(CostsPanel)
    user.click(costs.load)
    user.choose_file(file)
    if how == "costs":
        user.click(costs.save)
        assert refuses(user, file)
    else:
        user.press("Ctrl+E")
        user.type(user.dialog().form.folder, str(file.parent))
        assert "will not replace it" in user.words(user.dialog()) and not user.dialog().overwrite.isVisible()


@pytest.mark.parametrize("how", ["predictions", "rows", "report"])
def test_the_file_that_a_tree_is_applied_to_is_kept(user, tmp_path, how):
    file = tmp_path / "metrics.csv"
    shutil.copy(EXAMPLES / "emprestimo_teste.csv", file)
    user.grow("emprestimo.csv")
    user.click("Apply to new cases…")
    user.choose_file(file)
    if how != "predictions":
        user.click("Close")
    if how == "report":
        user.press("Ctrl+E")
        user.type(user.dialog().form.folder, str(file.parent))
        assert "will not replace it" in user.words(user.dialog())
        return
    if how == "rows":
        user.tab(user.work.data)
    user.click("Save the decisions…" if how == "predictions" else user.button("Save the rows…", user.work.data.rows))
    assert refuses(user, file)


def test_an_export_with_no_room_for_a_thread_says_so(user, table_file, monkeypatch):
    def no_room(_):
        raise RuntimeError("can't start new thread")

    user.drop(table_file(RAIN))
    user.press("Ctrl+E")
    monkeypatch.setattr(threading.Thread, "start", no_room)
    user.press("Return")
    assert "not enough memory" in user.words(user.dialog()) and user.dialog().export.isEnabled()
