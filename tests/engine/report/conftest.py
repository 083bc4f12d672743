"""These fixtures leave out the dearest steps of an export, for tests that do not look at what those steps make.

Each chart and page is still built by the product's own code. Other tests of this folder export with nothing left out.
"""

import io

import pytest
from matplotlib.axis import Axis
from matplotlib.text import Text as DrawnText
from pypdf import PdfWriter

from engine.report import pictures, rendering, summary_page
from engine.report.pdf import assembly


@pytest.fixture
def one_layout(monkeypatch):
    """A PDF's pages are laid out once. Further tries only change the sizes, to fill the pages better."""
    monkeypatch.setattr(assembly, "_SIZES", (1.0,))


@pytest.fixture
def no_pixels(monkeypatch):
    """PNG files are left empty. A PDF is drawn in full."""
    monkeypatch.setattr(rendering.QuickCanvas, "take_pixels", lambda _: None)
    monkeypatch.setattr(rendering, "_raster", lambda *_: b"")


@pytest.fixture
def drawn_words(monkeypatch):
    """Return a list that gathers every text that is put into any figure."""
    words = []
    set_text = DrawnText.set_text

    def noting(self, text):
        words.append(str(text))
        set_text(self, text)

    monkeypatch.setattr(DrawnText, "set_text", noting)
    return words


@pytest.fixture
def words_only(monkeypatch, drawn_words):
    """Each figure gives all its words and its metadata to `drawn_words`, and is then written as a blank PDF page."""
    writer = PdfWriter()
    writer.add_blank_page(72, 72)
    writer.write(blank := io.BytesIO())

    def render(figure, kind, title, about, *_, **__):
        for axis in figure.findobj(Axis):
            axis.get_ticklabels(which="both")  # the only texts that are not worded until they are asked for
        drawn_words.extend([str(title), str(about)])
        return rendering.Picture(blank.getvalue, frozenset())

    for module in (pictures, summary_page):
        monkeypatch.setattr(module, "render", render)
