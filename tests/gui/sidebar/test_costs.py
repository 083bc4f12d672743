import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tests.gui.user import cells, metrics

DEFAULT = [["0", "1"], ["1", "0"]]


@pytest.fixture
def table(biopsies):
    return biopsies.work.costs.table


def paste(user, text):
    QApplication.clipboard().setText(text)
    user.work.costs.table.setFocus()
    user.press("Ctrl+V")


def test_either_decimal_mark_is_taken_and_the_total_follows(biopsies, table):
    for typed, total in (("1,5", "84"), ("1.234,5", "56,802"), ("1.5", "84")):
        biopsies.type_cell(table, 0, 1, typed)
        assert metrics(biopsies)["Total cost"] == total
        assert f"Total {total}," in biopsies.words()


def test_a_typed_1_is_a_cost_and_a_cost_in_the_wrong_cell_is_pointed_out(biopsies, table):
    assert "Total cost" not in metrics(biopsies)
    biopsies.type_cell(table, 0, 1, "1")
    assert "Total cost" in metrics(biopsies)

    biopsies.type_cell(table, 1, 1, "20")
    assert "A right answer for “healthy” costs more than a wrong one" in biopsies.words()


def test_a_number_with_two_readings_is_asked_about(biopsies, table):
    for answer in ("1.5", "1500"):
        biopsies.type_cell(table, 0, 1, "1.500")
        assert cells(table) == DEFAULT
        biopsies.click(answer)
        assert cells(table)[0][1] == answer
        biopsies.click("Reset")


def test_what_is_no_cost_is_refused_in_place(biopsies, table):
    for typed in ("dear", "", "inf", "nan"):
        biopsies.type_cell(table, 0, 1, typed)
        assert cells(table) == DEFAULT
        assert "⚠" in biopsies.words(biopsies.work.costs)
        biopsies.type_cell(table, 0, 1, "1")
        assert "⚠" not in biopsies.words(biopsies.work.costs)


def test_paste_undo_redo_and_reset(biopsies, table):
    paste(biopsies, "0\t20,5\r\n2\t0\r\n")
    assert cells(table) == [["0", "20.5"], ["2", "0"]]
    paste(biopsies, "\thealthy\tSICK\nhealthy\t0\t3\nsick\t7\t-1\n")
    assert cells(table) == [["-1", "7"], ["3", "0"]]
    paste(biopsies, "0\t9\nmuch\t0")
    assert cells(table) == [["-1", "7"], ["3", "0"]]
    biopsies.press("Ctrl+Z")
    assert cells(table) == [["0", "20.5"], ["2", "0"]]
    biopsies.press("Ctrl+Y")
    assert cells(table) == [["-1", "7"], ["3", "0"]]
    biopsies.click("Reset")
    assert cells(table) == DEFAULT


def test_a_file_for_other_classes_is_refused_and_costs_are_saved_and_loaded(biopsies, table, table_file, tmp_path):
    biopsies.click(biopsies.work.costs.load)
    biopsies.choose_file(table_file("true,sick,well\nsick,0,5\nwell,1,0\n"))
    assert "no costs for “healthy”" in biopsies.words()
    assert cells(table) == DEFAULT

    costs = biopsies.work.costs
    biopsies.type_cell(table, 0, 1, "-12,25")
    biopsies.click(costs.save)
    biopsies.choose_file(tmp_path / "costs.csv")
    biopsies.click(costs.reset)
    biopsies.click(costs.load)
    biopsies.choose_file(tmp_path / "costs.csv")
    assert cells(table) == [["0", "-12.25"], ["1", "0"]]


def test_costs_stay_with_their_labels(biopsies, table):
    biopsies.type_cell(table, 0, 1, "20")
    biopsies.pick(biopsies.work.setup.positive, "healthy")
    assert cells(table) == [["0", "1"], ["20", "0"]]


def test_each_cell_s_share_of_the_cost(biopsies, table):
    biopsies.type_cell(table, 1, 0, "3,0666666666666667")
    biopsies.pick(biopsies.work.overview.matrix.showing, "Share of the cost")
    assert [row[:2] for row in cells(biopsies.work.overview.matrix.table)[:2]] == [
        ["0.0%", "50.0%"],
        ["50.0%", "0.0%"],
    ]


def test_row_names_never_cover_the_first_column(biopsies, table, table_file):
    biopsies.drop(table_file("actual,predicted\nDiabético,Diabético\nSaudável,Diabético\nSaudável,Saudável\n"))
    assert table.verticalHeader().geometry().right() < table.viewport().geometry().left()


@pytest.fixture
def loans(user, table_file):
    rows = ["bad,0.9,1000", "bad,0.4,2000", "good,0.6,500", "good,0.2,30000.55"]
    user.drop(table_file("\n".join(["truth,score,amount", *rows * 3])))
    return user


def test_a_share_asks_for_the_amount_and_a_gain_is_a_profit(loans):
    table = loans.work.costs.table
    loans.type_cell(table, 0, 1, "60%")
    assert cells(table) == DEFAULT
    loans.click("Use “amount”")
    assert metrics(loans)["Total cost"] == "3,603"
    loans.type_cell(table, 1, 1, "-10 %")
    assert cells(table) == [["0", "60%"], ["1", "-10%"]]
    assert metrics(loans)["Total profit"] == "5,397.17"
    assert "Profit 5,397.17," in loans.words()
    loans.type_cell(table, 1, 1, "0")
    assert metrics(loans)["Total cost"] == "3,603"


def test_the_amount_is_offered_once_there_are_costs(loans):
    assert "amount at stake" not in loans.words()
    loans.type_cell(loans.work.costs.table, 0, 1, "5")
    loans.click("Use it as the amount")
    loans.type_cell(loans.work.costs.table, 0, 1, "50%")
    assert metrics(loans)["Total cost"] == "3,003"


def test_the_costs_of_many_classes_are_typed_in_a_dialog(user, table_file):
    user.drop(table_file("truth,predicted\n" + "".join(f"c{n % 9},c{(n + (n > 80)) % 9}\n" for n in range(90))))
    assert not user.work.costs.table.isVisible()
    user.press("Ctrl+K")
    user.type_cell(user.dialog().findChild(type(user.work.costs)).table, 0, 1, "4", enter=False)
    user.click("Close")
    assert user.state.evaluation.costs[0, 1] == 4 and not user.dialogs()


def test_long_class_names_leave_the_cells_room_for_their_costs(user, table_file):
    names = [f"complaint about the {subject}" for subject in ("delivery", "invoice", "product", "staff")]
    user.drop(table_file("actual,predicted\n" + "".join(f"{name},{name}\n" for name in names * 3)))
    table = user.work.costs.table
    assert table.columnWidth(0) * len(names) > table.width() / 2
    assert table.model().headerData(0, Qt.Orientation.Vertical).startswith("…")
    user.type_cell(table, 0, 1, "25000")
    assert table.columnWidth(1) > table.fontMetrics().horizontalAdvance("25000") + 6
