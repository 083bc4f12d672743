"""Builds the bundle for this system, zipped, in dist/: `python -m resources.packaging.build`.

A bundle is the folder that users unzip and run with no Python installed. PyInstaller makes it from gabarito.spec.
"""

import json
import platform
import shutil
import stat
import subprocess
import sys
import zipfile
from pathlib import Path

from engine.base.version import VERSION
from resources.packaging.notices import write_notices

_HERE = Path(__file__).parent
_ROOT = _HERE.parents[1]
_SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
_UNIX = 3  # a zip entry's permissions count only if it says that it was made there


def build() -> Path:
    """Run PyInstaller, add the licences and read-me files, shrink the folder on Linux, and return the zip's path."""
    work = _ROOT / "build" / f"bundle-{_SYSTEM}"
    shutil.rmtree(work, ignore_errors=True)
    places = ["--workpath", str(work), "--distpath", str(work / "dist")]
    command = [sys.executable, "-m", "PyInstaller", "--log-level", "WARN", *places, str(_HERE / "gabarito.spec")]
    subprocess.run(command, cwd=_ROOT, check=True)

    folder = work / "dist" / "Gabarito"
    if _SYSTEM == "macos":
        shutil.rmtree(folder)
        folder.mkdir()
        folder.with_suffix(".app").rename(folder / "Gabarito.app")
    write_notices(json.loads((work / "gabarito" / "sources.json").read_bytes()), folder / "licences")
    for name in ("README.txt", "LEIA-ME.txt"):
        (folder / name).write_text((_HERE / name).read_text(encoding="utf-8"), encoding="utf-8")
    if _SYSTEM == "linux":
        _strip(folder / "_internal")
        _link_twins(folder / "_internal")

    machine = platform.machine().lower().replace("amd64", "x86_64") or "x86_64"
    archive = _ROOT / "dist" / f"Gabarito-{VERSION}-{_SYSTEM}-{machine}.zip"
    archive.parent.mkdir(exist_ok=True)
    write_zip(folder, work / archive.name)
    return (work / archive.name).replace(archive)


def _strip(folder: Path) -> None:
    """Strip the debugging symbols from the libraries that are safe to strip.

    `strip` can break a library that was patched to find others in its wheel, as NumPy's are, so those are left alone.
    """
    patterns = ("libpython*", "*/lib-dynload/*", "pyarrow/*.so*", "kiwisolver/*.so", "regex/*.so", "matplotlib/*.so")
    subprocess.run(
        ["strip", "--strip-unneeded", *(path for name in patterns for path in folder.glob(name))], check=True
    )


def _link_twins(folder: Path) -> None:
    """Replace each library that both SciPy and NumPy bring, such as Fortran's, with a link to NumPy's copy.

    Their names hold a checksum, so the same name means the same file.
    """
    for library in list(folder.glob("scipy.libs/*")):
        if (folder / "numpy.libs" / library.name).exists():
            library.unlink()
            library.symlink_to(Path("..", "numpy.libs", library.name))


def write_zip(folder: Path, archive: Path) -> None:
    """Zip a folder with its permissions, and with links as links: zipfile alone would pack each large library twice."""
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, compresslevel=8, strict_timestamps=False) as packed:
        for path in sorted(folder.rglob("*")):
            name = path.relative_to(folder.parent).as_posix()
            if path.is_symlink():
                link = zipfile.ZipInfo(name)
                link.create_system, link.external_attr = _UNIX, (stat.S_IFLNK | 0o777) << 16
                packed.writestr(link, str(path.readlink()))
            else:
                packed.write(path, name)


if __name__ == "__main__":
    built = build()
    with zipfile.ZipFile(built) as contents:
        unzipped = sum(entry.file_size for entry in contents.infolist())
    print(f"{built.name}: {built.stat().st_size / 1e6:.1f} MB zipped, {unzipped / 1e6:.0f} MB unzipped")
