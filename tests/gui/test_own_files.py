"""What the window writes for itself is readable by its user alone."""

import os

import pytest

from gui import preferences
from tests.gui.user import BIOPSIES


@pytest.mark.skipif(os.name != "posix", reason="reads permission bits")
def test_the_preferences_and_the_recovery_copy_are_closed_to_others(user, table_file):
    folder = preferences.own_folder()
    folder.mkdir(parents=True, exist_ok=True)
    folder.chmod(0o755)  # as an earlier release left it
    user.drop(table_file(BIOPSIES.read_text(), "stick.csv"))
    user.type_cell(user.work.costs.table, 0, 1, "10")
    user.window.recovery.keep()
    user.settle()
    written = [path for path in (folder, *folder.rglob("*")) if path.suffix != ".lock"]
    assert {"unsaved.json", "Gabarito.ini"} <= {path.name for path in written}
    assert [path.name for path in written if path.stat().st_mode & 0o077] == []
