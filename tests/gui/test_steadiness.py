import gc
import os
import sys

import pytest
from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QLabel

from engine.analysis import Analysis
from engine.data.table import Table
from tests.gui.monkey.monkey import Monkey
from tests.gui.monkey.tables import AWKWARD
from tests.gui.user import BIOPSIES, EXAMPLES, cells

# For a long run: GABARITO_STEPS=10000 GABARITO_SEED=7 pytest tests/gui/test_steadiness.py -k random_use
STEPS, SEED = int(os.environ.get("GABARITO_STEPS", 50)), int(os.environ.get("GABARITO_SEED", 1))


@pytest.mark.filterwarnings("ignore:Glyph")
@pytest.mark.pixels
def test_random_use(qtbot, tmp_path):
    monkey = Monkey(SEED, tmp_path)
    try:
        for step in range(STEPS):
            with qtbot.captureExceptions() as raised:
                monkey.step()
            if raised:
                raise raised[0][1]
            gc.collect(0 if step % 50 else 2)
    finally:
        print(f"after {step} steps:", *monkey.log[-25:], monkey.user.state.settings, sep="\n")
        print(monkey.reached)
        monkey.user.leave()


def test_opening_a_hundred_files_does_not_grow_memory(user):
    def open_some(count):
        for turn in range(count):
            user.drop(BIOPSIES if turn % 10 == 9 else EXAMPLES / ("rain.csv", "rare_class.csv")[turn % 2])
        gc.collect()
        return sys.getallocatedblocks(), len(user.window.findChildren(QObject))

    alive_elsewhere = sum(isinstance(thing, Analysis | Table) for thing in gc.get_objects())
    blocks, objects = open_some(20)
    later_blocks, later_objects = open_some(100)
    assert later_objects == objects
    assert later_blocks < blocks * 1.02
    assert sum(isinstance(thing, Analysis | Table) for thing in gc.get_objects()) <= alive_elsewhere + 2


def test_no_connection_is_ever_opened(user, tmp_path):
    seen, watching = [], [True]
    sys.addaudithook(
        lambda event, _: watching and event.startswith(("socket.", "urllib.", "http.")) and seen.append(event)
    )
    try:
        user.drop(BIOPSIES)
        user.click("Compare with score_b")
        for place in range(user.work.tabs.count()):
            user.tab(user.work.tabs.widget(place))
        user.click("Grow")
        user.window.saving.save_to(tmp_path / "work.gabarito")
        user.press("Ctrl+E")
        user.type(user.dialog().form.folder, str(tmp_path / "report"))
        user.click("Close")
        user.press("F1")
    finally:
        watching.clear()
    assert (tmp_path / "report/summary.png").exists()
    assert seen == []
    assert "PySide6.QtNetwork" not in sys.modules


@pytest.mark.filterwarnings("ignore:Glyph")
@pytest.mark.parametrize("first", range(0, len(AWKWARD), 3))
@pytest.mark.pixels
def test_awkward_text_stays_text(user, table_file, first):
    positive, negative, column = (AWKWARD * 2)[first : first + 3]
    rows = [f"{true}\t{answer}\t0.{n}" for n, (true, answer) in enumerate([(positive,) * 2, (negative,) * 2] * 2, 1)]
    user.drop(table_file("\n".join([f"actual\tpredicted\t{column}", *rows])))
    user.pick(user.work.setup.score, 1)
    width = user.work.width()
    for page in (user.work.cutoff, user.work.curves, user.work.data, user.work.overview):
        user.tab(page)
        user.window.grab()
        assert user.work.width() == width <= user.window.width()
    assert cells(user.work.data.rows.table)[0][3][:100] == positive[:100]
    assert positive[:30] in user.work.overview.headline.sentence.text()
    user.wait_for_every_tab()
    labels = [label for label in user.work.findChildren(QLabel) if label.text()]
    assert {label.textFormat() for label in labels} == {Qt.TextFormat.PlainText}
