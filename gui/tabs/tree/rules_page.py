"""The tree as if-then rules."""

from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtWidgets import QHeaderView, QWidget

from engine.present.blocks import Grid
from engine.present.tree.listings import first_rules, rules_grid
from engine.present.tree.wording import tree_summary
from engine.progress import Checkpoint
from engine.text import Joined, Text
from engine.tree.fitted import FittedTree
from engine.tree.tree import Tree
from gui.widgets.basics import card, column, paragraph
from gui.widgets.grid_view import GridView
from gui.widgets.progress import Deferred

_MOST_RULES = 2000


class RulesPage(QWidget):
    asked_for = Signal(int)  # a leaf

    def __init__(self) -> None:
        super().__init__()
        self._tree: Tree | None = None
        self._leaves: dict[object, int] = {}  # by the cell that numbers the rule, since rows can be sorted
        self.summary = paragraph()
        self.rules = GridView(Text("Rules"), sortable=True)
        self.rules.table.activated.connect(self._activated)
        self.deferred = Deferred(self.rules)
        self.setLayout(column(card(self.summary, (self.deferred, 1))))

    def show_tree(self, tree: Tree, fitted: FittedTree | None) -> None:
        def work(_: Checkpoint) -> tuple[Grid, list[int]]:
            chosen = first_rules(tree, _MOST_RULES)
            return rules_grid(tree, chosen), [leaf for _, leaf, _ in chosen]

        if tree is not self._tree:
            self._tree, self._leaves = tree, {}
            self.summary.setText(str(Joined(tree_summary(tree), Text("Double-click a rule to see its leaf."))))
            self.deferred.compute(work, self._show)

    def _show(self, result: tuple[Grid, list[int]]) -> None:
        grid, leaves = result
        self._leaves = {row[0]: leaf for row, leaf in zip(grid.rows, leaves, strict=True)}
        self.rules.show_grid(grid)
        self.rules.table.horizontalHeader().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)

    def _activated(self, index: QModelIndex) -> None:
        if self._leaves and self.rules.model.grid:
            self.asked_for.emit(self._leaves[self.rules.model.grid.rows[index.row()][0]])
