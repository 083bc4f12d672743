"""What does not fit in a window: clipped text, columns out of view and chart labels that overlap."""

from itertools import combinations

from matplotlib.text import Text as DrawnText
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QScrollArea, QTabBar, QTableView, QWidget

from gui.widgets.basics import ElidedLabel
from gui.widgets.canvas import Canvas
from gui.widgets.class_table import ClassTable
from gui.widgets.grid_view import GridView

SLACK = 2  # pixels


def faults(window, wide_tables=False):
    """With `wide_tables`, a table may scroll sideways. The rows of the user's own file always may."""
    found = []
    for widget in window.findChildren(QWidget):
        if not widget.isVisible() or widget.window() is not window:
            continue
        if isinstance(widget, QLabel | QAbstractButton | QComboBox):
            found += _clipped(widget)
        elif isinstance(widget, QScrollArea) and widget.horizontalScrollBar().maximum():
            found.append("a page scrolls sideways")
        elif isinstance(widget, QTabBar) and widget.sizeHint().width() > widget.width():
            found.append(f"tabs out of view: {widget.accessibleName()}")
        elif isinstance(widget, QTableView):
            found += _in_table(widget, wide_tables)
        elif isinstance(widget, Canvas) and widget.figure and not widget.visibleRegion().isEmpty():
            found += [f"{widget.accessibleName()}: {fault}" for fault in in_figure(widget.figure)]
    return found


def _clipped(widget):
    text = widget.currentText() if isinstance(widget, QComboBox) else widget.text()
    if not text or (isinstance(widget, ElidedLabel) and widget.toolTip() and not _is_ours(widget)):
        return []
    if isinstance(widget, QLabel) and widget.wordWrap():
        word = max(map(widget.fontMetrics().horizontalAdvance, text.split()), default=0)
        needed = (word, widget.heightForWidth(widget.width()))
    else:
        needed = (widget.minimumSizeHint() if isinstance(widget, QComboBox) else widget.sizeHint()).toTuple()
    if needed[0] > widget.width() + SLACK or needed[1] > widget.height() + 2 * SLACK:
        return [f"clipped: {text[:50]!r} needs {needed}, has {widget.size().toTuple()}"]
    around = widget.parentWidget()
    while around and not isinstance(around.parentWidget(), QScrollArea):
        place = QRect(widget.mapTo(around, QPoint()), widget.size())
        if not around.rect().adjusted(-SLACK, -SLACK, SLACK, SLACK).contains(place):
            return [f"cut off: {text[:50]!r}"]
        around = None if around.isWindow() else around.parentWidget()
    return []


def _is_ours(label):
    """A file's or a model's name may be of any length, and gives way. A sentence of ours may not."""
    return label.property("role") == "warning"


def _in_table(table, may_scroll):
    name, model, found = table.accessibleName(), table.model(), []
    is_result = isinstance(table.parentWidget(), GridView | ClassTable) or hasattr(model, "lines")
    if not is_result:
        return []
    if table.horizontalScrollBar().maximum() and not may_scroll:
        found.append(f"columns out of view: {name}, by {table.horizontalScrollBar().maximum()} pixels")
    metrics, top = table.fontMetrics(), max(0, table.rowAt(0))
    rows = {*range(model.rowCount())[:12], *range(model.rowCount())[top : top + 12]}
    for place in range(model.columnCount()):
        if table.isColumnHidden(place):
            continue
        title, width = model.headerData(place, Qt.Orientation.Horizontal), table.columnWidth(place)
        size = metrics.size(0, title)
        if size.width() > width or size.height() > table.horizontalHeader().height():
            found.append(f"clipped title: {name}, {title!r}")
        for row in (row for row in rows if not table.isRowHidden(row)):
            text, room = model.index(row, place).data() or "", QRect(0, 0, width - 6, table.rowHeight(row))
            font = model.index(row, place).data(Qt.ItemDataRole.FontRole) or table.font()
            size = QFontMetrics(font.resolve(table.font())).boundingRect(
                room, Qt.TextFlag.TextWordWrap if table.wordWrap() else 0, text
            )
            if size.width() > room.width() + SLACK or size.height() > room.height():
                found.append(f"clipped cell: {name}, {text!r}")
    return found


def in_figure(figure):
    renderer, unseen = figure.canvas.get_renderer(), set()
    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):
            low, high = sorted(axis.get_view_interval())
            drawn = len(axis.get_majorticklocs())
            for place, tick in enumerate([*axis.majorTicks, *axis.minorTicks]):
                if place >= drawn or not (axes.axison and axis.get_visible() and low <= tick.get_loc() <= high):
                    unseen |= {tick.label1, tick.label2}
    texts = [text for text in figure.findobj(DrawnText) if text.get_visible() and text.get_text().strip()]
    boxes = [(text, text.get_window_extent(renderer).padded(-1)) for text in texts if text not in unseen]
    whole = figure.bbox.padded(SLACK)
    found = [
        f"{t.get_text()!r} is cut off"
        for t, box in boxes
        if not (whole.contains(*box.min) and whole.contains(*box.max))
    ]
    for (first, one), (second, other) in combinations(boxes, 2):
        if one.overlaps(other) and not first.get_rotation() % 90 and not second.get_rotation() % 90:
            found.append(f"{first.get_text()!r} overlaps {second.get_text()!r}")
    for axes in figure.axes:
        legend = axes.get_legend()
        covered = legend and axes.bbox.intersection(axes.bbox, legend.get_window_extent(renderer))
        if covered and covered.width * covered.height > axes.bbox.width * axes.bbox.height / 3:
            found.append("the legend covers a third of the plot")
    return found
