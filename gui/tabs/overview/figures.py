"""The three or four figures that matter most stand side by side, in large type.

A figure is a metric, such as "Sensitivity 91% (85–95%)", at the top of the Overview. The engine picks them and words
each as a `MetricLine`. One that it marks as `misleading` is drawn in the warning colour. A click on a tile asks for the
metric's explanation. The bare factors in the painting code only set margins.
"""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.base.text import Joined
from engine.features.charts.theme import blend
from engine.features.overview.headline import MOST_FIGURES
from engine.features.overview.metrics import MetricLine
from gui.style import scaled, theme
from gui.widgets.basics import row, tooltip
from gui.widgets.signs import icon

_PADDING = 9
_USUAL_WIDTH = 150
_INTERVAL_SCALE = 0.88  # of the window's font
_LEAST_SCALE = 0.78


class FigureTile(QWidget):
    """A tile paints a metric's name, value and interval itself, so that a new value asks for no layout."""

    clicked = Signal(str)  # with the metric's key

    def __init__(self) -> None:
        super().__init__()
        self.line: MetricLine | None = None
        self.texts = ("", "", "")  # the name, the value and the interval
        self._magnified = 1.0
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_line(self, line: MetricLine) -> None:
        texts = (str(line.metric.short_name or line.name), str(line.value), str(line.interval))
        was_misleading = self.line is not None and self.line.misleading
        self.line = line
        self.setToolTip(tooltip(Joined(line.metric.meaning, line.worked, between="\n")))
        if texts != self.texts or line.misleading != was_misleading:
            self.texts = texts
            self.setAccessibleName(" ".join(texts))
            self.update()

    def magnify(self, times: float) -> None:
        """Write the value so many times as large as the window's text."""
        self._magnified = times
        self.setFixedHeight(round(self.fontMetrics().height() * (1 + 1.2 * times)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.line and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(self.line.metric.key)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Draw the name on top and the large value beneath it, followed by the interval if that fits."""
        colours = theme()
        name, value, interval = self.texts
        is_misleading = self.line is not None and self.line.misleading
        line_height = self.fontMetrics().height()
        padding = scaled(_PADDING)
        room = self.width() - 2 * padding
        top = round(0.12 * line_height * self._magnified)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(blend(colours.paper, colours.wrong if is_misleading else colours.right, 0.08)))
            painter.drawRoundedRect(self.rect(), 5, 5)
            if is_misleading:
                icon("warning").paint(painter, QRect(padding + room - line_height, top, line_height, line_height))
            painter.setPen(QColor(colours.faint))
            painter.setFont(self._fitted_font(name, room, 1))
            name = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, room)
            painter.drawText(QPoint(padding, top + self.fontMetrics().ascent()), name)

            baseline = self.height() - round(0.27 * line_height * self._magnified)
            painter.setPen(QColor(colours.wrong if is_misleading else colours.ink))
            painter.setFont(self._fitted_font(value, room, self._magnified, QFont.Weight.DemiBold))
            painter.drawText(QPoint(padding, baseline), value)
            value_width = painter.fontMetrics().horizontalAdvance(value) + padding * 2 // 3

            painter.setPen(QColor(colours.faint))
            painter.setFont(self._fitted_font(interval, room - value_width, _INTERVAL_SCALE))
            if painter.fontMetrics().horizontalAdvance(interval) <= room - value_width + padding // 2:
                painter.drawText(QPoint(padding + value_width, baseline), interval)

    def _fitted_font(self, text: str, room: int, times: float, weight: QFont.Weight = QFont.Weight.Normal) -> QFont:
        """Return the font scaled by `times`, or by less if the text would overflow `room`, down to a least scale."""
        font = self.font()
        font.setWeight(weight)
        fitting = 0.97 * room / max(1, QFontMetrics(font).horizontalAdvance(text))
        font.setPointSizeF(font.pointSizeF() * max(_LEAST_SCALE, min(times, fitting)))
        return font


class FigureRow(QWidget):
    """The tiles share the width equally, except that a long name gets more."""

    def __init__(self) -> None:
        super().__init__()
        self.tiles = [FigureTile() for _ in range(MOST_FIGURES)]
        self._row = row(*self.tiles, gap=6)
        self.setLayout(self._row)

    def show_lines(self, lines: Sequence[MetricLine]) -> None:
        for place, tile in enumerate(self.tiles):
            tile.setVisible(place < len(lines))
            if place < len(lines):
                tile.show_line(lines[place])
                wanted = max(scaled(_USUAL_WIDTH), self.fontMetrics().horizontalAdvance(tile.texts[0]))
                self._row.setStretch(place, wanted)

    def magnify(self, times: float) -> None:
        for tile in self.tiles:
            tile.magnify(times)
