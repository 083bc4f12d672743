"""A matplotlib canvas that draws text from remembered letters, since text is most of the work in a report's pictures.

matplotlib has FreeType draw each glyph (a letter's shape in a font) anew wherever it occurs, and forgets the sizes of
texts with each figure. Here both are kept. So that a glyph can be used again, it is placed to the nearest quarter of a
pixel across and the nearest pixel down, which is at most 0.04 mm from its exact place at 300 dots an inch.

This rests on private methods of the pinned matplotlib, and a test compares its pictures with matplotlib's own.
"""

from functools import lru_cache
from typing import Any, NamedTuple

from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg, get_hinting_flag
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.ft2font import RenderMode
from matplotlib.text import Text as DrawnText

_STEPS = 4  # the places within a pixel's width at which a glyph may start
_PIXEL = 64  # in FreeType's units of position
_UNTURNED = ((0x10000, 0), (0, 0x10000))  # the identity matrix, in FreeType's fixed-point numbers
_MOST_KEPT = 4096  # entries in each cache; a usual report has about half as many glyphs


class _Style(NamedTuple):
    """A style is all that decides how a glyph looks. Its font must be set to this size when it is passed on."""

    font: Any  # an FT2Font, whose private methods have no declared types
    points: float
    dpi: float


class QuickCanvas(FigureCanvasAgg):
    """This canvas draws with the renderer that remembers text."""

    renderer: RendererAgg
    _made_for: tuple[int, int, float] | None = None

    def get_renderer(self) -> RendererAgg:
        """Return the renderer, which is made anew when the figure's size or resolution has changed."""
        wanted = (*self.get_width_height(physical=True), self.figure.dpi)
        if wanted != self._made_for:
            self.renderer = _Renderer(*wanted)
            self._made_for = wanted
        return self.renderer

    def take_pixels(self) -> memoryview:
        """Draw the figure and hand over its RGBA pixels, whose memory is free as soon as the caller drops them."""
        self.draw()
        pixels: memoryview = self.buffer_rgba()
        vars(self.renderer).clear()  # the figure's texts would keep it, and its pixels, until garbage is collected
        self._made_for = None
        return pixels


class _Renderer(RendererAgg):
    """Mathematics and turned text are rare, and are left to matplotlib."""

    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: Any) -> tuple[float, float, float]:
        if ismath:
            return super().get_text_width_height_descent(s, prop, ismath)  # type: ignore[no-any-return]
        return _extent(self._style(prop), s)

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: DrawnText | None = None,
    ) -> None:
        if ismath or angle:
            super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)
            return
        style = self._style(prop)
        for font, index, across, up in _shaped(style, s):
            column, step = divmod(round(_STEPS * (x + across)), _STEPS)
            baseline = int(self.height) - round(self.height - y + up)  # the height need not be whole
            coverage, left, below = _glyph(style, font, index, step)
            self._renderer.draw_text_image(coverage, column + left, baseline + below, 0, gc)

    def _get_font_height_metrics(self, prop: FontProperties) -> tuple[float | None, ...]:
        """Spare matplotlib from reading the font's tables each time that it places a text."""
        return _line_heights(prop.copy(), self.dpi)  # a copy, since a key must not change

    def _style(self, prop: FontProperties) -> _Style:
        return _Style(self._prepare_font(prop), prop.get_size_in_points(), self.dpi)


@lru_cache(_MOST_KEPT)
def _line_heights(prop: FontProperties, dpi: float) -> tuple[float | None, ...]:
    """Return a font's ascent, descent and gap between lines in pixels, or Nones to leave them to matplotlib."""
    font = get_font(findfont(prop))
    table = font.get_sfnt_table("OS/2")
    if table is None:
        return None, None, None
    scale = 1 / font.units_per_EM * prop.get_size_in_points() * dpi / 72
    return table["sTypoAscender"] * scale, -table["sTypoDescender"] * scale, table["sTypoLineGap"] * scale


@lru_cache(_MOST_KEPT)
def _extent(style: _Style, text: str) -> tuple[float, float, float]:
    """Return a text's width, its height and how far it reaches below the baseline, in pixels."""
    style.font.set_text(text, flags=get_hinting_flag())
    width, height = style.font.get_width_height()
    return width / _PIXEL, height / _PIXEL, style.font.get_descent() / _PIXEL


@lru_cache(_MOST_KEPT)
def _shaped(style: _Style, text: str) -> list[tuple[Any, int, float, float]]:
    """Return each glyph's font, which may be a fallback, its index there, and its pixels across and up in the text."""
    glyphs = style.font._layout(text, flags=get_hinting_flag())
    return [(glyph.ft_object, glyph.glyph_index, glyph.x, glyph.y) for glyph in glyphs]


@lru_cache(_MOST_KEPT)
def _glyph(_: _Style, font: Any, index: int, step: int) -> tuple[Any, int, int]:
    """Return how much a glyph covers each pixel, and the pixels from its origin to its left and bottom edges."""
    font._set_transform(_UNTURNED, (step * _PIXEL // _STEPS, 0))
    bitmap = font._render_glyph(index, get_hinting_flag(), RenderMode.NORMAL)
    coverage = bitmap.buffer.copy()
    return coverage, bitmap.left, len(coverage) - bitmap.top
