import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from engine.features.charts.drawing import font_families, literal
from engine.report.pictures import write_lines
from engine.report.quick_canvas import QuickCanvas

WORDS = "AVAST: flags ≥ 0,5 of ação, 病人, from $1 to $2"  # the Chinese comes from a fallback font
pytestmark = pytest.mark.filterwarnings("ignore:Glyph")


def ink(pixels):
    """Return the amount of ink, and the row and column of its centre."""
    darkness = 255.0 - np.asarray(pixels)[..., 0]
    return darkness.sum(), [np.average(places, weights=darkness) for places in np.indices(darkness.shape)]


def own_pixels(figure):
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return canvas.buffer_rgba()


@pytest.mark.parametrize("dpi", [150, 300, 317.3])
@pytest.mark.parametrize("look", [{}, {"weight": "bold", "ha": "center", "va": "top"}, {"rotation": 20}, {"size": 7}])
def test_text_has_the_size_and_the_ink_that_matplotlib_gives_it(dpi, look):
    def drawn(draw):
        figure = Figure((7, 2), dpi=dpi)
        text = figure.text(0.4, 0.3, f"{literal(WORDS)}\ngy", family=font_families(), **look)
        amount, centre = ink(draw(figure))
        return amount, centre, text.get_window_extent(figure.canvas.get_renderer()).bounds

    amount, centre, box = drawn(lambda figure: QuickCanvas(figure).take_pixels())
    own_amount, own_centre, own_box = drawn(own_pixels)
    assert box == pytest.approx(own_box)
    assert amount == pytest.approx(own_amount, rel=0.01)
    assert centre == pytest.approx(own_centre, abs=0.51)


def test_a_written_line_is_the_text_that_matplotlib_would_place_there():
    ours = Figure((5, 1), dpi=150)
    write_lines(ours, [WORDS, ""], 0.5, 0.25, 10, "#224466")
    own = Figure((5, 1), dpi=150)
    own.text(0.1, 0.625, literal(WORDS), size=10, color="#224466", family=font_families())
    assert np.array_equal(own_pixels(ours), own_pixels(own))
