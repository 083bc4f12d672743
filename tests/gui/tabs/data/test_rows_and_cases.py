import threading

import pandas as pd
import pytest
from PySide6.QtCore import QDate, Qt
from PySide6.QtTest import QTest
from sklearn.metrics import roc_auc_score

from engine.data.loading import open_source
from engine.workflow.second_file import adding_file
from gui.tabs.data import conditions
from tests.gui.user import BIOPSIES, cells, metrics

ROWS = pd.read_csv(BIOPSIES).dropna()
LOANS = "actual,predicted,freq,loan,customer,date\n" + "".join(
    f"{'bad' if n % 3 == 0 else 'good'},{'bad' if n % 2 else 'good'},{n % 4 + 1},{100 * n},C{n // 2},{n}/03/2025\n"
    for n in range(1, 29)
)
STACKED = "maker,case,actual,score\n" + "".join(
    f"{name},{n},{n % 2},{n * step % 17 / 17:.3f}\n" for name, step in (("knn", 3), ("forest", 5)) for n in range(30)
)


def rows_and_cases(user):
    user.click(user.work.setup.rows.used)
    return user.work.data.cases


def add_condition(user, column, comparison=None):
    editor = user.work.data.cases.conditions
    user.click(editor.add)
    line = editor.lines[-1]
    user.pick(line.column, column)
    if comparison:
        user.pick(line.operator, comparison)
    return line


def in_force(user):
    return user.work.setup.rows.in_force.text().removeprefix("• ")


@pytest.fixture
def loans(user, table_file):
    user.drop(table_file(LOANS))
    return user


def test_a_plain_file_shows_nothing_more_and_looking_changes_nothing(biopsies):
    rows = biopsies.work.setup.rows
    assert rows.used.text() == "500 rows used," and biopsies.words(rows) == ""
    page = rows_and_cases(biopsies)
    assert "Rows in invented_biopsies.csv\n502\n“diagnosis” is empty\n− 2\nRows used\n500" in biopsies.words(page)
    biopsies.click(page.conditions.add)
    biopsies.tab(biopsies.work.overview)
    assert not biopsies.state.unsaved


def test_conditions_are_picked_counted_named_and_undone_as_one(biopsies):
    user, editor = biopsies, rows_and_cases(biopsies).conditions
    site = add_condition(user, "site")
    user.pick(site.listed, "North")
    user.type(add_condition(user, "score_b", "is below").typed, "0,6")
    user.click(site.alternative)
    user.pick(editor.lines[1].listed, "Centre")
    kept = ROWS[ROWS.site.isin(["North", "Centre"]) & (ROWS.score_b < 0.6)]
    everyone = pd.read_csv(BIOPSIES).query("site in ('North', 'Centre') and score_b < 0.6")
    assert editor.kept.text() == f"{len(everyone)} rows of 502 are kept."
    user.tab(user.work.overview)
    assert user.state.shown.metric("auc").value == pytest.approx(roc_auc_score(kept.diagnosis == "sick", kept.score_a))
    assert in_force(user) == "Only rows where “site” is “North” or “Centre”; “score_b” is below 0.6"
    assert len(rows_and_cases(user).conditions.lines) == 3
    user.tab(user.work.overview)
    user.press("Ctrl+Z")
    assert rows_and_cases(user).conditions.lines == [] and in_force(user) == "" and not user.state.unsaved


def test_a_second_line_on_one_column_reads_as_an_alternative(biopsies):
    page = rows_and_cases(biopsies)
    for site in ("North", "Centre"):
        biopsies.pick(add_condition(biopsies, "site").listed, site)
    assert biopsies.words(page.conditions.lines[1]).split() == ["or"]
    biopsies.click(page.conditions.lines[0].remove)
    assert in_force(biopsies) == "Only rows where “site” is “Centre”" and page.conditions.lines[0].column.isVisible()


def test_a_date_is_picked(loans):
    rows_and_cases(loans)
    line = add_condition(loans, "date")
    assert line.date.date() == QDate(2025, 3, 1)
    loans.press_in(line.date, *[Qt.Key.Key_Up] * 3)
    assert loans.state.analysis.account.used == 25


def test_leaving_takes_the_value_being_typed(loans):
    rows_and_cases(loans)
    loans.type(add_condition(loans, "loan").typed, "2000", enter=False)
    loans.press("Ctrl+2")
    assert loans.state.analysis.account.used == 9


def test_a_value_with_two_readings_is_asked_about(loans):
    page = rows_and_cases(loans)
    loans.type(add_condition(loans, "loan").typed, "1.500")
    assert "two ways" in loans.words(page) and "Only rows" not in in_force(loans)
    loans.click("1500")
    assert loans.state.analysis.account.used == 14


def test_a_condition_that_no_row_meets_keeps_the_analysis(loans):
    before, page = metrics(loans), rows_and_cases(loans)
    loans.type(add_condition(loans, "loan").typed, "9000")
    assert "No row meets" in page.conditions.kept.text()
    loans.tab(loans.work.overview)
    assert metrics(loans) == before and not loans.state.unsaved


def test_the_window_answers_while_rows_are_counted(loans, monkeypatch):
    gate, real = threading.Event(), conditions.rows_kept
    monkeypatch.setattr(conditions, "rows_kept", lambda *arguments: gate.wait(20) and real(*arguments))
    editor = rows_and_cases(loans).conditions
    field = add_condition(loans, "loan").typed
    for digits in ("2", "000"):
        loans.write(digits, field)
        QTest.keyClick(field, Qt.Key.Key_Return)
        assert editor.kept.text() == "Counting…"
    gate.set()
    loans.settle()
    assert editor.kept.text() == "9 rows of 28 are kept."


def test_counts_subjects_and_amounts_are_chosen_and_named(loans):
    roles = rows_and_cases(loans).roles
    for field, name in ((roles.count, "freq"), (roles.subject, "customer"), (roles.amount, "loan")):
        loans.pick(field, name)
        assert f"“{name}”" in in_force(loans)
    assert loans.state.shown.matrix.counts.sum() == 70 and "70 cases, 15 subjects" in loans.words(loans.work.setup)
    loans.pick(roles.count, "(one case)")
    assert loans.state.shown.matrix.counts.sum() == 28


def test_a_bad_count_is_named_and_the_pick_taken_back(user, table_file):
    user.drop(table_file(LOANS.replace(",2,100,", ",2000000000000,100,")))
    page = rows_and_cases(user)
    user.pick(page.roles.count, "freq")
    assert "“freq”" in user.message and page.roles.count.value is None and not user.state.unsaved


def test_stacked_models_become_models_and_back(user, table_file):
    user.drop(table_file(STACKED))
    page = rows_and_cases(user)
    user.pick(page.roles.models_in, "maker")
    user.pick(page.roles.case_id, "actual")
    assert "more than once" in user.message
    user.pick(page.roles.case_id, "case")
    assert [result.name for result in user.state.evaluation.model_results] == ["knn", "forest"]
    assert user.work.setup.rows.used.text() == "30 rows used"
    user.pick(page.roles.models_in, "(none)")
    assert len(user.state.evaluation.model_results) == 1 and user.state.analysis.account.used == 60


def test_the_column_of_the_groups_can_become_the_models(user, table_file):
    user.drop(table_file(STACKED))
    user.state.change(user.state.settings.but(group_by="maker"))
    page = rows_and_cases(user)
    user.pick(page.roles.models_in, "maker")
    user.pick(page.roles.case_id, "case")
    assert [result.name for result in user.state.evaluation.model_results] == ["knn", "forest"]
    assert user.state.settings.group_by is None


def test_a_finding_s_click_leads_from_stacked_models_to_their_comparison(user, table_file):
    user.drop(table_file(STACKED.replace("maker", "model")))
    user.click("Pool their rows")
    user.click("Compare them as models")
    assert user.work.compare.isVisible() and in_force(user) == "Models named in “model”, matched by “case”"


def test_an_added_file_is_read_another_way(user, table_file, tmp_path):
    user.drop(table_file("actual,predicted\n" + "não,não\nsim,não\nsim,sim\n" * 5))
    (tmp_path / "next.csv").write_bytes(("actual,predicted\n" + "não,não\nsim,sim\n" * 5).encode("cp850"))
    inputs, settings = adding_file(user.state.analysis, open_source(tmp_path / "next.csv"))
    user.state.change(settings, inputs)
    user.settle()
    user.click("How it is read…", rows_and_cases(user))
    reading = user.work.data.reading.form
    user.pick(reading.choices["encoding"], "Western European (DOS 850)")
    user.click(reading.use)
    assert user.state.evaluation.shown.matrix.counts.tolist() == [[10, 5], [0, 10]]
    assert user.state.settings.reading.encoding is None


def test_grades_are_compared_and_the_rows_that_fail_are_listed(user, table_file):
    user.drop(table_file("actual,predicted,stage\n" + "".join(f"1,1,{g}\n0,1,{g}\n" for g in ("I", "II", "IV", "IX"))))
    page = rows_and_cases(user)
    user.pick(add_condition(user, "stage", "is at least").listed, "IV")
    assert len(user.state.evaluation.cases) == 4
    user.click(page.left_out)
    tab = user.work.data.rows
    assert (tab.filter.currentText(), tab.count.text()) == ("Not meeting the conditions", "4 rows")
    assert cells(tab.table)[2] == ["4", "“stage” is below “IV”", "1", "1", "II"]
    assert sum(len(batch) for batch in tab._to_copy().batches()) == 4
    user.press("Ctrl+Z")
    assert (tab.filter.currentText(), tab.count.text()) == ("All rows", "8 rows")


def test_a_condition_that_was_undone_elsewhere_does_not_come_back(biopsies):
    user = biopsies
    rows_and_cases(user)
    user.pick(add_condition(user, "site").listed, "North")
    user.tab(user.work.overview)
    user.press("Ctrl+Z")
    assert user.window.saving.take_what_is_typed()
    assert rows_and_cases(user).conditions.lines == [] and in_force(user) == "" and not user.state.unsaved
