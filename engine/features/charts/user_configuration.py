"""How the program sets matplotlib up: without a user's own settings, which could break the charts, and quickly."""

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


def skip_matplotlib_docstrings() -> None:
    """Keep matplotlib from listing each class's properties for `help()`, which is a third of the time it takes to load.

    Call before a chart's module is imported. A caller of the Python API keeps the docstrings.
    """
    from matplotlib import artist

    artist.kwdoc = lambda artist: ""
    artist.Artist._update_set_signature_and_docstring = lambda: None  # type: ignore[attr-defined]
