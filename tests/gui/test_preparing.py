"""The findings that prepare the table, each followed with one click."""

from openpyxl import Workbook

from engine.settings import Decision


def test_stacked_models_are_compared_in_one_click_and_undone_in_one(user, table_file):
    rows = "model,id,truth,score\nrf,1,a,0.9\nrf,2,b,0.2\nrf,3,a,0.6\nknn,1,a,0.8\nknn,2,b,0.3\nknn,3,a,0.1"
    user.drop(table_file(rows))
    user.click("Compare them as models")
    assert [result.name for result in user.state.evaluation.model_results] == ["rf", "knn"]
    user.press("Ctrl+Z")
    assert [result.matrix.cases for result in user.state.evaluation.model_results] == [6]


def test_training_rows_are_left_out_in_one_click(user, table_file):
    user.drop(table_file("split,truth,predicted\ntrain,a,a\ntrain,b,b\ntest,a,a\ntest,b,a\ntest,b,b"))
    user.click("Leave out the training rows")
    assert user.state.shown.matrix.cases == 3
    assert "“split” is not “train”" in user.words()


def test_hidden_rows_are_left_out_in_one_click_and_counted(user, tmp_path):
    book = Workbook()
    for row in ("truth predicted", "a a", "b b", "a b", "b b"):
        book.active.append(row.split())
    book.active.row_dimensions[4].hidden = True
    book.save(tmp_path / "a.xlsx")
    user.drop(tmp_path / "a.xlsx")
    user.click("Leave out the hidden rows")
    account = user.state.analysis.account
    assert (account.rows, account.filtered, account.used) == (4, 1, 3)


def test_a_reloaded_file_keeps_the_cut_off_only_once_it_has_changed(user, table_file):
    path = table_file("truth,score\nsick,103\nsick,120\nwell,90\nwell,105")
    user.drop(path)
    user.state.change(user.state.settings.deciding("score", Decision.aiming("sensitivity", 0.9)))
    user.press("F5")
    assert user.state.shown.rule.goal
    table_file("truth,score\nsick,101\nsick,130\nwell,95\nwell,85")
    user.press("F5")
    assert user.state.shown.rule.cutoff == 103
    user.click("Tune again on these rows")
    assert user.state.shown.rule.cutoff == 101
