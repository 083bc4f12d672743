import threading

from PySide6.QtCore import QObject

from engine.base.text import Text
from engine.base.vocabulary import worded
from gui.runner import Runner, finish_jobs


def test_a_job_keeps_the_words_that_it_was_started_in(qtbot):
    owner = QObject()
    may_go_on = threading.Event()
    results = []

    def work(checkpoint):
        may_go_on.wait(60)
        return str(Text("Precision"))

    with worded("pt_BR", "laboratory"):
        Runner(owner).run(work, results.append, results.append)
    may_go_on.set()
    qtbot.waitUntil(lambda: bool(results))
    finish_jobs(owner)
    assert results == ["VPP"]
