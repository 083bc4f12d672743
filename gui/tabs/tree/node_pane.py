"""Beside the drawing: the chosen node's working, and the means to split it another way."""

from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtWidgets import QWidget

from engine.present.blocks import Grid
from engine.present.tree.split_explanation import (
    ENTROPY_HINT,
    ENTROPY_MEANING,
    GAIN_HINT,
    GAIN_MEANING,
    branches_grid,
    entropy_formula,
    gain_formula,
    gains_grid,
    same_answer_note,
    verdict,
)
from engine.present.tree.wording import node_summary, where
from engine.settings.tree import Edit, Step
from engine.text import Text, shorten
from engine.tree.fitted import FittedTree
from engine.tree.split_explanation import SplitExplanation, explain_split
from engine.tree.tree import Tree
from gui.state import State
from gui.widgets.basics import button, card, column, framed, label, paragraph, row, scrolling, tooltip
from gui.widgets.drop_down import DropDown
from gui.widgets.grid_view import GridView
from gui.widgets.progress import Deferred

_WIDEST_NAME = 150
_NO_ROWS = Text("A saved tree holds no rows, so it has no working to show. Grow a tree to see its gains.")


class NodePane(QWidget):
    explained = Signal(object)  # the Working, once it is ready

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.explanation: SplitExplanation | None = None
        self._path: tuple[Step, ...] = ()
        self.place, self.counts = paragraph(role="heading"), paragraph()
        self.entropy, self.verdict, self.gain = paragraph(), paragraph(role="heading"), paragraph()
        self.entropy.setToolTip(tooltip(ENTROPY_HINT))
        self.gain.setToolTip(tooltip(GAIN_HINT))
        self.gains = GridView(Text("Each attribute's gain"), titled=False)
        self.branches = GridView(Text("Each value's entropy"), titled=False)
        self.gains.table.horizontalHeader().setStretchLastSection(True)
        self.gains.table.selectionModel().currentRowChanged.connect(self._explain)
        self.same_answer, self._gain_meaning = paragraph(), paragraph(GAIN_MEANING, "faint")
        entropy = column(paragraph(ENTROPY_MEANING, "faint"), self.entropy, gap=0)
        gains = column(self._gain_meaning, self.gains, gap=0)
        parts = (entropy, self.verdict, self.same_answer, gains, self.branches, self.gain)
        self.deferred = Deferred(scrolling(framed(column(*parts, None, gap=5))))
        self.split = DropDown(Text("Split on"), tip=Text("Split this node on an attribute of your choice."))
        self.split.setPlaceholderText(str(Text("Split on…")))
        self.split.picked.connect(self._edit)
        self.leaf = button(Text("Make a leaf"), self._make_leaf)
        undo_tip = Text("Let ID3 choose again, at this node and beneath it.")
        self.undo = button(Text("Undo my edits"), self._undo, "link", undo_tip)
        heading = row(label(Text("Try your own"), "heading"), None, self.undo)
        self._own = framed(column(heading, row((self.split, 1), self.leaf), gap=2))
        self.setLayout(column(card(self.place, self.counts, (self.deferred, 1), self._own)))

    def show_node(self, tree: Tree, node: int, fitted: FittedTree | None) -> None:
        self._path, self.explanation = tree.steps(node), None
        self.place.setText(shorten(str(where(tree, node)), 200))
        self.place.setToolTip(tooltip(where(tree, node)))
        self.counts.setText(str(node_summary(tree, node)))
        self._own.setVisible(fitted is not None)
        if fitted is None:
            self.deferred.say(_NO_ROWS)
            return
        self.leaf.setEnabled(tree.split_attribute(node) is not None)
        self.undo.setEnabled(fitted.settings.unedited(self._path) != fitted.settings)
        self.deferred.compute(lambda _: explain_split(fitted, node), self._show_explanation)

    def _show_explanation(self, explanation: SplitExplanation) -> None:
        self.explanation = explanation
        self.entropy.setText(str(entropy_formula(explanation.group)))
        self.verdict.setText(str(verdict(explanation)))
        self.same_answer.setText(str(same_answer_note(explanation) or ""))
        self.same_answer.setVisible(bool(self.same_answer.text()))
        asked, ranked = explanation.fitted.tree.split_attribute(explanation.node), explanation.ranked
        names = [candidate.attribute.name for candidate in ranked if candidate.divides]
        self.split.fill_names(names, None)
        self.split.setEnabled(bool(names))
        for part in (self._gain_meaning, self.gains, self.branches, self.gain):
            part.setVisible(asked is not None or (bool(names) and explanation.group.entropy > 0))
        _show(self.gains, gains_grid(explanation), 6)
        self.gains.table.selectRow(names.index(asked.name) if asked else 0)
        self.explained.emit(explanation)

    def _explain(self, current: QModelIndex) -> None:
        if self.explanation is not None and current.isValid():
            candidate = self.explanation.ranked[current.row()]
            _show(self.branches, branches_grid(self.explanation, candidate), 8)
            self.gain.setText(str(gain_formula(self.explanation, candidate)))

    def _make_leaf(self) -> None:
        self._edit(None)

    def _edit(self, attribute: str | None) -> None:
        self.split.select(None)
        if tree := self.state.settings.tree:
            self.state.change(self.state.settings.but(tree=tree.editing(Edit(self._path, attribute))))

    def _undo(self) -> None:
        if tree := self.state.settings.tree:
            self.state.change(self.state.settings.but(tree=tree.unedited(self._path)))


def _show(view: GridView, grid: Grid, most_rows: int) -> None:
    """A long name must not push the numbers out of the narrow pane."""
    view.show_grid(grid)
    view.fit_height(most_rows)
    view.table.setColumnWidth(0, min(view.table.columnWidth(0), _WIDEST_NAME))
