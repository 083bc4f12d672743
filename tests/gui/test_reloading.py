"""Reloading says what it read, asks where a file has gone, and can be undone."""

import pytest

from tests.gui.user import metrics

ROWS = "truth,predicted\n" + "sick,sick\n" * 3 + "sick,healthy\n" + "healthy,healthy\n" * 4
CORRECTED = ROWS.replace("sick,healthy", "sick,sick")


@pytest.fixture
def march(user, table_file):
    user.drop(path := table_file(ROWS, "march.csv"))
    return path


@pytest.fixture
def reopened(user, march, tmp_path):
    user.press("Ctrl+S")
    user.choose_file(saved := tmp_path / "work.gabarito")
    user.drop(saved)
    return saved


def test_a_reload_is_one_step_of_the_history(user, march):
    user.type_cell(user.work.costs.table, 0, 1, "10")
    march.write_text(CORRECTED)
    user.press("F5")
    assert metrics(user)["Accuracy"] == "100.0%" and user.message == "march.csv had changed, and was read again."
    user.press("Ctrl+Z")
    assert metrics(user)["Total cost"] == "10"
    user.press("Ctrl+Y")
    assert metrics(user)["Total cost"] == "0"
    user.press("Ctrl+Z")
    user.press("Ctrl+Z")
    assert not user.state.settings.costs.cells


def test_a_file_that_has_not_changed_is_no_step(user, march):
    user.press("F5")
    assert user.message == "march.csv has not changed."
    assert not user.state.can_undo and not user.state.unsaved


def test_the_table_of_a_saved_analysis_is_asked_for_and_read(user, march, reopened, table_file):
    user.drop(table_file(ROWS + "sick,sick\n", "april.csv"))
    user.click("Add its rows")
    march.write_text(CORRECTED)
    user.press("F5")
    user.click("Keep these rows", user.dialog())
    assert user.message == "april.csv has not changed. march.csv was not read again, so its rows are as before."
    assert user.state.shown.matrix.right == 15
    user.press("F5")
    user.click("Find it…", user.dialog())
    user.choose_file(march)
    assert user.message == "march.csv had changed, and was read again. april.csv has not changed."
    assert user.state.shown.matrix.right == 16
    assert user.state.saved_file.path == reopened and user.state.unsaved


@pytest.mark.parametrize("changed", [False, True])
def test_a_saved_analysis_is_unsaved_only_if_its_table_has_changed(user, march, reopened, changed):
    march.write_text(CORRECTED if changed else ROWS)
    user.press("F5")
    user.click("Find it…", user.dialog())
    user.choose_file(march)
    assert user.state.unsaved == changed


def test_a_moved_file_is_asked_for_once(user, march, table_file):
    march.unlink()
    user.press("F5")
    assert "not found" in user.dialog().text()
    user.click("Find it…", user.dialog())
    user.choose_file(table_file(CORRECTED, "moved.csv"))
    assert metrics(user)["Accuracy"] == "100.0%"
    user.press("F5")
    assert user.message == "moved.csv has not changed."


def test_a_class_renamed_on_disk_does_not_lose_its_costs(user, march):
    user.type_cell(user.work.costs.table, 0, 1, "10")
    march.write_text(ROWS.replace("healthy", "well"))
    user.press("F5")
    user.click("Use the costs of “healthy” for “well”")
    assert metrics(user)["Total cost"] == "10"
