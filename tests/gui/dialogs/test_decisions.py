"""New cases are decided in the window: by a drop, by the menu, and from a file of scores that was opened alone."""

import csv

import pytest

from engine.api.opening import recover
from engine.storage.recovery_note import find_left_work
from gui.dialogs.decisions import DecisionsDialog

JUDGED = "loan,probability,outcome\n" + "".join(
    f"L{n},{n / 41:.3f},{'bad' if n > 20 and n % 7 else 'good'}\n" for n in range(1, 41)
)
NEW = "loan,month,probability\nN1,2025-05,0.2\nN2,2025-05,\nN3,2025-06,0.9\nN4,2025-06,0.65\n"


@pytest.fixture
def judged(user, table_file):
    user.drop(table_file(JUDGED, "judged.csv"))
    return user


def test_a_dropped_file_with_no_true_class_is_decided_ranked_and_saved(judged, table_file, tmp_path):
    user = judged
    user.drop(table_file(NEW, "new.csv"))
    user.click("Decide its cases")
    assert "3 rows of new.csv were decided: 2 “bad” and 1 “good”" in user.words(user.dialog())
    user.click("Rank by probability")
    user.click("Save the decisions…")
    user.choose_file(tmp_path / "decided.csv")
    with (tmp_path / "decided.csv").open(encoding="utf-8-sig") as file:
        rows = [(row["loan"], row["Answer"], row["Why undecided"]) for row in csv.DictReader(file)]
    assert rows == [("N3", "bad", ""), ("N4", "bad", ""), ("N1", "good", ""), ("N2", "", "“probability” is empty")]

    user.window.recovery.keep()
    user.settle()
    (left,) = find_left_work(user.window.recovery._folder.parent)
    assert recover(left).inputs.new_cases.name == "new.csv"

    user.window.commands.apply.trigger()
    user.settle()
    user.click("Remove from the analysis")
    assert user.state.inputs.new_cases is None


def test_a_file_that_lacks_the_score_is_refused_by_name_and_the_analysis_stays(judged, table_file):
    before = judged.state.analysis
    judged.drop(table_file("loan,probability\nN1,\nN2,\n", "new.csv"))
    assert "“probability” is empty on every row" in judged.message
    judged.window.commands.apply.trigger()
    judged.choose_file(table_file("loan,age\nN1,30\nN2,40\n", "ages.csv"))
    assert "lacks the column “probability”" in judged.message
    assert judged.state.analysis is before


def test_scores_opened_alone_are_offered_a_decision(user, table_file):
    user.drop(table_file(NEW, "new.csv"))
    user.click("Decide these cases…")
    user.choose_file(table_file(JUDGED, "judged.csv"))
    assert isinstance(user.dialog(), DecisionsDialog)
    assert (user.state.inputs.source.name, user.dialog().decisions.totals) == ("judged.csv", [2, 1])
