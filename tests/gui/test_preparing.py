"""The findings that prepare the table, each followed with one click."""

from openpyxl import Workbook

from engine.settings import Decision


def written(path, lines):
    path.write_text(lines.replace("|", "\n"), encoding="utf-8")
    return path


def test_stacked_models_are_compared_in_one_click_and_undone_in_one(user, tmp_path):
    rows = "model,id,truth,score|rf,1,a,0.9|rf,2,b,0.2|rf,3,a,0.6|knn,1,a,0.8|knn,2,b,0.3|knn,3,a,0.1"
    user.drop(written(tmp_path / "stacked.csv", rows))
    user.click("Compare them as models")
    assert [result.name for result in user.state.evaluation.model_results] == ["rf", "knn"]
    user.press("Ctrl+Z")
    assert [result.matrix.cases for result in user.state.evaluation.model_results] == [6]


def test_training_rows_are_left_out_in_one_click(user, tmp_path):
    user.drop(written(tmp_path / "a.csv", "split,truth,predicted|train,a,a|train,b,b|test,a,a|test,b,a|test,b,b"))
    user.click("Keep only the test rows")
    assert user.state.shown.matrix.cases == 3
    assert "“split” is “test”" in user.words()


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


def test_a_reloaded_file_keeps_the_cut_off_only_once_it_has_changed(user, tmp_path):
    path = written(tmp_path / "a.csv", "truth,score|sick,103|sick,120|well,90|well,105")
    user.drop(path)
    user.state.change(user.state.settings.deciding("score", Decision.aiming("sensitivity", 0.9)))
    user.press("F5")
    assert user.state.shown.rule.goal
    written(path, "truth,score|sick,101|sick,130|well,95|well,85")
    user.press("F5")
    assert user.state.shown.rule.cutoff == 103
    user.click("Tune again on these rows")
    assert user.state.shown.rule.cutoff == 101
