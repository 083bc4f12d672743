"""This writes the licences/ folder of a bundle, the folder that users unzip and run.

The build lists the source path of every bundled file. Each is traced to the package that owns it: a wheel, a conda
package, Python itself or a Debian package. Each owner's licence texts go into one file, and README.txt lists them all.
"""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib.metadata import distributions, version
from pathlib import Path

_HERE = Path(__file__).parent
_NOTICE = re.compile(r"\.dist-info/(licenses|sboms)/|/(LICEN[CS]E|COPYING|NOTICE)[^/]*(?<!\.py)(?<!\.pyc)$")
# Qt's wheels for Linux carry no licence text. Ours is in licences/.
_QT = ("pyside6_essentials", "shiboken6")


@dataclass(frozen=True)
class Part:
    """A part is a third-party package, with its licence files (`notices`) and the normalised paths that it owns."""

    name: str
    version: str
    notices: tuple[Path, ...]
    files: frozenset[str]


def write_notices(sources: Iterable[str], folder: Path) -> None:
    """Write the notices for the bundled files whose paths are `sources`.

    Wheels and conda packages claim their files first. Any other file must be the project's, Python's or a Debian
    package's. The build stops at a file whose owner is unknown, or at an owner with no notice.
    """
    unclaimed = {_normalised(source) for source in sources}
    unclaimed -= {source for source in unclaimed if not Path(source).is_file()}
    parts = []
    for part in (*_wheels(), *_conda_packages()):
        if part.files & unclaimed or part.name == "pyinstaller":  # which gives the executables their start-up code
            parts.append(part)
            unclaimed -= part.files
    python, project = _normalised(sys.base_prefix), _normalised(_HERE.parents[1])
    if not any(part.name == "python" for part in parts):
        parts.append(_python())
    parts += _debian_packages(source for source in unclaimed if not _is_project_or_python(source, project, python))

    shutil.copytree(_HERE / "licences", folder, copy_function=shutil.copyfile)  # Wine 8 lacks what copy2 calls
    for part in parts:
        if not part.notices and part.name.lower() not in _QT:
            raise SystemExit(f"{part.name} is bundled, and its licence notice was not found.")
        if part.notices:
            texts = (f"===== {_title(path)} =====\n\n".encode() + path.read_bytes() for path in part.notices)
            (folder / f"{part.name}-{part.version}.txt").write_bytes(b"\n\n".join(texts))
    listed = sorted((f"  {part.name} {part.version}\n" for part in parts), key=str.lower)
    (folder / "README.txt").write_text(_introduction(version("pyside6_essentials")) + "".join(listed), "utf-8")


def _introduction(qt: str) -> str:
    """Return the opening of README.txt for this version of Qt, whose third-party notices must be in licences/."""
    qt, series = ".".join(qt.split(".")[:3]), ".".join(qt.split(".")[:2])
    if not (_HERE / "licences" / f"Qt-{series}-third-party.txt").is_file():
        raise SystemExit(f"Qt {qt} is bundled, and licences/ has no Qt-{series}-third-party.txt.")
    return (_HERE / "licences" / "README.txt").read_text("utf-8").format(qt=qt, series=series)


def _wheels() -> Iterator[Part]:
    """Yield each installed wheel but Gabarito's own, with the files and the notices that its RECORD lists."""
    for wheel in distributions():
        home = Path(str(wheel.locate_file("")))
        # Not `wheel.files`, which visits each file and takes half a minute under Wine.
        files = [row[0] for row in csv.reader((wheel.read_text("RECORD") or "").splitlines()) if row]
        notices = tuple(home / file for file in files if _NOTICE.search(file))
        if wheel.name != "gabarito":
            yield Part(wheel.name, wheel.version, notices, frozenset(_normalised(f"{home}/{file}") for file in files))


def _conda_packages() -> Iterator[Part]:
    prefix = Path(sys.base_prefix)
    for record in prefix.glob("conda-meta/*.json"):
        package = json.loads(record.read_bytes())
        notices = Path(package["extracted_package_dir"], "info", "licenses").rglob("*")
        files = frozenset(_normalised(prefix / file) for file in package["files"])
        yield Part(package["name"], package["version"], tuple(sorted(filter(Path.is_file, notices))), files)


def _python() -> Part:
    places = (Path(sysconfig.get_path("stdlib"), "LICENSE.txt"), Path(sys.base_prefix, "LICENSE.txt"))
    return Part("python", sys.version.split()[0], tuple(filter(Path.is_file, places))[:1], frozenset())


def _debian_packages(sources: Iterable[str]) -> Iterator[Part]:
    """Yield the Debian packages that own these files, each with its copyright file and the licences that it cites."""
    for name in sorted({_debian_owner(source) for source in sources}):
        release = subprocess.check_output(["dpkg-query", "--show", "--showformat=${source:Upstream-Version}", name])
        package = name.partition(":")[0]
        notice = Path("/usr/share/doc", package, "copyright")
        # Debian's notices point to the common licences in place of quoting them.
        cited = set(re.findall(r"/usr/share/common-licenses/[\w.-]*\w", notice.read_text(errors="replace")))
        yield Part(package, release.decode(), (notice, *filter(Path.is_file, map(Path, sorted(cited)))), frozenset())


def _debian_owner(source: str) -> str:
    """Return the name of the Debian package that owns a file, or stop the build if there is none."""
    if shutil.which("dpkg-query"):
        # /lib and /usr/lib are one folder, and a package may list either.
        pattern = "*" + str(Path(source).resolve()).removeprefix("/usr")
        search = subprocess.run(["dpkg-query", "--search", pattern], capture_output=True, text=True, check=False)
        if search.stdout:
            return search.stdout.partition(": ")[0]
    raise SystemExit(f"{source} is bundled, and no package that has its licence notice was found.")


def _is_project_or_python(source: str, project: str, python: str) -> bool:
    """Tell whether a file is the project's or Python's own.

    Debian's Python lives in /usr, beside libraries that are not Python's, so there only the standard library counts.
    """
    if python == "/usr":
        python = _normalised(sysconfig.get_path("stdlib"))
    return Path(source).is_relative_to(project) or Path(source).is_relative_to(python)


def _normalised(path: str | Path) -> str:
    return os.path.normcase(os.path.normpath(path))


def _title(path: Path) -> str:
    return f"{path.parent.name}/{path.name}"
