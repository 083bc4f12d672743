import pytest
from matplotlib.figure import Figure

from engine.features.charts.drawing import style_axes
from engine.features.charts.theme import LIGHT


def test_panels_that_share_axes_lie_where_measuring_every_tick_puts_them():
    def places(*, measures_every_tick):
        figure = Figure(layout="constrained")
        for axes in figure.subplots(2, 2, sharex=True, sharey=True).flat:
            style_axes(axes, LIGHT)
            if measures_every_tick:
                axes.spines["bottom"].axis = axes.xaxis
                axes.spines["left"].axis = axes.yaxis
        figure.draw_without_rendering()
        return [edge for axes in figure.axes for edge in axes.get_position().extents]

    assert places(measures_every_tick=False) == pytest.approx(places(measures_every_tick=True))
