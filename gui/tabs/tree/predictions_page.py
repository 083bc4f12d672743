"""This page applies the tree to a file that need not have the true class."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from engine.base.progress import Checkpoint
from engine.base.text import Joined, Text
from engine.data.formats import read_table
from engine.data.loading import open_source
from engine.data.table import Table
from engine.features.blocks import Grid
from engine.features.tree.predictions import predictions_listing, predictions_preview, predictions_summary
from engine.models.tree.fitted import FittedTree
from engine.models.tree.tree import Tree, TreePredictions
from gui.state import State
from gui.widgets.basics import button, card, column, framed, paragraph, row
from gui.widgets.file_dialogs import TABLES, ask_to_open
from gui.widgets.grid_view import GridView
from gui.widgets.progress import AsyncPage
from gui.widgets.reflow import Reflow

_MOST_ROWS = 1000
_INVITATION = Text(
    "Choose a file with the same attribute columns. It needs no true class. "
    "Each row gets the tree's answer, each class's probability and the rule behind it."
)


class PredictionsPage(QWidget):
    """The page previews the predictions, and keeps the file's table for the next tree that is shown."""

    exporting = Signal(object)  # a Listing

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.predictions: TreePredictions | None = None
        self._tree: Tree | None = None
        self.table: Table | None = None  # each tree that is shown is applied to it
        self.summary = paragraph()
        self.warnings = paragraph(role="warning")
        self.rows = GridView(Text("Predictions"), titled=False)
        self.async_page = AsyncPage(framed(column(self.summary, self.warnings, (self.rows, 1))))
        self.choose = button(Text("Choose a file…"), self._ask_for_file)
        self.export = button(Text("Export the predictions…"), self._export)
        self.rank = QCheckBox(str(Text("Rank by probability")))
        self.rank.toggled.connect(self._apply_again)
        controls = Reflow(row(self.choose, self.export, None), (self.rank, 1))
        self.setLayout(column(card(controls, (self.async_page, 1), gap=8)))

    def show_tree(self, tree: Tree, fitted: FittedTree | None) -> None:
        if tree is not self._tree:
            self._tree = tree
            self.rank.setVisible(tree.positive is not None)
            self._apply_again()

    def _apply_again(self, *_: object) -> None:
        if (table := self.table) is None:
            self.export.setEnabled(False)
            self.async_page.say(_INVITATION)
        else:
            self._apply(lambda _: table)

    def apply_to(self, path: Path) -> None:
        self.table = None
        self.state.applied_file = path
        self._apply(lambda checkpoint: read_table(open_source(path), checkpoint=checkpoint))

    def _ask_for_file(self) -> None:
        ask_to_open(self, Text("Apply the tree to a file"), [TABLES], self.apply_to)

    def _apply(self, read: Callable[[Checkpoint], Table]) -> None:
        def work(checkpoint: Checkpoint) -> tuple[TreePredictions, Grid]:
            assert tree
            predictions = tree.predict(read(checkpoint))
            predictions = predictions.ranked(tree.positive) if is_ranked and tree.positive is not None else predictions
            return predictions, predictions_preview(predictions, _MOST_ROWS)

        tree = self._tree
        is_ranked = self.rank.isChecked()
        self.export.setEnabled(False)
        self.async_page.compute(work, self._show)

    def _show(self, result: tuple[TreePredictions, Grid]) -> None:
        self.predictions, preview = result
        self.table = self.predictions.table
        self.summary.setText(str(predictions_summary(self.predictions)))
        self.warnings.setText(str(Joined(*(finding.text for finding in self.predictions.findings))))
        self.warnings.setVisible(bool(self.predictions.findings))
        self.rows.show_grid(preview)
        self.export.setEnabled(True)

    def _export(self) -> None:
        assert self.predictions
        self.exporting.emit(predictions_listing(self.predictions))
