"""Each way in which work could be lost."""

import threading

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from engine import analysis as stages
from engine.base.text import Text
from engine.storage import saved_analysis
from engine.storage.saved_analysis import load_analysis
from engine.workflow.examples import EXAMPLES as SHIPPED
from gui import file_writing
from tests.gui.user import BIOPSIES, EXAMPLES, LEFT, User, metrics

RAIN = EXAMPLES / "rain.csv"
PASTED = "actual\tpredicted\nyes\tyes\nno\tyes\nno\tno\nyes\tyes\n"
Drop = Qt.DropAction


@pytest.fixture
def hold(monkeypatch, user):
    """Makes a function of the engine wait, on its worker, until the event that is returned is set."""
    gate = threading.Event()

    def held(module, name):
        real = getattr(module, name)

        def slow(*arguments):
            while not gate.wait(0.005):
                arguments[-1](Text("Working"))
            return real(*arguments)

        monkeypatch.setattr(module, name, slow)
        monkeypatch.setattr(stages, "is_instant", lambda *_: False)
        return gate

    yield held
    gate.set()


@pytest.fixture
def saved(biopsies, tmp_path):
    biopsies.press("Ctrl+S")
    biopsies.choose_file(tmp_path / "work.gabarito")
    return tmp_path / "work.gabarito"


def set_cost(user, cost, enter=True):
    user.type_cell(user.work.costs.table, 0, 1, cost, enter)


def costs_in(path):
    return [cost for *_, cost in load_analysis(path)[1].costs.cells]


def start(user, keys):
    """Without waiting for what they set off."""
    user.focus()
    QTest.keySequence(QApplication.focusWidget() or user.window, keys)
    QApplication.processEvents()


def question(user):
    return " ".join(box.text() for box in user.dialogs() if isinstance(box, QMessageBox))


def drag_events(offered):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(RAIN))])
    how = (offered, data, LEFT, Qt.KeyboardModifier.ShiftModifier)
    return data, [
        QDragEnterEvent(QPoint(9, 9), *how),
        QDragMoveEvent(QPoint(9, 9), *how),
        QDropEvent(QPointF(9, 9), *how),
    ]


def test_a_drop_with_shift_held_is_a_copy(user):
    _data, events = drag_events(Drop.CopyAction | Drop.MoveAction)
    for event in events:
        assert event.proposedAction() == Drop.MoveAction
        QApplication.sendEvent(user.window, event)
        assert event.isAccepted() and event.dropAction() == Drop.CopyAction
    user.settle()
    assert metrics(user)["Accuracy"] == "75.0%"
    user.wait_for_every_tab()
    assert not [field for field in user.work.findChildren(QWidget) if field.acceptDrops()]


def test_a_drop_that_can_only_move_is_declined(user):
    _data, events = drag_events(Drop.MoveAction)
    QApplication.sendEvent(user.window, events[0])
    assert not events[0].isAccepted()


def test_a_save_takes_what_is_being_typed_and_refused_text_is_not_called_saved(biopsies, saved):
    set_cost(biopsies, "77", enter=False)
    biopsies.press("Ctrl+S")
    assert costs_in(saved) == [77] and not biopsies.state.unsaved

    biopsies.type(biopsies.work.decision.cutoff, "0.77", enter=False)
    biopsies.press("Ctrl+S")
    assert stages.analyse(*load_analysis(saved)).evaluation.shown.rule.cutoff == 0.77

    set_cost(biopsies, "much", enter=False)
    biopsies.press("Ctrl+S")
    assert biopsies.message.startswith("Nothing was saved")


def test_a_save_waits_for_a_slow_change(biopsies, saved, hold):
    gate = hold(stages, "analyse")
    set_cost(biopsies, "77", enter=False)
    start(biopsies, "Ctrl+S")
    assert "Saved" not in biopsies.message
    gate.set()
    biopsies.settle()
    assert costs_in(saved) == [77] and "Saved" in biopsies.message


def test_a_cancelled_change_takes_its_save_with_it(biopsies, saved, hold):
    gate = hold(stages, "analyse")
    set_cost(biopsies, "77", enter=False)
    start(biopsies, "Ctrl+S")
    biopsies.state.runner.cancel()
    gate.set()
    set_cost(biopsies, "5")
    assert costs_in(saved) == [] and "Saved" not in biopsies.message


def test_an_export_takes_the_cost_being_typed(biopsies, tmp_path, hold):
    hold(stages, "analyse").set()
    set_cost(biopsies, "77.25", enter=False)
    biopsies.press("Ctrl+E")
    biopsies.type(biopsies.dialog().form.folder, str(tmp_path / "report"))
    assert "77.25" in (tmp_path / "report" / "metrics.csv").read_text("utf-8")


def paste(user):
    QApplication.clipboard().setText(PASTED)
    user.window.commands.paste.trigger()


LEAVING = {
    "file": lambda user: user.drop(RAIN),
    "example": lambda user: user.window.files.open_example(SHIPPED[0]),
    "paste": paste,
    "quit": lambda user: user.press("Ctrl+Q"),
}


def test_leaving_what_is_being_typed_asks(biopsies):
    for way, leave in LEAVING.items():
        assert not biopsies.state.unsaved
        set_cost(biopsies, "10", enter=False)
        leave(biopsies)
        biopsies.settle()
        assert "“invented_biopsies.csv” itself is not changed" in question(biopsies), way
        biopsies.click("Cancel", biopsies.dialog())
        assert metrics(biopsies)["Total cost"] == "475" and biopsies.state.unsaved, way
        biopsies.press("Ctrl+Z")


@pytest.mark.parametrize("answer", ["Save", "Discard"])
def test_the_other_file_opens_after_the_answer(biopsies, saved, answer):
    set_cost(biopsies, "10")
    biopsies.drop(RAIN)
    biopsies.click(answer, biopsies.dialog())
    assert costs_in(saved) == ([10] if answer == "Save" else [])
    assert metrics(biopsies)["Accuracy"] == "75.0%"
    biopsies.press("Ctrl+Q")
    assert not biopsies.window.isVisible()


def test_a_refused_file_asks_nothing(biopsies, tmp_path):
    set_cost(biopsies, "10")
    biopsies.drop(tmp_path / "gone.csv")
    assert not biopsies.dialogs() and biopsies.state.unsaved


@pytest.mark.parametrize("then", ["quit", "reload and quit", "start afresh"])
def test_settings_handed_on_to_the_next_file_stay_unsaved(biopsies, table_file, then):
    set_cost(biopsies, "10")
    biopsies.drop(table_file(BIOPSIES.read_text(), "april.csv"))
    assert not biopsies.dialogs()
    if then == "reload and quit":
        biopsies.press("F5")
    if then == "start afresh":
        biopsies.click("Start afresh")
    else:
        biopsies.press("Ctrl+Q")
    assert "april.csv" in question(biopsies)


def test_a_grouping_that_the_next_file_cannot_take_is_asked_about(user, table_file):
    rows = ["yes,yes", "no,yes", "no,no", "yes,yes"] * 5
    user.drop(table_file("\n".join(["actual,predicted,site", *(f"{row},{'NS'[n % 2]}" for n, row in enumerate(rows))])))
    user.tab(user.work.groups)
    user.click("site")
    user.window.files.open_path(table_file("\n".join(["actual,predicted", *rows]), "april.csv"))
    user.settle()
    assert "table.csv" in question(user)


def test_a_grouping_by_a_tree_s_answers_is_handed_on(user, table_file):
    user.grow(BIOPSIES)
    user.state.change(user.state.settings.but(group_by="Pruned p(sick)"))
    user.settle()
    user.window.files.open_path(table_file(BIOPSIES.read_text(), "april.csv"))
    user.settle()
    assert not user.dialogs() and user.state.name == "april.csv" and user.state.settings.group_by == "Pruned p(sick)"


def test_a_pasted_table_is_not_lost_to_one_with_the_same_columns(user, table_file):
    paste(user)
    user.settle()
    user.drop(table_file(PASTED))
    assert "Save your analysis before opening another?" in question(user)


def test_quitting_during_a_save_finishes_it(biopsies, tmp_path, hold):
    gate = hold(saved_analysis, "save_analysis")
    biopsies.press("Ctrl+S")
    biopsies.dialog().fileSelected.emit(str(tmp_path / "work.gabarito"))
    biopsies.dialog().reject()
    biopsies.window.close()
    gate.set()
    biopsies.settle()
    assert (tmp_path / "work.gabarito").exists() and not biopsies.window.isVisible()


@pytest.mark.parametrize("then", ["quit", "change language"])
def test_a_table_being_saved_is_finished(biopsies, tmp_path, hold, then):
    gate = hold(file_writing, "write_csv")
    biopsies.tab(biopsies.work.data)
    for name in ("first.csv", "second.csv"):
        QTest.mouseClick(biopsies.button("Save the rows…", biopsies.work.data.rows), LEFT)
        biopsies.dialog().fileSelected.emit(str(tmp_path / name))
        biopsies.dialog().reject()
    biopsies.window.close() if then == "quit" else biopsies.window.switch_language("pt_BR")
    gate.set()
    biopsies.settle()
    assert [len((tmp_path / name).read_text().splitlines()) for name in ("first.csv", "second.csv")] == [503, 503]
    assert biopsies.window.isVisible() == (then != "quit")


def test_a_save_that_fails_keeps_the_window_open(biopsies, tmp_path):
    set_cost(biopsies, "10")
    biopsies.press("Ctrl+Q")
    biopsies.click("Save", biopsies.dialog())
    biopsies.dialog().fileSelected.emit(str(tmp_path / "unplugged" / "work.gabarito"))
    biopsies.settle()
    assert "Could not write" in biopsies.message and biopsies.window.isVisible()


def test_saving_over_a_changed_file_asks(biopsies, saved):
    colleague = User()
    colleague.drop(saved)
    set_cost(colleague, "3")
    colleague.press("Ctrl+S")
    colleague.leave()
    set_cost(biopsies, "10")
    biopsies.press("Ctrl+S")
    assert "has changed" in question(biopsies) and costs_in(saved) == [3]
    biopsies.click("Replace it", biopsies.dialog())
    assert costs_in(saved) == [10]
    set_cost(biopsies, "11")
    biopsies.press("Ctrl+S")
    assert costs_in(saved) == [11]


def test_no_save_replaces_the_table(user, table_file):
    path = table_file(PASTED)
    user.drop(path)
    user.press("Ctrl+S")
    user.dialog().fileSelected.emit(str(path))
    user.settle()
    assert path.read_text() == PASTED and "will not replace" in user.message


@pytest.mark.parametrize("keys", ["Ctrl+Z", "Ctrl+Y"])
def test_cancelling_a_slow_undo_or_redo_loses_no_step(biopsies, hold, keys):
    for cost in "234":
        set_cost(biopsies, cost)
    biopsies.press("Ctrl+Z")
    gate = hold(stages, "analyse")
    start(biopsies, keys)
    assert biopsies.state.runner.busy
    biopsies.state.runner.cancel()
    gate.set()
    seen = []
    for step in ("Ctrl+Y", "Ctrl+Z", "Ctrl+Z", "Ctrl+Z"):
        biopsies.press(step)
        seen.append([cost for *_, cost in biopsies.state.settings.costs.cells])
    assert seen == [[4], [3], [2], []]
