import pytest
from PySide6.QtWidgets import QApplication

from engine.workflow.examples import EXAMPLES
from tests.gui.user import cells


def open_example(user, key):
    user.window.files.open_example(next(example for example in EXAMPLES if example.key == key))
    user.settle()
    return user.work.tree


def titles(drawing):
    return [str(item.box.title) for item in drawing.boxes.values()]


def test_a_student_solves_the_bad_payers_and_is_marked(user):
    tab = open_example(user, "payers")
    sheet, page = tab.sheet, tab.exercise
    assert titles(page.drawing).count("Leaf 1: ?") == 1 and not tab.headline.isVisible()
    assert not any(item.box.lines for item in page.drawing.boxes.values()) and len(cells(page.rows.table)) == 10
    user.tab(user.work.overview)
    user.press("Ctrl+1")
    commands = user.window.commands
    closed = (commands.export, commands.labels, commands.rows, commands.reading)
    assert page.isVisible() and "show the solution" in user.message
    assert not any(command.isEnabled() for command in closed)
    for choice, name in zip(sheet.leaves, ["Não", "Sim", "Não", "Sim"], strict=True):
        user.pick(choice, name)
    assert "Leaf 2: Sim" in titles(page.drawing)
    user.type(sheet.cells["Sim", "Sim"], "three")
    assert "Type a number of rows" in user.words(sheet)
    user.type(sheet.cells["Sim", "Sim"], "3")
    user.type(sheet.cells["Não", "Sim"], "1")
    user.type(sheet.cells["Não", "Não"], "5", enter=False)
    user.click(sheet.check)
    assert page.task.text() == "Right: 4 of 4 leaves, and 3 of 4 cells. The tree's accuracy is 9 / 10 = 90.0%."
    assert "✗ 6\nyou: 5" in user.words(sheet) and "✓ Sim (2 of 3)" in user.words(sheet)
    assert [row[-1] for row in cells(page.rows.table)] == list("1321431232")
    user.tab(user.work.overview)
    assert user.work.overview.isVisible() and all(command.isEnabled() for command in closed)
    user.press("Ctrl+Z")
    assert page.isVisible()
    user.type(sheet.cells["Não", "Não"], "6")
    user.click(sheet.check)
    assert page.task.text().startswith("Every leaf and every cell is right.")
    user.click("Explore this tree")
    assert tab.headline.figures[0].text() == "90.0% right (9 of 10)" and tab.controls.isVisible()


def test_the_sheet_is_filled_by_keyboard_and_outlasts_a_change_of_language(user):
    sheet = open_example(user, "lenses").sheet
    sheet.leaves[0].setFocus()
    for field in [*sheet.leaves[1:], *sheet.cells.values(), sheet.check]:
        user.press("Tab")
        assert QApplication.focusWidget() is field
    user.pick(sheet.leaves[0], "DURA")
    user.type(sheet.cells["DURA", "DURA"], "4")
    user.window.switch_language("pt_BR")
    user.settle()
    sheet = user.work.tree.sheet
    assert sheet.isVisible() and (sheet.leaves[0].value, sheet.cells["DURA", "DURA"].text()) == ("DURA", "4")


def test_the_loans_open_as_in_the_course_and_grow_in_steps(user):
    tab = open_example(user, "loans")
    page = tab.pages.drawing
    assert [figure.text() for figure in tab.headline.figures] == ["100.0% right (14 of 14)", "71.4% right (5 of 7)"]
    assert "0.001 lower" in user.words(page.pane)
    user.click("Grow step by step")
    assert titles(page.drawing) == ["?"] and "montante" not in user.words(page.pane)
    rows = cells(page.pane.rows.table)
    assert page.pane.rows.isVisible() and (len(rows), len(rows[0])) == (14, 5)
    assert [row[-1] for row in rows].count("sim") == 9
    user.click(page.next)
    assert titles(page.drawing) == ["montante?", "?", "sim", "?"]
    user.click(page.next)
    assert page.pane.verdict.text().startswith("“salário” wins") and "0.001 lower" not in user.words(page.pane)
    user.click(page.next)
    assert "?" not in titles(page.drawing) and not page.next.isEnabled()
    user.click(page.back)
    user.click(page.whole)
    assert len(page.drawing.boxes) == 8 and page.pane.own.isVisible()
    tab.commands["exercise"].trigger()
    user.settle()
    assert len(tab.sheet.leaves) == 5


@pytest.mark.parametrize("language", ["en", "pt_BR"])
def test_the_whole_tree_shows_on_a_small_laptop(user, language):
    user.window.switch_language(language)
    user.window.resize(1093, 560)
    drawing = open_example(user, "loans").pages.drawing.drawing
    for _ in ("alone", "beside its working"):
        seen = drawing.viewport().visibleRegion().boundingRect()
        assert all(seen.contains(drawing.mapFromScene(item.frame).boundingRect()) for item in drawing.boxes.values())
        user.click_node()


def test_m1_and_m2_stand_side_by_side(user):
    open_example(user, "m1_m2")
    first, second, third = user.work.compare.matrices
    left, right = (view.mapTo(user.window, view.rect().topLeft()) for view in (first, second))
    assert (first.title.text(), second.title.text(), third.isVisible()) == ("M1", "M2", False)
    assert left.y() == right.y() and left.x() < right.x()
    grid = user.work.compare.models.model.grid
    place = [str(title) for title in grid.header].index("Total cost")
    assert [row[place].value for row in grid.rows] == [3910, 4255]
