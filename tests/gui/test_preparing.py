"""The findings that prepare the table, each followed with one click."""

from openpyxl import Workbook

from engine.settings import Decision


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
