"""A user's own matplotlib settings could restyle or break the charts, so the program keeps them out."""

import contextlib
import importlib
import os
from pathlib import Path

import resources


def ignore_matplotlib_configuration() -> None:
    """Call before matplotlib is imported and before any thread starts. A caller of the Python API keeps its own."""
    os.environ.pop("MPLBACKEND", None)
    os.environ["MATPLOTLIBRC"] = os.devnull
    # A file in the working folder outranks the variable, and is read on import.
    with contextlib.suppress(PermissionError):
        if Path("matplotlibrc").exists():
            with contextlib.chdir(resources.FOLDER / "icons"):  # any folder with nothing to import
                importlib.import_module("matplotlib")
