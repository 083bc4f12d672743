"""Nothing is clipped on a lab's laptop. A scaled screen is a window of fewer logical pixels."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QTabBar

from engine.settings import ModelColumns
from gui.widgets.canvas import Canvas
from gui.widgets.reflow import Upright
from tests.gui.fit_faults import faults

SCREENS = {100: (1366, 700), 125: (1093, 550), 150: (911, 450)}  # 1366x768, less the title bar and the task bar
CLASSES = ("Positive", "Negative", "Indolent lesion", "Inflammation", "Adenoma", "Carcinoma", "Lymphoma")
MODELS = ("logistic", "random_forest", "gradient_boosting", "neural_network", "naive_bayes")


def write_table(path, classes, rows=280):
    draw, names = np.random.default_rng(3), np.array(CLASSES[:classes])
    truth = np.arange(rows) % classes
    columns = {"truth": names[truth], "site": draw.choice(["North clinic", "South clinic", "Harbour"], rows)}
    for place, model in enumerate(MODELS):
        odds = np.exp(draw.normal(size=(rows, classes)) + (2 - place / 4) * np.eye(classes)[truth])
        shares = (odds / odds.sum(axis=1, keepdims=True)).round(4)
        columns[model] = shares[:, 0] if classes == 2 else names[shares.argmax(axis=1)]
        if classes > 2 and place == 0:
            columns |= {f"p_{name}": shares[:, at] for at, name in enumerate(names)}
    path.write_text("\n".join(",".join(map(str, line)) for line in [columns, *zip(*columns.values(), strict=True)]))
    return path


def open_case(user, tmp_path, language, scaling, classes, models):
    user.window.switch_language(language)
    user.window.resize(*SCREENS[scaling])
    user.drop(write_table(tmp_path / "results.csv", classes))
    chosen = [ModelColumns(score=name) if classes == 2 else ModelColumns(name) for name in MODELS[:models]]
    if classes > 2:
        chosen[0] = chosen[0].but(class_scores=tuple((name, f"p_{name}") for name in CLASSES))
    settings = user.state.settings
    user.state.change(settings.but(setup=settings.setup.but(truth="truth", models=tuple(chosen))))
    user.settle()
    assert (len(user.state.evaluation.classes.names), len(user.state.evaluation.model_results)) == (classes, models)
    user.type_cell(user.work.costs.table, 0, 1, "20")


def views(user):
    """Brings forward each tab, each of its pages, and each chart that is further down."""
    tabs = user.work.tabs
    for place in range(tabs.count()):
        tab = tabs.widget(place)
        user.tab(tab)
        if tab is user.work.tree:
            yield "Tree, before growing"
            user.click(tab.controls.grow)
        bar = next((bar for bar in tab.findChildren(QTabBar) if bar.parentWidget().isVisible()), None)
        for page in range(bar.count()) if bar else [0]:
            if bar and not (bar.isTabVisible(page) and bar.isTabEnabled(page)):
                continue
            if bar:
                bar.setCurrentIndex(page)
                user.settle()
            title = f"{tabs.tabText(place)} {bar.tabText(page) if bar else ''}"
            yield title
            for canvas in tab.findChildren(Canvas):
                if canvas.isVisible() and canvas.visibleRegion().isEmpty():
                    tab.findChild(Upright).ensureWidgetVisible(canvas)
                    user.settle()
                    yield f"{title}, further down"
            tab.findChild(Upright).verticalScrollBar().setValue(0)


# Every pair of language, scaling, classes and models is in some row.
@pytest.mark.parametrize(
    ("language", "scaling", "classes", "models"),
    [
        ("en", 100, 7, 1),
        ("pt_BR", 100, 2, 5),
        ("en", 125, 2, 1),
        ("pt_BR", 125, 7, 5),
        ("en", 150, 7, 5),
        ("pt_BR", 150, 2, 1),
    ],
)
def test_no_tab_has_clipped_text_or_overlapping_labels(user, tmp_path, language, scaling, classes, models):
    open_case(user, tmp_path, language, scaling, classes, models)
    assert [f"{view}: {fault}" for view in views(user) for fault in faults(user.window, scaling == 150)] == []
    assert user.window.size().toTuple() == SCREENS[scaling]
