"""The pane beside the drawing shows the chosen node's working, and the means to split it another way.

The working is the arithmetic behind the split: the node's entropy and each attribute's information gain.

A worker computes it as a `SplitExplanation`. That has the node's class counts (`group`) and a candidate split for each
attribute: `ranked` lists them with the best first, and `best` has those that tie for first. A candidate `divides` if it
sends the rows down more than one branch. Picking one in the table of gains shows its branches and formulas.
"""

from dataclasses import replace

from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtWidgets import QLabel, QWidget

from engine.base.text import Text, shorten
from engine.features.blocks import Grid
from engine.features.tree.growth_steps import TO_WORK_OUT
from engine.features.tree.listings import rows_to_work_from
from engine.features.tree.split_explanation import (
    ENTROPY_HINT,
    ENTROPY_MEANING,
    GAIN_HINT,
    GAIN_MEANING,
    PRICE_HINT,
    RATIO_HINT,
    branches_grid,
    course_note,
    entropy_formula,
    gain_formula,
    gains_grid,
    ratio_formula,
    smoothing_formula,
)
from engine.features.tree.verdicts import verdict, why_it_stays
from engine.features.tree.wording import node_summary, where
from engine.models.tree.fitted import FittedTree
from engine.models.tree.split_explanation import SplitExplanation, explain_split
from engine.models.tree.tree import Tree
from gui.state import State
from gui.tabs.tree.own_split import OwnSplit
from gui.widgets.basics import button, card, column, framed, paragraph, row, tooltip
from gui.widgets.grid_view import GridView
from gui.widgets.progress import AsyncPage
from gui.widgets.reflow import VerticalScrollArea

_GAINS_AT_FIRST = 5
_NO_ROWS = Text("A saved tree holds no rows, so it has no working to show. Grow a tree to see its gains.")


class NodePane(QWidget):
    """The pane scrolls as a whole, so its tables are as tall as their rows and as wide as it is."""

    explained = Signal(object)  # the SplitExplanation, once it is ready

    def __init__(self, state: State) -> None:
        super().__init__()
        self.explanation: SplitExplanation | None = None
        self._all_gains = False
        self.place = paragraph(role="heading")
        self.counts = paragraph()
        self.entropy = paragraph()
        self.verdict = paragraph(role="heading")
        self.stays = paragraph()
        self.gain = paragraph()
        self.ratio = paragraph()
        self.smoothing = paragraph()
        for words, hint in ((self.entropy, ENTROPY_HINT), (self.gain, GAIN_HINT), (self.ratio, RATIO_HINT)):
            words.setToolTip(tooltip(hint))
        self.gains = GridView(Text("Each attribute's gain"), titled=False)
        self.branches = GridView(Text("Each value's entropy"), titled=False)
        self.gains.table.selectionModel().currentRowChanged.connect(self._show_candidate)
        self.more = button("", self._toggle_gains, "link")
        self.price = paragraph(PRICE_HINT, "faint")
        entropy = column(self.entropy, paragraph(ENTROPY_MEANING, "faint"), gap=0)
        gains = column(paragraph(GAIN_MEANING, "faint"), self.gains, row(self.more, None), gap=0)
        self._splits = framed(column(gains, self.branches, self.gain, self.ratio, gap=5))
        parts = (entropy, self.verdict, self._splits, self.stays, self.price, self.smoothing)
        working = self.working = VerticalScrollArea(framed(column(*parts, None, gap=5)))
        self.async_page = AsyncPage(working)
        self.rows = GridView(Text("The rows at this node"), sortable=True, titled=False)
        self.rows.table.setAlternatingRowColors(True)
        self._question = framed(column(paragraph(TO_WORK_OUT, "heading"), (self.rows, 1), gap=5))
        self.async_page.add(self._question)
        self.own = OwnSplit(state)
        self.setLayout(column(card(self.place, self.counts, (self.async_page, 1), self.own)))

    def show_node(self, tree: Tree, node: int, fitted: FittedTree | None, *, as_question: bool) -> None:
        """Show a node's working or, `as_question`, only its counts and rows for the student to work from."""
        self.explanation = None
        self.place.setText(shorten(str(where(tree, node)), 200))
        self.place.setToolTip(tooltip(where(tree, node)))
        self.counts.setText(str(node_summary(tree, node)))
        if fitted is None:
            self.async_page.say(_NO_ROWS)
        else:
            self.own.show_node(fitted, node)
            show = self._ask if as_question else self._show_explanation
            self.async_page.compute(lambda _: explain_split(fitted, node), show)

    def _ask(self, explanation: SplitExplanation) -> None:
        """Show only the node's rows, from which the student works out the best split."""
        self.explanation = explanation
        self.async_page.turn_to(self._question)
        self.rows.show_grid(rows_to_work_from(explanation))
        self.explained.emit(explanation)

    def _show_explanation(self, explanation: SplitExplanation) -> None:
        """Show the entropy and the verdict, and the gains unless nothing divides the rows or it is a pure leaf."""
        self.explanation = explanation
        tree = explanation.fitted.tree
        self.entropy.setText(str(entropy_formula(explanation.group)))
        self.verdict.setText(str(verdict(explanation)))
        _show_text_or_hide(self.stays, why_it_stays(explanation))
        _show_text_or_hide(self.smoothing, smoothing_formula(tree, explanation.node))
        divides = any(candidate.divides for candidate in explanation.candidates)
        self._splits.setVisible(divides and (explanation.group.entropy > 0 or not tree.nodes.is_leaf[explanation.node]))
        # Only the pruned learner weighs a split's saving, in bits, against a price. ID3 leaves `weighed` as None.
        has_price = any(candidate.weighed for candidate in explanation.best)
        self.price.setVisible(has_price and explanation.group.entropy > 0)
        self.own.show_choices(explanation)
        self._show_gains()
        self.explained.emit(explanation)

    def _show_gains(self) -> None:
        """Fill the table of gains, and select the attribute that the node splits on.

        A long table is cut to its first rows until the user asks for all, unless that would hide the selected row or
        save only one.
        """
        assert self.explanation
        grid = replace(gains_grid(self.explanation), note=course_note(self.explanation))
        split_attribute = self.explanation.fitted.tree.split_attribute(self.explanation.node)
        split_row = next(
            (
                index
                for index, candidate in enumerate(self.explanation.ranked)
                if candidate.attribute == split_attribute
            ),
            0,
        )
        foldable = len(grid.rows) > _GAINS_AT_FIRST + 1 and split_row < _GAINS_AT_FIRST
        self.more.setVisible(foldable)
        self.more.setText(
            str(Text("Show fewer") if self._all_gains else Text("Show all {n} attributes", n=len(grid.rows)))
        )
        _show_at_full_height(
            self.gains, replace(grid, rows=grid.rows[:_GAINS_AT_FIRST]) if foldable and not self._all_gains else grid
        )
        self.gains.table.selectRow(split_row)

    def _toggle_gains(self) -> None:
        self._all_gains = not self._all_gains
        if self.explanation:
            self._show_gains()

    def _show_candidate(self, current: QModelIndex) -> None:
        """Show the branches, the gain and the gain ratio of the attribute in the current row."""
        if self.explanation is not None and current.isValid():
            candidate = self.explanation.ranked[current.row()]
            _show_at_full_height(self.branches, branches_grid(self.explanation, candidate))
            self.gain.setText(str(gain_formula(self.explanation, candidate)))
            _show_text_or_hide(self.ratio, ratio_formula(candidate))


def _show_text_or_hide(label: QLabel, text: Text | None) -> None:
    label.setText(str(text or ""))
    label.setVisible(text is not None)


def _show_at_full_height(view: GridView, grid: Grid) -> None:
    view.show_grid(grid)
    view.fit_height(len(grid.rows))
