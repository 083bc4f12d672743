"""Nothing is clipped on a lab's laptop. A scaled screen is a window of fewer logical pixels."""

import numpy as np
import pytest
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QTabBar

from engine.settings import ModelColumns
from gui import preferences
from gui.widgets.canvas import Canvas
from gui.widgets.reflow import VerticalScrollArea
from gui.widgets.tab_bars import TabsOrList
from tests.gui.fit_faults import faults
from tests.gui.user import BIOPSIES, EXAMPLES, cells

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


def is_offered(bar):
    return bar.isVisible() or (isinstance(bar.parentWidget(), TabsOrList) and bar.parentWidget().isVisible())


def views(user):
    """Brings forward each tab, each of its pages, and each chart that is further down."""
    tabs = user.work.tabs
    for place in range(tabs.count()):
        tab = tabs.widget(place)
        user.tab(tab)
        if tab is user.work.tree:
            yield "Tree, before growing"
            user.click(tab.controls.grow)
        bar = next((bar for bar in tab.findChildren(QTabBar) if is_offered(bar)), None)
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
                    tab.findChild(VerticalScrollArea).ensureWidgetVisible(canvas)
                    user.settle()
                    yield f"{title}, further down"
            tab.findChild(VerticalScrollArea).verticalScrollBar().setValue(0)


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
    found = []
    for view in views(user):
        found += [f"{view}: {fault}" for fault in faults(user.window, scaling == 150)]
    assert found == []
    assert user.window.size().toTuple() == SCREENS[scaling]


@pytest.mark.parametrize(("language", "scaling"), [("en", 100), ("pt_BR", 125), ("pt_BR", 150)])
def test_groups_a_time_line_and_a_grey_zone_fit(user, language, scaling):
    user.window.switch_language(language)
    user.window.resize(*SCREENS[scaling])
    user.drop(EXAMPLES / "invented_credit.csv")
    found = []
    user.tab(user.work.groups)
    for column in ("home", "month"):
        user.state.change(user.state.settings.but(group_by=column))
        user.settle()
        assert user.work.groups.breakdown.chart.isVisible()
        found += faults(user.window, scaling == 150)
    user.tab(user.work.cutoff)
    user.tab(user.work.cutoff.grey_zone)
    user.click(user.work.cutoff.grey_zone.find_both)
    assert found + faults(user.window, scaling == 150) == []


@pytest.mark.parametrize("scaling", [125, 150])
def test_the_headline_and_the_roc_curve_are_on_the_first_screen(user, scaling):
    user.window.switch_language("pt_BR")
    user.window.resize(*SCREENS[scaling])
    user.drop(BIOPSIES)
    for part, share in ((user.work.overview.headline.sentence, 1), (user.work.overview.roc.canvas, 0.8)):
        seen = part.visibleRegion().boundingRect()
        assert seen.width() == part.width() and seen.height() >= share * part.height()


@pytest.mark.parametrize("field", ["general", "laboratory", "credit"])
def test_the_table_of_cut_offs_gives_up_its_counts_before_it_scrolls(user, field):
    user.window.switch_language("pt_BR")
    user.drop(BIOPSIES)
    user.window.commands.field.fields[field].trigger()
    user.type_cell(user.work.costs.table, 0, 1, "20")
    page = user.work.cutoff
    user.aim_at("youden")
    user.tab(page)
    user.tab(page.every_cutoff)
    table = page.every_cutoff.table
    assert not table.isColumnHidden(1)
    user.window.resize(*SCREENS[125])
    user.settle()
    assert faults(user.window) == []
    assert table.viewport().rect().contains(table.visualRect(table.currentIndex()).center())
    user.window.resize(*SCREENS[100])
    user.settle()
    assert not table.isColumnHidden(1)


@pytest.mark.parametrize("language", ["en", "pt_BR"])
def test_no_cut_off_is_clipped_however_far_down(user, tmp_path, language):
    open_case(user, tmp_path, language, 125, 2, 1)
    user.tab(user.work.cutoff)
    user.tab(user.work.cutoff.every_cutoff)
    table = user.work.cutoff.every_cutoff.table
    for row in range(0, table.model().rowCount(), 12):
        table.scrollTo(table.model().index(row, 0), table.ScrollHint.PositionAtTop)
        assert faults(user.window) == []


def test_a_long_class_name_leaves_the_matrices_their_headings(user, table_file):
    name = "Invasive ductal carcinoma of no special type with lymph nodes involved"
    user.drop(table_file(f"actual,predicted\n{name},{name}\nbenign,{name}\nbenign,benign"))
    assert [fault for fault in faults(user.window) if "Predicted class" in fault] == []


@pytest.mark.parametrize("most", [385, 9_857, 1_234_567_890])
@pytest.mark.parametrize("scaling", [100, 150])
def test_no_count_in_the_matrix_is_clipped(user, table_file, scaling, most):
    user.window.resize(*SCREENS[scaling])
    lines = ["sick,sick,0.9,54", "sick,healthy,0.3,46", "healthy,sick,0.8,15", f"healthy,healthy,0.1,{most}"]
    user.drop(table_file("\n".join(["actual,predicted,score,count", *lines])))
    user.state.change(user.state.settings.but(setup=user.state.settings.setup.but(count="count")))
    for tab in (user.work.overview, user.work.cutoff):
        user.tab(tab)
        assert cells(tab.matrix.table)[1][1].startswith(f"{most:,}")
        assert [fault for fault in faults(user.window, wide_tables=True) if "Confusion matrix" in fault] == []


def test_the_dialogs_fit_at_150_per_cent(user):
    found = []
    user.window.switch_language("pt_BR")
    user.drop(BIOPSIES)
    commands, (width, height) = user.window.commands, SCREENS[150]
    openers = (commands.criteria, commands.export)
    for open_it in (*(action.trigger for action in openers), lambda: user.click("Copiar", user.work.overview.roc)):
        open_it()
        user.settle()
        dialog = user.dialog()
        dialog.resize(dialog.size().boundedTo(QSize(width - 40, height)))
        user.settle()
        too_large = [f"is {dialog.size().toTuple()}"] if dialog.width() > width or dialog.height() > height else []
        found += [f"{dialog.windowTitle()}: {fault}" for fault in (*too_large, *faults(dialog))]
        dialog.reject()
    assert found == []


def test_larger_text_is_remembered_and_still_fits(biopsies):
    user, normal = biopsies, biopsies.work.overview.headline.sentence.font().pointSizeF()
    try:
        for _ in range(3):
            user.press("Ctrl+=")
        assert preferences.text("text_size") == "150"
        assert user.work.overview.headline.sentence.font().pointSizeF() >= 1.4 * normal
        assert user.work.costs.table.font().pointSizeF() == user.window.menuBar().font().pointSizeF() > 12
        assert faults(user.window) == []
    finally:
        user.press("Ctrl+0")
    assert user.work.overview.headline.sentence.font().pointSizeF() == normal


def test_a_chart_fills_the_tab_until_escape_or_until_there_is_no_such_chart(biopsies):
    user, overview = biopsies, biopsies.work.overview
    usual = overview.roc.size()
    user.click(overview.roc.fill)
    assert overview.roc.width() > 0.95 * overview.width() and overview.roc.height() > 0.9 * overview.height()
    user.press("Esc")
    assert overview.roc.size() == usual
    user.click(overview.roc.fill)
    user.pick(user.work.setup.score, "(none)")
    assert not overview.roc.isVisible() and overview.headline.sentence.isEnabled()


def test_a_dismissed_message_stays_away(biopsies):
    user = biopsies
    user.drop(BIOPSIES, BIOPSIES)
    user.click("Dismiss")
    user.window.switch_language("pt_BR")
    user.tab(user.work.cutoff)
    assert not user.window.message.isVisible()
