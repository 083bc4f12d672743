"""This page shows the drawn tree, whole or one step at a time, with the chosen node's working and its rows.

A node's working is the arithmetic behind its split: its entropy and each attribute's information gain.

A student can replay the growth one split at a time. A `GrowthStep` is the tree after `done` of its `steps` splits.
`fitted` is the tree with its training rows and settings, and is None for a tree that was opened from a file.
"""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QMenu, QSplitter, QWidget

from engine.base.text import Text
from engine.features.tree.geometry import is_sideways
from engine.features.tree.growth_steps import GrowthStep, can_grow_in_steps, growth_step
from engine.features.tree.listings import node_rows
from engine.features.tree.wording import size_figure
from engine.models.tree.fitted import FittedTree
from engine.models.tree.tree import Tree
from gui.state import State
from gui.style import GAP, scaled, theme
from gui.tabs.tree.drawing import TreeDrawing
from gui.tabs.tree.node_pane import NodePane
from gui.widgets.basics import ElidedLabel, button, card, column, framed, row
from gui.widgets.filling import FillLink
from gui.widgets.grid_view import GridView
from gui.widgets.reflow import Reflow
from gui.widgets.signs import show_sign

_MOST_ROWS = 1000  # listed for one node
_LOWEST_DRAWING = 200  # this and the widths below are pixels at the normal text size
_NARROWEST_PANE = 316
_SIDE_BY_SIDE = 700  # the width from which the working stands beside the drawing, and not under it
_ROOMY_WINDOW = 1250  # from this width, a small tree opens with its working beside it
_KEYS = Text(
    "The wheel zooms and dragging pans. "
    "The arrow keys choose a node, Space folds it, + and - zoom, and 0 fits the tree."
)


class DrawingPage(QWidget):
    """The page keeps the working and the rows in step with the node that is chosen in the drawing."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self._tree: Tree | None = None
        self._fitted: FittedTree | None = None
        self._step: GrowthStep | None = None
        self.drawing = TreeDrawing()
        self.pane = NodePane(state)
        self.pane.setMinimumWidth(scaled(_NARROWEST_PANE))
        self.drawing.setFrameShape(QFrame.Shape.NoFrame)
        self.drawing.setAccessibleName(str(Text("Drawing")))
        self.drawing.setAccessibleDescription(str(_KEYS))
        self.drawing.setMinimumHeight(scaled(_LOWEST_DRAWING))
        self.rows = GridView(Text("The rows at this node"))
        self.rows.hide()
        self.status = ElidedLabel(role="faint")
        self.in_steps = button(Text("Grow step by step"), partial(self._show_step, 0), "link")
        self.back = button(Text("Step back"), partial(self._step_by, -1), "link")
        self.next = button(Text("Next step"), partial(self._step_by, 1))
        self.whole = button(Text("Whole tree"), self.show_whole, "link")
        self._stepper = framed(row(self.back, self.next, self.whole, gap=4))
        self.working = button("", self._toggle_working, "link", Text("The chosen node's entropy and gains"))
        view = QWidget()
        tools = row((self.status, 1), self.in_steps, self._stepper, self.working, self._menu(), FillLink(view), gap=2)
        stacked = _split(self.drawing, self.rows, 300, 170)
        halves = Reflow((card(stacked), 5), (self.pane, 3), needs=partial(scaled, _SIDE_BY_SIDE))
        halves.turned.connect(self.pane.working.set_scrolling)
        view.setLayout(column(tools, (halves, 1), gap=2))
        self.setLayout(column(view))
        self.setContentsMargins(0, 2, 0, 0)
        self.drawing.chosen.connect(self._chosen)
        self.pane.explained.connect(self._show_rows)

    def show_tree(self, tree: Tree, fitted: FittedTree | None) -> None:
        """Draw a new tree whole.

        The working opens by itself only beside a small, upright tree in a wide window. Once the user has chosen a node
        below the root or edited the tree, it is left as it is.
        """
        if tree is not self._tree:
            is_untouched = self.drawing.node == 0 and not (fitted and fitted.settings.edits)
            if self._tree is None or is_untouched:
                self._show_working(not is_sideways(tree) and self.window().width() >= scaled(_ROOMY_WINDOW))
            self._tree = tree
            self._fitted = fitted
            self.rows_toggle.setVisible(fitted is not None)
            self._draw(None)

    def show_whole(self) -> None:
        """Leave the steps, if the tree is being grown in them."""
        if self._step:
            self._draw(None)

    def _menu(self) -> QWidget:
        menu = QMenu(self)
        self.rows_toggle = menu.addAction(str(Text("Show rows")), self._toggle_rows)
        self.unfold = menu.addAction(str(Text("Unfold all beneath the chosen node")), self.drawing.unfold_all)
        menu.addSeparator()
        menu.addAction(f"{Text('Zoom in')}\t+", self.drawing.zoom_in)
        menu.addAction(f"{Text('Zoom out')}\t-", self.drawing.zoom_out)
        menu.addAction(f"{Text('Fit')}\t0", self.drawing.fit)
        opener = show_sign(button("", lambda: None, "link"), "more", Text("Rows, folding and zoom"))
        opener.setMenu(menu)
        return opener

    def _step_by(self, steps: int) -> None:
        if self._step:
            self._show_step(self._step.done + steps)

    def _show_step(self, done: int) -> None:
        """Draw the tree as it stands after `done` splits, and choose the node that was split last."""
        assert self._tree
        step = growth_step(self._tree, done)
        self._draw(step)
        self.drawing.choose(step.newest)
        (self.next if self.next.isEnabled() else self.whole).setFocus()

    def _draw(self, step: GrowthStep | None) -> None:
        """Draw one step of the growth or, with None, the whole tree, and show the buttons that go with it."""
        assert self._tree
        self._step = step
        self.in_steps.setVisible(step is None and self._fitted is not None and can_grow_in_steps(self._fitted))
        self._stepper.setVisible(step is not None)
        self.working.setVisible(step is None)
        if step:
            self.back.setEnabled(step.done > 0)
            self.next.setEnabled(step.done < step.steps)
            self.drawing.show_tree(step.tree, theme(), step.reword)
        else:
            self.drawing.show_tree(self._tree, theme())
        self.status.show_text(step.progress if step else size_figure(self._tree)[1])
        self._show_node(self.drawing.node)

    def _chosen(self, node: int) -> None:
        self._show_working(True)
        self._show_node(node)

    def _toggle_working(self) -> None:
        self._show_working(self.pane.isHidden())

    def _show_working(self, shown: bool) -> None:
        self.pane.setVisible(shown)
        self.working.setText(str(Text("Hide the working") if shown else Text("Show the working")))

    def _show_node(self, node: int) -> None:
        """Show a drawn node in the pane. One that a later step will split is put to the student as a question.

        A step numbers its nodes afresh, and `originals` gives each one's number in the whole tree.
        """
        assert self._tree
        step = self._step
        is_question = step is not None and step.is_waiting(node)
        self.pane.show_node(self._tree, step.originals[node] if step else node, self._fitted, as_question=is_question)
        self.pane.own.setVisible(self._fitted is not None and step is None)

    def _toggle_rows(self) -> None:
        self.rows.setVisible(self.rows.isHidden())
        self.rows_toggle.setText(str(Text("Show rows") if self.rows.isHidden() else Text("Hide rows")))
        self._show_rows()

    def _show_rows(self) -> None:
        if self.pane.explanation is not None and not self.rows.isHidden():
            self.rows.show_grid(node_rows(self.pane.explanation, _MOST_ROWS))


def _split(upper: QWidget, lower: QWidget, *sizes: int) -> QSplitter:
    """Stack two widgets at these first heights, with a handle between them. The upper one takes any extra room."""
    splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=GAP)
    splitter.addWidget(upper)
    splitter.addWidget(lower)
    splitter.setStretchFactor(0, 1)
    splitter.setSizes(sizes)
    return splitter
