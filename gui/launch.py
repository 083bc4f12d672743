"""Starting the window, or saying what this machine lacks for it. Imports no Qt until that is known."""

import ctypes
import os
import sys
from pathlib import Path

from engine.problems import Problem
from engine.text import Text

# Each library that Qt takes from a Linux system, and the Debian or Ubuntu package that has it.
LINUX_PACKAGES = {
    "libGL.so.1": "libgl1",
    "libEGL.so.1": "libegl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libfontconfig.so.1": "libfontconfig1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
}


def launch(file: Path | None, language: str | None, self_check: Path | None = None) -> int:
    check_system()
    from gui.application import run

    return run(file, language, self_check)


def check_system() -> None:
    """Left to itself, Qt would abort with a message that names no package."""
    if sys.platform != "linux":
        return
    platform = os.environ.get("QT_QPA_PLATFORM") or ("wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb")
    if platform == "xcb" and not os.environ.get("DISPLAY"):
        raise Problem(Text("There is no display to open the window on. “gabarito evaluate FILE” needs none."))
    needed = {name: package for name, package in LINUX_PACKAGES.items() if platform == "xcb" or not _for_x11(name)}
    if lacking := [package for name, package in needed.items() if not _loads(name)]:
        text = Text(
            "The window needs system libraries that are not installed. On Debian or Ubuntu, run: {command}",
            command=f"sudo apt install {' '.join(lacking)}",
        )
        raise Problem(text)


def _for_x11(library: str) -> bool:
    return "xcb" in library or "x11" in library


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
