"""Changing how the shown model decides, from a button or by dragging on a chart."""

from functools import partial

from engine.evaluation.cutoffs.rounding import short_cutoff
from engine.settings import Decision
from gui.state import State
from gui.widgets.chart_view import ChartView


def decide(state: State, decision: Decision, gesture: object = None) -> None:
    if state.shown:
        state.change(state.settings.deciding(state.shown.identity, decision), gesture=gesture)


def drag_to(state: State, cutoff: float | None) -> None:
    if state.shown and state.shown.cutoff_sweep:
        decide(state, Decision.at(short_cutoff(state.shown.cutoff_sweep, cutoff)), gesture="drag")


def let_drag(state: State, chart: ChartView) -> None:
    chart.canvas.dragged.connect(partial(drag_to, state))
    chart.canvas.dragging_changed.connect(state.set_dragging)
