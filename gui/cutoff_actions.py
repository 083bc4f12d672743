"""Changing how the shown model decides, from a button or by dragging on a chart."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from engine.evaluation.cutoffs.rounding import short_cutoff
from engine.settings import Decision
from gui.state import State
from gui.widgets.basics import UNBOUNDED
from gui.widgets.chart_view import ChartView


def decide(state: State, decision: Decision, gesture: object = None) -> None:
    if state.shown:
        state.change(state.settings.deciding(state.shown.identity, decision), gesture=gesture)


def drag_to(state: State, cutoff: float | None) -> None:
    if state.shown and state.shown.cutoff_sweep:
        decide(state, Decision.at(short_cutoff(state.shown.cutoff_sweep, cutoff)), gesture="drag")


class CutoffDrag(QObject):
    """The words above a chart change with the cut-off. Their height is held, lest the chart move under the mouse."""

    def __init__(self, state: State, chart: ChartView, above: QWidget) -> None:
        super().__init__(chart)
        self._state, self._above = state, above
        chart.canvas.dragged.connect(self._dragged)
        chart.canvas.dragging_changed.connect(state.set_dragging)
        state.dragging_changed.connect(self._hold)

    def _dragged(self, cutoff: float | None) -> None:
        drag_to(self._state, cutoff)

    def _hold(self, held: bool) -> None:
        height = self._above.height()
        self._above.setMinimumHeight(height if held else 0)
        self._above.setMaximumHeight(height if held else UNBOUNDED)
