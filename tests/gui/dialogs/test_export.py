import threading

import pypdf
import pytest
from matplotlib.figure import Figure
from PySide6.QtCore import Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtTest import QTest

from engine.settings import ReportChoices
from gui import preferences
from gui.runner import DRAWING, finish_jobs

RAIN = "true,predicted\n" + "yes,yes\n" * 40 + "yes,no\n" * 10 + "no,yes\n" * 15 + "no,no\n" * 35


@pytest.fixture
def place(tmp_path):
    (tmp_path / "reports").mkdir()
    preferences.set_folder("export", tmp_path / "reports")
    return tmp_path / "reports"


@pytest.fixture
def dialog(user, table_file, place):
    user.drop(table_file(RAIN, "rain.csv"))
    user.press("Ctrl+E")
    return user.dialog()


@pytest.mark.pixels
def test_enter_writes_a_new_folder_drawing_in_turn_and_never_on_the_windows_thread(user, dialog, place, monkeypatch):
    threads, opened, draw = set(), [], Figure.draw

    def noting_the_thread(*arguments, **options):
        threads.add((threading.current_thread().name, DRAWING.locked()))
        draw(*arguments, **options)

    monkeypatch.setattr(Figure, "draw", noting_the_thread)
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: not opened.append(url.toLocalFile()))
    user.press("Return")
    folder = place / "rain-report"
    assert "yes,40,10,50" in (folder / "confusion_matrix.csv").read_text()
    assert (folder / "summary.png").read_bytes().startswith(b"\x89PNG")
    written = {path.name for path in folder.iterdir()}
    assert written == {"report.pdf", "summary.png", "confusion_matrix.png", "confusion_matrix.csv", "metrics.csv"}
    assert written == {name for label in dialog.form.parts.files.values() for name in label.text().split(", ")} - {
        "report.xlsx",
    }
    assert threads == {("gabarito-job", True)}
    assert str(folder) in user.words(dialog) and not user.state.unsaved
    user.click("Open folder", dialog)
    assert opened == [folder.as_posix()] and not user.dialogs()
    user.press("Ctrl+E")
    assert user.dialog().form.folder.text() == f"{folder}-2"


def test_the_choices_shape_the_report_and_stay_with_the_analysis(user, dialog, place):
    form = dialog.form
    user.type(form.folder, "mine", enter=False)
    user.type(form.title, "Chuva <b>", enter=False)
    QTest.keyClicks(form.notes, "March")
    for part in ("summary.png", "report.pdf", "matrix"):
        user.click(form.parts.boxes[part])
    user.pick(form.csv_style, 1)
    user.click(dialog.export)
    assert "Accuracy;0,75;" in (place / "mine" / "metrics.csv").read_text(encoding="utf-8")
    assert [path.name for path in place.glob("mine/*")] == ["metrics.csv"]
    left_out = ("matrix", "report.pdf", "summary.png")
    assert user.state.settings.report == ReportChoices("Chuva <b>", "March", left_out, csv_decimal=",")
    user.click("Close", dialog)
    user.press("Ctrl+E")
    assert user.dialog().form.choices() == user.state.settings.report


def test_the_choices_are_remembered_for_the_next_file_but_not_its_title(user, dialog, place, table_file):
    user.type(dialog.form.title, "March", enter=False)
    user.type(dialog.form.analyst, "Lab 2", enter=False)
    user.click(dialog.form.sign)
    user.click(dialog.form.parts.boxes["rows"])
    user.click(dialog.form.page_one)
    assert [part for part, box in dialog.form.parts.boxes.items() if box.isVisible()] == ["report.pdf", "summary.png"]
    user.click(dialog.export)
    assert {path.name for path in dialog.exported.files} == {"summary.png", "report.pdf"}
    user.click("Close", dialog)
    user.window.files.open_path(table_file("real,guess\na,a\nb,a\nb,b\n", "other.csv"))
    user.settle()
    if user.dialogs():
        user.click("Discard", user.dialog())
    user.press("Ctrl+E")
    choices = user.dialog().form.choices()
    assert (choices.title, choices.analyst, choices.sign, choices.short) == ("", "Lab 2", True, True)


def test_the_rows_are_written_when_ticked_and_asked_for_again_each_time(user, dialog, table_file):
    for part in ("summary.png", "report.pdf", "rows"):
        user.click(dialog.form.parts.boxes[part])
    user.click(dialog.export)
    assert "rows.csv" in {path.name for path in dialog.exported.files}
    user.click("Close", dialog)
    user.press("Ctrl+E")
    assert not user.dialog().form.wants_rows()
    user.press("Escape")
    user.window.files.open_path(table_file(RAIN + "no,no\n", "april.csv"))
    user.settle()
    user.press("Ctrl+E")
    again = user.dialog()
    user.click(again.export)
    assert "rows.csv" not in {path.name for path in again.exported.files}


@pytest.mark.pixels
def test_the_preview_follows_what_is_typed(user, dialog, qtbot):
    before = dialog.preview.pixmap.toImage()
    assert before.height() > before.width() > 500
    user.type(dialog.form.title, "March", enter=False)
    qtbot.waitUntil(lambda: dialog.preview.pixmap.toImage() != before, timeout=60_000)


def test_the_choices_of_an_earlier_release_open_as_ticks_and_are_written_as_shown(user, table_file, place):
    earlier = '{"left_out": ["summary", "curves", "matrix", "rows"], "formats": ["svg", "xlsx"], "analyst": "Lab 2"}'
    preferences.set_text("report", earlier)
    user.drop(table_file(RAIN, "rain.csv"))
    user.press("Ctrl+E")
    dialog = user.dialog()
    assert [part for part, box in dialog.form.parts.boxes.items() if not box.isChecked()] == ["matrix", "rows"]
    user.click(dialog.export)
    assert {path.name for path in dialog.exported.files} == {"report.pdf", "summary.png", "metrics.csv", "report.xlsx"}
    assert "Lab 2" in pypdf.PdfReader(dialog.exported.folder / "report.pdf").pages[0].extract_text()


def test_in_portuguese_the_files_can_have_portuguese_names(user, table_file, place):
    user.drop(table_file(RAIN, "rain.csv"))
    user.window.switch_language("pt_BR")
    user.press("Ctrl+E")
    dialog = user.dialog()
    user.click(dialog.export)
    names = {path.name for path in dialog.exported.folder.iterdir()}
    assert {"resumo.png", "relatorio.pdf", "matriz_de_confusao.png", "metricas.csv"} <= names


def test_overwriting_is_asked_for_one_folder_only(user, dialog, place):
    (place / "metrics.csv").write_text("earlier")
    user.type(dialog.form.folder, str(place))
    assert "already has metrics.csv" in user.words(dialog)
    assert [path.read_text() for path in place.iterdir()] == ["earlier"]
    user.type(dialog.form.folder, "elsewhere", enter=False)
    assert not dialog.overwrite.isVisible()
    user.type(dialog.form.folder, str(place))
    user.click(dialog.overwrite)
    assert "Accuracy" in (place / "metrics.csv").read_text(encoding="utf-8")


def test_a_refusal_keeps_the_form(user, dialog, place):
    (place / "file").write_text("")
    user.type(dialog.form.folder, "file/report")
    assert "Could not write" in user.words(dialog) and not dialog.overwrite.isVisible()
    for box in dialog.form.parts.boxes.values():
        box.setChecked(False)
    user.click(dialog.export)
    assert "Tick at least one file" in user.words(dialog)
    assert dialog.form.isEnabled() and dialog.form.folder.text() == "file/report"


@pytest.mark.parametrize("how", ["cancel", "escape", "close the window"])
@pytest.mark.pixels
def test_stopping_while_a_figure_waits_leaves_nothing(user, dialog, place, how):
    QTest.mouseClick(dialog.export, Qt.MouseButton.LeftButton)
    # No event is handled here, so the worker gets no further than its first figure.
    for _ in range(3000):
        if any(place.iterdir()) or threading.Event().wait(0.01):
            break
    assert dialog.runner.busy and any(place.iterdir())
    if how == "cancel":
        dialog.progress.cancel.click()
        assert dialog.export.isEnabled() and not dialog.runner.busy
    elif how == "escape":
        QTest.keyClick(dialog, Qt.Key.Key_Escape)
        assert not user.dialogs()
    finish_jobs(user.window)
    user.settle()
    assert not any(place.iterdir())
