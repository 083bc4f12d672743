"""`gabarito --self-check DIR`: does each part of this copy work on this machine?

It drives the real window, so a library or file missing from a bundle shows here and not in front of a user.
The log is for whoever mends the fault, and stays in English, as its tracebacks do.
"""

import csv
import math
import platform
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import xlsxwriter
from PySide6.QtCore import QCoreApplication, QEvent, QSettings
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from engine.analysis import Analysis
from engine.evaluation.uncertainty.significance import mcnemar_p
from engine.examples import EXAMPLES, example_path
from engine.language import LANGUAGES
from engine.problems import Problem
from engine.report.json_result import json_result
from engine.settings import Costs, ModelColumns
from engine.text import Text
from engine.version import VERSION
from gui.dialogs.export import ExportDialog
from gui.language import set_ui_language
from gui.runner import Runner
from gui.state import Message
from gui.window import Window
from gui.workspace import Workspace

LOG = "self-check.log"
_PATIENCE_SECONDS = 180
_QUIET_TURNS = 8  # charts are drawn a few turns of the event loop after their numbers arrive
_SIGNATURES = {"png": b"\x89PNG", "csv": b"\xef\xbb\xbf", "svg": b"<?xml", "pdf": b"%PDF", "xlsx": b"PK"}
_ILL, _WELL = "infecção", "saudável"
_ROWS = [("diagnóstico", "previsão"), *[(_ILL, _ILL)] * 6, *[(_ILL, _WELL)] * 2, *[(_WELL, _WELL)] * 12]


def check_everything(folder: Path) -> int:
    """Returns the exit status: 0 if all passed."""
    folder = folder.absolute()
    _claim(folder)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as preferences:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, preferences)
        set_ui_language("en")
        _log(folder, f"Gabarito {VERSION}, Python {platform.python_version()}, {QGuiApplication.platformName()}")
        tour = _Tour(folder)
        passed = [_attempt(folder, name, step, tour.faults) for name, step in tour.steps()]
        tour.window.close_without_asking()
    _log(folder, f"{sum(passed)} of {len(passed)} checks passed")
    return 0 if all(passed) else 1


def _claim(folder: Path) -> None:
    """An earlier check's files may be replaced, and nobody else's."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if (folder / LOG).exists() or not any(folder.iterdir()):
            (folder / LOG).write_bytes(b"")
            return
    except OSError:
        pass
    raise Problem(
        Text("The self-check needs a new or empty folder that it can write in, unlike {path}.", path=str(folder))
    )


def _attempt(folder: Path, name: str, step: Callable[[], None], faults: list[str]) -> bool:
    try:
        step()
    except Exception:
        faults.append(traceback.format_exc())
    passed = not faults
    _log(folder, "\n".join([f"{'ok' if passed else 'FAILED':6} {name}", *faults]))
    faults.clear()
    return passed


def _log(folder: Path, line: str) -> None:
    print(line, flush=True)
    with (folder / LOG).open("a", encoding="utf-8") as log:
        print(line, file=log)


def _expect(found: object, expected: object) -> None:
    if found != expected:
        raise AssertionError(f"expected {expected!r}, found {found!r}")


class _Tour:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.faults: list[str] = []  # what went wrong in a slot or on a thread, where no step can catch it
        sys.excepthook = lambda _, error, __: self._crashed(error)
        threading.excepthook = lambda thread: self._crashed(thread.exc_value)
        self.window = Window()
        self.window.state.message_changed.connect(self._told)

    def steps(self) -> Iterator[tuple[str, Callable[[], None]]]:
        yield "the window opens", self._show
        yield "the rain example", self._rain
        yield "a workbook", self._workbook
        for encoding in ("cp1252", "utf-16"):
            yield f"a text file in {encoding}", partial(self._text_file, encoding)
        yield "two models compared", self._compare
        yield "a tree grown", self._grow
        for language in LANGUAGES:
            yield f"{language}: the window's words", partial(self._switch, language)
            yield f"{language}: each tab", partial(self._tabs, language)
            yield f"{language}: the guide", partial(self._guide, language)
            yield f"{language}: a report as {', '.join(_SIGNATURES)}", partial(self._report, language)
        yield "an analysis saved and opened again", self._save

    @property
    def _analysis(self) -> Analysis:
        assert self.window.state.analysis
        return self.window.state.analysis

    @property
    def _workspace(self) -> Workspace:
        assert self.window.workspace
        return self.window.workspace

    def _show(self) -> None:
        self.window.show()
        self._wait(self.window.windowHandle().isExposed)
        _expect(QApplication.windowIcon().pixmap(32).isNull(), False)
        self._photograph(self.window, "welcome")

    def _rain(self) -> None:
        self._open_example("rain")
        self._expect_counts("rain.csv", [10, 15, 35, 40])

    def _workbook(self) -> None:
        path = self._folder / "workbook.xlsx"
        with xlsxwriter.Workbook(path) as workbook:
            sheet = workbook.add_worksheet()
            for number, cells in enumerate(_ROWS):
                sheet.write_row(number, 0, cells)
        self._read_back(path)

    def _text_file(self, encoding: str) -> None:
        path = self._folder / f"{encoding}.csv"
        with path.open("w", encoding=encoding, newline="") as file:
            csv.writer(file, delimiter=";").writerows(_ROWS)
        self._read_back(path)

    def _read_back(self, path: Path) -> None:
        self._open(path)
        self._expect_counts(path.name, [0, 2, 6, 12])
        _expect(set(json_result(self._analysis)["setup"]["classes"]), {_ILL, _WELL})

    def _compare(self) -> None:
        _expect(math.isclose(mcnemar_p(1, 9), 2 * (1 + 10) / 2**10), True)
        self._open(example_path("invented_biopsies.csv"))
        state = self.window.state
        setup = state.settings.setup.but(models=(ModelColumns("predicted", "score_a"), ModelColumns(score="score_b")))
        state.change(state.settings.but(setup=setup, costs=Costs((("sick", "healthy", 20.0),)), group_by="site"))
        self._wait()
        (pair,) = json_result(self._analysis)["comparisons"].values()
        _expect([0 < pair[test]["p"] <= 1 for test in ("delong", "mcnemar")], [True, True])

    def _grow(self) -> None:
        self._workspace.tabs.setCurrentWidget(self._workspace.tree)
        self._wait()
        self._workspace.tree.controls.grow.click()
        self._wait()
        _expect(json_result(self._analysis)["tree"]["leaves"] > 1, True)

    def _switch(self, language: str) -> None:
        self.window.switch_language(language)
        self._wait()
        in_english = (
            self._workspace.tabs.tabText(0) == "Overview",
            QCoreApplication.translate("QPlatformTheme", "Cancel") == "Cancel",
        )
        _expect(in_english, (language == "en",) * 2)

    def _tabs(self, language: str) -> None:
        tabs = self._workspace.tabs
        for index in range(tabs.count()):
            tabs.setCurrentIndex(index)
            self._photograph(self.window, f"{language}-tab-{index + 1}")

    def _guide(self, language: str) -> None:
        self.window.show_help()
        self._wait()
        (guide,) = (top for top in QApplication.topLevelWidgets() if top.isVisible() and top is not self.window)
        self._photograph(guide, f"{language}-guide")
        guide.close()

    def _report(self, language: str) -> None:
        dialog = ExportDialog(self.window.state, self.window)
        dialog.open()
        try:
            dialog.form.folder.setText(str(self._folder / f"{language}-report"))
            for box in dialog.form.formats.values():
                box.setChecked(True)
            self._photograph(dialog, f"{language}-export")
            dialog.overwrite.click()
            self._wait()
            assert dialog.exported, dialog.inline_error.text()
            files = {path: path.suffix[1:] for path in dialog.exported.files}
        finally:
            dialog.done(QDialog.DialogCode.Accepted)
        _expect(set(files.values()), set(dialog.form.formats))
        _expect([path.name for path, kind in files.items() if not path.read_bytes().startswith(_SIGNATURES[kind])], [])

    def _save(self) -> None:
        path, before = self._folder / "analysis.gabarito", json_result(self._analysis)
        self.window.saving.save_to(path)
        self._wait()
        self._open_example("m1_m2")
        self._open(path)
        _expect(json_result(self._analysis), before)

    def _open(self, path: Path) -> None:
        self._discard()
        self.window.files.open_path(path)
        self._wait()

    def _open_example(self, key: str) -> None:
        self._discard()
        self.window.files.open_example(next(example for example in EXAMPLES if example.key == key))
        self._wait()

    def _discard(self) -> None:
        """So that nothing is asked before the next file."""
        self.window.state.mark_stored(self.window.state.analysis)

    def _expect_counts(self, file: str, counts: list[int]) -> None:
        source = self._analysis.inputs.source
        _expect(source and source.name, file)
        (model,) = json_result(self._analysis)["models"].values()
        _expect(sorted(count for row in model["confusion"].values() for count in row.values()), counts)

    def _photograph(self, widget: QWidget, name: str) -> None:
        self._wait()
        _expect(widget.grab().save(str(self._folder / f"{name}.png")), True)

    def _wait(self, until: Callable[[], bool] = lambda: True) -> None:
        deadline, quiet = time.monotonic() + _PATIENCE_SECONDS, 0
        while quiet < _QUIET_TURNS:
            if time.monotonic() > deadline:
                raise TimeoutError(f"nothing came in {_PATIENCE_SECONDS} seconds")
            QCoreApplication.processEvents()
            QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            busy = any(runner.busy for runner in self.window.findChildren(Runner))
            quiet = quiet + 1 if until() and not busy else 0
            time.sleep(0.01)

    def _crashed(self, error: BaseException | None) -> None:
        self.faults.append("".join(traceback.format_exception(error)))

    def _told(self, message: Message | None) -> None:
        if message and message.is_problem:
            self.faults.append(str(message.text))
