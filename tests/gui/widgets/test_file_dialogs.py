import os
from fnmatch import fnmatch
from pathlib import Path

import pytest

from gui import preferences
from tests.gui.user import BIOPSIES


@pytest.fixture(params=["gone", "denied"])
def lost_folder(request, tmp_path, monkeypatch):
    """Denied by a mock, since neither Windows nor an administrator heeds a folder's mode."""
    folder = tmp_path / "lost"

    def denying(call):
        def checked(path=".", *rest, **options):
            if str(path).startswith(str(folder)):
                raise PermissionError(13, "Permission denied", str(path))
            return call(path, *rest, **options)

        return checked

    if request.param == "denied":
        for name in ("stat", "scandir"):
            monkeypatch.setattr(os, name, denying(getattr(os, name)))
    for purpose in ("open", "save", "export"):
        preferences.set_folder(purpose, folder)
    preferences.add_recent_file(folder / "table.csv")
    return folder


def test_open_save_and_export_outlast_a_lost_folder(lost_folder, user, tmp_path):
    user.click("table.csv")
    assert "table.csv" in user.message
    user.drop(BIOPSIES)
    user.press("Ctrl+O")
    assert Path(user.dialog().directory().path()) != lost_folder
    user.dialog().reject()
    user.press("Ctrl+E")
    assert not Path(user.dialog().form.folder.text()).is_relative_to(lost_folder)
    user.dialog().reject()
    user.press("Ctrl+S")
    user.choose_file(tmp_path / "work.gabarito")
    assert (tmp_path / "work.gabarito").exists()


def test_open_shows_every_kind_of_table(user):
    user.press("Ctrl+O")
    patterns = user.dialog().selectedNameFilter().partition("(")[2].rstrip(")").split()
    for suffix in ("csv", "tsv", "tab", "txt", "xlsx", "ods", "arff", "parquet", "sav", "dta", "xpt", "gabarito"):
        assert any(fnmatch(f"table.{suffix}", pattern) for pattern in patterns), suffix
