"""Writing a tree's files: the tree itself, and its tables."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.present.blocks import Grid, Listing
from engine.progress import Checkpoint
from engine.report.csv_file import write_csv
from engine.storage.tree_file import save_tree
from engine.text import Text
from engine.tree.tree import Tree
from gui.runner import Runner
from gui.state import State
from gui.widgets.basics import row
from gui.widgets.file_dialogs import CSV, Kind, ask_to_save
from gui.widgets.progress import ProgressStrip

TREES: Kind = (Text("Gabarito tree"), "*.json")


class Exports(QWidget):
    """Shows its own progress."""

    def __init__(self, state: State, applied_to: Callable[[], Path | None]) -> None:
        super().__init__()
        self.state, self._applied_to = state, applied_to
        self.runner = Runner(self)
        self.setLayout(row(ProgressStrip(self.runner)))

    def tree(self, tree: Tree) -> None:
        write = partial(self._write, lambda path, _: save_tree(tree, path))
        ask_to_save(self, Text("Save the tree"), [TREES], "tree", write, self._read())

    def table(self, key: str, make: Callable[[], Grid | Listing]) -> None:
        decimal = self.state.settings.report.csv_decimal
        write = partial(self._write, lambda path, checkpoint: write_csv(path, make(), decimal, checkpoint))
        ask_to_save(self, Text("Export the table"), [CSV], key, write, self._read())

    def _read(self) -> list[Path | None]:
        return [*self.state.inputs.paths, self._applied_to()]

    def _write(self, write: Callable[[Path, Checkpoint], None], path: Path) -> None:
        if self.runner.busy:  # a new job would cancel it without a word
            self.state.tell(Text("Another file is still being written. Try again when it is done."))
        else:
            self.runner.run(partial(write, path), lambda _: self.state.tell(_saved(path)), self.state.refuse)


def _saved(path: Path) -> Text:
    return Text("Saved {path}", path=str(path))
