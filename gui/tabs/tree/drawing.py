"""This view draws a decision tree that can be zoomed, panned and folded, and a node chosen, by mouse or keyboard.

The Tree tab and the students' exercise use it. The engine's `arrange` places the boxes: a small tree hangs downwards,
and a larger one lies sideways. A node is an index into `tree.nodes`, and the root is 0.

`unfolded` maps each open node to how many of its children are drawn. With {0: 3, 2: 2}, the root shows three children,
node 2 shows two, and all the others are folded. Where only some children are drawn, one more box says "5 more
branches". That box has None for its node.
"""

from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPen,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QGraphicsScene, QGraphicsView, QWidget

from engine.features.charts.theme import LIGHT, Theme
from engine.features.tree.geometry import arrange, is_sideways
from engine.features.tree.layout import Reword, Unfolded, beneath, top_levels
from engine.models.tree.tree import Tree
from gui.tabs.tree.node_item import NodeItem, measure

_MOST_LEAVES_UNFOLDED = 22  # a tree with up to this many leaves opens unfolded
_ENDS_AT_FIRST = 16  # a larger one opens with about this many leaves and folded nodes
_DEPTH_AT_FIRST = 12
_BRANCHES_AT_ONCE = 24  # the children that one click draws
_BOXES_AT_ONCE = 1500  # the most that "unfold all" draws
_WHEEL_NOTCH = 120  # in Qt's eighths of a degree
_SMALLEST_ZOOM = 0.1
_READABLE_ZOOM = 0.75
_READABLE_ZOOM_UPRIGHT = 0.55  # a small tree is better seen whole
_LARGEST_ZOOM = 3.0
_ZOOM_STEP = 1.25
_LARGEST_FITTED_ZOOM = 1.2
Key = Qt.Key
# A tree drawn sideways grows to the right, so its arrow keys are mapped to those of an upright one.
_UPRIGHT_KEYS: dict[int, int] = {
    Key.Key_Left: Key.Key_Up,
    Key.Key_Right: Key.Key_Down,
    Key.Key_Up: Key.Key_Left,
    Key.Key_Down: Key.Key_Right,
}


class TreeDrawing(QGraphicsView):
    """This view keeps the folding and the chosen node, and fits the tree to its room until the user zooms."""

    chosen = Signal(int)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.tree: Tree | None = None
        self.node = 0
        self.unfolded: Unfolded = {}
        self.boxes: dict[int, NodeItem] = {}
        self._theme = LIGHT
        self._reword: Reword | None = None
        self._room = QSize()  # the viewport's size when the boxes were last laid out
        self._fits_itself = True  # until the user zooms
        self.setScene(QGraphicsScene(self))
        self.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        self.setDragMode(QGraphicsView.DragMode.ScrollHandDrag)
        self._trail = self.scene().addPath(QPainterPath())  # the bold line from the root to the chosen node

    def show_tree(self, tree: Tree, theme: Theme, reword: Reword | None = None) -> None:
        """Draw a tree. The chosen node stays chosen, as far as the new tree has it.

        A tree with the same nodes as the last keeps its folding. Any other opens at its top levels, and down to the
        chosen node. `reword` may change what each box says, as when an exercise hides the leaves' classes.
        """
        before = self.tree
        self.tree = tree
        self._theme = theme
        self._reword = reword
        if before is not None and before.nodes is tree.nodes:
            self._draw()
            self._fit_readably()
            return
        self.node = tree.follow(before.steps(self.node)) if before else 0
        self.unfolded = top_levels(
            tree, tree.leaves if tree.leaves <= _MOST_LEAVES_UNFOLDED else _ENDS_AT_FIRST, _DEPTH_AT_FIRST
        )
        self._open_way_to(self.node)
        if not tree.nodes.is_leaf[self.node]:
            self.unfolded.setdefault(self.node, _BRANCHES_AT_ONCE)
        self._fits_itself = True
        self._draw()
        self._fit_readably()

    def choose(self, node: int) -> None:
        """Choose a node, and unfold the way to it."""
        if node in self.boxes:
            self._highlight(node)
        else:
            self.node = node
            self._open_way_to(node)
            self._draw()
            self._fit_readably()
        self.ensureVisible(self.boxes[node], 10, 10)
        self.chosen.emit(node)

    def toggle(self, node: int) -> None:
        """Fold or unfold a node."""
        if self.unfolded.pop(node, None) is None:
            self.unfolded[node] = _BRANCHES_AT_ONCE
        self._redraw_around(node)

    def unfold_all(self) -> None:
        """Unfold everything beneath the chosen node."""
        if self.tree is not None:
            self.unfolded |= beneath(self.tree, self.node, _BOXES_AT_ONCE)
            self._redraw_around(self.node)

    def zoom_in(self) -> None:
        self._zoom(_ZOOM_STEP)

    def zoom_out(self) -> None:
        self._zoom(1 / _ZOOM_STEP)

    def fit(self) -> None:
        """Zoom until the whole tree shows. If it is then still readable, fit it again whenever the view is resized."""
        self._fits_itself = self._scale_that_fits() >= self._least_readable_scale
        self._scale_to(self._scale_that_fits())
        self.centerOn(self.boxes[self.node])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        item = self._item_at(event.position().toPoint())
        if item is None:
            super().mousePressEvent(event)
        elif item.box.node is None:
            self._show_more(item)
        elif self._is_on_fold_button(item, event):
            self.toggle(item.box.node)
        else:
            self.choose(item.box.node)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        item = self._item_at(event.position().toPoint())
        # On the sign, the first click has done it already.
        if item is not None and item.box.node == self.node and not self._is_on_fold_button(item, event):
            self.toggle(self.node)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Zoom by one step for each notch of the wheel, and keep the point under the pointer in its place."""
        if not event.angleDelta().y():
            super().wheelEvent(event)
            return
        pointer = event.position().toPoint()
        under = self.mapToScene(pointer)
        self._fits_itself = False
        self._scale_to(self.transform().m11() * _ZOOM_STEP ** (event.angleDelta().y() / _WHEEL_NOTCH))
        self._scroll(self.mapFromScene(under) - pointer)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Move the choice with the arrows: up to the parent, down to the first child, or along the same level."""
        if self.tree is None:
            return
        key = event.key()
        match _UPRIGHT_KEYS.get(key, key) if is_sideways(self.tree) else key:
            case Key.Key_Up:
                self.choose(max(int(self.tree.nodes.parent[self.node]), 0))
            case Key.Key_Down:
                self.choose(next(iter(self.tree.nodes.children(self.node)), self.node))
            case Key.Key_Left:
                self._choose_beside(-1)
            case Key.Key_Right:
                self._choose_beside(1)
            case Key.Key_Home:
                self.choose(0)
            case Key.Key_Space | Key.Key_Return | Key.Key_Enter:
                self.toggle(self.node)
            case Key.Key_Plus | Key.Key_Equal:
                self.zoom_in()
            case Key.Key_Minus:
                self.zoom_out()
            case Key.Key_0:
                self.fit()
            case _:
                super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._fits_itself and self.tree is not None and self._room != self.maximumViewportSize():
            self._draw()
        self._fit_readably()

    def _draw(self) -> None:
        """Rebuild the scene. If the chosen node is now folded away, its nearest drawn ancestor is chosen."""
        assert self.tree is not None
        scene = self.scene()
        self._room = self.maximumViewportSize()
        room = (max(self._room.width(), 1), max(self._room.height(), 1))
        drawing = arrange(self.tree, self.unfolded, measure, room, self._reword)
        self.boxes = {}
        scene.clear()
        self.setBackgroundBrush(QColor(self._theme.paper))
        self._trail = scene.addPath(QPainterPath(), _cosmetic_pen(self._theme.ink, 2.5))
        self._trail.setZValue(-1)
        for part in drawing.parts:
            scene.addItem(item := NodeItem(self.tree, part, self._theme))
            scene.addPath(item.branch_line(), _cosmetic_pen(self._theme.faint, 1)).setZValue(-2)
            if part.box.node is not None:
                self.boxes[part.box.node] = item
        scene.setSceneRect(-4, -4, drawing.width + 8, drawing.height + 8)
        self._highlight(next(n for n in reversed([0, *self.tree.nodes.path(self.node)]) if n in self.boxes))

    def _highlight(self, node: int) -> None:
        """Highlight a node and the branches that lead to it."""
        assert self.tree is not None
        for item, chosen in ((self.boxes.get(self.node), False), (self.boxes[node], True)):
            if item is not None:
                item.chosen = chosen
                item.update()
        self.node = node
        trail = QPainterPath()
        for step in self.tree.nodes.path(node):
            trail.addPath(self.boxes[step].branch_line())
        self._trail.setPath(trail)

    def _redraw_around(self, node: int) -> None:
        """Draw again with a node in the same place on the screen, unless the whole tree can be fitted."""
        place = self.mapFromScene(self.boxes[node].frame.center())
        chosen = self.node
        self._draw()
        if self._fits_itself:
            self._scale_to(max(self._scale_that_fits(), self._least_readable_scale))
        self._scroll(self.mapFromScene(self.boxes[node].frame.center()) - place)
        if self.node != chosen:
            self.chosen.emit(self.node)

    def _show_more(self, item: NodeItem) -> None:
        """Draw another batch of the branches that a "more branches" box stands for."""
        assert item.box.parent is not None and item.box.parent.node is not None
        self.unfolded[item.box.parent.node] += _BRANCHES_AT_ONCE
        self._fits_itself = False
        self._draw()

    def _open_way_to(self, node: int) -> None:
        """Unfold each ancestor of a node, with enough of its children drawn to include the one on the way."""
        assert self.tree is not None
        for step in self.tree.nodes.path(node):
            parent = int(self.tree.nodes.parent[step])
            needed = self.tree.nodes.children(parent).index(step) + 1
            self.unfolded[parent] = max(self.unfolded.get(parent, _BRANCHES_AT_ONCE), needed)

    def _choose_beside(self, direction: int) -> None:
        """Choose the previous (-1) or the next (1) drawn node at the same depth, and stop at either end."""
        level = [n for n, item in self.boxes.items() if item.box.depth == self.boxes[self.node].box.depth]
        self.choose(level[min(max(level.index(self.node) + direction, 0), len(level) - 1)])

    def _item_at(self, point: QPoint) -> NodeItem | None:
        return next((item for item in self.items(point) if isinstance(item, NodeItem)), None)

    def _is_on_fold_button(self, item: NodeItem, event: QMouseEvent) -> bool:
        """Tell whether a click is on the + or − button that folds the item's node."""
        return item.can_fold and item.sign.contains(self.mapToScene(event.position().toPoint()))

    @property
    def _least_readable_scale(self) -> float:
        """Return the scale under which the tree is scrolled, and no longer shrunk."""
        return _READABLE_ZOOM if self.tree is None or is_sideways(self.tree) else _READABLE_ZOOM_UPRIGHT

    def _scale_that_fits(self) -> float:
        """Return the scale at which everything shows, but not much larger than life."""
        scene = self.sceneRect()
        room = self.maximumViewportSize()
        return min(
            _LARGEST_FITTED_ZOOM,
            (room.width() - 4) / max(scene.width(), 1),
            (room.height() - 4) / max(scene.height(), 1),
        )

    def _fit_readably(self) -> None:
        """Unless the user has zoomed, show as much of the tree as stays readable, centred on the chosen node."""
        if self._fits_itself and self.tree is not None:
            self._scale_to(max(self._scale_that_fits(), self._least_readable_scale))
            self.centerOn(self.boxes[self.node])

    def _zoom(self, factor: float) -> None:
        self._fits_itself = False
        self._scale_to(self.transform().m11() * factor)
        if self.tree is not None:
            self.ensureVisible(self.boxes[self.node], 10, 10)

    def _scale_to(self, scale: float) -> None:
        scale = min(max(scale, _SMALLEST_ZOOM), _LARGEST_ZOOM)
        self.setTransform(QTransform.fromScale(scale, scale))

    def _scroll(self, by: QPoint) -> None:
        for bar, step in ((self.horizontalScrollBar(), by.x()), (self.verticalScrollBar(), by.y())):
            bar.setValue(bar.value() + step)


def _cosmetic_pen(colour: str, width: float) -> QPen:
    """Return a pen that is as wide at any zoom, so that a tree seen from afar keeps its shape."""
    pen = QPen(QColor(colour), width)
    pen.setCosmetic(True)
    return pen
