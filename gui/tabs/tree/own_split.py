"""The chosen node of a decision tree can be split by hand, on any attribute and, for a number, at any threshold.

Each choice is stored in the tree's settings as an `Edit`, and the tree is grown again. An edit finds its node by the
path from the root, such as (("outlook", "sunny"), ("humidity", "<=")), so that it outlasts the nodes' numbering.
"""

from PySide6.QtWidgets import QLineEdit, QWidget

from engine.base.number_format import Number
from engine.base.problems import Problem
from engine.base.text import Text
from engine.data.numbers import TwoReadings, parse_typed
from engine.features.tree.wording import named
from engine.models.tree.fitted import FittedTree
from engine.models.tree.split_explanation import SplitExplanation
from engine.settings.tree import Edit, Step
from gui.state import State
from gui.widgets.basics import accessible, button, column, framed, label, row, tooltip
from gui.widgets.drop_down import DropDown
from gui.widgets.inline_error import InlineError
from gui.widgets.pending_edit import TypedInput


class OwnSplit(QWidget, TypedInput):
    """This turns each choice into an edit in the tree's settings."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self._path: tuple[Step, ...] = ()
        self._explanation: SplitExplanation | None = None
        self.split = DropDown(Text("Split on"), tip=Text("Split this node on an attribute of your choice."))
        self.split.setMinimumContentsLength(4)
        self.split.picked.connect(self._edit)
        self.threshold = accessible(QLineEdit(), Text("Threshold"))
        self.error = InlineError()
        self.threshold.setToolTip(tooltip(Text("Type another threshold for this number, and press Enter.")))
        self.threshold.setFixedWidth(56)
        self.threshold.returnPressed.connect(self.commit)
        self._threshold_box = framed(row(label("≤"), self.threshold, gap=3))
        self.leaf = button(Text("Make a leaf"), lambda: self._edit(None), "link")
        undo_tip = Text("Let the method choose again, at this node and beneath it.")
        self.undo = button(Text("Undo my edits"), self._undo, "link", undo_tip)
        choices = row(label(Text("Split on")), (self.split, 1), self._threshold_box, self.leaf, gap=4)
        self.setLayout(column(choices, self.error, row(self.undo, None), gap=2))

    def show_node(self, fitted: FittedTree, node: int) -> None:
        """Show the controls that suit a node. The list of attributes comes later, in `show_choices`."""
        tree = fitted.tree
        split_attribute = fitted.tree.split_attribute(node)
        self._path = tree.steps(node)
        self._explanation = None
        self.leaf.setVisible(split_attribute is not None)
        self.undo.setVisible(fitted.settings.unedited(self._path) != fitted.settings)
        self._threshold_box.setVisible(split_attribute is not None and split_attribute.categories is None)
        self.threshold.setText(str(Number(float(tree.nodes.threshold[node]), "exact")))
        self.threshold.setCursorPosition(0)
        self.error.hide()

    def show_choices(self, explanation: SplitExplanation) -> None:
        """List the attributes that would divide the node's rows, with the best first."""
        self._explanation = explanation
        split_attribute = explanation.fitted.tree.split_attribute(explanation.node)
        names = [candidate.attribute.name for candidate in explanation.ranked if candidate.divides]
        self.split.fill_names(names, split_attribute.name if split_attribute else None)
        self.split.setEnabled(bool(names))

    def commit(self) -> bool:
        """Enter a threshold that has been typed, and return False if it is refused."""
        if not self.threshold.isModified() or self._explanation is None:
            return True
        self.threshold.setModified(False)
        return self.error.attempt(self._enter)

    def _enter(self, reading: int | None) -> None:
        """Split at the typed threshold, which must leave some of the node's rows on each side.

        A number such as 1,500 could be 1.5 or 1500. The error line then asks which, and calls again with the index of
        that `reading`.
        """
        try:
            threshold = parse_typed(self.threshold.text())
        except TwoReadings as two:
            if reading is None:
                raise
            threshold = two.readings[reading]
        if self._explanation is None:
            return
        name, lowest, highest = self._explanation.range_asked()
        if not lowest <= threshold < highest:
            text = Text(
                "At this node {name:q} runs from {lowest:exact} to {highest:exact}. Type a threshold between them.",
                name=name,
                lowest=lowest,
                highest=highest,
            )
            raise Problem(text)
        self._edit(name, threshold)

    def _edit(self, attribute: str | None, threshold: float | None = None) -> None:
        """Split the node on an attribute or, with None, make it a leaf. With no threshold, the best one is taken."""
        if tree := self.state.settings.tree:
            edited = tree.editing(Edit(self._path, attribute, threshold))
            self.state.change(self.state.settings.but(tree=named(edited)))

    def _undo(self) -> None:
        if tree := self.state.settings.tree:
            self.state.change(self.state.settings.but(tree=named(tree.unedited(self._path))))
