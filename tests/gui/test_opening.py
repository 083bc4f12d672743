import threading

from PySide6.QtWidgets import QApplication

from engine.api import opening
from engine.base.text import Text
from tests.gui.user import BIOPSIES, EXAMPLES, User, metrics

BRAZILIAN = "Validação\r\nreal;previsto;escore\r\nsim;sim;0,9\r\nsim;não;0,4\r\nnão;não;0,2\r\nnão;não;0,45\r\n"


def test_a_brazilian_file_takes_one_drop(user, table_file):
    user.drop(table_file(BRAZILIAN, encoding="cp1252"))
    assert (metrics(user)["Accuracy"], metrics(user)["AUC"]) == ("75.0%", "0.750")
    assert "Guessed" in user.words()


def test_bad_input_names_its_cause_and_the_analysis_stays(biopsies, tmp_path):
    causes = {
        b"": "empty",
        b"\x89PNG\r\n\x1a\n" + bytes(100): "picture",
        b"%PDF-1.7\n": "PDF",
        b"y,p\n1,1\n0,0\n1,0\n0,1,7,7\n1,1\n": "line 5",
    }
    before = metrics(biopsies)
    for content, cause in causes.items():
        (tmp_path / "bad.csv").write_bytes(content)
        biopsies.drop(tmp_path / "bad.csv")
        assert cause in biopsies.message
        assert metrics(biopsies) == before


def test_an_identifier_is_refused_as_the_truth(biopsies):
    assert biopsies.work.setup.truth.findText("biopsy") < 0
    biopsies.tab(biopsies.work.data)
    biopsies.choose_role("biopsy", "True class")
    assert "identifiers" in biopsies.message
    assert biopsies.work.setup.truth.currentText() == "diagnosis"
    assert not biopsies.state.unsaved
    assert not biopsies.state.can_undo


def test_a_pasted_table(user):
    QApplication.clipboard().setText("actual\tpredicted\nyes\tyes\nno\tyes\nno\tno\nyes\tyes\n")
    user.press("Ctrl+V")
    assert metrics(user)["Accuracy"] == "75.0%"
    assert user.state.unsaved


def test_two_labels_are_matched_in_one_click(user, table_file):
    user.drop(table_file("y,p\nmalignant,B\nbenign,B\nbenign,A\nbenign,A\n"))
    user.click("B = malignant,  A = benign")
    assert metrics(user)["Specificity"] == "66.7%"


def test_near_misses_are_merged_on_request(user, table_file):
    user.drop(table_file("actual,predicted\nyes,yes\nyes.,yes\nno,no\nno,yes\n"))
    user.click("Merge them")
    assert metrics(user)["Accuracy"] == "75.0%"


def test_reload_and_next_month_keep_the_set_up(user, table_file):
    path = table_file(BRAZILIAN)
    user.drop(path)
    user.type_cell(user.work.costs.table, 0, 1, "10")
    table_file(BRAZILIAN + "sim;não;0,1\r\n")
    user.press("F5")
    assert metrics(user)["Total cost"] == "20"
    user.drop(table_file(BRAZILIAN + 2 * "sim;não;0,1\r\n", "april.csv"))
    user.click("Open it instead")
    assert metrics(user)["Total cost"] == "30"
    user.click("Start afresh")
    user.click("Discard")
    assert user.state.shown.matrix.total_cost == 3


def test_a_recent_file_is_offered_by_the_next_window(biopsies):
    second = User()
    second.click(BIOPSIES.name)
    assert metrics(second) == metrics(biopsies)
    second.leave()


def test_a_file_with_no_truth_is_asked_about(user, table_file):
    user.drop(table_file("a,b\nx,x\nz,x\nz,z\nx,z\n"))
    assert user.state.evaluation is None
    user.pick(user.work.setup.truth, "a")
    user.pick(user.work.setup.predicted, "b")
    assert metrics(user)["Specificity"] == "50.0%"


def test_long_work_shows_progress_and_is_cancelled(biopsies, qtbot, monkeypatch):
    before, stopped = metrics(biopsies), threading.Event()

    def endless(path, beside, checkpoint):
        try:
            while not stopped.wait(0.01):
                checkpoint(Text("Reading the file"), 0.5)
        finally:
            stopped.set()

    monkeypatch.setattr(opening, "look_at", endless)
    biopsies.drop(EXAMPLES / "rain.csv", wait=False)
    qtbot.waitUntil(lambda: "Reading the file…" in biopsies.words())
    biopsies.click("Cancel")
    assert stopped.wait(10)
    assert metrics(biopsies) == before


def test_the_newest_file_wins(user):
    user.drop(BIOPSIES, wait=False)
    user.drop(EXAMPLES / "rain.csv")
    assert metrics(user)["Accuracy"] == "75.0%"


def test_a_table_of_measurements_offers_each_as_the_score(user, table_file):
    rows = [f"{'sick' if n % 3 == 0 else 'healthy'},{90 + n % 17 + 30 * (n % 3 == 0)}.5,{n % 13}.25" for n in range(60)]
    user.drop(table_file("\n".join(["diagnosis,glucose,ferritin", *rows])))
    assert user.button("Grow a tree").isEnabled()
    user.click("Use “glucose”")
    assert metrics(user)["AUC"] == "1.000"
