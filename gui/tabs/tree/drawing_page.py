"""This page shows the drawn tree, with the chosen node's working beside it and its rows beneath."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QSplitter, QWidget

from engine.base.text import Text
from engine.features.tree.geometry import is_sideways
from engine.features.tree.listings import node_rows
from engine.models.tree.fitted import FittedTree
from engine.models.tree.tree import Tree
from gui.state import State
from gui.style import GAP, scaled, theme
from gui.tabs.tree.drawing import TreeDrawing
from gui.tabs.tree.node_pane import NodePane
from gui.widgets.basics import ElidedLabel, button, card, column, row
from gui.widgets.filling import FillLink
from gui.widgets.grid_view import GridView
from gui.widgets.reflow import Reflow

_MOST_ROWS = 1000
_LOWEST_DRAWING = 220
_SIDE_BY_SIDE = 900
_HINT = Text("Click a node to see why it splits.")
_KEYS = Text(
    "The wheel zooms and dragging pans. "
    "The arrow keys choose a node, Space folds it, + and - zoom, and 0 fits the tree."
)


class DrawingPage(QWidget):
    """The page keeps the working and the rows in step with the node that is chosen in the drawing."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self._fitted: FittedTree | None = None
        self.drawing = TreeDrawing()
        self.pane = NodePane(state)
        self.drawing.setFrameShape(QFrame.Shape.NoFrame)
        self.drawing.setAccessibleName(str(Text("Drawing")))
        self.drawing.setAccessibleDescription(str(_KEYS))
        self.rows = GridView(Text("The rows at this node"))
        self.rows.hide()
        self.rows_toggle = button(Text("Show rows"), self._toggle_rows, "link", Text("The chosen node's rows"))
        self.unfold = button(
            Text("Unfold"), self.drawing.unfold_all, "link", Text("Unfold all beneath the chosen node")
        )
        self.working = button("", self._toggle_working, "link", Text("The chosen node's entropy and gains"))
        zoom = [
            button("−", self.drawing.zoom_out, "link", Text("Zoom out")),
            button("+", self.drawing.zoom_in, "link", Text("Zoom in")),
            button(Text("Fit"), self.drawing.fit, "link", _KEYS),
        ]
        self._hint = ElidedLabel(_HINT, "faint")
        view = QWidget()
        tools = row(self._hint, None, self.working, self.rows_toggle, self.unfold, *zoom, FillLink(view), gap=2)
        stacked = _split(self.drawing, self.rows, 300, 170)
        self.drawing.setMinimumHeight(scaled(_LOWEST_DRAWING))
        view.setLayout(column((stacked, 1), tools, gap=0))
        halves = Reflow((card(view), 3), (self.pane, 2), needs=partial(scaled, _SIDE_BY_SIDE))
        halves.turned.connect(self.pane.working.set_scrolling)
        self.setLayout(column(halves))
        self.drawing.chosen.connect(self._chosen)
        self.pane.explained.connect(self._show_rows)

    def show_tree(self, tree: Tree, fitted: FittedTree | None) -> None:
        if tree is not self.drawing.tree:
            self._fitted = fitted
            before = self.drawing.tree
            # A large tree has all the room until a node is chosen.
            if before is None or (not self.drawing.node and not (fitted and fitted.settings.edits)):
                self._show_working(not is_sideways(tree))
            self.drawing.show_tree(tree, theme())
            self.rows_toggle.setVisible(fitted is not None)
            self._show_node(self.drawing.node)

    def _chosen(self, node: int) -> None:
        self._show_working(True)
        self._show_node(node)

    def _toggle_working(self) -> None:
        self._show_working(self.pane.isHidden())

    def _show_working(self, shown: bool) -> None:
        self.pane.setVisible(shown)
        self._hint.setVisible(not shown)
        self.working.setText(str(Text("Hide the working") if shown else Text("Show the working")))

    def _show_node(self, node: int) -> None:
        assert self.drawing.tree
        self.pane.show_node(self.drawing.tree, node, self._fitted)

    def _toggle_rows(self) -> None:
        self.rows.setVisible(self.rows.isHidden())
        self.rows_toggle.setText(str(Text("Show rows") if self.rows.isHidden() else Text("Hide rows")))
        self._show_rows()

    def _show_rows(self) -> None:
        if self.pane.explanation is not None and not self.rows.isHidden():
            self.rows.show_grid(node_rows(self.pane.explanation, _MOST_ROWS))


def _split(main: QWidget, side: QWidget, *sizes: int) -> QSplitter:
    splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=GAP)
    splitter.addWidget(main)
    splitter.addWidget(side)
    splitter.setStretchFactor(0, 1)
    splitter.setSizes(sizes)
    return splitter
