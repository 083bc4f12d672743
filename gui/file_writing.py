"""These helpers ask where to save a table or a tree, and have it written in the background.

They emit `state.asked_to_write`, and the main window does the writing, so it goes on if the page that asked is closed.
The user's own tables (`state.tables_read`) cannot be chosen as the destination.
"""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.base.progress import Checkpoint
from engine.base.text import Text
from engine.features.blocks import Grid, Listing
from engine.report.csv_file import write_csv
from gui.state import State
from gui.widgets.file_dialogs import CSV, FileKind, ask_to_save


def ask_to_write(
    parent: QWidget, state: State, title: Text, kind: FileKind, name: str, write: Callable[[Path, Checkpoint], object]
) -> None:
    """Ask for a path, and have `write` called with it on a worker."""
    ask_to_save(parent, title, [kind], name, lambda path: state.asked_to_write.emit(path, write), state.tables_read)


def ask_to_write_table(
    parent: QWidget, state: State, title: Text, name: str, make: Callable[[], Grid | Listing]
) -> None:
    """Ask for a path, and write there as CSV the table that `make` returns on a worker."""
    decimal = state.settings.report.csv_decimal
    ask_to_write(parent, state, title, CSV, name, lambda path, checkpoint: write_csv(path, make(), decimal, checkpoint))
