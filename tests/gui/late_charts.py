"""Most tests of the window never look at its charts, so a chart is laid out and rendered only when one does.

Each chart is still built on its worker, by the product's own code, so an error there fails any test. What is put off is
matplotlib's part, the layout and the pixels, which costs more than all the rest of a typical test. It is done when the
test or the window asks a canvas for its `figure`. Previews and saved PNG files are laid out too, but left blank.
The window is not painted, and builds no tab before one is asked for.
A test that reads pixels is marked `pixels`, and then everything is done as in the product.
"""

from matplotlib.backends.backend_agg import FigureCanvasAgg

from engine.report import rendering
from engine.report.quick_canvas import QuickCanvas
from gui import unseen_workspace
from gui.runner import DRAWING
from gui.widgets import canvas
from tests.gui.user import User

_NEVER = 10**9
_figure_of = canvas.Canvas.figure.fget


class _LateAgg(FigureCanvasAgg):
    """This stays blank when it is told to draw, until `catch_up` is called."""

    is_behind = False

    def draw(self):
        self.renderer = self.get_renderer()
        self.is_behind = True

    def catch_up(self):
        if self.is_behind:
            self.is_behind = False
            with DRAWING:
                super().draw()


class _BlankQuickCanvas(QuickCanvas):
    def draw(self):
        self.get_renderer()


def _rendered_figure(widget):
    figure = _figure_of(widget)
    if figure:
        figure.canvas.catch_up()
    return figure


def render_charts_late(monkeypatch):
    monkeypatch.setattr(User, "paints", False)
    monkeypatch.setattr(unseen_workspace, "_MS_BETWEEN_STEPS", _NEVER)
    monkeypatch.setattr(canvas, "FigureCanvasAgg", _LateAgg)
    monkeypatch.setattr(rendering, "QuickCanvas", _BlankQuickCanvas)
    monkeypatch.setattr(canvas.Canvas, "figure", property(_rendered_figure))
