import stat
import sys
import zipfile

import msgspec
import pyreadstat
import pytest
from PySide6.QtCore import qVersion

from resources.packaging import trimming
from resources.packaging.build import write_zip
from resources.packaging.notices import write_notices
from resources.packaging.same_numbers import differences


def entries(*places, kind="BINARY"):
    return [(place, place, kind) for place in places]


def test_only_the_data_in_use_is_kept():
    used = entries(
        "babel/locale-data/pt_BR.dat",
        "babel/locale-data/root.dat",
        "matplotlib/mpl-data/fonts/ttf/DejaVuSans-Bold.ttf",
        r"PySide6\translations\qtbase_pt_BR.qm",
        r"PySide6\plugins\platforms\qwindows.dll",
        "PySide6/Qt/plugins/platforminputcontexts/libcomposeplatforminputcontextplugin.so",
    )
    unused = entries(
        "babel/locale-data/pt_PT.dat", r"PySide6\translations\qtbase_de.qm", "PySide6/Qt/plugins/platforms/libqvnc.so"
    )
    assert trimming.used_files(unused + used) == used


def test_libraries_are_kept_only_if_something_leads_to_them():
    links = {"lib.so": ["libarrow.so", "libfontconfig.so.1"], "pyarrow/libarrow.so": ["LIBZ.so"]}
    links["libfontconfig.so.1"] = ["libexpat.so"]
    libraries = entries("pyarrow/libarrow.so", "pyarrow/libflight.so", "libz.so", "libfontconfig.so.1", "libexpat.so")
    kept = trimming.linked_libraries(entries("lib.so", kind="EXTENSION") + libraries, lambda path: links.get(path, []))
    assert [entry[0] for entry in kept] == ["lib.so", "pyarrow/libarrow.so", "libz.so"]

    shortcuts = [(name, f"pyarrow/{name}", "SYMLINK") for name in ("libarrow.so", "libflight.so")]
    assert trimming.without_broken_links(shortcuts, kept) == shortcuts[:1]


def test_a_lacking_visual_c_library_stops_the_build():
    with pytest.raises(SystemExit, match=r"msvcp140\.dll"):
        trimming.linked_libraries(entries("a.pyd", kind="EXTENSION"), lambda _: ["KERNEL32.dll", "MSVCP140.dll"])


@pytest.mark.skipif(sys.platform == "win32", reason="Windows bundles have neither")
def test_the_zip_file_keeps_permissions_and_links(tmp_path):
    folder = tmp_path / "Gabarito"
    folder.mkdir()
    (folder / "gabarito").touch()
    (folder / "gabarito").chmod(0o755)
    (folder / "link").symlink_to("gabarito")
    write_zip(folder, tmp_path / "bundle.zip")
    with zipfile.ZipFile(tmp_path / "bundle.zip") as packed:
        modes = {entry.filename: stat.filemode(entry.external_attr >> 16) for entry in packed.infolist()}
        assert modes == {"Gabarito/gabarito": "-rwxr-xr-x", "Gabarito/link": "lrwxrwxrwx"}
        assert packed.read("Gabarito/link") == b"gabarito"


def test_each_bundled_file_brings_its_licence_or_stops_the_build(tmp_path):
    write_notices([msgspec.__file__, pyreadstat.__file__], tmp_path / "licences")
    assert b"ReadStat license" in (tmp_path / "licences" / f"pyreadstat-{pyreadstat.__version__}.txt").read_bytes()
    names = {path.name for path in (tmp_path / "licences").iterdir()}
    assert {f"msgspec-{msgspec.__version__}.txt", "LGPL-3.0.txt"} <= names
    assert not any(name.startswith("pytest") for name in names)
    index = (tmp_path / "licences" / "README.txt").read_text("utf-8")
    assert f"Qt {qVersion()}," in index and "USB stick" in index

    (tmp_path / "libstray.so").touch()
    with pytest.raises(SystemExit, match="libstray"):
        write_notices([str(tmp_path / "libstray.so")], tmp_path / "again")


def test_results_differ_by_more_than_the_last_digit_or_by_a_key():
    assert differences({"a": [0.1 + 0.2, None]}, {"a": [0.3, None]}) == []
    assert differences({"a": [0.3], "b": None}, {"a": [0.3000001]}) == [
        "/a/0: 0.3 against 0.3000001",
        "/b: None against 'absent'",
    ]
