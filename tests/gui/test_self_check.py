import sys
import threading

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon

from engine.base.problems import Problem
from gui import preferences, self_check
from gui.self_check import tour
from gui.self_check.known_answers import KNOWN_ANSWERS
from resources import FOLDER

# Tested on their own, and in full by each bundle's self-check.
SLOW = ("each tab", "each curve", "a report", "the guide", "pt_BR")
LEFT_OUT = (*SLOW, "as it was started")  # pytest starts Qt in its own way


@pytest.fixture(autouse=True)
def as_the_program_starts(qapp, monkeypatch):
    qapp.setWindowIcon(QIcon(str(FOLDER / "icons" / "gabarito.png")))
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)


def log_of(folder):
    return (folder / self_check.LOG).read_text(encoding="utf-8")


def test_it_passes_and_leaves_the_preferences_alone(tmp_path, monkeypatch):
    def quick(driver):
        return [step for step in tour.steps(driver) if not any(name in step[0] for name in LEFT_OUT)]

    monkeypatch.setattr(self_check, "steps", quick)
    preferences.set_text("language", "mine")
    stored = preferences.own_folder() / "Gabarito.ini"
    before, folder = stored.read_bytes(), tmp_path / "verificação 1"

    assert self_check.check_everything(folder) == 0, log_of(folder)
    assert all(f"ok     {known.name}\n" in log_of(folder) for known in KNOWN_ANSWERS)
    assert (folder / "analysis.gabarito").exists() and (folder / "welcome.png").exists()
    assert stored.read_bytes() == before


def test_each_kind_of_failure_is_logged_and_the_rest_still_runs(tmp_path, monkeypatch):
    def steps(driver):
        yield "an error", lambda: 1 / 0
        yield "an error in a slot", lambda: (QTimer.singleShot(0, lambda: [][0]), driver.wait())
        yield "a refusal", lambda: driver.open(tmp_path / "absent.csv")
        yield "a wrong answer", lambda: (driver.open_example("rain"), driver.expect_result({"rows/used": 99}))
        yield "the rain example", lambda: tour._rain(driver)

    monkeypatch.setattr(self_check, "steps", steps)
    assert self_check.check_everything(tmp_path / "check") == 1
    log = log_of(tmp_path / "check")
    assert all(cause in log for cause in ("ZeroDivisionError", "IndexError", "absent.csv", "ok     the rain example"))
    assert "rows/used expected 99, found 100" in log
    assert log.endswith("1 of 5 checks passed\n")


def test_a_folder_with_other_files_is_refused(tmp_path):
    (tmp_path / "analysis.gabarito").write_text("mine")
    with pytest.raises(Problem, match="new or empty folder"):
        self_check.check_everything(tmp_path)
    assert (tmp_path / "analysis.gabarito").read_text() == "mine"
