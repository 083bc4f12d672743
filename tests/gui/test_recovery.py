"""The offer to bring work back after a crash."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from PySide6.QtWidgets import QMenu

from engine.storage.saved_analysis import load_analysis
from gui import preferences
from tests.gui.user import BIOPSIES, EXAMPLES, User, metrics

OFFER = "did not close properly"
# As version 1.0.0 wrote it, up to the file's path.
EARLIER_NOTE = """{"settings":{"reading":{"encoding":null,"separator":null,"decimal":null,"header_line":null,
"sheet":null},"setup":{"truth":"diagnosis","models":[{"predicted":"predicted","score":"score_a","is_confidence":false,
"lower_is_positive":false,"class_scores":[]}],"positive":null,"against_rest":false,"labels":{"renames":[],"keep":[],
"missing":[],"exact":false}},"typed":null,"tree":null,"costs":{"cells":[["sick","healthy",10.0]]},"decisions":
[["predicted",{"by":"cutoff","cutoff":"0.2","goal":null}]],"shown_model":null,"prevalence":null,"group_by":null,
"report":{"title":"","notes":"","left_out":[],"formats":["png","csv"],"csv_decimal":null}},
"origins":[{"name":"stick.csv","path":PATH,"copy":""},null]}"""


@pytest.fixture
def table(table_file):
    return table_file(BIOPSIES.read_text(), "stick.csv")


@pytest.fixture
def start(qtbot):
    """Opens one more window, as the application does."""
    users = []

    def started():
        users.append(User())
        users[-1].window.recovery.offer()
        users[-1].settle()
        return users[-1]

    yield started
    for user in users:
        user.leave()


def crash(user):
    """Leaves behind what a killed process would: the note, unlocked."""
    user.window.recovery.keep()
    user.settle()
    unsaved = preferences.own_folder() / "unsaved"
    for folder in [path for path in unsaved.iterdir() if path.with_suffix(".lock").exists() and path.is_dir()]:
        shutil.copytree(folder, unsaved / f"left{folder.name}")
    user.window.close_without_asking()


@pytest.fixture
def crashed(start, table):
    user = start()
    user.drop(table)
    user.type_cell(user.work.costs.table, 0, 1, "10")
    crash(user)


def in_the_menu(user):
    (menu,) = (menu for menu in user.window.findChildren(QMenu) if menu.title() == "Recover unsaved work")
    menu.parent().aboutToShow.emit()
    return menu.actions()


def test_a_killed_process_leaves_an_offer(start, tmp_path):
    script = f"""
import os
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication
from tests.gui.user import BIOPSIES, User
application = QApplication([])
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, {str(tmp_path / "preferences")!r})
user = User()
user.drop(BIOPSIES)
user.type_cell(user.work.costs.table, 0, 1, "10")
user.window.recovery.keep()
user.settle()
os._exit(0)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
    user = start()
    user.click("Bring them back")
    assert metrics(user)["Total cost"] == "475"
    assert user.state.unsaved and OFFER not in user.words() and not user.message


def test_another_open_window_is_not_taken_for_a_crash(biopsies, start):
    biopsies.aim_at("youden")
    biopsies.window.recovery.keep()
    biopsies.settle()
    assert OFFER not in start().words()


def test_the_offer_outlasts_another_file(crashed, start):
    user = start()
    user.drop(EXAMPLES / "rain.csv")
    assert OFFER in user.words()


def test_the_offer_outlasts_a_run_that_ignores_it(crashed, start):
    start().press("Ctrl+Q")
    assert OFFER in start().words()


def test_an_offer_put_off_is_in_the_menu(crashed, start):
    user = start()
    user.click("Later")
    assert OFFER not in user.words()
    (entry,) = in_the_menu(user)
    assert entry.text().startswith("stick.csv (")
    entry.trigger()
    user.settle()
    assert metrics(user)["Total cost"] == "475" and not in_the_menu(user)


def test_a_discarded_offer_is_gone(crashed, start):
    user = start()
    user.click("Discard")
    assert OFFER not in user.words() + start().words() and not in_the_menu(user)


def test_the_offer_survives_an_unplugged_stick(crashed, start, table):
    away = table.rename(table.with_name("away"))
    user = start()
    user.click("Bring them back")
    assert "not found" in user.message
    away.rename(table)
    user.click("Bring them back")
    assert metrics(user)["Total cost"] == "475"


def test_a_moved_table_can_be_pointed_to(crashed, start, table, table_file):
    moved = table.rename(table.with_name("moved.csv"))
    user = start()
    for path in (table_file("", "empty.csv"), moved):
        user.click("Bring them back")
        user.click("Find it…")
        user.choose_file(path)
    assert metrics(user)["Total cost"] == "475" and user.state.inputs.source.path == moved and not user.message


@pytest.mark.parametrize("changed_since", [False, True])
def test_work_brought_back_is_saved_to_the_analysis_that_it_came_from(start, table, tmp_path, changed_since):
    user = start()
    user.drop(table)
    user.press("Ctrl+S")
    user.choose_file(saved := tmp_path / "work.gabarito")
    user.type_cell(user.work.costs.table, 0, 1, "10")
    crash(user)
    if changed_since:
        os.utime(saved, (0, 0))
    user = start()
    assert "“work.gabarito” had unsaved changes" in user.words()
    user.click("Bring them back")
    assert user.window.windowTitle().startswith("work.gabarito *")
    user.press("Ctrl+S")
    if changed_since:
        user.click("Replace it", user.dialog())
    assert load_analysis(saved)[1].costs.cells == (("sick", "healthy", 10),)


def test_a_changed_file_is_noticed(crashed, start, table):
    table.write_text("\n".join(table.read_text().splitlines()[:-20]))
    user = start()
    user.click("Bring them back")
    assert "stick.csv" in user.message and "changed" in user.message


def test_work_brought_back_survives_a_second_crash_and_is_offered_once(crashed, start):
    user = start()
    user.click("Bring them back")
    crash(user)
    assert len(in_the_menu(start())) == 1


@pytest.mark.parametrize("changed", [False, True])
def test_a_note_of_an_earlier_release_is_offered(start, table, changed):
    note = preferences.own_folder() / "unsaved" / "0123456789abcdef" / "unsaved.json"
    note.parent.mkdir(parents=True)
    note.write_text(EARLIER_NOTE.replace("PATH", json.dumps(str(table))))
    os.utime(table, (0, note.stat().st_mtime + (60 if changed else -60)))
    user = start()
    user.click("Bring them back")
    assert user.work.decision.cutoff.text() == "0.2" and user.state.shown.matrix.costs.max() == 10
    assert ("changed" in user.message) == changed
