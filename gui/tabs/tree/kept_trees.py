"""A tree can be kept while another is grown, so that the two can be compared."""

from functools import partial

from PySide6.QtWidgets import QWidget

from engine.base.text import Joined, Text
from engine.features.tree.validation import scores
from engine.features.tree.wording import named, size_figure
from engine.models.tree.fitted import FittedTree
from engine.settings import TreeSettings
from engine.settings.tree import MOST_KEPT
from gui.state import State
from gui.widgets.basics import button, clear_layout, column, paragraph, row
from gui.widgets.reflow import Reflow


class KeptTrees(QWidget):
    """This offers a comparison, and lists the trees that are kept for one."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        tip = Text("Set this tree aside. Change anything, and both trees are compared on the same folds.")
        self.keep = button(Text("Keep this tree"), self._keep, "link", tip)
        tip = Text("Grow a tree by the other method too, and compare both on the same folds.")
        self.against = button("", self._against, "link", tip)
        self.compare = button(Text("Compare them"), self._compare, "link")
        self._lines = column(gap=0)
        self.setLayout(column(Reflow(row(self.against, self.compare, None), row(self.keep), gap=0), self._lines, gap=2))

    def show_fitted(self, fitted: FittedTree) -> None:
        settings = fitted.settings
        self.keep.setVisible(len(settings.kept) < MOST_KEPT)
        self.against.setVisible(not settings.kept and not settings.edits)
        self.against.setText(
            str(Text("Compare with ID3") if settings.learner == "pruned" else Text("Compare with pruned"))
        )
        self.compare.setVisible(bool(settings.kept))
        clear_layout(self._lines)
        for place, (kept, model) in enumerate(zip(fitted.kept, fitted.answer_columns[1:], strict=True)):
            about = Joined(scores(kept)[0][1], size_figure(kept.tree)[1], between="; ")
            words = paragraph(Text("Kept: {name}, {about}", name=model.predicted, about=about), "faint")
            show = button(Text("Show it"), partial(self._show, place), "link", Text("Swap it with the tree on show"))
            forget = button(Text("Forget it"), partial(self._forget, place, model.id), "link")
            self._lines.addLayout(column(words, row(show, forget, None, gap=4), gap=0))

    def _keep(self) -> None:
        if tree := self.state.settings.tree:
            # Once another stands beside it, a tree that was edited is named as such.
            self._put(named(tree.but(kept=(tree,))).but(kept=tree.kept).keeping())

    def _against(self) -> None:
        if tree := self.state.settings.tree:
            self._put(tree.keeping_other(named(tree.but(learner="id3" if tree.learner == "pruned" else "pruned"))))
            self.state.when_computed(self._compare)

    def _compare(self) -> None:
        self.state.asked_for.emit("compare")

    def _show(self, place: int) -> None:
        if (tree := self.state.settings.tree) and place < len(tree.kept):
            self._put(tree.showing(place))

    def _forget(self, place: int, identity: str) -> None:
        if tree := self.state.settings.tree:
            tree = named(tree.forgetting(place))
            self.state.change(self.state.settings.resetting(identity).but(tree=tree, shown_model=None))

    def _put(self, tree: TreeSettings) -> None:
        self.state.change(self.state.settings.but(tree=named(tree), shown_model=None))
