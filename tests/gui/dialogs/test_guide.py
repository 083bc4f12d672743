from PySide6.QtCore import QUrl
from PySide6.QtGui import QColor, QPalette, QTextDocument
from PySide6.QtWidgets import QApplication, QLabel

from engine.features.charts.theme import DARK, LIGHT
from engine.workflow.examples import EXAMPLES
from tests.gui.user import metrics


def titles(guide):
    return [guide.topics.item(at).text() for at in range(guide.topics.count()) if not guide.topics.isRowHidden(at)]


def heading(guide):
    return guide.page.toPlainText().partition("\n")[0]


def marked(guide):
    return [mark.cursor.selectedText() for mark in guide.page.extraSelections()]


def open_guide(user):
    user.press("F1")
    return user.dialog()


def test_f1_opens_one_guide_that_leaves_the_window_usable(user):
    guide = open_guide(user)
    assert heading(guide) == "First steps" and not guide.isModal()
    user.window.show_help("about")
    assert user.dialogs() == [guide] and heading(guide) == "About Gabarito"
    user.press("Esc")
    assert not user.dialogs()
    assert heading(open_guide(user)) == "First steps"


def test_a_search_from_the_keyboard_filters_and_marks_without_accents(user):
    user.window.switch_language("pt_BR")
    guide = open_guide(user)
    assert guide.search.hasFocus()
    user.type(guide.search, "VALIDACAO cruzada", enter=False)
    assert titles(guide) == [
        "Passo a passo: sala de aula",
        "Escolher o ponto de corte",
        "Comparar modelos",
        "Curvas",
        "Árvores de decisão",
        "Glossário",
    ]
    assert marked(guide) == ["Validação cruzada"]
    for _ in range(4):
        user.press("Down")
    assert heading(guide) == "Árvores de decisão" and marked(guide)[0] == "Validação cruzada"
    user.type(guide.search, "zzz", enter=False)
    assert not titles(guide) and "Nenhum tópico" in user.words(guide)
    user.type(guide.search, "", enter=False)
    assert len(titles(guide)) == guide.topics.count() and not marked(guide)


def test_enter_scrolls_to_the_next_match(user):
    guide = open_guide(user)
    guide.turn_to("glossary")
    user.type(guide.search, "Wilson", enter=False)
    first = guide.page.verticalScrollBar().value()
    user.press("Return")
    assert 0 < first < guide.page.verticalScrollBar().value()
    assert guide.page.viewport().rect().contains(guide.page.cursorRect())


def test_a_link_turns_to_its_topic_and_no_other_link_is_followed(user):
    guide = open_guide(user)
    guide.page.setFocus()
    user.press("Tab")
    user.press("Return")
    assert heading(guide) == "Opening a file"
    guide.page.anchorClicked.emit(QUrl("elsewhere.md"))
    assert heading(guide) == "Opening a file" and not guide.page.openLinks()


def test_it_follows_the_language_both_ways_and_keeps_its_page(user):
    guide = open_guide(user)
    guide.turn_to("costs")
    for code, title, page in (("pt_BR", "Guia", "Custos"), ("en", "Guide", "Costs")):
        user.window.switch_language(code)
        user.settle()
        assert (guide.windowTitle(), heading(guide)) == (title, page)


def test_links_turn_light_with_a_dark_palette(user):
    guide, light = open_guide(user), QApplication.palette()
    QApplication.setPalette(QPalette(QColor("#303030"), QColor("#202020")))
    try:
        user.settle()
        assert guide.page.document().find("compare models").charFormat().foreground().color().name() == DARK.right
    finally:
        QApplication.setPalette(light)


def test_the_first_steps_give_the_rain_example_s_real_numbers(user):
    steps = open_guide(user).page.toPlainText()
    user.press("Esc")
    user.window.files.open_example(EXAMPLES[0])
    user.settle()
    shown = metrics(user)
    for name in ("Accuracy", "Sensitivity (recall)", "Specificity", "Precision"):
        assert f"{name.split()[0]}\n{shown[name]}\n" in steps
    user.type_cell(user.work.costs.table, 0, 1, "5")
    assert "Total cost" not in shown and f"total cost is {metrics(user)['Total cost']}:" in steps
    assert "always answering “rain” costs 50." in user.words() and "would cost only 50." in steps


def test_the_pictures_are_drawn_in_the_window_s_colours(user):
    guide = open_guide(user)
    for topic, names in (("first-steps", ["outcomes.png"]), ("curves", ["roc-made.png", "roc-read.png"])):
        guide.turn_to(topic)
        user.settle()
        for name in names:
            picture = guide.page.document().resource(QTextDocument.ResourceType.ImageResource, QUrl(name))
            colours = {picture.pixelColor(x, y).name() for x in range(0, 540, 2) for y in range(0, 250, 2)}
            assert {LIGHT.paper, LIGHT.right} <= colours


def test_qt_s_own_file_dialog_is_in_portuguese(user):
    user.window.switch_language("pt_BR")
    user.press("Ctrl+O")
    labels = {label.text().replace("&", "") for label in user.dialog().findChildren(QLabel)}
    assert labels == {"Examinar:", "Nome do arquivo:", "Tipo:"}
