"""This starts the window, or says what the machine lacks for it. It imports no Qt until that is known."""

import builtins
import ctypes
import os
import sys
from pathlib import Path

from engine.base.problems import Problem
from engine.base.text import Text

# Each library that Qt links to on Linux, and the Debian or Ubuntu package that has it.
_DESKTOP = {
    "libGL.so.1": "libgl1",
    "libEGL.so.1": "libegl1",
    "libX11.so.6": "libx11-6",
    "libxcb.so.1": "libxcb1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libfreetype.so.6": "libfreetype6",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libgthread-2.0.so.0": "libglib2.0-0",
}
_ALWAYS = _DESKTOP | {"libxkbcommon.so.0": "libxkbcommon0", "libzstd.so.1": "libzstd1"}
_BY_PLATFORM = {
    "xcb": {
        "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
        "libX11-xcb.so.1": "libx11-xcb1",
        "libxcb-cursor.so.0": "libxcb-cursor0",
        "libxcb-icccm.so.4": "libxcb-icccm4",
        "libxcb-image.so.0": "libxcb-image0",
        "libxcb-keysyms.so.1": "libxcb-keysyms1",
        "libxcb-randr.so.0": "libxcb-randr0",
        "libxcb-render.so.0": "libxcb-render0",
        "libxcb-render-util.so.0": "libxcb-render-util0",
        "libxcb-shape.so.0": "libxcb-shape0",
        "libxcb-shm.so.0": "libxcb-shm0",
        "libxcb-sync.so.1": "libxcb-sync1",
        "libxcb-util.so.1": "libxcb-util1",
        "libxcb-xfixes.so.0": "libxcb-xfixes0",
        "libxcb-xkb.so.1": "libxcb-xkb1",
    },
    "wayland": {"libwayland-client.so.0": "libwayland-client0", "libwayland-cursor.so.0": "libwayland-cursor0"},
}
# A desktop has these, in versions that match its drivers and settings. A bundle holds the others.
DESKTOP_LIBRARIES = frozenset(_DESKTOP | _BY_PLATFORM["wayland"])


def launch(file: Path | None, language: str | None, self_check: Path | None = None) -> int:
    """Check the system, run the window, and return the exit status."""
    check_system()
    import_qt()
    from gui.application import run

    return run(file, language, self_check)


def import_qt() -> None:
    """Import PySide, and take away its hook on `import`.

    The hook reads the source of every module that is loaded later, for PySide's `__feature__`, which is not used here.
    """
    import PySide6.QtCore  # noqa: F401

    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)


def check_system() -> None:
    """Raise a Problem if Linux lacks a display or a library. Qt would abort with a message that names no package."""
    if sys.platform != "linux":
        return
    platform = os.environ.get("QT_QPA_PLATFORM") or ("wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb")
    if platform == "xcb" and not os.environ.get("DISPLAY"):
        raise Problem(Text("There is no display to open the window on. “gabarito evaluate FILE” needs none."))
    if lacking := [package for name, package in linux_packages(platform).items() if not _loads(name)]:
        text = Text(
            "The window needs system libraries that are not installed. On Debian or Ubuntu, run: {command}",
            command=f"sudo apt install {' '.join(dict.fromkeys(lacking))}",
        )
        raise Problem(text)


def linux_packages(platform: str) -> dict[str, str]:
    """Return the package of each library that one of Qt's platforms needs."""
    return _ALWAYS | _BY_PLATFORM.get(platform, {})


def _loads(library: str) -> bool:
    """Tell whether a shared library loads. Those shipped in the packaged program are on the library path too."""
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
