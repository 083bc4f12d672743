import engine
from engine.report.json_result import json_result
from tests.gui.user import BIOPSIES, cells, metrics


def test_labels_that_do_not_meet_lead_to_the_editor(user, table_file):
    user.drop(table_file("y,p\nmalignant,B\nbenign,B\nbenign,A\nbenign,A\n"))
    assert "0.0%" not in user.words()
    assert "Say which label means which" in user.words()
    user.press("Ctrl+L")
    page = user.work.data.labels
    for label in ("malignant", "benign"):
        user.pick(page.merge, label)
    assert cells(page.grid.table)[2:] == [["“B”", "", "2", "malignant"], ["“A”", "", "2", "benign"]]
    user.click("See the results")
    assert metrics(user)["Specificity"] == "66.7%"


def test_labels_are_renamed_declared_and_undone(user, table_file):
    user.drop(table_file("actual,predicted\nyes,yes\nYES,no\nno,no\nNA,NA\nunsure,no\n"))
    user.type_cell(user.work.costs.table, 2, 0, "9")
    user.press("Ctrl+L")
    page = user.work.data.labels
    user.click_cell(page.grid.table, 3, 0)
    user.click(page.own_class)
    user.click_cell(page.grid.table, 4, 0)
    user.click(page.missing)
    user.click_cell(page.grid.table, 0, 0)
    user.type(page.name, "ill")
    assert [row[-1] for row in cells(page.grid.table)] == ["ill", "ill", "no", "NA", "(missing)"]
    assert user.state.evaluation.shown.matrix.total_cost == 9
    user.click("Undo")
    assert cells(page.grid.table)[0][-1] == "yes"


def test_an_answer_is_taken_as_no_result_and_back(user, table_file):
    user.drop(table_file("truth,predicted\n" + "no,no\nyes,yes\n" * 9 + "no,void\n"))
    assert metrics(user)["Specificity"] == "90.0%"
    user.click(user.work.overview.headline.notes)
    user.click("Edit labels")
    page = user.work.data.labels
    user.click(page.no_result)
    assert cells(page.grid.table)[-1][-1] == "(no result)"
    user.tab(user.work.overview)
    assert (metrics(user)["Specificity"], metrics(user)["Specificity, worst case"]) == ("100.0%", "90.0%")
    assert user.state.evaluation.classes.names == ("yes", "no")
    user.click(user.data_page("labels").own_class)
    user.tab(user.work.overview)
    assert "No result" not in metrics(user)


def test_display_names_show_everywhere_and_change_no_number(biopsies):
    user, before = biopsies, metrics(biopsies)
    page = user.data_page("labels")
    user.type(page.models.fields["predicted"], "Rapid test")
    user.click_cell(page.grid.table, 1, 0)
    user.type(page.name, "Healthy")
    assert "Another class is called" in user.words(page)
    user.type(page.name, "Malignant")
    user.tab(user.work.overview)
    assert metrics(user) == before and "“Malignant”" in user.words()
    scripted = engine.evaluate(BIOPSIES, name={"Predicted": "Rapid test"}, map={"sick": "Malignant"})
    assert json_result(user.state.analysis)["models"]["Rapid test"] == scripted["models"]["Rapid test"]
