"""A tree can be kept while another is grown, so that the two can be compared.

There are two learners, ID3 and a pruned tree. The settings of the tree on show list the kept trees' settings in `kept`,
and `place` is an index into that list. Each kept tree is a model of the analysis, tested on the same folds. `named`
gives a tree its name: that of its learner, or "By hand" if it was edited and stands beside another.
"""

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
        self.against = button("", self._compare_with_other_learner, "link", tip)
        self.compare = button(Text("Compare them"), self._compare, "link")
        self._lines = column(gap=0)
        self.setLayout(column(Reflow(row(self.against, self.compare, None), row(self.keep), gap=0), self._lines, gap=2))

    def show_fitted(self, fitted: FittedTree) -> None:
        """Show the links that apply, and a line for each kept tree with its first score and its size."""
        settings = fitted.settings
        self.keep.setVisible(len(settings.kept) < MOST_KEPT)
        self.against.setVisible(not settings.kept and not settings.edits)
        self.against.setText(
            str(Text("Compare with ID3") if settings.learner == "pruned" else Text("Compare with pruned"))
        )
        self.compare.setVisible(bool(settings.kept))
        clear_layout(self._lines)
        kept_models = fitted.answer_columns[1:]  # the first model is the tree on show
        for place, (kept, model) in enumerate(zip(fitted.kept, kept_models, strict=True)):
            _, score = scores(kept)[0]
            _, size = size_figure(kept.tree)
            about = Joined(score, size, between="; ")
            words = paragraph(Text("Kept: {name}, {about}", name=model.predicted, about=about), "faint")
            show = button(
                Text("Show it"), partial(self._swap_with_kept, place), "link", Text("Swap it with the tree on show")
            )
            forget = button(Text("Forget it"), partial(self._forget, place, model.id), "link")
            self._lines.addLayout(column(words, row(show, forget, None, gap=4), gap=0))

    def _keep(self) -> None:
        """Keep the tree on show, and go on with a copy of it."""
        if tree := self.state.settings.tree:
            # `named` calls an edited tree "By hand" only beside a kept one, so it is named as if it had one already.
            renamed = named(tree.but(kept=(tree,))).but(kept=tree.kept)
            self._put(renamed.keeping())

    def _compare_with_other_learner(self) -> None:
        """Keep a tree grown by the other learner, and open the Compare tab once it is ready."""
        if tree := self.state.settings.tree:
            self._put(tree.keeping_other(named(tree.but(learner="id3" if tree.learner == "pruned" else "pruned"))))
            self.state.when_computed(self._compare)

    def _compare(self) -> None:
        self.state.asked_for.emit("compare")

    def _swap_with_kept(self, place: int) -> None:
        if (tree := self.state.settings.tree) and place < len(tree.kept):
            self._put(tree.showing(place))

    def _forget(self, place: int, identity: str) -> None:
        """Drop a kept tree, and whatever was chosen for it as a model, such as its cut-off."""
        if tree := self.state.settings.tree:
            tree = named(tree.forgetting(place))
            self.state.change(self.state.settings.resetting(identity).but(tree=tree, shown_model=None))

    def _put(self, tree: TreeSettings) -> None:
        """Put the tree's settings in force, and have the other tabs show the default model again."""
        self.state.change(self.state.settings.but(tree=named(tree), shown_model=None))
