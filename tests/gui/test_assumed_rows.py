"""What is assumed about the rows is undone with one click, and a doubtful added file is answered with one."""

from tests.engine.test_assumptions import SPLIT, STACKED, month, true_auc


def test_training_rows_are_left_out_until_the_note_is_clicked(user, table_file):
    user.drop(table_file(SPLIT.to_csv(index=False), "split.csv"))
    assert user.state.analysis.account.used == 40 and not user.state.unsaved
    user.click("Judge them too")
    assert user.state.analysis.account.used == 120
    user.press("Ctrl+Z")
    assert user.state.analysis.account.used == 40


def test_stacked_models_are_compared_until_the_note_is_clicked(user, table_file):
    user.drop(table_file(STACKED.to_csv(index=False), "stacked.csv"))
    assert [result.name for result in user.state.evaluation.model_results] == ["rf", "knn"]
    user.click("Pool their rows")
    assert user.state.analysis.account.used == 240


def test_stacked_models_with_no_id_are_asked_about(user, table_file):
    user.drop(table_file(STACKED.drop(columns="id").to_csv(index=False), "stacked.csv"))
    assert user.state.evaluation is None
    user.click("Keep only “rf”")
    assert user.state.shown.metric("auc").value == true_auc(month(3))


def test_a_month_in_percent_is_asked_about(user, table_file):
    percent = month(2).assign(score=(100 * month(2)["score"]).round(1))
    user.drop(table_file(month(1).to_csv(index=False), "march.csv"))
    user.drop(table_file(percent.to_csv(index=False), "april.csv"))
    user.click("Add its rows")
    assert user.state.evaluation is None
    user.click("Divide it by 100")
    assert user.state.shown.metric("auc").value == true_auc(month(1), month(2))


def test_a_tree_learns_from_the_training_rows_and_is_tested_on_the_others(user, table_file):
    user.drop(table_file(SPLIT.to_csv(index=False), "split.csv"))
    user.tab(user.work.tree)
    user.click("Grow")
    learnt, tested = len(user.state.analysis.tree.data.rows), len(user.state.evaluation.cases)
    assert (learnt, tested) == (80, 40) and user.work.tree.pages.isVisible()
