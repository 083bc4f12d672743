# PyInstaller's recipe. Run it through build.py, which adds the notices and makes the zip file.
import json
import re
import subprocess
import sys
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from engine.base.version import VERSION
from resources.packaging import trimming

HERE = Path(SPECPATH)
ROOT = HERE.parents[1]
SHIPPED = [folder for folder in HERE.parent.iterdir() if folder.is_dir() and folder.name not in (HERE.name, "__pycache__")]
ICON = {"win32": "gabarito.ico", "darwin": "gabarito.png"}.get(sys.platform)
ICON = ICON and str(HERE.parent / "icons" / ICON)


def links_to(path):
    if sys.platform == "linux":  # PyInstaller asks ldd, which also lists what the system's own libraries need
        return re.findall(r"NEEDED\s+(\S+)", subprocess.check_output(["objdump", "-p", path], text=True))
    return [name for name, _ in get_imports(path)]


own_modules = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for package in ("engine", "gui")
    for path in (ROOT / package).rglob("*.py")
]
found = Analysis(
    [str(HERE / "start.py")],
    pathex=[str(ROOT)],
    hookspath=[str(HERE / "hooks")],
    hooksconfig={"matplotlib": {"backends": ["Agg", "PDF", "SVG"]}},
    hiddenimports=[*own_modules, *collect_submodules("chardet"), *collect_submodules("msgspec")],
    datas=[*((str(folder), f"resources/{folder.name}") for folder in SHIPPED), *collect_data_files("chardet")],
    excludes=trimming.UNUSED_MODULES,
)
binaries = trimming.used_files(found.binaries)
datas = trimming.used_files(found.datas)
if sys.platform != "darwin":  # where libraries are frameworks, found by other names than their files'
    binaries = trimming.linked_libraries(binaries, links_to)
    datas = trimming.without_broken_links(datas, binaries)
sources = [source for _, source, kind in (*found.pure, *binaries, *datas) if kind != "SYMLINK" and source]
Path(workpath, "sources.json").write_text(json.dumps(sources))

code = PYZ(found.pure)
# Windows has programs with a console and programs without, and tells no names apart by their case.
consoles = {"win32": {"Gabarito": False, "gabarito-cli": True}}.get(sys.platform, {"gabarito": False})
programs = [
    EXE(code, found.scripts, exclude_binaries=True, name=name, console=console, icon=ICON, upx=False)
    for name, console in consoles.items()
]
folder = COLLECT(*programs, binaries, datas, name="Gabarito", upx=False)
if sys.platform == "darwin":
    BUNDLE(folder, name="Gabarito.app", icon=ICON, version=VERSION)
