"""A chart in the window: redrawn only when it must be, with a cut-off that can be dragged."""

from collections.abc import Callable
from typing import Any

from matplotlib.backend_bases import Event, MouseButton, MouseEvent
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.evaluation.model_result import ModelResult
from engine.present.blocks import Chart
from engine.present.charts.drawing import paint
from engine.present.charts.live import Live
from engine.text import Text
from gui.style import theme
from gui.widgets.basics import ElidedLabel, button, column, row
from gui.widgets.pending_edit import commit_pending_edit


class ChartView(QWidget):
    dragged = Signal(object)  # to a cut-off
    dragging_changed = Signal(bool)

    def __init__(self, copy_chart: Callable[[Chart], None], save_chart: Callable[[Chart], None]) -> None:
        super().__init__()
        self.chart: Chart | None = None
        self.live: Live | None = None
        self._cache_key: object = None
        self._background: Any = None
        self._dragging = False
        self.title = ElidedLabel(role="heading")
        self.canvas = FigureCanvasQTAgg(Figure(dpi=92, layout="constrained"))
        self.canvas.setMinimumSize(240, 150)
        self.canvas.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.canvas.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        copy = button(Text("Copy"), lambda: self._export(copy_chart), "link", Text("Copy this chart as a picture"))
        save = button(Text("Save…"), lambda: self._export(save_chart), "link", Text("Save this chart as a picture"))
        self.setLayout(column(row((self.title, 1), copy, save, gap=2), (self.canvas, 1), gap=0))
        self.canvas.mpl_connect("draw_event", self._on_draw)
        for event in ("button_press_event", "motion_notify_event", "button_release_event"):
            self.canvas.mpl_connect(event, self._on_mouse)

    def show_chart(self, chart: Chart, depends_on: object = None, model_result: ModelResult | None = None) -> None:
        """While `depends_on` stays equal, only the cut-off's mark moves to `model_result`."""
        self.chart = chart
        self.title.show_text(chart.title)
        if depends_on is not None and depends_on == self._cache_key:
            if self.live and model_result:
                self.live.follow(model_result)
                self._blit()
            return
        self._cache_key, self._background = depends_on, None
        self.canvas.setAccessibleName(str(chart.title))
        self.canvas.figure.clear()
        drawn = paint(chart, self.canvas.figure, theme())
        self.live = drawn if isinstance(drawn, Live) else None
        for artist in self.live.artists if self.live else ():
            artist.set_animated(True)
        self.canvas.draw_idle()

    def allow_dragging(self, allowed: bool) -> None:
        self.canvas.setCursor(Qt.CursorShape.OpenHandCursor if allowed else Qt.CursorShape.ArrowCursor)

    def _export(self, use: Callable[[Chart], None]) -> None:
        if commit_pending_edit(self) and self.chart:
            use(self.chart)

    def _on_draw(self, _: Event) -> None:
        self._background = self.canvas.copy_from_bbox(self.canvas.figure.bbox)
        self._draw_marks()

    def _draw_marks(self) -> None:
        for artist in self.live.artists if self.live else ():
            self.canvas.figure.draw_artist(artist)

    def _blit(self) -> None:
        if self._background is not None:
            self.canvas.restore_region(self._background)
            self._draw_marks()
            self.canvas.update()

    def _on_mouse(self, event: Event) -> None:
        assert isinstance(event, MouseEvent)
        if event.name != "motion_notify_event" and event.button == MouseButton.LEFT:
            self._dragging = event.name == "button_press_event" and event.inaxes is not None
            self.dragging_changed.emit(self._dragging)
        if self._dragging and self.live:
            # By the axes' own transform, since the event has no data position once the mouse leaves them.
            x, y = self.canvas.figure.axes[0].transData.inverted().transform((event.x, event.y))
            self.dragged.emit(self.live.cutoff_at(x, y))
