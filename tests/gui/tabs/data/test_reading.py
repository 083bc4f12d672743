import xlsxwriter

from engine.settings import ReadOptions
from gui.tabs.data.reading import RefusedFilePage
from tests.gui.user import cells, metrics

TWO_WIDTHS = "y,p\n1,1\n0,0\n1,0\n0,1,7,7\n1,1\n"


def test_another_sheet_is_previewed_and_then_read(user, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        for name, truth, answer in (("March", "actual", "yes"), ("April", "real", "no")):
            sheet = book.add_worksheet(name)
            for at, row in enumerate([(truth, "predicted"), ("yes", answer), ("no", "no"), ("yes", "yes")]):
                sheet.write_row(at, 0, row)
    user.drop(tmp_path / "book.xlsx")
    form = user.data_page("reading").form
    assert form.choices["sheet"].currentText() == "Automatic: March" and not form.use.isEnabled()
    user.pick(form.choices["sheet"], "April")
    assert cells(form.lines)[0] == ["real", "predicted"] and not user.state.unsaved
    user.click(form.use)
    assert user.work.data.rows.isVisible() and user.roles() == {"real": "True class", "predicted": "Predicted"}
    user.tab(user.work.overview)
    assert metrics(user)["Sensitivity (recall)"] == "50.0%"


def test_an_ambiguous_column_is_settled(user, table_file):
    user.drop(table_file("actual\tscore\nyes\t1.500\nno\t900\nyes\t2.500\nno\t1.200\n"))
    assert "1.500" in user.words()
    user.press("Ctrl+I")
    form = user.work.data.reading.form
    user.pick(form.choices["decimal"], "Comma (1,5)")
    user.click(form.use)
    assert user.state.shown.metric("auc").value == 1


def test_garbled_letters_are_put_right_and_choices_that_were_not_used_are_dropped(user, table_file):
    user.window.files.open_path(
        table_file("actual,predicted\n" + "não,não\nsim,não\nsim,sim\n" * 5, encoding="cp850"),
        ReadOptions(encoding="cp1252"),
    )
    user.settle()
    form = user.data_page("reading").form
    assert cells(form.lines)[1][0] == "nÆo"
    user.pick(form.choices["separator"], "Semicolon")
    user.data_page("rows")
    user.data_page("reading")
    assert form.choices["separator"].value is None
    user.pick(form.choices["encoding"], "Western European (DOS 850)")
    user.click(form.use)
    assert cells(user.work.data.rows.table)[0][-2:] == ["não", "não"]


def test_a_refused_file_is_read_another_way_or_given_up(biopsies, table_file):
    user = biopsies
    user.window.files.open_path(table_file(TWO_WIDTHS))
    user.settle()
    user.click("Read it another way")
    page = user.window.findChild(RefusedFilePage)
    assert cells(page.form.lines)[4] == ["0", "1", "7", "7"] and not user.work.isVisible()
    user.click("Cancel")
    assert user.work.isVisible() and user.state.name == "invented_biopsies.csv"
    user.click("Read it another way")
    user.pick(user.window.findChild(RefusedFilePage).form.choices["separator"], "Semicolon")
    user.click("Read it this way")
    assert not any(each.isVisible() for each in user.window.findChildren(RefusedFilePage))
    assert user.work.data.question.isVisible() and user.state.name == "table.csv"
