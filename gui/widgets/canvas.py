"""This widget shows a chart, which Matplotlib draws on a worker thread so that the window stays responsive.

A `Chart` describes what to draw, and a picture is that chart rendered at one size. Some charts mark the classifier's
cut-off, the score that divides positive from negative, and the user can drag that mark. The marks are Matplotlib
artists (`LiveMarks`) that follow a `ModelResult`, a model's results at its current cut-off. They are blitted over a
stored background, so that a drag does not draw the whole figure again.

Until a new chart's picture arrives, the old one stays on show, and is faded after a short grace period.
"""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QRegion
from PySide6.QtWidgets import QApplication, QSizePolicy, QWidget

from engine.base.problems import Problem
from engine.evaluation.model_result import ModelResult
from engine.features.blocks import Chart
from engine.features.charts.drawing import LiveMarks, paint
from engine.features.charts.theme import Theme
from gui.runner import DRAWING, Runner
from gui.style import scaled, theme

_DPI = 92
_LEAST_DPI = 76
_FULL_SIZE_INCHES = (3.8, 2.6)  # inches. A smaller chart has smaller text.
LOWEST_CHART = 180
_FADE_AFTER_MS = 400  # a picture that is out of date for longer must not pass for the new one
_FADED_OPACITY = 0.25
_MARK_EDGE = 0.06  # inches that a mark's stroke may reach past its extent


@dataclass(frozen=True)
class _DrawRequest:
    """A request names a chart, and the size and resolution to draw it at."""

    chart: Chart
    pixels: tuple[int, int]
    dpi: float

    def same_as(self, other: "_DrawRequest | None") -> bool:
        return other is not None and self.chart is other.chart and (self.pixels, self.dpi) == (other.pixels, other.dpi)


class _Picture:
    """The worker makes a picture and never touches it again. Its marks hold no text, so moving them needs no font."""

    def __init__(self, request: _DrawRequest, colours: Theme) -> None:
        self.chart = request.chart
        (width, height) = request.pixels
        self.figure = Figure((width / request.dpi, height / request.dpi), request.dpi, layout="constrained")
        self._agg: Any = FigureCanvasAgg(self.figure)
        drawn = paint(request.chart, self.figure, colours)
        self.live = drawn if isinstance(drawn, LiveMarks) else None
        for artist in self.live.artists if self.live else ():
            artist.set_animated(True)
        for axes in self.figure.axes:
            for axis in (axes.xaxis, axes.yaxis):
                axis.label.set_wrap(True)
        self._agg.draw()
        self.marked_boxes: list[Bbox] = []
        self._background = self._agg.copy_from_bbox(self.figure.bbox) if self.live else None

    def mark(self, model_result: ModelResult | None) -> None:
        """Draw the marks of a result's cut-off over the stored background."""
        if self.live:
            if model_result:
                self.live.follow(model_result)
            self._agg.restore_region(self._background)
            for artist in self.live.artists:
                artist.draw(self._agg.renderer)
            self.marked_boxes = [artist.get_window_extent(self._agg.renderer) for artist in self.live.artists]

    def image(self) -> QImage:
        pixels = self._agg.buffer_rgba()
        return QImage(pixels, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGBX8888)


class Canvas(QWidget):
    """The canvas requests a picture when it is painted, since only then is it seen and its size settled."""

    dragged = Signal(object)  # to a cut-off
    dragging_changed = Signal(bool)

    def __init__(self) -> None:
        super().__init__()
        self.setMinimumSize(scaled(200), scaled(LOWEST_CHART))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._chart: Chart | None = None
        self._marked_result: ModelResult | None = None
        self._last_request: _DrawRequest | None = None
        self._picture: _Picture | None = None
        self._problem = ""
        self.is_draggable = False
        self._pressed_at: QPointF | None = None
        self._dragging = False
        self._runner = Runner(self, DRAWING)
        self._after_painting = QTimer(self, singleShot=True, interval=0)
        self._after_painting.timeout.connect(self._request_picture)
        self._grace_period = QTimer(self, singleShot=True, interval=_FADE_AFTER_MS)
        self._grace_period.timeout.connect(self.update)

    @property
    def figure(self) -> Figure | None:
        return self._picture.figure if self._picture else None

    @property
    def live(self) -> LiveMarks | None:
        """Return the marks that can be moved, or None if the chart has none or its picture is out of date."""
        return self._picture.live if self._picture and self._is_current else None

    @property
    def busy(self) -> bool:
        return self._after_painting.isActive() or self._runner.busy

    @property
    def _is_current(self) -> bool:
        return self._picture is not None and self._picture.chart is self._chart

    def show_chart(self, chart: Chart, model_result: ModelResult | None) -> None:
        """Take a new chart and the result whose cut-off it marks. The next paint requests its picture."""
        if self._is_current:
            self._grace_period.start()
        self._chart = chart
        self._marked_result = model_result
        self.update()

    def move_mark(self, model_result: ModelResult) -> None:
        """Move the cut-off's mark, and repaint only where it was and where it is."""
        self._marked_result = model_result
        if self._picture and self.live:
            before = self._picture.marked_boxes
            self._picture.mark(model_result)
            self.update(self._region([*before, *self._picture.marked_boxes]))

    def paintEvent(self, event: QPaintEvent) -> None:
        """Paint the last picture, faded if it has been out of date for long, and request a new one if needed."""
        with QPainter(self) as painter:
            faded = not self._is_current and not self._grace_period.isActive()
            if faded:
                painter.fillRect(self.rect(), QColor(theme().paper))
                painter.setPen(QColor(theme().faint))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self._problem)
                painter.setOpacity(_FADED_OPACITY)
            if self._picture:
                painter.drawImage(self.rect(), self._picture.image())
        if self._needed_request():
            self._after_painting.start()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Only note the place, since a mere click must change nothing."""
        self._pressed_at = None
        if event.button() == Qt.MouseButton.LeftButton and self.is_draggable and self.figure and self.live:
            at = self._in_figure(event.position())
            if any(axes.bbox.contains(*at) for axes in self.figure.axes):
                self._pressed_at = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """Once the pointer has moved far enough to be a drag, emit the cut-off that lies under it."""
        if self._pressed_at is not None:
            moved = (event.position() - self._pressed_at).manhattanLength()
            self._set_dragging(self._dragging or moved >= QApplication.startDragDistance())
        if self._dragging and self.figure and self.live:
            x, y = self.figure.axes[0].transData.inverted().transform(self._in_figure(event.position()))
            self.dragged.emit(self.live.cutoff_at(x, y))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed_at = None
            self._set_dragging(False)

    def _set_dragging(self, held: bool) -> None:
        if held != self._dragging:
            self._dragging = held
            self.dragging_changed.emit(held)

    def _in_figure(self, point: QPointF) -> tuple[float, float]:
        """Convert a point of the widget to the figure's pixels, whose y runs upwards."""
        assert self.figure
        box = self.figure.bbox
        return box.width * point.x() / self.width(), box.height * (1 - point.y() / self.height())

    def _region(self, boxes: list[Bbox]) -> QRegion:
        """Return the part of the widget that these boxes of the figure cover, or all of it if one is not finite."""
        assert self._picture
        figure = self._picture.figure
        x_scale = self.width() / figure.bbox.width
        y_scale = self.height() / figure.bbox.height
        region = QRegion()
        for marked in boxes:
            left, bottom, width, height = marked.padded(figure.dpi * _MARK_EDGE).bounds
            if not math.isfinite(width + height):
                return QRegion(self.rect())
            box = QRectF(left * x_scale, self.height() - (bottom + height) * y_scale, width * x_scale, height * y_scale)
            region = region.united(box.toAlignedRect())
        return region

    def _needed_request(self) -> _DrawRequest | None:
        """Return the picture to request, or None if it was requested already or the worker is busy.

        One under way is finished first, so that a stream of changes still shows some. A small widget gets a lower
        resolution, down to a limit, which makes the chart's text smaller.
        """
        if self._chart is None or self._runner.busy:
            return None
        pixel_ratio = self.devicePixelRatioF()
        dpi = max(
            scaled(_LEAST_DPI),
            min(scaled(_DPI), self.width() / _FULL_SIZE_INCHES[0], self.height() / _FULL_SIZE_INCHES[1]),
        )
        request = _DrawRequest(
            self._chart, (round(self.width() * pixel_ratio), round(self.height() * pixel_ratio)), dpi * pixel_ratio
        )
        return None if request.same_as(self._last_request) else request

    def _request_picture(self) -> None:
        if request := self._needed_request():
            self._last_request = request
            draw = partial(_Picture, request, theme())
            self._runner.run(lambda _: draw(), self._show_picture, self._show_problem)

    def _show_picture(self, picture: _Picture) -> None:
        """Show a finished picture, even if the chart has changed meanwhile, since it is still the newest there is."""
        self._picture = picture
        self._problem = ""
        picture.mark(self._marked_result if self._is_current else None)
        if not self._is_current:
            self._grace_period.start()
        self.update()

    def _show_problem(self, problem: Problem) -> None:
        self._picture = None
        self._problem = str(problem)
        self._grace_period.stop()
        self.update()
