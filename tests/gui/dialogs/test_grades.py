from tests.gui.user import cells, metrics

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


def test_two_readers_classes_are_put_in_order_and_out_of_it(user, table_file):
    pairs = "pale,pale\n" * 8 + "pale,straw\n" * 2 + "straw,straw\n" * 6 + "straw,amber\n" * 2 + "amber,amber\n" * 6
    user.drop(table_file("truth,predicted\n" + pairs))
    assert "Weighted kappa (linear)" not in metrics(user)
    user.window.commands.grades.trigger()
    dialog = user.dialog()
    user.click(dialog.down)
    user.click(dialog.down)
    dialog.grades.setCurrentRow(1)
    user.click(dialog.add)
    user.click(dialog.use)
    assert [row[:3] for row in cells(user.work.overview.matrix.table)[:2]] == [["8", "2", "0"], ["0", "6", "2"]]
    assert metrics(user)["Within one grade"] == "91.7%"
    assert user.work.overview.headline.sentence.text().startswith("Weighted kappa is")
    user.click(user.work.overview.headline.notes)
    assert "“pale” < “straw” < … < “amber”" in user.words()
    user.click("They have no order")
    assert "Weighted kappa (linear)" not in metrics(user)
