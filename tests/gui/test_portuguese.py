"""In Portuguese, every number on show has a decimal comma: in the window, on its charts and in the report."""

import re

import pytest
from matplotlib.text import Text as ChartText
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabBar, QTableView, QWidget

from engine.analysis import analyse
from engine.api.opening import open_example
from engine.base.text import Text
from engine.base.version import VERSION
from engine.base.vocabulary import worded
from engine.features.blocks import Grid
from engine.features.outputs.document import build_document
from engine.settings import Costs, Criterion, ModelSettings, TreeSettings, TwoCutoffs
from engine.workflow.examples import EXAMPLES
from gui.language import set_ui_language
from gui.widgets.canvas import Canvas
from tests.gui.user import User

# A point that cannot be a thousands mark, or commas that can only be.
ENGLISH_NUMBER = re.compile(r"(?<![\d.])0\.\d|\d\.\d{1,2}(?!\d)|\d\.\d{4}|\d{4}\.\d|\d,\d{3}[,.]\d")
MOST_ROWS = 12
CHOICES = {
    "sepsis": {
        "costs": Costs((("sepse", "sem sepse", 1234.5), ("sem sepse", "sepse", 250.25))),
        "criteria": (Criterion("sensitivity", "low", ">=", 0.925),),
        "by_model": (("risco", ModelSettings(grey_zone=TwoCutoffs.aiming(0.975, 0.925))),),
        "prevalence": 0.025,
        "group_by": "procalcitonina",
    },
    "credit": {"tree": TreeSettings("situação", learner="pruned", folds=3), "group_by": "mês"},
}


def example(key):
    return next(example for example in EXAMPLES if example.key == key)


def texts_of(widget):
    yield from (widget.toolTip(), widget.property("text"), widget.property("currentText"))
    if isinstance(widget, Canvas) and widget.figure:
        yield from (text.get_text() for text in widget.figure.findobj(ChartText) if text.get_visible())
    if isinstance(widget, QTableView) and (model := widget.model()):
        for column in range(model.columnCount()):
            yield model.headerData(column, Qt.Orientation.Horizontal)
            for row in range(min(model.rowCount(), MOST_ROWS)):
                yield from map(
                    model.index(row, column).data, (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole)
                )


def on_show(user):
    widgets = [widget for widget in user.window.findChildren(QWidget) if widget.isVisible()]
    return {text for widget in widgets for text in texts_of(widget) if isinstance(text, str)}


@pytest.mark.parametrize(
    ("text", "is_english"),
    [("0.859", True), ("92.5%", True), ("1,234.5", True), ("1.234,5", False), ("0,859", False), ("398.370", False)],
)
def test_an_english_number_is_told_from_a_portuguese_one(text, is_english):
    assert bool(ENGLISH_NUMBER.search(text)) == is_english


@pytest.mark.parametrize("key", CHOICES)
def test_no_page_of_the_window_has_a_decimal_point(qtbot, key):
    set_ui_language("pt_BR")
    user = User()
    user.window.files.open_example(example(key))
    user.settle()
    user.state.change(user.state.settings.but(**CHOICES[key]))
    user.settle()
    texts = set()
    for page in map(user.work.tabs.widget, range(user.work.tabs.count())):
        user.tab(page)
        texts |= on_show(user)
        for bar in [bar for bar in page.findChildren(QTabBar) if bar.isVisible()]:
            for place in filter(bar.isTabVisible, range(bar.count())):
                bar.setCurrentIndex(place)
                user.settle()
                texts |= on_show(user)
    user.leave()
    assert any("1 − especificidade" in text for text in texts)  # the charts were read too
    assert sum(bool(re.search(r"\d,\d", text)) for text in texts) > 100
    assert [text for text in texts if ENGLISH_NUMBER.search(text)] == []


def test_no_sentence_or_table_of_the_report_has_a_decimal_point():
    with worded("pt_BR"):
        opened = open_example(example("sepsis"))
        document = build_document(analyse(opened.inputs, opened.settings.but(**CHOICES["sepsis"]), opened))
        blocks = [block for section in document.sections for block in section.blocks]
        texts = [str(block) for block in blocks if isinstance(block, Text)]
        texts += [str(cell) for block in blocks if isinstance(block, Grid) for row in block.rows for cell in row]
        assert any("0,824" in text for text in texts)
        assert [text for text in texts if ENGLISH_NUMBER.search(text.replace(VERSION, ""))] == []
