"""A page that is one chart of the tree, with a few words on how to read it."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from engine.base.text import Text
from engine.features.blocks import Chart
from engine.models.tree.fitted import FittedTree
from engine.models.tree.tree import Tree
from gui.widgets.basics import card, column, paragraph
from gui.widgets.chart_view import ChartView


class ChartPage(QWidget):
    def __init__(
        self, view: ChartView, about: Text, chart_of: Callable[[Tree, FittedTree | None], Chart | None]
    ) -> None:
        super().__init__()
        self.view, self.chart_of = view, chart_of
        self._tree: Tree | None = None
        self.setLayout(column(card((view, 1), paragraph(about, "faint"))))

    def show_tree(self, tree: Tree, fitted: FittedTree | None) -> None:
        if tree is not self._tree and (chart := self.chart_of(tree, fitted)):
            self._tree = tree
            self.view.show_chart(chart)
