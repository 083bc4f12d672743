"""A chart is shown in the window with its title, and with links to copy and save it."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from engine.base.text import Text
from engine.evaluation.model_result import ModelResult
from engine.features.blocks import Chart
from gui.style import scaled
from gui.widgets.basics import button, column, framed, heading, row
from gui.widgets.canvas import Canvas
from gui.widgets.filling import FillLink
from gui.widgets.memo import Memo
from gui.widgets.pending_edit import commit_pending_edit

_ROOM_FOR_LINKS = 300


class ChartView(QWidget):
    """The view puts a heading above a `Canvas`, and hands the chart to the functions that copy and save it."""

    def __init__(self, copy_chart: Callable[[Chart], None], save_chart: Callable[[Chart], None]) -> None:
        super().__init__()
        self.chart: Chart | None = None
        self._picture_memo = Memo[None]()
        self.title = heading()
        self.canvas = Canvas()
        copy = button(Text("Copy"), lambda: self._export(copy_chart), "link", Text("Copy this chart as a picture"))
        save = button(Text("Save…"), lambda: self._export(save_chart), "link", Text("Save this chart as a picture"))
        self.fill = FillLink(self)
        self._links = framed(row(copy, save, gap=0))
        self.setLayout(column(row((self.title, 1), self._links, self.fill, gap=0), (self.canvas, 1), gap=0))

    def show_chart(self, chart: Chart, depends_on: object = None, model_result: ModelResult | None = None) -> None:
        """Show a chart. While `depends_on` stays equal, only the cut-off's mark moves to `model_result`."""
        self.chart = chart
        self.title.setText(str(chart.title))
        if self._picture_memo.changed(depends_on) or depends_on is None:
            self.canvas.setAccessibleName(str(chart.title))
            self.canvas.show_chart(chart, model_result)
        elif model_result:
            self.canvas.move_mark(model_result)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Hide the links of a narrow chart, to keep the room for its title. They come back when it fills the tab."""
        self._links.setVisible(self.width() >= scaled(_ROOM_FOR_LINKS))

    def allow_dragging(self, allowed: bool) -> None:
        shape = Qt.CursorShape.OpenHandCursor if allowed else Qt.CursorShape.ArrowCursor
        if shape != self.canvas.cursor().shape():
            self.canvas.setCursor(shape)

    def _export(self, use: Callable[[Chart], None]) -> None:
        if commit_pending_edit(self) and self.chart:
            use(self.chart)
