import threading

import pypdf
import pytest
from PIL import Image
from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QApplication

from engine.data.source import Source
from engine.storage.saved_analysis import load_analysis, save_analysis


@pytest.fixture
def dialog(biopsies):
    biopsies.click("Save…", biopsies.work.overview.roc)
    return biopsies.dialog()


@pytest.mark.pixels
def test_a_journal_s_figure_is_previewed_saved_and_kept_with_the_analysis(biopsies, dialog, tmp_path, qtbot):
    user, form, before = biopsies, dialog.form, dialog.preview.pixmap.toImage()
    user.type(form.words["ROC curve"], "", enter=False)
    user.type(form.words["score_a"], "Troponina $ I", enter=False)
    user.pick(form.preset, "One column")
    user.pick(form.kind, "TIFF image")
    user.type(form.dpi, "600", enter=False)
    for box in (form.grey, form.footer, form.band):
        user.click(box)
    qtbot.waitUntil(lambda: "8.5 ×" in dialog.size_note.text() and not dialog.pause.isActive())
    assert dialog.preview.pixmap.toImage() != before and dialog.size_note.sign is None
    user.press("Return")
    user.choose_file(tmp_path / "roc")
    with Image.open(tmp_path / "roc.tiff") as image:
        assert image.width == pytest.approx(8.5 / 2.54 * 600, abs=1) and image.info["dpi"] == (600, 600)
        assert len({channel.tobytes() for channel in image.split()}) == 1
        assert user.state.inputs.source.checksum in image.tag_v2[270]
    assert not user.dialogs()

    save_analysis(user.state.analysis, tmp_path / "kept.gabarito")
    assert load_analysis(tmp_path / "kept.gabarito")[1].figures == user.state.settings.figures
    user.click("Save…", user.work.overview.roc)
    user.pick(user.dialog().form.kind, "PDF (vector)")
    user.press("Return")
    user.choose_file(tmp_path / "roc")
    text = pypdf.PdfReader(tmp_path / "roc.pdf").pages[0].extract_text()
    assert "Troponina $ I" in text and "AUC 0.880 (0.841–0.918)" in text and "500 cases" in text
    assert "ROC curve" not in text and "SHA-256" not in text


def test_the_file_is_not_hashed_on_the_window_s_thread(biopsies, monkeypatch):
    threads = []
    monkeypatch.setattr(Source, "checksum", property(lambda _: threads.append(threading.current_thread()) or "0"))
    biopsies.click("Save…", biopsies.work.overview.roc)
    assert threads and threading.main_thread() not in threads


def test_cancelling_and_the_defaults_change_nothing(biopsies, dialog):
    biopsies.type(dialog.form.centimetres, "5,5", enter=False)
    assert dialog.form.choices().width == 5.5
    biopsies.click("Cancel", dialog)
    biopsies.click("Copy", biopsies.work.overview.roc)
    biopsies.press("Return")
    assert QApplication.clipboard().image().width() > 1000 and not biopsies.state.unsaved


def test_a_copied_table_is_html_too_in_the_computer_s_regional_format(biopsies, monkeypatch):
    monkeypatch.setattr(QLocale, "system", lambda: QLocale("pt_BR"))
    biopsies.work.overview.metrics.table.setFocus()
    biopsies.press("Ctrl+C")
    copied = QApplication.clipboard().mimeData()
    assert "Accuracy\t0,878\t" in copied.text()
    assert 'x:num="0.878" sdval="0.878" sdnum="1033;1046;0,00%">87,8%</td>' in copied.html()
