import io
from xml.etree import ElementTree

import numpy as np
import pypdf
import pytest
from PIL import Image
from scipy.stats import norm

from engine.base.number_format import Number
from engine.base.text import Text
from engine.evaluation.counts.sweep import Sweep
from engine.evaluation.curves.roc_band import roc_band
from engine.features.blocks import Grid
from engine.features.overview.roc import models_roc_chart, roc_chart
from engine.report.clipboard import for_clipboard
from engine.report.pictures import ONE_COLUMN, READABLE_POINTS, TWO_COLUMNS, compose, picture
from engine.settings import FigureChoices

WIDTHS = {
    "png": lambda content: Image.open(io.BytesIO(content)).width / 300,
    "tiff": lambda content: Image.open(io.BytesIO(content)).width / 300,
    "svg": lambda content: float(ElementTree.fromstring(content).get("width").removesuffix("pt")) / 72,
    "pdf": lambda content: pypdf.PdfReader(io.BytesIO(content)).pages[0].mediabox.width / 72,
}


@pytest.mark.parametrize("kind", WIDTHS)
def test_each_kind_has_the_width_asked_for_and_the_checksum_without_a_footer(judged, two_models, kind):
    chart, choices = roc_chart(judged(two_models(1)).shown), FigureChoices(width=ONE_COLUMN, footer=False, kind=kind)
    content = picture(chart, choices, origin=Text("{name}", name="abc123")).content
    assert 2.54 * WIDTHS[kind](content) == pytest.approx(ONE_COLUMN, abs=0.02) and b"abc123" in content


@pytest.mark.parametrize("width", [ONE_COLUMN, TWO_COLUMNS])
def test_roc_curves_are_square_readable_and_free_of_markers(judged, two_models, width):
    composed = compose(models_roc_chart(judged(two_models(1)).model_results), FigureChoices(width=width), None, None)
    composed.figure.draw_without_rendering()
    (axes,) = composed.figure.axes
    assert axes.bbox.width == pytest.approx(axes.bbox.height) and round(composed.points, 6) >= READABLE_POINTS
    assert {line.get_marker() for line in axes.lines} == {"None"}


def test_words_that_held_a_number_lapse_when_it_changes(judged, several_classes):
    def title(seed, choices):
        columns, model = several_classes(seed)
        return compose(roc_chart(judged(columns, [model]).shown), choices, None, None).title

    choices = FigureChoices(wording=((title(1, FigureChoices()), "Mine"),))
    assert title(1, choices) == "Mine" != title(2, choices)


def test_the_band_covers_the_true_curve_at_each_point():
    random, positive, covered = np.random.default_rng(3), np.arange(80) < 30, []
    for _ in range(30):
        rates, low, high = roc_band(Sweep.of(random.standard_normal(80) + 1.5 * positive, positive))
        true = norm.cdf(1.5 + norm.ppf(rates))
        covered.append((low <= true) & (true <= high))
        assert 0.1 < np.mean(high - low) < 0.35
    assert np.mean(covered) > 0.92


def test_a_user_s_text_stays_text_on_the_clipboard():
    _, html = for_clipboard(Grid("g", Text("Groups"), ["<b>"], [["=1+1"], ["1-5"]]), ".")
    assert "&lt;b&gt;" in html and ">=1+1" not in html and """"\\@"'>1-5<""" in html


def test_libreoffice_is_told_which_cells_are_numbers_and_which_are_text():
    grid = Grid("g", Text("Groups"), ["007", "share"], [["1-5", Number(0.87812, "percent")]])
    _, html = for_clipboard(grid, ",")
    assert 'sdval="0.87812" sdnum="1033;1046;0,00%">87,8%<' in html and html.count('sdnum="1033;0;@"') == 3
