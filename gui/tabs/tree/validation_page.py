"""This page shows which rows trained and tested the tree, each fold's result, and what to beware of."""

from functools import partial

from PySide6.QtWidgets import QWidget

from engine.base.text import Text
from engine.features.tree.folds_chart import folds_chart
from engine.features.tree.training_and_test import training_and_test_grid
from engine.features.tree.validation import folds_grid, spread_sentence
from engine.models.tree.fitted import FittedTree
from engine.models.tree.tree import Tree
from gui.state import State
from gui.style import scaled
from gui.tabs.findings import FindingsList
from gui.widgets.basics import card, column, paragraph
from gui.widgets.chart_view import ChartView
from gui.widgets.grid_view import GridView
from gui.widgets.memo import Memo
from gui.widgets.reflow import Reflow

_MOST_FOLDS = 1000


class ValidationPage(QWidget):
    """The page has a picture of the folds beside a table of them."""

    def __init__(self, state: State, chart: ChartView) -> None:
        super().__init__()
        self._folds_memo = Memo[None]()
        self.picture = chart
        chart.canvas.setMinimumHeight(scaled(220))
        self.spread = paragraph()
        self.folds = GridView(Text("Each fold"))
        self.findings = FindingsList(state)
        self._picture_card = card((self.picture, 1))
        folds = card(self.spread, (self.folds, 1), self.findings, gap=8)
        self.setLayout(column(Reflow((self._picture_card, 1), (folds, 1), needs=partial(scaled, 900))))

    def show_tree(self, tree: Tree, fitted: FittedTree | None) -> None:
        """Show the validation of a grown tree. One from a file has no `fitted`, and so nothing to show.

        The table sets the training rows against the test rows where the engine gives that comparison, and else lists
        the folds.
        """
        if fitted is not None and self._folds_memo.changed(fitted):
            # Where a condition chose the test rows, it says more about them than a picture would.
            has_picture = not fitted.settings.held_out
            if has_picture:
                self.picture.show_chart(folds_chart(fitted))
            self._picture_card.setVisible(has_picture)
            self.spread.setText(str(spread_sentence(fitted) or ""))
            self.findings.show_findings(fitted.validation_findings)
            self.spread.setVisible(bool(self.spread.text()))
            self.folds.show_grid(training_and_test_grid(fitted) or folds_grid(fitted, _MOST_FOLDS))
