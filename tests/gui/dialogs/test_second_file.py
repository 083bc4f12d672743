import pytest
from sklearn.metrics import roc_auc_score

from tests.gui.test_recovery import crash
from tests.gui.user import EXAMPLES, User, cells, metrics

SICK = {f"{n:03}": n % 3 == 0 for n in range(1, 41)}
SCORES = {f"{n:03}": n * 7 % 19 / 40 + (n % 3 == 0) / 4 for n in range(42, 2, -1)}
TRUTH = "sample,truth\n" + "".join(f"{one},{'sick' if sick else 'healthy'}\n" for one, sick in SICK.items())
RESULTS = "barcode,score\n" + "".join(f"{one},{score}\n" for one, score in SCORES.items())
MARCH = "actual,predicted\n" + "yes,yes\nyes,no\nno,no\nno,no\n" * 5
APRIL = "predicted,actual\n" + "yes,yes\nyes,no\n" * 5


def auc(user):
    return user.state.shown.metric("auc").value


def offered(user):
    dialog = user.dialog()
    return [way.text() for way in (dialog.join, dialog.append, dialog.replace) if way.isVisible()]


@pytest.fixture
def joined(user, table_file):
    user.drop(table_file(TRUTH, "truth.csv"))
    user.drop(table_file(RESULTS, "results.csv"))
    user.click("Join by an id")
    return user


@pytest.fixture
def march(user, table_file):
    user.drop(table_file(MARCH, "march.csv"))
    return user


@pytest.mark.parametrize("order", [1, -1])
def test_two_files_are_joined_by_their_ids(user, table_file, order):
    for path in [table_file(TRUTH, "truth.csv"), table_file(RESULTS, "results.csv")][::order]:
        user.drop(path)
    dialog = user.dialog()
    assert offered(user) == ["Join by an id", "Open it instead"] and "38 rows of 40" in dialog.matched.text()
    assert {one for one, _ in cells(dialog.unmatched.table)} == {"001", "002", "041", "042"}
    user.press("Return")
    both = SICK.keys() & SCORES.keys()
    assert auc(user) == pytest.approx(roc_auc_score([SICK[one] for one in both], [SCORES[one] for one in both]))
    assert "Joined to" in user.words(user.work.setup)


def test_a_join_is_listed_undone_and_removed(joined):
    joined.click(
        next(
            line.remedy
            for line in joined.work.overview.headline.findings.lines
            if line.finding.code == "rows_unmatched"
        )
    )
    assert len(cells(joined.work.data.cases.unmatched.table)) == 4
    joined.click("Remove")
    assert joined.state.evaluation is None and not joined.state.inputs.added
    joined.press("Ctrl+Z")
    assert joined.state.analysis.account.used == 38
    joined.press("Ctrl+Z")
    assert not joined.state.inputs.added and not joined.state.unsaved


def test_a_rerun_is_asked_about(user, table_file):
    user.drop(table_file(TRUTH, "truth.csv"))
    user.drop(table_file(RESULTS + "007,0.5\n", "results.csv"))
    user.click("Join by an id")
    assert user.state.evaluation is None and "“007” more than once" in user.words()
    user.click("Use the last row")
    assert user.state.analysis.table.column("score").text(6) == "0.5" and user.state.evaluation


def test_next_month_s_rows_are_added(march, table_file):
    march.drop(table_file(APRIL, "april.csv"))
    assert offered(march) == ["Add its rows", "Open it instead"]
    march.click("Add its rows")
    assert march.state.shown.matrix.counts.tolist() == [[10, 5], [5, 10]]
    assert "With the rows of april.csv" in march.words(march.work.setup)


@pytest.mark.parametrize(("answer", "name"), [("Open it instead", "april.csv"), ("Cancel", "march.csv")])
def test_it_is_opened_instead_or_left_alone(march, table_file, answer, name):
    march.drop(table_file(APRIL, "april.csv"))
    march.click(answer, march.dialog())
    assert march.state.name == name and not march.state.unsaved and not march.dialogs()


def test_a_dropped_file_that_fits_neither_way_or_is_open_already_just_opens(march, table_file):
    for path in (table_file(MARCH + "no,no\n", "march.csv"), table_file(RESULTS, "results.csv")):
        march.drop(path)
        assert not march.dialogs() and march.state.inputs.source.content == path.read_bytes()


@pytest.mark.parametrize(("content", "cause"), [(RESULTS, "seems to share no id"), ("", "other.csv")])
def test_an_added_file_that_does_not_fit_leaves_the_analysis(march, table_file, content, cause):
    before = metrics(march)
    march.press("Ctrl+R")
    march.click(march.work.data.cases.add_file)
    march.choose_file(table_file(content, "other.csv"))
    assert cause in march.words() and metrics(march) == before and not march.state.unsaved


def test_a_file_with_no_model_offers_to_add_one(user, table_file):
    user.drop(table_file(TRUTH, "truth.csv"))
    user.click("Add a file…")
    user.choose_file(table_file(RESULTS, "results.csv"))
    user.click("Join by an id")
    assert user.state.analysis.account.used == 38


def test_an_added_file_is_not_lost_unasked(joined, table_file):
    joined.drop(table_file(TRUTH.replace("\n0", "\n1"), "next.csv"))
    joined.click("Open it instead")
    assert "Save your analysis" in joined.dialog().text()


def test_next_month_s_pair_keeps_the_cut_off(joined, table_file):
    joined.type(joined.work.decision.cutoff, "0.3")
    joined.drop(table_file(TRUTH.replace("\n0", "\n1"), "next.csv"))
    joined.click("Open it instead")
    joined.click("Discard")
    joined.drop(table_file(RESULTS.replace("\n0", "\n1"), "next results.csv"))
    joined.click("Join by an id")
    assert joined.state.shown.rule.cutoff == 0.3


def test_reload_reads_the_added_file_again(joined, table_file):
    table_file(RESULTS + "001,0.5\n", "results.csv")
    joined.press("F5")
    assert joined.state.analysis.account.used == 39 and joined.state.unsaved


def test_a_saved_analysis_holds_the_added_file(joined, tmp_path):
    before = auc(joined)
    joined.press("Ctrl+S")
    joined.choose_file(tmp_path / "work.gabarito")
    (tmp_path / "results.csv").unlink()
    joined.drop(EXAMPLES / "rain.csv")
    joined.drop(tmp_path / "work.gabarito")
    assert auc(joined) == before


def test_recovery_brings_the_added_file_back_and_notices_its_change(joined, table_file):
    crash(joined)
    table_file(RESULTS + "001,0.5\n", "results.csv")
    user = User()
    try:
        user.window.recovery.offer()
        user.settle()
        user.click("Bring them back")
        assert user.state.analysis.account.used == 39 and "results.csv changed" in user.message
    finally:
        user.leave()


def test_a_month_with_no_outcomes_is_awaiting_and_not_left_out(user, table_file):
    rows = [f"2025-01,{'sick' if row % 3 else 'well'},0.{row % 3 * 3 + 2}{row}" for row in range(30)]
    rows += [f"2025-02,,0.{row}1" for row in range(10)]
    user.drop(table_file("\n".join(["month,truth,score", *rows])))
    user.click("10 awaiting")
    assert len(cells(user.work.data.rows.table)) == 10
