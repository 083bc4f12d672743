from tests.gui.user import cells, metrics

COLOURS = "truth,colour\n" + "no,pale\n" * 8 + "no,straw\nyes,straw\n" * 2 + "yes,amber\n" * 8


def test_grades_are_put_in_order_and_the_cutoff_is_typed_as_one(user, table_file):
    user.drop(table_file(COLOURS))
    user.pick(user.work.setup.score, "colour")
    user.click("Put the grades in order…")
    dialog = user.dialog()
    user.click(dialog.down)
    user.click(dialog.down)
    user.click(dialog.use)
    assert metrics(user)["AUC"] == "0.980"
    assert "“pale” < “straw” < “amber”" in user.words()
    user.type(user.work.decision.cutoff, "Straw")
    assert (user.work.decision.cutoff.text(), metrics(user)["Specificity"]) == ("straw", "80.0%")
    user.type(user.work.decision.cutoff, "2")
    assert "not one of the grades" in user.words()


def test_an_answer_is_taken_as_no_result_and_back(user, table_file):
    user.drop(table_file("truth,predicted\n" + "no,no\nyes,yes\n" * 9 + "no,void\n"))
    assert metrics(user)["Specificity"] == "90.0%"
    user.click("Edit labels")
    dialog = user.dialog()
    user.click(dialog.no_result)
    assert cells(dialog.grid.table)[-1][-1] == "(no result)"
    assert (metrics(user)["Specificity"], metrics(user)["Specificity, worst case"]) == ("100.0%", "90.0%")
    assert user.state.evaluation.classes.names == ("yes", "no")
    user.click(dialog.own_class)
    assert "No result" not in metrics(user)
