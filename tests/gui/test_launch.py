import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QLibraryInfo

from gui import launch
from main import main

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, Qt brings all that it needs")
ON_EVERY_LINUX = re.compile(r"ld-linux|lib(c|m|dl|rt|pthread|z|gcc_s|stdc\+\+)\.so")


def system_libraries(path):
    own = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.LibrariesPath))
    found, waiting = set(), [path, own / "libQt6Widgets.so.6"]
    for library in waiting:
        names = set(re.findall(r"NEEDED\s+(\S+)", subprocess.check_output(["objdump", "-p", library], text=True)))
        waiting += [own / name for name in names - found if (own / name).exists()]
        found |= names
    return {name for name in found if not (own / name).exists() and not ON_EVERY_LINUX.match(name)}


@pytest.mark.skipif(not shutil.which("objdump"), reason="objdump reads what a library links to")
@pytest.mark.parametrize("platform", ["xcb", "wayland", "offscreen"])
def test_the_list_is_what_qt_links_to(platform):
    plugin = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath), "platforms", f"libq{platform}.so")
    assert set(launch.linux_packages(platform)) | {"libxcb.so.1"} == system_libraries(plugin) | {"libxcb.so.1"}


def test_lacking_libraries_are_named_by_their_packages(monkeypatch, capsys):
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr(launch, "_loads", lambda name: not name.startswith(("libglib", "libgthread", "libxcb-cursor")))
    assert main([]) == 2
    assert capsys.readouterr().err.endswith("sudo apt install libglib2.0-0 libxcb-cursor0\n")


def test_with_no_display_the_command_line_is_offered(monkeypatch, capsys):
    for variable in ("QT_QPA_PLATFORM", "WAYLAND_DISPLAY", "DISPLAY"):
        monkeypatch.delenv(variable, raising=False)
    assert main([]) == 2
    assert "gabarito evaluate" in capsys.readouterr().err
