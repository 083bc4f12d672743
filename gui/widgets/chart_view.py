"""A chart is shown in the window with its title, and with links to copy and save it."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from engine.base.text import Text
from engine.evaluation.model_result import ModelResult
from engine.features.blocks import Chart
from gui.widgets.basics import column, heading, row
from gui.widgets.canvas import Canvas
from gui.widgets.filling import FillLink
from gui.widgets.memo import Memo
from gui.widgets.pending_edit import commit_pending_edit
from gui.widgets.signs import sign_link


class ChartView(QWidget):
    """The view puts a heading above a `Canvas`, and hands the chart to the functions that copy and save it."""

    def __init__(self, copy_chart: Callable[[Chart], None], save_chart: Callable[[Chart], None]) -> None:
        super().__init__()
        self.chart: Chart | None = None
        self._picture_memo = Memo[None]()
        self.title = heading()
        self.canvas = Canvas()
        copy = sign_link("copy", Text("Copy"), lambda: self._export(copy_chart), Text("Copy this chart as a picture"))
        tip = Text("Save this chart as a picture")
        save = sign_link("download", Text("Save…"), lambda: self._export(save_chart), tip)
        self.fill = FillLink(self)
        self.heading = row((self.title, 1), copy, save, self.fill, gap=0)
        self.setLayout(column(self.heading, (self.canvas, 1), gap=0))

    def show_chart(
        self,
        chart: Chart,
        depends_on: object = None,
        model_result: ModelResult | None = None,
        title: Text | None = None,
    ) -> None:
        """Show a chart under its own title or the one given, with the cut-off of `model_result` marked on it.

        `depends_on` stands for all that the picture depends on besides the cut-off. While it stays equal, only the mark
        moves. With None, the picture is always drawn again.
        """
        self.chart = chart
        self.title.setText(str(title or chart.title))
        if self._picture_memo.changed(depends_on) or depends_on is None:
            self.canvas.setAccessibleName(str(chart.title))
            self.canvas.show_chart(chart, model_result)
        elif model_result:
            self.canvas.move_mark(model_result)

    def allow_dragging(self, allowed: bool) -> None:
        self.canvas.is_draggable = allowed
        shape = Qt.CursorShape.OpenHandCursor if allowed else Qt.CursorShape.ArrowCursor
        if shape != self.canvas.cursor().shape():
            self.canvas.setCursor(shape)

    def _export(self, use: Callable[[Chart], None]) -> None:
        if commit_pending_edit(self) and self.chart:
            use(self.chart)
