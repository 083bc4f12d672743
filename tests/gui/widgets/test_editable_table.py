import pytest
from PySide6.QtWidgets import QApplication, QLineEdit

from tests.gui.user import cells


@pytest.fixture(params=["costs", "counts"])
def table(request, user):
    if request.param == "costs":
        return request.getfixturevalue("biopsies").work.costs.table
    return user.open_typed_dialog().table


@pytest.mark.parametrize("keys", ["", "End"], ids=["text selected", "cursor at the end"])
def test_a_block_is_pasted_into_a_cell_under_edit(user, table, keys):
    user.click_cell(table, 0, 0)
    user.press(keys or "Ctrl+A")
    user.paste("3\t20\r\n2\t4\r\n")
    assert cells(table) == [["3", "20"], ["2", "4"]]
    assert not table.findChild(QLineEdit)


def test_a_bad_block_changes_nothing_and_a_column_or_digits_are_pasted(user, table):
    before = cells(table)
    user.click_cell(table, 0, 0)
    user.paste("0\t9\nmuch\t0")
    assert cells(table) == before
    assert "⚠" in user.words(table.window())

    user.click_cell(table, 0, 1)
    QApplication.clipboard().setText("7\n8\n")
    menu = table.findChild(QLineEdit).createStandardContextMenu()
    next(action for action in menu.actions() if "Paste" in action.text()).trigger()
    user.settle()
    assert [row[1] for row in cells(table)] == ["7", "8"]

    user.type_cell(table, 0, 1, "4", enter=False)
    user.paste("2")
    user.press("Return")
    assert cells(table)[0][1] == "42"


@pytest.mark.parametrize("side", ["horizontalHeader", "verticalHeader"])
def test_typing_after_a_click_on_a_heading_changes_no_cell(user, table, side):
    def click_and_type():
        before = cells(table)
        user.click_heading(getattr(table, side)(), 0)
        user.write("15")
        assert not table.findChild(QLineEdit)
        assert cells(table) == before

    click_and_type()
    user.type_cell(table, 1, 0, "12")
    click_and_type()


def test_a_click_on_a_heading_takes_what_was_being_typed(user, table):
    user.type_cell(table, 1, 0, "12", enter=False)
    user.click_heading(table.horizontalHeader(), 1)
    assert cells(table)[1][0] == "12"
