"""This says what to leave out of a bundle, the folder that users unzip and run, to keep it small.

gabarito.spec gives PyInstaller the modules to exclude, and then filters the files that PyInstaller collected through
the functions here: unused data and plugins go, then the shared libraries that nothing links to, then broken links.
"""

import re
import sys
from collections.abc import Callable, Iterable
from pathlib import PurePosixPath

from gui.launch import DESKTOP_LIBRARIES

Entry = tuple[str, str, str]
"""As PyInstaller lists a file: its place in the bundle, where it comes from, and its kind."""

_UNUSED = {  # a package's prefix, and the modules in it that Gabarito does without
    "": "_pydecimal _pyrepl curses ensurepip IPython jinja2 lib2to3 openpyxl pip pkg_resources polars pydoc_data "
    "pytest readline setuptools sklearn sqlite3 statsmodels test tkinter xmlrpc yaml",
    "PIL.": "AvifImagePlugin ImageCms ImageQt ImageTk _avif _imagingcms _imagingft _imagingtk _webp",
    "PySide6.": "QtDBus QtNetwork QtOpenGL QtTest",
    "pandas.": "io.clipboard io.formats.style plotting._matplotlib",
    "pyarrow.": "_azurefs _gcsfs _hdfs _s3fs acero cuda dataset feather flight json orc parquet.encryption substrait",
    "reportlab.": "graphics",
    "scipy.": "cluster constants datasets differentiate fft fftpack integrate interpolate io linalg ndimage odr "
    "optimize signal sparse spatial special.cython_special stats",
}
UNUSED_MODULES = [package + name for package, names in _UNUSED.items() for name in names.split()]
if sys.platform != "linux":  # there pyarrow imports ssl as it loads, for Parquet files too
    UNUSED_MODULES += ["ssl", "_ssl"]

_UNUSED_FILES = re.compile(
    r"""
      babel/locale-data/(?!(root|en|en_US|en_US_POSIX|pt|pt_BR)\.dat|LICENSE)
    | matplotlib/mpl-data/(sample_data|plot_directive|fonts/(afm|pdfcorefonts))/
    | matplotlib/mpl-data/fonts/ttf/(?!DejaVuSans(-|\.|Display)|LastResort|LICENSE_DEJAVU)
    | reportlab/fonts/
    | resources/.*\.pyc?$
    | PySide6/(Qt/)?translations/(?!qtbase_pt_BR\.qm)
    | PySide6/(Qt/)?plugins/(?!
          platforms/(lib)?q(xcb|wayland|windows|cocoa|offscreen)\.
        | platforminputcontexts/lib(compose|ibus)  # dead keys, for typing accents
        | platformthemes/libqxdgdesktopportal      # the desktop's own file dialogs and dark mode
        | wayland-shell-integration/libxdg-shell
        | wayland-decoration-client/libbradient
        | styles/
      )
    """,
    re.VERBOSE,
)
# Windows 10 and later have these. On Linux, a copy would be older than the desktop's settings and drivers.
_FROM_THE_SYSTEM = re.compile(
    r"(api-ms-win-.*|bcryptprimitives|icu.*|ucrtbase)\.dll|libstdc\+\+\.so\.6|libgcc_s\.so\.1"
)
_LOADED_BY_NAME = re.compile(r"PySide6/(Qt/)?plugins/|(lib)?python3[\d.]*\.(dll|so)")
_VISUAL_C = re.compile(r"(vcruntime|msvcp|concrt|vcomp)\d.*")


def place(entry: Entry) -> str:
    """Return an entry's path inside the bundle, with forward slashes."""
    return entry[0].replace("\\", "/")


def used_files(entries: Iterable[Entry]) -> list[Entry]:
    return [entry for entry in entries if not _UNUSED_FILES.match(place(entry))]


def linked_libraries(binaries: list[Entry], links_to: Callable[[str], Iterable[str]]) -> list[Entry]:
    """Return Python, its compiled modules and Qt's plugins, and the libraries that they need, directly or not.

    `links_to` gives the names of the libraries that a file links to. Those that the desktop or the system provides are
    left out. The loop also visits the entries that it appends, and so follows every chain of links.
    """
    kept = [entry for entry in binaries if entry[2] == "EXTENSION" or _LOADED_BY_NAME.match(place(entry))]
    seen = {name.lower() for name in DESKTOP_LIBRARIES} | {_name(entry[0]) for entry in kept}
    for entry in kept:
        for name in sorted({name.lower() for name in links_to(entry[1])} - seen):
            seen.add(name)
            copies = [other for other in binaries if _name(other[0]) == name]
            # Wine has these of its own, so the self-check would pass there and a fresh Windows would fail.
            if not copies and _VISUAL_C.fullmatch(name):
                raise SystemExit(f"{entry[0]} needs {name}, which was not found.")
            if not _FROM_THE_SYSTEM.fullmatch(name):
                kept.extend(copies)
    return kept


def without_broken_links(entries: list[Entry], binaries: list[Entry]) -> list[Entry]:
    """Drop each symbolic link whose target, which stands in the entry as its source, is no longer in the bundle."""
    places = {place(entry) for entry in (*entries, *binaries)}
    return [entry for entry in entries if entry[2] != "SYMLINK" or entry[1] in places]


def _name(path: str) -> str:
    return PurePosixPath(path.replace("\\", "/")).name.lower()
