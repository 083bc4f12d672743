from tests.gui.user import BIOPSIES, EXAMPLES, User, metrics


def choose(user, action):
    menu = user.window.commands.field
    menu.popup(user.window.pos())
    user.click(menu, at=menu.actionGeometry(action).center())


def choose_field(user, field):
    choose(user, user.window.commands.field.fields[field])


def test_a_field_changes_words_and_no_number(biopsies):
    general = metrics(biopsies)
    choose_field(biopsies, "laboratory")
    assert metrics(biopsies)["PPV"] == general["Precision"]
    assert "Positive likelihood ratio" in metrics(biopsies)
    choose(biopsies, biopsies.window.commands.field.no_gold_standard)
    assert metrics(biopsies)["Negative percent agreement"] == general["Specificity"]
    assert "PPV" not in metrics(biopsies)
    biopsies.press("Ctrl+Z")
    biopsies.press("Ctrl+Z")
    assert metrics(biopsies) == general


def test_the_field_is_remembered_and_a_saved_analysis_keeps_its_own(user, tmp_path):
    choose_field(user, "laboratory")
    user.drop(BIOPSIES)
    assert "NPV" in metrics(user) and not user.state.unsaved
    user.press("Ctrl+S")
    user.choose_file(tmp_path / "kept.gabarito")
    user.drop(EXAMPLES / "rain.csv")
    choose_field(user, "credit")
    later = User()
    later.drop(BIOPSIES)
    assert "Approval rate" in metrics(later)
    later.drop(tmp_path / "kept.gabarito")
    assert "NPV" in metrics(later)
    later.leave()


def test_a_remembered_field_brings_its_own_findings(user, table_file):
    choose_field(user, "credit")
    user.drop(table_file("truth,predicted\n" + "paid,paid\npaid,other\nother,other\nother,other\nother,other\n" * 10))
    assert user.state.evaluation.positive == "paid"
    assert "positive_is_good" in [finding.code for finding in user.state.evaluation.findings()]
