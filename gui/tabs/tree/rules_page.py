"""This page shows a decision tree as if-then rules, one for each leaf, in a table that can be sorted.

Column 0 has the rule's number, column 1 its conditions, and the rest its class and figures. Of too many rules, those
that cover the most rows are listed.
"""

from PySide6.QtCore import QModelIndex, QSize, Signal
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from engine.base.progress import Checkpoint
from engine.base.text import Joined, Text
from engine.features.blocks import Grid
from engine.features.tree.listings import first_rules, rules_grid
from engine.models.tree.fitted import FittedTree
from engine.models.tree.tree import Tree
from gui.widgets.basics import card, column, paragraph
from gui.widgets.grid_view import GridView
from gui.widgets.memo import Memo
from gui.widgets.progress import AsyncPage
from gui.widgets.table_view import Index

_MOST_RULES = 2000
_MOST_WRAPPED = 200  # with more rules, the rows are not resized to fit their text


class _WholeRule(QStyledItemDelegate):
    """This shows a rule in full. A table shortens long cells, and a rule that lacks a condition is another rule."""

    def __init__(self, view: GridView) -> None:
        super().__init__(view)
        self._model = view.model

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if self._model.grid:
            option.text = str(self._model.grid.rows[index.row()][index.column()])

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return super().sizeHint(option, index) + QSize(0, 8)


class RulesPage(QWidget):
    """The page lists the rules, and asks for a rule's leaf when it is double-clicked."""

    asked_for = Signal(int)  # a leaf

    def __init__(self) -> None:
        super().__init__()
        self._rules_memo = Memo[None]()
        self._leaves: dict[object, int] = {}  # by the cell that numbers the rule, since rows can be sorted
        self.summary = paragraph()
        self.rules = GridView(Text("Rules"), sortable=True)
        self.rules.table.setAlternatingRowColors(True)
        self.rules.table.setWordWrap(True)
        self.rules.table.setItemDelegateForColumn(1, _WholeRule(self.rules))
        self.rules.table.activated.connect(self._activated)
        self.async_page = AsyncPage(self.rules)
        self.setLayout(column(card(self.summary, (self.async_page, 1))))

    def show_tree(self, tree: Tree, fitted: FittedTree | None) -> None:
        """List a new tree's rules on a worker. `fitted` adds costs and test counts, which a saved tree lacks."""

        def work(_: Checkpoint) -> tuple[Grid, list[int]]:
            chosen = first_rules(tree, _MOST_RULES)
            costs = fitted.costs if fitted else None
            grid = rules_grid(tree, costs, chosen, fitted.tested_counts if fitted else None)
            return grid, [leaf for _, leaf, _ in chosen]

        if self._rules_memo.changed(tree):
            self._leaves = {}
            self.summary.setText(str(Joined(tree.describe().summary, Text("Double-click a rule to see its leaf."))))
            self.async_page.compute(work, self._show)

    def _show(self, result: tuple[Grid, list[int]]) -> None:
        grid, leaves = result
        self._leaves = {row[0]: leaf for row, leaf in zip(grid.rows, leaves, strict=True)}
        rows = self.rules.table.verticalHeader()
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.rules.show_grid(grid)
        if len(leaves) <= _MOST_WRAPPED:
            rows.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.rules.table.horizontalHeader().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)

    def _activated(self, index: QModelIndex) -> None:
        """Ask for the leaf of the rule that was double-clicked, which is found by the rule's number."""
        if self._leaves and self.rules.model.grid:
            self.asked_for.emit(self._leaves[self.rules.model.grid.rows[index.row()][0]])
