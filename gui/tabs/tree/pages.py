"""The Tree tab has a page for each way of looking at a decision tree, and they are put together here.

They are the drawing, the if-then rules, the attributes' importance, the decision regions, the validation's folds, and
the error against the tree's size. Each has `show_tree(tree, fitted)`, where `fitted` adds the training rows and the
validation. A chart's page is hidden if the tree has no such chart.
"""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from engine.base.text import Text
from engine.features.blocks import Chart
from engine.features.tree.importance import importance_chart
from engine.features.tree.listings import IMPORTANCE_HINT
from engine.features.tree.regions import ABOUT_REGIONS, regions_chart
from engine.models.tree.fitted import FittedTree
from engine.models.tree.tree import Tree
from gui.state import State
from gui.tabs.tree.drawing_page import DrawingPage
from gui.tabs.tree.rules_page import RulesPage
from gui.tabs.tree.size_page import SizePage
from gui.tabs.tree.validation_page import ValidationPage
from gui.widgets.basics import card, column, paragraph
from gui.widgets.chart_view import ChartView
from gui.widgets.memo import Memo
from gui.widgets.tab_bars import FittedTabs


class TreePages(FittedTabs):
    """Each page is filled when it is turned to."""

    def __init__(self, state: State, chart_view: Callable[[], ChartView]) -> None:
        super().__init__()
        self._shown: tuple[Tree, FittedTree | None] | None = None
        self.drawing = DrawingPage(state)
        self.rules = RulesPage()
        self.validation = ValidationPage(state, chart_view())
        self.sizes = SizePage(state, chart_view())
        self.importance = ChartPage(chart_view(), IMPORTANCE_HINT, lambda tree, _: importance_chart(tree))
        self.regions = ChartPage(
            chart_view(), ABOUT_REGIONS, lambda _, fitted: regions_chart(fitted) if fitted else None
        )
        self._pages = (
            self.drawing,
            self.rules,
            self.importance,
            self.regions,
            self.validation,
            self.sizes,
        )
        titles = (
            *(Text("Drawing"), Text("Rules"), Text("Importance"), Text("Regions")),
            *(Text("Validation"), Text("Size")),
        )
        for page, title in zip(self._pages, titles, strict=True):
            self.addTab(page, str(title))
        self.tabBar().setAccessibleName(str(Text("Views of the tree")))
        self.currentChanged.connect(self._fill)
        self.rules.asked_for.connect(self._show_leaf)

    def show_tree(self, tree: Tree, fitted: FittedTree | None) -> None:
        """Show a tree. A saved one comes without `fitted`, since it has no rows and so no validation."""
        self._shown = (tree, fitted)
        for page in (self.validation, self.sizes):
            self.setTabVisible(self.indexOf(page), fitted is not None)
        for chart in (self.importance, self.regions):
            self.setTabVisible(self.indexOf(chart), chart.chart_of(tree, fitted) is not None)
        self.drawing.show_tree(tree, fitted)  # exports read its folding and its chosen node
        self._fill()

    def _fill(self) -> None:
        if self._shown:
            self._pages[self.currentIndex()].show_tree(*self._shown)

    def _show_leaf(self, leaf: int) -> None:
        self.setCurrentWidget(self.drawing)
        self.drawing.show_whole()
        self.drawing.drawing.choose(leaf)


class ChartPage(QWidget):
    """This page is one chart of the tree, with a few words on how to read it."""

    def __init__(
        self, view: ChartView, about: Text, chart_of: Callable[[Tree, FittedTree | None], Chart | None]
    ) -> None:
        super().__init__()
        self.view = view
        self.chart_of = chart_of
        self._chart_memo = Memo[None]()
        self.setLayout(column(card((view, 1), paragraph(about, "faint"))))

    def show_tree(self, tree: Tree, fitted: FittedTree | None) -> None:
        if self._chart_memo.changed(tree) and (chart := self.chart_of(tree, fitted)):
            self.view.show_chart(chart)
