from tests.gui.user import metrics

COLOURS = "truth,colour\n" + "no,pale\n" * 8 + "no,straw\nyes,straw\n" * 2 + "yes,amber\n" * 8


def test_grades_are_put_in_order_and_the_cutoff_is_typed_as_one(user, table_file):
    user.drop(table_file(COLOURS))
    user.choose_role("colour", "Score")
    user.click("Put the grades in order…")
    dialog = user.dialog()
    user.click(dialog.down)
    user.click(dialog.down)
    user.click(dialog.use)
    user.click("See the results")
    assert metrics(user)["AUC"] == "0.980"
    user.click(user.work.overview.headline.notes)
    assert "“pale” < “straw” < “amber”" in user.words()
    user.type(user.work.decision.cutoff, "Straw")
    assert (user.work.decision.cutoff.text(), metrics(user)["Specificity"]) == ("straw", "80.0%")
    user.type(user.work.decision.cutoff, "2")
    assert "not one of the grades" in user.words()
