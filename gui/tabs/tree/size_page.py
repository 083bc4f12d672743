"""This page plots the error against the tree's size, and offers the simplest tree that does about as well.

The engine's `error_by_size` cuts the tree at each depth and gives the validated error there. Its `simplest` and
`deepest` are depths. Accepting the offer stores the simplest as `chosen_depth` in the tree's settings.
"""

from functools import partial

from PySide6.QtWidgets import QWidget

from engine.base.text import Text
from engine.features.tree.size_selection import NO_SIZES, RAZOR, offer, sizes_chart
from engine.models.tree.fitted import FittedTree
from engine.models.tree.size_selection import ErrorBySize, error_by_size
from engine.models.tree.tree import Tree
from gui.state import State
from gui.style import scaled
from gui.widgets.basics import button, card, column, label, paragraph
from gui.widgets.chart_view import ChartView
from gui.widgets.memo import Memo
from gui.widgets.progress import AsyncPage
from gui.widgets.reflow import Reflow


class SizePage(QWidget):
    """The page tries each depth in the background."""

    def __init__(self, state: State, chart: ChartView) -> None:
        super().__init__()
        self.state = state
        self.chart = chart
        self._sizes_memo = Memo[None]()
        self._simplest_depth = 0
        self.offer = paragraph(role="lead")
        self.use = button(Text("Use the simplest tree"), self._use_simplest)
        self.restore = button(Text("Use the full tree"), self._use_full)
        words = (label(Text("Occam's razor"), "heading"), paragraph(RAZOR, "faint"), self.offer)
        side = card(*words, Reflow(self.use, self.restore, None), None, gap=10)
        self.async_page = AsyncPage(Reflow((card(chart), 5), (side, 3), needs=partial(scaled, 720)))
        self.setLayout(column(self.async_page))

    def show_tree(self, tree: Tree, fitted: FittedTree | None) -> None:
        if fitted is not None and self._sizes_memo.changed(fitted):
            self.use.setEnabled(False)
            self.async_page.compute(lambda _: error_by_size(fitted), partial(self._show, fitted))

    def _show(self, fitted: FittedTree, sizes: ErrorBySize | None) -> None:
        """Plot the errors, and offer the simplest depth unless it is the full tree's or is already chosen."""
        if sizes is None:
            self.async_page.say(NO_SIZES)
            return
        self._simplest_depth = sizes.simplest
        chosen = fitted.settings.chosen_depth
        self.chart.show_chart(sizes_chart(sizes))
        self.offer.setText(str(offer(sizes)))
        self.use.setEnabled(True)
        self.use.setVisible(sizes.simplest not in (sizes.deepest, chosen))
        self.restore.setVisible(chosen is not None)

    def _use_simplest(self) -> None:
        self._cut_at_depth(self._simplest_depth)

    def _use_full(self) -> None:
        self._cut_at_depth(None)

    def _cut_at_depth(self, depth: int | None) -> None:
        if tree := self.state.settings.tree:
            self.state.change(self.state.settings.but(tree=tree.but(chosen_depth=depth)))
